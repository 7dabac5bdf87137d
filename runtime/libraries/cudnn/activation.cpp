#include "runtime/libraries/cudnn/activation.hpp"

#include <cmath>

#include "runtime/libraries/cudnn/job.hpp"

namespace wg::runtime::cudnn {
namespace {

double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }

/// The derivative at x, where y is the value. Which of the two it comes from is as in NVIDIA's library.
double slope(const Activation& activation, double x, double y) {
  switch (activation.mode) {
    case CUDNN_ACTIVATION_SIGMOID:
      return y * (1 - y);
    case CUDNN_ACTIVATION_RELU:
      return x > 0;
    case CUDNN_ACTIVATION_TANH:
      return 1 - y * y;
    case CUDNN_ACTIVATION_CLIPPED_RELU:
      return x > 0 && x <= activation.coefficient;
    case CUDNN_ACTIVATION_ELU:
      return y >= 0 ? 1 : y + activation.coefficient;
    case CUDNN_ACTIVATION_SWISH: {
      const double gate = sigmoid(activation.swish_beta * x);
      return gate * (1 + activation.swish_beta * x * (1 - gate));
    }
    default:
      return 1;
  }
}

Activation layer_of(Job& job, cudnnActivationDescriptor_t desc) {
  Activation activation = described(job.call, desc);
  if (activation.mode == CUDNN_ACTIVATION_IDENTITY) {
    refuse("is given CUDNN_ACTIVATION_IDENTITY, which only cudnnConvolutionBiasActivationForward takes",
           "To copy a tensor, use cudnnTransformTensor.");
  }
  return activation;
}

}  // namespace

double activate(const Activation& activation, double x) {
  if (std::isnan(x) && activation.nans == CUDNN_PROPAGATE_NAN) return x;
  switch (activation.mode) {
    case CUDNN_ACTIVATION_SIGMOID:
      return sigmoid(x);
    case CUDNN_ACTIVATION_RELU:
      return std::fmax(x, 0);
    case CUDNN_ACTIVATION_TANH:
      return std::tanh(x);
    case CUDNN_ACTIVATION_CLIPPED_RELU:
      return std::fmin(std::fmax(x, 0), activation.coefficient);
    case CUDNN_ACTIVATION_ELU:
      return x > 0 ? x : activation.coefficient * std::expm1(x);
    case CUDNN_ACTIVATION_SWISH:
      return x * sigmoid(activation.swish_beta * x);
    default:
      return x;
  }
}

extern "C" {

cudnnStatus_t cudnnSetActivationDescriptor(cudnnActivationDescriptor_t desc, cudnnActivationMode_t mode,
                                           cudnnNanPropagation_t nans, double coefficient) {
  return call(__func__, [&](Call& call) {
    require_choice(mode, CUDNN_ACTIVATION_SWISH, "mode");
    Activation& activation = object_of(call, desc);
    activation = {mode, nans, coefficient, activation.swish_beta};
  });
}

cudnnStatus_t cudnnGetActivationDescriptor(cudnnActivationDescriptor_t desc, cudnnActivationMode_t* mode,
                                           cudnnNanPropagation_t* nans, double* coefficient) {
  return call(__func__, [&](Call& call) {
    const Activation activation = described(call, desc);
    out(call, mode) = activation.mode;
    out(call, nans) = activation.nans;
    out(call, coefficient) = activation.coefficient;
  });
}

cudnnStatus_t cudnnSetActivationDescriptorSwishBeta(cudnnActivationDescriptor_t desc, double beta) {
  return call(__func__, [&](Call& call) { object_of(call, desc).swish_beta = beta; });
}

cudnnStatus_t cudnnGetActivationDescriptorSwishBeta(cudnnActivationDescriptor_t desc, double* beta) {
  return call(__func__, [&](Call& call) { out(call, beta) = described(call, desc).swish_beta; });
}

cudnnStatus_t cudnnActivationForward(cudnnHandle_t handle, cudnnActivationDescriptor_t desc, const void* alpha,
                                     cudnnTensorDescriptor_t x_desc, const void* x, const void* beta,
                                     cudnnTensorDescriptor_t y_desc, void* y) {
  return run(__func__, handle, [&](Job& job) {
    const Activation activation = layer_of(job, desc);
    const Array input = job.reads("x", x_desc, x);
    const Array output = job.writes("y", y_desc, y, alpha, beta);
    require_alike({input, output});
    const auto compute = [=](const Arrays& arrays) {
      Values values = input.load(arrays);
      for (double& value : values) value = activate(activation, value);
      output.store(arrays, std::move(values));
    };
    job.submit(compute, cudnnActivationForward, handle, desc, alpha, x_desc, x, beta, y_desc, y);
  });
}

cudnnStatus_t cudnnActivationBackward(cudnnHandle_t handle, cudnnActivationDescriptor_t desc, const void* alpha,
                                      cudnnTensorDescriptor_t y_desc, const void* y, cudnnTensorDescriptor_t dy_desc,
                                      const void* dy, cudnnTensorDescriptor_t x_desc, const void* x, const void* beta,
                                      cudnnTensorDescriptor_t dx_desc, void* dx) {
  return run(__func__, handle, [&](Job& job) {
    const Activation activation = layer_of(job, desc);
    const Array output = job.reads("y", y_desc, y);
    const Array d_output = job.reads("dy", dy_desc, dy);
    const Array input = job.reads("x", x_desc, x);
    const Array d_input = job.writes("dx", dx_desc, dx, alpha, beta);
    require_alike({output, d_output, input, d_input}, CUDNN_STATUS_NOT_SUPPORTED);
    const auto compute = [=](const Arrays& arrays) {
      const Values xs = input.load(arrays);
      const Values ys = output.load(arrays);
      Values values = d_output.load(arrays);
      for (std::size_t nth = 0; nth < values.size(); ++nth) values[nth] *= slope(activation, xs[nth], ys[nth]);
      d_input.store(arrays, std::move(values));
    };
    job.submit(compute, cudnnActivationBackward, handle, desc, alpha, y_desc, y, dy_desc, dy, x_desc, x, beta, dx_desc,
               dx);
  });
}

}  // extern "C"

}  // namespace wg::runtime::cudnn
