#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "runtime/libraries/cudnn/algorithms.hpp"
#include "runtime/libraries/cudnn/job.hpp"

namespace wg::runtime::cudnn {

/// The descriptors that a call has for one pass of a convolution. It reads `a` and `b`, and writes `c`.
template <Pass kPass, class Result, class A, class B, class C>
class PassOf {
 public:
  using Algorithm = decltype(Result::algo);

  PassOf(Call& call, cudnnHandle_t handle, A a, B b, cudnnConvolutionDescriptor_t desc, C c)
      : call_(call), handle_(handle), a_(a), b_(b), desc_(desc), c_(c) {
    object_of(call, handle);
    if constexpr (kPass == Pass::Forward) {
      describe(a, b, c);
    } else if constexpr (kPass == Pass::BackwardData) {
      describe(c, a, b);
    } else {
      describe(a, c, b);
    }
  }

  const Layer& layer() const { return layer_; }

  /// A program may ask for it to learn whether the algorithm can be used, and `kind` is then a hint.
  std::size_t workspace(Algorithm algorithm, FindingKind kind) const {
    std::size_t bytes = least_workspace(layer_, kPass, algorithm);
    const char* why = why_unable(layer_, kPass, algorithm);
    if (call_.has_nvidia()) {
      const bool able = ask("cudnnGetConvolution{}WorkspaceSize", algorithm, &bytes) == CUDNN_STATUS_SUCCESS;
      why = able ? nullptr : why != nullptr ? why : "cannot do this convolution on this GPU";
    }
    if (why == nullptr) return bytes;
    throw Refusal{CUDNN_STATUS_NOT_SUPPORTED,
                  fmt::format("is given the algorithm {}, which {}", algorithm_name(kPass, algorithm), why),
                  fmt::format("cudnnGetConvolution{}Algorithm_v7 lists those that can be used.", kName), kind};
  }

  /// Adds what the job needs besides its tensors.
  void prepare(Job& job, Algorithm algorithm, void* data, std::size_t bytes) const {
    job.describe(layer_.text(), layer_.multiply_adds());
    if (const std::string problem = layer_.groups_unlike(object_of(call_, desc_)); !problem.empty())
      call_.hint(problem, Layer::kGroupsAdvice);
    const std::size_t needed = workspace(algorithm, FindingKind::FailedCall);
    if (needed == 0) return;
    if (data != nullptr && bytes >= needed) return job.uses_workspace(data, needed);
    refuse(fmt::format("is given a workspace of {} bytes, which is too small for {}", data != nullptr ? bytes : 0,
                       algorithm_name(kPass, algorithm)),
           fmt::format("Get its size from cudnnGetConvolution{}WorkspaceSize.", kName));
  }

  /// The best first. Those that need more than `most_bytes` have failed.
  std::vector<Result> ranking(bool timed, std::size_t most_bytes = SIZE_MAX) const {
    std::vector<Result> results = call_.has_nvidia() ? nvidias_results(timed) : own_results(timed);
    for (Result& result : results) {
      if (result.memory > most_bytes) result.status = CUDNN_STATUS_NOT_SUPPORTED;
    }
    std::ranges::stable_partition(results, [](const Result& result) { return result.status == CUDNN_STATUS_SUCCESS; });
    return results;
  }

  void give_ranking(bool timed, int room, int* count, Result* found, std::size_t most_bytes = SIZE_MAX) const {
    const std::vector<Result> results = ranking(timed, most_bytes);
    out(call_, count) = std::clamp(room, 0, static_cast<int>(results.size()));
    for (int nth = 0; nth < *count; ++nth) out(call_, found + nth) = results[nth];
  }

  /// cuDNN counts two of them twice, with and without tensor cores.
  static int most_results() { return algorithm_count(kPass) + 2; }

 private:
  static constexpr const char* kName = std::array{"Forward", "BackwardData", "BackwardFilter"}[static_cast<int>(kPass)];

  void describe(cudnnTensorDescriptor_t x, cudnnFilterDescriptor_t w, cudnnTensorDescriptor_t y) {
    const std::string y_name = kPass == Pass::Forward ? "yDesc" : "dyDesc";
    layer_ = Layer::of(described(call_, desc_, "convolution descriptor"),
                       described(call_, x, "descriptor for the input"), described(call_, w, "filter descriptor"));
    const Tensor output = described(call_, y, y_name);
    if (output.sizes != layer_.output.sizes) {
      refuse(fmt::format("is given {} as {}, but the convolution gives {}", y_name, text_of(output.sizes),
                         text_of(layer_.output.sizes)),
             "Get its sizes from cudnnGetConvolution2dForwardOutputDim.");
    }
    layer_.output = output;
    if (output.type == layer_.input.type && output.type == layer_.filter.type) return;
    refuse(fmt::format("is given different data types: {} for the input, {} for the filter and {} for the output",
                       name_of(layer_.input.type), name_of(layer_.filter.type), name_of(output.type)),
           "", CUDNN_STATUS_NOT_SUPPORTED);
  }

  /// Calls NVIDIA's function that takes our descriptors and then `more`.
  template <class... More>
  int ask(fmt::format_string<const char* const&> name, More... more) const {
    cudnnStatus_t (*const type)(cudnnHandle_t, A, B, cudnnConvolutionDescriptor_t, C, More...) = nullptr;
    return nvidia_call(call_, fmt::format(name, kName).c_str(), type, handle_, a_, b_, desc_, c_, more...)();
  }

  std::vector<Result> nvidias_results(bool timed) const {
    std::vector<Result> results(most_results());
    int count = 0;
    require_success(timed ? ask("cudnnFindConvolution{}Algorithm", most_results(), &count, results.data())
                          : ask("cudnnGetConvolution{}Algorithm_v7", most_results(), &count, results.data()));
    results.resize(count);
    return results;
  }

  std::vector<Result> own_results(bool timed) const {
    std::vector<Result> results;
    for (int algorithm = 0; algorithm < algorithm_count(kPass); ++algorithm) {
      const bool able = why_unable(layer_, kPass, algorithm) == nullptr;
      results.push_back(
          {.algo = static_cast<Algorithm>(algorithm),
           .status = able ? CUDNN_STATUS_SUCCESS : CUDNN_STATUS_NOT_SUPPORTED,
           .time = able && timed ? 0.0F : -1.0F,
           .memory = able ? least_workspace(layer_, kPass, algorithm) : 0,
           .determinism = is_deterministic(kPass, algorithm) ? CUDNN_DETERMINISTIC : CUDNN_NON_DETERMINISTIC});
    }
    return results;
  }

  Call& call_;
  cudnnHandle_t handle_;
  A a_;
  B b_;
  cudnnConvolutionDescriptor_t desc_;
  C c_;
  Layer layer_;
};

}  // namespace wg::runtime::cudnn
