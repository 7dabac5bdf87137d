#include "app/ui/widgets/code.hpp"

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>

#include "app/ui/widgets/text.hpp"

namespace wg::app {

Color syntax_color(const Theme& theme, Syntax kind) {
  const std::array colors{theme.text,   theme.keyword, theme.type,   theme.builtin,
                          theme.number, theme.string,  theme.comment};
  return colors[static_cast<std::size_t>(kind)];
}

float code_size_for(const Ui& ui, float advance) {
  constexpr float kSmallest = 0.82F;
  for (const float size : {0.94F, 0.88F}) {
    const WithFont font(ui, Font::Mono, size);
    if (text_width("0000000000") / 10 <= advance) return size;
  }
  return kSmallest;
}

void paint_code(const Ui& ui, ImVec2 at, std::string_view line, std::span<const Syntax> kinds) {
  for (std::size_t begin = 0, end = 0; begin < line.size(); begin = end) {
    while (end < line.size() && kinds[end] == kinds[begin]) ++end;
    paint_text(at, line.substr(begin, end - begin), syntax_color(ui.theme, kinds[begin]));
    // CalcTextSize would round each piece up, and the columns would drift.
    at.x += ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(), FLT_MAX, 0, &line[begin], line.data() + end).x;
  }
}

void paint_code_within(const Ui& ui, Rect box, std::string_view line) {
  const float pitch = ImGui::GetFontSize();
  const float middle = box.center().y;
  std::string shown(line);
  if (text_width(shown) > box.width()) {
    const char* cut = nullptr;
    ImGui::GetFont()->CalcTextSizeA(pitch, std::max(1.0F, box.width() - text_width("…")), 0, shown.c_str(), nullptr,
                                    &cut);
    const std::size_t fitting = cut - shown.c_str();
    const std::size_t second = line.rfind(' ', fitting) + 1;
    const float indent = text_width("  ");
    if (box.height() >= 2 * pitch && indent + text_width(line.substr(second)) <= box.width()) {
      const std::vector<Syntax> kinds = classify(line, ui.language);
      paint_code(ui, {box.min.x, middle - pitch}, line.substr(0, second), kinds);
      return paint_code(ui, {box.min.x + indent, middle}, line.substr(second), std::span(kinds).subspan(second));
    }
    shown = shown.substr(0, fitting) + "…";
  }
  paint_code(ui, {box.min.x, middle - pitch / 2}, shown, classify(shown, ui.language));
}

}  // namespace wg::app
