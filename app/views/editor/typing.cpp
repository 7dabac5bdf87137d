#include "app/views/editor/typing.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <string>

#include "engine/base/paths.hpp"

namespace wg::app {
namespace {

constexpr std::string_view kReplacementCharacter = "\xEF\xBF\xBD";

/// After a line feed, the line above's indentation. A tab becomes spaces.
void indent(ImGuiInputTextCallbackData& field, Language language) {
  const bool is_python = language == Language::Python;
  const char* const step = is_python ? "    " : "  ";
  const std::string_view before(field.Buf, field.CursorPos - 1);
  if (field.Buf[field.CursorPos - 1] == '\t') {
    field.DeleteChars(field.CursorPos - 1, 1);
    field.InsertChars(field.CursorPos, step);
  } else if (field.Buf[field.CursorPos - 1] == '\n') {
    const std::string_view line = before.substr(before.rfind('\n') + 1);
    const std::string blanks = std::string(line.substr(0, line.find_first_not_of(" \t"))) +
                               (line.ends_with(is_python ? ':' : '{') ? step : "");
    field.InsertChars(field.CursorPos, blanks.c_str());
  }
}

/// What was typed in this frame, or else what a paste would bring.
std::string entered_text() {
  std::u32string typed;
  for (const ImGuiInputEvent& event : ImGui::GetCurrentContext()->InputEventsTrail) {
    if (event.Type == ImGuiInputEventType_Text) typed += static_cast<char32_t>(event.Text.Char);
  }
  if (!typed.empty()) return to_utf8(typed);
  const char* clipboard = ImGui::GetClipboardText();
  return clipboard != nullptr ? clipboard : "";
}

/// ImGui's characters have 16 bits, and it enters a larger one, such as an emoji, as U+FFFD.
void restore_large_characters(ImGuiInputTextCallbackData& field, std::string_view before) {
  const std::string text(field.Buf, field.CursorPos);
  const std::size_t first_change = std::ranges::mismatch(text, before).in1 - text.begin();
  const auto lost_before = [&](std::size_t end) {
    const std::size_t found = std::string_view(text).substr(0, end).rfind(kReplacementCharacter);
    return found != std::string::npos && found + kReplacementCharacter.size() > first_change ? found
                                                                                             : std::string::npos;
  };
  std::size_t lost = lost_before(text.size());
  if (lost == std::string::npos || std::string_view(field.Buf, field.BufTextLen) == before) return;

  const std::string entered = entered_text();
  for (std::size_t i = entered.size(); i-- > 0 && lost != std::string::npos;) {
    const std::string_view character = std::string_view(entered).substr(i, 4);
    const bool is_large = (character[0] & 0xF8) == 0xF0;
    if (is_large) {
      field.DeleteChars(static_cast<int>(lost), kReplacementCharacter.size());
      field.InsertChars(static_cast<int>(lost), character.data(), character.data() + character.size());
    }
    if (is_large || character.starts_with(kReplacementCharacter)) lost = lost_before(lost);
  }
}

}  // namespace

void finish_typing(ImGuiInputTextCallbackData& field, std::string_view before, Language language) {
  restore_large_characters(field, before);
  if (field.CursorPos > 0 && static_cast<std::size_t>(field.BufTextLen) == before.size() + 1) indent(field, language);
}

}  // namespace wg::app
