// challenges, grade and export.

#include <fmt/format.h>

#include "app/cli/lesson_options.hpp"
#include "app/cli/printing.hpp"
#include "app/lessons/export.hpp"
#include "app/lessons/progress.hpp"
#include "engine/compile/compile.hpp"

namespace wg::app {
namespace {

class ChallengesCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.flag("--json", json_, "As a list of objects");
    options.add("--lessons", folders_, "A folder of more lessons and challenges");
  }

  int run() override {
    const Course course = load_course({folders_.begin(), folders_.end()});
    const AttemptStore store;
    std::vector<std::vector<run::JsonField>> rows;
    for (const auto& lesson : course.challenges) {
      const Attempt attempt = store.load(lesson->id);
      if (!json_)
        fmt::print("{:<16}{:<9}{}\n", lesson->id,
                   attempt.passed   ? "passed"
                   : attempt.source ? "begun"
                                    : "",
                   lesson->title);
      rows.push_back({{"id", lesson->id},
                      {"title", lesson->title},
                      {"summary", lesson->summary},
                      {"lesson", lesson->challenge->lesson},
                      {"starter", lesson->challenge->starter.string()},
                      {"attempt", attempt.source ? store.source_path(lesson->id).string() : ""},
                      {"passed", attempt.passed}});
    }
    if (json_) fmt::print("{}", run::json_list(rows));
    for (const std::string& problem : course.problems) fmt::print(stderr, "{}\n", problem);
    return course.problems.empty() ? kExitClean : kExitBadInput;
  }

 private:
  bool json_ = false;
  std::vector<std::string> folders_;
};

class GradeCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.require("challenge", challenge_.id, "The challenge, by its id or its folder");
    options.require("file", file_, "The submitted .cu file");
    options.add("--lessons", challenge_.folders, "A folder of more lessons and challenges");
    options.add_target(setup_.target);
    options.add("--seed", setup_.seed, "Picks the simulator's schedule and the random data");
    options.add_output("--report", report_path_, "Write each check's result to this JSON file");
  }

  int run() override {
    run::Engine engine;
    run::Report report;
    const std::vector<CheckResult> results = grade(engine, *challenge_.load(), compile::read_source(file_), setup_,
                                                   [&](const LessonRun& run, const std::string& name) {
                                                     for (const auto& capture : run.captures) {
                                                       if (capture) report.add_launch(*capture, {.variant = name});
                                                     }
                                                     for (const Finding& finding : run.findings)
                                                       report.add_finding(finding);
                                                   });
    print_results(results);
    add_results(report, results);
    if (!report_path_.empty()) report.write(report_path_);
    return all_passed(results) ? kExitClean : kExitFindings;
  }

 private:
  LessonArguments challenge_;
  std::string file_;
  LessonSetup setup_;
  std::string report_path_;
};

class ExportCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.require("lesson", lesson_.id, "The lesson, by its id or its folder");
    options.add("-o,--output", folder_, "The folder to write; by default, one with the lesson's id");
    lesson_.declare(options);
  }

  int run() override {
    const std::shared_ptr<const Lesson> lesson = lesson_.load();
    fmt::print("{}\n", export_lesson(*lesson, lesson_.setup(*lesson), folder_.empty() ? lesson->id : folder_).string());
    return kExitClean;
  }

 private:
  LessonArguments lesson_;
  std::string folder_;
};

}  // namespace

std::unique_ptr<Command> make_challenges_command() { return std::make_unique<ChallengesCommand>(); }
std::unique_ptr<Command> make_grade_command() { return std::make_unique<GradeCommand>(); }
std::unique_ptr<Command> make_export_command() { return std::make_unique<ExportCommand>(); }

}  // namespace wg::app
