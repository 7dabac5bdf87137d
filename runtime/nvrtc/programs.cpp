// NVIDIA's NVRTC does the work. We add line information, a second compile for the names of parameters and arrays, and
// the source, and hand them on inside the PTX or the cubin.

#include <algorithm>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "engine/base/paths.hpp"
#include "engine/compile/images.hpp"
#include "engine/compile/nvidia/nvrtc.hpp"
#include "runtime/nvrtc/nvidias.hpp"

namespace wg::runtime::nvrtc {
namespace {

struct UserProgram {
  std::vector<ptx::SourceFile> files;  ///< The source, and then the headers that come with it.
  std::vector<std::string> expressions;
  std::string ptx{'\0'};  ///< With its null.
  std::string cubin;
};

/// By NVIDIA's handles. One thread uses a program at a time.
class UserPrograms {
 public:
  UserProgram& operator[](nvrtcProgram handle) {
    const std::scoped_lock lock(mutex_);
    return all_[handle];
  }
  void remove(nvrtcProgram handle) {
    const std::scoped_lock lock(mutex_);
    all_.erase(handle);
  }

 private:
  std::mutex mutex_;
  std::map<nvrtcProgram, UserProgram> all_;
};

UserPrograms& user_programs() {
  static UserPrograms programs;
  return programs;
}

std::string fetch(nvrtcProgram program, nvrtcResult (*get_size)(nvrtcProgram, size_t*),
                  nvrtcResult (*get)(nvrtcProgram, char*)) {
  std::size_t size = 0;
  get_size(program, &size);
  std::string bytes(size, '\0');
  if (size != 0) get(program, bytes.data());
  return bytes;
}

std::string ptx_of(nvrtcProgram program) {
  const std::string text = fetch(program, WG_NVIDIAS(nvrtcGetPTXSize), WG_NVIDIAS(nvrtcGetPTX));
  return text.substr(0, text.find('\0'));
}

nvrtcResult compile_with(nvrtcProgram program, const std::vector<std::string>& options) {
  std::vector<const char*> pointers{compile::kNvrtcWithoutDriver};
  for (const std::string& option : options) pointers.push_back(option.c_str());
  return WG_NVIDIAS(nvrtcCompileProgram)(program, static_cast<int>(pointers.size()), pointers.data());
}

bool has_option(const std::vector<std::string>& options, std::string_view brief, std::string_view full) {
  return std::ranges::any_of(options, [&](const std::string& option) { return option == brief || option == full; });
}

/// Empty if it fails: findings then do without the names.
std::string debug_ptx_of(const UserProgram& program, std::vector<std::string> options) {
  std::erase_if(options,
                [](const std::string& option) { return option.starts_with("-dopt") || option.starts_with("--dopt"); });
  for (std::string& option : options) {  // Machine code would only cost time.
    const std::size_t at = option.find("sm_");
    if (at == 0 ||
        (at != std::string::npos && (option.starts_with("-arch") || option.starts_with("--gpu-architecture"))))
      option.replace(at, 2, "compute");
  }
  options.emplace_back("-G");
  std::vector<const char*> texts;
  std::vector<const char*> names;
  for (const ptx::SourceFile& file : program.files) {
    texts.push_back(file.text.c_str());
    names.push_back(file.path.c_str());
  }
  nvrtcProgram twin = nullptr;
  WG_NVIDIAS(nvrtcCreateProgram)(&twin, texts[0], names[0], static_cast<int>(texts.size()) - 1, texts.data() + 1,
                                 names.data() + 1);
  for (const std::string& expression : program.expressions)
    WG_NVIDIAS(nvrtcAddNameExpression)(twin, expression.c_str());
  std::string code = compile_with(twin, options) == NVRTC_SUCCESS ? ptx_of(twin) : "";
  WG_NVIDIAS(nvrtcDestroyProgram)(&twin);
  return code;
}

void keep_images(nvrtcProgram handle, const std::vector<std::string>& options, bool is_debug) {
  UserProgram& program = user_programs()[handle];
  std::vector<compile::Unit> units;
  for (ptx::SourceFile file : program.files) {
    std::erase(file.text, '\r');
    units.push_back({file, std::filesystem::absolute(to_path(file.path))});
  }
  units.front().ptx = ptx_of(handle);
  if (units.front().ptx.empty()) return;
  if (!is_debug) units.front().debug_ptx = debug_ptx_of(program, options);
  program.ptx = compile::ptx_image(units) + '\0';
  const std::string elf = fetch(handle, WG_NVIDIAS(nvrtcGetCUBINSize), WG_NVIDIAS(nvrtcGetCUBIN));
  if (!elf.empty()) program.cubin = compile::cubin_image(elf, units);
}

nvrtcResult give_size(nvrtcProgram handle, std::string UserProgram::* image, size_t* size) {
  if (handle == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  if (size == nullptr) return NVRTC_ERROR_INVALID_INPUT;
  *size = (user_programs()[handle].*image).size();
  return NVRTC_SUCCESS;
}

nvrtcResult give_image(nvrtcProgram handle, std::string UserProgram::* image, char* bytes) {
  if (handle == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  if (bytes == nullptr) return NVRTC_ERROR_INVALID_INPUT;
  std::ranges::copy(user_programs()[handle].*image, bytes);
  return NVRTC_SUCCESS;
}

}  // namespace

extern "C" {

nvrtcResult nvrtcCreateProgram(nvrtcProgram* result, const char* source, const char* name, int count,
                               const char* const* headers, const char* const* header_names) {
  const nvrtcResult status = WG_NVIDIAS(nvrtcCreateProgram)(result, source, name, count, headers, header_names);
  if (status != NVRTC_SUCCESS) return status;
  std::vector<ptx::SourceFile>& files = user_programs()[*result].files;
  files = {{name != nullptr && *name != '\0' ? name : "default_program", source}};
  for (int nth = 0; nth < count; ++nth) files.push_back({header_names[nth], headers[nth]});
  return status;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram* program) {
  if (program != nullptr) user_programs().remove(*program);
  return WG_NVIDIAS(nvrtcDestroyProgram)(program);
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char* expression) {
  const nvrtcResult status = WG_NVIDIAS(nvrtcAddNameExpression)(program, expression);
  if (status == NVRTC_SUCCESS) user_programs()[program].expressions.emplace_back(expression);
  return status;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char* const* given) {
  if (count < 0 || (count > 0 && (given == nullptr || std::count(given, given + count, nullptr) != 0)))
    return NVRTC_ERROR_INVALID_INPUT;
  const std::vector<std::string> options(given, given + count);
  const bool is_debug = has_option(options, "-G", "--device-debug");
  std::vector<std::string> with_lines = options;
  if (!is_debug && !has_option(options, "-lineinfo", "--generate-line-info")) with_lines.emplace_back("-lineinfo");
  const nvrtcResult status = compile_with(program, with_lines);
  if (status == NVRTC_SUCCESS) keep_images(program, options, is_debug);
  return status;
}

nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t* size) { return give_size(program, &UserProgram::ptx, size); }
nvrtcResult nvrtcGetPTX(nvrtcProgram program, char* ptx) { return give_image(program, &UserProgram::ptx, ptx); }

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t* size) {
  return give_size(program, &UserProgram::cubin, size);
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char* cubin) { return give_image(program, &UserProgram::cubin, cubin); }

}  // extern "C"

}  // namespace wg::runtime::nvrtc
