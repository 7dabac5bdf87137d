#pragma once

#include <cstdint>
#include <string>

#include "runtime/libraries/cudnn/context.hpp"

namespace wg::runtime::cudnn {

/// What a call computes: y, the gradient of x, or the gradient of the filter.
enum class Pass : std::uint8_t { Forward, BackwardData, BackwardFilter };

/// A convolution with its three tensors, whose sizes agree.
struct Layer {
  static constexpr const char* kGroupsAdvice =
      "The filter's second size must be the input's channels divided by the group count.";

  Tensor input;
  Filter filter;
  Tensor output;
  Window window;
  bool flips = false;  ///< A true convolution turns the filter round, and a cross-correlation does not.
  std::size_t groups = 1;

  /// The output has sizes but no strides. Refuses a filter that does not suit the input.
  static Layer of(const Convolution& convolution, const Tensor& input, const Filter& filter);

  /// From the other two tensors, in the order of cuDNN's arguments.
  Values compute(Pass pass, const Values& first, const Values& second) const;
  double multiply_adds() const;
  std::string text() const;
  /// Follows a call's name. Empty if the descriptor has the layer's number of groups.
  std::string groups_unlike(const Convolution& convolution) const;
};

}  // namespace wg::runtime::cudnn
