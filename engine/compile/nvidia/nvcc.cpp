#include "engine/compile/nvidia/nvcc.hpp"

#include <ranges>

#include "engine/base/error.hpp"
#include "engine/base/files.hpp"
#include "engine/base/paths.hpp"
#include "engine/compile/includes.hpp"
#include "engine/compile/pytorch.hpp"
#include "engine/compile/source_copy.hpp"
#include "engine/compile/toolkit.hpp"

namespace wg::compile {

std::vector<std::string> preprocessor_flags(const Job& job) {
  std::vector<std::string> flags{"-iquote", to_utf8(job.path.parent_path()), "-I" + to_utf8(toolkit().own_headers)};
  for (const auto& include : job.flags.include_folders) flags.push_back("-I" + to_utf8(include));
  for (const auto& file : job.flags.forced_includes) flags.insert(flags.end(), {"-include", to_utf8(file)});
  flags.insert(flags.end(), job.flags.macros.begin(), job.flags.macros.end());
  return flags;
}

ProcessRequest nvcc_in(const std::filesystem::path& folder, const Job& job,
                       const std::vector<std::string>& host_flags) {
  const std::string source = write_copy(folder, text_for_a_copy(job));

  std::vector<std::string> flags = preprocessor_flags(job);
  for (std::string& flag : with_absolute_headers(host_flags)) flags.push_back(std::move(flag));
  const std::vector<std::string> for_pytorch = pytorch_flags(job, nvidia_compiler(), folder);
  flags.insert(flags.end(), for_pytorch.begin(), for_pytorch.end());
  std::string response;
  for (const std::string& flag : flags) response += in_quotes(flag) + "\n";
  write_file(folder / "host-flags", response);

  std::vector<std::string> arguments{source, "-Xcompiler", "@host-flags",
                                     // With -arch, 90a would compile for plain 90 too.
                                     fmt::format("-gencode=arch=compute_{0},code=compute_{0}", job.flags.target_name()),
                                     job.flags.standard, job.options.mode == ptx::Mode::AsWritten ? "-G" : "-lineinfo"};
  if (!job.options.fuse_multiply_add) arguments.emplace_back("--fmad=false");
  if (!for_pytorch.empty()) arguments.emplace_back("--expt-relaxed-constexpr");  // PyTorch always passes it.
  arguments.insert(arguments.end(), job.flags.others.begin(), job.flags.others.end());
  ProcessRequest command = toolkit().nvcc(arguments);
  command.directory = folder;
  command.environment["TMPDIR"] = ".";
  for (const auto& [name, folders] : header_variables()) command.environment[name] = folders;
  return command;
}

Output run_nvcc(const Job& job, const std::vector<std::string>& host_flags) {
  const TemporaryFolder folder;
  ProcessRequest command = nvcc_in(folder.path(), job, host_flags);
  command.arguments.insert(command.arguments.end(), {"-ptx", "-o", "out.ptx"});
  const ProcessResult result = run_process(command);
  if (result.status != 0) return {.log = result.output};
  return {true, read_file(folder.path() / "out.ptx"), result.output};
}

std::optional<std::vector<std::filesystem::path>> preprocessed_files(const Job& job,
                                                                     const std::vector<std::string>& host_flags) {
  if (!nvidia_compiler().why_missing().empty() || !toolkit().lacking.empty()) return std::nullopt;
  const TemporaryFolder folder;
  ProcessRequest command = nvcc_in(folder.path(), job, host_flags);
  command.arguments.insert(command.arguments.end(), {"-M", "-o", "unused.d", "-Xcompiler", "-H"});
  const std::string log = run_process(command).output;
  // -H prints each file as it is opened, after a dot for each level.
  std::vector<std::filesystem::path> files;
  for (const auto part : std::views::split(log, '\n')) {
    const std::string_view line(part.begin(), part.end());
    if (!line.starts_with('.')) continue;
    std::error_code missing;
    auto file = std::filesystem::canonical(folder.path() / to_path(line.substr(line.find(' ') + 1)), missing);
    if (!missing) files.push_back(std::move(file));
  }
  return files;
}

Output retry_with_nvcc(const Job& job, const Output& refused) {
  if (toolkit().lacking.empty()) return run_nvcc(job);
  const auto says = [&](std::string_view words) { return refused.log.find(words) != std::string::npos; };
  if (!refused.log.empty() && !says("open source file") && !says("JIT mode")) return refused;
  fail("A file with host code, or with a header that Warpglass does not carry, needs nvcc and g++. {}\n{}",
       toolkit().lacking, refused.log);
}

}  // namespace wg::compile
