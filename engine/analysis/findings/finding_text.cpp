#include "engine/analysis/findings/finding_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "engine/analysis/findings/phrases.hpp"

namespace wg::analysis {
namespace {

/// Blanks as wide as the text: tabs stay, and a character of several bytes takes one place.
std::string blanks_under(std::string_view text) {
  std::string blanks;
  for (char c : text) {
    if ((c & 0xC0) != 0x80) blanks += c == '\t' ? '\t' : ' ';
  }
  return blanks;
}

void quote(std::string& out, const ptx::SourceLine& place, std::uint32_t column,
           std::span<const ptx::SourceFile> sources) {
  const std::string_view text = text_of_line(sources, place);
  if (text.empty()) return;
  fmt::format_to(std::back_inserter(out), "{:5} | {}\n", place.line, text);
  if (column == 0 || column > text.size() || text[column - 1] == ' ') return;
  fmt::format_to(std::back_inserter(out), "      | {}^\n", blanks_under(text.substr(0, column - 1)));
}

}  // namespace

std::string kind_in_words(FindingKind kind) {
  if (kind == FindingKind::FirstNan) return "first NaN or infinity";
  std::string words(name_of(kind));
  std::ranges::replace(words, '-', ' ');
  return words;
}

std::string cost_in_words(const Finding& hint) {
  if (!(hint.cost >= 1 && hint.cost < 1e18)) return "";
  const double unit = std::pow(10, std::max(0.0, std::floor(std::log10(hint.cost)) - 1));
  return "wastes about " + counted(static_cast<std::uint64_t>(std::round(hint.cost / unit) * unit), "SM cycle");
}

std::vector<std::string_view> split_at_code(std::string_view words) {
  if (std::ranges::count(words, '`') % 2 != 0) return {words};
  std::vector<std::string_view> parts;
  for (std::size_t tick = 0; (tick = words.find('`')) != std::string_view::npos; words.remove_prefix(tick + 1)) {
    parts.push_back(words.substr(0, tick));
  }
  parts.push_back(words);
  return parts;
}

std::string format_finding(const Finding& finding, std::span<const ptx::SourceFile> sources) {
  std::string out = finding.place.file.empty() ? "" : fmt::format("{}:{}: ", finding.place.file, finding.place.line);
  out += fmt::format("{}: {}\n", kind_in_words(finding.kind), finding.message);
  quote(out, finding.place, finding.column, sources);
  for (const ptx::SourceLine& related : finding.related) {
    if (related == finding.place) continue;
    if (related.file != finding.place.file) out += fmt::format("  and in {}:\n", related.file);
    quote(out, related, 0, sources);
  }
  if (!finding.advice.empty()) out += fmt::format("  {}\n", finding.advice);
  if (const std::string cost = cost_in_words(finding); !cost.empty())
    out += fmt::format("  This {} (modelled).\n", cost);
  return out;
}

}  // namespace wg::analysis
