#include "runtime/core/launch/script_launch.hpp"

#include <algorithm>
#include <cstring>

#include "engine/analysis/findings/phrases.hpp"
#include "engine/compile/script_code.hpp"

namespace wg::runtime {
namespace {

/// Numba passes an array's extents and strides after its pointer. So does CuPy, in one struct and after the size.
void read_axes(ptx::Kernel& kernel, const Launch& launch) {
  for (std::size_t nth = 0; nth < kernel.parameters.size(); ++nth) {
    std::vector<ptx::Axis>& axes = kernel.parameters[nth].axes;
    if (axes.empty()) continue;
    Bytes bytes;
    for (std::size_t next = nth; next < launch.arguments.size(); ++next)
      bytes.insert(bytes.end(), launch.arguments[next].begin(), launch.arguments[next].end());
    const std::size_t skipped = launch.arguments[nth].size() > sizeof(Address) ? 2 : 1;
    std::vector<std::int64_t> words(skipped + 2 * axes.size());
    std::memcpy(words.data(), bytes.data(), std::min(bytes.size(), words.size() * sizeof words[0]));
    for (std::size_t axis = 0; axis < axes.size(); ++axis)
      axes[axis] = {static_cast<std::uint64_t>(words[skipped + axis]), words[skipped + axes.size() + axis]};
  }
}

/// Bytes and packed integers are often read as something else on purpose, and a small integer survives being cut.
bool is_misread(const ptx::ValueType& given, const ptx::Parameter& declared) {
  const ptx::Type wanted = declared.type.scalar;
  if (given.scalar == ptx::Type::None || wanted == ptx::Type::None) return false;
  const bool is_float = ptx::is_float(wanted);
  if (ptx::size_of(wanted) < 4 || (declared.type.components != 1 && !is_float)) return false;
  if (declared.is_pointer && ptx::size_of(given.scalar) < 4) return false;
  return ptx::is_float(given.scalar) != is_float ||
         (ptx::size_of(given.scalar) != ptx::size_of(wanted) && (is_float || declared.is_pointer));
}

void check_argument_types(Runtime& runtime, const ptx::Kernel& kernel, const ptx::Kernel& given) {
  for (std::size_t nth = 0; nth < kernel.parameters.size(); ++nth) {
    const ptx::Parameter& declared = kernel.parameters[nth];
    const ptx::ValueType& type = given.parameters[nth].type;
    if (!is_misread(type, declared)) continue;
    const ptx::Type scalar = declared.type.scalar;
    const std::string dtype = fmt::format("np.{}{}",
                                          ptx::is_float(scalar)    ? "float"
                                          : ptx::is_signed(scalar) ? "int"
                                                                   : "uint",
                                          8 * ptx::size_of(scalar));
    runtime.journal.hint(
        {.kind = FindingKind::ArgumentType,
         .place = runtime.sites.line(runtime.call_site()),
         .message = fmt::format("{} declares {} as {}{}, but is given {} {}", kernel.name, declared.name,
                                declared.type.name, declared.is_pointer ? "*" : "",
                                declared.is_pointer ? "an array of" : "a value of the type", type.name),
         .advice = "Nothing converts it, so the kernel reads its bytes as other numbers. " +
                   (declared.is_pointer ? fmt::format("Make the array with `dtype={}`.", dtype)
                                        : fmt::format("Pass `{}(...)`.", dtype))},
        runtime.sites.sources());
  }
}

/// What a library allocates during a call is its own, but an array from an earlier line is the script's.
void report_unwritten_input(Runtime& runtime, CallSite launch, const ptx::Kernel& kernel, const Fault& fault) {
  const Allocation* array = fault.region ? runtime.allocations.find(fault.address) : nullptr;
  if (array == nullptr || fault.region->space != ptx::Space::Global || array->site == launch) return;
  const std::uint64_t element = array->type.size != 0 ? array->type.size : std::max(fault.size, 1U);
  const ptx::SourceLine made = runtime.sites.line(array->site);
  std::vector<ptx::SourceLine> related{made};
  if (array->last_launch) related.push_back(runtime.sites.line(array->last_launch->site));
  runtime.report(launch, FindingKind::Uninitialized,
                 fmt::format("this line computes with element {} of {}, which nothing has written",
                             (fault.address - array->base) / element, array->label()),
                 fmt::format("The array is made on {}, and the library's kernel {} reads it. Check that your kernel's "
                             "grid covers every element.",
                             analysis::name_line(made, runtime.sites.line(launch)), kernel.name),
                 std::move(related));
}

}  // namespace

std::shared_ptr<const ptx::Kernel> kernel_as_launched(Runtime& runtime, const ptx::Kernel& kernel,
                                                      const Launch& launch) {
  if (kernel.dialect.empty()) return nullptr;
  auto launched = std::make_shared<ptx::Kernel>(kernel);
  read_axes(*launched, launch);
  const std::string& description = runtime.thread().script_launch;
  if (description.empty()) return launched;
  ptx::Kernel given = compile::described(*launched, description);
  if (kernel.is_python) {
    *launched = std::move(given);
  } else if (kernel.declared_at.line != 0) {
    check_argument_types(runtime, kernel, given);
  }
  return launched;
}

void mute_library_code(Runtime& runtime, CallSite launch, Capture& capture, std::vector<Fault>& faults) {
  std::erase_if(capture.hints, [](const Finding& hint) { return hint.place.line == 0; });
  std::erase_if(capture.findings, [](const Finding& finding) {
    using enum FindingKind;
    const FindingKind kind = finding.kind;
    return finding.place.line == 0 && (kind == OutOfBounds || kind == Uninitialized || kind == Race ||
                                       kind == BarrierDivergence || kind == WarpMask);
  });
  const auto is_librarys = [&](const Fault& fault) {
    return fault.site.line == ptx::kNoLine && capture.kernel.declared_at.line == 0;
  };
  for (const Fault& fault : faults) {
    if (fault.kind == Fault::Kind::Uninitialized && is_librarys(fault))
      report_unwritten_input(runtime, launch, capture.kernel, fault);
  }
  // A library may count on the padding of its own allocator, which is switched off.
  std::erase_if(faults,
                [&](const Fault& fault) { return fault.kind == Fault::Kind::OutOfBounds && is_librarys(fault); });
}

}  // namespace wg::runtime
