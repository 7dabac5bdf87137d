#include "app/views/workspace/workspace.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/views/view.hpp"
#include "app/views/workspace/card.hpp"
#include "app/views/workspace/embedding.hpp"
#include "app/views/workspace/panes.hpp"
#include "app/views/workspace/presentation.hpp"

namespace wg::app {
namespace {

/// On a phone, the choice of mode and device has a row of its own.
bool wraps_toolbar(const Ui& ui) { return ImGui::GetIO().DisplaySize.x < 42 * ui.em; }

/// A whole program opens with its kernels only compiled. A view that needs a capture gets one kernel alone.
void launch_kernel_alone(const Snapshot& now, Outbox& out) {
  const LaunchState& launch = now.launch;
  const bool only_compiled =
      launch.program && !launch.run && !launch.stale && launch.held.empty() && launch.error.empty();
  if (now.selection || !only_compiled || launch.running || now.playback.running) return;
  out.send(cmd::inform("This is the kernel alone, with guessed arguments. The Host view runs the whole program."));
  out.send(cmd::launch());
}

Language language_on_show(const Snapshot& now) {
  if (now.capture()) return language_of(now.capture()->kernel.declared_at.file);
  return now.document.is_script() ? Language::Python : Language::Cuda;
}

}  // namespace

Workspace::Workspace() : views_(make_views()) {}

void Workspace::draw(const Snapshot& now, Ui& ui) {
  ui.in_dialog = ImGui::IsPopupOpen(nullptr, ImGuiPopupFlags_AnyPopup) || now.history.lists_shortcuts;
  ui.language = language_on_show(now);
  const Rect screen{{0, 0}, ImGui::GetIO().DisplaySize};
  ImGui::SetNextWindowPos(screen.min);
  ImGui::SetNextWindowSize(screen.size());
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  ImGui::Begin("Warpglass", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBringToFrontOnFocus);
  ImGui::PopStyleVar();
  if (only_) {
    ImGui::GetWindowDrawList()->AddRectFilled(screen.min, screen.max, ui.theme.panel);
    draw_view(now, ui, *std::ranges::find(views_, *only_, &ViewEntry::id), screen.inset(ui.em / 2));
  } else if (now.layout.presenting) {
    draw_presentation(now, ui, screen, views_, !on_paper_);
  } else if (now.layout.embedded) {
    draw_embedding(now, ui, screen, views_);
  } else {
    const float gap = pane_gap(ui);
    const float top = std::round(2.5F * ui.em) + (wraps_toolbar(ui) ? ImGui::GetFrameHeightWithSpacing() : 0);
    const float bottom = screen.max.y - std::round(1.7F * ui.em);
    draw_bar(now, ui, Dock::Toolbar, {{gap, 0}, {screen.max.x - gap, top}});
    draw_panes(now, ui, {{gap, top}, {screen.max.x - gap, bottom}}, views_);
    draw_bar(now, ui, Dock::Status, {{2 * gap, bottom}, screen.max - ImVec2(2 * gap, 0)});
  }
  if (!only_ && !on_paper_) {
    for (ViewEntry& entry : views_) {
      if (entry.dock == Dock::Overlay && entry.view->available(now)) entry.view->draw(now, ui);
    }
  }
  ImGui::End();
}

void Workspace::draw_bar(const Snapshot& now, Ui& ui, Dock dock, Rect bar) {
  const WithFont font(ui, Font::Regular, dock == Dock::Status ? 0.9F : 1);
  const bool wraps = dock == Dock::Toolbar && wraps_toolbar(ui);
  const float line = dock == Dock::Status ? ImGui::GetTextLineHeight()
                                          : ImGui::GetFrameHeight() + (wraps ? ImGui::GetFrameHeightWithSpacing() : 0);
  const float top = std::floor(bar.center().y - line / 2);
  ImGui::SetCursorScreenPos({bar.min.x, top});
  ImGui::BeginChild(dock == Dock::Status ? "status bar" : "toolbar", {bar.width(), bar.max.y - top}, 0,
                    ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  for (ViewEntry& entry : views_) {
    if (entry.dock != dock || !entry.view->available(now)) continue;
    if (wraps && entry.id == ViewId::TargetBar) ImGui::NewLine();
    ImGui::BeginGroup();
    entry.view->draw(now, ui);
    ImGui::EndGroup();
    ImGui::SameLine(0, dock == Dock::Status ? 1.5F * ui.em : -1);
  }
  ImGui::EndChild();
}

bool Workspace::update(const Snapshot& now, Outbox& out, const Background& background) {
  bool changed = false;
  for (ViewEntry& entry : views_) {
    const bool on_stage = entry.id == only_.value_or(now.layout.stage());
    if (on_stage && entry.dock == Dock::Stage && entry.view->needs_capture()) launch_kernel_alone(now, out);
    out.attempt([&] { changed |= entry.view->update({now, out, background, on_stage}); });
  }
  return changed;
}

std::vector<std::string> Workspace::stage_words(const Snapshot& now) const {
  return std::ranges::find(views_, now.layout.stage(), &ViewEntry::id)->view->words();
}

void Workspace::keep_work() {
  for (ViewEntry& entry : views_) entry.view->keep_work();
}

void Workspace::remake_graphics() {
  for (ViewEntry& entry : views_) {
    if (entry.view->owns_graphics()) entry.view.reset();
  }
  for (ViewEntry& entry : views_) {
    if (!entry.view) entry.view = make_view(entry.id);
  }
}

bool Workspace::busy() const {
  return std::ranges::any_of(views_, [](const ViewEntry& entry) { return entry.view->busy(); });
}

}  // namespace wg::app
