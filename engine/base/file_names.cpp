#include "engine/base/file_names.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "engine/base/error.hpp"
#include "engine/base/paths.hpp"

namespace wg {

std::string lower_case_extension(const std::filesystem::path& path) {
  std::string extension = to_utf8(path.extension());
  std::ranges::transform(extension, extension.begin(), [](unsigned char c) { return std::tolower(c); });
  return extension;
}

bool is_source_code(const std::filesystem::path& path) {
  constexpr auto kSources = std::to_array<std::string_view>({".cu", ".cuh", ".c", ".cc", ".cpp", ".cxx", ".h", ".hpp"});
  return std::ranges::count(kSources, lower_case_extension(path)) != 0;
}

bool is_python_script(const std::filesystem::path& path) { return lower_case_extension(path) == ".py"; }

void refuse_source(std::string_view option, const std::filesystem::path& path) {
  if (is_source_code(path) || is_python_script(path))
    fail("{} takes the name of a file to write, and {} is source code", option, to_utf8(path));
}

}  // namespace wg
