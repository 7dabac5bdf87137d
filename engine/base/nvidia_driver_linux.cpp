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

constexpr const char* kDriverName = "libcuda.so.1";
constexpr const char* kOurMark = "__warpglassMissing";

/// Ours is a link to the runtime. It is not opened to see, since that would make this process one of its programs.
bool is_ours(const fs::path& file) {
  std::error_code missing;
  return fs::canonical(file, missing).filename().string().starts_with("libwarpglass_runtime");
}

std::vector<fs::path> drivers_on_library_path() {
  const char* path = std::getenv("LD_LIBRARY_PATH");
  std::istringstream folders(path != nullptr ? path : "");
  std::vector<fs::path> files;
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (!folder.empty()) files.push_back(fs::path(folder) / kDriverName);
  }
  return files;
}

std::vector<fs::path> drivers_of_system() {
  constexpr const char* kLister = "/sbin/ldconfig";
  std::istringstream lines(fs::exists(kLister) ? run_process({{kLister, "-p"}}).output : "");
  std::vector<fs::path> files;
  for (std::string line; std::getline(lines, line);) {
    if (line.ends_with(std::string("/") + kDriverName)) files.emplace_back(line.substr(line.find('/')));
  }
  return files;
}

SharedLibrary find_nvidia_driver() {
  const bool is_in_runtime = dlsym(RTLD_DEFAULT, kOurMark) != nullptr;
  if (!is_in_runtime && std::ranges::none_of(drivers_on_library_path(), is_ours)) return SharedLibrary(kDriverName);
  for (const auto list : {drivers_on_library_path, drivers_of_system}) {
    for (const fs::path& file : list()) {
      if (is_ours(file)) continue;
      if (const SharedLibrary library(file); library && library.symbol(kOurMark) == nullptr) return library;
    }
  }
  return {};
}

}  // namespace

SharedLibrary open_nvidia_driver() {
  static const SharedLibrary library = find_nvidia_driver();
  return library;
}

}  // namespace wg
