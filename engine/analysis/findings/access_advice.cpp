#include "engine/analysis/findings/access_advice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstring>
#include <ranges>

#include "engine/ptx/flow/conditions.hpp"

namespace wg::analysis {
namespace {

constexpr std::int64_t kWrap = std::int64_t{1} << 32;
/// No halo is wider, so an index that is further below 0 has another cause.
constexpr std::int64_t kWidestHalo = 1 << 16;

/// An integer that the kernel was given.
struct Count {
  std::string name;
  std::uint64_t value = 0;
};

template <class Holds>
std::optional<Count> find_count(const LaunchContext& context, Holds holds) {
  const auto& parameters = context.kernel.parameters;
  for (std::size_t nth = 0; nth < parameters.size() && nth < context.arguments.size(); ++nth) {
    const ptx::ValueType& type = parameters[nth].type;
    if (parameters[nth].is_pointer || type.components != 1 || type.scalar == ptx::Type::None ||
        ptx::is_float(type.scalar))
      continue;
    Count count{parameters[nth].name};
    std::memcpy(&count.value, context.arguments[nth].data(),
                std::min(context.arguments[nth].size(), sizeof count.value));
    if (holds(count.value)) return count;
  }
  return std::nullopt;
}

bool has_count(const LaunchContext& context, std::uint64_t wanted) {
  return find_count(context, [&](std::uint64_t value) { return value == wanted; }).has_value();
}

bool is_guarded(const LaunchContext& context, const Fault& fault) {
  return ptx::is_conditional(context.module(), *context.module().find_function(context.kernel.entry),
                             fault.site.instruction);
}

/// "bytes" for `size_t bytes = n * 4`, and empty if the statement assigns nothing.
std::string_view assigned_name(std::string_view statement) {
  const std::size_t equals = statement.rfind('=', statement.find("sizeof"));
  if (equals == std::string_view::npos || equals == 0) return {};
  statement = statement.substr(0, statement.find_last_not_of(' ', equals - 1) + 1);
  std::size_t start = statement.size();
  while (start > 0 && (std::isalnum(static_cast<unsigned char>(statement[start - 1])) || statement[start - 1] == '_'))
    --start;
  return statement.substr(start);
}

/// Whether the program has a statement with `call` that holds neither `sizeof` nor a variable that was set with one.
bool omits_sizeof(const LaunchContext& context, std::string_view call) {
  if (!context.find_rows) return false;  // Otherwise the buffers were not made by this source.
  std::vector<std::string_view> sizes{"sizeof"};
  std::vector<std::string_view> calls;
  for (const ptx::SourceFile& source : context.program->sources) {
    for (const auto part : std::views::split(source.text, ';')) {
      const std::string_view statement(part.begin(), part.end());
      if (const std::size_t at = statement.find(call); at != std::string_view::npos) {
        calls.push_back(statement.substr(at));
      } else if (statement.find("sizeof") != std::string_view::npos && !assigned_name(statement).empty()) {
        sizes.push_back(assigned_name(statement));
      }
    }
  }
  return std::ranges::any_of(calls, [&](std::string_view text) {
    return std::ranges::none_of(sizes,
                                [&](std::string_view size) { return text.find(size) != std::string_view::npos; });
  });
}

/// Whether a size in bytes is what the number of elements should be.
bool counts_elements(const LaunchContext& context, std::uint64_t bytes, const ArrayName& array) {
  if (array.element_size == 1 || has_count(context, bytes / array.element_size)) return false;
  const std::uint64_t threads = context.shape.threads();
  return bytes % array.element_size != 0 || has_count(context, bytes) ||
         (bytes <= threads && threads < bytes + context.shape.block.count());
}

std::string row_address(const PitchedRows& rows) {
  return fmt::format(
      "The rows are {} bytes long and {} bytes apart, which is the pitch: row y starts at "
      "`(char*)pointer + y * pitch`.",
      rows.width, rows.pitch);
}

std::string before_start(const LaunchContext& context, const Fault& fault, const ArrayName& array) {
  const Region& region = *fault.region;
  const std::int64_t index = array.index_of(fault.address);
  if (index > -kWidestHalo) {
    if (index >= 0 || fault.threads == context.shape.threads()) return "";
    return is_guarded(context, fault)
               ? "The index is negative: the conditions that lead here do not keep out the threads at the edge."
               : "The index is negative: threads at the edge need a guard such as `if (i > 0)`, or a clamped index.";
  }
  if (!region.contains(fault.address + kWrap * array.element_size) && !region.contains(fault.address + kWrap) &&
      region.size / array.element_size <= INT32_MAX)
    return "";
  return "The index has overflowed: an `int` holds 2147483647 at most, and then wraps round to negative numbers. "
         "Compute it in `size_t`, from the first multiplication on.";
}

std::string past_shared(const LaunchContext& context, const Fault& fault, const ArrayName& array) {
  const Region& region = *fault.region;
  const std::uint64_t threads = context.shape.block.count();
  const auto index = static_cast<std::uint64_t>(array.index_of(fault.address));
  if (fault.example.block != 0 && index >= threads && index < context.shape.threads() + threads) {
    return fmt::format("Each block has its own {} for its {}: index it by `threadIdx`, not by the global index.",
                       array.name, counted(threads, "thread"));
  }
  if (region.size == context.shape.shared_bytes) {
    return fmt::format(
        "An `extern __shared__` array gets its size from the launch, which gives it {}: set the third value in "
        "`<<<grid, block, bytes>>>`, in bytes.",
        counted(region.size, "byte"));
  }
  const std::uint64_t elements = region.size / array.element_size;
  if (elements >= threads) return "";
  return fmt::format("The block has {} for {}.", counted(threads, "thread"), counted(elements, "element"));
}

std::string past_global(const LaunchContext& context, const Fault& fault, const ArrayName& array) {
  const Region& region = *fault.region;
  const std::uint64_t threads = context.shape.threads();
  const std::uint64_t elements = (region.base + region.size - array.origin) / array.element_size;
  const auto index = static_cast<std::uint64_t>(array.index_of(fault.address));
  const std::optional<PitchedRows> rows = context.rows_at(region.base);
  if (rows && array.element_size > 1 && index < region.size && has_count(context, rows->pitch) &&
      index % rows->pitch * array.element_size < rows->width) {
    return "The pitch counts bytes, not elements. " + row_address(*rows);
  }
  if (counts_elements(context, region.size, array) && omits_sizeof(context, "Malloc")) {
    return fmt::format("The allocation is {}, and each element takes {}: its size may lack `* sizeof(...)`.",
                       counted(region.size, "byte"), array.element_size);
  }
  const bool is_surplus = threads > elements && fault.threads <= threads - elements;
  if (is_surplus && !is_guarded(context, fault)) {
    return fmt::format("The launch has {} for {}: guard with `if (i < n)`.", counted(threads, "thread"),
                       counted(elements, "element"));
  }
  const auto too_large = find_count(context, [&](std::uint64_t value) {
    return value > index && value - elements >= fault.threads && value <= INT32_MAX;
  });
  if (has_count(context, elements)) {
    if (index == elements && fault.threads == 1)
      return "The index is one past the end: look for a `<=` that should be `<`, or for a `+ 1`.";
  } else if (too_large && is_guarded(context, fault)) {
    return fmt::format("{} is {}, which is more than the {} of {}.", too_large->name, too_large->value,
                       counted(elements, "element"), array.name);
  }
  if (!is_surplus) return "";
  return fmt::format("The launch has {} for {}, and the conditions that lead here let too many through.",
                     counted(threads, "thread"), counted(elements, "element"));
}

bool is_negative_as_unsigned(std::int64_t index) { return index < kWrap && index > kWrap - kWidestHalo; }

}  // namespace

std::optional<ArrayName> pointer_with_unsigned_index(const LaunchContext& context, Address address) {
  for (ArrayName& pointer : name_pointers(context)) {
    if (is_negative_as_unsigned(pointer.index_of(address))) return std::move(pointer);
  }
  return std::nullopt;
}

std::string bounds_advice(const LaunchContext& context, const Fault& fault, const ArrayName& array) {
  if (is_negative_as_unsigned(array.index_of(fault.address))) {
    return fmt::format(
        "The index is {} as an unsigned number, which wraps round below 0. `threadIdx` and `blockIdx` "
        "are unsigned: test the index before you subtract from it.",
        array.index_of(fault.address) - kWrap);
  }
  if (fault.address < fault.region->base) return before_start(context, fault, array);
  if (fault.region->space == ptx::Space::Shared) return past_shared(context, fault, array);
  return fault.region->space == ptx::Space::Global ? past_global(context, fault, array) : "";
}

std::string index_advice(const LaunchContext& context, const Fault& fault) {
  std::size_t axis = 0;
  while (axis + 1 < fault.indices.size() && fault.indices[axis] < fault.extents[axis] &&
         fault.indices[axis] >= -fault.extents[axis])
    ++axis;
  const std::int64_t index = fault.indices[axis];
  const std::int64_t extent = fault.extents[axis];
  const std::string limit = fmt::format("`{}.shape[{}]`", fault.text, axis);
  if (index < 0) return fmt::format("A negative index counts from the end, but only down to minus {}.", limit);
  const auto& parameters = context.kernel.parameters;
  const bool is_argument = std::ranges::count(parameters, fault.text, &ptx::Parameter::name) != 0;
  const auto block_size = static_cast<std::int64_t>(context.shape.block.count());
  if (!is_argument && fault.example.block != 0 && index >= block_size && fault.extents.size() == 1 &&
      fault.threads >= context.shape.block.count()) {
    return fmt::format(
        "If {} is shared memory, each block has its own: index it by `threadIdx`, not by the global index.",
        fault.text);
  }
  if (extent == 0 && !is_argument && context.shape.shared_bytes == 0) {
    return "A shared array of size 0 gets its size from the launch: set the fourth value in "
           "`kernel[blocks, threads, stream, bytes]`, in bytes.";
  }
  const std::string rule = fault.extents.size() == 1 ? "The index" : fmt::format("The index on axis {}", axis);
  if (!is_guarded(context, fault) && is_argument) {
    const std::string name(1, static_cast<char>('i' + std::min<std::size_t>(axis, 3)));
    return fmt::format("{} must be less than {}: guard with `if {} < {}.shape[{}]:`.", rule, extent, name, fault.text,
                       axis);
  }
  return fmt::format("{} must be less than {}, which is {}{}.", rule, limit, extent,
                     is_guarded(context, fault) ? ": check the conditions and loops that lead here" : "");
}

std::string alignment_advice(const LaunchContext& context, const Fault& fault, const ArrayName& array) {
  if (array.origin % fault.size != 0) {
    return fmt::format(
        "{} itself points {} into its allocation: pass an aligned pointer, or access the parts one by one.", array.name,
        counted(array.origin - fault.region->base, "byte"));
  }
  // The first row is aligned, so the first thread to go wrong is on the second.
  const std::int64_t index = array.index_of(fault.address);
  const bool starts_a_row =
      array.inner_extents.empty() ? index > 1 && has_count(context, index) : index % array.inner_extents.back() == 0;
  if (starts_a_row && array.element_size < fault.size) {
    return fmt::format(
        "Each row must start at such a multiple: pad the rows to a multiple of {} bytes, or access the "
        "parts one by one.",
        fault.size);
  }
  return "Cast a pointer to a wider type only where it is aligned, and elsewhere access the parts one by one.";
}

std::string unwritten_advice(const LaunchContext& context, const Fault& fault, const ArrayName& array) {
  const Region& region = *fault.region;
  if (const auto rows = context.rows_at(region.base);
      rows && (fault.address - region.base) % rows->pitch >= rows->width)
    return "That is in the padding after a row. " + row_address(*rows);
  if (fault.written == 0) {
    return region.kind == AllocationKind::Heap
               ? "`malloc` does not clear memory: fill it first."
               : "`cudaMalloc` does not clear memory: fill it first with `cudaMemset`, `cudaMemcpy` or a kernel.";
  }
  if (fault.written * array.element_size == region.size && omits_sizeof(context, "cudaMem")) {
    return fmt::format("Only the first {} of its {} were written: the size of a copy or fill may lack `* sizeof(...)`.",
                       fault.written, counted(region.size, "byte"));
  }
  return fmt::format("The first {} of its {} were written, and the next one was not.",
                     fault.written / array.element_size, counted(region.size / array.element_size, "element"));
}

}  // namespace wg::analysis
