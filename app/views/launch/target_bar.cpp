#include <algorithm>
#include <array>

#include "app/session/snapshot/launch_form.hpp"
#include "app/ui/widgets/controls.hpp"
#include "app/ui/widgets/text.hpp"
#include "app/views/launch/device_list.hpp"
#include "app/views/launch/machine_dialog.hpp"
#include "app/views/view.hpp"

namespace wg::app {
namespace {

constexpr std::array<std::string_view, 2> kModes{"Optimized", "Debug (-G)"};

void draw_mode(const Snapshot& now, Ui& ui) {
  if (!now.document.is_cuda()) return ImGui::Dummy({segmented_width(ui, kModes), 0});
  auto mode = static_cast<std::size_t>(now.document.mode());
  if (segmented(ui, "mode", kModes, mode)) ui.send(cmd::set_mode(static_cast<ptx::Mode>(mode)));
  tooltip(ui,
          "Optimized is the normal build, where a short if statement may need no branch. The debug build (-G) "
          "keeps every branch, and the names of variables.");
}

std::string target_words(const Snapshot& now) {
  const run::Target& target = now.document.setup.target;
  if (target.remote && !now.devices.machine_of(target).listed) return "Run" + on_machine(target);
  const Device& device = next_device(now);
  return (device.simulated ? "Simulator" : "GPU") + on_machine(target) + ": " + device.name;
}

/// At the right of the toolbar: how the code is compiled, what it runs on, and the theme.
class TargetBar final : public View {
 public:
  void draw(const Snapshot& now, Ui& ui) override {
    const float spacing = ImGui::GetStyle().ItemSpacing.x;
    const float room = ImGui::GetContentRegionAvail().x;
    const float fixed = ImGui::GetFrameHeight() + 2 * spacing + segmented_width(ui, kModes);
    const std::string shown = target_words(now);
    const float device_width = std::max(std::min(text_width(shown) + 2.4F * ui.em, room - fixed), 4 * ui.em);
    const float used = now.document.project ? fixed + device_width : ImGui::GetFrameHeight();
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(0.0F, room - used));
    if (now.document.project) {
      draw_mode(now, ui);
      ImGui::SameLine();
      if (begin_dropdown(ui, "device", shown, device_width, 30)) {
        if (draw_device_list(now, ui)) machine_dialog_.open();
        ImGui::EndCombo();
      }
      ImGui::SameLine();
    }
    if (icon_button(ui, Icon::Theme, "theme", "The next colour theme")) {
      const std::span<const Theme> all = themes();
      const std::size_t current = std::ranges::find(all, ui.theme.name, &Theme::name) - all.begin();
      Preferences preferences = now.preferences;
      preferences.theme = all[(current + 1) % all.size()].name;
      ui.send(cmd::set_preferences(preferences));
    }
    machine_dialog_.draw(ui);
  }

 private:
  MachineDialog machine_dialog_;
};

}  // namespace

template <>
std::unique_ptr<View> make_view<ViewId::TargetBar>() {
  return std::make_unique<TargetBar>();
}

}  // namespace wg::app
