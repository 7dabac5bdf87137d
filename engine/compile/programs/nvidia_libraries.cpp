#include "engine/compile/programs/nvidia_libraries.hpp"

#include <algorithm>
#include <array>
#include <cctype>

namespace wg::compile {
namespace {

constexpr auto kNvidiaLibraries = std::to_array<std::string_view>(
    {"cuda",         "cudart",    "cudadevrt", "culibos",    "nvrtc",  "nvrtc-builtins", "nvToolsExt",
     "nvtx3interop", "nvJitLink", "cublas",    "cublasLt",   "curand", "cufft",          "cufftw",
     "cudnn",        "cusparse",  "cusolver",  "cusolverMg", "nccl",   "nppc",           "nppial",
     "nppicc",       "nppidei",   "nppif",     "nppig",      "nppim",  "nppist",         "nppisu",
     "nppitc",       "npps",      "nvjpeg",    "cufile",     "cupti",  "nvidia-ml"});

constexpr auto kNvidiaPrefixes = std::to_array<std::string_view>(
    {"cuda", "__cuda", "cublas", "cufft", "curand", "cudnn", "cusparse", "cusolver", "npp", "nccl", "nvrtc", "nvtx",
     "nvJitLink", "__nvJitLink", "nvjpeg", "cupti", "nvml"});

}  // namespace

std::span<const std::string_view> nvidia_libraries() { return kNvidiaLibraries; }

bool names_nvidia_library(std::string_view word) {
  if (word.starts_with("-l:")) word.remove_prefix(3);
  if (word.starts_with("-l")) {
    word.remove_prefix(2);
  } else {
    if (word.starts_with('-')) return false;
    word.remove_prefix(word.rfind('/') + 1);
    const std::size_t end = word.ends_with(".a") ? word.size() - 2 : word.find(".so");
    if (!word.starts_with("lib") || end == std::string_view::npos) return false;
    word = word.substr(3, end - 3);
  }
  constexpr std::string_view kStatic = "_static";
  if (word.ends_with(kStatic)) word.remove_suffix(kStatic.size());
  return std::ranges::count(kNvidiaLibraries, word) != 0;
}

bool is_nvidia_function(std::string_view symbol) {
  if (!std::ranges::all_of(symbol, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; })) return false;
  const bool of_driver = symbol.size() > 2 && symbol.starts_with("cu") && std::isupper(symbol[2]) != 0;
  return of_driver ||
         std::ranges::any_of(kNvidiaPrefixes, [&](std::string_view stem) { return symbol.starts_with(stem); });
}

}  // namespace wg::compile
