#include "app/cli/command.hpp"

#include <future>
#include "app/model/program_prebuilder.hpp"
#include "app/model/settings.hpp"
#include "app/model/talk.hpp"
#include "app/window/desktop.hpp"
#include "engine/base/paths.hpp"

namespace wg::app {
namespace {

class WindowCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.add("FILE", file_, "A .cu file, an image, a capture or a talk");
    options.add("--lesson", lesson_, "The lesson to open, by its id");
    options.add("--lessons", folders_, "A folder of more lessons");
    options.flag("--present", present_, "Start presenting; with nothing else named, the ten-minute talk");
    options.add_target(target_);
  }

  int run() override {
    // The course is read while the window opens. What can be refused is refused before one appears.
    const std::shared_future<Course> course =
        std::async(std::launch::async, [this] { return load_course({folders_.begin(), folders_.end()}); });
    const std::shared_ptr<const Lesson> lesson = lesson_.empty() ? nullptr : course.get().find(lesson_);
    if (!file_.empty() && !std::filesystem::is_regular_file(file_)) {
      fail("'{}' is neither a file nor a command; `warpglass --help` lists the commands", file_);
    }

    DesktopWindow window;
    Model& model = window.gui().model;
    model.course = course.get();
    model.document.setup.target = target_;
    Settings settings(config_directory(), state_directory());
    settings.load(model);
    if (!model.notices.attempt([&] { find_theme(model.preferences.theme); }))
      model.preferences.theme = themes()[0].name;
    const std::vector<Notice> complaints = model.notices.all();
    model.talk->presenting = present_;
    if (lesson) model.open_lesson(lesson);
    if (!file_.empty()) model.notices.attempt([&] { window.gui().workspace.open_file(model, file_); });
    if (!lesson && file_.empty()) model.notices.attempt([&] { open_by_default(model, settings); });
    for (const Notice& complaint : complaints) model.notices.error(complaint.text);  // Opening has cleared them.
    for (const std::string& problem : model.course.problems) model.notices.error(problem);
    ProgramPrebuilder prebuilder;
    window.run([&] {
      prebuilder.update(model);
      settings.save(model);
    });
    settings.save(model);
    return kExitClean;
  }

 private:
  void open_by_default(Model& model, const Settings& settings) const {
    Talk& talk = *model.talk;
    if (present_) return talk.scenes.empty() ? talk.open(model, shipped_talk()) : talk.go_to(model, 0);
    if (!settings.reopen(model)) model.open_first_lesson();
  }

  bool present_ = false;
  std::string file_;
  std::string lesson_;
  std::vector<std::string> folders_;
  run::Target target_;
};

}  // namespace

std::unique_ptr<Command> make_window_command() { return std::make_unique<WindowCommand>(); }

}  // namespace wg::app
