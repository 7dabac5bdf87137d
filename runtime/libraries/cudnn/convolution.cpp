// The calls of a convolution's three passes, and of its bias.

#include <array>
#include <numeric>

#include "runtime/libraries/cudnn/activation.hpp"
#include "runtime/libraries/cudnn/pass.hpp"

namespace wg::runtime::cudnn {
namespace {

// NOLINTBEGIN(bugprone-macro-parentheses)
#define WG_PASS_TYPE(Name, Short, A, B, C) \
  using Name = PassOf<Pass::Name, cudnnConvolution##Short##AlgoPerf_t, A, B, C>;
// NOLINTEND(bugprone-macro-parentheses)
WARPGLASS_CUDNN_PASSES(WG_PASS_TYPE)
#undef WG_PASS_TYPE

constexpr std::array<std::array<const char*, 3>, 3> kArrayNames{
    {{"x", "w", "y"}, {"w", "dy", "dx"}, {"x", "dy", "dw"}}};

template <class Descriptors, class Function, class A, class B, class C>
cudnnStatus_t convolve(const char* name, Function* function, Pass pass, cudnnHandle_t handle, const void* alpha,
                       A a_desc, const void* a, B b_desc, const void* b, cudnnConvolutionDescriptor_t desc,
                       typename Descriptors::Algorithm algorithm, void* workspace, std::size_t bytes, const void* beta,
                       C c_desc, void* c) {
  return run(name, handle, [&](Job& job) {
    const Descriptors descriptors(job.call, handle, a_desc, b_desc, desc, c_desc);
    const auto& names = kArrayNames[static_cast<int>(pass)];
    const Array first = job.reads(names[0], a_desc, a);
    const Array second = job.reads(names[1], b_desc, b);
    const Array result = job.writes(names[2], c_desc, c, alpha, beta);
    descriptors.prepare(job, algorithm, workspace, bytes);
    const auto compute = [=, layer = descriptors.layer()](const Arrays& arrays) {
      result.store(arrays, layer.compute(pass, first.load(arrays), second.load(arrays)));
    };
    job.submit(compute, function, handle, alpha, a_desc, a, b_desc, b, desc, algorithm, workspace, bytes, beta, c_desc,
               c);
  });
}

/// For cuDNN 7's preferences: no workspace, the fastest, or a limit.
std::size_t workspace_limit(int preference, std::size_t bytes) {
  require_choice(preference, CUDNN_CONVOLUTION_FWD_SPECIFY_WORKSPACE_LIMIT, "preference");
  return std::array<std::size_t, 3>{0, SIZE_MAX, bytes}[preference];
}

Sizes convolved_sizes(Call& call, cudnnConvolutionDescriptor_t desc, cudnnTensorDescriptor_t x,
                      cudnnFilterDescriptor_t w) {
  const Convolution convolution = described(call, desc, "convolution descriptor");
  const Layer layer =
      Layer::of(convolution, described(call, x, "descriptor for the input"), described(call, w, "filter descriptor"));
  if (const std::string problem = layer.groups_unlike(convolution); !problem.empty())
    refuse(problem, Layer::kGroupsAdvice);
  return layer.output.sizes;
}

}  // namespace

extern "C" {

cudnnStatus_t cudnnGetConvolution2dForwardOutputDim(cudnnConvolutionDescriptor_t desc, cudnnTensorDescriptor_t x_desc,
                                                    cudnnFilterDescriptor_t w_desc, int* n, int* c, int* h, int* w) {
  return call(__func__, [&](Call& call) { give(call, convolved_sizes(call, desc, x_desc, w_desc), {n, c, h, w}); });
}

cudnnStatus_t cudnnGetConvolutionNdForwardOutputDim(cudnnConvolutionDescriptor_t desc, cudnnTensorDescriptor_t x_desc,
                                                    cudnnFilterDescriptor_t w_desc, int room, int* sizes) {
  return call(__func__, [&](Call& call) { give(call, convolved_sizes(call, desc, x_desc, w_desc), room, sizes); });
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define WG_PASS(Name, Short, A, B, C)                                                                                  \
  cudnnStatus_t cudnnConvolution##Name(cudnnHandle_t handle, const void* alpha, A a_desc, const void* a, B b_desc,     \
                                       const void* b, cudnnConvolutionDescriptor_t desc, Name::Algorithm algorithm,    \
                                       void* workspace, std::size_t bytes, const void* beta, C c_desc, void* c) {      \
    return convolve<Name>(__func__, cudnnConvolution##Name, Pass::Name, handle, alpha, a_desc, a, b_desc, b, desc,     \
                          algorithm, workspace, bytes, beta, c_desc, c);                                               \
  }                                                                                                                    \
  cudnnStatus_t cudnnGetConvolution##Name##WorkspaceSize(cudnnHandle_t handle, A a, B b,                               \
                                                         cudnnConvolutionDescriptor_t desc, C c,                       \
                                                         Name::Algorithm algorithm, std::size_t* bytes) {              \
    return call(__func__, [&](Call& call) {                                                                            \
      out(call, bytes) = Name(call, handle, a, b, desc, c).workspace(algorithm, FindingKind::RefusedCall);             \
    });                                                                                                                \
  }                                                                                                                    \
  cudnnStatus_t cudnnGetConvolution##Name##AlgorithmMaxCount(cudnnHandle_t, int* count) {                              \
    return call(__func__, [&](Call& call) { out(call, count) = Name::most_results(); });                               \
  }                                                                                                                    \
  cudnnStatus_t cudnnGetConvolution##Name##Algorithm(                                                                  \
      cudnnHandle_t handle, A a, B b, cudnnConvolutionDescriptor_t desc, C c,                                          \
      cudnnConvolution##Short##Preference_t preference, std::size_t bytes, Name::Algorithm* algorithm) {               \
    return call(__func__, [&](Call& call) {                                                                            \
      out(call, algorithm) =                                                                                           \
          Name(call, handle, a, b, desc, c).ranking(false, workspace_limit(preference, bytes)).front().algo;           \
    });                                                                                                                \
  }                                                                                                                    \
  cudnnStatus_t cudnnGetConvolution##Name##Algorithm_v7(cudnnHandle_t handle, A a, B b,                                \
                                                        cudnnConvolutionDescriptor_t desc, C c, int room, int* count,  \
                                                        cudnnConvolution##Short##AlgoPerf_t* found) {                  \
    return call(__func__,                                                                                              \
                [&](Call& call) { Name(call, handle, a, b, desc, c).give_ranking(false, room, count, found); });       \
  }                                                                                                                    \
  cudnnStatus_t cudnnFindConvolution##Name##Algorithm(cudnnHandle_t handle, A a, B b,                                  \
                                                      cudnnConvolutionDescriptor_t desc, C c, int room, int* count,    \
                                                      cudnnConvolution##Short##AlgoPerf_t* found) {                    \
    return call(__func__,                                                                                              \
                [&](Call& call) { Name(call, handle, a, b, desc, c).give_ranking(true, room, count, found); });        \
  }                                                                                                                    \
  cudnnStatus_t cudnnFindConvolution##Name##AlgorithmEx(                                                               \
      cudnnHandle_t handle, A a, const void*, B b, const void*, cudnnConvolutionDescriptor_t desc, C c, void*,         \
      int room, int* count, cudnnConvolution##Short##AlgoPerf_t* found, void*, std::size_t bytes) {                    \
    return call(__func__,                                                                                              \
                [&](Call& call) { Name(call, handle, a, b, desc, c).give_ranking(true, room, count, found, bytes); }); \
  }
WARPGLASS_CUDNN_PASSES(WG_PASS)
#undef WG_PASS
// NOLINTEND(bugprone-macro-parentheses)

cudnnStatus_t cudnnConvolutionBackwardBias(cudnnHandle_t handle, const void* alpha, cudnnTensorDescriptor_t dy_desc,
                                           const void* dy, const void* beta, cudnnTensorDescriptor_t db_desc,
                                           void* db) {
  return run(__func__, handle, [&](Job& job) {
    const Array d_output = job.reads("dy", dy_desc, dy);
    const Array d_bias = job.writes("db", db_desc, db, alpha, beta);
    require_same_type(d_output, d_bias);
    if (d_bias.tensor.type == CUDNN_DATA_BFLOAT16) refuse("does not take bfloat16", "", CUDNN_STATUS_NOT_SUPPORTED);
    require_sizes(d_bias, per_channel(d_output.tensor), "A bias has one value for each channel.");
    const auto compute = [=](const Arrays& arrays) {
      const Values values = d_output.load(arrays);
      const std::size_t pixels = d_output.tensor.pixels();
      Values sums(d_output.tensor.channels());
      for (std::size_t first = 0; first < values.size(); first += pixels)
        sums[first / pixels % sums.size()] += std::accumulate(&values[first], &values[first] + pixels, 0.0);
      d_bias.store(arrays, std::move(sums));
    };
    job.submit(compute, cudnnConvolutionBackwardBias, handle, alpha, dy_desc, dy, beta, db_desc, db);
  });
}

cudnnStatus_t cudnnConvolutionBiasActivationForward(
    cudnnHandle_t handle, const void* alpha1, cudnnTensorDescriptor_t x_desc, const void* x,
    cudnnFilterDescriptor_t w_desc, const void* w, cudnnConvolutionDescriptor_t desc,
    cudnnConvolutionFwdAlgo_t algorithm, void* workspace, std::size_t bytes, const void* alpha2,
    cudnnTensorDescriptor_t z_desc, const void* z, cudnnTensorDescriptor_t bias_desc, const void* bias,
    cudnnActivationDescriptor_t activation_desc, cudnnTensorDescriptor_t y_desc, void* y) {
  return run(__func__, handle, [&](Job& job) {
    const Forward descriptors(job.call, handle, x_desc, w_desc, desc, y_desc);
    const Activation activation = described(job.call, activation_desc);
    if (activation.mode != CUDNN_ACTIVATION_RELU && activation.mode != CUDNN_ACTIVATION_IDENTITY) {
      refuse("takes only the activations RELU and IDENTITY", "Call cudnnActivationForward afterwards.",
             CUDNN_STATUS_NOT_SUPPORTED);
    }
    const Array input = job.reads("x", x_desc, x);
    const Array filter = job.reads("w", w_desc, w);
    const Array biases = job.reads("bias", bias_desc, bias);
    const Array output = job.writes_with("y", y_desc, y);
    const double of_product = job.factor("alpha1", alpha1, output.tensor);
    const double of_z = job.factor("alpha2", alpha2, output.tensor);
    const Array added = of_z != 0 ? job.reads("z", z_desc, z) : output;
    require_alike({added, output});
    require_sizes(biases, per_channel(output.tensor), "A bias has one value for each channel.");
    descriptors.prepare(job, algorithm, workspace, bytes);
    const auto compute = [=, layer = descriptors.layer()](const Arrays& arrays) {
      Values values = layer.compute(Pass::Forward, input.load(arrays), filter.load(arrays));
      const Values zs = of_z != 0 ? added.load(arrays) : Values(values.size());
      const Values shifts = biases.load_stretched(arrays, output);
      for (std::size_t nth = 0; nth < values.size(); ++nth)
        values[nth] = activate(activation, of_product * values[nth] + of_z * zs[nth] + shifts[nth]);
      output.store(arrays, std::move(values));
    };
    job.submit(compute, cudnnConvolutionBiasActivationForward, handle, alpha1, x_desc, x, w_desc, w, desc, algorithm,
               workspace, bytes, alpha2, z_desc, z, bias_desc, bias, activation_desc, y_desc, y);
  });
}

}  // extern "C"

}  // namespace wg::runtime::cudnn
