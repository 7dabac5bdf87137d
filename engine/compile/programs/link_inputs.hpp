#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace wg::compile {

/// What the words of a link say, be they for a compiler or for the linker itself.
struct LinkInputs {
  std::vector<std::filesystem::path> objects;  ///< Without the compiler's own.
  std::vector<std::filesystem::path> archives;
  std::vector<std::filesystem::path> shared_libraries;  ///< Those that are named by a path, or lie in a folder of -L.
  bool has_other_libraries = false;                     ///< Some are not among these, and are not the system's own.
  bool makes_library = false;
  bool is_static = false;
};

LinkInputs read_link_inputs(const std::vector<std::string>& words);

/// Takes out the words that name NVIDIA's libraries. Returns whether there was one.
bool drop_nvidia_libraries(std::vector<std::string>& words);

}  // namespace wg::compile
