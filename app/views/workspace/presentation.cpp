#include "app/views/workspace/presentation.hpp"

#include <algorithm>
#include <cmath>

#include "app/course/talk.hpp"
#include "app/session/snapshot/launch_form.hpp"
#include "app/text/format.hpp"
#include "app/ui/widgets/code.hpp"
#include "app/ui/widgets/text.hpp"
#include "app/views/workspace/card.hpp"
#include "app/views/workspace/code_excerpt.hpp"
#include "app/views/workspace/outcome.hpp"

namespace wg::app {
namespace {

/// Takes its room off the top.
void draw_caption(const Talk& talk, Ui& ui, Rect& room) {
  if (!talk.current) return;
  const Scene& scene = talk.scenes[*talk.current];
  const std::string& words = talk.covered ? scene.question : scene.caption;
  if (words.empty()) return;
  const float margin = std::round(ui.em / 2);
  const float width = room.width() - 2 * margin;
  const float most = (talk.covered ? 0.35F : 0.14F) * room.height();
  for (int tenths = talk.covered ? 20 : 14;; --tenths) {
    const WithFont font(ui, Font::Bold, static_cast<float>(tenths) / 10);
    const float height = ImGui::CalcTextSize(words.data(), words.data() + words.size(), false, width).y;
    if (height > most && tenths > 8) continue;
    const ImVec2 at = room.min + ImVec2(margin, talk.covered ? 2 * margin : margin / 2);
    ImGui::GetWindowDrawList()->AddText(nullptr, 0, at, ui.theme.text, words.data(), words.data() + words.size(),
                                        width);
    ui.name(talk.covered ? "question" : "caption", {at, at + ImVec2(width, height)});
    room.min.y = std::round(at.y + std::min(height, 2 * most) + (talk.covered ? 2 : 1) * margin);
    return;
  }
}

/// The launch as it is written, and the keys. Takes its room off the bottom.
void draw_footer(const Snapshot& now, Ui& ui, Rect& room, bool names_keys) {
  const Talk& talk = now.talk;
  const Rect strip{{room.min.x + ui.em / 2, room.max.y - std::round(1.9F * ui.em)}, room.max - ImVec2(ui.em / 2, 0)};
  room.max.y = strip.min.y;
  float right = strip.max.x;
  if (talk.current) {
    const std::string count = fmt::format("{} / {}", *talk.current + 1, talk.scenes.size());
    paint_text({right, strip.center().y}, count, ui.theme.muted, {1, 0.5F});
    right -= text_width(count) + ui.em;
  }
  const std::optional<LaunchForm> form =
      now.document.project && !now.document.is_script() ? std::optional(read_form(now)) : std::nullopt;
  const Capture* capture = now.capture().get();
  const std::string call = form && !form->kernel_name.empty() ? launch_text(form->kernel_name, form->shape)
                           : capture != nullptr               ? launch_text(capture->kernel, capture->shape)
                                                              : "";
  float left = strip.min.x;
  {
    const WithFont font(ui, Font::Mono, 1.1F);
    const Rect box{strip.min, {std::min(left + text_width(call) + 2, right), strip.max.y}};
    paint_code_within(ui, box, call);
    if (!call.empty()) ui.name(call, box);
    left = box.max.x + ui.em;
  }
  const WithFont font(ui, Font::Regular, 0.8F);
  if (form && !form->problem.empty()) {
    return paint_text_within({{left, strip.min.y}, {right, strip.max.y}}, form->problem, ui.theme.error);
  }
  if (!names_keys) return;
  const char* hint = now.layout.editing ? "The launch follows your edits · Esc goes back"
                     : talk.covered     ? "Page Down shows the answer"
                                        : "B block · G grid · E edit · L controls · F1 keys";
  for (const std::string_view keys : {hint, "F1 keys"}) {
    if (left + text_width(keys) <= right) return paint_text({right, strip.center().y}, keys, ui.theme.muted, {1, 0.5F});
  }
}

}  // namespace

float presentation_scale(ImVec2 screen) { return std::max(std::min(screen.x / 51, screen.y / 36) / 16, 0.75F); }

void draw_presentation(const Snapshot& now, Ui& ui, Rect screen, std::span<ViewEntry> views, bool names_keys) {
  const Talk& talk = now.talk;
  const float gap = std::round(0.3F * ui.em);
  Rect room{screen.min + ImVec2(gap, gap), screen.max - ImVec2(gap, 0)};
  draw_caption(talk, ui, room);
  draw_footer(now, ui, room, names_keys);
  const Excerpt excerpt = relevant_code(now);
  if (talk.covered && now.layout.editing) return draw_card(now, ui, views, ViewId::Editor, room);
  if (talk.covered) {
    paint_card(ui, room);
    return draw_code(now, ui, excerpt, room.inset(ui.em / 2), 1.6F);
  }
  if (!now.layout.editing || now.launch.diagnostics.empty()) draw_trouble(now, ui, room);  // The editor lists them.
  draw_printed(now, ui, room);
  if (now.layout.editing) {
    const float middle = std::round(room.center().x);
    draw_card(now, ui, views, now.layout.stage(), {room.min, {middle - gap, room.max.y}});
    return draw_card(now, ui, views, ViewId::Editor, {{middle, room.min.y}, room.max});
  }
  // The launch panel takes the code's place. On a squarish screen, code is under the stage, where its lines fit.
  const bool controls = now.layout.controls && now.document.project;
  if (!controls && now.layout.stage() == ViewId::Warps)
    return draw_card(now, ui, views, now.layout.stage(), room);  // It quotes the code.
  Rect side = room;
  if (controls || screen.width() > 1.5F * screen.height()) {
    side.min.x = std::round(room.max.x - (controls ? std::min(17 * ui.em, room.width() / 2) : 0.41F * room.width()));
    room.max.x = side.min.x - gap;
  } else {
    const float wanted = height_of(ui, excerpt, 1.1F) + ui.em;
    side.min.y = std::round(room.max.y - std::min(wanted, 0.3F * room.height()));
    room.max.y = side.min.y - gap;
  }
  draw_card(now, ui, views, now.layout.stage(), room);
  if (controls) return draw_card(now, ui, views, ViewId::Launch, side);
  ImGui::GetWindowDrawList()->AddRectFilled(side.min, side.max, mix(ui.theme.panel, ui.theme.raised, 0.4F), gap);
  draw_code(now, ui, excerpt, side, 1.1F);
}

}  // namespace wg::app
