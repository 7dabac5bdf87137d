#include "engine/compile/programs/nvcc_actions.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <string>
#include <vector>

#include "engine/base/error.hpp"

namespace wg::compile::act {
namespace {

using Words = std::vector<std::string>;

/// A backslash keeps a comma in its part.
Words at_commas(std::string_view list) {
  Words parts(1);
  for (const char c : list) {
    if (c != ',') {
      parts.back() += c;
    } else if (parts.back().ends_with('\\')) {
      parts.back().back() = c;
    } else {
      parts.emplace_back();
    }
  }
  return parts;
}

/// Flags for another tool, with commas or spaces between them.
Words flags_in(std::string_view list) {
  Words flags;
  for (const std::string& part : at_commas(list)) {
    const bool passes_on = !flags.empty() && (flags.back().starts_with("-Wl") || flags.back().starts_with("-Wa,"));
    Words words = unquoted_words(part);
    if (passes_on && (flags.back() == "-Wl" || flags.back()[3] == ',') && !words.empty()) {
      flags.back() += "," + words.front();
      words.erase(words.begin());
    }
    flags.insert(flags.end(), words.begin(), words.end());
  }
  return flags;
}

bool begins_macro(std::string_view part) {
  const std::string_view name = part.substr(0, part.find('='));
  return !name.empty() && std::isdigit(static_cast<unsigned char>(name[0])) == 0 &&
         std::ranges::all_of(name, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
}

std::string name_of(const Given& given) { return given.word.substr(0, given.word.find('=') + 1); }

}  // namespace

void no_effect(NvccLine& /*line*/, const Given& /*given*/) {}
void to_nvcc(NvccLine& line, const Given& given) { line.flags.others.push_back(given.word); }
void to_host(NvccLine& line, const Given& given) { line.host_flags.push_back(given.word); }
void to_linker(NvccLine& line, const Given& given) { line.link_flags.push_back(given.word); }

void to_both(NvccLine& line, const Given& given) {
  to_nvcc(line, given);
  to_host(line, given);
}

void relocatable_objects(NvccLine& line, const Given& given) {
  goal<NvccLine::Goal::Objects>(line, given);
  to_nvcc(line, {"-rdc=true"});
}

void run_arguments(NvccLine& line, const Given& given) {
  for (const std::string& word : flags_in(given.value)) line.run_arguments.push_back(word);
}

void language(NvccLine& line, const Given& given) {
  if (given.value != "c" && given.value != "c++" && given.value != "cu")
    fail("-x takes c, c++ or cu, not \"{}\"", given.value);
  line.language = given.value;
}

void dependencies(NvccLine& line, const Given& /*given*/) { line.dependencies.wanted = true; }
void dependency_file(NvccLine& line, const Given& given) { line.dependencies.file = to_path(given.value); }
void dependency_target(NvccLine& line, const Given& given) { line.dependencies.target = given.value; }
void empty_rules(NvccLine& line, const Given& /*given*/) { line.dependencies.with_empty_rules = true; }

void paths(NvccLine& line, const Given& given) {
  std::error_code missing;
  const bool is_one = std::filesystem::exists(to_path(given.value), missing);
  for (const std::string& each : is_one ? Words{given.value} : at_commas(given.value))
    to_nvcc(line, {name_of(given) + each});
}

/// A comma that no name follows belongs to the value, as in -DSIZES=1,2.
void macros(NvccLine& line, const Given& given) {
  Words parts = at_commas(given.value);
  if (!std::all_of(parts.begin() + 1, parts.end(), begins_macro)) parts = {given.value};
  for (const std::string& each : parts) to_nvcc(line, {name_of(given) + each});
}

void default_stream(NvccLine& line, const Given& given) {
  if (given.value == "per-thread") return to_nvcc(line, {"-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1"});
  if (given.value != "legacy" && given.value != "null")
    fail("--default-stream takes legacy, null or per-thread, not \"{}\"", given.value);
}

void host_compiler(NvccLine& line, const Given& given) { line.host_compiler = given.value; }

void host_flags(NvccLine& line, const Given& given) {
  for (const std::string& flag : flags_in(given.value)) to_host(line, {flag});
}

void optimize(NvccLine& line, const Given& given) { to_host(line, {"-O" + given.value}); }

void no_exceptions(NvccLine& line, const Given& given) {
  to_nvcc(line, given);
  to_host(line, {"-fno-exceptions"});
}

/// The kinds that nvcc doesn't know are the host compiler's.
void warnings_as_errors(NvccLine& line, const Given& given) {
  constexpr auto kKinds =
      std::to_array<std::string_view>({"all-warnings", "cross-execution-space-call", "default-stream-launch", "reorder",
                                       "deprecated-declarations", "ext-lambda-captures-this", "missing-launch-bounds"});
  for (const std::string& kind : at_commas(given.value))
    (std::ranges::count(kKinds, kind) != 0 ? to_nvcc : to_host)(line, {"-Werror=" + kind});
}

void machine(NvccLine& /*line*/, const Given& given) {
  if (given.value != "64") fail("--machine takes only 64, not \"{}\"", given.value);
}

void libraries(NvccLine& line, const Given& given) {
  for (const std::string& name : at_commas(given.value)) to_linker(line, {"-l" + name});
}

void library_folders(NvccLine& line, const Given& given) {
  for (const std::string& folder : at_commas(given.value)) to_linker(line, {"-L" + folder});
}

void linker_flags(NvccLine& line, const Given& given) {
  for (const std::string& flag : flags_in(given.value))
    line.link_flags.insert(line.link_flags.end(), {"-Xlinker", flag});
}

void as_written(NvccLine& line, const Given& /*given*/) { line.mode = ptx::Mode::AsWritten; }

void most_registers(NvccLine& line, const Given& given) {
  const char* const last = given.value.data() + given.value.size();
  const auto [end, error] = std::from_chars(given.value.data(), last, line.most_registers);
  if (error != std::errc() || end != last) fail("-maxrregcount takes a whole number, not \"{}\"", given.value);
}

void ptxas_flags(NvccLine& line, const Given& given) {
  const Words flags = flags_in(given.value);
  for (auto flag = flags.begin(); flag != flags.end(); ++flag) {
    const std::size_t equals = flag->find('=');
    if (!flag->substr(0, equals).ends_with("-maxrregcount")) {
      line.ptxas_flags.push_back(*flag);
    } else {
      const bool follows = equals == std::string::npos && flag + 1 != flags.end();
      most_registers(line, {.value = follows ? *++flag : flag->substr(equals + 1)});
    }
  }
}

void resource_usage(NvccLine& line, const Given& /*given*/) { line.ptxas_flags.emplace_back("-v"); }

}  // namespace wg::compile::act
