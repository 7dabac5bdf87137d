// Whole programs and capture files.

#include <algorithm>
#include <utility>

#include "app/session/handlers/state.hpp"
#include "engine/trace/bytes_of.hpp"

namespace wg::app {
namespace {

bool has_finding(const HostEvent& event, const Finding& finding) {
  const auto is_same = [&](const Finding& own) { return own.kind == finding.kind && own.place == finding.place; };
  return event.capture &&
         (std::ranges::any_of(event.capture->findings, is_same) || std::ranges::any_of(event.capture->hints, is_same));
}

/// The first launch that went wrong, or else the first launch, or else the first call.
std::optional<std::size_t> first_to_show(const std::vector<HostEvent>& events) {
  if (events.empty()) return std::nullopt;
  const auto interest = [](const HostEvent& event) {
    return !event.capture ? 0 : event.capture->findings.empty() ? 1 : 2;
  };
  return std::ranges::max_element(events, {}, interest) - events.begin();
}

/// The buffer that a pointer argument begins, if any.
const Buffer* buffer_at(const Capture& capture, const Bytes& argument) {
  const auto found = std::ranges::find_if(
      capture.buffers, [&](const Buffer& buffer) { return bytes_of(buffer.region.base) == argument; });
  return found != capture.buffers.end() ? &*found : nullptr;
}

/// With these, the launch panel says what the program really launched, and Launch does the same again.
LaunchEdits edits_like(const Capture& capture) {
  const auto& [grid, block, shared_bytes, cluster] = capture.shape;
  LaunchEdits edits{.kernel = capture.kernel.name, .block = block, .grid = grid, .shared_bytes = shared_bytes};
  const std::vector<ptx::Parameter>& parameters = capture.kernel.parameters;
  for (std::size_t n = 0; n < std::min(parameters.size(), capture.arguments.size()); ++n) {
    const Bytes& value = capture.arguments[n];
    const Buffer* buffer = parameters[n].is_pointer ? buffer_at(capture, value) : nullptr;
    if (!parameters[n].is_pointer) edits.arguments[parameters[n].name] = std::make_shared<const Bytes>(value);
    if (buffer != nullptr && buffer->before) edits.arguments[parameters[n].name] = buffer->before;
  }
  return edits;
}

void take_recording(SessionState& state, Recording recording, bool show_launch) {
  Playback& playback = state.now.playback;
  playback.recording = std::make_shared<const Recording>(std::move(recording));
  playback.chosen = playback.host() != nullptr ? first_to_show(playback.host()->events) : playback.recording->shown;
  if (show_launch && playback.chosen) cmd::choose_recorded (*playback.chosen)(state);
}

}  // namespace

bool update_program(SessionState& state, const Background& background) {
  Playback& playback = state.now.playback;
  bool ended = true;
  try {
    ended = state.program_runner.update(background);
  } catch (const std::exception& failure) {
    playback.error = failure.what();
  }
  playback.running = state.program_runner.busy();
  return ended;
}

bool forget_program_run(SessionState& state) {
  Snapshot& now = state.now;
  if (!now.playback.recording && !now.playback.running && now.playback.error.empty()) return false;
  state.program_runner.cancel();
  now.playback = {};
  if (now.shown_run() == nullptr) cmd::show_capture(nullptr)(state);
  return true;
}

void open_capture_file(SessionState& state, const std::filesystem::path& path) {
  Recording recording = read_recording(path);
  cmd::close()(state);
  state.now.playback.file = path;
  cmd::show(recording.host ? ViewId::Host : ViewId::Threads)(state);
  take_recording(state, std::move(recording), true);
}

Command cmd::run_program() {
  return on_document([](SessionState& state, const Document& document) {
    Project project = with_program(*document.project, document.setup.variant);
    state.now.playback.error.clear();
    state.program_source = document.source().text;
    state.program_runner.cancel();
    state.program_runner.submit([&state, project = std::move(project), setup = document.setup,
                                 own_file = document.own_file()](Progress& progress) {
      // A lesson's text speaks of the lesson's own launch, so that stays until the learner clicks another.
      return [&state, own_file, recording = record_program(project, setup, &progress)] {
        take_recording(state, recording, own_file);
      };
    });
  });
}

Command cmd::stop_program() {
  return [](SessionState& state) { state.program_runner.stop(); };
}

Command cmd::set_program_arguments(std::string arguments) {
  return on_document([arguments = std::move(arguments)](SessionState&, Document& document) {
    document.setup.program_arguments = arguments;
  });
}

Command cmd::set_program_input(std::string text) {
  return on_document(
      [text = std::move(text)](SessionState&, Document& document) { document.setup.program_input = text; });
}

Command cmd::choose_recorded(std::size_t index) {
  return [index](SessionState& state) {
    Snapshot& now = state.now;
    const HostTimeline* host = now.playback.host();
    if (!now.playback.recording ||
        index >= (host != nullptr ? host->events.size() : now.playback.recording->launches.size()))
      return;
    now.playback.chosen = index;
    const HostEvent* event = host != nullptr ? &host->events[index] : nullptr;
    const std::shared_ptr<const Capture>& capture =
        event != nullptr ? event->capture : now.playback.recording->launches[index];
    if (capture && capture != now.capture()) {
      // The failure to launch a file's kernel with guessed arguments says nothing of the program.
      if (now.document.own_file() && !now.launch.error.empty()) forget_launches(state);
      state.launcher.cancel();
      if (now.document.own_file() && !now.document.is_script()) state.edits() = edits_like(*capture);
      now.launch.stale = false;
      show_capture(capture)(state);
    }
    if (event != nullptr && event->place.line != 0) now.line = event->place;
  };
}

Command cmd::go_to_program_finding(Finding finding) {
  return [finding = std::move(finding)](SessionState& state) {
    if (state.now.playback.host() == nullptr) return;
    const std::vector<HostEvent>& events = state.now.playback.host()->events;
    auto found = std::ranges::find_if(events, [&](const HostEvent& event) { return has_finding(event, finding); });
    if (found == events.end()) {
      found = std::ranges::find(events, finding.place, &HostEvent::place);
      show(ViewId::Host)(state);
    }
    choose_recorded(found - events.begin())(state);
    if (finding.place.line != 0) state.now.line = finding.place;
    if (found != events.end() && finding.kind == FindingKind::FirstNan && !finding.witnesses.empty())
      go_to_finding(found->capture, finding, finding.witnesses[0])(state);
  };
}

}  // namespace wg::app
