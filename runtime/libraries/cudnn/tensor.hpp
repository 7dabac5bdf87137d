#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "engine/compile/include/cudnn.h"

namespace wg::runtime::cudnn {

using Sizes = std::vector<int>;
/// A tensor's elements, packed in the order of their indices. All arithmetic is on these.
using Values = std::vector<double>;

/// Where the elements are. The dimensions are the batch, the channels, and then those of an image.
struct Tensor {
  cudnnDataType_t type = CUDNN_DATA_FLOAT;
  Sizes sizes, strides;

  static Tensor packed(cudnnDataType_t type, const Sizes& sizes, cudnnTensorFormat_t format = CUDNN_TENSOR_NCHW);

  bool is_set() const { return !sizes.empty(); }
  std::size_t count(std::size_t first_dimension = 0) const;
  std::size_t channels() const { return sizes.size() > 1 ? sizes[1] : 1; }
  /// Of one channel of one image.
  std::size_t pixels() const { return count(2); }
  std::uint32_t element_size() const;
  std::size_t bytes() const;
  /// Repeated along its dimensions of size 1.
  Tensor stretched_to(const Sizes& larger) const;

  Values load(const void* data) const;
  void store(const Values& values, void* data) const;
};

/// Its dimensions are the output channels, the input channels of one group, and then those of its window.
struct Filter : Tensor {
  cudnnTensorFormat_t format = CUDNN_TENSOR_NCHW;
};

/// Such as "2 × 3 × 8 × 8".
std::string text_of(const Sizes& sizes);
const char* name_of(cudnnDataType_t type);

}  // namespace wg::runtime::cudnn
