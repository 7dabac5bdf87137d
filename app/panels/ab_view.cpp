#include <algorithm>
#include <array>

#include "app/panels/ab_pages.hpp"
#include "app/panels/pages.hpp"
#include "app/panels/view.hpp"
#include "app/panels/widgets/controls.hpp"
#include "app/panels/widgets/text.hpp"

namespace wg::app {

Color color_of_a(const Theme& theme) { return theme.write; }
Color color_of_b(const Theme& theme) { return theme.accent; }

namespace {

enum Page : std::uint8_t { kCounters, kLines, kSweep, kRoofline };
constexpr std::array<std::string_view, 4> kPages{"Counters", "Lines", "Sweep", "Roofline"};
constexpr std::array<std::string_view, 4> kPageIds{"counters", "lines", "sweep", "roofline"};

/// A pinned launch, A, against the one on show, B.
class AbView final : public View {
 public:
  void draw(Model& model, Ui& ui) override {
    if (!sweep_) sweep_.emplace(model.wake);
    choose_page(model, ui, "ab", kPageIds, kPages, page_);
    if (page_ == kSweep) return sweep_page_.draw(model, ui, *sweep_);
    Pins& pins = *model.pins;
    if (pins.awaits_a()) return paragraph("Launching A…", ui.theme.faint);
    draw_pins(model, ui, pins);
    if (page_ == kCounters) draw_counters_page(model, ui, pins);
    if (page_ == kLines) draw_lines_page(model, ui, pins);
    if (page_ == kRoofline) draw_roofline_page(model, ui, pins);
  }

  bool update(Model&) override { return sweep_ && sweep_->update(); }
  bool busy() const override { return sweep_ && sweep_->busy(); }

 private:
  static void draw_pins(const Model& model, Ui& ui, Pins& pins) {
    if (!pins.has(model.capture())) {
      same_line_if_fits(5 * ui.em);
      if (pins.a() ? button(ui, "Pin as A") : primary_button(ui, "Pin as A")) pins.pin(model);
      tooltip(ui, "Keeps this launch, to hold the next ones against it.");
    }
    if (!pins.a()) return;
    std::vector<std::string> labels;
    for (const Pins::Pin& pin : pins.all()) labels.push_back(pin.label);
    same_line_if_fits(8 * ui.em);
    std::size_t chosen = pins.chosen();
    const float width =
        std::min(ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight(), text_width(labels[chosen]) + 2.4F * ui.em);
    if (dropdown(ui, "pins", labels, chosen, width)) pins.choose(chosen);
    ImGui::SameLine(0, 0);
    if (icon_button(ui, Icon::Close, "Unpin", "Forget this pinned launch")) pins.unpin_chosen();
  }

  std::optional<Sweep> sweep_;
  std::size_t page_ = kCounters;
  SweepPage sweep_page_;
};

}  // namespace

std::unique_ptr<View> make_ab_view() { return std::make_unique<AbView>(); }

}  // namespace wg::app
