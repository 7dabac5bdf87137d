#include <map>
#include <ranges>
#include <set>
#include <sstream>

#include "app/server/toolkit_view.hpp"
#include "engine/base/error.hpp"
#include "engine/base/paths.hpp"
#include "engine/compile/nvidia/nvrtc_12.hpp"
#include "engine/compile/programs/link.hpp"
#include "engine/compile/toolkit.hpp"

namespace wg::app {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> lines_from(std::vector<std::string> command) {
  std::istringstream output(run_process({.arguments = std::move(command), .environment = {{"LC_ALL", "C"}}}).output);
  std::vector<std::string> lines;
  for (std::string line; std::getline(output, line);) lines.push_back(line);
  return lines;
}

/// Nothing on a machine with no host compiler, where NVRTC still works.
std::vector<std::string> host_compiler_says(std::vector<std::string> arguments) {
  if (!compile::toolkit().host_compiler.is_absolute()) return {};
  arguments.insert(arguments.begin(), compile::toolkit().host_compiler);
  return lines_from(std::move(arguments));
}

/// Those of the C and C++ libraries. What else was installed beside them stays out.
std::vector<fs::path> host_header_folders() {
  std::vector<fs::path> folders;
  bool listed = false;
  for (const std::string& line : host_compiler_says({"-E", "-v", "-xc++", "/dev/null"})) {
    listed = listed ? line.starts_with(' ') : line.starts_with("#include <...>");
    if (!listed || !line.starts_with(' ')) continue;
    const fs::path folder = fs::path(line.substr(1)).lexically_normal();
    if (folder != "/usr/local/include" && folder != compile::toolkit().root / "include") folders.push_back(folder);
  }
  return folders;
}

/// ldd writes "\tlibm.so.6 => /lib/libm.so.6 (0x7f00)" for each.
std::vector<fs::path> libraries_of(const std::vector<fs::path>& programs) {
  std::vector<std::string> command{"ldd"};
  command.insert(command.end(), programs.begin(), programs.end());
  std::vector<fs::path> libraries;
  for (const std::string& line : lines_from(std::move(command))) {
    const std::size_t start = line.find('/');
    const std::size_t end = line.rfind(" (0x");
    if (start < end && end != std::string::npos) libraries.emplace_back(line.substr(start, end - start));
  }
  return libraries;
}

/// Where the linker looks: "libraries: =/usr/lib/:/lib/".
std::vector<fs::path> host_library_folders() {
  constexpr std::string_view kStart = "libraries: =";
  std::vector<fs::path> folders;
  for (const std::string& line : host_compiler_says({"-print-search-dirs"})) {
    if (!line.starts_with(kStart)) continue;
    for (const auto folder : std::views::split(std::string_view(line).substr(kStart.size()), ':'))
      folders.push_back(fs::path(folder.begin(), folder.end()).lexically_normal().parent_path());
  }
  return folders;
}

/// What else it takes to build a whole program, and to name the lines of its host code.
std::vector<fs::path> host_tools() {
  const compile::Toolkit& toolkit = compile::toolkit();
  std::vector<fs::path> tools;
  const auto add = [&](const std::string& name) {
    tools.push_back(name.starts_with('/') ? fs::path(name) : find_program(name).value_or(""));
  };
  for (const char* name : {"cudafe++", "ptxas", "fatbinary"}) add(toolkit.root / "bin" / name);
  for (const char* name : {"nm", "addr2line"}) add(toolkit.binary_tool(name));
  for (const char* name : {"as", "ld", "cc1", "collect2", "lto-wrapper"}) {
    for (const std::string& path : host_compiler_says({fmt::format("-print-prog-name={}", name)})) add(path);
  }
  std::erase_if(tools, [](const fs::path& tool) { return !fs::exists(tool); });
  for (const fs::path& tool : std::vector(tools)) {
    if (tool.filename() == "cc1") tools.push_back(tool.parent_path() / "liblto_plugin.so");
    tools.push_back(fs::canonical(tool));
  }
  return tools;
}

}  // namespace

fs::path place_in_view(const fs::path& program) { return compile::toolkit().root / "bin" / program.filename(); }

std::vector<std::string> toolkit_view(const fs::path& worker, SandboxUse use) {
  const compile::Toolkit& toolkit = compile::toolkit();
  std::map<fs::path, fs::path> sources{{place_in_view(worker), worker},
                                       {toolkit.root / "share/warpglass/include", toolkit.own_headers}};
  const auto show = [&](const fs::path& path) {
    if (path.is_absolute() && fs::exists(path)) sources.emplace(path.lexically_normal(), path);
  };

  // nvcc starts each step through a shell, and run_process starts nvcc through env.
  std::vector<fs::path> programs{"/bin/sh",
                                 "/usr/bin/env",
                                 toolkit.root / "bin/nvcc",
                                 toolkit.host_compiler,
                                 compile::nvrtc_13(),
                                 compile::nvrtc_13_built_ins()};
  for (const fs::path& prefix : {toolkit.root, toolkit.include.parent_path()}) {
    programs.push_back(prefix / "nvvm/bin/cicc");
    show(prefix / "nvvm/libdevice");
  }
  for (const std::string& path : host_compiler_says({"-print-prog-name=cc1plus"})) programs.emplace_back(path);
  for (const std::string& path : host_compiler_says({"-print-file-name=specs"})) show(path);
  std::vector<fs::path> ours{worker};
  if (use == SandboxUse::WholePrograms) {
    for (const char* library : {compile::kRuntimeLibrary, compile::kMathLibraries}) {
      ours.push_back(compile::runtime_folder() / library);
      sources[place_in_view(ours.back())] = ours.back();
    }
    sources[toolkit.root / "share/warpglass/devices"] = data_directory() / "devices";
    for (const fs::path& tool : host_tools()) programs.push_back(tool);
    for (const fs::path& folder : host_library_folders()) show(folder);
  }
  for (const fs::path& program : programs) show(program);
  for (const fs::path& folder : host_header_folders()) show(folder);
  show(toolkit.root / "bin/nvcc.profile");
  show(toolkit.include);

  // Of two libraries with one name, all get the worker's, which is the newest.
  programs.insert(programs.begin(), ours.begin(), ours.end());
  std::set<fs::path> library_names;
  std::set<std::string> library_folders;
  for (const fs::path& library : libraries_of(programs)) {
    if (!library_names.insert(library.filename()).second) continue;
    show(library);
    library_folders.insert(library.lexically_normal().parent_path());
  }
  std::string library_path;
  for (const std::string& folder : library_folders) library_path += (library_path.empty() ? "" : ":") + folder;

  std::vector<std::string> arguments;
  std::string outer = "none";
  for (const auto& [inside, source] : sources) {
    if (inside.string().starts_with(outer)) continue;
    arguments.insert(arguments.end(), {"--ro-bind", source, inside});
    outer = inside / "";
  }
  arguments.insert(arguments.end(), {"--setenv", "LD_LIBRARY_PATH", library_path, "--setenv", "PATH",
                                     toolkit.host_compiler.parent_path().string() + ":/usr/bin"});
  return arguments;
}

}  // namespace wg::app
