#include "app/model/model.hpp"

#include <algorithm>
#include <utility>

#include "app/model/history.hpp"
#include "app/model/pins.hpp"
#include "app/model/playback.hpp"
#include "app/model/talk.hpp"

namespace wg::app {
namespace {

constexpr std::string_view kFirstLesson = "threads";

/// Keeps what still exists in a new capture, so that a relaunch does not lose the user's place.
void keep_within(Selection& selection, const Capture& capture) {
  const Shape& shape = capture.shape;
  selection.step.reset();
  if (selection.block >= shape.grid.count()) selection.select_warp(0, 0);
  if (selection.warp >= shape.warps_per_block()) selection.select_warp(selection.block, 0);
  if (selection.lane && selection.thread()->thread >= shape.block.count()) selection.lane.reset();
  if (const auto& element = selection.element) {
    if (element->buffer >= capture.buffers.size() || element->index >= capture.buffers[element->buffer].elements()) {
      selection.element.reset();
    }
  }
}

}  // namespace

void Document::choose_variant(std::size_t index) {
  const Variant& next = lesson->variants.at(index);
  if (next.source != variant().source) {
    original = compile::read_source(next.source);
    setup.source.reset();
  }
  setup.variant = index;
  setup.launches.clear();
  setup.mode.reset();
  for (const auto& [name, value] : next.values) setup.values.erase(name);
  launch = next.shown_launch;
}

Model::Model(Wake wake_window)
    : wake(std::move(wake_window)),
      launcher(wake),
      detail(wake),
      playback(std::make_shared<Playback>(*this)),
      pins(std::make_shared<Pins>(wake)),
      talk(std::make_shared<Talk>()),
      history(std::make_shared<History>()) {}

void Model::open_lesson(std::shared_ptr<const Lesson> lesson) { open(new_document(std::move(lesson), false)); }

void Model::open_first_lesson() {
  const auto& lessons = course.lessons;
  const auto first = std::ranges::find(lessons, kFirstLesson, [](const auto& lesson) { return lesson->id; });
  if (!lessons.empty()) open_lesson(first != lessons.end() ? *first : lessons.front());
}

void Model::open_source(const std::filesystem::path& path) {
  open(new_document(std::make_shared<const Lesson>(lesson_for_file(path)), true));
}

Document Model::new_document(std::shared_ptr<const Lesson> lesson, bool own_file) const {
  Document opened{std::move(lesson), own_file};
  const Focus& opening = opened.lesson->opening;
  opened.setup.variant = opening.variant.value_or(0);
  opened.setup.mode = opening.mode;
  opened.setup.values = opening.values;
  opened.setup.target = document.setup.target;
  opened.setup.picture = document.setup.picture;
  opened.launch = opening.launch.value_or(opened.variant().shown_launch);
  opened.original = compile::read_source(opened.variant().source);
  return opened;
}

void Model::open(Document opened) {
  close();
  document = std::move(opened);
  const Focus& opening = document.lesson->opening;
  page = opening.page;
  const bool is_program = document.own_file && has_main(document.original.text);
  show(!opening.view.empty() ? opening.view : is_program ? "host" : "threads");
  waiting_focus_ = opening;
  launch_or_owe();
}

void Model::close() {
  document = {.setup = {.picture = document.setup.picture, .target = document.setup.target}};
  playback->reset();
  launcher.reset();
  notices.clear();
  show_capture(nullptr);
  selection = {};
  zooms.clear();
  preferences.bottom.open = false;
  colour = "value";
  buffer.clear();
  waiting_focus_.reset();
  stale_ = launch_owed_ = false;
}

void Model::choose_variant(std::size_t variant) {
  document.choose_variant(variant);
  selection.line.reset();
  launch_or_owe();
}

void Model::choose_launch(std::size_t index) {
  document.launch = index;
  show_run();
}

void Model::launch_or_owe() {
  if (document.own_file && shown_run() == nullptr && has_main(document.source().text)) {
    // Guessed arguments would give findings that the program does not have, so its kernels are only compiled.
    auto without_launches = std::make_shared<Lesson>(*document.lesson);
    without_launches->variants[0].launches.clear();
    launcher.launch(std::move(without_launches), document.setup);
    if (playback->recording() || !playback->error().empty()) playback->run_program();
    stale_ = false;
    return;
  }
  if (!document.lesson || !document.lesson->uses_picture()) {
    launch_owed_ = false;
    return launch();
  }
  launcher.cancel();
  stale_ = false;
  launch_owed_ = true;
  ++launch_number_;
}

void Model::launch() {
  if (!document.lesson) return;
  if (!std::exchange(launch_owed_, false) || stale_) ++launch_number_;
  stale_ = false;
  document.setup.trace_block = selection.block;
  launcher.launch(document.lesson, document.setup);
}

const LessonRun* Model::shown_run() const {
  const LessonRun* run = launcher.run().get();
  return run != nullptr && std::ranges::find(run->captures, capture_) != run->captures.end() ? run : nullptr;
}

bool Model::measure_selected_block() {
  const LessonRun* run = shown_run();
  if (run == nullptr) return false;
  if (launcher.busy()) return true;
  if (run->setup.trace_block == selection.block || !launcher.error().empty()) return false;
  LessonSetup setup = run->setup;
  setup.trace_block = selection.block;
  launcher.launch(document.lesson, std::move(setup));
  return true;
}

void Model::edited() {
  stale_ = true;
  if (preferences.relaunch_on_change) launch_or_owe();
}

void Model::show_capture(std::shared_ptr<const Capture> capture) {
  capture_ = std::move(capture);
  ++capture_number_;
  selection.parties.clear();
  player.follow(capture_, nullptr, selection);
  if (capture_) keep_within(selection, *capture_);
}

const std::shared_ptr<const BlockTrace>& Model::trace() {
  const std::shared_ptr<const BlockTrace>& made = detail.trace(capture_, selection.block);
  player.follow(capture_, made, selection);
  return made;
}

const Timeline* Model::timeline() { return trace() ? player.timeline() : nullptr; }
const Moment* Model::moment() { return trace() ? player.moment(selection) : nullptr; }

void Model::show_run() {
  const auto& run = launcher.run();
  show_capture(run && document.launch < run->captures.size() ? run->captures[document.launch] : nullptr);
}

void Model::focus(const Focus& focus) {
  if (!focus.view.empty()) show(focus.view);
  if (focus.variant && *focus.variant != document.setup.variant) choose_variant(*focus.variant);
  if (focus.mode) document.setup.mode = focus.mode;
  for (const auto& [name, value] : focus.values) document.setup.values[name] = value;
  if (focus.mode || !focus.values.empty()) launch();
  if (focus.launch) choose_launch(*focus.launch);
  if (launcher.busy() || launch_owed_) {
    waiting_focus_ = focus;
  } else {
    select(focus);
  }
}

void Model::select(const Focus& focus) {
  if (!focus.colour.empty()) colour = focus.colour;
  if (!focus.page.empty()) page = focus.page;
  if (!focus.buffer.empty()) buffer = focus.buffer;
  if (!capture_) return;
  if (focus.block || focus.warp) selection.select_warp(focus.block.value_or(selection.block), focus.warp.value_or(0));
  if (focus.thread) selection.select_thread({selection.block, *focus.thread});
  if (focus.line) selection.line = ptx::SourceLine{capture_->program->sources.front().path, *focus.line};
  if (focus.element) {
    const auto found = std::ranges::find(capture_->buffers, focus.buffer, &Buffer::name);
    selection.element = Element{static_cast<std::size_t>(found - capture_->buffers.begin()), *focus.element};
  }
  keep_within(selection, *capture_);
}

bool Model::update() {
  const std::shared_ptr<const LessonRun> last = launcher.run();
  const bool launched = launcher.update();
  if (launcher.run() != last) show_run();
  if (waiting_focus_ && !launcher.busy() && !launch_owed_) select(*std::exchange(waiting_focus_, std::nullopt));
  const bool replayed = detail.update();
  if (player.waiting()) trace();
  const bool listed = devices.update();
  const bool explained = provenance.update(capture_, selection);
  const bool ran = playback->update();
  bool pinned = true;
  notices.attempt([&] { pinned = pins->update(); });
  return ran || launched || listed || replayed || explained || pinned;
}

bool Model::busy() const {
  return launcher.busy() || devices.busy() || detail.busy() || provenance.busy() || pins->busy();
}

}  // namespace wg::app
