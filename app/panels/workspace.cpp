#include "app/panels/workspace.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/model/history.hpp"
#include "app/model/talk.hpp"
#include "app/panels/card.hpp"
#include "app/panels/presentation.hpp"
#include "app/panels/widgets/controls.hpp"

namespace wg::app {
namespace {

enum class Side : std::uint8_t { Left, Right, Bottom };

constexpr float kMostForLowerPane = 0.62F;
/// In font heights: room for the lessons' longest lines.
constexpr float kCodeWidth = 30;

float gap_of(const Ui& ui) { return std::round(0.4F * ui.em); }

/// Cuts a pane off one side of `room`, with a splitter after it. A closed pane keeps a strip to open it by.
Rect cut(Ui& ui, Rect& room, Side side, Pane& pane, std::string_view name) {
  const bool flat = side == Side::Bottom;
  const float whole = flat ? room.height() : ImGui::GetIO().DisplaySize.x;
  const float least = (flat ? 5.0F : 12.0F) * ui.em;
  const float most = std::max(least, flat ? room.height() - 5 * ui.em : room.width() - 16 * ui.em);
  const float size = pane.open ? std::round(std::clamp(pane.share * whole, least, most)) : tab_strip_height(ui);
  const Rect before = room;
  Rect piece = room;
  Rect bar = room;
  if (side == Side::Left) {
    bar.min.x = piece.max.x = room.min.x + size;
    room.min.x = bar.max.x = bar.min.x + gap_of(ui);
  } else {
    const int axis = flat ? 1 : 0;
    bar.max[axis] = piece.min[axis] = room.max[axis] - size;
    room.max[axis] = bar.min[axis] = bar.max[axis] - gap_of(ui);
  }
  if (float place = 0; splitter(ui, name, bar, flat, place)) {
    const float wanted = side == Side::Left ? place - before.min.x : before.max[flat ? 1 : 0] - place;
    pane.open = wanted > least / 2;
    pane.sized_by_user = true;
    if (pane.open) pane.share = std::clamp(wanted, least, most) / whole;
  }
  return piece;
}

/// The pane that must be open for a dock to show, or null.
Pane* pane_of(Preferences& preferences, Dock dock) {
  if (dock == Dock::Lesson || dock == Dock::Launch) return &preferences.left;
  if (dock == Dock::Code || dock == Dock::Inspector) return &preferences.right;
  return dock == Dock::Bottom ? &preferences.bottom : nullptr;
}

void draw_fold_button(Model& model, Ui& ui, Dock dock, Rect strip, Pane& pane) {
  Icon icon = pane.open ? Icon::Down : Icon::Up;
  std::string_view name = dock == Dock::Bottom   ? "fold/bottom"
                          : dock == Dock::Launch ? "fold/launch"
                                                 : "fold/inspector";
  if (&pane == &model.preferences.left || &pane == &model.preferences.right) {
    const bool left = &pane == &model.preferences.left;
    icon = left == pane.open ? Icon::Left : Icon::Right;
    name = left ? "fold/left" : "fold/right";
  }
  const float side = ImGui::GetFrameHeight();
  const float margin = std::floor((strip.height() - side) / 2);
  ImGui::SetCursorScreenPos({strip.max.x - side - margin, strip.min.y + margin});
  if (icon_button(ui, icon, name, pane.open ? "Fold this pane away" : "Open this pane")) pane.open = !pane.open;
}

}  // namespace

Workspace::Workspace() : views_(make_views()) {}

void Workspace::draw(Model& model, Ui& ui) {
  bring_wanted_forward(model);
  ui.in_dialog = ImGui::IsPopupOpen(nullptr, ImGuiPopupFlags_AnyPopup) || model.history->lists_shortcuts;
  const Rect screen{{0, 0}, ImGui::GetIO().DisplaySize};
  ImGui::SetNextWindowPos(screen.min);
  ImGui::SetNextWindowSize(screen.size());
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  ImGui::Begin("Warpglass", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBringToFrontOnFocus);
  ImGui::PopStyleVar();
  if (only_ != nullptr) {
    ImGui::GetWindowDrawList()->AddRectFilled(screen.min, screen.max, ui.theme.panel);
    draw_view(model, ui, *only_, screen.inset(ui.em / 2));
  } else if (model.talk->presenting) {
    draw_presentation(model, ui, screen, views_);
  } else {
    const float gap = gap_of(ui);
    const float top = std::round(2.5F * ui.em);
    const float bottom = screen.max.y - std::round(1.7F * ui.em);
    draw_bar(model, ui, Dock::Toolbar, {{gap, 0}, {screen.max.x - gap, top}});
    draw_panes(model, ui, {{gap, top}, {screen.max.x - gap, bottom}});
    draw_bar(model, ui, Dock::Status, {{2 * gap, bottom}, screen.max - ImVec2(2 * gap, 0)});
  }
  if (only_ == nullptr) {
    for (ViewEntry& entry : views_) {
      if (entry.dock == Dock::Overlay && entry.view->available(model)) entry.view->draw(model, ui);
    }
  }
  ImGui::End();
  if (!model.wanted_panels.empty() || model.wanted_file) ui.request_frame();
}

void Workspace::bring_wanted_forward(Model& model) {
  for (const std::string& id : std::exchange(model.wanted_panels, {})) {
    const auto entry = std::ranges::find(views_, id, &ViewEntry::id);
    if (entry == views_.end()) continue;
    front_[entry->dock] = entry->id;
    if (Pane* pane = pane_of(model.preferences, entry->dock)) pane->open = true;
    if (entry->dock == Dock::Stage) model.view = id;
  }
}

void Workspace::draw_panes(Model& model, Ui& ui, Rect room) {
  Preferences& layout = model.preferences;
  const auto used = [&](Dock dock) { return !tabs_of(model, dock).empty(); };
  if (used(Dock::Lesson) || used(Dock::Launch)) {
    const Rect left = cut(ui, room, Side::Left, layout.left, "split/left");
    draw_column(model, ui, left, Dock::Lesson, Dock::Launch, layout.launch, layout.left);
  }
  if (used(Dock::Bottom)) {
    draw_dock(model, ui, Dock::Bottom, cut(ui, room, Side::Bottom, layout.bottom, "split/bottom"), &layout.bottom);
  }
  if (used(Dock::Code) || used(Dock::Inspector)) {
    if (!layout.right.sized_by_user) {
      layout.right.share = std::clamp(kCodeWidth * ui.em / ImGui::GetIO().DisplaySize.x, 0.3F, 0.35F);
    }
    const Rect right = cut(ui, room, Side::Right, layout.right, "split/right");
    draw_column(model, ui, right, Dock::Code, Dock::Inspector, layout.inspector, layout.right);
  }
  draw_dock(model, ui, Dock::Stage, room, nullptr);
}

void Workspace::draw_column(Model& model, Ui& ui, Rect room, Dock upper, Dock lower, Pane& lower_pane, Pane& column) {
  if (!column.open) {
    paint_card(ui, room);
    return draw_fold_button(model, ui, upper, {room.min, {room.max.x, room.min.y + tab_strip_height(ui)}}, column);
  }
  if (tabs_of(model, upper).empty()) return draw_dock(model, ui, lower, room, &column);
  if (!tabs_of(model, lower).empty()) {
    const float wanted = tabs_of(model, lower).front()->view->wanted_height();
    const float share = std::min((wanted + tab_strip_height(ui)) / room.height(), kMostForLowerPane);
    if (wanted > 0 && !lower_pane.sized_by_user && std::exchange(lower_pane.share, share) != share) ui.request_frame();
    const std::string_view name = lower == Dock::Launch ? "split/launch" : "split/inspector";
    draw_dock(model, ui, lower, cut(ui, room, Side::Bottom, lower_pane, name), &lower_pane);
  }
  draw_dock(model, ui, upper, room, &column);
}

void Workspace::draw_dock(Model& model, Ui& ui, Dock dock, Rect card, Pane* pane) {
  paint_card(ui, card);
  const std::vector<ViewEntry*> tabs = tabs_of(model, dock);
  if (tabs.empty()) return;
  const auto chosen = std::ranges::find(tabs, front_[dock], &ViewEntry::id);
  ViewEntry* front = chosen != tabs.end() ? *chosen : tabs.front();
  if (dock == Dock::Stage) model.view = front->id;

  const bool open = pane == nullptr || pane->open;
  const Rect strip{card.min, {card.max.x, card.min.y + tab_strip_height(ui)}};
  const Rect titles{strip.min, strip.max - ImVec2(pane != nullptr ? strip.height() : 0, 0)};
  if (open) {
    ImGui::GetWindowDrawList()->AddRectFilled({strip.min.x, strip.max.y - 1}, strip.max, ui.theme.raised);
  }
  if (const ViewEntry* clicked = draw_tabs(model, ui, titles, tabs, open ? front : nullptr)) {
    model.show(std::string(clicked->id));
    if (pane != nullptr) pane->open = true;
  }
  if (pane != nullptr) draw_fold_button(model, ui, dock, strip, *pane);
  if (open) draw_view(model, ui, *front, {{card.min.x, strip.max.y}, card.max});
}

void Workspace::draw_bar(Model& model, Ui& ui, Dock dock, Rect bar) {
  const WithFont font(ui, Font::Regular, dock == Dock::Status ? 0.9F : 1);
  const float line = dock == Dock::Status ? ImGui::GetTextLineHeight() : ImGui::GetFrameHeight();
  const float top = std::floor(bar.center().y - line / 2);
  ImGui::SetCursorScreenPos({bar.min.x, top});
  ImGui::BeginChild(dock == Dock::Status ? "status bar" : "toolbar", {bar.width(), bar.max.y - top}, 0,
                    ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  for (ViewEntry& entry : views_) {
    // Each is asked in its turn, as the one before may have closed what it shows.
    if (entry.dock != dock || !entry.view->available(model)) continue;
    ImGui::BeginGroup();
    entry.view->draw(model, ui);
    ImGui::EndGroup();
    ImGui::SameLine(0, dock == Dock::Status ? 1.5F * ui.em : -1);
  }
  ImGui::EndChild();
}

std::vector<ViewEntry*> Workspace::tabs_of(const Model& model, Dock dock) {
  std::vector<ViewEntry*> tabs;
  for (ViewEntry& entry : views_) {
    if (entry.dock == dock && entry.view->available(model)) tabs.push_back(&entry);
  }
  return tabs;
}

std::string_view Workspace::show_only(std::string_view id) {
  only_ = nullptr;
  std::string ids;
  for (ViewEntry& entry : views_) {
    if (entry.dock >= Dock::Toolbar) continue;
    if (entry.id == id) only_ = &entry;
    ids += fmt::format("{}{}", ids.empty() ? "" : ", ", entry.id);
  }
  if (only_ == nullptr && !id.empty()) fail("there is no view '{}'; the views are {}", id, ids);
  return only_ != nullptr ? only_->title : "";
}

bool Workspace::update(Model& model) {
  bool changed = model.update();
  if (const auto path = std::exchange(model.wanted_file, std::nullopt)) {
    model.notices.attempt([&] { open_file(model, *path); });
    changed = true;
  }
  for (ViewEntry& entry : views_) {
    if (!model.notices.attempt([&] { changed |= entry.view->update(model); })) changed = true;
  }
  return changed;
}

bool Workspace::busy(const Model& model) const {
  return model.busy() || std::ranges::any_of(views_, [](const ViewEntry& entry) { return entry.view->busy(); });
}

void Workspace::open_file(Model& model, const std::filesystem::path& path) {
  const auto takes = [&](ViewEntry& entry) { return entry.view->open_file(model, path); };
  if (std::ranges::none_of(views_, takes)) model.open_source(path);
  model.history->opened(path);
}

}  // namespace wg::app
