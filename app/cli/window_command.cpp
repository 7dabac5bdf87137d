#include "app/cli/command.hpp"

#include <optional>
#include "app/course/talk.hpp"
#include "app/session/settings.hpp"
#include "app/shell/desktop.hpp"
#include "app/shell/program_prebuilder.hpp"
#include "engine/base/paths.hpp"
#include "engine/run/remote/remote.hpp"

namespace wg::app {
namespace {

class WindowCommand final : public Subcommand {
 public:
  void declare(Options& options) override {
    options.add("FILE", file_, "A .cu, .ptx or .py file, an image, a capture or a talk");
    options.add("--lesson", lesson_, "The lesson to open, by its id");
    options.add("--lessons", folders_, "A folder of more lessons");
    options.flag("--present", present_, "Start presenting; with nothing else named, the ten-minute talk");
    options.add_target(target_);
    options.add_compiler();
  }

  int run() override {
    // The course is read while the window opens. What can be refused is refused before one appears.
    Task<Course> reading = Pool::shared().start([this] { return load_course(folders_); });
    std::optional<Course> course;
    if (!lesson_.empty()) course = reading.get();
    const std::shared_ptr<const Lesson> lesson = course ? course->find(lesson_) : nullptr;
    if (present_) file_ = find_talk(file_);
    if (!file_.empty() && !std::filesystem::is_regular_file(file_)) {
      fail("'{}' is neither a file nor a command; `warpglass --help` lists the commands", to_utf8(file_));
    }

    // Nobody would see ssh ask for a password.
    if (target_.remote) target_.remote = std::make_shared<run::Remote>(target_.remote->address(), false);

    DesktopWindow window;
    Session& session = window.gui().session;
    if (!course) course = reading.get();
    session.apply(cmd::all({cmd::set_course(*course), cmd::set_target(target_), cmd::present(present_)}));
    Settings settings(config_directory(), state_directory());
    std::vector<std::string> problems = window.gui().load(settings);

    if (lesson) session.apply(cmd::open_lesson(lesson));
    if (!file_.empty()) session.send(cmd::open_file(file_));
    if (!lesson && file_.empty()) open_by_default(session, settings);
    // Opening clears the notices, so these come after it.
    problems.insert(problems.end(), course->problems.begin(), course->problems.end());
    for (const std::string& problem : problems) session.send(cmd::complain(problem));

    ProgramPrebuilder prebuilder;
    do {
      window.run([&] {
        prebuilder.update(session);
        settings.save(*session.snapshot());
      });
    } while (!window.gui().ready_to_quit([&] { settings.save_at_close(*session.snapshot()); }));
    return kExitClean;
  }

 private:
  void open_by_default(Session& session, Settings& settings) const {
    if (present_)
      return session.send(session.snapshot()->talk.scenes.empty() ? cmd::open_talk(shipped_talk())
                                                                  : cmd::go_to_scene(0));
    if (!settings.reopen(session)) session.send(cmd::open_first_lesson());
  }

  bool present_ = false;
  std::filesystem::path file_;
  std::string lesson_;
  std::vector<std::filesystem::path> folders_;
  run::Target target_;
};

}  // namespace

std::unique_ptr<Subcommand> make_window_command() { return std::make_unique<WindowCommand>(); }

}  // namespace wg::app
