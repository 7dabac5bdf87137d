#pragma once

#include <span>
#include <string_view>

// The libraries of a CUDA toolkit. Our runtime takes the place of them all, also of those whose functions it lacks.

namespace wg::compile {

/// As after -l. Each may also end in _static.
std::span<const std::string_view> nvidia_libraries();

/// For a word of a link line: -lNAME, or the library's file.
bool names_nvidia_library(std::string_view word);

bool is_nvidia_function(std::string_view symbol);

}  // namespace wg::compile
