#include "app/panels/card.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/model/playback.hpp"
#include "app/panels/widgets/controls.hpp"
#include "app/panels/widgets/text.hpp"

namespace wg::app {
namespace {

void explain_empty_stage(Model& model, Ui& ui) {
  const Launcher& launcher = model.launcher;
  if (model.playback->worker().busy()) return placeholder(ui, "Building and running the program…");
  if (model.document.own_file && launcher.run() && launcher.run()->captures.empty() && launcher.error().empty() &&
      !launcher.busy()) {
    model.notices.info("This is the kernel alone, with guessed arguments. The Host view runs the whole program.");
    model.launch();
  }
  if (launcher.busy()) {
    placeholder(ui, launcher.worker().blocks_done() == 0 ? "Compiling…" : "Running…");
  } else if (!launcher.diagnostics().empty()) {
    placeholder(ui, "The code does not compile", "The errors are marked in the source and listed under Findings.");
  } else if (!launcher.error().empty()) {
    placeholder(ui, "Nothing was launched", launcher.error());
  } else if (model.document.lesson) {
    placeholder(ui, "This launch has not run");
  } else {
    placeholder(ui, "Nothing is open", "Choose a lesson, or drop a .cu file or an image here.");
  }
}

const Finding* refusal_of(const Capture& capture) {
  const auto found = std::ranges::find(capture.findings, "invalid-launch", &Finding::kind);
  return found != capture.findings.end() ? &*found : nullptr;
}

float badge_width(const Ui& ui, std::string_view badge) {
  return badge.empty() ? 0 : std::max(text_width(badge) + 0.6F * ui.em, 1.1F * ui.em) + 0.3F * ui.em;
}

}  // namespace

float tab_strip_height(const Ui& ui) { return std::round(2 * ui.em); }

void paint_card(const Ui& ui, Rect card) {
  ImGui::GetWindowDrawList()->AddRectFilled(card.min, card.max, ui.theme.panel, ImGui::GetStyle().WindowRounding);
}

ViewEntry* draw_tabs(const Model& model, Ui& ui, Rect strip, std::span<ViewEntry* const> tabs, const ViewEntry* front) {
  const WithFont font(ui, Font::Bold);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  float titles = 0;
  for (const ViewEntry* tab : tabs) titles += text_width(tab->title) + badge_width(ui, tab->view->badge(model));
  const float spare = (strip.width() - titles) / static_cast<float>(2 * tabs.size());
  const float padding = std::clamp(spare, 0.2F * ui.em, ImGui::GetStyle().WindowPadding.x);

  ViewEntry* clicked = nullptr;
  ImGui::PushClipRect(strip.min, strip.max, true);
  float x = strip.min.x;
  for (ViewEntry* tab : tabs) {
    const std::string badge = tab->view->badge(model);
    const float title_end = x + padding + text_width(tab->title);
    const float end = title_end + badge_width(ui, badge) + padding;
    const WithId scope(tab->id);
    ImGui::SetCursorScreenPos({x, strip.min.y});
    if (ImGui::InvisibleButton("##tab", {end - x, strip.height()})) clicked = tab;
    ui.name(fmt::format("tab/{}", tab->id));
    const bool lit = tabs.size() > 1 && (tab == front || ImGui::IsItemHovered());
    const float middle = strip.center().y;
    paint_text({x + padding, middle}, tab->title, lit ? ui.theme.text : ui.theme.muted, {0, 0.5F});
    if (tab == front && tabs.size() > 1) {
      list.AddRectFilled({x + padding, strip.max.y - ui.em / 6}, {end - padding, strip.max.y}, ui.theme.accent);
    }
    if (!badge.empty()) {
      const Rect pill{{title_end + 0.3F * ui.em, middle - 0.55F * ui.em}, {end - padding, middle + 0.55F * ui.em}};
      list.AddRectFilled(pill.min, pill.max, ui.theme.hovered, ui.em);
      const WithFont small(ui, Font::Bold, 0.85F);
      paint_text(pill.center(), badge, ui.theme.text, {0.5F, 0.5F});
    }
    x = end;
  }
  ImGui::PopClipRect();
  return clicked;
}

void draw_view(Model& model, Ui& ui, ViewEntry& entry, Rect body) {
  if (body.width() < ui.em || body.height() < ui.em) return;
  const std::string id(entry.id);
  ui.name(id, body);
  ImGui::SetCursorScreenPos(body.min);
  if (ImGui::BeginChild(id.c_str(), body.size(), ImGuiChildFlags_AlwaysUseWindowPadding)) {
    const bool shows_launch = entry.dock == Dock::Stage && entry.view->needs_capture();
    const Finding* refusal = shows_launch && model.capture() ? refusal_of(*model.capture()) : nullptr;
    if (shows_launch && !model.capture()) {
      explain_empty_stage(model, ui);
    } else if (refusal != nullptr) {
      placeholder(ui, "The device refuses this launch", refusal->message);
    } else if (!entry.view->available(model)) {
      placeholder(ui, "There is nothing to show here");
    } else {
      entry.view->draw(model, ui);
    }
  }
  ImGui::EndChild();
}

}  // namespace wg::app
