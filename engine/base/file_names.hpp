#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace wg {

/// ".png" for "Photo.PNG".
std::string lower_case_extension(const std::filesystem::path& path);

/// By its extension: CUDA, C or C++.
bool is_source_code(const std::filesystem::path& path);

bool is_python_script(const std::filesystem::path& path);

/// Throws Error if `option` would write to source code, as in `exec --report main.cu util.cu` with the name left out.
void refuse_source(std::string_view option, const std::filesystem::path& path);

}  // namespace wg
