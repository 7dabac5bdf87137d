#include "app/text/listing.hpp"

#include <algorithm>
#include <climits>

#include "app/text/file_text.hpp"

namespace wg::app {
namespace {

constexpr std::size_t kTabWidth = 4;
constexpr std::size_t kHangingIndent = 4;
/// Kept free beside a line that may branch, for its branch efficiency.
constexpr std::size_t kBranchColumns = 5;
constexpr std::size_t kFewestColumns = 16;

bool continues_character(char c) { return (static_cast<unsigned char>(c) & 0xC0) == 0x80; }

/// From U+3000 to U+DFFF lie the Chinese, Japanese and Korean scripts, which take two columns.
bool begins_wide_character(char c) {
  return static_cast<unsigned char>(c) >= 0xE3 && static_cast<unsigned char>(c) <= 0xED;
}

/// How ill a break after `before` reads: least after an assignment, a comma or a condition, more within brackets.
int cost_of_break(std::string_view before) {
  const auto count = [&](char c) { return static_cast<int>(std::ranges::count(before, c)); };
  const bool in_launch = before.find("<<<") != std::string_view::npos && before.find(">>>") == std::string_view::npos;
  const int depth = count('(') + count('[') - count(')') - count(']') + (in_launch ? 2 : 0);
  const bool parts = std::string_view(",;=&|?:").find(before.back()) != std::string_view::npos;
  const bool sums = before.ends_with('+') || before.ends_with('-') || before.ends_with(')');
  return 2 * depth + (parts ? 0 : sums ? 3 : 5);
}

/// Cuts after a space where there is one, and never inside a character. Prose takes the last that fits.
std::size_t cut_of(std::string_view text, std::size_t room, bool prose) {
  std::size_t cut = 0;
  for (std::size_t columns = 0; cut < text.size() && columns < room; ++columns) {
    if (begins_wide_character(text[cut])) ++columns;
    for (++cut; cut < text.size() && continues_character(text[cut]);) ++cut;
  }
  if (cut == text.size()) return cut;
  std::size_t best = cut;
  int least = INT_MAX;
  for (std::size_t at = std::max(cut / 4, text.find_first_not_of(' ')); at < cut; ++at) {
    if (text[at] == ' ' || text[at + 1] != ' ') continue;
    const int cost = prose ? 0 : cost_of_break(text.substr(0, at + 1));
    if (cost > least) continue;
    least = cost;
    best = at + 2;
  }
  return best;
}

bool may_branch(const Listing::Row& row) {
  const auto has = [&row](std::string_view word) { return row.text.find(word) != std::string::npos; };
  const bool opens_suite = row.text.ends_with(':') && (has("if ") || has("for ") || has("while "));
  return row.note == nullptr && (has("if (") || has("for (") || has("while (") || has(" ? ") || opens_suite);
}

/// A line that is pushed far right to line up with the one above gives that up before it wraps.
void drop_alignment(Listing::Row& row, std::size_t columns) {
  constexpr std::size_t kDeepest = 12;
  const std::size_t margin = row.text.find_first_not_of(' ');
  if (row.text.size() <= columns || margin == std::string::npos || margin <= kDeepest) return;
  const std::size_t dropped = std::min(row.text.size() - columns, margin - kDeepest / 2);
  row.text.erase(0, dropped);
  row.kinds.erase(row.kinds.begin(), row.kinds.begin() + static_cast<std::ptrdiff_t>(dropped));
}

void add_rows(Listing& listing, const Listing::Row& whole, std::size_t columns) {
  const std::size_t margin = std::min(whole.text.find_first_not_of(' '), columns / 4);
  const bool prose = whole.note != nullptr || (!whole.kinds.empty() && whole.kinds.back() == Syntax::Comment);
  std::size_t begin = 0;
  do {
    const std::size_t indent = begin == 0 || whole.note != nullptr ? 0 : margin + kHangingIndent;
    const std::size_t length = cut_of(std::string_view(whole.text).substr(begin),
                                      columns - indent - (begin == 0 && may_branch(whole) ? kBranchColumns : 0), prose);
    const auto kinds = whole.kinds.begin() + static_cast<std::ptrdiff_t>(begin);
    listing.rows.push_back({whole.line,
                            whole.continues || begin > 0,
                            whole.note,
                            indent,
                            whole.text.substr(begin, length),
                            {kinds, kinds + static_cast<std::ptrdiff_t>(length)}});
    begin = whole.text.find_first_not_of(' ', begin + length);
  } while (begin != std::string::npos);
}

}  // namespace

std::size_t Listing::row_of(std::uint32_t line) const {
  return std::ranges::lower_bound(rows, line, {}, &Row::line) - rows.begin();
}

Listing make_listing(std::string_view bytes, std::span<const LineNote> notes, std::size_t columns, Language language) {
  const std::string source = escape_bytes(bytes);
  columns = std::max(columns, kFewestColumns);
  const std::vector<Syntax> kinds = classify(source, language);
  Listing listing;
  std::uint32_t number = 0;
  for (const std::string_view line : split_lines(source)) {
    Listing::Row whole{.line = ++number};
    for (const char& c : line) {
      whole.text.append(c == '\t' ? kTabWidth - whole.text.size() % kTabWidth : 1, c == '\t' ? ' ' : c);
      whole.kinds.resize(whole.text.size(), kinds[&c - source.data()]);
    }
    drop_alignment(whole, columns);
    add_rows(listing, whole, columns);
    for (const LineNote& note : notes) {
      if (note.line != number) continue;
      Listing::Row row{number, true, &note, 0, note.text, std::vector<Syntax>(note.text.size())};
      std::ranges::replace(row.text, '\n', ' ');
      add_rows(listing, row, columns);
    }
  }
  return listing;
}

}  // namespace wg::app
