#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/compile/programs/link_inputs.hpp"
#include "engine/compile/programs/nvcc_line.hpp"

// How a program's host code comes to call runtime/hooks.

namespace wg::compile {

/// For the host compiler, so that the code announces its loads and stores. None if the line rules that out.
std::vector<std::string> hook_compile_flags(const NvccLine& line);

/// For the linker: sends library calls to the hooks of `runtime`, and tells it whether they see all of the host code.
std::vector<std::string> hook_link_flags(const LinkInputs& inputs, const std::filesystem::path& runtime);

}  // namespace wg::compile
