#pragma once

#include <cstddef>
#include <vector>

#include "runtime/libraries/cudnn/tensor.hpp"

namespace wg::runtime::cudnn {

/// What slides over an image, in a convolution or in pooling. Each member has an entry for each of the image's
/// dimensions. A *tap* is one of the window's elements.
struct Window {
  static constexpr int kPadding = -1;

  Sizes sizes, pads, strides, dilations;

  std::size_t taps() const;
  /// The sizes of the result, with as many channels as the input. Refuses an input that it does not fit.
  Sizes output_of(const Tensor& input) const;
  /// For each tap, the pixel of the input that it covers for each of `count` pixels of the output, or kPadding.
  std::vector<int> places(const Sizes& input, const Sizes& output, std::size_t first, std::size_t count) const;
};

}  // namespace wg::runtime::cudnn
