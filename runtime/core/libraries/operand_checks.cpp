#include "runtime/core/libraries/operand_checks.hpp"

#include <algorithm>

#include "engine/analysis/findings/phrases.hpp"
#include "runtime/core/ordering/hazards.hpp"
#include "runtime/core/ordering/host_races.hpp"

namespace wg::runtime::library {

bool OperandChecks::check(const Operand& operand) {
  if (operand.reach() == 0) return true;
  if (!check_place(operand)) return false;
  const Allocation* allocation = runtime_.allocations.find(address_of(operand.pointer));
  if (allocation == nullptr || !runtime_.checking()) return true;
  if (operand.use == Operand::Use::Reads || operand.use == Operand::Use::Updates) check_written(operand, *allocation);
  if (runtime_.checking_streams() || !early_.empty()) check_races(operand);
  return true;
}

void OperandChecks::report(FindingKind kind, const Operand& operand, const std::string& problem,
                           const std::string& advice, std::optional<CallSite> related) {
  const char* verb = operand.use == Operand::Use::Scratch ? "uses" : operand.is_read() ? "reads" : "writes";
  std::vector<ptx::SourceLine> lines;
  if (related) lines.push_back(runtime_.sites.line(*related));
  runtime_.report(site_, kind, fmt::format("{} {} {}{}", call_, verb, operand.name, problem), advice, lines);
}

bool OperandChecks::check_place(const Operand& operand) {
  const Address first = address_of(operand.pointer);
  const auto line_of = [&](CallSite site) {
    return analysis::name_line(runtime_.sites.line(site), runtime_.sites.line(site_));
  };
  const Allocation* allocation = runtime_.allocations.find_near(first);
  if (first == 0) {
    report(FindingKind::OutOfBounds, operand, " through a null pointer", "Allocate it with cudaMalloc first.");
  } else if (allocation == nullptr) {
    if (operand.may_be_on_host) return true;
    report(FindingKind::HostPointer, operand, " on the device, but it is given ordinary host memory",
           "Allocate it with cudaMalloc, and copy the data with cudaMemcpy.");
  } else if (allocation->freed_at) {
    report(FindingKind::UseAfterFree, operand,
           fmt::format(" in {}, which was freed on {}", allocation->label(), line_of(*allocation->freed_at)),
           "Free it only after its last use.", allocation->freed_at);
  } else if (const std::uint64_t skipped = first - allocation->base; skipped + operand.reach() > allocation->size) {
    const std::uint64_t room = allocation->size - std::min(skipped, allocation->size);
    const std::string allocated =
        fmt::format("It is allocated on {}, where the size is in bytes.", line_of(allocation->site));
    report(FindingKind::OutOfBounds, operand,
           fmt::format(
               "{}, which takes {} of {}, but {} has room for {}{}", operand.shape.empty() ? "" : ", " + operand.shape,
               counted(operand.reach() / operand.element_size, "element"), counted(operand.element_size, "byte"),
               allocation->label(), room / operand.element_size, skipped == 0 ? "" : " from that pointer on"),
           operand.advice.empty() ? allocated : operand.advice, allocation->site);
  } else {
    return true;
  }
  return false;
}

void OperandChecks::check_written(const Operand& operand, const Allocation& allocation) {
  const Address base = address_of(operand.pointer);
  const std::vector<bool> written = runtime_.executor().written(base, operand.reach());
  std::uint64_t count = 0;
  std::uint64_t first = 0;
  operand.for_runs([&](std::uint64_t offset, std::uint64_t size) {
    for (std::uint64_t at = offset; at < offset + size; at += operand.element_size) {
      // A complex number may have one part written.
      if ((!written[at] || !written[at + operand.element_size - 1]) && count++ == 0) first = at;
    }
  });
  if (count == 0) return;
  const std::string usual =
      operand.use == Operand::Use::Updates
          ? "The call uses its old values. Fill it first, or pass a beta of 0 if the call has one."
          : "Copy all of its data to the device first, and check the size of that copy.";
  report(FindingKind::Uninitialized, operand,
         fmt::format(", but nothing wrote {} of it, such as {}[{}]", counted(count, "element"), allocation.label(),
                     (base + first - allocation.base) / operand.element_size),
         operand.advice.empty() ? usual : operand.advice);
}

void OperandChecks::check_races(const Operand& operand) {
  const AccessKind kind = operand.is_written() ? AccessKind::Store : AccessKind::Load;
  operand.for_runs([&](std::uint64_t offset, std::uint64_t size) {
    const Address address = address_of(operand.pointer) + offset;
    judge_early_accesses(runtime_, early_, {address}, {size}, kind, call_, site_);
    if (runtime_.checking_streams())
      check_stream_races(runtime_, order_, call_, site_, kind, address, size, Transfer::Copy);
  });
}

}  // namespace wg::runtime::library
