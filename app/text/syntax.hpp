#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/ptx/program.hpp"

namespace wg::app {

enum class Syntax : std::uint8_t { Plain, Keyword, Type, Builtin, Number, String, Comment };

enum class Language : std::uint8_t { Cuda, Python };

/// By the file's extension.
Language language_of(std::string_view path);

/// Whether it can be part of a name.
bool in_word(char c);

/// The kind of each byte of CUDA C++ text, which may be unfinished or wrong.
std::vector<Syntax> classify_cuda(std::string_view text);
/// Likewise. In Python, a string that holds a `__global__` function is taken as CUDA C++.
std::vector<Syntax> classify(std::string_view text, Language language);

/// Whether the text defines `main`, outside comments and strings.
bool has_main(std::string_view source);

/// Without their line ends. A last line end does not start a new line.
std::vector<std::string_view> split_lines(std::string_view text);

/// Source lines by LineId, without their indentation. They point into `program`.
std::vector<std::string_view> quote_lines(const ptx::Program& program);

/// "add.cu" for any path to it.
std::string file_name(std::string_view path);

}  // namespace wg::app
