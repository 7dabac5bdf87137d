#include <dlfcn.h>

#include <exception>
#include <set>

#include "engine/base/error.hpp"
#include "engine/base/files.hpp"
#include "engine/base/paths.hpp"
#include "engine/compile/programs/host_hooks.hpp"
#include "engine/compile/programs/link.hpp"
#include "engine/compile/programs/nvidia_libraries.hpp"
#include "engine/compile/toolkit.hpp"

namespace wg::compile {
namespace {

namespace fs = std::filesystem;

/// Adds NVIDIA's functions among the linker's undefined references. Returns whether any is new.
bool add_missing(std::string_view log, std::set<std::string>& missing) {
  const std::size_t before = missing.size();
  for (const std::string_view sign : {"undefined reference to `", "undefined reference to '", "undefined symbol: "}) {
    for (std::size_t at = 0; (at = log.find(sign, at)) != std::string_view::npos;) {
      at += sign.size();
      const std::string_view name = log.substr(at, log.find_first_of("'\n", at) - at);
      if (is_nvidia_function(name)) missing.emplace(name);
    }
  }
  return missing.size() != before;
}

/// With --default-stream per-thread, calls have a suffix. They become the plain calls, and tell the runtime so.
std::string stand_ins(const std::set<std::string>& missing) {
  std::string code = "void __warpglassMissing(const char*);\nvoid __warpglassUsePerThreadStreams(void);\n";
  bool per_thread = false;
  for (const std::string& name : missing) {
    if (name.ends_with("_ptsz") || name.ends_with("_ptds")) {
      code +=
          fmt::format("__asm__(\".text\\n.globl {0}\\n{0}: jmp {1}@PLT\");\n", name, name.substr(0, name.size() - 5));
      per_thread = true;
    } else {
      code += fmt::format("void {0}(void) {{ __warpglassMissing(\"{0}\"); }}\n", name);
    }
  }
  if (per_thread)
    code += "__attribute__((constructor(101))) static void start(void) { __warpglassUsePerThreadStreams(); }\n";
  return code;
}

fs::path compile_stand_ins(const std::set<std::string>& missing, const fs::path& folder) {
  write_file(folder / "missing.c", stand_ins(missing));
  const ProcessResult result =
      run_process({.arguments = {toolkit().host_compiler, "-c", "-fPIC", "-x", "c", "missing.c"}, .directory = folder});
  if (result.status != 0) throw Error(result.output);
  return folder / "missing.o";
}

/// No host code refers to an archive's member that has only device functions, so the linker must be asked for it.
void keep_device_code(const fs::path& archive, std::vector<std::string>& flags) {
  const std::string symbols = run_process({{toolkit().binary_tool("nm"), "-gP", "--defined-only", archive}}).output;
  for (std::size_t at = 0; (at = symbols.find("__fatbinwrap_", at)) != std::string::npos; ++at)
    flags.push_back("--undefined=" + symbols.substr(at, symbols.find(' ', at) - at));
}

/// The runtime needs the one that we run with, which may be newer than that of the user's compiler.
fs::path standard_library() {
  Dl_info info{};
  dladdr(reinterpret_cast<void*>(&std::get_terminate), &info);
  return fs::path(info.dli_fname).lexically_normal();
}

std::vector<std::string> runtime_flags(const LinkInputs& inputs) {
  const fs::path folder = runtime_folder();
  std::vector<std::string> flags = hook_link_flags(inputs, folder / kRuntimeLibrary);
  for (const fs::path& archive : inputs.archives) keep_device_code(archive, flags);
  flags.insert(flags.end(), {"--push-state", "-Bdynamic", "--as-needed"});
  if (fs::exists(folder / kMathLibraries)) flags.push_back(folder / kMathLibraries);
  flags.insert(flags.end(), {"--no-as-needed", folder / kRuntimeLibrary, standard_library(), "--pop-state",
                             "--allow-shlib-undefined"});
  for (const fs::path& searched : {folder, folder / kStandInLibraries, standard_library().parent_path()})
    flags.insert(flags.end(), {"-rpath", searched});
  return flags;
}

ProcessResult link_with(const LinkCommand& command, const std::vector<std::string>& flags) {
  ProcessRequest request{.arguments = command.before, .environment = {{"LC_ALL", "C"}}};
  for (const std::string& flag : flags) {
    if (command.is_compiler) request.arguments.emplace_back("-Xlinker");
    request.arguments.push_back(flag);
  }
  request.arguments.insert(request.arguments.end(), command.after.begin(), command.after.end());
  return run_process(request);
}

}  // namespace

fs::path runtime_folder() {
  const fs::path folder = program_path().parent_path();
  for (const fs::path& place : {folder, folder.parent_path() / "lib"}) {
    if (fs::exists(place / kRuntimeLibrary)) return place;
  }
  fail("{} is missing beside {}: build or install Warpglass again", kRuntimeLibrary, folder.string());
}

ProcessResult link_to_runtime(const LinkCommand& command) {
  if (command.inputs.is_static) fail("-static cannot be used, since Warpglass's CUDA runtime is a shared library");
  std::vector<std::string> flags = runtime_flags(command.inputs);
  // A library may leave functions undefined, so the linker names them only if it is asked.
  std::vector<std::string> asking = flags;
  if (command.inputs.makes_library) asking.emplace_back("--no-undefined");
  ProcessResult result = link_with(command, asking);
  if (result.status == 0) return result;

  const TemporaryFolder folder;
  std::set<std::string> missing;
  if (!add_missing(result.output, missing)) return command.inputs.makes_library ? link_with(command, flags) : result;
  flags.insert(flags.begin(), "");
  do {  // A call for a stream of each thread leads to the plain call, which may be missing too.
    flags.front() = compile_stand_ins(missing, folder.path());
    result = link_with(command, flags);
  } while (result.status != 0 && add_missing(result.output, missing));
  return result;
}

void link_program(const NvccLine& line, const std::vector<fs::path>& objects) {
  LinkCommand command{.before = {line.host_compiler, "-o", line.product()},
                      .after = {"-pthread", "-ldl", "-lrt", "-lm"},
                      .is_compiler = true};
  command.before.insert(command.before.end(), objects.begin(), objects.end());
  command.before.insert(command.before.end(), line.host_flags.begin(), line.host_flags.end());
  command.before.insert(command.before.end(), line.link_flags.begin(), line.link_flags.end());
  drop_nvidia_libraries(command.before);
  command.inputs = read_link_inputs(command.before);
  command.inputs.has_other_libraries |= hook_compile_flags(line).empty();  // Such as a sanitizer's.
  const ProcessResult result = link_to_runtime(command);
  if (result.status == 0) return;
  if (result.output.find("undefined reference to `main'") != std::string::npos)
    fail("the program has no main function. To launch a kernel by itself, use `warpglass run`");
  fail("cannot link the program:\n{}", result.output.substr(0, result.output.rfind("\ncollect2")));
}

}  // namespace wg::compile
