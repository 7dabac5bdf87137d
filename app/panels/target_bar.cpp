#include <algorithm>
#include <array>

#include "app/model/launch_form.hpp"
#include "app/panels/view.hpp"
#include "app/panels/widgets/controls.hpp"
#include "app/panels/widgets/text.hpp"

namespace wg::app {
namespace {

constexpr std::array<std::string_view, 2> kModes{"Optimized", "As written"};

void draw_mode(Model& model, Ui& ui) {
  auto mode = static_cast<std::size_t>(model.document.mode());
  if (segmented(ui, "mode", kModes, mode)) {
    model.document.setup.mode = static_cast<ptx::Mode>(mode);
    model.launch_or_owe();
  }
  tooltip(ui,
          "Optimized is the code that people ship, where a short if statement may need no branch. As written (-G) "
          "keeps every branch, and the names of variables.");
}

void draw_devices(Model& model, Ui& ui, const Device& current) {
  const auto rows = [&](const std::vector<Device>& devices, run::Backend backend) {
    for (const Device& device : devices) {
      const WithId scope(device.id);
      ImGui::Indent(ui.em / 2);
      if (list_row(ui, device.name, &device == &current || (current.simulated && device.id == current.id))) {
        model.document.setup.target = {backend, device.id};
        model.launch_or_owe();
      }
      ui.name("device/" + device.id);
      ImGui::Unindent(ui.em / 2);
    }
  };
  heading(ui, "Run on a GPU");
  rows(model.devices.gpus(), run::Backend::Gpu);
  if (model.devices.gpus().empty()) {
    ImGui::PushTextWrapPos(16 * ui.em);
    text(model.devices.busy() ? "Looking…" : "None here: " + model.devices.gpu_problem() + ".", ui.theme.faint);
    ImGui::PopTextWrapPos();
    ui.name("no gpu");
  }
  ImGui::Spacing();
  heading(ui, "Simulate");
  rows(model.devices.profiles(), run::Backend::Cpu);
}

/// At the right of the toolbar: how the code is compiled, what it runs on, and the theme.
class TargetBar final : public View {
 public:
  void draw(Model& model, Ui& ui) override {
    const Device& device = next_device(model);
    const float spacing = ImGui::GetStyle().ItemSpacing.x;
    const float room = ImGui::GetContentRegionAvail().x;
    const float fixed = ImGui::GetFrameHeight() + 2 * spacing + segmented_width(ui, kModes);
    const std::string shown = (device.simulated ? "Simulator: " : "GPU: ") + device.name;
    const float device_width = std::max(std::min(text_width(shown) + 2.4F * ui.em, room - fixed), 4 * ui.em);
    const float used = model.document.lesson ? fixed + device_width : ImGui::GetFrameHeight();
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(0.0F, room - used));
    if (model.document.lesson) {
      draw_mode(model, ui);
      ImGui::SameLine();
      if (begin_dropdown(ui, "device", shown, device_width, 30)) {
        draw_devices(model, ui, device);
        ImGui::EndCombo();
      }
      ImGui::SameLine();
    }
    if (icon_button(ui, Icon::Theme, "theme", "The next colour theme")) {
      const std::span<const Theme> all = themes();
      const std::size_t now = std::ranges::find(all, ui.theme.name, &Theme::name) - all.begin();
      model.preferences.theme = all[(now + 1) % all.size()].name;
    }
  }
};

}  // namespace

std::unique_ptr<View> make_target_bar() { return std::make_unique<TargetBar>(); }

}  // namespace wg::app
