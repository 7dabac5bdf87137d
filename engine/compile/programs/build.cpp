#include "engine/compile/build.hpp"

#include <algorithm>

#include "engine/base/files.hpp"
#include "engine/base/paths.hpp"
#include "engine/compile/includes.hpp"
#include "engine/compile/jobs.hpp"
#include "engine/compile/programs/host_compiler.hpp"
#include "engine/compile/programs/link.hpp"
#include "engine/compile/programs/objects.hpp"
#include "engine/compile/programs/stand_in_toolkit.hpp"
#include "engine/compile/toolkit.hpp"

namespace wg::compile {
namespace {

namespace fs = std::filesystem;
using Goal = NvccLine::Goal;

fs::path object_of(const NvccLine& line, const fs::path& source) {
  const char* ending = line.goal == Goal::Ptx      ? ".ptx"
                       : line.goal == Goal::Cubin  ? ".cubin"
                       : line.goal == Goal::Fatbin ? ".fatbin"
                                                   : ".o";
  return line.output_or(source.filename().replace_extension(ending));
}

void run_or_fail(const ProcessRequest& command) {
  if (const ProcessResult result = run_process(command); result.status != 0) throw Error(result.output);
}

std::vector<fs::path> outputs_of(const NvccLine& line) {
  if (!line.makes_file_for_each_source()) return {line.product()};
  std::vector<fs::path> outputs;
  for (const fs::path& input : line.inputs) {
    if (language_of(line, input) == Language::Binary) continue;
    outputs.push_back(object_of(line, input));
    if (line.dependencies.wanted) outputs.push_back(dependencies_of(line, outputs.back()));
  }
  return outputs;
}

void check_outputs(const NvccLine& line) {
  std::vector<fs::path> outputs = outputs_of(line);
  for (const fs::path& output : outputs) check_writable(output);
  std::erase_if(outputs, [](const fs::path& output) { return !fs::is_regular_file(output); });
  if (outputs.empty()) return;
  for (const fs::path& input : line.inputs) {
    std::vector<fs::path> read;
    if (language_of(line, input) != Language::Binary) read = included_files(job_for(line, input), line.host_flags);
    read.push_back(input);
    for (const fs::path& file : read) {
      std::error_code missing;
      if (std::ranges::any_of(outputs, [&](const fs::path& output) { return fs::equivalent(file, output, missing); }))
        fail("the output {} would overwrite an input", to_utf8(file));
    }
  }
}

/// The linker and `ar` remove what is in their way, so they write into a temporary folder, and this into the user's.
void deliver(const fs::path& made, const fs::path& output) {
  write_file(output, read_file(made));
  std::error_code ignored;  // Not every file system has permissions.
  if (const fs::path file = replaced_file(output); !file.empty())
    fs::permissions(file, fs::status(made).permissions(), ignored);
}

/// With the host compiler's path, and without the stand-in toolkit's headers, which every compile has anyway.
NvccLine settled(NvccLine line) {
  line.host_compiler = to_utf8(host_compiler_of(line));
  line.flags.others.push_back("-ccbin=" + line.host_compiler);
  std::erase_if(line.flags.include_folders,
                [](const fs::path& folder) { return to_utf8(folder).starts_with(to_utf8(stand_in_toolkits() / "")); });
  return line;
}

}  // namespace

std::string build(const NvccLine& given) {
  if (given.inputs.empty()) fail("name a file to build");
  const NvccLine line = settled(given);
  check_outputs(line);
  const TemporaryFolder folder;
  const fs::path made = folder.path() / "product";
  if (line.goal == Goal::DeviceLink) {  // The runtime links device code when the program starts.
    run_or_fail({{line.host_compiler, "-c", "-x", "c", "/dev/null", "-o", to_utf8(made)}});
    deliver(made, line.product());
    return "";
  }
  if (line.makes_file_for_each_source() && line.inputs.size() > 1 && !line.output.empty()) {
    fail("-o names one file, but there are {} files to compile", line.inputs.size());
  }

  std::vector<fs::path> objects;
  std::string warnings;
  for (const fs::path& input : line.inputs) {
    if (language_of(line, input) == Language::Binary) {
      objects.push_back(input);
      continue;
    }
    fs::path object = folder.path() / to_path(fmt::format("{}-{}.o", objects.size(), to_utf8(input.stem())));
    if (line.makes_file_for_each_source()) object = object_of(line, input);
    warnings += compile_object(line, input, object);
    objects.push_back(object);
  }
  if (line.makes_file_for_each_source()) return warnings;
  if (line.goal == Goal::Archive) {
    ProcessRequest command{{toolkit().binary_tool("ar"), "rcs", to_utf8(made)}};
    for (const fs::path& object : objects) command.arguments.push_back(to_utf8(object));
    run_or_fail(command);
  } else {
    NvccLine linking = line;
    linking.output = made;
    link_program(linking, objects);
  }
  deliver(made, line.product());
  return warnings;
}

}  // namespace wg::compile
