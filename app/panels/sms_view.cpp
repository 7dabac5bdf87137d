#include <algorithm>
#include <array>

#include "app/panels/pages.hpp"
#include "app/panels/sm_pages.hpp"
#include "app/panels/view.hpp"
#include "app/panels/widgets/controls.hpp"
#include "app/panels/widgets/text.hpp"

namespace wg::app {
namespace {

enum Page : std::uint8_t { kWaves, kOccupancy, kOneSm, kDevices };
constexpr std::array<std::string_view, 4> kPages{"Waves", "Occupancy", "One SM", "Devices"};
constexpr std::array<std::string_view, 4> kPageIds{"waves", "occupancy", "one-sm", "devices"};

/// How a launch fills a device.
class SmsView final : public View {
 public:
  void draw(Model& model, Ui& ui) override {
    if (!study_) study_.emplace(model.wake);
    study_->follow(model.capture());
    choose_page(model, ui, "sms", kPageIds, kPages, page_);
    if (!study_->ready()) return placeholder(ui, "Counting the kernel's registers…");
    draw_device_chooser(model, ui);
    if (page_ == kDevices) return draw_devices_page(model, ui, *study_);
    if (page_ == kOccupancy) return draw_occupancy_page(ui, *study_);
    if (!study_->problem().empty()) return placeholder(ui, "No occupancy for this device", study_->problem());
    if (study_->occupancy().blocks == 0)
      return placeholder(ui, "Not one block fits on an SM", "Occupancy shows what it lacks.");
    if (page_ == kOneSm) return scheduler_.draw(ui, *study_);
    if (waves_.draw(model, ui, *study_)) model.page = kPageIds[kOneSm];
  }

  bool update(Model&) override { return study_ && study_->update(); }
  bool busy() const override { return study_ && study_->busy(); }

 private:
  void draw_device_chooser(const Model& model, Ui& ui) {
    const Device& shown = study_->inputs().device;
    const float width = text_width(shown.name) + 2.4F * ui.em;
    same_line_if_fits(width);
    if (begin_dropdown(ui, "studied device", shown.name, width)) {
      for (const std::vector<Device>* devices : {&model.devices.gpus(), &model.devices.profiles()}) {
        for (const Device& device : *devices) {
          const WithId scope(device.id);
          if (list_row(ui, device.name, device.id == shown.id)) study_->choose_device(device);
        }
      }
      ImGui::EndCombo();
    }
    if (!study_->is_edited()) return;
    same_line_if_fits(4 * ui.em);
    if (button(ui, "Reset")) study_->reset();
    tooltip(ui, "These are numbers that you typed. Go back to the launch's own, and the device's.");
  }

  std::optional<SmStudy> study_;
  std::size_t page_ = kWaves;
  WavesPage waves_;
  SchedulerPage scheduler_;
};

}  // namespace

std::unique_ptr<View> make_sms_view() { return std::make_unique<SmsView>(); }

}  // namespace wg::app
