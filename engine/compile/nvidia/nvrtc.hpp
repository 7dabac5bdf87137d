#pragma once

#include <string>
#include <string_view>

#include "engine/base/shared_library.hpp"
#include "engine/compile/compiler.hpp"

namespace wg::compile {

/// Fast, but knows no host headers or host code.
Output run_nvrtc(const Job& job);

/// The toolkit's own NVRTC, opened by its path, since ours has the same name.
const SharedLibrary& nvrtc_13_library();
/// Without this option, it opens whichever libcuda it finds, and starts it.
inline constexpr const char* kNvrtcWithoutDriver = "--no-cache";

/// What it uses besides the toolkit, for Compiler::identity and Compiler::is_user_file.
std::string nvrtc_identity();
bool is_nvrtc_header(std::string_view path);

}  // namespace wg::compile
