#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/base/process.hpp"
#include "engine/compile/programs/link_inputs.hpp"
#include "engine/compile/programs/nvcc_line.hpp"

// Linking to our runtime. A function of NVIDIA's that it lacks ends the program when it is reached.

namespace wg::compile {

inline constexpr const char* kRuntimeLibrary = "libwarpglass_runtime.so";
inline constexpr const char* kMathLibraries = "libwarpglass_libraries.so";
/// Links to those two under NVIDIA's names, for dlopen.
inline constexpr const char* kStandInLibraries = "warpglass-toolkit";

/// Where those three are. Throws Error.
std::filesystem::path runtime_folder();

/// A command that links, with a gap where libraries go.
struct LinkCommand {
  std::vector<std::string> before;  ///< The program first.
  std::vector<std::string> after;
  bool is_compiler = false;  ///< So the linker's flags need -Xlinker.
  LinkInputs inputs;
};

ProcessResult link_to_runtime(const LinkCommand& command);

/// nvcc's own link step. Throws Error.
void link_program(const NvccLine& line, const std::vector<std::filesystem::path>& objects);

}  // namespace wg::compile
