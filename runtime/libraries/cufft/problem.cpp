#include "runtime/libraries/cufft/problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "engine/base/error.hpp"

namespace wg::runtime::cufft {
namespace {

struct NamedTypes {
  cufftType type;
  const char* name;
  Types types;
};

constexpr auto kTypes = std::to_array<NamedTypes>({
    {CUFFT_C2C, "CUFFT_C2C", {Kind::Complex, Precision::Single}},
    {CUFFT_R2C, "CUFFT_R2C", {Kind::FromReal, Precision::Single}},
    {CUFFT_C2R, "CUFFT_C2R", {Kind::ToReal, Precision::Single}},
    {CUFFT_Z2Z, "CUFFT_Z2Z", {Kind::Complex, Precision::Double}},
    {CUFFT_D2Z, "CUFFT_D2Z", {Kind::FromReal, Precision::Double}},
    {CUFFT_Z2D, "CUFFT_Z2D", {Kind::ToReal, Precision::Double}},
});

/// More than any device holds.
constexpr double kMostElements = 0x1p40;

Sizes sizes_of(const Problem& problem, bool halved) {
  Sizes sizes = problem.n;
  if (halved) sizes.back() = sizes.back() / 2 + 1;
  return sizes;
}

/// `side` is the letter that the layout's arguments start with.
void check_layout(Call& call, const Layout& layout, const Sizes& sizes, char side) {
  if (layout.embed.empty()) return;
  if (layout.stride < 1) {
    throw Refusal{CUFFT_INVALID_VALUE,
                  fmt::format("is given {}stride = {}, but it must be at least 1", side, layout.stride),
                  "It is 1 for elements that are next to each other."};
  }
  if (layout.distance < 1) {
    throw Refusal{
        CUFFT_INVALID_VALUE, fmt::format("is given {}dist = {}, but it must be at least 1", side, layout.distance),
        "It is the number of elements from the start of one transform of the batch to the start of the next."};
  }
  for (std::size_t axis = 1; axis < sizes.size(); ++axis) {
    const std::string given = fmt::format("is given {}nembed[{}] = {}", side, axis, layout.embed[axis]);
    if (layout.embed[axis] < 0) throw Refusal{CUFFT_INVALID_VALUE, given + ", which is negative"};
    if (layout.embed[axis] >= sizes[axis]) continue;
    call.hint(fmt::format("{}, but the data has {} elements in that dimension, so they overlap", given, sizes[axis]),
              "Give the sizes of the array that holds the data.");
  }
}

std::vector<library::Axis> axes_of(const Sizes& sizes, long long batch, const Layout& layout, long long row) {
  std::vector<library::Axis> axes(sizes.size() + 1);
  const bool packed = layout.embed.empty();
  std::uint64_t stride = packed ? 1 : layout.stride;
  for (std::size_t axis = sizes.size(); axis-- > 0;) {
    axes[axis + 1] = {static_cast<std::uint64_t>(sizes[axis]), stride};
    stride *= !packed ? layout.embed[axis] : axis + 1 == sizes.size() ? row : sizes[axis];
  }
  axes[0] = {static_cast<std::uint64_t>(batch), packed ? stride : layout.distance};
  return axes;
}

}  // namespace

Types Types::of(cufftType type) {
  const auto* found = std::ranges::find(kTypes, type, &NamedTypes::type);
  if (found != kTypes.end()) return found->types;
  throw Refusal{CUFFT_INVALID_TYPE, fmt::format("is given {}, which is no type of transform", fmt::underlying(type)),
                "Pass a type such as CUFFT_C2C. It comes before the size of the batch."};
}

Types Types::of(cudaDataType input, cudaDataType output, cudaDataType execution) {
  for (const Precision precision : {Precision::Half, Precision::Single, Precision::Double}) {
    for (const Kind kind : {Kind::Complex, Kind::FromReal, Kind::ToReal}) {
      const Types types{kind, precision};
      if (input == types.data_type(kind == Kind::FromReal) && output == types.data_type(kind == Kind::ToReal) &&
          (execution == types.data_type(false) || execution == types.data_type(true)))
        return types;
    }
  }
  if (execution == CUDA_C_16BF) fail("cuFFT is asked for a transform in bfloat16, which Warpglass doesn't have");
  throw Refusal{CUFFT_INVALID_TYPE, "is given data types that no transform has",
                "All three must have the same precision, and the input or the output must be complex."};
}

std::string Types::name() const {
  const auto* found = std::ranges::find(kTypes, *this, &NamedTypes::types);
  return found != kTypes.end() ? found->name : "half precision";
}

cudaDataType Types::data_type(bool real) const {
  const std::array types =
      real ? std::array{CUDA_R_16F, CUDA_R_32F, CUDA_R_64F} : std::array{CUDA_C_16F, CUDA_C_32F, CUDA_C_64F};
  return types[static_cast<int>(precision)];
}

void Problem::check(Call& call) const {
  for (const long long size : n) {
    if (size < 1)
      throw Refusal{CUFFT_INVALID_SIZE, fmt::format("is given a size of {}, but it must be at least 1", size)};
    if (types.precision == Precision::Half && !std::has_single_bit(static_cast<std::uint64_t>(size)))
      throw Refusal{CUFFT_NOT_SUPPORTED,
                    fmt::format("is given a size of {}, but half precision needs a power of 2", size)};
  }
  if (batch < 1) {
    throw Refusal{CUFFT_INVALID_SIZE, fmt::format("is given a batch of {}, but it must be at least 1", batch),
                  "It is the number of transforms."};
  }
  if (elements() > kMostElements)
    throw Refusal{CUFFT_INVALID_SIZE, fmt::format("is given {:.3g} elements, which no device can hold", elements())};
  check_layout(call, input, sizes_of(*this, types.kind == Kind::ToReal), 'i');
  check_layout(call, output, sizes_of(*this, types.kind == Kind::FromReal), 'o');
}

double Problem::elements() const {
  auto count = static_cast<double>(batch);
  for (const long long size : n) count *= static_cast<double>(size);
  return count;
}

std::size_t Problem::work_bytes() const {
  return static_cast<std::size_t>(elements()) * types.element_size(types.kind != Kind::Complex);
}

Transform Problem::transform(bool in_place, bool inverse) const {
  const auto axes = [&](const Layout& layout, Kind real_for) {
    const bool real = types.kind == real_for;
    const Sizes sizes = sizes_of(*this, !real && types.kind != Kind::Complex);
    // In place, a row of real numbers is padded to the size of its transform.
    return axes_of(sizes, batch, layout, real && in_place ? 2 * (n.back() / 2 + 1) : sizes.back());
  };
  return {types.kind, types.precision, inverse, axes(input, Kind::FromReal), axes(output, Kind::ToReal)};
}

}  // namespace wg::runtime::cufft
