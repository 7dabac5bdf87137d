#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/base/paths.hpp"
#include "engine/base/process.hpp"
#include "engine/compile/programs/nvcc_line.hpp"

// A folder that looks like a CUDA toolkit to make and CMake. Its nvcc is ours, and its libraries are our runtime.

namespace wg::compile {

/// The command by which its `ld` comes back to us.
inline constexpr const char* kLinkerCommand = "link-step";
/// In that folder. It leads to the toolkit whose compiler we use.
inline constexpr const char* kRealToolkitLink = "libexec/nvidia";

inline bool is_stand_in_toolkit(const std::filesystem::path& root) {
  std::error_code missing;
  return std::filesystem::is_symlink(root / kRealToolkitLink, missing);
}

/// Holds one for each installation of Warpglass.
inline std::filesystem::path stand_in_toolkits() { return cache_directory() / "toolkits"; }

// These throw Error where no whole program can be built.

/// Makes the folder, or brings it up to date. Its path never changes, since CMake remembers it.
std::filesystem::path stand_in_toolkit();

/// Runs the command, or with none the user's shell, in an environment where that folder is the CUDA toolkit.
ProcessRequest in_stand_in_toolkit(const std::vector<std::string>& command);

/// What `ld` does there. `words` begin with the linker's name. A link with no CUDA in it is passed on unchanged.
ProcessResult stand_in_for_linker(const std::vector<std::string>& words);

/// For -v and --dryrun, in the form from which CMake learns a toolkit's folders and how it links.
std::string nvcc_steps(const NvccLine& line);

}  // namespace wg::compile
