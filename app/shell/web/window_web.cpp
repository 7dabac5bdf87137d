#include "app/shell/web/window_web.hpp"

#include <emscripten/html5_webgl.h>
#include <imgui_internal.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "app/images/codecs_web.hpp"
#include "app/project/buffers.hpp"
#include "app/session/scenes.hpp"
#include "app/shell/exports/exports.hpp"
#include "app/shell/web/input_web.hpp"
#include "app/views/reading/window_text.hpp"
#include "engine/base/page_web.hpp"
#include "engine/base/paths.hpp"

namespace wg::app {
namespace {

using emscripten::val;

/// Safari refuses a page that changes its address more than three times a second.
constexpr double kTellSeconds = 0.4;
/// How often a long export says that it is still at work.
constexpr double kWordSeconds = 0.25;

val display() { return page()["display"]; }
val events() { return page()["events"]; }

std::vector<val> take_events() { return emscripten::vecFromJSArray<val>(events().call<val>("take")); }

val widgets_of(const Ui& ui) {
  val widgets = val::object();
  for (const auto& [name, rect] : ui.named()) {
    widgets.set(name, val::array(std::vector{rect.min.x, rect.min.y, rect.max.x, rect.max.y}));
  }
  return widgets;
}

val words_of(const Snapshot& now, const Workspace& workspace) {
  val sections = val::array();
  for (const TextSection& text : window_text(now, workspace.stage_words(now))) {
    val section = val::object();
    section.set("title", text.title);
    section.set("paragraphs", val::array(text.paragraphs));
    section.set("isNews", text.is_news);
    sections.call<void>("push", section);
  }
  return sections;
}

}  // namespace

WebWindow::Context::Context() {
  EmscriptenWebGLContextAttributes attributes;
  emscripten_webgl_init_context_attributes(&attributes);
  attributes.majorVersion = 2;
  // The page has made the context already, and this finds it.
  const auto context = emscripten_webgl_create_context("#canvas", &attributes);
  if (context == 0 || emscripten_webgl_make_context_current(context) != EMSCRIPTEN_RESULT_SUCCESS) {
    fail("cannot draw with WebGL 2");
  }
}

WebWindow::WebWindow()
    : gui_({Pool::shared(), [] { events().call<void>("wake"); }}), settings_(config_directory(), state_directory()) {
  connect_input();
}

void WebWindow::open(const Course& course) {
  Session& session = gui_.session;
  session.apply(cmd::set_course(course));
  std::vector<std::string> problems = gui_.load(settings_);
  const std::string link = Address::link();
  try {
    address_.follow(link, session);
  } catch (const Error& error) {
    problems.emplace_back(error.what());
  }
  if (gui_.now().document.project) {
    skip_tour();
  } else if (!settings_.reopen(session)) {
    session.apply(cmd::open_first_lesson());
  }
  // Opening clears the notices, so these come after it.
  problems.insert(problems.end(), course.problems.begin(), course.problems.end());
  for (std::string& problem : problems) complain(std::move(problem));
}

void WebWindow::open_capture(const std::filesystem::path& path, const std::string& show) {
  gui_.load(settings_);
  skip_tour();
  gui_.session.apply(cmd::open_file(path));
  if (!show.empty()) gui_.session.apply(cmd::focus(focus_of(show, "show", gui_.now().document)));
}

/// Whoever follows a link or reads a notebook has come to see something else.
void WebWindow::skip_tour() {
  History history = gui_.now().history;
  history.tour_step = History().tour_step;
  gui_.session.apply(cmd::set_history(std::move(history)));
}

void WebWindow::turn() {
  wait_for(events().call<val>("nextFrame", pacing_.sleep(clock_.seconds(), gui_.busy(), false)));
  for (const val& event : take_events()) take(event);
  if (gui_.now().wanted_export && display()["usable"].as<bool>()) write_export();
  feed_camera();
  if (gui_.update()) pacing_.had_change();

  if (!display()["usable"].as<bool>()) {
    pacing_.skip();
  } else if (pacing_.frame_is_due(clock_.seconds(), gui_.busy())) {
    draw();
    // ImGui takes one key a frame, so quick typing leaves a queue that must not wait for the next event.
    pacing_.drew(gui_.wants_frame() || !ImGui::GetCurrentContext()->InputEventsQueue.empty());
  }
  if (untold_ && since_told_.seconds() > kTellSeconds && !ImGui::IsAnyMouseDown()) tell_page();
  page().call<void>("endTurn", untold_ || gui_.busy());
}

void WebWindow::take(const val& event) {
  const auto type = event["type"].as<std::string>();
  if (type == "find widgets") return event.call<void>("answer", widgets_of(gui_.ui));
  pacing_.had_input(clock_.seconds());
  untold_ = true;
  if (take_input(type, event, gui_.touch)) return;
  Session& session = gui_.session;
  try {
    if (type == "file") session.send(cmd::open_file(to_path(event["path"].as<std::string>())));
    if (type == "link") address_.follow(event["link"].as<std::string>(), session);
    if (type == "left full screen") session.send(cmd::present(false));
    if (type == "context restored") gui_.remake_graphics();
    if (type == "problem") complain(event["text"].as<std::string>());
    if (type == "hidden") keep_work();
  } catch (const std::exception& failure) {
    complain(failure.what());
  }
}

/// The next frame goes in when the filter has done the last, so a slow one drops frames and never falls behind.
void WebWindow::feed_camera() {
  const val camera = page()["camera"];
  camera.call<void>("turn", gui_.now().filming);
  if (auto problem = camera["problem"].as<std::string>(); !problem.empty()) {
    return gui_.session.send(cmd::all({cmd::film(false), cmd::complain(std::move(problem))}));
  }
  if (!gui_.now().filming) return;
  if (gui_.update()) pacing_.had_change();
  if (gui_.busy()) return;
  const val frame = camera.call<val>("takeFrame");
  if (!frame.isNull()) gui_.session.send(cmd::show_camera_frame(as_picture(image_from_page(frame))));
}

/// The export borrows the views. If it takes a while, the page says so and still answers.
void WebWindow::write_export() {
  const std::string title = fmt::format("Writing {}…", to_utf8(gui_.now().wanted_export->path.filename()));
  const Stopwatch writing;
  Stopwatch since_word;
  bool stop = false;
  std::vector<val> later;
  export_if_wanted(gui_, 1, [&] {
    if (stop || since_word.seconds() < kWordSeconds) return stop;
    wait_for(events().call<val>("nextFrame", 0));
    for (val& event : take_events()) {
      const auto type = event["type"].as<std::string>();
      if (!take_input(type, event, gui_.touch)) later.push_back(event);
      stop |= type == "key" && event["name"].as<std::string>() == "Escape";
    }
    begin_frame();
    gui_.lay_out_message(title, fmt::format("{:.0f} s so far. Esc stops.", writing.seconds()));
    gui_.paint();
    since_word = {};
    return stop;
  });
  for (const val& event : later) take(event);
  pacing_.had_input(clock_.seconds());
}

void WebWindow::begin_frame() {
  const val size = display().call<val>("fit");
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = {size["width"].as<float>(), size["height"].as<float>()};
  // The renderer multiplies the two and rounds down, which must not cost a row.
  const ImVec2 pixels(size["pixelsWide"].as<float>() + 0.01F, size["pixelsHigh"].as<float>() + 0.01F);
  io.DisplayFramebufferScale = pixels / io.DisplaySize;
  io.DeltaTime = std::max(static_cast<float>(std::exchange(since_frame_, {}).seconds()), Ui::kNoTime);
}

void WebWindow::draw() {
  begin_frame();
  gui_.lay_out(1);
  gui_.paint();
  display().call<void>("setCursor", std::string(cursor_name()));
  display().call<void>("fillScreen", gui_.now().layout.presenting);
  untold_ = true;
}

/// What lies outside the canvas: the address, the title, words for a screen reader, and stored work.
void WebWindow::tell_page() {
  const Snapshot& now = gui_.now();
  untold_ = false;
  since_told_ = {};
  address_.show(now);
  val::global("document").set("title", window_title(now.document));
  page().call<void>("showWords", words_of(now, gui_.workspace));
  try {
    if (!now.layout.embedded) settings_.save(now);
  } catch (const std::exception& failure) {
    complain(failure.what());
  }
  page()["storage"].call<void>("save");
}

/// The page may be closed at any time from now on.
void WebWindow::keep_work() {
  if (gui_.now().layout.embedded) return;
  gui_.workspace.keep_work();
  settings_.save_at_close(gui_.now());
  page()["storage"].call<void>("save");
}

}  // namespace wg::app
