#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/compile/compiler.hpp"

namespace wg::compile {

/// Our stand-in for PyTorch's headers.
std::filesystem::path pytorch_stand_in();

/// For each header of PyTorch or pybind11 that the job's files include, writes one below `folder` that leads to the
/// stand-in. Returns the flags that make a preprocessor look there last, or none if the job is no PyTorch extension.
std::vector<std::string> pytorch_flags(const Job& job, const Compiler& compiler, const std::filesystem::path& folder);

}  // namespace wg::compile
