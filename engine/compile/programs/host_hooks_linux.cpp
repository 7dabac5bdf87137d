#include <algorithm>
#include <array>
#include <set>
#include <sstream>

#include "engine/compile/programs/host_hooks.hpp"
#include "engine/compile/toolkit.hpp"

namespace wg::compile {
namespace {

namespace fs = std::filesystem;

/// These have no hook, and can pass a buffer on to code that is not seen.
constexpr auto kUnseenReaders = std::to_array<std::string_view>(
    {"dlopen", "mmap", "mmap64", "pwrite", "pwrite64", "writev", "send", "sendto", "sendmsg", "fwrite_unlocked"});

struct Symbol {
  std::string file;  ///< With the member, for an archive.
  std::string name;
  char type = 0;  ///< As nm has it.
};

std::vector<Symbol> symbols_of(const std::vector<fs::path>& files, const char* which) {
  ProcessRequest command{{toolkit().binary_tool("nm"), "--portability", "--print-file-name", which, "--"}};
  command.arguments.insert(command.arguments.end(), files.begin(), files.end());
  std::istringstream rows(run_process(command).output);
  std::vector<Symbol> symbols;
  for (std::string row; std::getline(rows, row);) {
    const std::size_t colon = row.rfind(": ");
    if (colon == std::string::npos) continue;
    Symbol& symbol = symbols.emplace_back(row.substr(0, colon));
    std::istringstream(row.substr(colon + 1)) >> symbol.name >> symbol.type;
  }
  return symbols;
}

bool is_all_seen(const LinkInputs& inputs) {
  if (inputs.makes_library || inputs.has_other_libraries || !inputs.shared_libraries.empty()) return false;
  std::vector<fs::path> files = inputs.objects;
  files.insert(files.end(), inputs.archives.begin(), inputs.archives.end());
  std::set<std::string> with_code;
  std::set<std::string> with_hooks;
  for (const Symbol& symbol : symbols_of(files, "--extern-only")) {
    if (symbol.type == 'U' && (std::ranges::count(kUnseenReaders, symbol.name) != 0 || symbol.name.starts_with("MPI_")))
      return false;
    if (symbol.type == 'T' || symbol.type == 'W') with_code.insert(symbol.file);
    if (symbol.name == "__tsan_init") with_hooks.insert(symbol.file);
  }
  return std::ranges::includes(with_hooks, with_code);
}

}  // namespace

std::vector<std::string> hook_compile_flags(const NvccLine& line) {
  const auto is_own_sanitizer = [](const std::string& flag) { return flag.starts_with("-fsanitize="); };
  if (!line.hooks_host_code || std::ranges::any_of(line.host_flags, is_own_sanitizer)) return {};
  return {// The runtime stands in for ThreadSanitizer's library, but only for the calls that the compiler adds.
          "-fsanitize=thread", "--param=tsan-instrument-func-entry-exit=0", "-U__SANITIZE_THREAD__", "-Wno-tsan",
          "-fno-lto",
          // These stay calls, which have hooks.
          "-mstringop-strategy=libcall", "-fno-builtin-memcpy", "-fno-builtin-memmove", "-fno-builtin-memset",
          "-fno-builtin-memcmp", "-fno-builtin-strcmp", "-fno-builtin-strncmp", "-fno-builtin-sprintf",
          "-fno-builtin-snprintf"};
}

std::vector<std::string> hook_link_flags(const LinkInputs& inputs, const fs::path& runtime) {
  constexpr std::string_view kPrefix = "__wrap_";
  std::vector<std::string> flags;
  for (const Symbol& symbol : symbols_of({runtime}, "--dynamic")) {
    if (symbol.name.starts_with(kPrefix)) flags.push_back("--wrap=" + symbol.name.substr(kPrefix.size()));
  }
  if (is_all_seen(inputs)) flags.emplace_back("--defsym=__warpglassHostCodeIsSeen=1");
  return flags;
}

}  // namespace wg::compile
