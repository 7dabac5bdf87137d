#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/process.hpp"

namespace wg::compile {

/// An installation of the CUDA compilers.
struct Toolkit {
  std::filesystem::path root;  ///< Holds bin/nvcc.
  std::filesystem::path include;
  std::filesystem::path libraries;
  std::filesystem::path host_compiler;
  std::filesystem::path own_headers;  ///< Ours, which stand before the toolkit's.
  std::string identity;               ///< Changes when the compilers do.
  std::string lacking;                ///< What to install so that nvcc can run, in a sentence. Empty if it can.

  /// False for the headers of CUDA, the host compiler and the system.
  bool is_user_file(std::string_view path) const;
  /// nvcc with its host compiler or that of -ccbin=, whether or not an environment is active. Throws Error if something
  /// is `lacking`.
  ProcessRequest nvcc(const std::vector<std::string>& arguments) const;
  /// The host compiler's ar or addr2line.
  std::string binary_tool(const std::string& name) const;
};

/// The first of: the program's own prefix, the toolkit it was built with, CUDA_HOME, CUDA_PATH, nvcc on PATH,
/// /usr/local/cuda, and the NVRTC that a download carries. Throws Error if there is none.
const Toolkit& toolkit();

}  // namespace wg::compile
