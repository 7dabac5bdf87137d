#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <utility>

#include "engine/base/file_names.hpp"
#include "engine/base/files.hpp"
#include "engine/base/paths.hpp"
#include "engine/base/pool.hpp"
#include "engine/compile/diagnostics.hpp"
#include "engine/compile/images.hpp"
#include "engine/compile/includes.hpp"
#include "engine/compile/jobs.hpp"
#include "engine/compile/nvidia/nvcc.hpp"
#include "engine/compile/programs/host_hooks.hpp"
#include "engine/compile/programs/objects.hpp"
#include "engine/compile/programs/ptxas.hpp"
#include "engine/compile/pytorch.hpp"
#include "engine/compile/toolkit.hpp"

namespace wg::compile {
namespace {

namespace fs = std::filesystem;
using Goal = NvccLine::Goal;

/// So that the runtime can name the line of a call, an access or a crash in host code.
constexpr std::array kTraceableCode{
    "-gdwarf-4",  // addr2line can misread the files of DWARF 5.
    "-g1",
    "-fno-optimize-sibling-calls",  // A call keeps its frame.
    "-fno-crossjumping",            // Lines that do the same keep their own code.
    "-fno-tree-tail-merge",
    "-fstack-clash-protection",  // A huge local array crashes at the end of the stack, and lands in no other memory.
};

/// Compiles one source file to an object. An Output's code is the PTX that went into it.
class ObjectBuilder {
 public:
  ObjectBuilder(const NvccLine& line, const fs::path& shown)
      : line_(line),
        shown_(shown),
        host_flags_(with_absolute_headers(line.host_flags)),
        hook_flags_(hook_compile_flags(line)) {
    host_flags_.emplace_back("-U_FORTIFY_SOURCE");  // It renames the library's functions, past their hooks.
    // __FILE__ is the path as it was typed.
    if (shown.is_relative()) host_flags_.push_back(fmt::format("-fmacro-prefix-map={}/=", to_utf8(fs::current_path())));
  }

  const std::vector<std::string>& host_flags() const { return host_flags_; }

  /// The object of the last compile that succeeded.
  std::string object() const { return read_file(folder_.path() / "out.o"); }

  Output from_host_code(const Job& job, Language language) const {
    std::vector<std::string> arguments = preprocessor_flags(job);
    for (std::string& flag : pytorch_flags(job, nvidia_compiler(), folder_.path()))
      arguments.push_back(std::move(flag));
    arguments.insert(arguments.end(),
                     {"-isystem", to_utf8(toolkit().include), "-isystem", to_utf8(toolkit().include / "cccl"), "-x",
                      language == Language::C ? "c" : "c++", to_utf8(job.path)});
    if (language != Language::C) arguments.push_back(job.flags.standard);
    return run_host_compiler(arguments, {});
  }

  /// nvcc turns the file into C++ and PTX, while a second compile gives the PTX that has the variables' names.
  Output from_cuda(const Job& job) const {
    Task<Output> debug = start_debug_compile(job);
    const TemporaryFolder folder;
    ProcessRequest command = nvcc_in(folder.path(), job, host_flags_);
    command.arguments.insert(command.arguments.end(), {"--cuda", "--keep", "--no-compress", "-o", "host.ii"});
    const ProcessResult split = run_process(command);
    if (split.status != 0) return {.log = split.output};
    const std::string code = with_register_limit(read_file(folder.path() / "_.ptx"), line_.most_registers);
    Output names = debug.valid() ? debug.get() : Output{.succeeded = true};
    if (!names.succeeded) return names;

    // include/crt/host_runtime.h puts these into the object.
    write_file(folder.path() / "parts", fmt::format("{1}{0}{2}{0}{3}{0}{4}{0}{5}{0}", '\0', to_utf8(shown_),
                                                    to_utf8(job.path), job.text, code, names.code));
    Output output = run_host_compiler({"host.ii", job.flags.standard}, folder.path());
    output.log.insert(0, split.output);
    output.code = code;
    return output;
  }

  /// For the driver API: PTX, a cubin or a fatbin.
  Output from_device_code(const Job& job) const {
    Task<Output> debug = start_debug_compile(job);
    Output output = run_nvcc(job, host_flags_);
    Output names = debug.valid() ? debug.get() : Output{.succeeded = true};
    if (!output.succeeded || !names.succeeded) return output.succeeded ? names : output;
    output.code = with_register_limit(output.code, line_.most_registers);
    const std::vector<Unit> units{{{to_utf8(shown_), job.text}, job.path, output.code, names.code}};
    write_file(folder_.path() / "out.o", line_.goal == Goal::Ptx ? ptx_image(units)
                                         : line_.goal == Goal::Fatbin
                                             ? fatbin_image(units)
                                             : cubin_image(assemble_as_told(line_, output.code).cubin, units));
    return output;
  }

 private:
  /// None if the job is that already.
  Task<Output> start_debug_compile(Job job) const {
    if (std::exchange(job.options.mode, ptx::Mode::AsWritten) == ptx::Mode::AsWritten) return {};
    return Pool::shared().start([this, job] { return run_nvcc(job, host_flags_); });
  }

  Output run_host_compiler(const std::vector<std::string>& arguments, const fs::path& directory) const {
    ProcessRequest command{.arguments = {line_.host_compiler, "-c", "-pipe", "-o", to_utf8(folder_.path() / "out.o")},
                           .directory = directory,
                           .environment = {{"LC_ALL", "C"}}};
    command.arguments.insert(command.arguments.end(), kTraceableCode.begin(), kTraceableCode.end());
    command.arguments.insert(command.arguments.end(), host_flags_.begin(), host_flags_.end());
    command.arguments.insert(command.arguments.end(), hook_flags_.begin(), hook_flags_.end());
    command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
    const ProcessResult result = run_process(command);
    return {.succeeded = result.status == 0, .log = result.output};
  }

  TemporaryFolder folder_;
  const NvccLine& line_;
  fs::path shown_;
  std::vector<std::string> host_flags_;
  std::vector<std::string> hook_flags_;
};

fs::path kept_ptx_of(const NvccLine& line, const fs::path& source) {
  return line.keep_folder / source.filename().replace_extension(".ptx");
}

void write_dependencies(const NvccLine& line, const fs::path& object, const fs::path& source,
                        const std::vector<fs::path>& headers) {
  const auto escaped = [](const fs::path& path) {
    std::string text;
    for (const char c : to_utf8(path))
      text += c == '$' ? "$$" : c == ' ' || c == '#' ? std::string{'\\', c} : std::string{c};
    return text;
  };
  std::string rule =
      (line.dependencies.target.empty() ? escaped(object) : line.dependencies.target) + ": " + escaped(source);
  std::string empty_rules;
  for (const fs::path& file : headers) {
    rule += " " + escaped(file);
    if (line.dependencies.with_empty_rules) empty_rules += escaped(file) + ":\n";
  }
  write_file(dependencies_of(line, object), rule + "\n" + empty_rules);
}

}  // namespace

Language language_of(const NvccLine& line, const fs::path& input) {
  const std::string extension = lower_case_extension(input);
  if (extension == ".o" || extension == ".obj" || extension == ".a" ||
      to_utf8(input).find(".so.") != std::string::npos || extension == ".so") {
    return Language::Binary;
  }
  if (!line.language.empty())
    return line.language == "cu" ? Language::Cuda : line.language == "c" ? Language::C : Language::Cpp;
  if (extension == ".cu") return Language::Cuda;
  if (extension == ".cpp" || extension == ".cc" || extension == ".cxx" || input.extension() == ".C")
    return Language::Cpp;
  if (extension == ".c") return Language::C;
  fail("cannot build {}: its name must end in .cu, .cpp, .cc, .cxx, .c, .o, .a or .so", to_utf8(input));
}

Job job_for(const NvccLine& line, const fs::path& source) {
  return {fs::absolute(source), read_source(source).text, line.flags, {.mode = line.mode}};
}

fs::path dependencies_of(const NvccLine& line, fs::path object) {
  return line.dependencies.file.empty() ? object.replace_extension(".d") : line.dependencies.file;
}

std::string compile_object(NvccLine line, const fs::path& source, const fs::path& object) {
  const Language language = language_of(line, source);
  if (line.makes_device_code() && language != Language::Cuda)
    fail("{} has no device code, since it is not a .cu file. Add -x cu", to_utf8(source));
  // An object of plain C or C++ may go to any linker, and so must not need our runtime.
  if (line.goal != NvccLine::Goal::Program && language != Language::Cuda) line.hooks_host_code = false;
  if (language != Language::Cuda) line.flags.names_target = true;  // No other would help.
  const Job job = job_for(line, source);
  const ObjectBuilder builder(line, source);
  const auto make_key = [&] {
    CacheKey key = key_for(job, nvidia_compiler(), builder.host_flags());
    key.add(fmt::format("{} {} {}", fmt::underlying(language), line.most_registers, to_utf8(source)));
    if (line.makes_device_code())
      key.add(fmt::format("{} {}", fmt::underlying(line.goal), fmt::join(line.ptxas_flags, " ")));
    std::error_code missing;
    key.add(fmt::to_string(fs::last_write_time(line.host_compiler, missing).time_since_epoch().count()));
    for (const char* flag : kTraceableCode) key.add(flag);
    for (const std::string& flag : hook_compile_flags(line)) key.add(flag);
    return key;
  };
  const CacheKey key = make_key();
  std::optional<std::string> entry =
      read_cached(key, ".o");  // The warnings, the PTX and the object, with nulls between.
  if (!entry) {
    Output output = with_needed_target(job, [&](const Job& each) {
      if (line.makes_device_code()) return builder.from_device_code(each);
      return language == Language::Cuda ? builder.from_cuda(each) : builder.from_host_code(each, language);
    });
    if (!output.succeeded) throw error_from_log(output.log, job.path, to_utf8(source));
    std::erase(output.log, '\0');
    entry = output.log + '\0' + output.code + '\0' + builder.object();
    if (make_key().entry("") == key.entry("")) write_cached(key, ".o", *entry);
  }
  const std::string log = entry->substr(0, entry->find('\0'));
  const std::string ptx = &(*entry)[log.size() + 1];
  const std::string remarks = ptx.empty() || line.ptxas_flags.empty() ? "" : assemble_as_told(line, ptx).remarks;
  write_file(object, std::string_view(*entry).substr(log.size() + ptx.size() + 2));
  if (line.keeps_ptx && !ptx.empty()) write_file(kept_ptx_of(line, source), ptx);
  if (line.dependencies.wanted && line.makes_file_for_each_source())
    write_dependencies(line, object, source, included_files(job, line.host_flags));
  return with_shown_path(log, job.path, to_utf8(source)) + remarks;
}

}  // namespace wg::compile
