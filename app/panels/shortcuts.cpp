#include <imgui_internal.h>

#include <algorithm>
#include <utility>

#include "app/model/launch_form.hpp"
#include "app/panels/keys.hpp"
#include "app/panels/view.hpp"

namespace wg::app {
namespace {

constexpr float kZoomStep = 0.125F;

void zoom_keys(Preferences& preferences) {
  float& zoom = preferences.zoom;
  if (pressed(Key::Larger)) zoom += kZoomStep;
  if (pressed(Key::Smaller)) zoom -= kZoomStep;
  if (pressed(Key::UsualSize)) zoom = 1;
  zoom = std::clamp(zoom, 0.625F, 3.0F);
}

/// The keys that work everywhere, and the clock that plays the timeline.
class Shortcuts final : public View {
 public:
  bool update(Model& model) override {
    if (!wanted_ || (model.timeline() == nullptr && model.detail.busy())) return false;
    std::exchange(wanted_, nullptr)(model);
    return true;
  }

  void draw(Model& model, Ui& ui) override {
    zoom_keys(model.preferences);
    if (pressed(Key::Launch) && model.document.lesson && read_form(model).problem.empty()) {
      model.launch();
    }
    const bool typing = ImGui::GetIO().WantTextInput || ImGui::IsAnyItemActive();
    if (!typing && !ui.in_dialog) timeline_keys(model);
    if (!typing && ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::ClosePopupsExceptModals();
    if (wanted_) ui.request_frame();
    if (model.player.playing() && model.timeline() != nullptr) {
      model.player.advance(model.selection, ImGui::GetIO().DeltaTime);
      ui.request_frame();
    }
  }

 private:
  void timeline_keys(Model& model) {
    if (pressed(Key::Stop)) {
      model.launcher.stop();
      model.player.pause();
      model.selection = {model.selection.block, model.selection.warp};
    }
    if (!model.capture()) return;
    if (pressed(Key::StepOn)) wanted_ = [](Model& m) { m.player.forward(m.selection); };
    if (pressed(Key::StepBack)) wanted_ = [](Model& m) { m.player.back(m.selection); };
    if (pressed(Key::Play)) wanted_ = [](Model& m) { m.player.toggle_play(m.selection); };
    if (wanted_ && !model.selection.step) model.show("timeline");
  }

  void (*wanted_)(Model&) = nullptr;  ///< A key that waits for the block's trace.
};

}  // namespace

std::unique_ptr<View> make_shortcuts() { return std::make_unique<Shortcuts>(); }

}  // namespace wg::app
