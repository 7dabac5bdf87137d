#include "runtime/libraries/cudnn/tensor.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>
#include <cmath>

#include "engine/portable/numbers.hpp"

namespace wg::runtime::cudnn {
namespace {

/// The upper half of a float.
struct Bfloat16 {
  explicit Bfloat16(double value) {
    const auto wide = std::bit_cast<std::uint32_t>(static_cast<float>(value));
    bits = std::isnan(value) ? 0x7fff : (wide + 0x7fff + (wide >> 16 & 1)) >> 16;
  }
  explicit operator double() const { return std::bit_cast<float>(std::uint32_t{bits} << 16); }

  std::uint16_t bits;
};

/// Visits the elements' places in the order of their indices.
template <class Visit>
void for_places(const Tensor& tensor, const Visit& visit, std::size_t dimension = 0, std::size_t start = 0) {
  const std::size_t size = tensor.sizes[dimension];
  const std::size_t stride = tensor.strides[dimension];
  if (dimension + 1 == tensor.sizes.size()) {
    for (std::size_t index = 0; index < size; ++index) visit(start + index * stride);
  } else {
    for (std::size_t index = 0; index < size; ++index) for_places(tensor, visit, dimension + 1, start + index * stride);
  }
}

template <class Use>
void with_element(cudnnDataType_t type, const Use& use) {
  if (type == CUDNN_DATA_DOUBLE) return use(0.0);
  if (type == CUDNN_DATA_HALF) return use(portable::Half(0));
  if (type == CUDNN_DATA_BFLOAT16) return use(Bfloat16(0));
  use(0.0F);
}

}  // namespace

Tensor Tensor::packed(cudnnDataType_t type, const Sizes& sizes, cudnnTensorFormat_t format) {
  Tensor tensor{type, sizes, sizes};
  const bool channels_last = format == CUDNN_TENSOR_NHWC && sizes.size() > 1;
  int stride = channels_last ? sizes[1] : 1;
  for (std::size_t dimension = sizes.size(); dimension-- > 0;) {
    const bool is_placed = channels_last && dimension == 1;
    tensor.strides[dimension] = is_placed ? 1 : stride;
    if (!is_placed) stride *= sizes[dimension];
  }
  return tensor;
}

std::size_t Tensor::count(std::size_t first_dimension) const {
  std::size_t product = 1;
  for (std::size_t dimension = first_dimension; dimension < sizes.size(); ++dimension) product *= sizes[dimension];
  return product;
}

std::uint32_t Tensor::element_size() const { return type == CUDNN_DATA_DOUBLE ? 8 : type == CUDNN_DATA_FLOAT ? 4 : 2; }

std::size_t Tensor::bytes() const {
  std::size_t last = 0;
  for (std::size_t dimension = 0; dimension < sizes.size(); ++dimension)
    last += static_cast<std::size_t>(sizes[dimension] - 1) * strides[dimension];
  return (last + 1) * element_size();
}

Tensor Tensor::stretched_to(const Sizes& larger) const {
  Tensor tensor{type, larger, strides};
  for (std::size_t dimension = 0; dimension < sizes.size(); ++dimension) {
    if (sizes[dimension] == 1) tensor.strides[dimension] = 0;
  }
  return tensor;
}

Values Tensor::load(const void* data) const {
  Values values(count());
  with_element(type, [&]<class T>(T) {
    double* next = values.data();
    for_places(*this, [&](std::size_t place) { *next++ = static_cast<double>(static_cast<const T*>(data)[place]); });
  });
  return values;
}

void Tensor::store(const Values& values, void* data) const {
  with_element(type, [&]<class T>(T) {
    const double* next = values.data();
    for_places(*this, [&](std::size_t place) { static_cast<T*>(data)[place] = static_cast<T>(*next++); });
  });
}

std::string text_of(const Sizes& sizes) { return fmt::format("{}", fmt::join(sizes, " × ")); }

const char* name_of(cudnnDataType_t type) {
  if (type == CUDNN_DATA_DOUBLE) return "double";
  if (type == CUDNN_DATA_HALF) return "half";
  return type == CUDNN_DATA_BFLOAT16 ? "bfloat16" : "float";
}

}  // namespace wg::runtime::cudnn
