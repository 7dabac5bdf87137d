#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// What the editor's commands do to UTF-8 text.
namespace wg::app {

/// In bytes.
struct TextRange {
  std::size_t begin = 0;
  std::size_t end = 0;
  bool operator==(const TextRange&) const = default;
};

struct EditedText {
  std::string text;
  TextRange selection;
};

/// In order, and without overlap. Case is known for Latin, Greek and Cyrillic letters.
std::vector<TextRange> find_all(std::string_view text, std::string_view wanted, bool match_case);

/// With `other` in place of each range. The cursor is after the last one.
EditedText replace_ranges(std::string_view text, std::span<const TextRange> ranges, std::string_view other);

/// Puts `mark` before each line that the selection touches, or takes it away if they all have it. Blank lines stay.
EditedText toggle_comment(std::string_view text, TextRange selection, std::string_view mark = "//");

/// Where the line that holds `place` starts.
std::size_t line_start(std::string_view text, std::size_t place);

}  // namespace wg::app
