#include "engine/compile/programs/link_inputs.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "engine/base/paths.hpp"
#include "engine/compile/programs/nvidia_libraries.hpp"

namespace wg::compile {
namespace {

namespace fs = std::filesystem;

/// These use a program's buffers through functions that have a hook, or hardly ever.
constexpr auto kSystemLibraries = std::to_array<std::string_view>(
    {"c", "m", "dl", "rt", "pthread", "stdc++", "stdc++fs", "gomp", "atomic", "gcc", "gcc_s", "gcc_eh"});
constexpr auto kStartFiles = std::to_array<std::string_view>(
    {"crt1.o", "Scrt1.o", "gcrt1.o", "crti.o", "crtn.o", "crtbegin.o", "crtbeginS.o", "crtend.o", "crtendS.o"});
/// The word after one of these is no input, though it may look like one.
constexpr auto kBeforeOtherFiles =
    std::to_array<std::string_view>({"-o", "-soname", "-h", "-plugin", "-dynamic-linker", "-rpath", "-rpath-link"});

bool is_an_input(const std::vector<std::string>& words, std::size_t at) {
  if (at != 0 && words[at - 1] == "-Xlinker") --at;
  return at == 0 || std::ranges::count(kBeforeOtherFiles, words[at - 1]) == 0;
}

void add_input(const fs::path& file, LinkInputs& inputs) {
  const std::string name = to_utf8(file.filename());
  if (name.ends_with(".a")) {
    inputs.archives.push_back(file);
  } else if (name.ends_with(".so") || name.find(".so.") != std::string::npos) {
    inputs.shared_libraries.push_back(file);
  } else if ((name.ends_with(".o") || name.ends_with(".obj")) && std::ranges::count(kStartFiles, name) == 0) {
    inputs.objects.push_back(file);
  }
}

void add_library(const std::string& name, const std::vector<fs::path>& folders, LinkInputs& inputs) {
  if (std::ranges::count(kSystemLibraries, name) != 0) return;
  for (const fs::path& folder : folders) {
    for (const char* ending : {".so", ".a"}) {
      std::error_code missing;
      const fs::path file = folder / to_path(name.starts_with(':') ? name.substr(1) : "lib" + name + ending);
      if (fs::exists(file, missing)) return add_input(file, inputs);
    }
  }
  inputs.has_other_libraries = true;
}

}  // namespace

LinkInputs read_link_inputs(const std::vector<std::string>& words) {
  LinkInputs inputs;
  std::vector<fs::path> folders;
  std::vector<std::string> libraries;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string& word = words[at];
    inputs.makes_library |= word == "-shared";
    inputs.is_static |= word == "-static";
    if (word.starts_with("-L") || word.starts_with("-l")) {
      const std::string value = word.size() == 2 && at + 1 < words.size() ? words[++at] : word.substr(2);
      word[1] == 'L' ? folders.push_back(to_path(value)) : libraries.push_back(value);
    } else if (!word.starts_with('-') && is_an_input(words, at)) {
      add_input(to_path(word), inputs);
    }
  }
  for (const std::string& name : libraries) add_library(name, folders, inputs);
  return inputs;
}

bool drop_nvidia_libraries(std::vector<std::string>& words) {
  std::vector<std::string> kept;
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (words[at] == "-l" && at + 1 < words.size() && names_nvidia_library("-l" + words[at + 1])) {
      ++at;
    } else if (!names_nvidia_library(words[at]) || !is_an_input(words, at)) {
      kept.push_back(words[at]);
    } else if (!kept.empty() && kept.back() == "-Xlinker") {
      kept.pop_back();
    }
  }
  return std::exchange(words, kept).size() != kept.size();
}

}  // namespace wg::compile
