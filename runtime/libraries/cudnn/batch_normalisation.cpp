#include <cmath>
#include <optional>

#include "runtime/libraries/cudnn/job.hpp"

namespace wg::runtime::cudnn {
namespace {

/// Of the scale, the bias and the statistics.
Tensor parameters_for(const Tensor& x, cudnnBatchNormMode_t mode) {
  require_choice(mode, CUDNN_BATCHNORM_SPATIAL_PERSISTENT, "mode");
  Sizes sizes = mode == CUDNN_BATCHNORM_PER_ACTIVATION ? x.sizes : per_channel(x);
  sizes[0] = 1;
  return Tensor::packed(x.type == CUDNN_DATA_DOUBLE ? x.type : CUDNN_DATA_FLOAT, sizes);
}

/// The elements of x in groups, each with its own parameters.
class Groups {
 public:
  Groups(const Array& input, const Array& scale, cudnnBatchNormMode_t mode, double epsilon)
      : total_(input.tensor.count()),
        count_(scale.tensor.count()),
        run_(mode == CUDNN_BATCHNORM_PER_ACTIVATION ? 1 : input.tensor.pixels()),
        epsilon_(epsilon) {
    const Tensor wanted = parameters_for(input.tensor, mode);
    const std::string advice = "Get its descriptor from cudnnDeriveBNTensorDescriptor.";
    require_sizes(scale, wanted.sizes, advice);
    if (scale.tensor.type != wanted.type) {
      refuse(fmt::format("is given {} of {}, but it must be of {}", scale.name, name_of(scale.tensor.type),
                         name_of(wanted.type)),
             advice);
    }
    if (epsilon < 0) refuse(fmt::format("is given epsilon = {}, which is negative", epsilon));
  }

  double size() const { return static_cast<double>(total_) / static_cast<double>(count_); }

  /// The function is given an element's index and its group's.
  template <class Function>
  Values each(const Function& function) const {
    Values values(total_);
    for (std::size_t nth = 0; nth < total_; ++nth) values[nth] = function(nth, nth / run_ % count_);
    return values;
  }

  Values sums(const Values& values, double divisor = 1) const {
    Values totals(count_);
    for (std::size_t nth = 0; nth < total_; ++nth) totals[nth / run_ % count_] += values[nth] / divisor;
    return totals;
  }

  Values means(const Values& x) const { return sums(x, size()); }

  Values variances(const Values& x, const Values& mean) const {
    return means(each([&](std::size_t nth, std::size_t group) { return std::pow(x[nth] - mean[group], 2); }));
  }

  /// One over each standard deviation.
  Values inverses(Values variance) const {
    for (double& value : variance) value = 1 / std::sqrt(value + epsilon_);
    return variance;
  }

  Values normalised(const Values& x, const Values& mean, const Values& inverse) const {
    return each([&](std::size_t nth, std::size_t group) { return (x[nth] - mean[group]) * inverse[group]; });
  }

  Values scaled(const Values& x, const Values& scale, const Values& bias) const {
    return each([&](std::size_t nth, std::size_t group) { return x[nth] * scale[group] + bias[group]; });
  }

 private:
  std::size_t total_, count_;
  std::size_t run_;  ///< Neighbours in one group.
  double epsilon_;
};

bool are_saved(const void* mean, const void* inverse) {
  if ((mean == nullptr) != (inverse == nullptr))
    refuse("is given only one of the saved mean and the saved inverse variance", "Pass both or neither.");
  return mean != nullptr;
}

}  // namespace

extern "C" {

cudnnStatus_t cudnnDeriveBNTensorDescriptor(cudnnTensorDescriptor_t derived, cudnnTensorDescriptor_t x_desc,
                                            cudnnBatchNormMode_t mode) {
  return call(__func__, [&](Call& call) {
    object_of(call, derived) = parameters_for(described(call, x_desc, "descriptor for x"), mode);
  });
}

cudnnStatus_t cudnnBatchNormalizationForwardInference(cudnnHandle_t handle, cudnnBatchNormMode_t mode,
                                                      const void* alpha, const void* beta,
                                                      cudnnTensorDescriptor_t x_desc, const void* x,
                                                      cudnnTensorDescriptor_t y_desc, void* y,
                                                      cudnnTensorDescriptor_t desc, const void* scale, const void* bias,
                                                      const void* mean, const void* variance, double epsilon) {
  return run(__func__, handle, [&](Job& job) {
    const Array input = job.reads("x", x_desc, x);
    const Array output = job.writes("y", y_desc, y, alpha, beta);
    const Array scales = job.reads("bnScale", desc, scale);
    const Array biases = job.reads("bnBias", desc, bias);
    const Array means = job.reads("estimatedMean", desc, mean);
    const Array variances = job.reads("estimatedVariance", desc, variance);
    require_alike({input, output});
    const auto compute = [=, groups = Groups(input, scales, mode, epsilon)](const Arrays& arrays) {
      const Values unit =
          groups.normalised(input.load(arrays), means.load(arrays), groups.inverses(variances.load(arrays)));
      output.store(arrays, groups.scaled(unit, scales.load(arrays), biases.load(arrays)));
    };
    job.submit(compute, cudnnBatchNormalizationForwardInference, handle, mode, alpha, beta, x_desc, x, y_desc, y, desc,
               scale, bias, mean, variance, epsilon);
  });
}

cudnnStatus_t cudnnBatchNormalizationForwardTraining(cudnnHandle_t handle, cudnnBatchNormMode_t mode, const void* alpha,
                                                     const void* beta, cudnnTensorDescriptor_t x_desc, const void* x,
                                                     cudnnTensorDescriptor_t y_desc, void* y,
                                                     cudnnTensorDescriptor_t desc, const void* scale, const void* bias,
                                                     double factor, void* running_mean, void* running_variance,
                                                     double epsilon, void* saved_mean, void* saved_inverse) {
  return run(__func__, handle, [&](Job& job) {
    const Array input = job.reads("x", x_desc, x);
    const Array output = job.writes("y", y_desc, y, alpha, beta);
    const Array scales = job.reads("bnScale", desc, scale);
    const Array biases = job.reads("bnBias", desc, bias);
    require_alike({input, output});
    const Groups groups(input, scales, mode, epsilon);
    const auto statistic = [&](const char* name, void* data, double of_new, double of_old) {
      return data != nullptr ? std::optional(job.writes_with(name, desc, data, of_new, of_old)) : std::nullopt;
    };
    // The running variance is the unbiased one.
    const double unbiased = groups.size() > 1 ? groups.size() / (groups.size() - 1) : 1;
    const auto all_means = statistic("resultRunningMean", running_mean, factor, 1 - factor);
    const auto all_variances = statistic("resultRunningVariance", running_variance, factor * unbiased, 1 - factor);
    const bool saves = are_saved(saved_mean, saved_inverse);
    const auto means = statistic("resultSaveMean", saved_mean, 1, 0);
    const auto inverses = statistic("resultSaveInvVariance", saved_inverse, 1, 0);
    const auto compute = [=](const Arrays& arrays) {
      const Values values = input.load(arrays);
      const Values mean = groups.means(values);
      const Values variance = groups.variances(values, mean);
      const Values inverse = groups.inverses(variance);
      output.store(arrays,
                   groups.scaled(groups.normalised(values, mean, inverse), scales.load(arrays), biases.load(arrays)));
      if (all_means) all_means->store(arrays, mean);
      if (all_variances) all_variances->store(arrays, variance);
      if (!saves) return;
      means->store(arrays, mean);
      inverses->store(arrays, inverse);
    };
    job.submit(compute, cudnnBatchNormalizationForwardTraining, handle, mode, alpha, beta, x_desc, x, y_desc, y, desc,
               scale, bias, factor, running_mean, running_variance, epsilon, saved_mean, saved_inverse);
  });
}

cudnnStatus_t cudnnBatchNormalizationBackward(cudnnHandle_t handle, cudnnBatchNormMode_t mode, const void* alpha,
                                              const void* beta, const void* parameter_alpha, const void* parameter_beta,
                                              cudnnTensorDescriptor_t x_desc, const void* x,
                                              cudnnTensorDescriptor_t dy_desc, const void* dy,
                                              cudnnTensorDescriptor_t dx_desc, void* dx, cudnnTensorDescriptor_t desc,
                                              const void* scale, void* d_scale, void* d_bias, double epsilon,
                                              const void* saved_mean, const void* saved_inverse) {
  return run(__func__, handle, [&](Job& job) {
    const Array input = job.reads("x", x_desc, x);
    const Array d_output = job.reads("dy", dy_desc, dy);
    const Array d_input = job.writes("dx", dx_desc, dx, alpha, beta);
    const Array scales = job.reads("bnScale", desc, scale);
    const Array d_scales = job.writes("resultBnScaleDiff", desc, d_scale, parameter_alpha, parameter_beta);
    const Array d_biases = job.writes("resultBnBiasDiff", desc, d_bias, parameter_alpha, parameter_beta);
    require_alike({input, d_output, d_input});
    std::optional<Array> means;
    std::optional<Array> inverses;
    if (are_saved(saved_mean, saved_inverse)) {
      means = job.reads("savedMean", desc, saved_mean);
      inverses = job.reads("savedInvVariance", desc, saved_inverse);
    }
    const auto compute = [=, groups = Groups(input, scales, mode, epsilon)](const Arrays& arrays) {
      const Values values = input.load(arrays);
      const Values mean = means ? means->load(arrays) : groups.means(values);
      const Values inverse = inverses ? inverses->load(arrays) : groups.inverses(groups.variances(values, mean));
      const Values unit = groups.normalised(values, mean, inverse);
      const Values gradient = d_output.load(arrays);
      const Values gain = scales.load(arrays);
      const Values of_bias = groups.sums(gradient);
      const Values of_scale =
          groups.sums(groups.each([&](std::size_t nth, std::size_t) { return gradient[nth] * unit[nth]; }));
      d_input.store(arrays, groups.each([&](std::size_t nth, std::size_t group) {
        return gain[group] * inverse[group] *
               (gradient[nth] - (of_bias[group] + unit[nth] * of_scale[group]) / groups.size());
      }));
      d_scales.store(arrays, of_scale);
      d_biases.store(arrays, of_bias);
    };
    job.submit(compute, cudnnBatchNormalizationBackward, handle, mode, alpha, beta, parameter_alpha, parameter_beta,
               x_desc, x, dy_desc, dy, dx_desc, dx, desc, scale, d_scale, d_bias, epsilon, saved_mean, saved_inverse);
  });
}

}  // extern "C"

}  // namespace wg::runtime::cudnn
