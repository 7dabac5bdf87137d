#include "engine/analysis/findings/triton_terms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "engine/analysis/findings/phrases.hpp"

namespace wg::analysis {
namespace {

const ptx::Meaning& meaning_at(const LaunchContext& context, const Witness& witness) {
  return context.module().instructions[witness.instruction].meaning;
}

/// What it does to a tensor. None for an instruction that touches only the compiler's own memory.
std::optional<ptx::Effect> effect_at(const LaunchContext& context, const Witness& witness) {
  for (const ptx::Access& access : meaning_at(context, witness).accesses) {
    if (access.space == ptx::Space::Global || access.space == ptx::Space::Generic) return access.effect;
  }
  return std::nullopt;
}

bool is_in_one_instance(const Finding& race) {
  return race.witnesses.size() == 2 && race.witnesses[0].thread.block == race.witnesses[1].thread.block;
}

/// A scalar, or a block with fewer values than there are threads, is loaded by all of them and stored by one. So the
/// idle threads' loads meet that store, whatever the source says.
bool is_generated_race(const LaunchContext& context, const Finding& race) {
  if (!is_in_one_instance(race)) return false;
  const auto [first, second] = std::ranges::minmax(race.witnesses, {}, &Witness::instruction);
  const std::optional<ptx::Effect> effect = effect_at(context, first);
  return !effect || effect == ptx::Effect::Read;
}

bool is_compilers_matter(const LaunchContext& context, const Finding& finding) {
  using enum FindingKind;
  if (finding.kind == Race) return is_generated_race(context, finding);
  if (finding.kind == ContendedAtomic) return !finding.witnesses.empty() && !effect_at(context, finding.witnesses[0]);
  constexpr std::array kOfThreads{BankConflict, IdleLanes, Divergence, ExitBeforeBarrier, AliasedShared};
  return std::ranges::count(kOfThreads, finding.kind) != 0;
}

/// From the finding's line until its brackets close.
std::string statement_at(const LaunchContext& context, ptx::SourceLine place) {
  constexpr std::uint32_t kMostLines = 12;
  std::string statement;
  for (const std::uint32_t end = place.line + kMostLines; place.line < end; ++place.line) {
    const std::string_view line = text_of_line(context.program->sources, place);
    statement += line.substr(0, line.find('#'));
    if (std::ranges::count(statement, '(') <= std::ranges::count(statement, ')')) break;
  }
  return statement;
}

std::string bounds_advice(const LaunchContext& context, const Finding& finding) {
  const std::string statement = statement_at(context, finding.place);
  const auto has = [&](std::string_view word) { return statement.find(word) != std::string::npos; };
  if (has("mask") || has("boundary_check") || has(" < ") || has(" <= ")) {
    return "The mask lets this element through. Check that it tests the same offsets as the pointer, with `<`, on "
           "every "
           "axis, and that the sizes and strides are those of this tensor.";
  }
  return "A block has all its elements, also where the tensor ends. Leave out the rest with a mask, such as "
         "`mask=offsets < n`, or for a block pointer with `boundary_check=`. If the blocks do fit, check the grid and "
         "the strides.";
}

std::string race_advice(const LaunchContext& context, const Finding& race) {
  const auto is_store = [&](const Witness& witness) { return effect_at(context, witness) == ptx::Effect::Write; };
  const bool both_store = std::ranges::all_of(race.witnesses, is_store);
  if (race.advice.find("updates get lost") != std::string::npos) {
    return "Each loads the old value and stores its own result, so updates get lost: use `tl.atomic_add` or another "
           "atomic.";
  }
  if (race.advice.find("whose scope") != std::string::npos)
    return "An atomic with `scope=\"cta\"` is atomic only within one program instance: leave `scope` out.";
  if (is_in_one_instance(race)) {
    return both_store && race.related.empty()
               ? "Two of the block's offsets are the same, and either value may win. To add them up, use "
                 "`tl.atomic_add`."
               : "The elements of a block are spread over warps, which run in any order: put `tl.debug_barrier()` "
                 "between the two.";
  }
  if (both_store) {
    return "Whichever comes last wins. Give each program instance its own elements: do the offsets use "
           "`tl.program_id`, the right stride, and a mask that ends with the row?";
  }
  return "Program instances run in any order: store to a second tensor, or split the work into two launches. A lock "
         "orders them only with `tl.debug_barrier()` before it is released.";
}

std::string advice_for(const LaunchContext& context, const Finding& finding) {
  switch (finding.kind) {
    case FindingKind::OutOfBounds:
      return bounds_advice(context, finding);
    case FindingKind::Race:
      return race_advice(context, finding);
    case FindingKind::HostPointer:
      return "That tensor is on the CPU. Make it with `device=\"cuda\"`, or move it with `.to(\"cuda\")`.";
    case FindingKind::Uninitialized:
      return "`torch.empty` does not clear memory. Use `torch.zeros`, or let a kernel store there first.";
    case FindingKind::Misaligned:
      return "Check that each `tl.multiple_of` and `tl.max_contiguous` is true of these offsets.";
    case FindingKind::Assertion:
      return "";
    case FindingKind::SameValueStores:
      return "That works, since it does not matter who wins, but one store would do.";
    case FindingKind::MissingFence:
      return "It mostly works, but a stale value may come from a cache: read the flag with `sem=\"acquire\"`.";
    case FindingKind::Uncoalesced:
      return "Let the offsets along one axis of the block be neighbours in memory, with a stride of 1.";
    case FindingKind::ContendedAtomic:
      return "Atomics on one address run one after another. Combine the block's values first, as with `tl.sum`.";
    default:
      return finding.advice;
  }
}

/// "program instance 3", "program instance (3, 1)"
std::string name_instance(const Shape& shape, std::uint64_t block) {
  const Dim3 at = shape.grid.position_of(block);
  if (shape.grid.z > 1) return fmt::format("program instance ({}, {}, {})", at.x, at.y, at.z);
  if (shape.grid.y > 1) return fmt::format("program instance ({}, {})", at.x, at.y);
  return fmt::format("program instance {}", at.x);
}

void name_instances(const LaunchContext& context, Finding& finding) {
  for (const Witness& witness : finding.witnesses) {
    const std::string thread = name_thread(context.shape, witness.thread);
    const std::size_t at = finding.message.find(thread);
    if (at == std::string::npos) continue;
    const bool is_second = at != 0 && is_in_one_instance(finding);
    finding.message.replace(at, thread.size(),
                            is_second ? "another of its threads" : name_instance(context.shape, witness.thread.block));
  }
}

}  // namespace

void put_in_triton_terms(const LaunchContext& context, std::vector<Finding>& findings) {
  if (context.kernel.dialect != "triton") return;
  std::erase_if(findings, [&](const Finding& finding) { return is_compilers_matter(context, finding); });
  for (Finding& finding : findings) {
    finding.advice = advice_for(context, finding);
    name_instances(context, finding);
  }
}

}  // namespace wg::analysis
