#include "app/views/editor/text_edits.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <array>
#include <ranges>

namespace wg::app {
namespace {

/// Every `step`th letter from `first` to `last` is a capital, and its small letter is `offset` further on.
struct Capitals {
  unsigned first;
  unsigned last;
  unsigned step;
  unsigned offset;
};

// The C library knows these only in some locales. Both letters of each pair have the same length in UTF-8.
// clang-format off
constexpr auto kCapitals = std::to_array<Capitals>({
    {U'A', U'Z', 1, 32}, {U'À', U'Ö', 1, 32}, {U'Ø', U'Þ', 1, 32}, {U'Ā', U'Į', 2, 1}, {U'Ĺ', U'Ň', 2, 1},
    {U'Ŋ', U'Ŷ', 2, 1}, {U'Ź', U'Ž', 2, 1}, {U'Ơ', U'Ơ', 1, 1}, {U'Ư', U'Ư', 1, 1}, {U'Ș', U'Ț', 2, 1},
    {U'Ạ', U'Ỹ', 2, 1}, {U'Ά', U'Ά', 1, 38}, {U'Έ', U'Ί', 1, 37}, {U'Ό', U'Ό', 1, 64}, {U'Ύ', U'Ώ', 1, 63},
    {U'Α', U'Ϋ', 1, 32}, {U'Ѐ', U'Џ', 1, 80}, {U'А', U'Я', 1, 32}, {U'Ґ', U'Ҿ', 2, 1},
});
// clang-format on

std::string in_small_letters(std::string_view text) {
  std::string small(text);
  for (std::size_t at = 0, length = 0; at < text.size(); at += length) {
    unsigned letter = 0;
    length = ImTextCharFromUtf8(&letter, text.data() + at, text.data() + text.size());
    const auto row = std::ranges::find_if(kCapitals, [&](const Capitals& it) {
      return letter >= it.first && letter <= it.last && (letter - it.first) % it.step == 0;
    });
    if (row == kCapitals.end()) continue;
    std::array<char, 5> bytes{};
    ImTextCharToUtf8(bytes.data(), letter + row->offset);
    small.replace(at, length, bytes.data(), length);
  }
  return small;
}

/// The indentation of each line that the selection touches and that is not blank.
std::vector<TextRange> indents_in(std::string_view text, TextRange selection) {
  // A selection that ends at the start of a line has nothing of that line.
  const std::size_t last = selection.end > selection.begin ? selection.end - 1 : selection.end;
  std::vector<TextRange> indents;
  for (std::size_t begin = line_start(text, selection.begin), end = 0; begin <= last; begin = end + 1) {
    end = std::min(text.find('\n', begin), text.size());
    const std::size_t code = text.find_first_not_of(" \t", begin);
    if (code < end) indents.push_back({begin, code});
  }
  return indents;
}

/// The selection stays on its letters.
void splice(EditedText& edited, std::size_t at, std::size_t removed, std::string_view added) {
  edited.text.replace(at, removed, added);
  for (std::size_t* place : {&edited.selection.begin, &edited.selection.end}) {
    if (*place > at) *place = std::max(*place, at + removed) - removed + added.size();
  }
}

}  // namespace

std::size_t line_start(std::string_view text, std::size_t place) { return text.substr(0, place).rfind('\n') + 1; }

std::vector<TextRange> find_all(std::string_view text, std::string_view wanted, bool match_case) {
  if (wanted.empty()) return {};
  if (!match_case) return find_all(in_small_letters(text), in_small_letters(wanted), true);
  std::vector<TextRange> found;
  for (std::size_t at = text.find(wanted); at != std::string_view::npos; at = text.find(wanted, at + wanted.size())) {
    found.push_back({at, at + wanted.size()});
  }
  return found;
}

EditedText replace_ranges(std::string_view text, std::span<const TextRange> ranges, std::string_view other) {
  EditedText edited;
  std::size_t done = 0;
  for (const TextRange range : ranges) {
    edited.text.append(text.substr(done, range.begin - done)).append(other);
    done = range.end;
  }
  edited.selection = {edited.text.size(), edited.text.size()};
  edited.text.append(text.substr(done));
  return edited;
}

EditedText toggle_comment(std::string_view text, TextRange selection, std::string_view mark) {
  const std::string spaced = std::string(mark) + ' ';
  const std::vector<TextRange> indents = indents_in(text, selection);
  std::size_t column = text.size();
  bool all_comments = true;
  for (const TextRange indent : indents) {
    column = std::min(column, indent.end - indent.begin);
    all_comments &= text.substr(indent.end).starts_with(mark);
  }
  EditedText edited{std::string(text), selection};
  for (const TextRange indent : indents | std::views::reverse) {
    if (all_comments) {
      splice(edited, indent.end, text.substr(indent.end).starts_with(spaced) ? spaced.size() : mark.size(), "");
    } else {
      splice(edited, indent.begin + column, 0, spaced);
    }
  }
  return edited;
}

}  // namespace wg::app
