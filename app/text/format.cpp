#include "app/text/format.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "engine/portable/numbers.hpp"

namespace wg::app {
namespace {

template <class T>
T load(const std::byte* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

std::string scalar_text(const std::byte* bytes, ptx::Type type) {
  using enum ptx::Type;
  if (type == S64) return fmt::to_string(load<std::int64_t>(bytes));
  if (type == U64 || type == B64) return fmt::to_string(load<std::uint64_t>(bytes));
  return number_text(scalar_at(bytes, type), 6);
}

}  // namespace

std::string percent(double share) {
  if (share > 0.99 && share < 1) return fmt::format("{:.1f}%", std::min(100 * share, 99.9));
  if (share > 0 && share < 0.01) return fmt::format("{:.1f}%", std::max(100 * share, 0.1));
  return fmt::format("{:.0f}%", 100 * share);
}

std::string bytes_text(std::uint64_t bytes) {
  constexpr std::array kUnits{"B", "KiB", "MiB", "GiB", "TiB"};
  auto amount = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (; amount >= 1024 && unit + 1 < kUnits.size(); ++unit) amount /= 1024;
  return fmt::format("{} {}", number_text(amount, amount < 1000 ? 3 : 4), kUnits[unit]);
}

std::string duration_text(double milliseconds) {
  if (milliseconds >= 1000) return fmt::format("{:.1f} s", milliseconds / 1000);
  return fmt::format("{:.{}f} ms", milliseconds, milliseconds >= 10 ? 0 : milliseconds >= 0.1 ? 2 : 3);
}

std::string number_text(double value, int digits) {
  const bool fills_its_digits = std::abs(value) >= std::pow(10, digits) - 0.5;
  if ((value == std::floor(value) || fills_its_digits) && std::abs(value) < 1e10) return fmt::format("{:.0f}", value);
  return fmt::format("{:.{}g}", value, digits);
}

std::string position_text(Dim3 position, Dim3 size) {
  if (size.z > 1) return fmt::format("({}, {}, {})", position.x, position.y, position.z);
  if (size.y > 1) return fmt::format("({}, {})", position.x, position.y);
  return fmt::to_string(position.x);
}

std::string thread_text(const Shape& shape, ThreadId thread) {
  return fmt::format("thread {} of block {}", position_text(shape.block.position_of(thread.thread), shape.block),
                     position_text(shape.grid.position_of(thread.block), shape.grid));
}

std::string thread_title(const Shape& shape, ThreadId thread) { return thread_text(shape, thread).replace(0, 1, "T"); }

std::string dim3_text(Dim3 size) { return (size.y > 1 || size.z > 1 ? "dim3" : "") + position_text(size, size); }

std::string launch_text(std::string_view kernel, const Shape& shape) {
  const std::string shared = shape.shared_bytes > 0 ? fmt::format(", {}", shape.shared_bytes) : "";
  return fmt::format("{}<<<{}, {}{}>>>", kernel, dim3_text(shape.grid), dim3_text(shape.block), shared);
}

bool is_triton(const ptx::Kernel& kernel) { return kernel.dialect == "triton"; }

std::string launch_text(const ptx::Kernel& kernel, const Shape& shape) {
  if (!kernel.is_python) return launch_text(kernel.name, shape);
  const std::string grid = position_text(shape.grid, shape.grid);
  if (!is_triton(kernel)) return fmt::format("{}[{}, {}]", kernel.name, grid, position_text(shape.block, shape.block));
  return fmt::format("{}[{}](num_warps={})", kernel.name, grid.starts_with('(') ? grid : "(" + grid + ",)",
                     shape.warps_per_block());
}

// clang-format off
double scalar_at(const std::byte* bytes, ptx::Type type) {
  using enum ptx::Type;
  switch (type) {
    case Pred: case B8: case U8: return load<std::uint8_t>(bytes);
    case B16: case U16: return load<std::uint16_t>(bytes);
    case B32: case U32: return load<std::uint32_t>(bytes);
    case B64: case U64: return static_cast<double>(load<std::uint64_t>(bytes));
    case S8: return load<std::int8_t>(bytes);
    case S16: return load<std::int16_t>(bytes);
    case S32: return load<std::int32_t>(bytes);
    case S64: return static_cast<double>(load<std::int64_t>(bytes));
    case F16: return static_cast<double>(load<portable::Half>(bytes));
    case BF16: return std::bit_cast<float>(std::uint32_t{load<std::uint16_t>(bytes)} << 16);
    case TF32: case F32: return load<float>(bytes);
    case F64: return load<double>(bytes);
    default: return std::numeric_limits<double>::quiet_NaN();
  }
}
// clang-format on

std::string element_text(const std::byte* bytes, const ptx::ValueType& type) {
  std::string text;
  if (type.scalar == ptx::Type::None) {
    constexpr std::uint32_t kShown = 16;
    for (std::uint32_t i = 0; i < std::min(type.size, kShown); ++i)
      text += fmt::format("{:02x}", std::to_integer<int>(bytes[i]));
    return type.size > kShown ? text + "…" : text;
  }
  for (std::uint32_t i = 0; i < type.components; ++i) {
    text += (i > 0 ? ", " : "") + scalar_text(bytes + i * ptx::size_of(type.scalar), type.scalar);
  }
  return type.components > 1 ? "(" + text + ")" : text;
}

}  // namespace wg::app
