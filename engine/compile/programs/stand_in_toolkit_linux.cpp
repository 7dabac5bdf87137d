#include <fmt/format.h>

#include <array>
#include <cstdlib>
#include <string_view>

#include "engine/base/cache_entries.hpp"
#include "engine/base/error.hpp"
#include "engine/base/files.hpp"
#include "engine/compile/diagnostics.hpp"
#include "engine/compile/programs/host_compiler.hpp"
#include "engine/compile/programs/link.hpp"
#include "engine/compile/programs/nvidia_libraries.hpp"
#include "engine/compile/programs/stand_in_toolkit.hpp"
#include "engine/compile/toolkit.hpp"

namespace wg::compile {
namespace {

namespace fs = std::filesystem;

constexpr auto kToolsOfNvidia = std::to_array<const char*>(
    {"ptxas", "nvlink", "fatbinary", "bin2c", "cudafe++", "cu++filt", "cuobjdump", "nvdisasm", "nvprune", "crt"});
constexpr auto kLinkers = std::to_array<const char*>({"real-ld", "ld", "ld.bfd", "ld.gold", "ld.lld", "ld.mold"});

// Several shells may start at once, and a build may be running. So only what differs is written.

void put_link(const fs::path& link, const fs::path& target) {
  std::error_code taken;
  if (fs::read_symlink(link, taken) == target) return;
  fs::create_directories(link.parent_path());
  fs::remove(link, taken);
  fs::create_symlink(target, link, taken);
}

void put_file(const fs::path& file, const std::string& text) {
  if (fs::is_symlink(file)) fs::remove(file);
  if (fs::exists(file) && read_file(file) == text) return;
  fs::create_directories(file.parent_path());
  write_file(file, text);
  if (text.starts_with("#!")) fs::permissions(file, fs::perms::owner_exec, fs::perm_options::add);
}

/// One folder with our headers and NVIDIA's. Where both have a name, ours includes the other by its path.
void put_headers(const fs::path& folder) {
  for (const fs::directory_entry& real : fs::directory_iterator(toolkit().include)) {
    const fs::path name = real.path().filename();
    if (!fs::exists(toolkit().own_headers / name) || name == "crt") put_link(folder / name, real);
  }
  for (const fs::directory_entry& own : fs::directory_iterator(toolkit().own_headers)) {
    const std::string name = own.path().filename();
    if (name == "crt" || name == "clang") continue;
    if (!own.is_regular_file() || !fs::exists(toolkit().include / name)) {
      put_link(folder / name, own);
      continue;
    }
    std::string text = read_file(own);
    replace_all(text, "__has_include_next(<" + name + ">)", "1");
    replace_all(text, "#include_next <" + name + ">", "#include \"" + (toolkit().include / name).string() + "\"");
    put_file(folder / name, text);
  }
}

void put_libraries(const fs::path& folder) {
  for (const std::string_view name : nvidia_libraries()) {
    const fs::path own = runtime_folder() / kStandInLibraries / fmt::format("lib{}.so", name);
    for (const char* ending : {".so", ".a", "_static.a"})
      put_link(folder / fmt::format("lib{}{}", name, ending),
               fs::exists(own) ? own : runtime_folder() / kRuntimeLibrary);
  }
  put_link(folder / "stubs", ".");
}

void put_tools(const fs::path& root) {
  put_link(root / kRealToolkitLink, toolkit().root);
  put_link(root / "libexec/warpglass", program_path());
  put_link(root / "libexec/libraries", runtime_folder() / kStandInLibraries);
  for (const fs::directory_entry& script : fs::recursive_directory_iterator(data_directory() / "toolkit")) {
    if (!script.is_regular_file()) continue;
    std::string text = read_file(script);
    replace_all(text, "@ROOT@", root.string());
    put_file(root / script.path().lexically_relative(data_directory() / "toolkit"), text);
  }
  for (const char* name : kLinkers) put_link(root / "libexec" / name, "linker");
  for (const char* name : kToolsOfNvidia) {
    if (fs::exists(toolkit().root / "bin" / name)) put_link(root / "bin" / name, toolkit().root / "bin" / name);
  }
  // For a computer whose only compiler is the one that came with us, under a longer name.
  for (const char* name : {"gcc", "cc", "g++", "c++", "ar", "ranlib"}) {
    if (const fs::path tool = toolkit().binary_tool(name); tool.is_absolute())
      put_link(root / "compilers" / name, tool);
  }
}

}  // namespace

fs::path stand_in_toolkit() {
  if (!toolkit().lacking.empty()) fail("A project needs nvcc and g++. {}", toolkit().lacking);
  const fs::path root = stand_in_toolkits() / hash_of(program_path().string() + toolkit().root.string()).substr(0, 8);
  if (root.string().find_first_of(" \t\n\"'`\\$&|;:#%()<>*?") != std::string::npos) {
    fail("Makefiles cannot use the folder {}, because of a space or a sign in its path. Set XDG_CACHE_HOME to another",
         root.string());
  }
  put_tools(root);
  put_headers(root / "include");
  put_libraries(root / "lib64");
  put_link(root / "lib", "lib64");
  put_link(root / "nvvm", toolkit().root / "nvvm");
  put_link(root / "targets/x86_64-linux/include", "../../include");
  put_link(root / "targets/x86_64-linux/lib", "../../lib64");
  return root;
}

ProcessRequest in_stand_in_toolkit(const std::vector<std::string>& command) {
  ProcessRequest request{.arguments = {"/bin/sh", stand_in_toolkit() / "libexec/start"}, .capture = false};
  request.arguments.insert(request.arguments.end(), command.begin(), command.end());
  return request;
}

std::string nvcc_steps(const NvccLine& line) {
  const std::string root = stand_in_toolkit();
  const std::string libraries = fmt::format("\"-L{}/lib64\"", root);
  const char* const path = std::getenv("PATH");
  std::string steps = fmt::format(
      "#$ TOP={0}\n#$ PATH={1}\n#$ INCLUDES=\"-I{0}/include\"\n#$ SYSTEM_INCLUDES=\"-isystem\" \"{0}/include/cccl\"\n"
      "#$ LIBRARIES={2}\n",
      root, path != nullptr ? path : "", libraries);
  std::string inputs;
  for (const fs::path& input : line.inputs) inputs += fmt::format(" \"{}\"", input.string());
  const std::string compiler = host_compiler_of(line);
  if (line.goal != NvccLine::Goal::DeviceLink)
    steps += fmt::format("#$ compile{} -arch compute_{} -ccbin \"{}\"\n", inputs, line.flags.target_name(), compiler);
  if (line.goal == NvccLine::Goal::Program) {
    steps += fmt::format("#$ \"{}\" OBJECTS {} -lcudadevrt -lcudart_static -lrt -lpthread -ldl -o \"{}\"\n", compiler,
                         libraries, line.product().string());
  }
  return steps;
}

}  // namespace wg::compile
