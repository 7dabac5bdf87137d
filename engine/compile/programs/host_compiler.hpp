#pragma once

#include <filesystem>
#include <string>

#include "engine/base/process.hpp"
#include "engine/compile/programs/nvcc_line.hpp"

namespace wg::compile {

/// The one that -ccbin names, such as g++-12 or mpicxx, if it is installed and is a GCC that both nvcc and the hooks
/// can use. Otherwise the toolkit's own.
std::filesystem::path host_compiler_of(const NvccLine& line);

/// NVIDIA's nvcc for a line whose goal is Other, with our headers and one target that it still knows.
ProcessRequest nvidias_nvcc(const NvccLine& line);

}  // namespace wg::compile
