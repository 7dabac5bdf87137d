#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <span>

#include "runtime/libraries/cudnn/job.hpp"

namespace wg::runtime::cudnn {
namespace {

/// Pooling between two tensors. As in cuDNN, the output may have any height and width.
class Pool {
 public:
  Pool(const Pooling& pooling, const Array& input, const Array& output)
      : pooling_(pooling), input_(input.tensor), output_(output.tensor) {
    require_same_type(input, output);
    const auto images = [](const Tensor& tensor) { return std::pair(tensor.sizes[0], tensor.channels()); };
    const std::size_t rank = pooling.window.sizes.size() + 2;
    if (input_.sizes.size() == rank && output_.sizes.size() == rank && images(input_) == images(output_)) return;
    refuse(fmt::format("is given {} as {}, but pooling gives {}", output.name, text_of(output_.sizes),
                       text_of(pooling.window.output_of(input_))),
           "Get its sizes from cudnnGetPooling2dForwardOutputDim.");
  }

  bool takes_largest() const {
    return pooling_.mode == CUDNN_POOLING_MAX || pooling_.mode == CUDNN_POOLING_MAX_DETERMINISTIC;
  }

  Values forward(const Values& x) const {
    Values y(output_.count());
    for_windows([&](std::size_t to, std::span<const std::size_t> covered) {
      y[to] = takes_largest() ? largest(x, covered) : average(x, to, covered);
    });
    return y;
  }

  /// Only the largest needs x and y. Of equal ones, the first gets the gradient.
  Values backward(const Values& dy, const Values& x, const Values& y) const {
    Values dx(input_.count());
    for_windows([&](std::size_t to, std::span<const std::size_t> covered) {
      if (takes_largest()) {
        const auto first = std::ranges::find_if(covered, [&](std::size_t from) { return x[from] == y[to]; });
        if (first != covered.end()) dx[*first] += dy[to];
      } else {
        const double share = dy[to] / divisor(to, covered);
        for (const std::size_t from : covered) dx[from] += share;
      }
    });
    return dx;
  }

 private:
  double largest(const Values& x, std::span<const std::size_t> covered) const {
    double result = std::numeric_limits<float>::lowest();
    for (const std::size_t from : covered) {
      if (x[from] > result || (std::isnan(x[from]) && pooling_.nans == CUDNN_PROPAGATE_NAN)) result = x[from];
    }
    return result;
  }

  double average(const Values& x, std::size_t element, std::span<const std::size_t> covered) const {
    double sum = 0;
    for (const std::size_t from : covered) sum += x[from];
    return covered.empty() ? 0 : sum / divisor(element, covered);
  }

  /// Padding may count, but what is beyond it does not.
  double divisor(std::size_t element, std::span<const std::size_t> covered) const {
    if (pooling_.mode != CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING) return static_cast<double>(covered.size());
    const Window& window = pooling_.window;
    double taps = 1;
    for (std::size_t nth = window.sizes.size(); nth-- > 0; element /= output_.sizes[nth + 2]) {
      const auto start = static_cast<double>(element % output_.sizes[nth + 2] * window.strides[nth]);
      taps *= std::min<double>(window.sizes[nth], input_.sizes[nth + 2] + 2.0 * window.pads[nth] - start);
    }
    return taps;
  }

  /// Visits each element of the output, with the elements of the input that its window covers.
  template <class Visit>
  void for_windows(const Visit& visit) const {
    constexpr std::size_t kPixelsAtOnce = 1024;
    const std::size_t pixels = output_.pixels();
    const std::size_t input_pixels = input_.pixels();
    const std::size_t planes = output_.count() / pixels;
    std::vector<std::size_t> covered;
    for (std::size_t first = 0; first < pixels; first += kPixelsAtOnce) {
      const std::size_t count = std::min(kPixelsAtOnce, pixels - first);
      const std::vector<int> places = pooling_.window.places(input_.sizes, output_.sizes, first, count);
      for (std::size_t plane = 0; plane < planes; ++plane) {
        for (std::size_t pixel = 0; pixel < count; ++pixel) {
          covered.clear();
          for (std::size_t at = pixel; at < places.size(); at += count) {
            if (places[at] != Window::kPadding) covered.push_back(plane * input_pixels + places[at]);
          }
          visit(plane * pixels + first + pixel, covered);
        }
      }
    }
  }

  Pooling pooling_;
  Tensor input_, output_;
};

Sizes pooled_sizes(Call& call, cudnnPoolingDescriptor_t desc, cudnnTensorDescriptor_t x_desc) {
  return described(call, desc, "pooling descriptor").window.output_of(described(call, x_desc, "descriptor for x"));
}

}  // namespace

extern "C" {

cudnnStatus_t cudnnGetPooling2dForwardOutputDim(cudnnPoolingDescriptor_t desc, cudnnTensorDescriptor_t x_desc, int* n,
                                                int* c, int* h, int* w) {
  return call(__func__, [&](Call& call) { give(call, pooled_sizes(call, desc, x_desc), {n, c, h, w}); });
}

cudnnStatus_t cudnnGetPoolingNdForwardOutputDim(cudnnPoolingDescriptor_t desc, cudnnTensorDescriptor_t x_desc, int room,
                                                int* sizes) {
  return call(__func__, [&](Call& call) { give(call, pooled_sizes(call, desc, x_desc), room, sizes); });
}

cudnnStatus_t cudnnPoolingForward(cudnnHandle_t handle, cudnnPoolingDescriptor_t desc, const void* alpha,
                                  cudnnTensorDescriptor_t x_desc, const void* x, const void* beta,
                                  cudnnTensorDescriptor_t y_desc, void* y) {
  return run(__func__, handle, [&](Job& job) {
    const Array input = job.reads("x", x_desc, x);
    const Array output = job.writes("y", y_desc, y, alpha, beta);
    const Pool pool(described(job.call, desc, "pooling descriptor"), input, output);
    job.submit([=](const Arrays& arrays) { output.store(arrays, pool.forward(input.load(arrays))); },
               cudnnPoolingForward, handle, desc, alpha, x_desc, x, beta, y_desc, y);
  });
}

cudnnStatus_t cudnnPoolingBackward(cudnnHandle_t handle, cudnnPoolingDescriptor_t desc, const void* alpha,
                                   cudnnTensorDescriptor_t y_desc, const void* y, cudnnTensorDescriptor_t dy_desc,
                                   const void* dy, cudnnTensorDescriptor_t x_desc, const void* x, const void* beta,
                                   cudnnTensorDescriptor_t dx_desc, void* dx) {
  return run(__func__, handle, [&](Job& job) {
    const Array d_input = job.writes("dx", dx_desc, dx, alpha, beta);
    const Array d_output = job.reads("dy", dy_desc, dy);
    const Pool pool(described(job.call, desc, "pooling descriptor"), d_input, d_output);
    std::optional<Array> input;
    std::optional<Array> output;
    if (pool.takes_largest()) {
      require_alike({input.emplace(job.reads("x", x_desc, x)), d_input});
      require_alike({output.emplace(job.reads("y", y_desc, y)), d_output});
    }
    const auto compute = [=](const Arrays& arrays) {
      const auto load = [&](const std::optional<Array>& array) { return array ? array->load(arrays) : Values(); };
      d_input.store(arrays, pool.backward(d_output.load(arrays), load(input), load(output)));
    };
    job.submit(compute, cudnnPoolingBackward, handle, desc, alpha, y_desc, y, dy_desc, dy, x_desc, x, beta, dx_desc,
               dx);
  });
}

}  // extern "C"

}  // namespace wg::runtime::cudnn
