#include "runtime/core/report/crashes.hpp"

#include <algorithm>

#include "engine/analysis/findings/finding_text.hpp"
#include "runtime/core/report/say.hpp"
#include "runtime/host/backtrace.hpp"
#include "runtime/host/heap.hpp"

namespace wg::runtime {
namespace {

/// Nothing is mapped this low, so such an address is a null pointer with an index or a member's offset.
constexpr Address kNullPages = 64 << 10;
/// From one element of an array to the next.
constexpr Address kLongestStep = 64;
/// So many frames from one call can only be a recursion.
constexpr std::ptrdiff_t kRecursionFrames = 8;

struct Diagnosis {
  std::string cause;
  std::string advice;
};

Diagnosis diagnose_address(Runtime& runtime, const MemoryFault& fault) {
  const char* verb = fault.writes ? "writes" : "reads";
  if (const Allocation* near = runtime.allocations.find_near(fault.address); near != nullptr && near->on_device()) {
    return {fmt::format("host code uses {}, which is device memory", near->label()),
            fault.writes ? "Fill an array on the host, and copy it to the device with cudaMemcpy."
                         : "Copy it to the host with cudaMemcpy first."};
  }
  if (fault.address < kNullPages) {
    return {fmt::format("host code {} through a null pointer", verb),
            "Check that the pointer is set before this line, and that the call which sets it succeeded."};
  }
  if (fault.writes && is_in_program(fault.address))
    return {"host code writes to read-only memory", "A string literal or a const variable cannot be changed."};
  if (heap().was_freed(fault.address))
    return {fmt::format("host code {} memory that it has freed", verb), "Free it only after its last use."};
  if (fault.address - page_of(fault.address) < kLongestStep && is_mapped(page_of(fault.address) - 1, 1)) {
    return {fmt::format("host code {} just past the end of the program's memory", verb),
            "A loop has probably run past the end of an array. Compare its bound with the array's size."};
  }
  return {fmt::format("host code {} the address {:#x}, where it may not", verb, fault.address)};
}

Diagnosis diagnose_stack(const std::vector<Address>& frames) {
  if (std::ranges::any_of(frames, [&](Address frame) { return std::ranges::count(frames, frame) >= kRecursionFrames; }))
    return {"a recursion overflows the stack", "Check that the recursion ends."};
  return {"the local variables of this function overflow the stack",
          "The stack has only a few megabytes. Put a large array in a std::vector, or allocate it with malloc."};
}

Diagnosis diagnose(Runtime& runtime, const Crash& crash, const std::vector<Address>& frames) {
  switch (crash.cause) {
    case Crash::Cause::BadAddress:
      return diagnose_address(runtime, crash.fault);
    case Crash::Cause::StackOverflow:
      return diagnose_stack(frames);
    case Crash::Cause::IntegerDivision:
      return {"host code divides an integer by zero"};
    case Crash::Cause::Unreachable:
      return {"host code reaches a place that the compiler expects it never to reach",
              "That is often the end of a function which must return a value, and has no `return` there."};
    case Crash::Cause::Unknown:
      break;
  }
  return {};
}

}  // namespace

void report_crash(Runtime& runtime, const Crash& crash) {
  const std::vector<Address> frames = program_frames();
  const ptx::SourceLine place = runtime.sites.line(runtime.sites.at(frames));
  const auto [cause, advice] = diagnose(runtime, crash, frames);
  const Finding finding{.kind = FindingKind::ProgramFailed,
                        .place = place,
                        .message = fmt::format("the program crashes{}{}{}", place.line != 0 ? " here" : "",
                                               cause.empty() ? "" : ": ", cause),
                        .advice = advice};
  if (runtime.journal.findings().empty()) return runtime.journal.report(finding);
  // It is likely to follow from an earlier finding, so it doesn't count as another.
  say("{}", analysis::format_finding(finding, runtime.sites.sources()));
}

}  // namespace wg::runtime
