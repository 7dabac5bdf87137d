#include "engine/compile/diagnostics.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

#include "engine/base/paths.hpp"
#include "engine/compile/removed.hpp"

namespace wg::compile {
namespace {

struct Advice {
  std::string_view sign;
  std::string_view text;
};

constexpr std::string_view kPytorch =
    "Warpglass stands in for PyTorch's headers, and has only their common parts. This file may use another.";

constexpr auto kAdvice = std::to_array<Advice>({
    {"fatal error: helper_",
     "The helper_*.h headers belong to NVIDIA's samples, not to the toolkit. Get github.com/NVIDIA/cuda-samples and "
     "add -I with the path of its Common folder."},
    {"Warpglass does not have",  // From include/warpglass_lacking.
     "If the errors are about that library's names, the program needs a real CUDA installation and a GPU."},
    {"at::Tensor", kPytorch},
    {"namespace \"torch", kPytorch},
    {"namespace \"at\"", kPytorch},
    {"namespace \"c10", kPytorch},
});

/// Takes a number from the end of `text`, with the mark before it.
std::optional<std::uint32_t> take_number(std::string_view& text, char mark) {
  const std::size_t at = text.rfind(mark);
  const char* const end = text.data() + text.size();
  std::uint32_t number = 0;
  if (at == std::string_view::npos || at + 1 == text.size() || std::from_chars(&text[at + 1], end, number).ptr != end) {
    return std::nullopt;
  }
  text = text.substr(0, at);
  return number;
}

/// NVIDIA's compilers write "file(3): error: text", and the preprocessor "file:3:10: fatal error: text".
std::optional<Diagnostic> read_diagnostic(std::string_view line) {
  for (const std::string_view kind : {": error", ": fatal error", ": catastrophic error", ": Error", ": warning"}) {
    const std::size_t at = line.find(kind);
    const std::size_t message = at == std::string_view::npos ? at : line.find(": ", at + 1);
    if (message == std::string_view::npos) continue;
    std::string_view place = line.substr(0, at);
    std::optional<std::uint32_t> number;
    if (place.ends_with(')')) {
      place.remove_suffix(1);
      number = take_number(place, '(');
    } else if (const auto last = take_number(place, ':')) {
      number = take_number(place, ':').value_or(*last);
    }
    if (number)
      return Diagnostic{kind != ": warning", std::string(place), *number, std::string(line.substr(message + 2))};
  }
  return std::nullopt;
}

}  // namespace

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
}

std::string with_shown_path(std::string log, const std::filesystem::path& path, const std::string& shown) {
  replace_all(log, to_utf8(path), shown);
  replace_all(log, "_/_/_/_.cu", shown);
  return log;
}

CompileError error_from_log(std::string log, const std::filesystem::path& path, const std::string& shown) {
  log = with_shown_path(std::move(log), path, shown);
  std::vector<Diagnostic> diagnostics;
  for (std::string_view rest = log; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    if (auto found = read_diagnostic(line)) diagnostics.push_back(std::move(*found));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  }
  log.erase(log.find_last_not_of('\n') + 1);
  if (std::ranges::none_of(diagnostics, &Diagnostic::is_error)) diagnostics.push_back({true, shown, 0, log});
  for (const Advice& advice : kAdvice) {
    if (log.find(advice.sign) != std::string::npos && !log.ends_with(advice.text)) log.append("\n").append(advice.text);
  }
  log += advice_on_removed(diagnostics);
  return {log, std::move(diagnostics)};
}

}  // namespace wg::compile
