#include "app/text/syntax.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "engine/base/file_names.hpp"
#include "engine/base/paths.hpp"

namespace wg::app {
namespace {

constexpr std::string_view kKeywords =
    " alignas asm auto break case catch class const const_cast constexpr continue decltype default delete do else enum"
    " extern false for goto if inline namespace new nullptr operator private public register reinterpret_cast return"
    " sizeof static static_assert static_cast struct switch template this throw true try typedef typename union using"
    " volatile while ";
constexpr std::string_view kTypes =
    " bool char dim double float half int long longlong short signed uchar uint ulong ulonglong unsigned ushort void ";
constexpr std::string_view kBuiltins = " blockDim blockIdx gridDim threadIdx warpSize ";
constexpr std::string_view kPythonKeywords =
    " False None True and as assert async await break class continue def del elif else except finally for from global "
    "if"
    " import in is lambda nonlocal not or pass raise return try while with yield ";
constexpr std::string_view kPythonTypes = " bfloat bool complex constexpr float int str uint ";
constexpr std::string_view kPythonModules = " cuda tl ";

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool listed(std::string_view list, std::string_view word) {
  return list.find(" " + std::string(word) + " ") != std::string_view::npos;
}

Syntax kind_of(std::string_view word) {
  if (word.starts_with('#') || listed(kKeywords, word)) return Syntax::Keyword;
  if (word.starts_with("__") || word.starts_with("atomic") || listed(kBuiltins, word)) return Syntax::Builtin;
  const std::string_view scalar = is_digit(word.back()) ? word.substr(0, word.size() - 1) : word;  // float4
  return word.ends_with("_t") || listed(kTypes, scalar) ? Syntax::Type : Syntax::Plain;
}

struct Token {
  Syntax kind = Syntax::Plain;
  std::size_t length = 1;
};

Token first_token(std::string_view text) {
  const auto until = [text](std::size_t place, std::size_t extra) {
    return place == std::string_view::npos ? text.size() : place + extra;
  };
  if (text.starts_with("//")) return {Syntax::Comment, until(text.find('\n'), 0)};
  if (text.starts_with("/*")) return {Syntax::Comment, until(text.find("*/", 2), 2)};
  std::size_t end = 1;
  if (text[0] == '"' || text[0] == '\'') {
    while (end < text.size() && text[end] != text[0] && text[end] != '\n') end += text[end] == '\\' ? 2 : 1;
    return {Syntax::String, std::min(end + 1, text.size())};
  }
  if (is_digit(text[0])) {
    while (end < text.size() && (in_word(text[end]) || text[end] == '.' || text[end] == '\'')) ++end;
    return {Syntax::Number, end};
  }
  if (!in_word(text[0]) && text[0] != '#') return {};
  while (end < text.size() && in_word(text[end])) ++end;
  return {kind_of(text.substr(0, end)), end};
}

/// `before` is all the text up to the word.
Syntax python_kind_of(std::string_view word, std::string_view before) {
  if (listed(kPythonKeywords, word)) return Syntax::Keyword;
  if (listed(kPythonTypes, word.substr(0, word.find_last_not_of("0123456789") + 1))) return Syntax::Type;
  const bool in_module = before.ends_with("tl.") || before.ends_with("cuda.");
  return in_module || listed(kPythonModules, word) ? Syntax::Builtin : Syntax::Plain;
}

Token python_token(std::string_view text, std::string_view before) {
  if (text[0] == '#') return {Syntax::Comment, std::min(text.find('\n'), text.size())};
  std::size_t end = 1;
  if (text.starts_with(R"(""")") || text.starts_with("'''")) {
    for (end = 3; end < text.size() && text.substr(end, 3) != text.substr(0, 3);) end += text[end] == '\\' ? 2 : 1;
    return {Syntax::String, std::min(end + 3, text.size())};
  }
  if (text[0] == '"' || text[0] == '\'') return first_token(text);
  const bool decorates = text[0] == '@' && text.size() > 1 && in_word(text[1]);
  if (!in_word(text[0]) && !decorates) return {};
  const bool has_dots = decorates || is_digit(text[0]);
  while (end < text.size() && (in_word(text[end]) || (has_dots && text[end] == '.'))) ++end;
  if (has_dots) return {decorates ? Syntax::Builtin : Syntax::Number, end};
  return {python_kind_of(text.substr(0, end), before), end};
}

std::vector<Syntax> classify_python(std::string_view text) {
  std::vector<Syntax> kinds;
  kinds.reserve(text.size());
  while (kinds.size() < text.size()) {
    const std::size_t begin = kinds.size();
    const Token token = python_token(text.substr(begin), text.substr(0, begin));
    kinds.insert(kinds.end(), token.length, token.kind);
    const std::string_view whole = text.substr(begin, token.length);
    if (token.kind != Syntax::String || whole.find("__global__ ") == std::string_view::npos) continue;
    const std::size_t first = whole.find_first_not_of(whole[0]);
    const std::vector<Syntax> code = classify_cuda(whole.substr(first, whole.find_last_not_of(whole[0]) + 1 - first));
    std::ranges::copy(code, &kinds[begin + first]);
  }
  return kinds;
}

}  // namespace

Language language_of(std::string_view path) {
  return lower_case_extension(to_path(path)) == ".py" ? Language::Python : Language::Cuda;
}

bool in_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

std::vector<Syntax> classify_cuda(std::string_view text) {
  std::vector<Syntax> kinds;
  kinds.reserve(text.size());
  while (kinds.size() < text.size()) {
    const Token token = first_token(text.substr(kinds.size()));
    kinds.insert(kinds.end(), token.length, token.kind);
  }
  return kinds;
}

std::vector<Syntax> classify(std::string_view text, Language language) {
  return language == Language::Python ? classify_python(text) : classify_cuda(text);
}

bool has_main(std::string_view source) {
  constexpr std::string_view kName = "main";
  const std::vector<Syntax> kinds = classify_cuda(source);
  for (std::size_t at = source.find(kName, 1); at != std::string_view::npos; at = source.find(kName, at + 1)) {
    const std::size_t next = source.find_first_not_of(" \t\n", at + kName.size());
    const bool is_code = kinds[at] != Syntax::Comment && kinds[at] != Syntax::String;
    const bool starts_word = std::isspace(static_cast<unsigned char>(source[at - 1])) != 0;
    if (is_code && starts_word && next != std::string_view::npos && source[next] == '(') return true;
  }
  return false;
}

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    lines.push_back(text.substr(0, end > 0 && text[end - 1] == '\r' ? end - 1 : end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

std::vector<std::string_view> quote_lines(const ptx::Program& program) {
  const std::vector<ptx::SourceLine>& places = program.module->lines;
  std::vector<std::string_view> quotes(places.size());
  for (const ptx::SourceFile& source : program.sources) {
    const std::vector<std::string_view> lines = split_lines(source.text);
    for (std::size_t id = 0; id < places.size(); ++id) {
      if (places[id].file != source.path || places[id].line - 1 >= lines.size()) continue;
      const std::string_view line = lines[places[id].line - 1];
      quotes[id] = line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
    }
  }
  return quotes;
}

std::string file_name(std::string_view path) { return to_utf8(to_path(path).filename()); }

}  // namespace wg::app
