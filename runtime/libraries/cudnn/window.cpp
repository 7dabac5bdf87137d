#include "runtime/libraries/cudnn/window.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <cstdint>

#include "runtime/libraries/cudnn/context.hpp"

namespace wg::runtime::cudnn {

std::size_t Window::taps() const { return Tensor{.sizes = sizes}.count(); }

Sizes Window::output_of(const Tensor& input) const {
  if (input.sizes.size() != sizes.size() + 2) {
    refuse(fmt::format("is given an input of {}, but a window of {} needs {} dimensions", text_of(input.sizes),
                       text_of(sizes), sizes.size() + 2),
           "The first two are the batch and the channels.");
  }
  Sizes output = input.sizes;
  for (std::size_t nth = 0; nth < sizes.size(); ++nth) {
    const std::int64_t span = std::int64_t{sizes[nth] - 1} * dilations[nth] + 1;
    const std::int64_t slack = input.sizes[nth + 2] + 2 * std::int64_t{pads[nth]} - span;
    if (slack < 0) {
      refuse(fmt::format("is given a window of {}, which is larger than the input of {} with its padding",
                         text_of(sizes), text_of(input.sizes)));
    }
    output[nth + 2] = static_cast<int>(std::min<std::int64_t>(slack / strides[nth] + 1, INT_MAX));
  }
  return output;
}

std::vector<int> Window::places(const Sizes& input, const Sizes& output, std::size_t first, std::size_t count) const {
  const auto place_of = [&](std::size_t tap, std::size_t pixel) {
    int place = 0;
    int scale = 1;
    for (std::size_t nth = sizes.size(); nth-- > 0; scale *= input[nth + 2]) {
      const auto index =
          static_cast<std::int64_t>(pixel % output[nth + 2] * strides[nth] + tap % sizes[nth] * dilations[nth]) -
          pads[nth];
      if (index < 0 || index >= input[nth + 2]) return kPadding;
      place += static_cast<int>(index) * scale;
      pixel /= output[nth + 2];
      tap /= sizes[nth];
    }
    return place;
  };
  std::vector<int> table;
  for (std::size_t tap = 0, end = taps(); tap < end; ++tap) {
    for (std::size_t pixel = first; pixel < first + count; ++pixel) table.push_back(place_of(tap, pixel));
  }
  return table;
}

}  // namespace wg::runtime::cudnn
