#include <imgui_internal.h>

#include <algorithm>
#include <utility>

#include "app/session/snapshot/launch_form.hpp"
#include "app/ui/keys.hpp"
#include "app/views/flow/transport.hpp"
#include "app/views/view.hpp"

namespace wg::app {
namespace {

constexpr float kZoomStep = 0.125F;

void take_zoom_keys(const Snapshot& now, Ui& ui) {
  Preferences preferences = now.preferences;
  float& zoom = preferences.zoom;
  if (pressed(Key::Larger)) zoom += kZoomStep;
  if (pressed(Key::Smaller)) zoom -= kZoomStep;
  if (pressed(Key::UsualSize)) zoom = 1;
  zoom = std::clamp(zoom, 0.625F, 3.0F);
  if (zoom != now.preferences.zoom) ui.send(cmd::set_preferences(preferences));
}

void take_timeline_keys(const Snapshot& now, Ui& ui) {
  if (pressed(Key::Stop)) ui.send(cmd::all({cmd::stop_launch(), cmd::pause(), cmd::select_nothing()}));
  if (pressed(Key::Breakpoint) && now.line) {
    const bool is_set = now.debugging.breakpoint_at(*now.line) != nullptr;
    ui.send(is_set ? cmd::remove_breakpoint(*now.line) : cmd::set_breakpoint({*now.line}));
  }
  if (!now.selection) return;
  for (const auto& [key, direction] : {std::pair(Key::RunOn, Direction::Forward), {Key::RunBack, Direction::Back}}) {
    if (pressed(key)) ui.send(cmd::all({cmd::show(ViewId::Timeline), cmd::run_to_landmark(direction)}));
  }
  if (flow_has_the_keys(now)) return;
  for (const auto& [key, move] :
       {std::pair(Key::StepOn, &cmd::step_forward), {Key::StepBack, cmd::step_back}, {Key::Play, cmd::toggle_play}}) {
    if (!pressed(key)) continue;
    ui.send(move());
    if (!now.selection->step()) ui.send(cmd::show(ViewId::Timeline));
  }
}

void launch(const Snapshot& now, Ui& ui) {
  if (now.document.is_script()) return ui.send(cmd::run_program());
  if (read_form(now).problem.empty()) ui.send(cmd::launch());
}

/// The keys that work everywhere, and the clock that plays the timeline.
class Shortcuts final : public View {
 public:
  void draw(const Snapshot& now, Ui& ui) override {
    take_zoom_keys(now, ui);
    if (pressed(Key::Quit)) ui.send(cmd::quit());
    if (pressed(Key::Launch) && now.document.project) launch(now, ui);
    const bool typing = ImGui::GetIO().WantTextInput || ImGui::IsAnyItemActive();
    if (!typing && !ui.in_dialog) take_timeline_keys(now, ui);
    if (!typing && ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::ClosePopupsExceptModals();
    if (now.playing) ui.send(cmd::pass_time(ImGui::GetIO().DeltaTime));
  }
};

}  // namespace

template <>
std::unique_ptr<View> make_view<ViewId::Shortcuts>() {
  return std::make_unique<Shortcuts>();
}

}  // namespace wg::app
