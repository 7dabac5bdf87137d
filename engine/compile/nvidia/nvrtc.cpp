#include <nvrtc.h>

#include <filesystem>
#include <memory>
#include <optional>

#include "engine/base/paths.hpp"
#include "engine/base/shared_library.hpp"
#include "engine/compile/nvidia/nvrtc.hpp"
#include "engine/compile/nvidia/nvrtc_12.hpp"
#include "engine/compile/toolkit.hpp"

namespace wg::compile {
namespace {

/// The library is 110 MB, so only a program that misses the cache loads it.
SharedLibrary open_library(const std::filesystem::path& library, const std::filesystem::path& built_ins) {
  // NVRTC opens its built-ins by name alone, which works from any folder once they are loaded.
  const SharedLibrary loaded_first(built_ins);
  return SharedLibrary(library);
}

std::vector<std::string> options_for(const Job& job, const std::filesystem::path& include) {
  std::vector<std::string> options{fmt::format("-arch=compute_{}", job.flags.target_name()), job.flags.standard,
                                   job.options.mode == ptx::Mode::AsWritten ? "-G" : "-lineinfo"};
  if (!job.options.fuse_multiply_add) options.emplace_back("--fmad=false");
  for (const auto& folder : job.flags.include_folders) options.push_back("-I" + to_utf8(folder));
  for (const auto& folder : {job.path.parent_path(), include, include / "cccl"}) {
    options.push_back("-I" + to_utf8(folder));
  }
  for (const auto& file : job.flags.forced_includes) options.push_back("--pre-include=" + to_utf8(file));
  options.insert(options.end(), job.flags.macros.begin(), job.flags.macros.end());
  options.insert(options.end(), job.flags.others.begin(), job.flags.others.end());
  return options;
}

#define WG_NVRTC(function) reinterpret_cast<decltype(&(function))>(library.symbol(#function))

Output run_in(const SharedLibrary& library, const Job& job, const std::filesystem::path& include) {
  nvrtcProgram program = nullptr;
  if (!library || WG_NVRTC(nvrtcCreateProgram)(&program, job.text.c_str(), to_utf8(job.path).c_str(), 0, nullptr,
                                               nullptr) != NVRTC_SUCCESS) {
    return {};
  }
  const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(&program, WG_NVRTC(nvrtcDestroyProgram));
  for (const std::string& name : job.options.instantiations) WG_NVRTC(nvrtcAddNameExpression)(program, name.c_str());

  const std::vector<std::string> options = options_for(job, include);
  std::vector<const char*> pointers;
  for (const std::string& option : options) pointers.push_back(option.c_str());
  const auto fetch = [&](auto get_size, auto get_text) {
    std::size_t size = 1;
    get_size(program, &size);
    std::string text(size, '\0');
    get_text(program, text.data());
    return text.substr(0, text.find('\0'));
  };
  Output output;
  output.succeeded = WG_NVRTC(nvrtcCompileProgram)(program, pointers.size(), pointers.data()) == NVRTC_SUCCESS;
  output.log = fetch(WG_NVRTC(nvrtcGetProgramLogSize), WG_NVRTC(nvrtcGetProgramLog));
  if (output.succeeded) output.code = fetch(WG_NVRTC(nvrtcGetPTXSize), WG_NVRTC(nvrtcGetPTX));
  return output;
}

}  // namespace

Output run_nvrtc(const Job& job) {
  if (const std::optional<Nvrtc12>& older = nvrtc_12()) {
    static const SharedLibrary library = open_library(older->library, older->built_ins);
    Output output = run_in(library, job, older->include.empty() ? toolkit().include : older->include);
    // CUDA 13 may know what the file needs.
    if (output.succeeded || !std::filesystem::exists(nvrtc_13())) return output;
  }
  Job own = job;
  own.flags.others.emplace_back(kNvrtcWithoutDriver);
  return run_in(nvrtc_13_library(), own, toolkit().include);
}

const SharedLibrary& nvrtc_13_library() {
  static const SharedLibrary library = open_library(nvrtc_13(), nvrtc_13_built_ins());
  return library;
}

std::string nvrtc_identity() { return nvrtc_12() ? to_utf8(nvrtc_12()->library) + to_utf8(nvrtc_12()->include) : ""; }

bool is_nvrtc_header(std::string_view path) {
  return nvrtc_12() && !nvrtc_12()->include.empty() && path.starts_with(to_utf8(nvrtc_12()->include));
}

}  // namespace wg::compile
