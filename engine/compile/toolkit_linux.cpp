#include <algorithm>
#include <cstdlib>
#include <optional>

#include "engine/base/error.hpp"
#include "engine/base/files.hpp"
#include "engine/base/paths.hpp"
#include "engine/compile/programs/stand_in_toolkit.hpp"
#include "engine/compile/toolkit.hpp"

namespace wg::compile {
namespace {

namespace fs = std::filesystem;

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

fs::path first_with(const std::vector<fs::path>& folders, const fs::path& file) {
  for (const fs::path& folder : folders) {
    if (is_there(folder / file)) return fs::canonical(folder);
  }
  return {};
}

/// A download has NVRTC and a few headers here, but no nvcc.
fs::path carried_toolkit() { return data_directory() / "cuda"; }

/// `compiler` is bin/nvcc, or NVRTC in lib.
std::optional<Toolkit> toolkit_of(const fs::path& compiler) {
  if (!is_there(compiler)) return std::nullopt;
  const fs::path root = fs::canonical(compiler).parent_path().parent_path();
  if (is_stand_in_toolkit(root)) return toolkit_of(root / kRealToolkitLink / "bin/nvcc");
  const fs::path target = root / "targets/x86_64-linux";
  Toolkit found{root, first_with({target / "include", root / "include"}, "cuda_runtime_api.h"),
                first_with({target / "lib", root / "lib64", root / "lib", root / "lib/x86_64-linux-gnu",
                            carried_toolkit() / "lib"},
                           "libnvrtc.so.13"),
                root / "bin/x86_64-conda-linux-gnu-g++", fs::weakly_canonical(data_directory() / "include")};
  if (found.include.empty()) return std::nullopt;
  if (!is_there(found.host_compiler)) found.host_compiler = find_program("g++").value_or("g++");
  if (!is_there(root / "bin/nvcc")) {
    found.lacking = "Install g++ and the CUDA Toolkit 13, which needs no GPU, and put its nvcc on PATH.";
  } else if (!is_there(found.host_compiler)) {
    found.lacking = "Install g++.";
  }
  found.identity = fmt::format("{} {} {}", root.string(), fs::file_size(compiler),
                               fs::last_write_time(compiler).time_since_epoch().count());
  std::error_code missing;
  found.identity += fmt::format(" {} {}", found.host_compiler.string(),
                                fs::last_write_time(found.host_compiler, missing).time_since_epoch().count());
  found.identity += found.own_headers.string();  // Debug data names them by their paths.
  for (const auto& header : fs::recursive_directory_iterator(found.own_headers, missing)) {
    if (header.is_regular_file()) found.identity += read_file(header);
  }
  return found;
}

Toolkit find_toolkit() {
  std::vector<fs::path> candidates{program_path().parent_path().parent_path() / "bin/nvcc"};
  if (!is_there(carried_toolkit())) candidates.emplace_back(WARPGLASS_BUILD_NVCC);  // A download was built elsewhere.
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
    if (const char* root = std::getenv(variable)) candidates.push_back(fs::path(root) / "bin/nvcc");
  }
  if (const auto on_path = find_program("nvcc")) candidates.push_back(*on_path);
  candidates.emplace_back("/usr/local/cuda/bin/nvcc");
  candidates.push_back(carried_toolkit() / "lib/libnvrtc.so.13");
  for (const fs::path& compiler : candidates) {
    if (auto found = toolkit_of(compiler)) return std::move(*found);
  }
  fail("cannot find the CUDA compiler: run ./dev build, or set CUDA_HOME to the folder that holds bin/nvcc");
}

}  // namespace

bool Toolkit::is_user_file(std::string_view path) const {
  if (path.find("__nv_nvrtc_builtin") != std::string_view::npos) return false;
  if (path.starts_with(stand_in_toolkits().string() + "/")) return false;
  std::error_code ignored;
  const std::string real = fs::weakly_canonical(path, ignored);
  for (const fs::path& folder : {include, own_headers, root / "include", root / "lib", root / "x86_64-conda-linux-gnu",
                                 fs::path("/usr/include"), fs::path("/usr/lib"), fs::path("/usr/local/include")}) {
    if (real.starts_with(folder.string() + "/")) return false;
  }
  return true;
}

ProcessRequest Toolkit::nvcc(const std::vector<std::string>& arguments) const {
  if (!lacking.empty()) fail("A whole program needs nvcc and g++. {}", lacking);
  ProcessRequest command{
      .arguments = {root / "bin/nvcc"},
      .environment = {{"NVCC_PREPEND_FLAGS", std::nullopt}, {"NVCC_APPEND_FLAGS", std::nullopt}, {"LC_ALL", "C"}}};
  if (std::ranges::none_of(arguments, [](const std::string& word) { return word.starts_with("-ccbin="); }))
    command.arguments.insert(command.arguments.end(), {"-ccbin", host_compiler});
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  return command;
}

std::string Toolkit::binary_tool(const std::string& name) const {
  const fs::path own = root / ("bin/x86_64-conda-linux-gnu-" + name);
  return is_there(own) ? own.string() : name;
}

const Toolkit& toolkit() {
  static const Toolkit found = find_toolkit();
  return found;
}

}  // namespace wg::compile
