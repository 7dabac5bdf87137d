// Softmax and local response normalisation, which work along the channels of each pixel.

#include <cmath>
#include <functional>
#include <valarray>

#include "runtime/libraries/cudnn/job.hpp"

namespace wg::runtime::cudnn {
namespace {

using Line = std::valarray<double>;

/// A tensor's values as lines of `length`, whose elements are `stride` apart.
struct Lines {
  std::size_t length = 1;
  std::size_t stride = 1;

  /// Makes each line of the result from the same line of each input.
  template <class Function, class... More>
  Values map(const Function& function, const Values& input, const More&... more) const {
    Values result(input.size());
    for (std::size_t image = 0; image < input.size(); image += length * stride) {
      for (std::size_t first = image; first < image + stride; ++first) {
        const Line line = function(line_at(input, first), line_at(more, first)...);
        for (std::size_t nth = 0; nth < length; ++nth) result[first + nth * stride] = line[nth];
      }
    }
    return result;
  }

  Line line_at(const Values& values, std::size_t first) const {
    Line line(length);
    for (std::size_t nth = 0; nth < length; ++nth) line[nth] = values[first + nth * stride];
    return line;
  }
};

Lines channels_of(const Tensor& tensor) { return {tensor.channels(), tensor.pixels()}; }

Lines softmax_lines(const Tensor& tensor, cudnnSoftmaxAlgorithm_t algorithm, cudnnSoftmaxMode_t mode) {
  require_choice(algorithm, CUDNN_SOFTMAX_LOG, "algorithm");
  require_choice(mode, CUDNN_SOFTMAX_MODE_CHANNEL, "mode");
  return mode == CUDNN_SOFTMAX_MODE_CHANNEL ? channels_of(tensor) : Lines{tensor.count(1)};
}

Line softmax(cudnnSoftmaxAlgorithm_t algorithm, bool in_floats, Line x) {
  if (algorithm != CUDNN_SOFTMAX_FAST) x -= x.max();
  Line powers = std::exp(x);
  // The fast one overflows where a GPU's floats do.
  if (in_floats) powers = powers.apply([](double power) -> double { return static_cast<float>(power); });
  if (algorithm == CUDNN_SOFTMAX_LOG) return x - std::log(powers.sum());
  return powers / powers.sum();
}

Line softmax_gradient(cudnnSoftmaxAlgorithm_t algorithm, const Line& y, const Line& dy) {
  if (algorithm == CUDNN_SOFTMAX_LOG) return dy - std::exp(y) * dy.sum();
  return y * (dy - (y * dy).sum());
}

/// For each element, the sum from `behind` elements before it to `ahead` after it.
Line sums_around(const Line& line, unsigned behind, unsigned ahead) {
  Line sums(line.size());
  for (int shift = -static_cast<int>(behind); shift <= static_cast<int>(ahead); ++shift) sums += line.shift(shift);
  return sums;
}

Line lrn_base(const Lrn& lrn, const Line& x) {
  return lrn.k + lrn.alpha / lrn.width * sums_around(x * x, (lrn.width - 1) / 2, lrn.width / 2);
}

Line lrn_gradient(const Lrn& lrn, const Line& x, const Line& y, const Line& dy) {
  const Line base = lrn_base(lrn, x);
  const Line others = sums_around(dy * y / base, lrn.width / 2, (lrn.width - 1) / 2);
  return dy * std::pow(base, -lrn.beta) - 2 * lrn.alpha * lrn.beta / lrn.width * x * others;
}

}  // namespace

extern "C" {

cudnnStatus_t cudnnSoftmaxForward(cudnnHandle_t handle, cudnnSoftmaxAlgorithm_t algorithm, cudnnSoftmaxMode_t mode,
                                  const void* alpha, cudnnTensorDescriptor_t x_desc, const void* x, const void* beta,
                                  cudnnTensorDescriptor_t y_desc, void* y) {
  return run(__func__, handle, [&](Job& job) {
    const Array input = job.reads("x", x_desc, x);
    const Array output = job.writes("y", y_desc, y, alpha, beta);
    require_alike({input, output});
    const Lines lines = softmax_lines(input.tensor, algorithm, mode);
    const auto compute = [=](const Arrays& arrays) {
      const auto of_line = std::bind_front(softmax, algorithm, input.tensor.type != CUDNN_DATA_DOUBLE);
      output.store(arrays, lines.map(of_line, input.load(arrays)));
    };
    job.submit(compute, cudnnSoftmaxForward, handle, algorithm, mode, alpha, x_desc, x, beta, y_desc, y);
  });
}

cudnnStatus_t cudnnSoftmaxBackward(cudnnHandle_t handle, cudnnSoftmaxAlgorithm_t algorithm, cudnnSoftmaxMode_t mode,
                                   const void* alpha, cudnnTensorDescriptor_t y_desc, const void* y,
                                   cudnnTensorDescriptor_t dy_desc, const void* dy, const void* beta,
                                   cudnnTensorDescriptor_t dx_desc, void* dx) {
  return run(__func__, handle, [&](Job& job) {
    const Array output = job.reads("y", y_desc, y);
    const Array d_output = job.reads("dy", dy_desc, dy);
    const Array d_input = job.writes("dx", dx_desc, dx, alpha, beta);
    require_alike({output, d_output, d_input});
    const Lines lines = softmax_lines(output.tensor, algorithm, mode);
    const auto compute = [=](const Arrays& arrays) {
      d_input.store(
          arrays, lines.map(std::bind_front(softmax_gradient, algorithm), output.load(arrays), d_output.load(arrays)));
    };
    job.submit(compute, cudnnSoftmaxBackward, handle, algorithm, mode, alpha, y_desc, y, dy_desc, dy, beta, dx_desc,
               dx);
  });
}

cudnnStatus_t cudnnSetLRNDescriptor(cudnnLRNDescriptor_t desc, unsigned width, double alpha, double beta, double k) {
  return call(__func__, [&](Call& call) {
    if (width < CUDNN_LRN_MIN_N || width > CUDNN_LRN_MAX_N)
      refuse(fmt::format("is given a width of {}, but takes from {} to {}", width, CUDNN_LRN_MIN_N, CUDNN_LRN_MAX_N));
    if (beta < CUDNN_LRN_MIN_BETA || k < CUDNN_LRN_MIN_K) {
      refuse(fmt::format("is given beta = {} and k = {}, but they must be at least {} and {}", beta, k,
                         CUDNN_LRN_MIN_BETA, CUDNN_LRN_MIN_K));
    }
    object_of(call, desc) = {width, alpha, beta, k};
  });
}

cudnnStatus_t cudnnLRNCrossChannelForward(cudnnHandle_t handle, cudnnLRNDescriptor_t desc, cudnnLRNMode_t mode,
                                          const void* alpha, cudnnTensorDescriptor_t x_desc, const void* x,
                                          const void* beta, cudnnTensorDescriptor_t y_desc, void* y) {
  return run(__func__, handle, [&](Job& job) {
    const Array input = job.reads("x", x_desc, x);
    const Array output = job.writes("y", y_desc, y, alpha, beta);
    require_alike({input, output});
    const auto compute = [=, lrn = described(job.call, desc)](const Arrays& arrays) {
      const auto of_line = [&](const Line& line) -> Line { return line * std::pow(lrn_base(lrn, line), -lrn.beta); };
      output.store(arrays, channels_of(input.tensor).map(of_line, input.load(arrays)));
    };
    job.submit(compute, cudnnLRNCrossChannelForward, handle, desc, mode, alpha, x_desc, x, beta, y_desc, y);
  });
}

cudnnStatus_t cudnnLRNCrossChannelBackward(cudnnHandle_t handle, cudnnLRNDescriptor_t desc, cudnnLRNMode_t mode,
                                           const void* alpha, cudnnTensorDescriptor_t y_desc, const void* y,
                                           cudnnTensorDescriptor_t dy_desc, const void* dy,
                                           cudnnTensorDescriptor_t x_desc, const void* x, const void* beta,
                                           cudnnTensorDescriptor_t dx_desc, void* dx) {
  return run(__func__, handle, [&](Job& job) {
    const Array output = job.reads("y", y_desc, y);
    const Array d_output = job.reads("dy", dy_desc, dy);
    const Array input = job.reads("x", x_desc, x);
    const Array d_input = job.writes("dx", dx_desc, dx, alpha, beta);
    require_alike({output, d_output, input, d_input});
    const auto compute = [=, of_line = std::bind_front(lrn_gradient, described(job.call, desc))](const Arrays& arrays) {
      d_input.store(
          arrays,
          channels_of(input.tensor).map(of_line, input.load(arrays), output.load(arrays), d_output.load(arrays)));
    };
    job.submit(compute, cudnnLRNCrossChannelBackward, handle, desc, mode, alpha, y_desc, y, dy_desc, dy, x_desc, x,
               beta, dx_desc, dx);
  });
}

}  // extern "C"

}  // namespace wg::runtime::cudnn
