#include "app/views/workspace/card.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/ui/widgets/controls.hpp"
#include "app/ui/widgets/text.hpp"

namespace wg::app {
namespace {

void explain_empty_stage(const Snapshot& now, Ui& ui) {
  const LaunchState& launch = now.launch;
  if (now.document.is_script()) {
    if (now.playback.running) return placeholder(ui, "Running the script…");
    if (now.playback.host() != nullptr) return placeholder(ui, "The script launched no kernel");
    return placeholder(ui, "The script has not run", "Run it in the Host view.");
  }
  if (now.playback.running) return placeholder(ui, "Building and running the program…");
  if (launch.running) {
    placeholder(ui, launch.blocks_done == 0 ? "Compiling…" : "Running…");
  } else if (!launch.diagnostics.empty()) {
    placeholder(ui, "The code does not compile", "The errors are marked in the source and listed under Findings.");
  } else if (!launch.error.empty()) {
    placeholder(ui, "Nothing was launched", launch.error);
  } else if (now.document.project) {
    placeholder(ui, "This launch has not run", launch.stale ? "Check its settings, and click Launch." : "");
  } else {
    placeholder(ui, "Nothing is open", "Choose a lesson, or drop a .cu file, a .py file or an image here.");
  }
}

float badge_width(const Ui& ui, std::string_view badge) {
  return badge.empty() ? 0 : std::max(text_width(badge) + 0.6F * ui.em, 1.1F * ui.em) + 0.3F * ui.em;
}

/// In place of tabs that do not fit side by side.
ViewEntry* draw_tab_list(const Snapshot& now, Ui& ui, Rect strip, std::span<ViewEntry* const> tabs,
                         const ViewEntry* front) {
  const auto label_of = [&](const ViewEntry& tab) { return fmt::format("{}  {}", tab.title, tab.view->badge(now)); };
  const float margin = std::floor((strip.height() - ImGui::GetFrameHeight()) / 2);
  ImGui::SetCursorScreenPos(strip.min + ImVec2(margin, margin));
  const std::string name = fmt::format("tabs/{}", tabs.front()->name);
  if (!begin_dropdown(ui, name, label_of(front != nullptr ? *front : *tabs.front()), strip.width() - 2 * margin))
    return nullptr;
  ViewEntry* clicked = nullptr;
  for (ViewEntry* tab : tabs) {
    if (list_row(ui, label_of(*tab), tab == front)) clicked = tab;
    ui.name(fmt::format("tab/{}", tab->name));
  }
  ImGui::EndCombo();
  return clicked;
}

}  // namespace

float tab_strip_height(const Ui& ui) { return std::round(2 * ui.em); }

void paint_card(const Ui& ui, Rect card) {
  ImGui::GetWindowDrawList()->AddRectFilled(card.min, card.max, ui.theme.panel, ImGui::GetStyle().WindowRounding);
}

ViewEntry* draw_tabs(const Snapshot& now, Ui& ui, Rect strip, std::span<ViewEntry* const> tabs,
                     const ViewEntry* front) {
  const WithFont font(ui, Font::Bold);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  float titles = 0;
  for (const ViewEntry* tab : tabs) titles += text_width(tab->title) + badge_width(ui, tab->view->badge(now));
  const float spare = (strip.width() - titles) / static_cast<float>(2 * tabs.size());
  const float least_padding = 0.2F * ui.em;
  if (spare < least_padding && tabs.size() > 1) return draw_tab_list(now, ui, strip, tabs, front);
  const float padding = std::clamp(spare, least_padding, ImGui::GetStyle().WindowPadding.x);

  ViewEntry* clicked = nullptr;
  ImGui::PushClipRect(strip.min, strip.max, true);
  float x = strip.min.x;
  for (ViewEntry* tab : tabs) {
    const std::string badge = tab->view->badge(now);
    const float title_end = x + padding + text_width(tab->title);
    const float end = title_end + badge_width(ui, badge) + padding;
    const WithId scope(tab->name);
    ImGui::SetCursorScreenPos({x, strip.min.y});
    if (ImGui::InvisibleButton("##tab", {end - x, strip.height()})) clicked = tab;
    ui.name(fmt::format("tab/{}", tab->name));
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

void draw_view(const Snapshot& now, Ui& ui, ViewEntry& entry, Rect body) {
  if (body.width() < ui.em || body.height() < ui.em) return;
  const std::string id(entry.name);
  ui.name(id, body);
  ImGui::SetCursorScreenPos(body.min);
  if (ImGui::BeginChild(id.c_str(), body.size(), ImGuiChildFlags_AlwaysUseWindowPadding)) {
    const bool shows_launch = entry.dock == Dock::Stage && entry.view->needs_capture();
    const Finding* refusal = shows_launch && now.capture() ? refusal_of(*now.capture()) : nullptr;
    if (shows_launch && !now.capture()) {
      explain_empty_stage(now, ui);
    } else if (refusal != nullptr) {
      placeholder(ui, "The device refuses this launch", refusal->message);
    } else if (!entry.view->available(now)) {
      placeholder(ui, "There is nothing to show here");
    } else {
      entry.view->draw(now, ui);
    }
  }
  ImGui::EndChild();
}

void draw_card(const Snapshot& now, Ui& ui, std::span<ViewEntry> views, ViewId id, Rect card) {
  paint_card(ui, card);
  const auto entry = std::ranges::find(views, id, &ViewEntry::id);
  if (entry->view->available(now)) draw_view(now, ui, *entry, card);
}

}  // namespace wg::app
