#include "runtime/libraries/cudnn/algorithms.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <span>

namespace wg::runtime::cudnn {
namespace {

/// From Fft on, they transform their tensors in a workspace.
enum class Method : std::uint8_t { Absent, Implicit, Atomic, Explicit, Fft, TiledFft, Winograd };

struct Algorithm {
  const char* name;
  Method method;
};

constexpr auto kForward = std::to_array<Algorithm>({{"FWD_ALGO_IMPLICIT_GEMM", Method::Implicit},
                                                    {"FWD_ALGO_IMPLICIT_PRECOMP_GEMM", Method::Implicit},
                                                    {"FWD_ALGO_GEMM", Method::Explicit},
                                                    {"FWD_ALGO_DIRECT", Method::Absent},
                                                    {"FWD_ALGO_FFT", Method::Fft},
                                                    {"FWD_ALGO_FFT_TILING", Method::TiledFft},
                                                    {"FWD_ALGO_WINOGRAD", Method::Absent},
                                                    {"FWD_ALGO_WINOGRAD_NONFUSED", Method::Winograd}});
constexpr auto kData = std::to_array<Algorithm>({{"BWD_DATA_ALGO_0", Method::Atomic},
                                                 {"BWD_DATA_ALGO_1", Method::Implicit},
                                                 {"BWD_DATA_ALGO_FFT", Method::Fft},
                                                 {"BWD_DATA_ALGO_FFT_TILING", Method::TiledFft},
                                                 {"BWD_DATA_ALGO_WINOGRAD", Method::Absent},
                                                 {"BWD_DATA_ALGO_WINOGRAD_NONFUSED", Method::Winograd}});
constexpr auto kFilter = std::to_array<Algorithm>({{"BWD_FILTER_ALGO_0", Method::Atomic},
                                                   {"BWD_FILTER_ALGO_1", Method::Implicit},
                                                   {"BWD_FILTER_ALGO_FFT", Method::Fft},
                                                   {"BWD_FILTER_ALGO_3", Method::Explicit},
                                                   {"BWD_FILTER_ALGO_WINOGRAD", Method::Absent},
                                                   {"BWD_FILTER_ALGO_WINOGRAD_NONFUSED", Method::Winograd},
                                                   {"BWD_FILTER_ALGO_FFT_TILING", Method::Absent}});

std::span<const Algorithm> algorithms_of(Pass pass) {
  if (pass == Pass::Forward) return kForward;
  return pass == Pass::BackwardData ? std::span<const Algorithm>(kData) : kFilter;
}

Algorithm algorithm_of(Pass pass, int number) {
  return number >= 0 && number < algorithm_count(pass) ? algorithms_of(pass)[number]
                                                       : Algorithm{nullptr, Method::Absent};
}

/// Nothing where both layouts are the same.
std::optional<bool> has_channels_last(const Tensor& tensor) {
  return tensor.channels() > 1 && tensor.pixels() > 1 ? std::optional(tensor.strides[1] == 1) : std::nullopt;
}

bool all_one(const Sizes& sizes) { return std::ranges::max(sizes) == 1; }

const char* why_no_transform(const Layer& layer, Method method) {
  constexpr int kLongestFft = 256;
  const Window& window = layer.window;
  if (method != Method::Winograd && has_channels_last(layer.input) == true) return "needs NCHW tensors";
  if (method == Method::TiledFft) return nullptr;
  if (!all_one(window.strides)) return "needs a stride of 1";
  if (window.sizes.size() != 2 || layer.input.type == CUDNN_DATA_DOUBLE) return "needs two dimensions, and no doubles";
  if (method == Method::Winograd)
    return window.sizes == Sizes{3, 3} || window.sizes == Sizes{5, 5} ? nullptr : "needs a filter of 3 × 3 or 5 × 5";
  const int longest = std::max(layer.input.sizes[2] + 2 * window.pads[0], layer.input.sizes[3] + 2 * window.pads[1]);
  return longest > kLongestFft ? "needs an image of at most 256 × 256 with its padding" : nullptr;
}

}  // namespace

int algorithm_count(Pass pass) { return static_cast<int>(algorithms_of(pass).size()); }

std::string algorithm_name(Pass pass, int algorithm) {
  const char* name = algorithm_of(pass, algorithm).name;
  return name != nullptr ? fmt::format("CUDNN_CONVOLUTION_{}", name) : std::to_string(algorithm);
}

const char* why_unable(const Layer& layer, Pass pass, int algorithm) {
  const auto [name, method] = algorithm_of(pass, algorithm);
  if (name == nullptr) return "is none of its constants";
  if (method == Method::Absent) return "cuDNN does not have on an H200";
  const std::optional<bool> of_input = has_channels_last(layer.input);
  const std::optional<bool> of_filter = has_channels_last(layer.filter);
  if (of_input && of_filter && of_input != of_filter && (*of_filter || pass != Pass::Forward))
    return "needs the filter in the same format as the input, NCHW or NHWC";
  if (method < Method::Explicit) return nullptr;
  if (of_filter == true) return "needs an NCHW filter";
  if (!all_one(layer.window.dilations) && (method != Method::Explicit || pass != Pass::Forward))
    return "needs a dilation of 1";
  return method == Method::Explicit ? nullptr : why_no_transform(layer, method);
}

std::size_t least_workspace(const Layer& layer, Pass pass, int algorithm) {
  return algorithm_of(pass, algorithm).method >= Method::Fft ? layer.filter.bytes() : 0;
}

bool is_deterministic(Pass pass, int algorithm) {
  const Method method = algorithm_of(pass, algorithm).method;
  return pass == Pass::Forward || (method != Method::Atomic && method != Method::Explicit);
}

}  // namespace wg::runtime::cudnn
