#pragma once

#include <imgui.h>

#include <string_view>

#include "app/text/syntax.hpp"

namespace wg::app {

/// Finishes what a text field has just taken in: it indents a new line, and restores the characters that ImGui cannot
/// pass on. `before` is the field's text until then.
void finish_typing(ImGuiInputTextCallbackData& field, std::string_view before, Language language = Language::Cuda);

}  // namespace wg::app
