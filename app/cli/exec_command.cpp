#include <fmt/ranges.h>

#include <algorithm>
#include <cstdio>

#include "app/cli/command.hpp"
#include "app/cli/outputs.hpp"
#include "app/cli/script.hpp"
#include "app/project/program.hpp"
#include "app/project/remote/remote_program.hpp"
#include "app/project/script_device.hpp"
#include "engine/base/files.hpp"
#include "engine/base/paths.hpp"
#include "engine/base/streams.hpp"
#include "engine/compile/build.hpp"
#include "engine/compile/programs/host_compiler.hpp"
#include "engine/compile/programs/nvcc_options.hpp"
#include "engine/compile/programs/stand_in_toolkit.hpp"
#include "engine/portable/signals.hpp"
#include "engine/run/left_out.hpp"
#include "engine/run/report.hpp"

namespace wg::app {
namespace {

namespace fs = std::filesystem;

/// Runs a built program with our standard streams. The runtime inside it has already turned its status into ours.
int run_program(wg::ProcessRequest command) {
  command.capture = false;
  const ProcessResult result = run_process(command);
  if (result.signal != 0)
    print_error(
        fmt::format("warpglass: the program was ended by a signal: {}\n", portable::signal_name(result.signal)));
  return result.status == kExitClean || result.status == kExitBadInput ? result.status : kExitFindings;
}

class Exec final : public Subcommand {
 public:
  void declare(Options& options) override {
    options.add_target(target_);
    options.add("--device-count", device_count_, "How many devices the simulator shows the program");
    options.flag("--optimized", optimized_, "Compile device code as nvcc does by default");
    options.flag("--as-written", as_written_, "Compile device code with -G, which keeps every branch");
    options.flag("--fast", fast_, "Results only: no counters, and no checks beyond memory safety");
    options.add("--check", check_,
                "all, or sample: check only some blocks of a long launch, and no launch that is repeated");
    options.flag("--profile", profile_, "Predict each kernel's time and say why, as `warpglass profile` does");
    options.flag("--hints", hints_, "Print advice on speed, and on what works but deserves a word");
    options.flag("--quiet", quiet_, "Leave out the table of kernels at the end");
    options.add("--explain", explained_, "NAME[INDEX]: which launch and thread last wrote that element, and from what");
    options.add("--seed", seed_, "The simulator's order of blocks and warps");
    options.add("--step-budget", step_budget_, "Steps that one warp may take before it counts as a hang");
    options.add_output("--report", report_, "Write launches and findings to this JSON file");
    options.add_output("--capture", capture_, "Write the whole run to this .wgc file, which the window opens");
    options.add("--send", sent_, "With --remote: another file or folder that the program reads");
    options.add("FILE", nvcc_words_,
                "Source files and nvcc's flags, or one Python script. The program's own arguments follow --");
  }

  /// nvcc's flags have a grammar of their own, so the parser sees only ours.
  void intercept(std::vector<std::string>& words) override {
    std::vector<std::string> ours;
    for (auto word = words.begin(); word != words.end(); ++word) {
      if (*word == "--") {
        arguments_.assign(word + 1, words.end());
        break;
      }
      const auto is_one_of = [&](std::initializer_list<std::string_view> names) {
        return std::ranges::count(names, word->substr(0, word->find('='))) != 0;
      };
      if (is_one_of({"--backend", "--device", "--device-count", "--seed", "--step-budget", "--report", "--capture",
                     "--remote", "--remote-prefix", "--remote-program", "--send", "--explain", "--check"})) {
        ours.push_back(*word);
        if (word->find('=') == std::string::npos && word + 1 != words.end()) ours.push_back(*++word);
      } else {
        (is_one_of({"--optimized", "--as-written", "--fast", "--profile", "--hints", "--quiet", "--help", "-h"})
             ? ours
             : nvcc_words_)
            .push_back(*word);
      }
    }
    words = ours;
  }

  int run() override {
    if (optimized_ && as_written_) fail("choose one of --optimized and --as-written");
    if (fast_ && !explained_.empty()) fail("--explain needs the counters that --fast leaves out");
    run::require_fit(run::coverage_named(check_, "--check"), target_, fast_, !explained_.empty());
    for (const std::string& element : explained_) run::parse_element(element);
    return names_script(nvcc_words_) ? run_script() : build_and_run();
  }

 private:
  Outputs outputs() const {
    Outputs outputs;
    outputs.add("--report", report_);
    outputs.add("--capture", capture_);
    return outputs;
  }

  int run_script() const {
    if (as_written_)
      fail("--as-written is for CUDA C++ files. A script's library chooses how its kernels are compiled");
    const Script script = read_script_line(nvcc_words_);
    const Outputs files = outputs();
    files.spare_device(target_.device);
    files.spare(script.file);
    files.spare_program({}, arguments_);
    if (target_.remote) return run_on(*target_.remote);
    wg::ProcessRequest interpreter = interpreter_for(script);
    const std::string profile = profile_for_script(read_file(script.file));
    const bool is_simulated = target_.backend == run::Backend::Cpu || (target_.backend == run::Backend::Auto && !fast_);
    if (is_simulated && !profile.empty()) interpreter.environment["WARPGLASS_DEVICE"] = profile;
    return run_with_settings(interpreter);
  }

  int build_and_run() const {
    compile::NvccLine line = compile::read_nvcc_line(nvcc_words_);
    if (line.inputs.empty()) fail("name the program's source files.\nSee `warpglass exec --help`.");
    if (line.goal != compile::NvccLine::Goal::Program || line.dry_run)
      fail("exec builds a whole program. For other steps use `warpglass nvcc`");
    if (optimized_ || as_written_) line.mode = as_written_ ? ptx::Mode::AsWritten : ptx::Mode::Optimized;
    Outputs files = outputs();
    files.add("-o", line.output);
    files.spare_device(target_.device);
    files.spare_program(line, arguments_);
    if (target_.remote) return run_on(*target_.remote);
    line.hooks_host_code = !fast_ && target_.backend != run::Backend::Gpu;
    const TemporaryFolder folder;
    if (line.output.empty()) line.output = folder.path() / line.inputs.front().stem();
    print_error(compile::build(line));
    return run_with_settings({.arguments = {to_utf8(fs::absolute(line.output))}});
  }

  int run_with_settings(wg::ProcessRequest program) const {
    program.arguments.insert(program.arguments.end(), arguments_.begin(), arguments_.end());
    const auto set = [&](const char* name, bool given, const std::string& value) {
      if (given) program.environment[name] = value;
    };
    set("WARPGLASS_BACKEND", target_.backend != run::Backend::Auto,
        target_.backend == run::Backend::Gpu ? "gpu" : "cpu");
    set("WARPGLASS_DEVICE", !target_.device.empty(), target_.device);
    set("WARPGLASS_DEVICE_COUNT", device_count_ != 1, std::to_string(device_count_));
    set("WARPGLASS_FAST", fast_, "1");
    set("WARPGLASS_CHECK", !check_.empty(), check_);
    set("WARPGLASS_PROFILE", profile_, "1");
    set("WARPGLASS_HINTS", hints_, "1");
    set("WARPGLASS_QUIET", quiet_, "1");
    set("WARPGLASS_EXPLAIN", !explained_.empty(), fmt::format("{}", fmt::join(explained_, " ")));
    set("WARPGLASS_SEED", seed_ != 0, std::to_string(seed_));
    set("WARPGLASS_STEP_BUDGET", step_budget_ != 0, std::to_string(step_budget_));
    set("WARPGLASS_REPORT", !report_.empty(), to_utf8(report_));
    set("WARPGLASS_CAPTURE", !capture_.empty(), to_utf8(capture_));
    return run_program(program);
  }

  /// For the `exec` on another machine.
  std::vector<std::string> options_again() const {
    std::vector<std::string> words = nvcc_words_;
    const auto add = [&](bool given, std::string word) {
      if (given) words.push_back(std::move(word));
    };
    add(target_.backend != run::Backend::Auto,
        target_.backend == run::Backend::Gpu ? "--backend=gpu" : "--backend=cpu");
    add(!target_.device.empty(), "--device=" + target_.device);
    add(device_count_ != 1, fmt::format("--device-count={}", device_count_));
    add(optimized_, "--optimized");
    add(as_written_, "--as-written");
    add(fast_, "--fast");
    add(!check_.empty(), "--check=" + check_);
    add(profile_, "--profile");
    add(hints_, "--hints");
    add(quiet_, "--quiet");
    for (const std::string& element : explained_) words.push_back("--explain=" + element);
    add(seed_ != 0, fmt::format("--seed={}", seed_));
    add(step_budget_ != 0, fmt::format("--step-budget={}", step_budget_));
    for (const std::string& path : sent_) words.push_back("--send=" + path);
    return words;
  }

  int run_on(run::Remote& remote) const {
    const auto print = [](std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); };
    const int status = run_remotely(remote, {.directory = fs::current_path(),
                                             .options = options_again(),
                                             .arguments = arguments_,
                                             .report = report_,
                                             .capture = capture_,
                                             .print_output = print,
                                             .print_errors = print_error,
                                             .read_input = [] { return read_input(0); },
                                             .should_stop = [] { return !flush_output(); },
                                             .watched = errors_go_to_terminal()});
    return status == kExitClean || status == kExitBadInput ? status : kExitFindings;
  }

  run::Target target_;
  std::uint64_t device_count_ = 1;
  bool optimized_ = false;
  bool as_written_ = false;
  bool fast_ = false;
  std::string check_;
  bool profile_ = false;
  bool hints_ = false;
  bool quiet_ = false;
  std::vector<std::string> explained_;
  std::uint64_t seed_ = 0;
  std::uint64_t step_budget_ = 0;
  std::filesystem::path report_;
  std::filesystem::path capture_;
  std::vector<std::string> sent_;
  std::vector<std::string> nvcc_words_;
  std::vector<std::string> arguments_;
};

class Nvcc final : public Subcommand {
 public:
  void declare(Options& /*options*/) override {}
  void intercept(std::vector<std::string>& words) override { words_ = std::exchange(words, {}); }

  int run() override {
    using Goal = compile::NvccLine::Goal;
    const compile::NvccLine line = compile::read_nvcc_line(compile::with_nvcc_variables(words_));
    const bool is_for_nvidias = line.goal == Goal::Other || line.goal == Goal::Help;
    if (is_for_nvidias || line.goal == Goal::Ptx || line.goal == Goal::Cubin || line.goal == Goal::Fatbin) {
      Outputs outputs;
      outputs.add_any("-o", line.output);
      outputs.spare_program(line, {});
    }
    if (is_for_nvidias) {
      wg::ProcessRequest real = compile::nvidias_nvcc(line);
      real.capture = false;
      const int status = run_process(real).status;
      if (line.goal == Goal::Help) fmt::print("{}", compile::refused_nvcc_options());
      return status == 0 ? kExitClean : kExitBadInput;
    }
    if (line.lists_steps || line.dry_run) print_error(compile::nvcc_steps(line));
    if (line.dry_run) return kExitClean;
    print_error(compile::build(line));
    if (!line.run) return kExitClean;
    wg::ProcessRequest program{line.run_arguments};
    program.arguments.insert(program.arguments.begin(), to_utf8(fs::absolute(line.product())));
    return run_program(program);
  }

 private:
  std::vector<std::string> words_;
};

}  // namespace

std::unique_ptr<Subcommand> make_exec_command() { return std::make_unique<Exec>(); }
std::unique_ptr<Subcommand> make_nvcc_command() { return std::make_unique<Nvcc>(); }

}  // namespace wg::app
