#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "app/text/format.hpp"
#include "app/ui/widgets/legend.hpp"
#include "app/ui/widgets/plot.hpp"
#include "app/ui/widgets/text.hpp"
#include "app/views/ab/ab_pages.hpp"
#include "engine/timing/roofline.hpp"

namespace wg::app {
namespace {

constexpr double kGiga = 1e9;

struct Mark {
  std::string name;
  std::string title;
  Color color = 0;
  double intensity = 0;
  double gigaflops = 0;
  bool measured = false;  ///< Otherwise it is predicted.
  std::string prediction_note;
};

void add_mark(std::vector<Mark>& marks, const Capture& capture, const LaunchTimes& times, std::string name,
              Color color) {
  const LaunchFigures figures = times.figures_of(capture);
  const double intensity = figures.counters ? analysis::flops_per_byte(*figures.counters).value_or(0) : 0;
  const std::optional<double> microseconds = figures.gpu_ms ? 1e3 * *figures.gpu_ms : figures.predicted_us;
  if (intensity == 0 || !microseconds) return;
  const double rate = static_cast<double>(figures.counters->flops) / *microseconds * 1e6;
  marks.push_back({std::move(name), launch_text(capture.kernel, capture.shape), color, intensity, rate / kGiga,
                   figures.gpu_ms.has_value(), figures.prediction_note});
}

void paint_marks(Ui& ui, const Plot& plot, const std::vector<Mark>& marks, const analysis::Roofline& roof) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const WithFont font(ui, Font::Bold);
  const float radius = 0.36F * ui.em;
  for (const Mark& mark : marks) {
    const ImVec2 at = plot.to_screen({mark.intensity, mark.gigaflops});
    list.AddLine(at, plot.to_screen({mark.intensity, roof.bound(mark.intensity) / kGiga}),
                 with_alpha(mark.color, 0.45F));
    list.AddCircleFilled(at, radius, mark.measured ? mark.color : ui.theme.panel);
    list.AddCircle(at, radius, mark.color, 0, ui.em / 7);
    // B's label goes right of its mark and the others' left, so that equal launches both show.
    const bool right = mark.name == "B";
    paint_text(at + ImVec2((right ? 1.6F : -1.6F) * radius, 0), mark.name, mark.color, {right ? 0.0F : 1, 0.5F});
    const Rect box = Rect{at, at}.inset(-1.5F * radius);
    ui.name("mark " + mark.name, box);
    if (!plot.hovered() || !box.contains(ImGui::GetMousePos()) || !ImGui::BeginTooltip()) continue;
    {
      const WithFont plain(ui, Font::Regular);
      text(mark.title, mark.color);
      text(fmt::format("{} flops per byte: {} sets its roof", number_text(mark.intensity, 3),
                       mark.intensity < roof.ridge() ? "memory" : "arithmetic"));
      text(fmt::format("{} {} GFLOP/s, {} of the roof", mark.measured ? "measured" : "predicted",
                       number_text(mark.gigaflops, 3), percent(mark.gigaflops * kGiga / roof.bound(mark.intensity))),
           ui.theme.muted);
    }
    ImGui::EndTooltip();
  }
}

void draw_plot(Ui& ui, const std::vector<Mark>& marks, const analysis::Roofline& roof, ImVec2 size) {
  const double peak = roof.flops_per_second / kGiga;
  const double left = std::min(0.1, std::ranges::min(marks, {}, &Mark::intensity).intensity) / 2;
  const double right = std::max(roof.ridge() * 4, std::ranges::max(marks, {}, &Mark::intensity).intensity) * 2;
  const double bottom = std::min(roof.bound(left) / kGiga, std::ranges::min(marks, {}, &Mark::gigaflops).gigaflops) / 2;
  const WithFont font(ui, Font::Regular, 0.88F);
  const double top = std::max(peak, std::ranges::max(marks, {}, &Mark::gigaflops).gigaflops) * 4;
  const Plot plot(ui, "roofline", size,
                  {.min = left, .max = right, .logarithmic = true, .title = "flops per byte of global memory"},
                  {.min = bottom, .max = top, .logarithmic = true, .title = "GFLOP/s"});
  const std::array<Point, 3> corners{{{left, roof.bound(left) / kGiga}, {roof.ridge(), peak}, {right, peak}}};
  plot.shade(corners, with_alpha(ui.theme.text, 0.05F));
  plot.line(corners, ui.theme.text);
  paint_text(plot.to_screen({right, peak}) - ImVec2(ui.em / 3, ui.em / 5),
             fmt::format("arithmetic: {} TFLOP/s", number_text(peak / 1000, 3)), ui.theme.muted, {1, 1});
  const double middle = std::sqrt(left * roof.ridge());
  paint_text(plot.to_screen({middle, roof.bound(middle) / kGiga}) - ImVec2(ui.em, 1.2F * ui.em),
             fmt::format("memory: {} GB/s", number_text(roof.bytes_per_second / kGiga, 3)), ui.theme.muted, {1, 1});
  paint_marks(ui, plot, marks, roof);
}

}  // namespace

void draw_roofline_page(const Shown& shown, Ui& ui, const LaunchTimes& times) {
  const Pins& pins = shown.now.pins;
  const Capture& b = shown.capture;
  const analysis::Roofline roof(b.device);
  if (roof.flops_per_second == 0 || roof.bytes_per_second == 0) {
    return placeholder(ui, "No roofline for this device", "Its clocks are not known.");
  }
  std::vector<Mark> marks;
  for (const Pin& pin : pins.all) {
    const bool is_a = pin.capture.get() == pins.a();
    add_mark(marks, *pin.capture, times, is_a ? "A" : pin.label.substr(0, pin.label.find(':')),
             is_a ? color_of_a(ui.theme) : ui.theme.muted);
  }
  if (pins.a() != &b) add_mark(marks, b, times, "B", color_of_b(ui.theme));
  if (marks.empty() && times.busy()) return placeholder(ui, "Predicting…");
  if (marks.empty()) {
    return placeholder(ui, "No launch to plot",
                       "A roofline is for kernels that compute with floating-point numbers from global memory, "
                       "launched with counters and run to their end.");
  }
  const Mark& last = marks.back();
  const bool by_memory = last.intensity < roof.ridge();
  figure(ui, number_text(last.intensity, 3), fmt::format("flops per byte in {}", last.name), last.color);
  ImGui::SameLine(0, 1.6F * ui.em);
  figure(ui, by_memory ? "memory" : "arithmetic", fmt::format("sets its roof on the {}", b.device.name), ui.theme.text);
  ui.name(by_memory ? "bound by memory" : "bound by arithmetic");

  if (const auto predicted = std::ranges::find(marks, false, &Mark::measured); predicted != marks.end()) {
    const WithFont font(ui, Font::Regular, 0.9F);
    paragraph(predicted->prediction_note, ui.theme.muted);
    ui.name("prediction note");
  }

  const ImVec2 room = ImGui::GetContentRegionAvail();
  draw_plot(ui, marks, roof, {room.x, std::max(room.y - ui.em - ImGui::GetStyle().ItemSpacing.y, 10 * ui.em)});
  Legend legend(ui);
  if (std::ranges::any_of(marks, &Mark::measured)) legend.swatch(ui.theme.text, "measured");
  if (!std::ranges::all_of(marks, &Mark::measured)) legend.swatch(ui.theme.text, "predicted", Legend::Mark::Outline);
  legend.note("bytes are counted before any cache");
}

}  // namespace wg::app
