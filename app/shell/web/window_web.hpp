#pragma once

#include <emscripten/val.h>

#include <filesystem>
#include <string>

#include "app/session/settings.hpp"
#include "app/shell/gui.hpp"
#include "app/shell/pacing.hpp"
#include "app/shell/web/address_web.hpp"
#include "engine/base/stopwatch.hpp"

namespace wg::app {

/// The interface in a page's canvas.
class WebWindow {
 public:
  /// Throws Error.
  WebWindow();

  /// Opens what the address names, or else what was open last time.
  void open(const Course& course);
  /// For a notebook's output, which has no course. `show` says what to select, as in a lesson's link.
  void open_capture(const std::filesystem::path& path, const std::string& show);
  /// Sleeps until there is something to do, and does it.
  void turn();
  bool busy() const { return gui_.busy(); }
  void complain(std::string text) { gui_.session.send(cmd::complain(std::move(text))); }

 private:
  void skip_tour();
  void take(const emscripten::val& event);
  void feed_camera();
  void write_export();
  void begin_frame();
  void draw();
  void tell_page();
  void keep_work();

  struct Context {
    Context();
  };
  Context context_;
  Gui gui_;
  Settings settings_;
  Address address_;
  Pacing pacing_;
  Stopwatch clock_;
  Stopwatch since_frame_;
  Stopwatch since_told_;
  bool untold_ = true;  ///< Something has changed since tell_page.
};

}  // namespace wg::app
