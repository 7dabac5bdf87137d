#include "engine/analysis/findings/faults.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "engine/analysis/findings/access_advice.hpp"
#include "engine/analysis/findings/phrases.hpp"

namespace wg::analysis {
namespace {

constexpr Address kNullPage = 1 << 20;

struct Words {
  FindingKind kind{};
  std::string deed;  ///< What the example thread does.
  std::string advice;
};

/// What the fault's access touches, as well as it can be named.
std::string target_of(const LaunchContext& context, const Fault& fault) {
  if (fault.region) return name_region(context, *fault.region, fault.size).element(fault.address);
  if (const auto pointer = name_pointer(context, fault.address)) return pointer->element(fault.address);
  return fmt::format("address {:#x}", fault.address);
}

std::string related_line(const LaunchContext& context, const Fault& fault) {
  return name_line(place_of(context, fault.related.front().line), place_of(context, fault.site.line));
}

bool is_related_elsewhere(const Fault& fault) {
  return !fault.related.empty() && fault.related.front().line != fault.site.line;
}

Words null_pointer(const LaunchContext& context, const Fault& fault, FindingKind kind) {
  const auto pointer = name_pointer(context, fault.address);
  return {kind,
          pointer ? fmt::format("{} {}, but {} is a null pointer", verb(fault.access), pointer->element(fault.address),
                                pointer->name)
                  : fmt::format("{} through a null pointer", verb(fault.access)),
          "Check that `cudaMalloc` was called for it, and that it succeeded."};
}

/// "1000 elements", "32 rows of 33", "2 slices of 32 rows of 33".
std::string extent_of(const ArrayName& array, std::uint64_t elements) {
  if (array.inner_extents.empty()) return counted(elements, "element");
  for (const std::uint64_t extent : array.inner_extents) elements /= extent;
  std::string text;
  std::size_t inner = array.inner_extents.size();
  for (const std::uint64_t extent : array.inner_extents) {
    text += counted(elements, inner == 1 ? "row" : inner == 2 ? "slice" : "array") + " of ";
    elements = extent;
    --inner;
  }
  return text + grouped(elements);
}

Words out_of_bounds(const LaunchContext& context, const Fault& fault) {
  if (!fault.indices.empty()) {
    return {FindingKind::OutOfBounds,
            fmt::format("{} {}[{}], but {}", verb(fault.access), fault.text, fmt::join(fault.indices, ", "),
                        shape_in_words(fault.text, fault.extents)),
            index_advice(context, fault)};
  }
  if (fault.space == ptx::Space::Global && fault.address < kNullPage)
    return null_pointer(context, fault, FindingKind::OutOfBounds);
  if (!fault.region) {
    return {FindingKind::OutOfBounds, fmt::format("{} {}, which is outside all memory of the kernel",
                                                  verb(fault.access), target_of(context, fault))};
  }
  // Such an index leads far past the pointer's own allocation, and often nearer to another.
  if (const auto pointer = pointer_with_unsigned_index(context, fault.address)) {
    return {FindingKind::OutOfBounds,
            fmt::format("{} {}, which is far past its end", verb(fault.access), pointer->element(fault.address)),
            bounds_advice(context, fault, *pointer)};
  }
  const Region& region = *fault.region;
  const ArrayName array = name_region(context, region, fault.size);
  const std::uint64_t room = region.base + region.size - array.origin;
  const std::string_view it = array.name.find(' ') == std::string::npos ? std::string_view(array.name) : "it";
  std::string limit = fmt::format("{} has {}", it, extent_of(array, room / array.element_size));
  if (fault.address < region.base) limit = fmt::format("{} starts at {}", it, array.index_of(region.base));
  if (array.axes.size() > 1) {
    std::vector<std::int64_t> extents;
    for (const ptx::Axis& axis : array.axes) extents.push_back(static_cast<std::int64_t>(axis.extent));
    limit = shape_in_words(it, extents);
  }
  return {FindingKind::OutOfBounds,
          fmt::format("{} {}, but {}", verb(fault.access), array.element(fault.address), limit),
          bounds_advice(context, fault, array)};
}

Words host_pointer(const LaunchContext& context, const Fault& fault) {
  if (fault.address < kNullPage) return null_pointer(context, fault, FindingKind::HostPointer);
  const auto pointer = name_pointer(context, fault.address);
  return {FindingKind::HostPointer,
          pointer ? fmt::format("{} {}, but {} points to host memory", verb(fault.access),
                                pointer->element(fault.address), pointer->name)
                  : fmt::format("{} address {:#x}, which is in host memory", verb(fault.access), fault.address),
          "A kernel cannot reach ordinary host memory: allocate with `cudaMalloc`, copy with `cudaMemcpy`, and pass "
          "the device pointer. That goes for pointers inside a struct too."};
}

Words misaligned(const LaunchContext& context, const Fault& fault) {
  const std::string where =
      fault.region ? fmt::format("byte {} of {}", static_cast<std::int64_t>(fault.address - fault.region->base),
                                 name_region(context, *fault.region, fault.size).name)
                   : fmt::format("address {:#x}", fault.address);
  return {FindingKind::Misaligned,
          fmt::format("{} {} bytes at {}, an address that is no multiple of {}", verb(fault.access), fault.size, where,
                      fault.alignment != 0 ? fault.alignment : fault.size),
          fault.region ? alignment_advice(context, fault, name_region(context, *fault.region, fault.size)) : ""};
}

Words uninitialized(const LaunchContext& context, const Fault& fault) {
  const bool is_update = fault.access == AccessKind::Atomic;
  std::string deed = fault.region ? fmt::format("{} {}, which nothing has written",
                                                is_update ? verb(fault.access) : "uses", target_of(context, fault))
                                  : "uses a variable that was never given a value";
  if (fault.region && is_related_elsewhere(fault))
    deed += fmt::format(" (it was read on {})", related_line(context, fault));
  const ptx::Space space = fault.region ? fault.region->space : ptx::Space::Local;
  return {FindingKind::Uninitialized, deed,
          space == ptx::Space::Shared
              ? "Shared memory starts with leftovers: write every element that is read, also from threads past the end "
                "of the data, and then call `__syncthreads()`."
          : space == ptx::Space::Global
              ? unwritten_advice(context, fault, name_region(context, *fault.region, fault.size))
              : "Give the variable a value on every path that leads here."};
}

Words barrier_divergence(const LaunchContext& context, const Fault& fault) {
  if (!fault.calls.empty()) {
    const ptx::SourceLine here = place_of(context, fault.site.line);
    const ptx::SourceLine& own = fault.calls.front().place;
    const ptx::SourceLine& other = fault.calls.back().place;
    return {FindingKind::BarrierDivergence,
            fmt::format("comes to this barrier by the call on {}, while others of its block come by {}",
                        name_line(own, here),
                        own == other ? "another call on that line" : "the call on " + name_line(other, here)),
            "Each call of a function is a barrier of its own, and all threads of a block must reach the same one: "
            "move the call out of any `if` or loop whose condition differs between threads."};
  }
  return {FindingKind::BarrierDivergence,
          is_related_elsewhere(fault)
              ? fmt::format("waits at this barrier, while others of its block are on {}", related_line(context, fault))
              : "waits at this barrier, which others of its block do not reach with it",
          "All threads of a block must reach the same `__syncthreads()`: move it out of any `if` or loop whose "
          "condition differs between threads."};
}

Words source_lane_absent(const LaunchContext& context, const Fault& fault) {
  const std::string where = is_related_elsewhere(fault) ? " on " + related_line(context, fault) : "";
  return {FindingKind::WarpMask,
          fmt::format("uses a value from lane {}, which took no part in the shuffle{}", fault.source_lane, where),
          "Such a value is undefined. Let all 32 lanes shuffle, with a neutral value in the spare ones, or ignore what "
          "comes from absent lanes."};
}

Words words_for(const LaunchContext& context, const Fault& fault) {
  using enum Fault::Kind;
  switch (fault.kind) {
    case OutOfBounds:
      return out_of_bounds(context, fault);
    case HostPointer:
      return host_pointer(context, fault);
    case UseAfterFree:
      return {FindingKind::UseAfterFree,
              fmt::format("{} {}, which has been freed", verb(fault.access), target_of(context, fault)),
              "Free memory only after the last launch that uses it."};
    case Misaligned:
      return misaligned(context, fault);
    case Uninitialized:
      return uninitialized(context, fault);
    case BarrierDivergence:
      return barrier_divergence(context, fault);
    case LaneNotInMask:
      return {FindingKind::WarpMask,
              fmt::format("is lane {} of its warp, but the mask {:#010x} leaves that lane out", fault.example.lane(),
                          fault.mask),
              fmt::format("The mask names {}, and must name every lane that makes the call: for a whole warp, "
                          "`0xffffffff`, with eight digits.",
                          counted(std::popcount(fault.mask), "lane"))};
    case SourceLaneAbsent:
      return source_lane_absent(context, fault);
    case Deadlock:
      return {FindingKind::Hang,
              is_related_elsewhere(fault)
                  ? fmt::format("waits here for ever, for threads that wait on {}", related_line(context, fault))
                  : "waits here for ever, for threads that never come",
              "Check that every thread that a barrier or a mask names really gets there."};
    case NoProgress:
      return {FindingKind::Hang, "goes round this loop for ever: nothing changes from one turn to the next",
              "Check that the loop's step is never 0, and that some thread does write what the loop waits for."};
    case StepBudget:
      return {FindingKind::Hang, "is still in this loop when its warp has used up its budget of instructions",
              "Check the loop's condition and step. If it really needs so long, raise the limit with --step-budget."};
    case Assertion:
      return {FindingKind::Assertion, fault.text.empty() ? "fails an assertion" : "fails an assertion: " + fault.text,
              "Follow that thread to this line to see the values that make the condition false."};
    case Trap:
      return {FindingKind::Trap, "executes a trap, which ends the kernel",
              "A trap comes from `__trap()`, from a library's failed check, or from code that the compiler took to be "
              "unreachable."};
    case StackOverflow:
      return {FindingKind::StackOverflow, "runs out of stack",
              "Check that the recursion ends, or turn it into a loop. A program can give each thread more than the "
              "usual 1024 bytes with `cudaDeviceSetLimit(cudaLimitStackSize, bytes)`."};
    case InvalidFree:
      return {FindingKind::InvalidFree,
              fmt::format("frees address {:#x}, which is no live block from `malloc`", fault.address),
              "Free each block once, by the pointer that `malloc` returned in device code."};
    case PartialWarp:
      return {FindingKind::WarpMask,
              fmt::format("reaches an instruction that needs all 32 lanes of its warp, with only {} of them",
                          std::popcount(fault.mask)),
              "The lanes of a warp hold one matrix together. Give the block a multiple of 32 threads, and move the "
              "instruction out of any `if` whose condition differs within a warp."};
    case EarlyResult:
      return {FindingKind::Race,
              fmt::format("uses an accumulator that the `wgmma`{} may still be writing",
                          is_related_elsewhere(fault) ? " on " + related_line(context, fault) : ""),
              "Close its group with `wgmma.commit_group`, and wait with `wgmma.wait_group` before the first use."};
    case BadCopy:
      return {FindingKind::InvalidCopy, "starts a copy " + fault.text, ""};
    case BadMbarrier:
      return {FindingKind::BarrierDivergence,
              fmt::format("uses the barrier {}, {}", target_of(context, fault), fault.text),
              "One thread must first set the barrier up with the number of arrivals in each phase, and the others must "
              "then wait for that with `__syncthreads()`."};
    case EndlessPhase:
      return {
          FindingKind::Hang, fmt::format("waits for ever at the barrier {}: {}", target_of(context, fault), fault.text),
          "A phase ends when all its arrivals and all its expected bytes have come. Check both counts, and that the "
          "wait flips its parity after each phase."};
  }
  return {};
}

/// A bad read gives 0. If that was a pointer, its use is no second mistake. Nor is the access after a bad index.
bool follows_from(const Fault& fault, const Fault& earlier) {
  if (!earlier.indices.empty() && fault.indices.empty() && fault.site.line == earlier.site.line) return true;
  const bool is_null =
      fault.kind == Fault::Kind::OutOfBounds && fault.space == ptx::Space::Global && fault.address < kNullPage;
  const bool is_bad_read = earlier.kind <= Fault::Kind::Misaligned && earlier.access == AccessKind::Load;
  return is_null && is_bad_read && earlier.size >= sizeof(Address) && earlier.example == fault.example;
}

Finding describe(const LaunchContext& context, const Fault& fault) {
  const Words words = words_for(context, fault);
  Finding finding = finding_at(context, words.kind, fault.site);
  finding.message = name_thread(context.shape, fault.example) + " " + words.deed;
  finding.advice =
      fault.in_trial ? "The optimizer hides this, and a debug build shows it." : threads_do_this(fault.threads);
  if (!words.advice.empty()) finding.advice += " " + words.advice;
  if (!fault.in_trial) {
    finding.witnesses = {{fault.example, fault.site.instruction}};
    if (fault.size != 0) finding.witnesses[0].address = fault.address;
  }
  if (fault.region) point_at(context, name_region(context, *fault.region, fault.size).name, fault.access, finding);
  if (!fault.indices.empty()) point_at(context, fault.text, fault.access, finding);
  const auto relate = [&](const ptx::SourceLine& place) {
    if (place != finding.place && std::ranges::count(finding.related, place) == 0) finding.related.push_back(place);
  };
  for (const Site& site : fault.related) relate(place_of(context, site.line));
  for (const ptx::Caller& call : fault.calls) relate(call.place);
  return finding;
}

LaunchContext in_debug_build(LaunchContext context) {
  auto program = std::make_shared<ptx::Program>(*context.program);
  program->module = program->as_written;
  context.program = std::move(program);
  return context;
}

}  // namespace

std::vector<Finding> describe_faults(const LaunchContext& context, const std::vector<Fault>& faults) {
  std::vector<Finding> findings;
  for (const Fault& fault : faults) {
    if (std::any_of(faults.data(), &fault, [&](const Fault& earlier) { return follows_from(fault, earlier); }))
      continue;
    findings.push_back(fault.in_trial ? describe(in_debug_build(context), fault) : describe(context, fault));
  }
  return findings;
}

}  // namespace wg::analysis
