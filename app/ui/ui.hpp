#pragma once

#include <imgui.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "app/course/zoom.hpp"
#include "app/session/outbox.hpp"
#include "app/text/syntax.hpp"
#include "app/ui/fonts.hpp"
#include "app/ui/theme.hpp"

namespace wg::app {

/// In the window's coordinates.
struct Rect {
  ImVec2 min;
  ImVec2 max;

  float width() const { return max.x - min.x; }
  float height() const { return max.y - min.y; }
  ImVec2 size() const { return max - min; }
  ImVec2 center() const { return (min + max) * 0.5F; }
  bool contains(ImVec2 p) const { return p.x >= min.x && p.y >= min.y && p.x < max.x && p.y < max.y; }
  /// Smaller by `margin` on each side, or larger if that is negative.
  Rect inset(float margin) const { return {min + ImVec2(margin, margin), max - ImVec2(margin, margin)}; }
  Rect moved(ImVec2 by) const { return {min + by, max + by}; }
  /// The smallest around both.
  Rect joined(Rect other) const {
    return {{std::min(min.x, other.min.x), std::min(min.y, other.min.y)},
            {std::max(max.x, other.max.x), std::max(max.y, other.max.y)}};
  }
  bool overlaps(Rect other) const {
    return min.x < other.max.x && other.min.x < max.x && min.y < other.max.y && other.min.y < max.y;
  }
  bool operator==(const Rect&) const = default;
};

/// Text that the pointer is over, so that a term in it can be explained.
struct PointedText {
  std::string words;
  std::size_t at = 0;  ///< The byte under the pointer.
  bool is_code = false;
};

/// Whether the pointer is over a Canvas. A drag moves one that is zoomed in.
enum class PointedPicture : std::uint8_t { None, Whole, Zoomed };

/// What a view draws with, and sends its commands to.
class Ui : public Outbox {
 public:
  /// The seconds that pass before a frame is laid out a second time. ImGui wants more than none.
  static constexpr float kNoTime = 1e-6F;

  /// Loads the fonts into the current ImGui context, and becomes that context's user data. Throws Error.
  Ui();
  Ui(const Ui&) = delete;
  Ui& operator=(const Ui&) = delete;

  /// `scale` is the screen's, times the user's zoom.
  void begin_frame(const Theme& next_theme, float scale);
  ImFont* font(Font which) const { return fonts_[which]; }

  /// The window sleeps between events. Something that moves calls this in each frame.
  void request_frame() { frame_requested_ = true; }
  bool frame_requested() const { return frame_requested_ || fonts_.lack_characters(); }

  /// Names the last ImGui item, or a rectangle, so that tests and the tour can find it. The shared widgets name
  /// themselves by their labels.
  void name(std::string_view item_name);
  void name(std::string_view item_name, Rect rect);
  /// What was named in this frame and is visible.
  const std::map<std::string, Rect, std::less<>>& named() const { return named_; }

  Theme theme{};
  float em = 0;  ///< The height of ordinary text in pixels. Every size is a multiple of it.
  /// A menu or a dialog was open as this frame began. The key that closes one must do nothing more.
  bool in_dialog = false;
  Language language{};                 ///< Of the code on show.
  std::optional<PointedText> pointed;  ///< In this frame.
  PointedPicture pointed_picture{};    ///< Likewise.
  Zooms zooms;                         ///< The snapshot's, as this frame's pictures leave them.

 private:
  Fonts fonts_;
  bool frame_requested_ = false;
  std::map<std::string, Rect, std::less<>> named_;
};

/// Uses a font, `size` times as high as ordinary text, until the end of the scope.
class WithFont {
 public:
  WithFont(const Ui& ui, Font font, float size = 1);
  WithFont(const WithFont&) = delete;
  WithFont& operator=(const WithFont&) = delete;
  ~WithFont() { ImGui::PopFont(); }
};

}  // namespace wg::app
