#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/base/process.hpp"

namespace wg::app {

/// A Python script, as `exec` is given it.
struct Script {
  std::filesystem::path file;
  std::vector<std::string> import_folders;  ///< From -I.
};

/// Whether `exec`'s words, without its own options, name a script.
bool names_script(const std::vector<std::string>& words);
/// Throws Error for a second file, for nvcc's flags and for a file that cannot be read.
Script read_script_line(const std::vector<std::string>& words);

/// Starts the interpreter with our package, which runs the script. Throws Error where that cannot work.
ProcessRequest interpreter_for(const Script& script);

}  // namespace wg::app
