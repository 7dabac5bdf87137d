#include "engine/compile/ptx_files/ptx_file.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <optional>

#include "engine/base/file_names.hpp"
#include "engine/base/paths.hpp"
#include "engine/compile/assemble.hpp"
#include "engine/compile/choice.hpp"
#include "engine/compile/ptx_files/parameter_types.hpp"
#include "engine/ptx/parse.hpp"

namespace wg::compile {
namespace {

namespace fs = std::filesystem;

/// GCC makes PTX of that too, for OpenACC.
bool is_fortran(const fs::path& path) {
  const std::string extension = lower_case_extension(path);
  return extension == ".f" || extension == ".f90" || extension == ".f95" || extension == ".f03" || extension == ".f08";
}

/// Only source code is read, so a stranger's PTX cannot put any other file of the user's into a capture.
std::optional<ptx::SourceFile> find_source(std::string_view named, const fs::path& folder) {
  const fs::path beside = folder / to_path(named.substr(named.find_last_of("/\\") + 1));
  if (!is_source_code(beside) && !is_fortran(beside)) return std::nullopt;
  const Compiler& local = local_compiler();
  for (const fs::path& path : {beside, (folder / to_path(named)).lexically_normal()}) {
    std::error_code missing;
    if (!fs::is_regular_file(path, missing) || (local.why_missing().empty() && !local.is_user_file(to_utf8(path))))
      continue;
    try {
      return read_source(path);
    } catch (const Error&) {
      continue;
    }
  }
  return std::nullopt;
}

[[noreturn]] void refuse(const ptx::SourceFile& file, std::string_view message) {
  constexpr std::string_view kPlace = "PTX line ";
  std::uint32_t line = 0;
  if (message.starts_with(kPlace)) {
    std::from_chars(message.data() + kPlace.size(), message.data() + message.size(), line);
    message.remove_prefix(message.find(": ") + 2);
  }
  const std::string place = line != 0 ? fmt::format("{}({})", file.path, line) : file.path;
  throw CompileError(fmt::format("{}: error: {}", place, message), {{true, file.path, line, std::string(message)}});
}

void use_lines_of_ptx(ptx::Module& module, ptx::Function& function, const std::string& path) {
  for (ptx::InstructionId id = function.first; id < function.end; ++id) {
    ptx::Instruction& instruction = module.instructions[id];
    const ptx::SourceLine line{path, instruction.ptx_line};
    if (module.lines.empty() || module.lines.back() != line) module.lines.push_back(line);
    instruction.line = static_cast<ptx::LineId>(module.lines.size() - 1);
    instruction.column = 0;
  }
  function.declared_at = module.instructions[function.first].line;
  for (ptx::Local& local : function.locals) local.line = 0;
}

}  // namespace

bool is_ptx_file(const fs::path& path) { return lower_case_extension(path) == ".ptx"; }

std::shared_ptr<ptx::Program> read_ptx(const ptx::SourceFile& file) {
  std::map<std::string, ptx::SourceFile, std::less<>> sources;  // By the names in the PTX.
  const auto is_found = [&](std::string_view named) {
    std::optional<ptx::SourceFile> found = find_source(named, to_path(file.path).parent_path());
    if (found) sources.emplace(named, std::move(*found));
    return found.has_value();
  };
  auto module = std::make_shared<ptx::Module>();
  try {
    *module = ptx::parse(file.text, is_found);
  } catch (const Error& error) {
    refuse(file, error.what());
  }

  auto program = std::make_shared<ptx::Program>();
  program->sources = {file};
  for (ptx::SourceLine& line : module->lines) {
    const ptx::SourceFile& source = sources.at(line.file);
    if (std::ranges::count(program->sources, source.path, &ptx::SourceFile::path) == 0)
      program->sources.push_back(source);
    line.file = source.path;
  }
  for (ptx::Instruction& instruction : module->instructions) {
    for (ptx::Caller& caller : instruction.inlined_at) caller.place.file = sources.at(caller.place.file).path;
  }
  const bool has_source = !module->lines.empty();
  for (ptx::Function& function : module->functions) {
    if (!function.defined) continue;
    // Beside a source, a function with no lines is one of CUDA's, and counts for the line that calls it.
    if (function.declared_at == ptx::kNoLine && (function.is_kernel || !has_source)) {
      use_lines_of_ptx(*module, function, file.path);
    }
    if (function.is_kernel) infer_parameter_types(*module, function);
    if (!function.locals.empty()) program->mode = ptx::Mode::AsWritten;
  }
  program->kernels = kernels_of(*module, file.path);
  program->module = std::move(module);
  return program;
}

std::shared_ptr<const ptx::Program> load_ptx(const ptx::SourceFile& file) {
  auto program = read_ptx(file);
  if (program->kernels.empty()) refuse(file, "it has no kernel: there is no .entry with a body");
  return program;
}

}  // namespace wg::compile
