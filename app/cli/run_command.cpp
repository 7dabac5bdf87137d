#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <ranges>

#include "app/cli/launch_options.hpp"
#include "app/cli/lesson_options.hpp"
#include "app/cli/printing.hpp"
#include "app/cli/progress_notice.hpp"
#include "app/course/measure.hpp"
#include "app/files/npy.hpp"
#include "app/project/answer/result_difference.hpp"
#include "app/text/format.hpp"
#include "engine/base/error.hpp"
#include "engine/base/files.hpp"
#include "engine/base/paths.hpp"
#include "engine/base/streams.hpp"
#include "engine/run/left_out.hpp"
#include "engine/run/predict.hpp"
#include "engine/run/remote/remote.hpp"
#include "engine/trace/recording.hpp"

namespace wg::app {
namespace {

class RunCommand final : public Subcommand {
 public:
  void declare(Options& options) override {
    launch_.declare(options);
    options.add("--lesson", lesson_.id, "Run a lesson, by its id or its folder, and check its results");
    lesson_.declare(options);
    options.add_output("--measure", measure_path_,
                       "Only time the lesson on a GPU, and write this file as its measured.toml");
    options.add_target(target_);
    options.add_compiler();
    options.flag("--fast", fast_, "Results only: no counters, and no checks beyond memory safety");
    options.add("--check", check_, "all, or sample: check only some blocks of a long launch");
    options.flag("--quiet", quiet_, "For a file: leave out the counters and the hints");
    options.flag("--profile", profile_, "Predict the time on the device, as `warpglass profile` does");
    options.add("--step-budget", step_budget_, "Steps that one warp may take before it counts as a hang");
    options.add_output("--report", report_path_, "Write counters and findings to this JSON file");
    options.add_output("--capture", capture_path_, "Write the launches to this .wgc file, which the window opens");
    options.add("--save", saves_, "NAME=FILE.npy: a buffer after the launch");
    options.add("--expect", expects_, "NAME=@FILE.npy: what a buffer should hold after the launch");
    options.add("--tolerance", tolerance_,
                "For --expect: the largest difference, relative for floats above 1. By default only rounding");
    options.add("--trace-block", trace_block_, "X[,Y[,Z]]: add that block's steps to the report");
    options.add("--explain", explained_, "NAME[INDEX]: who last wrote that element, and what that thread read");
  }

  int run() override {
    if (lesson_.id.empty() == launch_.file.empty()) fail("`run` takes either a .cu file or --lesson ID");
    if (fast_ && !explained_.empty()) fail("--explain needs the counters that --fast leaves out");
    read_coverage();
    check_outputs();
    read_expectations();
    const bool passed = lesson_.id.empty() ? run_file() : run_lesson();
    if (!report_path_.empty()) report_.write(report_path_);
    if (!capture_path_.empty()) write_recording(capture_path_, recording_);
    return passed && as_expected_ ? kExitClean : kExitFindings;
  }

 private:
  void read_coverage() {
    coverage_ = run::coverage_named(check_, "--check");
    run::require_fit(coverage_, target_, fast_, !explained_.empty());
    if (coverage_ == Coverage::All) return;
    if (!lesson_.id.empty()) fail("a lesson's checks need the counters that --check sample leaves out");
    target_.backend = run::Backend::Cpu;
  }

  void check_outputs() {
    outputs_.add("--report", report_path_);
    outputs_.add("--capture", capture_path_);
    outputs_.add("--measure", measure_path_);
    for (const auto& [name, text] : parse_pairs(saves_, "--save")) {
      if (text.empty()) fail("--save {}= needs the name of a file", name);
      outputs_.add("--save", to_path(text));
    }
    launch_.spare_inputs(outputs_);
    outputs_.spare_device(target_.device);
  }

  void read_expectations() {
    if (!tolerance_.empty() && expects_.empty()) fail("--tolerance goes with --expect");
    for (const auto& [name, text] : parse_pairs(expects_, "--expect")) {
      if (!text.starts_with('@') || text.size() == 1) fail("--expect takes NAME=@FILE.npy, not \"{}={}\"", name, text);
      outputs_.spare(to_path(text.substr(1)));
      Expected expected = read_expected(name, to_path(text.substr(1)));
      if (!tolerance_.empty()) expected.tolerance = parse_tolerance(tolerance_);
      expected_.push_back(std::make_shared<const Expected>(std::move(expected)));
    }
  }

  run::ExpectationResult compare(const Capture& capture, const std::shared_ptr<const Expected>& expected) {
    constexpr std::size_t kListed = 64;
    const BufferDifference found =
        compare_buffer(computed_by(capture, buffer_for(capture, *expected)), expected, Pattern::Described);
    as_expected_ &= found.different == 0;
    return {expected->buffer,    found.elements,  found.different, found.first_wrong(kListed),
            expected->tolerance, found.summary(), found.pattern};
  }

  std::string where(const Capture& capture) const {
    return where_it_ran(capture) + (target_.remote ? ", on " + target_.remote->address().name() : "");
  }

  std::string advice_on_speed() const {
    if (fast_ || coverage_ != Coverage::All) return "";
    return "A smaller problem shows the same mistakes. With --check sample, only some blocks are checked and the rest "
           "run fast";
  }

  Capture launch(const run::Request& request) {
    ProgressNotice notice("running " + request.program->kernel(request.kernel).name, request.shape.grid.count(),
                          advice_on_speed());
    notice.progress()->on_early_finding = [&](const Finding& finding, const std::vector<ptx::SourceFile>& /*sources*/) {
      print_findings({finding}, *request.program);
    };
    return engine_.launch(request, notice.progress());
  }

  void tell_of_left_out(const Capture& capture) {
    run::LeftOut left_out;
    left_out.add(capture);
    report_.set_left_out(left_out);
    print_error(left_out.note());
  }

  run::LaunchExtras extras_of(const Capture& capture) {
    run::LaunchExtras extras;
    for (const auto& expected : expected_) extras.expectations.push_back(compare(capture, expected));
    if (const auto block = parse_traced_block(trace_block_, capture.shape.grid))
      extras.trace = run::steps_of_block(capture, *block);
    for (const std::string& element : explained_)
      extras.explanations.push_back(run::explain_element(capture, run::parse_element(element)));
    return extras;
  }

  static void add_prediction(run::LaunchExtras& extras, const timing::Model& model) {
    extras.prediction = std::make_shared<const timing::Prediction>(model.profile());
  }

  void predict(const Capture& capture, run::LaunchExtras& extras) const {
    if (profile_ && !run::never_ran_through(capture)) add_prediction(extras, *run::model_of(capture));
  }

  bool needs_results() const {
    return !capture_path_.empty() || !saves_.empty() || !expects_.empty() || !trace_block_.empty() ||
           !explained_.empty();
  }

  /// Runs only the blocks that the model samples.
  bool profile_alone(const run::Request& request) {
    const run::Rehearsed rehearsed = [&] {
      const ProgressNotice notice("sampling " + request.program->kernel(request.kernel).name);
      return run::rehearse(engine_.executor(target_), request);
    }();
    const Capture& capture = rehearsed.capture;
    run::LaunchExtras extras;
    if (rehearsed.model) add_prediction(extras, *rehearsed.model);
    fmt::print("{}\n", launch_text(capture.kernel.name, capture.shape));
    print_findings(capture.findings, *capture.program);
    print_extras(capture, extras);
    report_.add_launch(capture, extras);
    return capture.findings.empty();
  }

  void save_buffers(const Capture& capture) const {
    for (const auto& [name, text] : parse_pairs(saves_, "--save")) {
      const auto buffer = std::ranges::find(capture.buffers, parameter_named(capture.kernel, name), &Buffer::name);
      if (buffer == capture.buffers.end()) {
        fail("--save {}: the launch's buffers are {}", name,
             fmt::join(capture.buffers | std::views::transform(&Buffer::name), ", "));
      }
      write_npy(to_path(text), buffer->type, *buffer->after);
    }
  }

  bool run_file() {
    if (!lesson_.variant.empty() || !lesson_.sliders.empty() || !measure_path_.empty()) {
      fail("--variant, --set and --measure go with --lesson");
    }
    run::Request request = launch_.request(target_);
    request.coverage = coverage_;
    const bool only_profiles = profile_ && !needs_results();
    if (only_profiles && !target_.remote && engine_.executor(target_).device().simulated) return profile_alone(request);
    request.fast = fast_ || only_profiles;
    request.step_budget = step_budget_;
    request.trace_block = parse_traced_block(trace_block_, request.shape.grid);
    if (!request.trace_block && !capture_path_.empty()) request.trace_block = 0;  // The block that the window opens on.
    const Capture& capture = *recording_.launches.emplace_back(std::make_shared<Capture>(launch(request)));
    for (const auto& expected : expected_) buffer_for(capture, *expected);  // Bad input prints no results.
    fmt::print("{}", capture.printed);
    if (!quiet_) {
      fmt::print("On {}:\n", where(capture));
      print_launch(capture);
    }
    print_findings(capture.findings, *capture.program);
    if (!quiet_) print_findings(capture.hints, *capture.program);
    save_buffers(capture);
    run::LaunchExtras extras = extras_of(capture);
    predict(capture, extras);
    print_extras(capture, extras);
    report_.add_launch(capture, extras);
    if (coverage_ != Coverage::All) tell_of_left_out(capture);
    return capture.findings.empty();
  }

  ProjectSetup lesson_setup(const Lesson& lesson) const {
    ProjectSetup setup = lesson_.setup(lesson);
    setup.mode = launch_.mode();
    setup.target = target_;
    setup.seed = launch_.seed;
    setup.fast = fast_;
    LaunchEdits edits{.kernel = launch_.kernel};
    if (!launch_.block.empty()) edits.block = parse_dim3(launch_.block, "--block");
    if (!launch_.grid.empty()) edits.grid = parse_dim3(launch_.grid, "--grid");
    for (const auto& [name, value] : parse_pairs(launch_.arguments, "--arg")) edits.arguments[name] = value;
    const std::size_t shown = lesson.project.variants[setup.variant].shown_launch;
    if (!edits.kernel.empty() || edits.block || edits.grid || !edits.arguments.empty()) setup.launches[shown] = edits;
    setup.trace_block = parse_traced_block(trace_block_, shape_of(lesson.project, setup, shown).grid);
    if (!setup.trace_block && !capture_path_.empty()) setup.trace_block = 0;
    return setup;
  }

  /// --save, --expect, --explain and --trace-block are for the launch that the first run shows.
  void report_run(const Lesson& lesson, const ProjectRun& run, const std::string& name, bool first) {
    const Variant& variant = lesson.project.variants[run.setup.variant];
    report_.expect_findings(lesson.notes[run.setup.variant].findings);
    for (std::size_t index = 0; index < run.captures.size(); ++index) {
      if (!run.captures[index]) continue;
      const Capture& capture = *run.captures[index];
      if (!std::exchange(introduced_, true)) fmt::print("{}, on {}\n", lesson.title, where(capture));
      const bool shown = first && index == variant.shown_launch;
      run::LaunchExtras extras = shown ? extras_of(capture) : run::LaunchExtras{};
      extras.variant = name.empty() ? variant.name : name;
      predict(capture, extras);
      if (!name.empty()) fmt::print("[{}] ", name);
      print_launch(capture);
      print_extras(capture, extras);
      if (shown) save_buffers(capture);
      if (shown) recording_.shown = recording_.launches.size();
      if (first) recording_.launches.push_back(run.captures[index]);
      report_.add_launch(capture, extras);
    }
    fmt::print("{}", run.printed);
    for (const auto& capture : run.captures) {
      if (!capture) continue;
      print_findings(capture->findings, *run.program);
      for (const Finding& hint : capture->hints) {
        if (hint.kind == FindingKind::FirstNan || hint.kind == FindingKind::NewerTarget)
          print_findings({hint}, *run.program);
      }
    }
    for (const Finding& finding : run.findings) report_.add_finding(finding);
  }

  bool run_lesson() {
    const std::shared_ptr<const Lesson> lesson = lesson_.load();
    const ProjectSetup setup = lesson_setup(*lesson);
    outputs_.spare_lesson(*lesson);
    ProgressNotice notice("running the lesson " + lesson->id);
    if (!measure_path_.empty()) {
      write_file(measure_path_, measurements_text(measure_lesson(engine_, *lesson, setup)));
      return true;
    }
    std::vector<std::size_t> variants(lesson_.variant.empty() ? lesson->project.variants.size() : 1);
    std::iota(variants.begin(), variants.end(), setup.variant);
    bool first = true;
    const std::vector<CheckResult> results = check_lesson(
        engine_, *lesson, setup, variants,
        [&](const ProjectRun& run, const std::string& name) {
          report_run(*lesson, run, name, std::exchange(first, false));
        },
        notice.progress());
    print_results(results);
    add_results(report_, results);
    return all_passed(results);
  }

  LaunchArguments launch_;
  LessonArguments lesson_;
  std::filesystem::path measure_path_;
  run::Target target_;
  bool fast_ = false;
  std::string check_;
  Coverage coverage_ = Coverage::All;
  bool quiet_ = false;
  bool profile_ = false;
  std::uint64_t step_budget_ = LaunchOptions{}.step_budget;
  std::filesystem::path report_path_;
  std::filesystem::path capture_path_;
  std::vector<std::string> saves_;
  std::vector<std::string> expects_;
  std::string tolerance_;
  std::string trace_block_;
  std::vector<std::string> explained_;

  Outputs outputs_;
  run::Engine engine_;
  run::Report report_;
  Recording recording_;
  std::vector<std::shared_ptr<const Expected>> expected_;
  bool as_expected_ = true;
  bool introduced_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> make_run_command() { return std::make_unique<RunCommand>(); }

}  // namespace wg::app
