#include "engine/compile/nvidia/nvrtc_12.hpp"

#include <cstdlib>
#include <string_view>
#include <system_error>
#include <vector>

#include "engine/base/nvidia_driver.hpp"
#include "engine/base/paths.hpp"
#include "engine/base/shared_library.hpp"
#include "engine/compile/toolkit.hpp"

namespace wg::compile {
namespace {

/// Empty if the folder has none.
std::filesystem::path file_starting_with(std::string_view start, const std::filesystem::path& folder) {
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(folder, missing)) {
    if (to_utf8(entry.path().filename()).starts_with(start)) return entry.path();
  }
  return {};
}

std::optional<Nvrtc12> nvrtc_12_in(const std::filesystem::path& folder) {
  Nvrtc12 found{folder / SharedLibrary::name_here("libnvrtc.so.12", "nvrtc64_120_0.dll")};
  std::error_code missing;
  if (!std::filesystem::exists(found.library, missing)) return std::nullopt;
  found.library = std::filesystem::canonical(found.library);
  const std::filesystem::path home = found.library.parent_path();
  found.built_ins =
      file_starting_with(SharedLibrary::name_here("libnvrtc-builtins.so.12", "nvrtc-builtins64_12"), home);
  const std::filesystem::path include = home.parent_path() / "include";
  if (std::filesystem::exists(include / "cuda_fp16.h", missing)) found.include = include;
  return found;
}

std::optional<Nvrtc12> installed_nvrtc_12() {
  std::vector<std::filesystem::path> folders{toolkit().libraries};
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"}) {
    const char* root = std::getenv(variable);
    if (root == nullptr || !to_path(root).is_absolute()) continue;
    for (const char* below : {"lib64", "lib", "bin", "Library/bin"}) folders.push_back(to_path(root) / below);
  }
  folders.insert(folders.end(), {"/usr/local/cuda-12/lib64", "/usr/local/cuda/lib64", "/usr/lib/x86_64-linux-gnu"});
  for (const std::filesystem::path& folder : folders) {
    if (auto found = folder.is_absolute() ? nvrtc_12_in(folder) : std::nullopt) return found;
  }
  return std::nullopt;
}

/// This call does not start the driver.
bool driver_is_for_cuda_12() {
  const SharedLibrary driver = open_nvidia_driver();
  auto* const get_version = reinterpret_cast<int (*)(int*)>(driver.symbol("cuDriverGetVersion"));
  int version = 0;
  return get_version != nullptr && get_version(&version) == 0 && version / 1000 == 12;
}

std::optional<Nvrtc12> choose_nvrtc_12() {
  const std::optional<Nvrtc12> found = installed_nvrtc_12();
  std::error_code missing;
  return found && (!std::filesystem::exists(nvrtc_13(), missing) || driver_is_for_cuda_12()) ? found : std::nullopt;
}

}  // namespace

const std::optional<Nvrtc12>& nvrtc_12() {
  static const std::optional<Nvrtc12> chosen = choose_nvrtc_12();
  return chosen;
}

std::filesystem::path nvrtc_13() {
  return toolkit().libraries / SharedLibrary::name_here("libnvrtc.so.13", "nvrtc64_130_0.dll");
}

std::filesystem::path nvrtc_13_built_ins() {
  return file_starting_with(SharedLibrary::name_here("libnvrtc-builtins.so.13", "nvrtc-builtins64_13"),
                            toolkit().libraries);
}

}  // namespace wg::compile
