#pragma once

#include <span>
#include <string_view>

#include "app/text/syntax.hpp"
#include "app/ui/ui.hpp"

namespace wg::app {

Color syntax_color(const Theme& theme, Syntax kind);
/// In font heights. Code shrinks a little before it wraps, towards letters that are `advance` pixels wide.
float code_size_for(const Ui& ui, float advance);

/// Paints one line in the current font from its top left corner, with a kind for each byte.
void paint_code(const Ui& ui, ImVec2 at, std::string_view line, std::span<const Syntax> kinds);
/// Paints a line of code by itself at the left of `box`. One that is too long takes a second row if it then
/// fits, and otherwise ends in an ellipsis.
void paint_code_within(const Ui& ui, Rect box, std::string_view line);

}  // namespace wg::app
