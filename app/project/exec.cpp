#include "app/project/exec.hpp"

#include <functional>
#include <utility>

#include "app/project/remote/remote_program.hpp"
#include "engine/base/error.hpp"
#include "engine/base/file_names.hpp"
#include "engine/base/files.hpp"
#include "engine/base/paths.hpp"
#include "engine/base/process.hpp"
#include "engine/base/stopwatch.hpp"
#include "engine/compile/compile.hpp"

namespace wg::app {
namespace {

namespace fs = std::filesystem;

/// nvcc reads only files. The same text always gets the same path, so that its object is found in the cache.
fs::path saved(const std::string& text, const fs::path& name) {
  const fs::path folder = cache_directory() / "edits" / fmt::format("{:016x}", std::hash<std::string>{}(text));
  fs::create_directories(folder);
  if (!fs::exists(folder / name)) write_file(folder / name, text);
  return folder / name;
}

fs::path main_file(const Variant& variant, const ProjectSetup& setup) {
  if (!setup.source) return variant.program;
  // A script may look for files beside itself.
  if (is_python_script(variant.program) && setup.source->text == compile::read_source(variant.program).text)
    return variant.program;
  // The program includes the edited file, or is that file.
  const fs::path edited = saved(setup.source->text, variant.source.filename());
  fs::path main = edited.parent_path() / variant.program.filename();
  if (main != edited) write_file(main, read_file(variant.program));
  return main;
}

std::vector<std::string> exec_options(const Project& project, const ProjectSetup& setup, const ProgramWords& given) {
  std::vector<std::string> words{to_utf8(main_file(project.variants.at(setup.variant), setup)),
                                 "-I" + to_utf8(project.folder), given.on_gpu ? "--backend=gpu" : "--backend=cpu"};
  if (!given.device.empty()) words.push_back("--device=" + given.device);
  if (!project.runs_in_place) words.emplace_back("--quiet");  // A lesson shows and checks what its program prints.
  words.insert(words.end(), given.options.begin(), given.options.end());
  return words;
}

ProcessResult exec_here(const ExecRequest& program, const std::string& input) {
  std::vector<std::string> words{to_utf8(exec_path()), "exec", "--report=" + to_utf8(program.report)};
  if (!program.capture.empty()) words.push_back("--capture=" + to_utf8(program.capture));
  words.insert(words.end(), program.options.begin(), program.options.end());
  words.emplace_back("--");
  words.insert(words.end(), program.arguments.begin(), program.arguments.end());
  return run_process(
      {.arguments = words, .directory = program.directory, .should_stop = program.should_stop, .input = input});
}

ProcessResult exec_there(run::Remote& remote, ExecRequest program, std::string_view input) {
  constexpr std::size_t kMostOutput = std::size_t{64} << 20;
  constexpr std::size_t kPieceOfInput = 1 << 20;
  ProcessResult result;
  program.print_output = program.print_errors = [&](std::string_view text) {
    if (result.output.size() < kMostOutput) result.output += text;
  };
  program.read_input = [&]() -> std::optional<std::string> {
    if (input.empty()) return std::nullopt;
    std::string piece(input.substr(0, kPieceOfInput));
    input.remove_prefix(piece.size());
    return piece;
  };
  result.status = run_remotely(remote, program);
  return result;
}

}  // namespace

fs::path exec_path() { return program_path().parent_path() / "warpglass"; }

ProgramRun exec_program(const Project& project, const ProjectSetup& setup, const fs::path& capture,
                        Progress* progress) {
  const ProgramWords given = program_words(project, setup);
  const TemporaryFolder folder;
  const fs::path report = folder.path() / "report.json";
  const bool own = project.runs_in_place;
  // A learner's endless loop must not hold up a teacher who grades a whole class.
  constexpr double kLongestSeconds = 120;
  const Stopwatch running;
  const auto should_stop = [&] {
    return (progress != nullptr && progress->stop) || (!own && running.seconds() > kLongestSeconds);
  };
  const ExecRequest program{.directory = own ? fs::absolute(project.folder) : folder.path(),
                            .options = exec_options(project, setup, given),
                            .arguments = given.arguments,
                            .report = report,
                            .capture = capture.empty() ? capture : fs::absolute(capture),
                            .should_stop = should_stop};
  ProcessResult result = setup.target.remote ? exec_there(*setup.target.remote, program, setup.program_input)
                                             : exec_here(program, setup.program_input);
  constexpr int kBadInput = 2;  // Such as a compile error.
  if (result.status == kBadInput) throw Error(result.output);
  return {std::move(result.output), result.status,
          fs::exists(report) ? run::read_summary(report) : run::ProgramSummary{}};
}

}  // namespace wg::app
