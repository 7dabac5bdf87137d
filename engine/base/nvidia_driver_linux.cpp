#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <string>
#include <vector>

#include "engine/base/nvidia_driver.hpp"
#include "engine/base/process.hpp"

namespace wg {
namespace {

namespace fs = std::filesystem;

constexpr const char* kOurMark = "__warpglassMissing";

/// Ours is a link to the runtime. It is not opened to see, since that would make this process one of its programs.
bool is_ours(const fs::path& file) {
  std::error_code missing;
  return fs::canonical(file, missing).filename().string().starts_with("libwarpglass_");
}

std::vector<fs::path> on_library_path(const std::string& name) {
  const char* path = std::getenv("LD_LIBRARY_PATH");
  std::istringstream folders(path != nullptr ? path : "");
  std::vector<fs::path> files;
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (!folder.empty()) files.push_back(fs::path(folder) / name);
  }
  return files;
}

std::vector<fs::path> of_system(const std::string& name) {
  constexpr const char* kLister = "/sbin/ldconfig";
  std::istringstream lines(fs::exists(kLister) ? run_process({{kLister, "-p"}}).output : "");
  std::vector<fs::path> files;
  for (std::string line; std::getline(lines, line);) {
    if (line.ends_with("/" + name)) files.emplace_back(line.substr(line.find('/')));
  }
  return files;
}

SharedLibrary first_of_nvidias(const std::vector<fs::path>& files) {
  for (const fs::path& file : files) {
    // Its own calls must reach NVIDIA's functions, and not ours of the same names.
    if (is_ours(file) || dlopen(file.c_str(), RTLD_LAZY | RTLD_DEEPBIND) == nullptr) continue;
    if (const SharedLibrary library(file); library.symbol(kOurMark) == nullptr) return library;
  }
  return {};
}

}  // namespace

SharedLibrary open_nvidia_library(const std::string& name, const std::vector<fs::path>& more_folders) {
  const bool is_in_runtime = dlsym(RTLD_DEFAULT, kOurMark) != nullptr;
  if (!is_in_runtime && std::ranges::none_of(on_library_path(name), is_ours)) return SharedLibrary(name);
  std::vector<fs::path> files = on_library_path(name);
  for (const fs::path& folder : more_folders) files.push_back(folder / name);
  const SharedLibrary near = first_of_nvidias(files);
  return near ? near : first_of_nvidias(of_system(name));
}

SharedLibrary open_nvidia_driver() {
  static const SharedLibrary library = open_nvidia_library("libcuda.so.1", {});
  return library;
}

}  // namespace wg
