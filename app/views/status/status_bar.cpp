#include "app/session/snapshot/launch_form.hpp"
#include "app/text/format.hpp"

#include <algorithm>
#include "app/ui/widgets/text.hpp"
#include "app/views/view.hpp"

namespace wg::app {
namespace {

/// After a failure, what is on show may come from another machine than the chosen one.
run::Target target_on_show(const Snapshot& now) {
  if (const ProjectRun* run = now.shown_run()) return run->setup.target;
  return now.playback.file.empty() ? now.document.setup.target : run::Target{};
}

/// Where the shown launch ran, and how long it took.
class LaunchStatus final : public View {
 public:
  void draw(const Snapshot& now, Ui& ui) override {
    const Capture* capture = now.capture().get();
    const Device& device = capture != nullptr ? capture->device : next_device(now);
    const ImVec2 dot = ImGui::GetCursorScreenPos() + ImVec2(ui.em / 4, ImGui::GetTextLineHeight() / 2);
    ImGui::GetWindowDrawList()->AddCircleFilled(dot, ui.em / 4, device.simulated ? ui.theme.accent : ui.theme.good);
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + 0.85F * ui.em);
    const run::Target target = target_on_show(now);
    const std::string machine = on_machine(target);
    text((device.simulated ? "Simulator" + machine + ", as " : "GPU" + machine + ": ") + device.name, ui.theme.muted);
    ui.name(device.simulated ? "on the simulator" : "on a GPU");
    const MachineGpus& there = now.devices.machine_of(target);
    if (device.simulated && there.gpus.empty() && !there.gpu_problem.empty()) {
      tooltip(ui, "There is no GPU to use: " + there.gpu_problem + ".");
    }
    if (capture == nullptr) return;
    if (!capture->why_simulated.empty() && !there.gpus.empty() && now.playback.file.empty()) {
      ImGui::SameLine(0, 1.5F * ui.em);
      text("the GPU has failed: point here to see why", ui.theme.warning);
      tooltip(ui, "This ran on the simulator: " + capture->why_simulated + ".");
    }

    ImGui::SameLine(0, 1.5F * ui.em);
    const std::string time = duration_text(capture->time_ms);
    text(device.simulated ? "simulated in " + time : "kernel time " + time + ", measured", ui.theme.muted);
    tooltip(ui, device.simulated ? "The simulator's own time, which says nothing of a GPU's."
                                 : "Between two CUDA events around the kernel.");
    if (!capture->stopped) return;
    ImGui::SameLine(0, 1.5F * ui.em);
    text("stopped early, so the results are partial", ui.theme.warning);
    ui.name("stopped");
  }
};

/// How pixels reach the screen.
class RouteStatus final : public View {
 public:
  bool available(const Snapshot& now) const override {
    // On the simulator there is no choice of route, so only the Image view has reason to speak of one.
    const bool on_gpu = !now.devices.resolve(now.document.setup.target).simulated;
    return !now.pixel_route.empty() && (on_gpu || now.layout.stage() == ViewId::Image);
  }

  void draw(const Snapshot& now, Ui& ui) override {
    const float width = std::min(text_width(now.pixel_route) + 1, 0.75F * ImGui::GetContentRegionAvail().x);
    ImGui::Dummy({width, ImGui::GetTextLineHeight()});
    paint_text_within({ImGui::GetItemRectMin(), ImGui::GetItemRectMax()}, now.pixel_route, ui.theme.muted);
    ui.name("status/route");
    tooltip(ui, now.pixel_route +
                    ".\n\nWith interop, a filter's pixels go from CUDA to the screen without leaving the GPU.");
  }
};

class FrameRate final : public View {
 public:
  void draw(const Snapshot&, Ui& ui) override {
    // The window sleeps between events, so a rate means something only over an unbroken run of frames.
    constexpr float kPause = 0.095F;
    constexpr int kRun = 8;
    const float seconds = ImGui::GetIO().DeltaTime;
    if (seconds > Ui::kNoTime) frames_ = seconds < kPause ? frames_ + 1 : 0;
    total_ = seconds < kPause ? total_ + seconds : 0;
    if (frames_ == kRun) {
      rate_ = kRun / total_;
      frames_ = 0;
      total_ = 0;
    }
    if (rate_ == 0 || ImGui::GetIO().BackendPlatformName == nullptr) return;  // With no display, the clock is made up.
    const std::string words = fmt::format("{:.0f} frames/s", rate_);
    const float spare = ImGui::GetContentRegionAvail().x - text_width(words);
    if (spare < 0) return;
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + spare);
    text(words, ui.theme.faint);
    tooltip(ui, "When something last moved. An idle window draws nothing.");
  }

 private:
  int frames_ = 0;
  float total_ = 0;
  float rate_ = 0;
};

}  // namespace

template <>
std::unique_ptr<View> make_view<ViewId::LaunchStatus>() {
  return std::make_unique<LaunchStatus>();
}

template <>
std::unique_ptr<View> make_view<ViewId::RouteStatus>() {
  return std::make_unique<RouteStatus>();
}

template <>
std::unique_ptr<View> make_view<ViewId::FrameRate>() {
  return std::make_unique<FrameRate>();
}

}  // namespace wg::app
