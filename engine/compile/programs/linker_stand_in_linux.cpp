#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <ranges>
#include <string_view>

#include "engine/base/error.hpp"
#include "engine/base/files.hpp"
#include "engine/compile/programs/link.hpp"
#include "engine/compile/programs/stand_in_toolkit.hpp"

namespace wg::compile {
namespace {

namespace fs = std::filesystem;

/// The compiler found us in COMPILER_PATH, and has added its own folders to that.
std::string real_linker(const std::string& name) {
  const char* const list = std::getenv("COMPILER_PATH");
  for (const auto part : std::views::split(std::string_view(list != nullptr ? list : ""), ':')) {
    const fs::path folder(part.begin(), part.end());
    std::error_code missing;
    if (fs::is_regular_file(folder / name, missing) && !is_stand_in_toolkit(folder / "..")) return folder / name;
  }
  return name;
}

std::vector<std::string> with_response_files(const std::vector<std::string>& words) {
  std::vector<std::string> all;
  for (const std::string& word : words) {
    std::error_code missing;
    if (word.starts_with('@') && fs::is_regular_file(word.substr(1), missing)) {
      for (std::string& each : unquoted_words(read_file(word.substr(1)))) all.push_back(std::move(each));
    } else {
      all.push_back(word);
    }
  }
  return all;
}

/// The names of the libraries that a library needs come early in its file.
bool needs_runtime(const fs::path& library) {
  std::string start(std::size_t{4} << 20, '\0');
  start.resize(std::ifstream(library, std::ios::binary).read(start.data(), std::ssize(start)).gcount());
  return start.find(kRuntimeLibrary) != std::string::npos;
}

}  // namespace

ProcessResult stand_in_for_linker(const std::vector<std::string>& words) {
  if (words.empty()) fail("name a linker");
  ProcessRequest unchanged{.arguments = words, .capture = false};
  unchanged.arguments.front() = real_linker(words.front());
  std::vector<std::string> all = with_response_files(unchanged.arguments);
  const bool is_nvccs = std::ranges::count(all, (runtime_folder() / kRuntimeLibrary).string()) != 0;
  const bool names_cuda = drop_nvidia_libraries(all);
  const LinkInputs inputs = read_link_inputs(all);
  if (is_nvccs || (!names_cuda && std::ranges::none_of(inputs.shared_libraries, needs_runtime)))
    return run_process(unchanged);

  std::erase(all, "-lstdc++");  // The runtime brings one.
  const auto gap = std::ranges::find_if(
      all, [](const std::string& word) { return word.ends_with("/crtend.o") || word.ends_with("/crtendS.o"); });
  return link_to_runtime({.before = {all.begin(), gap}, .after = {gap, all.end()}, .inputs = inputs});
}

}  // namespace wg::compile
