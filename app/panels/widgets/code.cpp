#include "app/panels/widgets/code.hpp"

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>

#include "app/panels/widgets/text.hpp"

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
  if (line.empty()) return;
  const float pitch = ImGui::GetFontSize();
  const auto fitting = [&](std::size_t from, float room) -> std::size_t {
    const char* cut = nullptr;
    ImGui::GetFont()->CalcTextSizeA(pitch, std::max(1.0F, room), 0, line.data() + from, line.data() + line.size(),
                                    &cut);
    return cut - line.data();
  };
  const bool wraps = box.height() >= 2 * pitch && text_width(line) > box.width();
  const std::size_t second = wraps ? line.rfind(' ', fitting(0, box.width())) + 1 : 0;
  const float indent = second != 0 ? text_width("    ") : 0;
  std::string shown(line);
  if (text_width(line.substr(second)) > box.width() - indent) {
    shown = shown.substr(0, fitting(second, box.width() - indent - text_width("…"))) + "…";
  }
  const std::vector<Syntax> kinds = classify_cuda(shown);
  const float top = box.center().y - (second != 0 ? 0 : pitch / 2);
  paint_code(ui, {box.min.x, top - pitch}, line.substr(0, second), kinds);
  paint_code(ui, {box.min.x + indent, top}, std::string_view(shown).substr(second), std::span(kinds).subspan(second));
}

}  // namespace wg::app
