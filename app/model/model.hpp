#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/model/block_detail.hpp"
#include "app/model/devices.hpp"
#include "app/model/document.hpp"
#include "app/model/launcher.hpp"
#include "app/model/notices.hpp"
#include "app/model/player.hpp"
#include "app/model/preferences.hpp"
#include "app/model/provenance.hpp"
#include "app/model/selection.hpp"
#include "app/model/zoom.hpp"

namespace wg::app {

class Pins;
class Playback;
struct History;
struct Talk;

/// A file of the view on the stage, in the format that its extension names.
struct Export {
  std::filesystem::path path;
  int width = 0;
  int height = 0;
};

/// The window's state, which knows nothing of drawing. Its parts are independent; the functions here are the few
/// actions that touch several of them.
class Model {
 public:
  explicit Model(Wake wake_window = {});

  /// Opens and launches. These throw Error and then leave what was open.
  void open_lesson(std::shared_ptr<const Lesson> lesson);
  void open_source(const std::filesystem::path& path);
  /// The same in two steps, for one who changes the setup before its first launch.
  Document new_document(std::shared_ptr<const Lesson> lesson, bool own_file) const;
  void open(Document opened);
  /// What the window shows when it is given nothing.
  void open_first_lesson();
  /// Leaves nothing open. The choice of device and picture stays.
  void close();
  void choose_variant(std::size_t variant);
  /// Shows another of the variant's launches.
  void choose_launch(std::size_t index);

  /// Launches the document as it stands.
  void launch();
  /// Launches after a change that is always live, such as a slider's. See launch_owed().
  void launch_or_owe();
  /// To be called after a change to `document.setup`. Launches if the user wants that.
  void edited();
  /// Likewise, but never launches.
  void mark_stale() { stale_ = true; }
  /// Repeats the last run on the GPU to bring back the selected block's masks. Returns false if that cannot help.
  bool measure_selected_block();
  /// Whether the document has changed since it was last launched.
  bool stale() const { return stale_; }
  /// Rises each time that a launch of a changed document is asked for.
  std::uint64_t launch_number() const { return launch_number_; }
  /// After a change to a lesson on a picture, the Image view shows the result by itself, which is far quicker. It calls
  /// launch() when the user pauses. Until then the capture is out of date.
  bool launch_owed() const { return launch_owed_; }

  /// What the views show. Null before the first launch has finished.
  const std::shared_ptr<const Capture>& capture() const { return capture_; }
  /// The run that it belongs to, or null if it came from elsewhere.
  const LessonRun* shown_run() const;
  /// Rises with each new capture, so that a view can tell when to remake what it keeps.
  std::uint64_t capture_number() const { return capture_number_; }
  /// Shows a capture from elsewhere, such as a file or a whole program's run.
  void show_capture(std::shared_ptr<const Capture> capture);
  /// The selected block's simulated trace, or null while it is being made. See also `detail.error()`.
  const std::shared_ptr<const BlockTrace>& trace();
  /// The ways through that trace, and memory at the selected step. Null when it is.
  const Timeline* timeline();
  const Moment* moment();

  /// Brings a panel to the front, by its id in the registry.
  void show(std::string panel) { wanted_panels.push_back(std::move(panel)); }
  /// Goes where a lesson points, with a new launch first if that takes one.
  void focus(const Focus& focus);

  /// Takes in finished work. Returns whether anything changed.
  bool update();
  bool busy() const;

  const Wake wake;  ///< For a panel's own Worker.
  Course course;
  Document document;
  Launcher launcher;
  Devices devices{wake};
  BlockDetail detail;
  Player player;
  Provenance provenance{wake};
  Selection selection;
  Zooms zooms;
  Notices notices;
  Preferences preferences;
  std::shared_ptr<Playback> playback;  ///< An open capture file, or a whole program's run.
  std::shared_ptr<Pins> pins;
  std::shared_ptr<Talk> talk;
  std::shared_ptr<History> history;

  std::string view;                                  ///< The id of the panel on the stage. Change it with show().
  std::vector<std::string> wanted_panels;            ///< From show(), until the next frame.
  std::optional<std::filesystem::path> wanted_file;  ///< To be opened before the next frame, as if it were dropped.
  std::optional<Export> wanted_export;               ///< To be written before the next frame.
  std::string colour = "value";                      ///< What the Threads view is coloured by; see Focus::colour.
  std::string page;                                  ///< See Focus::page.
  std::string buffer;                                ///< The buffer that the views prefer, by name. May be empty.
  std::string pixel_route;  ///< How pictures reach the screen, for the status bar. The Image view keeps it current.

 private:
  void show_run();
  void select(const Focus& focus);

  std::shared_ptr<const Capture> capture_;
  std::uint64_t capture_number_ = 0;
  std::optional<Focus> waiting_focus_;
  bool stale_ = false;
  std::uint64_t launch_number_ = 0;
  bool launch_owed_ = false;
};

}  // namespace wg::app
