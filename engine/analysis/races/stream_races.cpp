#include "engine/analysis/races/stream_races.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <optional>

#include "engine/analysis/findings/phrases.hpp"

namespace wg::analysis {
namespace {

/// For each allocation. Older ones are forgotten, which can hide a race but never invents one.
constexpr std::size_t kMaxOperations = 256;

std::optional<std::uint64_t> first_common_byte(const ByteSet& set, ByteRange range) {
  if (!set.intersects(range)) return std::nullopt;
  while (range.end - range.begin > 1) {
    const std::uint64_t middle = range.begin + (range.end - range.begin) / 2;
    (set.intersects({range.begin, middle}) ? range.end : range.begin) = middle;
  }
  return range.begin;
}

std::optional<std::uint64_t> first_common_byte(const ByteSet& a, const ByteSet& b) {
  for (std::uint64_t word = 0; word < a.words.size(); ++word) {
    if (a.words[word] == 0 || !b.intersects({word * 64 << a.shift, (word + 1) * 64 << a.shift})) continue;
    for (std::uint64_t bits = a.words[word]; bits != 0; bits &= bits - 1) {
      const std::uint64_t bit = word * 64 + std::countr_zero(bits);
      if (const auto byte = first_common_byte(b, ByteRange{bit << a.shift, (bit + 1) << a.shift})) return byte;
    }
  }
  return std::nullopt;
}

const char* advice_on(Transfer earlier, Transfer later) {
  if (later == Transfer::HostFree)
    return "`cudaFree` does not wait for the device if the memory is from `cudaMallocAsync`. Wait for the stream "
           "first, "
           "or use `cudaFreeAsync` in it.";
  if (later == Transfer::Free)
    return "`cudaFreeAsync` waits only for its own stream. Free the memory in the stream that uses it last, or order "
           "the two with `cudaEventRecord` and `cudaStreamWaitEvent`.";
  if (earlier == Transfer::Allocation)
    return "Memory from `cudaMallocAsync` exists only when its stream gets to that call. Use it in that stream, or "
           "order "
           "the two with `cudaEventRecord` and `cudaStreamWaitEvent`.";
  if (earlier == Transfer::StagedUpload || later == Transfer::StagedUpload)
    return "A copy from pageable memory runs in the default stream, and may return before its bytes are on the device. "
           "This stream and the default one do not wait for each other. Use `cudaMemcpyAsync` in this stream, or call "
           "`cudaDeviceSynchronize()` between the two.";
  return "Streams do not wait for each other. Put both in one stream, or order them with `cudaEventRecord` and "
         "`cudaStreamWaitEvent`.";
}

std::string advice_on_edge(const std::string& from, const std::string& to, bool were_captured) {
  const std::string edge = from == to ? "between the two nodes, which both come from " + to
                                      : fmt::format("from the node of {} to the node of {}", from, to);
  return fmt::format("The graph has no edge {}, so they may run at the same time. {}", edge,
                     were_captured
                         ? "Capture both in one stream, or add the edge with `cudaEventRecord` after the first and "
                           "`cudaStreamWaitEvent` before the second."
                         : "List the first among the dependencies of the second, or call `cudaGraphAddDependencies`.");
}

}  // namespace

std::uint64_t StreamClock::count(std::uint64_t stream) const {
  const auto found = done.find(stream);
  return found == done.end() ? 0 : found->second;
}

void StreamClock::join(const StreamClock& other) {
  for (const auto& [stream, count] : other.done) done[stream] = std::max(done[stream], count);
}

std::string_view StreamRaces::Operation::deed() const {
  if (role == Transfer::Allocation) return "allocates";
  return role == Transfer::Free || role == Transfer::HostFree ? "frees" : verb(touch.kind);
}

std::optional<std::uint64_t> StreamRaces::Operation::clash_with(const Operation& other) const {
  if (touch.kind == other.touch.kind && touch.kind != AccessKind::Store) return std::nullopt;
  if (is_launch() && other.is_launch()) return first_common_byte(touch.bytes, other.touch.bytes);
  if (is_launch()) return first_common_byte(touch.bytes, other.range);
  if (other.is_launch()) return first_common_byte(other.touch.bytes, range);
  return range.overlaps(other.range) ? std::optional(std::max(range.begin, other.range.begin)) : std::nullopt;
}

Finding StreamRaces::describe(const Operation& later, const Operation& earlier, std::uint64_t byte) {
  const Touch& named = later.is_launch() ? later.touch : earlier.touch;
  const std::string target = later.is_launch() || earlier.is_launch()
                                 ? fmt::format("element {} of {}", byte / named.element_size, named.name)
                                 : fmt::format("byte {} of an allocation", byte);
  const bool in_one_graph = later.graph_launch != 0 && later.graph_launch == earlier.graph_launch;
  const char* const from = in_one_graph ? " in another branch of the graph" : " from another stream";
  Finding finding{.kind = FindingKind::Race, .place = later.touch.line};
  finding.message = fmt::format("{} {} {}, while {} on {} {} it{}", later.what, later.deed(), target, earlier.what,
                                name_line(earlier.touch.line, finding.place), earlier.deed(),
                                later.role == Transfer::HostFree ? "" : from);
  finding.advice = in_one_graph
                       ? advice_on_edge(name_line(earlier.call, finding.place), name_line(later.call, finding.place),
                                        earlier.was_captured && later.was_captured)
                       : advice_on(earlier.role, later.role);
  for (const ptx::SourceLine& line : {earlier.touch.line, earlier.call, later.call}) {
    if (line.line != 0 && line != finding.place && std::ranges::count(finding.related, line) == 0) {
      finding.related.push_back(line);
    }
  }
  return finding;
}

bool StreamRaces::is_before(const Operation& operation, const StreamOrder& order) const {
  if (operation.number <= order.clock.count(operation.stream)) return true;
  const auto wait = waits_.lower_bound({operation.stream, operation.number});
  return wait != waits_.end() && wait->first.first == operation.stream && wait->second <= order.host_waits;
}

void StreamRaces::add(Operation operation, const StreamOrder& order, std::vector<Finding>& findings) {
  operation.number = order.clock.count(operation.stream);
  operation.graph_launch = order.graph_launch;
  operation.was_captured = order.was_captured;
  std::deque<Operation>& others = by_allocation_[operation.touch.base];
  for (const Operation& other : others) {
    const std::pair lines{other.touch.line, operation.touch.line};
    if (is_before(other, order) || std::ranges::count(reported_, lines) != 0) continue;
    if (const auto byte = operation.clash_with(other)) {
      findings.push_back(describe(operation, other, *byte));
      reported_.insert(reported_.end(), {lines, {lines.second, lines.first}});
    }
  }
  // Whatever races with an earlier turn of a loop also races with this one.
  std::erase_if(others, [&](const Operation& other) {
    return is_before(other, order) && other.touch.kind == operation.touch.kind && other.range == operation.range &&
           other.touch.line == operation.touch.line && other.touch.bytes == operation.touch.bytes;
  });
  if (others.size() == kMaxOperations) others.pop_front();
  others.push_back(std::move(operation));
}

std::vector<Finding> StreamRaces::launch(const StreamOrder& order, const std::string& kernel,
                                         const ptx::SourceLine& call, LaunchFootprint footprint) {
  std::vector<Finding> findings;
  for (Touch& touch : footprint) {
    add({.stream = order.stream, .what = "kernel " + kernel, .call = call, .touch = std::move(touch)}, order, findings);
  }
  return findings;
}

std::vector<Finding> StreamRaces::transfer(const StreamOrder& order, const std::string& what,
                                           const ptx::SourceLine& call, AccessKind kind, Address base, ByteRange range,
                                           Transfer role) {
  std::vector<Finding> findings;
  if (range.empty()) return findings;
  add({.stream = order.stream,
       .what = what,
       .call = call,
       .touch = {.base = base, .kind = kind, .line = call},
       .range = range,
       .role = role},
      order, findings);
  if (role == Transfer::Free || role == Transfer::HostFree) by_allocation_.erase(base);
  return findings;
}

void StreamRaces::note_wait(const StreamClock& clock, std::uint64_t nth) {
  for (const auto [stream, count] : clock.done) {
    const auto earlier = waits_.lower_bound({stream, count});
    if (earlier == waits_.end() || earlier->first.first != stream) waits_[{stream, count}] = nth;
  }
}

void StreamRaces::retire(const StreamClock& over) {
  waits_.clear();
  for (auto& [base, operations] : by_allocation_) {
    std::erase_if(operations,
                  [&](const Operation& operation) { return operation.number <= over.count(operation.stream); });
  }
  std::erase_if(by_allocation_, [](const auto& entry) { return entry.second.empty(); });
}

}  // namespace wg::analysis
