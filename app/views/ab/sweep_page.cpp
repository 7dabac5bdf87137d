#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "app/ui/widgets/controls.hpp"
#include "app/ui/widgets/legend.hpp"
#include "app/ui/widgets/text.hpp"
#include "app/views/ab/ab_pages.hpp"
#include "engine/base/error.hpp"

namespace wg::app {
namespace {

constexpr std::size_t kMostPoints = 32;

std::vector<std::uint32_t> parse_widths(std::string_view list) {
  std::vector<std::uint32_t> widths;
  for (const char* at = list.data(); at != list.data() + list.size();) {
    if (*at == ' ' || *at == ',') {
      ++at;
      continue;
    }
    std::uint32_t width = 0;
    const auto [end, error] = std::from_chars(at, list.data() + list.size(), width);
    if (error != std::errc() || width == 0 || width > 1024)
      fail("A sweep takes block widths from 1 to 1024, such as 32, 64, 128.");
    widths.push_back(width);
    at = end;
  }
  if (widths.empty() || widths.size() > kMostPoints) fail("A sweep takes from 1 to {} block widths.", kMostPoints);
  return widths;
}

std::optional<double> value_at(const Sweep::Point& point, const Metric& metric) {
  return point.figures ? metric.of(*point.figures) : std::nullopt;
}

bool varies(const Sweep& sweep, const Metric& metric) {
  std::optional<double> first;
  return std::ranges::any_of(sweep.points(), [&](const Sweep::Point& point) {
    const std::optional<double> value = value_at(point, metric);
    if (!first) first = value;
    return value && value != first;
  });
}

std::string size_text(const Sweep::Point& point, const Shape& shape) {
  return shape.block.y > 1 ? fmt::format("{0}×{0}", point.width) : fmt::to_string(point.width);
}

}  // namespace

void SweepPage::take_in(const Shown& shown) {
  const Capture& capture = shown.capture;
  if (!typed_widths_) widths_ = fmt::to_string(fmt::join(usual_widths(capture.shape.block, capture.device), ", "));
  const auto before = std::exchange(ties_, {});
  for (std::string& name : names_tied_to_block(shown.now.document, capture.shape)) {
    const bool was_untied = std::ranges::count(before, std::pair(name, false)) != 0;
    ties_.emplace_back(std::move(name), !was_untied);
  }
}

void SweepPage::draw_controls(const Shown& shown, Ui& ui, Sweep& sweep) {
  ImGui::AlignTextToFramePadding();
  text(shown.capture.shape.block.y > 1 ? "Square blocks of" : "Blocks of");
  ImGui::SameLine();
  typed_widths_ |= text_field(ui, "sweep widths", widths_, "32, 64, 128",
                              std::clamp(text_width(widths_) + 2 * ui.em, 8 * ui.em, 18 * ui.em));
  std::vector<std::string> tied;
  for (auto& [name, follows] : ties_) {
    same_line_if_fits(text_width(name) + 1.5F * ui.em);
    checkbox(ui, name, follows);
    tooltip(
        ui,
        "It has the block's width as its value. While it is ticked, each launch is compiled with its own width there.");
    if (follows) tied.push_back(name);
  }
  same_line_if_fits(6 * ui.em);
  if (sweep.busy()) {
    if (button(ui, "Stop sweep")) sweep.stop();
  } else if (primary_button(ui, "Run sweep")) {
    ui.attempt([&] { sweep.start(shown.now.document, shown.selection.capture(), parse_widths(widths_), tied); });
  }
}

/// Until the user chooses, it is the first that the block size makes a difference to.
const Metric* SweepPage::choose_metric(Ui& ui, const Sweep& sweep) {
  std::vector<const Metric*> known;
  std::vector<std::string> names;
  for (const Metric& metric : metrics()) {
    if (std::ranges::none_of(sweep.points(),
                             [&](const Sweep::Point& point) { return value_at(point, metric).has_value(); }))
      continue;
    known.push_back(&metric);
    names.emplace_back(metric.name);
  }
  if (known.empty()) return &metrics().front();
  auto shown = std::ranges::find(known, metric_, &Metric::name);
  if (shown == known.end())
    shown = std::ranges::find_if(known, [&](const Metric* metric) { return varies(sweep, *metric); });
  std::size_t chosen = shown == known.end() ? 0 : shown - known.begin();
  if (dropdown(ui, "sweep metric", names, chosen)) metric_ = known[chosen]->name;
  const std::string_view note = known[chosen]->better == Metric::Better::Lower    ? "less is better"
                                : known[chosen]->better == Metric::Better::Higher ? "more is better"
                                                                                  : "";
  ImGui::SameLine();
  text(note, ui.theme.faint);
  return known[chosen];
}

void SweepPage::draw_bars(const Shown& shown, Ui& ui, const Sweep& sweep, const Metric& metric, ImVec2 size) {
  double most = 0;
  for (const Sweep::Point& point : sweep.points()) most = std::max(most, value_at(point, metric).value_or(0));
  const float width = size.x / static_cast<float>(sweep.points().size());
  const WithFont font(ui, Font::Regular, 0.9F);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (const Sweep::Point& point : sweep.points()) {
    const std::string label = size_text(point, shown.capture.shape);
    if (&point != sweep.points().data()) ImGui::SameLine(0, 0);
    ImGui::PushID(&point);
    const bool clicked = ImGui::InvisibleButton("##bar", {width, size.y});
    ImGui::PopID();
    const Rect column{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
    const std::optional<double> value = value_at(point, metric);
    const float floor = column.max.y - 1.3F * ui.em;
    const float height = most > 0 ? (size.y - 2.5F * ui.em) * static_cast<float>(value.value_or(0) / most) : 0;
    const float half = std::min(0.36F * width, 2.4F * ui.em);
    const Rect bar{{column.center().x - half, floor - std::max(height, 1.0F)}, {column.center().x + half, floor}};
    const Color color = point.warning.empty() ? ui.theme.accent : ui.theme.error;
    list.AddLine({column.min.x, floor}, {column.max.x, floor}, ui.theme.border);
    if (value) list.AddRectFilled(bar.min, bar.max, ImGui::IsItemHovered() ? mix(color, ui.theme.text, 0.25F) : color);
    if (value && !point.warning.empty()) paint_hatch(bar, ui.theme.panel, ui.em / 2);
    ui.name("bar " + label, bar);

    const std::string figure_text = value ? metric.text(*value) : !point.done ? "…" : point.figures ? "–" : "fails";
    ui.name(fmt::format("bar {}: {}", label, figure_text), bar);
    if (text_width(figure_text) < width) {
      paint_text({bar.center().x, bar.min.y - 2}, figure_text, point.warning.empty() ? ui.theme.text : ui.theme.error,
                 {0.5F, 1});
    }
    const bool is_current = point.width == shown.capture.shape.block.x;
    paint_text({bar.center().x, floor + ui.em / 5}, label, is_current ? ui.theme.selection : ui.theme.muted, {0.5F, 0});
    tooltip(ui, fmt::format("{}: {}. {}", label, figure_text,
                            point.warning.empty() ? "Click to launch with this size." : point.warning));
    if (!clicked) continue;
    // The user's own text is never rewritten: that is for them to do.
    const ProjectSetup& setup = point.setup;
    if (setup.source && setup.source->text != shown.now.document.source().text) {
      ui.send(cmd::inform(
          fmt::format("For this size, change the constant in the source to {}, and the block with it.", point.width)));
    } else {
      ui.send(cmd::all({cmd::replace_edits(setup.values, setup.launches), cmd::launch()}));
    }
  }
}

void SweepPage::draw(const Shown& shown, Ui& ui, Sweep& sweep) {
  if (shown.now.document.is_script()) {
    return placeholder(ui, "A script chooses its own block size",
                       "Pin this launch, change the size in the script, and run it again to compare the two.");
  }
  if (!shown.now.document.project)
    return placeholder(ui, "A sweep needs the kernel's file", "Open a lesson or a .cu file.");
  if (std::exchange(capture_number_, shown.now.capture_number) != shown.now.capture_number) take_in(shown);
  draw_controls(shown, ui, sweep);
  if (sweep.points().empty() || !sweep.is_of(shown.now.document)) {
    return placeholder(
        ui, "Which block size is best?",
        "A sweep launches the kernel with each size, on a grid that covers the same threads. A GPU measures times, "
        "the simulator predicts them, and both tell you where the results change.");
  }
  const Metric& metric = *choose_metric(ui, sweep);
  const ImVec2 room = ImGui::GetContentRegionAvail();
  draw_bars(shown, ui, sweep, metric,
            {std::max(room.x, ui.em), std::max(room.y - notes_height_ - ImGui::GetStyle().ItemSpacing.y, 6 * ui.em)});

  const float top = ImGui::GetCursorPosY();
  const auto predicted = std::ranges::find_if(
      sweep.points(), [&](const Sweep::Point& point) { return value_at(point, metric).has_value(); });
  if (metric.unit == Metric::Unit::PredictedTime && predicted != sweep.points().end()) {
    paragraph(predicted->figures->prediction_note, ui.theme.muted);
    ui.name("prediction note");
  }
  const auto warned =
      std::ranges::find_if(sweep.points(), [](const Sweep::Point& point) { return !point.warning.empty(); });
  if (warned != sweep.points().end()) {
    paragraph(fmt::format("With {}: {}", size_text(*warned, shown.capture.shape), warned->warning), ui.theme.error);
    ui.name("sweep warning");
  } else {
    text(sweep.busy() ? "Launching…" : "The results are the same at every size.",
         sweep.busy() ? ui.theme.faint : ui.theme.good);
  }
  if (std::exchange(notes_height_, ImGui::GetCursorPosY() - top) != notes_height_) ui.request_frame();
}

}  // namespace wg::app
