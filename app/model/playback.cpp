#include "app/model/playback.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "app/lessons/program.hpp"
#include "app/model/syntax.hpp"
#include "engine/base/files.hpp"
#include "engine/base/paths.hpp"

namespace wg::app {
namespace {

bool has_finding(const HostEvent& event, const Finding& finding) {
  return event.capture && std::ranges::any_of(event.capture->findings, [&](const Finding& own) {
           return own.kind == finding.kind && own.place == finding.place;
         });
}

/// The first launch that went wrong, or else the first launch, or else the first call.
std::optional<std::size_t> first_to_show(const std::vector<HostEvent>& events) {
  if (events.empty()) return std::nullopt;
  const auto interest = [](const HostEvent& event) {
    return !event.capture ? 0 : event.capture->findings.empty() ? 1 : 2;
  };
  return std::ranges::max_element(events, {}, interest) - events.begin();
}

}  // namespace

void Playback::open(const std::filesystem::path& path) {
  Recording recording = read_recording(path);
  model_.close();
  file_ = path;
  model_.show(recording.host ? "host" : "threads");
  take(std::move(recording), true);
}

void Playback::run_program() {
  const Document& document = model_.document;
  Lesson lesson = *document.lesson;
  Variant& variant = lesson.variants[document.setup.variant];
  if (variant.program.empty()) variant.program = std::filesystem::absolute(variant.source);
  lesson.folder = variant.program.parent_path();
  error_.clear();
  worker_.cancel();
  worker_.submit([this, lesson = std::move(lesson), setup = document.setup,
                  own_file = document.own_file](Progress& progress) -> Worker::Finish {
    const TemporaryFolder folder;
    const std::filesystem::path capture = folder.path() / "run.wgc";
    ProgramRun run = app::run_program(lesson, setup, capture, &progress);
    if (!std::filesystem::exists(capture)) {
      fail("{}\n{}", progress.stop ? "It was stopped." : "It ended without leaving a timeline.", run.output);
    }
    Recording recording = read_recording(capture);
    recording.output = std::move(run.output);
    // A lesson's text speaks of the lesson's own launch, so that stays until the learner clicks another.
    return [this, own_file, recording = std::move(recording)] { take(recording, own_file); };
  });
}

void Playback::take(Recording recording, bool show_launch) {
  recording_ = std::make_shared<const Recording>(std::move(recording));
  chosen_ = host() != nullptr ? first_to_show(host()->events) : recording_->shown;
  if (show_launch && chosen_) choose(*chosen_);
}

void Playback::reset() {
  worker_.cancel();
  recording_.reset();
  file_.clear();
  chosen_.reset();
  error_.clear();
}

bool Playback::update() {
  try {
    return worker_.poll();
  } catch (const std::exception& failure) {
    error_ = failure.what();
    return true;
  }
}

void Playback::choose(std::size_t index) {
  if (!recording_ || index >= (host() != nullptr ? host()->events.size() : recording_->launches.size())) return;
  chosen_ = index;
  const HostEvent* event = host() != nullptr ? &host()->events[index] : nullptr;
  const std::shared_ptr<const Capture>& launch = event != nullptr ? event->capture : recording_->launches[index];
  if (launch && launch != model_.capture()) {
    // The failure to launch a file's kernel with guessed arguments says nothing of the program.
    if (model_.document.own_file && !model_.launcher.error().empty()) model_.launcher.reset();
    model_.launcher.cancel();
    model_.show_capture(launch);
  }
  if (event != nullptr && event->place.line != 0) model_.selection.line = event->place;
}

void Playback::go_to(const Finding& finding) {
  const std::vector<HostEvent>& events = host()->events;
  auto found = std::ranges::find_if(events, [&](const HostEvent& event) { return has_finding(event, finding); });
  if (found == events.end()) {
    found = std::ranges::find(events, finding.place, &HostEvent::place);
    model_.show("host");
  }
  choose(found - events.begin());
  if (finding.place.line != 0) model_.selection.line = finding.place;
}

const ptx::SourceFile* Playback::source_of(const std::optional<ptx::SourceLine>& line) const {
  if (host() == nullptr || !line) return nullptr;
  const auto found = std::ranges::find(host()->sources, line->file, &ptx::SourceFile::path);
  return found != host()->sources.end() ? &*found : nullptr;
}

bool is_built_in(const Lesson& lesson) {
  return lesson.folder.parent_path() == std::filesystem::weakly_canonical(data_directory() / "kernels") &&
         !lesson.guesses_arguments;
}

bool has_main(std::string_view source) {
  constexpr std::string_view kName = "main";
  const std::vector<Syntax> kinds = classify_cuda(source);
  for (std::size_t at = source.find(kName, 1); at != std::string_view::npos; at = source.find(kName, at + 1)) {
    const std::size_t next = source.find_first_not_of(" \t\n", at + kName.size());
    const bool is_code = kinds[at] != Syntax::Comment && kinds[at] != Syntax::String;
    const bool starts_word = std::isspace(static_cast<unsigned char>(source[at - 1])) != 0;
    if (is_code && starts_word && next != std::string_view::npos && source[next] == '(') return true;
  }
  return false;
}

std::string_view shown_output(const Model& model) {
  const std::shared_ptr<const Recording>& recording = model.playback->recording();
  if (recording && !recording->output.empty()) return recording->output;
  if (const LessonRun* run = model.shown_run()) return run->printed;
  return model.capture() ? std::string_view(model.capture()->printed) : "";
}

Recording shown_recording(const Model& model) {
  const Playback& playback = *model.playback;
  const LessonRun* run = model.capture() ? model.shown_run() : nullptr;
  if (playback.recording() && (run == nullptr || model.view == "host")) {
    Recording recording = *playback.recording();
    if (!recording.host) recording.shown = playback.chosen().value_or(0);
    return recording;
  }
  if (!model.capture()) fail("nothing has been launched yet");
  Recording recording;
  for (const auto& capture : run != nullptr ? run->captures : std::vector{model.capture()}) {
    if (capture == model.capture()) recording.shown = recording.launches.size();
    if (capture) recording.launches.push_back(capture);
  }
  return recording;
}

}  // namespace wg::app
