#include "engine/sim/decode/unset.hpp"

#include <algorithm>
#include <set>

#include "engine/sim/decode/values.hpp"
#include "engine/sim/ops/plumbing.hpp"

namespace wg::sim {
namespace {

template <class IsSound>
bool gives_sound_result(const Op& op, const IsSound& is_sound) {
  if (op.flow == Flow::Uses || op.flow == Flow::Own) return true;
  if (std::ranges::all_of(op.sources, is_sound)) return true;
  if (op.flow == Flow::Computes) return false;
  const bool selects = op.sources.size() == 3 && op.sources[2].width == Width::Predicate;
  return selects ? is_sound(op.sources[2]) && (is_sound(op.sources[0]) || is_sound(op.sources[1]))
                 : std::ranges::any_of(op.sources, is_sound);
}

/// The registers that are written, but only ever from their own unset value, as `float sum; sum += x;` leaves them.
std::vector<bool> made_of_nothing(FunctionCode& function, std::size_t values) {
  std::vector<bool> suspects(values);
  for_each_op(function, [&](const Op& op) {
    for (const Value result : op.results) suspects[result.slot] = true;
  });
  const auto is_sound = [&](Value value) { return !suspects[value.slot]; };
  for (bool changed = true; changed;) {
    changed = false;
    for_each_op(function, [&](const Op& op) {
      if (std::ranges::all_of(op.results, is_sound) || !gives_sound_result(op, is_sound)) return;
      for (const Value result : op.results) suspects[result.slot] = false;
      changed = true;
    });
  }
  return suspects;
}

}  // namespace

void mark_unset_variables(FunctionCode& function, const std::vector<Width>& values) {
  // The optimiser leaves a register unset on paths where its value cannot matter, so there that alone is no mistake.
  const std::size_t registers = function.function->registers.size();
  const std::vector<bool> suspects =
      function.function->locals.empty() ? made_of_nothing(function, values.size()) : std::vector(registers, true);
  if (std::ranges::count(suspects, true) == 0) return;

  std::vector<Segment>& segments = function.segments;
  std::vector<std::vector<std::size_t>> predecessors(segments.size());
  std::vector<std::vector<std::size_t>> read_first_in(values.size());
  std::set<std::pair<std::uint32_t, std::size_t>> settled;  // A value, and a segment that writes it or was searched.
  for (std::size_t at = 0; at < segments.size(); ++at) {
    Segment& segment = segments[at];
    if (segment.next.to != nullptr) predecessors[segment.next.to - segments.data()].push_back(at);
    for (const Edge& edge : segment.targets) predecessors[edge.to - segments.data()].push_back(at);
    const auto read = [&](Value value) {
      if (!settled.contains({value.slot, at})) read_first_in[value.slot].push_back(at);
    };
    const auto execute = [&](const Op& op) {
      for_each_read(op, read);
      for (const Value value : op.results) settled.emplace(value.slot, at);
    };
    std::ranges::for_each(segment.ops, execute);
    for_each_read_at_end(segment, read);
    std::ranges::for_each(segment.finish, execute);
  }
  for (std::uint32_t value = 0; value < registers; ++value) {
    if (!suspects[value]) continue;
    std::vector<std::size_t>& live = read_first_in[value];
    for (std::size_t next = 0; next < live.size(); ++next) {
      for (const std::size_t before : predecessors[live[next]]) {
        if (settled.emplace(value, before).second) live.push_back(before);
      }
    }
    if (std::ranges::find(live, 0) == live.end()) continue;
    segments[0].ops.insert(segments[0].ops.begin(),
                           {.run = mark_unset, .flow = Flow::Own, .pure = false, .results = {{value, values[value]}}});
  }
}

}  // namespace wg::sim
