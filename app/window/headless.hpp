#pragma once

#include "app/window/easel.hpp"
#include "gl/offscreen.hpp"

namespace wg::app {

/// An interface with an OpenGL context of its own. As a base class, it is there before the easel and outlives it.
struct OffscreenGui {
  gl::OffscreenContext context;
  Gui drawn{[] {}};
};

/// The window without a display, for `render`, tests and benchmarks. Only one can exist at a time.
class HeadlessWindow : private OffscreenGui, public Easel {
 public:
  /// `scale` is that of a HiDPI screen. Throws Error.
  HeadlessWindow(int width, int height, float scale = 1) : Easel(drawn, width, height, scale) {}
};

}  // namespace wg::app
