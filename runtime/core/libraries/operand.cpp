#include "runtime/core/libraries/operand.hpp"

#include <algorithm>
#include <span>

namespace wg::runtime::library {
namespace {

/// More than any device has. Sizes stop there, so that wild arguments cannot wrap round.
constexpr double kFarthest = 0x1p60;

void for_starts(std::span<const Axis> axes, std::uint64_t start, const std::function<void(std::uint64_t)>& visit) {
  if (axes.empty()) return visit(start);
  const Axis outer = axes.back();
  for (std::uint64_t index = 0; index < (outer.stride == 0 ? 1 : outer.count); ++index)
    for_starts(axes.first(axes.size() - 1), start + index * outer.stride, visit);
}

}  // namespace

std::uint64_t Operand::reach() const {
  double last = 0;
  for (const auto [count, stride] : axes) {
    if (count == 0) return 0;
    last += static_cast<double>(count - 1) * static_cast<double>(stride);
  }
  return static_cast<std::uint64_t>(std::min((last + 1) * element_size, kFarthest));
}

void Operand::for_runs(const std::function<void(std::uint64_t, std::uint64_t)>& visit) const {
  if (reach() == 0) return;
  if (triangle) {
    return for_starts(std::span(axes).subspan(2), 0, [&](std::uint64_t start) {
      for (std::uint64_t column = 0; column < axes[1].count; ++column) {
        const std::uint64_t first = triangle->upper ? 0 : column + !triangle->with_diagonal;
        const std::uint64_t end = triangle->upper ? column + triangle->with_diagonal : axes[0].count;
        if (first < end) visit((start + column * axes[1].stride + first) * element_size, (end - first) * element_size);
      }
    });
  }
  std::vector<Axis> sorted = axes;
  std::erase_if(sorted, [](Axis axis) { return axis.count == 1 || axis.stride == 0; });
  std::ranges::sort(sorted, {}, &Axis::stride);
  std::span<const Axis> outer = sorted;
  std::uint64_t run = 1;
  for (; !outer.empty() && outer.front().stride == run; outer = outer.subspan(1)) run *= outer.front().count;
  for_starts(outer, 0, [&](std::uint64_t start) { visit(start * element_size, run * element_size); });
}

}  // namespace wg::runtime::library
