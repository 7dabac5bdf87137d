#include "engine/compile/programs/nvcc_line.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <optional>
#include <ranges>
#include <utility>

#include "engine/base/file_names.hpp"
#include "engine/base/files.hpp"
#include "engine/base/paths.hpp"
#include "engine/compile/flag_reader.hpp"
#include "engine/compile/programs/nvcc_options.hpp"

namespace wg::compile {
namespace {

/// NVIDIA's nvcc wants -Xcompiler before these. People forget it.
constexpr auto kCommonHostFlags = std::to_array<std::string_view>({"-pthread", "-fopenmp", "-fPIC", "-Wall"});
/// CUDA 13 refuses the old targets that these name, and our choice of a host compiler comes first.
constexpr auto kReplacedOptions = std::to_array<std::string_view>({"arch", "code", "gencode", "ccbin"});
constexpr int kDeepestOptionsFile = 15;

/// An option with its value, or with no option an input or an unknown word.
struct ReadOption {
  const NvccOption* option = nullptr;
  std::string value;
};

const NvccOption* option_named(std::string_view name) {
  for (const NvccOption& option : nvcc_options()) {
    if (name.starts_with("--") ? name.substr(2) == option.long_name : name.substr(1) == option.short_name)
      return &option;
  }
  return nullptr;
}

ReadOption read_option(FlagReader& words) {
  const std::string word = words.take();
  if (!word.starts_with('-')) return {nullptr, word};
  const std::size_t equals = word.find('=');
  if (const NvccOption* option = option_named(word.substr(0, equals))) {
    if (option->action == nullptr) fail("nvcc's option {} is refused: {}", word.substr(0, equals), option->refusal);
    if (option->takes == NvccOption::Takes::Nothing)
      return equals == std::string::npos ? ReadOption{option} : ReadOption{nullptr, word};
    if (equals != std::string::npos) return {option, word.substr(equals + 1)};
    if (words.done()) fail("the flag {} needs a value", word);
    return {option, words.take()};
  }
  const NvccOption* letter = option_named(word.substr(0, 2));
  if (letter != nullptr && letter->takes == NvccOption::Takes::Joined) return {letter, word.substr(2)};
  return {nullptr, word};
}

void read_options(const std::vector<std::string>& all, std::vector<ReadOption>& options, int depth) {
  for (FlagReader words(all); !words.done();) {
    ReadOption read = read_option(words);
    if (read.option == nullptr || read.option->short_name != "optf") {
      options.push_back(std::move(read));
      continue;
    }
    if (depth == kDeepestOptionsFile) fail("the options file {} includes itself", read.value);
    for (const auto name : std::views::split(read.value, ','))
      read_options(unquoted_words(read_file(to_path({name.begin(), name.end()}))), options, depth + 1);
  }
}

/// Where an unknown option goes, or null if the line allows none.
std::vector<std::string>* forwarded_flags(const std::vector<ReadOption>& options, NvccLine& line) {
  const auto has = [&](std::string_view name) {
    return std::ranges::any_of(options, [&](const ReadOption& read) { return read.option == option_named(name); });
  };
  if (has("-forward-unknown-to-host-compiler") || has("-forward-unknown-opts")) return &line.host_flags;
  return has("-forward-unknown-to-host-linker") ? &line.link_flags : nullptr;
}

}  // namespace

NvccLine read_nvcc_line(const std::vector<std::string>& words) {
  std::vector<ReadOption> options;
  read_options(words, options, 0);
  NvccLine line;
  std::vector<std::string>* const forwarded = forwarded_flags(options, line);
  for (const auto& [option, value] : options) {
    if (option != nullptr) {
      const bool has_value = option->takes != NvccOption::Takes::Nothing;
      const std::string word = fmt::format("-{}{}{}", option->short_name, has_value ? "=" : "", value);
      option->action(line, {word, value});
      if (std::ranges::count(kReplacedOptions, option->short_name) == 0) line.plain_words.push_back(word);
    } else if (!value.starts_with('-')) {
      line.inputs.push_back(to_path(value));
      line.plain_words.push_back(value);
    } else if (std::ranges::count(kCommonHostFlags, value) != 0) {
      line.host_flags.push_back(value);
      line.plain_words.push_back("-Xcompiler=" + value);
    } else if (forwarded != nullptr) {
      forwarded->push_back(value);
      line.plain_words.push_back(value);
    } else {
      fail("nvcc has no option {0}. If it is for the host compiler, write -Xcompiler {0}", value);
    }
  }
  if (line.makes_device_code() && std::ranges::count(line.inputs, ".ptx", lower_case_extension) != 0)
    line.goal = NvccLine::Goal::Other;
  line.flags = sort_flags(line.flags.others);
  return line;
}

std::vector<std::string> with_nvcc_variables(const std::vector<std::string>& words) {
  const auto words_in = [](const char* variable) {
    const char* text = std::getenv(variable);
    return unquoted_words(text != nullptr ? text : "");
  };
  std::vector<std::string> all = words_in("NVCC_PREPEND_FLAGS");
  if (const char* compiler = std::getenv("NVCC_CCBIN")) all.insert(all.begin(), {"-ccbin", compiler});
  all.insert(all.end(), words.begin(), words.end());
  for (std::string& word : words_in("NVCC_APPEND_FLAGS")) all.push_back(std::move(word));
  return all;
}

std::vector<std::string> unquoted_words(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::vector<std::string> words;
  bool inside = false;
  char quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    const bool separates = quote == 0 && std::isspace(static_cast<unsigned char>(c)) != 0;
    if (!std::exchange(inside, !separates) && !separates) words.emplace_back();
    if (c == '\\' && quote != '\'' && at + 1 < text.size()) {
      words.back() += text[++at];
    } else if (quote != 0 ? c == quote : c == '"' || c == '\'') {
      quote = quote != 0 ? '\0' : c;
    } else if (!separates) {
      words.back() += c;
    }
  }
  return words;
}

}  // namespace wg::compile
