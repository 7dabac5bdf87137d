#pragma once

#include <string>

#include "engine/compile/compile.hpp"
#include "engine/compile/programs/nvcc_line.hpp"

namespace wg::compile {

/// Does what the line asks, with our runtime in place of NVIDIA's. Objects are cached. Its goal must not be Help or
/// Other. Returns the compilers' warnings. Throws CompileError.
std::string build(const NvccLine& line);

}  // namespace wg::compile
