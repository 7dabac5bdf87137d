#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/model/model.hpp"
#include "engine/trace/recording.hpp"

namespace wg::app {

inline constexpr std::array<std::string_view, 1> kCaptureExtensions{".wgc"};

/// What the window shows that it did not launch itself: a capture file, or a whole program's run.
class Playback {
 public:
  explicit Playback(Model& model) : model_(model), worker_(model.wake) {}

  /// Closes what is open. Throws Error and then leaves it.
  void open(const std::filesystem::path& path);
  /// Builds the document's program and runs it in a process of its own. Nothing else in the window runs host code.
  void run_program();
  void stop() { worker_.stop(); }
  void reset();
  bool update();
  const Worker& worker() const { return worker_; }

  /// Selects a program's call with its line, or one of a file's launches. A launch is shown in every view.
  void choose(std::size_t index);
  /// Goes to the launch or the call that one of the program's findings is about.
  void go_to(const Finding& finding);
  std::optional<std::size_t> chosen() const { return chosen_; }

  const std::shared_ptr<const Recording>& recording() const { return recording_; }
  const HostTimeline* host() const { return recording_ && recording_->host ? &*recording_->host : nullptr; }
  /// The file with that line, if it is the program's.
  const ptx::SourceFile* source_of(const std::optional<ptx::SourceLine>& line) const;
  /// Empty unless a capture file is open.
  const std::filesystem::path& file() const { return file_; }
  /// Why the program did not run, or left no timeline.
  const std::string& error() const { return error_; }

 private:
  void take(Recording recording, bool show_launch);

  Model& model_;
  std::shared_ptr<const Recording> recording_;
  std::filesystem::path file_;
  std::optional<std::size_t> chosen_;
  std::string error_;
  Worker worker_;
};

/// Whether it ships with Warpglass. Its program is nobody's stranger code, and may run without asking.
bool is_built_in(const Lesson& lesson);

/// Whether the text defines `main`, outside comments and strings.
bool has_main(std::string_view source);

/// What the program on show printed, or else the kernels.
std::string_view shown_output(const Model& model);

/// What the window shows, as a capture file holds it: the program's run if the Host view or one of the program's
/// launches is shown, and otherwise the launches. Throws Error if there is nothing.
Recording shown_recording(const Model& model);

}  // namespace wg::app
