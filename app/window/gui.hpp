#pragma once

#include <filesystem>
#include <memory>

#include "app/panels/workspace.hpp"

namespace wg::app {

/// The whole interface on the current OpenGL context, wherever its input comes from and its pixels go.
class Gui {
 public:
  explicit Gui(Wake wake);

  /// Runs the panels for one frame. The caller has given ImGui the display's size, the time and the input.
  void lay_out(float screen_scale);
  /// A frame with nothing but these words, for while the panels are in use elsewhere.
  void lay_out_message(std::string_view title, std::string_view detail);
  /// Paints that frame into the bound framebuffer.
  void paint() const;
  bool update() { return workspace.update(model); }
  bool busy() const { return workspace.busy(model); }

 private:
  /// ImGui and ImPlot, with their OpenGL renderer.
  struct Toolkit {
    Toolkit();
    Toolkit(const Toolkit&) = delete;
    Toolkit& operator=(const Toolkit&) = delete;
    ~Toolkit();
  };
  Toolkit toolkit_;

 public:
  Model model;
  Ui ui{model.zooms};
  Workspace workspace;
};

}  // namespace wg::app
