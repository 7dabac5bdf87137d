#include "engine/analysis/findings/phrases.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <numeric>
#include <ranges>

#include "engine/ptx/flow/local_arrays.hpp"
#include "engine/ptx/names.hpp"

namespace wg::analysis {
namespace {

/// No array that a kernel indexes is farther than this from its pointer.
constexpr std::uint64_t kFarthestIndex = std::uint64_t{1} << 34;

/// Variables of one name in several kernels have different symbols, so the symbol is enough.
const ptx::Variable* find_variable(const ptx::Module& module, const std::string& symbol) {
  const auto global = std::ranges::find(module.variables, symbol, &ptx::Variable::name);
  if (global != module.variables.end()) return &*global;
  for (const ptx::Function& function : module.functions) {
    const auto own = std::ranges::find(function.variables, symbol, &ptx::Variable::name);
    if (own != function.variables.end()) return &*own;
  }
  return nullptr;
}

const ptx::SourceVariable* find_local(const ptx::Module& module, const Region& region) {
  for (const ptx::Function& function : module.functions) {
    for (const ptx::Local& local : function.locals) {
      if (local.source.name == region.name && ptx::size_of(local.source) == region.size) return &local.source;
    }
  }
  return nullptr;
}

void name_variable(const ptx::SourceVariable& source, ArrayName& array) {
  array.name = source.name;
  array.element_size = source.is_pointer ? sizeof(Address) : source.type.size;
  array.form = source.extents.empty() ? ArrayName::Form::Scalar : ArrayName::Form::Array;
  if (!source.extents.empty()) array.inner_extents.assign(source.extents.begin() + 1, source.extents.end());
  std::erase(array.inner_extents, 0);
}

/// The axes of an array that is declared in the kernel, whose rows follow each other.
std::vector<ptx::Axis> dense_axes(const std::vector<std::uint64_t>& extents, std::int64_t element_size) {
  std::vector<ptx::Axis> axes(extents.size());
  for (std::size_t axis = extents.size(); axis-- > 0; element_size *= static_cast<std::int64_t>(extents[axis]))
    axes[axis] = {extents[axis], element_size};
  return axes;
}

/// The indices that lead `offset` bytes from an array's first element. Only the axis with the longest stride can be
/// exceeded, or have a negative one.
std::vector<std::int64_t> indices_at(std::int64_t offset, const std::vector<ptx::Axis>& axes) {
  const auto last = [&](std::size_t axis) { return static_cast<std::int64_t>(axes[axis].extent) - 1; };
  std::vector<std::size_t> order(axes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t axis) { return -std::abs(axes[axis].stride); });
  for (const std::size_t axis : order) offset -= std::min<std::int64_t>(axes[axis].stride, 0) * last(axis);
  std::vector<std::int64_t> indices(axes.size());
  for (const std::size_t axis : order) {
    const std::int64_t step = std::abs(axes[axis].stride);
    if (step == 0) continue;
    const std::int64_t steps = offset >= 0 ? offset / step : (offset - step + 1) / step;
    offset -= steps * step;
    indices[axis] = axes[axis].stride < 0 ? last(axis) - steps : steps;
  }
  return indices;
}

/// Of the pointer parameters in [lowest, highest], the one nearest below `address`, or failing that nearest above.
std::optional<ArrayName> pointer_between(const LaunchContext& context, Address lowest, Address highest,
                                         Address address) {
  std::optional<ArrayName> best;
  for (ArrayName& pointer : name_pointers(context)) {
    if (pointer.origin < lowest || pointer.origin > highest) continue;
    if (!best || address - pointer.origin < address - best->origin) best = std::move(pointer);
  }
  return best;
}

}  // namespace

std::int64_t ArrayName::index_of(Address address) const {
  const auto offset = static_cast<std::int64_t>(address - origin);
  const std::int64_t size = element_size;
  return offset >= 0 ? offset / size : (offset - size + 1) / size;
}

std::string ArrayName::element(Address address) const {
  if (!axes.empty())
    return fmt::format("{}[{}]", name, fmt::join(indices_at(static_cast<std::int64_t>(address - origin), axes), ", "));
  const std::int64_t index = index_of(address);
  if (form == Form::Scalar && index == 0) return name;
  if (form != Form::Array) return fmt::format("element {} of {}", index, name);
  std::string inner;
  std::int64_t outer = index;
  for (const std::int64_t extent : std::views::reverse(inner_extents)) {
    const std::int64_t within = (outer % extent + extent) % extent;
    inner.insert(0, fmt::format("[{}]", within));
    outer = (outer - within) / extent;
  }
  return fmt::format("{}[{}]{}", name, outer, inner);
}

ArrayName name_region(const LaunchContext& context, const Region& region, std::uint32_t access_size) {
  ArrayName array{.origin = region.base, .element_size = std::max(1U, access_size), .form = ArrayName::Form::Unknown};
  if (region.space == ptx::Space::Global) {
    const auto pointer = pointer_between(context, region.base, region.base + region.size, region.base + region.size);
    const auto first = pointer_between(context, region.base, region.base, region.base);
    if (pointer) return first ? *first : *pointer;
  }
  if (region.space == ptx::Space::Local) {
    array.name = region.name.empty() ? "the thread's local memory" : region.name;
    if (const ptx::SourceVariable* source = find_local(context.module(), region)) name_variable(*source, array);
  } else if (region.kind == AllocationKind::Heap) {
    array.name = "a block from malloc";
  } else if (region.name.empty()) {
    array.name = region.space == ptx::Space::Shared ? "dynamic shared memory" : "an allocation";
  } else if (const ptx::Variable* variable = find_variable(context.module(), region.name);
             variable && variable->source.type.size != 0) {
    name_variable(variable->source, array);
    if (context.kernel.is_python && variable->size != 0)
      array.axes = dense_axes(variable->source.extents, array.element_size);
  } else {
    array.name = ptx::variable_name(region.name);
  }
  return array;
}

std::vector<ArrayName> name_pointers(const LaunchContext& context) {
  std::vector<ArrayName> pointers;
  const auto& parameters = context.kernel.parameters;
  for (std::size_t nth = 0; nth < parameters.size() && nth < context.arguments.size(); ++nth) {
    Address pointer = 0;
    if (!parameters[nth].is_pointer || parameters[nth].name.empty()) continue;
    if (context.arguments[nth].size() < sizeof pointer) continue;  // CuPy passes a struct that starts with it.
    std::memcpy(&pointer, context.arguments[nth].data(), sizeof pointer);
    pointers.push_back({parameters[nth].name, pointer, std::max(1U, parameters[nth].type.size)});
    if (context.kernel.is_python) pointers.back().axes = parameters[nth].axes;
  }
  return pointers;
}

std::optional<ArrayName> name_pointer(const LaunchContext& context, Address address) {
  return pointer_between(context, address - std::min(address, kFarthestIndex), address, address);
}

std::string shape_in_words(std::string_view array, std::span<const std::int64_t> extents) {
  if (extents.size() == 1) return fmt::format("{} has {}", array, counted(extents[0], "element"));
  return fmt::format("{} has the shape ({})", array, fmt::join(extents, ", "));
}

std::string coordinates(Dim3 position) { return fmt::format("({},{},{})", position.x, position.y, position.z); }

std::string name_thread(const Shape& shape, ThreadId thread) {
  return fmt::format("thread {} of block {}", coordinates(shape.block.position_of(thread.thread)),
                     coordinates(shape.grid.position_of(thread.block)));
}

std::string_view verb(AccessKind kind) {
  return kind == AccessKind::Load ? "reads" : kind == AccessKind::Store ? "writes" : "atomically updates";
}

std::string times(std::uint64_t count) { return count == 1 ? "once" : counted(count, "time"); }

std::string threads_do_this(std::uint64_t count) {
  return count == 1 ? "1 thread does this." : grouped(count) + " threads do this.";
}

std::string name_line(const ptx::SourceLine& line, const ptx::SourceLine& seen_from) {
  if (line.file == seen_from.file) return fmt::format("line {}", line.line);
  return fmt::format("line {} of {}", line.line, std::filesystem::path(line.file).filename().string());
}

ptx::SourceLine place_of(const LaunchContext& context, ptx::LineId line) {
  return line < context.module().lines.size() ? context.module().lines[line] : context.kernel.declared_at;
}

Finding finding_at(const LaunchContext& context, FindingKind kind, Site site) {
  const auto& instructions = context.module().instructions;
  const bool is_own_line = site.instruction < instructions.size() && instructions[site.instruction].line == site.line;
  return {.kind = kind,
          .place = place_of(context, site.line),
          .column = is_own_line ? instructions[site.instruction].column : 0};
}

std::string_view text_of_line(std::span<const ptx::SourceFile> sources, const ptx::SourceLine& place) {
  const auto source = std::ranges::find(sources, place.file, &ptx::SourceFile::path);
  if (source == sources.end() || place.line == 0) return {};
  std::string_view text = source->text;
  for (std::uint32_t line = 1; line < place.line; ++line) {
    const std::size_t end = text.find('\n');
    if (end == std::string_view::npos) return {};
    text.remove_prefix(end + 1);
  }
  return text.substr(0, text.find_first_of("\r\n"));
}

void point_at(const LaunchContext& context, const std::string& name, AccessKind kind, Finding& finding) {
  const std::string_view line = text_of_line(context.program->sources, finding.place);
  const auto is_word = [&](std::size_t at) {
    return at < line.size() && (std::isalnum(static_cast<unsigned char>(line[at])) || line[at] == '_');
  };
  std::vector<std::size_t> uses;
  for (std::size_t at = line.find(name); at < line.find(context.kernel.is_python ? "#" : "//");
       at = line.find(name, at + 1)) {
    if (!is_word(at - 1) && !is_word(at + name.size())) uses.push_back(at);
  }
  if (const std::size_t assignment = line.rfind("] = "); uses.size() > 1 && assignment != std::string_view::npos) {
    std::erase_if(uses, [&](std::size_t at) { return (at < assignment) != (kind == AccessKind::Store); });
  }
  if (uses.size() == 1) finding.column = static_cast<std::uint32_t>(uses[0] + 1);
}

}  // namespace wg::analysis
