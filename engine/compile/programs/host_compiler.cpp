#include "engine/compile/programs/host_compiler.hpp"

#include <fmt/format.h>

#include <charconv>
#include <optional>
#include <vector>

#include "engine/base/paths.hpp"
#include "engine/compile/toolkit.hpp"

namespace wg::compile {
namespace {

namespace fs = std::filesystem;

constexpr int kOldestGcc = 11;  // It can leave out the hooks at a function's start and end.
constexpr int kNewestGcc = 15;  // By nvcc 13's manual.

bool is_usable_gcc(const fs::path& compiler) {
  constexpr std::string_view kVersion = "#define __GNUC__ ";  // Clang says 4.
  const std::string macros = run_process({{to_utf8(compiler), "-dM", "-E", "-x", "c++", "/dev/null"}}).output;
  const std::size_t at = macros.find(kVersion);
  int version = 0;
  if (at != std::string::npos) std::from_chars(&macros[at + kVersion.size()], macros.data() + macros.size(), version);
  return version >= kOldestGcc && version <= kNewestGcc;
}

std::optional<fs::path> compiler_at(const std::string& name) {
  if (name.find('/') == std::string::npos) return find_program(name);
  std::error_code missing;
  fs::path path = fs::absolute(to_path(name));
  if (fs::is_directory(path, missing)) path /= "g++";
  return fs::is_regular_file(path, missing) ? std::optional(path) : std::nullopt;
}

}  // namespace

fs::path host_compiler_of(const NvccLine& line) {
  const fs::path& own = toolkit().host_compiler;
  const std::optional<fs::path> named = line.host_compiler.empty() ? std::nullopt : compiler_at(line.host_compiler);
  std::error_code missing;
  if (!named || fs::equivalent(*named, own, missing)) return own;
  const bool survives_a_shell = to_utf8(*named).find_first_of("$`\"\\") == std::string::npos;  // nvcc uses one.
  return survives_a_shell && is_usable_gcc(*named) ? *named : own;
}

ProcessRequest nvidias_nvcc(const NvccLine& line) {
  std::vector<std::string> words{"-ccbin=" + to_utf8(host_compiler_of(line)),
                                 fmt::format("-arch=sm_{}", line.flags.target_name()),
                                 "-I" + to_utf8(toolkit().own_headers)};
  words.insert(words.end(), line.plain_words.begin(), line.plain_words.end());
  return toolkit().nvcc(words);
}

}  // namespace wg::compile
