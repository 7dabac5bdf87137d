#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/ui/widgets/legend.hpp"
#include "app/ui/widgets/text.hpp"
#include "app/views/host/parts.hpp"

namespace wg::app {
namespace {

using Kind = HostEvent::Kind;

constexpr double kNarrowestSight = 1e-7;

void paint_label(const Ui& ui, Rect box, std::string_view label, Color fill) {
  const WithFont font(ui, Font::Regular, 0.85F);
  const float margin = std::max(ui.em / 6, (box.width() - text_width(label)) / 2);
  paint_text_within({{box.min.x + margin, box.min.y}, box.max}, label, ink_on(fill));
}

Color range_color(const Theme& theme, const HostRange& range) {
  return range.color != 0 ? rgb(range.color & 0xFFFFFF) : theme.muted;
}

void paint_bar(const Ui& ui, const HostTimeline& host, const HostEvent& event, Rect box, bool on_host_row) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const Color own = color_of(ui.theme, host, event);
  // The host's bar for a stream's work is only the asking, or the waiting.
  const bool pale = on_host_row && (event.stream || event.kind == Kind::Wait);
  const Color fill = pale ? mix(ui.theme.panel, own, 0.3F) : own;
  const bool wide = box.width() > ui.em / 2;
  list.AddRectFilled(box.min, box.max, fill, wide ? ui.em / 5 : 0);
  if (wide && on_host_row && event.returned > event.called) paint_hatch(box, with_alpha(own, 0.4F), ui.em / 2);
  if (!event.error.empty() || !event.ran) list.AddRect(box.min, box.max, ui.theme.error, 0, 0, ui.em / 8);
  if (box.width() < 1.8F * ui.em) return;
  const bool asks = on_host_row && event.stream && event.kind != Kind::StreamWait;
  const bool is_named = !asks || event.kind == Kind::Graph;
  paint_label(ui, box, is_named ? label_of(host, event) : event.returned > event.called ? "wait" : "call", fill);
}

void explain(const Ui& ui, const std::string& name, const ptx::SourceLine& place, const std::string& words) {
  if (!ImGui::BeginTooltip()) return;
  heading(ui, place.line != 0 ? fmt::format("{}, line {}", name, place.line) : name);
  ImGui::PushTextWrapPos(22 * ui.em);
  text(words);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

}  // namespace

Color library_color(const Theme& theme) { return mix(theme.good, theme.text, 0.55F); }

Color color_of(const Theme& theme, const HostTimeline& host, const HostEvent& event) {
  if (event.kind == Kind::Launch) return theme.good;
  if (event.kind == Kind::Library) return library_color(theme);
  if (event.kind == Kind::Graph) return theme.accent;
  if (event.kind == Kind::Copy) {
    return !event.writes.empty() && on_host(host.allocations[event.writes[0].allocation]) ? theme.write : theme.read;
  }
  if (event.kind == Kind::Allocate || event.kind == Kind::Free) return theme.hovered;
  return event.kind == Kind::Wait ? theme.muted : theme.keyword;
}

struct HostChart::Frame {
  Ui& ui;
  const HostTimeline& host;
  const std::optional<ptx::SourceLine>& line;
  std::optional<std::size_t> chosen;
  Rect plot;
  float pitch = 0;
  bool pointed_at = false;
  std::optional<std::size_t> hovered;
  const HostRange* hovered_range = nullptr;
  std::vector<Rect> chosen_boxes;
  std::vector<std::pair<const HostEvent*, Rect>> nodes;

  Rect lane(std::size_t row) const {
    const float top = plot.min.y + pitch * static_cast<float>(row);
    return {{plot.min.x, top + std::round(pitch / 10)}, {plot.max.x, top + pitch - std::round(pitch / 10)}};
  }
  bool points_at(Rect box) const { return pointed_at && box.inset(-1).contains(ImGui::GetMousePos()); }
};

void HostChart::show(const HostTimeline& host, bool to_scale) {
  *this = {};
  axis_ = HostAxis(host, to_scale);
  rows_ = chart_rows(host, axis_);
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    for (const ChartBar& bar : rows_[row].bars) {
      if (rows_[row].kind == ChartRow::Kind::Stream && host.events[bar.index].graph) nodes_[bar.index] = {row, bar};
    }
  }
}

Rect HostChart::box_of(const ChartBar& bar, Rect lane) const {
  const auto x = [&](double place) {
    return std::floor(lane.min.x + static_cast<float>(std::clamp((place - left_) / width_, 0.0, 1.0)) * lane.width());
  };
  const float least = std::ceil(ImGui::GetFontSize() / 6);
  const float begin = std::min(x(bar.begin), lane.max.x - least);
  return {{begin, lane.min.y}, {std::max(x(bar.end) - 1, begin + least), lane.max.y}};
}

void HostChart::follow_pointer(Rect plot) {
  const ImGuiIO& io = ImGui::GetIO();
  if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
    const double pivot = (io.MousePos.x - plot.min.x) / plot.width();
    const double next = std::clamp(width_ * std::pow(0.75, io.MouseWheel), kNarrowestSight, 1.0);
    left_ += pivot * (std::exchange(width_, next) - next);
  }
  if (ImGui::IsItemActive()) left_ -= io.MouseDelta.x / plot.width() * width_;
  left_ = std::clamp(left_, 0.0, 1 - width_);
}

void HostChart::reveal(const HostTimeline& host, std::size_t event) {
  const double begin = axis_.place_of(host.events[event].called);
  const double end = axis_.place_of(std::max(host.events[event].end, host_done(host, event)));
  if (end < left_ || begin > left_ + width_) left_ = std::clamp(begin - width_ / 2, 0.0, 1 - width_);
}

void HostChart::paint_axis(const Ui& ui, Rect strip) const {
  const WithFont font(ui, Font::Regular, 0.8F);
  const int ticks = std::max(1, static_cast<int>(strip.width() / (7 * ui.em)));
  for (int tick = 0; tick <= ticks; ++tick) {
    const float share = static_cast<float>(tick) / static_cast<float>(ticks);
    const float x = std::floor(strip.min.x + share * (strip.width() - 1));
    const double time = axis_.time_at(left_ + share * width_);
    ImGui::GetWindowDrawList()->AddRectFilled({x, strip.min.y}, {x + 1, strip.min.y + ui.em / 4}, ui.theme.faint);
    paint_text({x, strip.min.y + ui.em / 4}, microseconds_text(time), ui.theme.muted,
               {tick == 0       ? 0
                : tick == ticks ? 1
                                : 0.5F,
                0});
  }
}

void HostChart::draw_ranges(Frame& frame, std::size_t row) const {
  Ui& ui = frame.ui;
  const Rect lane = frame.lane(row);
  const std::vector<ChartBar>& bars = rows_[row].bars;
  float painted_to = -1;
  for (std::size_t nth = 0; nth < bars.size(); ++nth) {
    const Rect box = box_of(bars[nth], lane);
    if (!is_in_sight(bars[nth]) || box.max.x <= painted_to) continue;
    painted_to = box.max.x;
    const HostRange& range = frame.host.ranges[bars[nth].index];
    const bool wide = box.width() > 1.8F * ui.em;
    const Color fill = mix(ui.theme.panel, range_color(ui.theme, range), box.width() > ui.em / 2 ? 0.4F : 1);
    ImGui::GetWindowDrawList()->AddRectFilled(box.min, box.max, fill, wide ? ui.em / 5 : 0);
    // A mark or a short range has its name beside it, where there is room.
    const float next = nth + 1 < bars.size() ? box_of(bars[nth + 1], lane).min.x : lane.max.x;
    const Rect beside{{box.max.x + ui.em / 4, box.min.y}, {next, box.max.y}};
    if (wide) {
      paint_label(ui, box, range.name, fill);
    } else if (beside.width() > 1.8F * ui.em) {
      const WithFont font(ui, Font::Regular, 0.85F);
      paint_text_within(beside, range.name, ui.theme.muted);
    }
    ui.name(fmt::format("range {}", bars[nth].index), box);
    if (frame.points_at(box)) frame.hovered_range = &range;
  }
}

void HostChart::draw_graphs(Frame& frame, std::size_t row) const {
  const Ui& ui = frame.ui;
  const ImVec2 margin{0, std::round(frame.pitch / 10)};
  const Rect lanes{frame.lane(row).min - margin, frame.lane(row + rows_[row].branches).max + margin};
  float painted_to = -1;
  for (const ChartBar& bar : rows_[row].graphs) {
    if (!is_in_sight(bar)) continue;
    const Rect box = box_of(bar, lanes);
    if (bar.index == frame.chosen) frame.chosen_boxes.push_back(box);
    if (box.max.x <= painted_to) continue;
    painted_to = box.max.x;
    ImGui::GetWindowDrawList()->AddRectFilled(box.min, box.max, with_alpha(ui.theme.accent, 0.14F), ui.em / 4);
    ImGui::GetWindowDrawList()->AddRect(box.min, box.max, with_alpha(ui.theme.accent, 0.7F), ui.em / 4);
    frame.ui.name(fmt::format("graph {}", bar.index), box);
    if (frame.points_at(box)) frame.hovered = bar.index;
  }
}

void HostChart::draw_calls(Frame& frame, std::size_t row) const {
  Ui& ui = frame.ui;
  const bool is_host = rows_[row].kind == ChartRow::Kind::Host;
  const Rect lane = frame.lane(row);
  float painted_to = -1;
  for (const ChartBar& bar : rows_[row].bars) {
    if (!is_in_sight(bar)) continue;
    const Rect box = box_of(bar, lane);
    const HostEvent& event = frame.host.events[bar.index];
    if (bar.index == frame.chosen) frame.chosen_boxes.push_back(box);
    if (box.max.x <= painted_to) continue;  // So that a frame costs by the pixel.
    painted_to = box.max.x;
    paint_bar(ui, frame.host, event, box, is_host);
    if (event.place == frame.line)
      ImGui::GetWindowDrawList()->AddRectFilled({box.min.x, box.max.y - ui.em / 6}, box.max, ui.theme.selection);
    if (box.width() > ui.em / 4) ui.name(fmt::format("{} {}", is_host ? "call" : "work", bar.index), box);
    if (event.graph && (box.width() > ui.em / 2 || bar.index == frame.chosen)) frame.nodes.emplace_back(&event, box);
    if (frame.points_at(box)) frame.hovered = bar.index;
  }
}

/// Within a row the order of the bars shows the edges.
void HostChart::draw_edges(const Frame& frame, const HostEvent& node, Rect box) const {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float em = frame.ui.em;
  for (const std::uint32_t dependency : node.dependencies) {
    const auto found = nodes_.find(dependency);
    if (found == nodes_.end() || !is_in_sight(found->second.second)) continue;
    const Rect before = box_of(found->second.second, frame.lane(found->second.first));
    if (before.min.y == box.min.y) continue;
    const float down = before.min.y < box.min.y ? 1 : -1;
    const ImVec2 from{before.max.x - std::min(em / 2, before.width() / 2),
                      (down > 0 ? before.max.y : before.min.y) - down * em / 4};
    const ImVec2 to{box.min.x + std::min(em / 2, box.width() / 2), (down > 0 ? box.min.y : box.max.y) + down * em / 3};
    const ImVec2 way = (to - from) * (em / 2.5F / std::hypot(to.x - from.x, to.y - from.y));
    const ImVec2 across{way.y / 2, -way.x / 2};
    list.AddLine(from, to - way, frame.ui.theme.text, em / 10);
    list.AddTriangleFilled(to, to - way - across, to - way + across, frame.ui.theme.text);
  }
}

std::optional<std::size_t> HostChart::draw(Ui& ui, const HostTimeline& host, std::optional<std::size_t> chosen,
                                           const std::optional<ptx::SourceLine>& line, float most_height) {
  const auto rows = static_cast<float>(rows_.size());
  const float axis_height = std::round(1.3F * ui.em);
  const float pitch = std::round(std::clamp((most_height - axis_height) / rows, 1.2F * ui.em, 4 * ui.em));
  const bool scrolls = pitch * rows + axis_height > most_height + rows;
  ImGui::BeginChild("chart", {0, scrolls ? most_height : pitch * rows + axis_height}, 0,
                    ImGuiWindowFlags_NoScrollWithMouse);
  float gutter = 0;
  for (const ChartRow& row : rows_) gutter = std::max(gutter, std::min(text_width(row.title), 10 * ui.em) + ui.em / 2);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float right = corner.x + std::max(ImGui::GetContentRegionAvail().x, gutter + ui.em);
  const Rect plot{{corner.x + gutter, corner.y + axis_height}, {right, corner.y + axis_height + pitch * rows}};
  ImGui::SetCursorScreenPos(plot.min);
  const bool clicked = ImGui::InvisibleButton("##plot", plot.size()) && ImGui::GetIO().MouseDragMaxDistanceSqr[0] < 36;
  ui.name("host/chart");
  const bool pointed_at = ImGui::IsItemHovered();
  follow_pointer(plot);
  if (std::exchange(revealed_, chosen) != chosen && chosen) reveal(host, *chosen);
  paint_axis(ui, {{plot.min.x, corner.y}, {plot.max.x, plot.min.y}});

  ImDrawList& list = *ImGui::GetWindowDrawList();
  Frame frame{ui, host, line, chosen, plot, pitch, pointed_at};
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    draw_graphs(frame, row);
    const Rect lane = frame.lane(row);
    if (!ImGui::IsRectVisible(lane.min, lane.max)) continue;
    paint_text_within({{corner.x, lane.min.y}, {lane.min.x, lane.max.y}}, rows_[row].title, ui.theme.muted);
    if (rows_[row].kind == ChartRow::Kind::Ranges) {
      draw_ranges(frame, row);
      continue;
    }
    list.AddRectFilled({lane.min.x, lane.center().y}, {lane.max.x, lane.center().y + 1}, ui.theme.border);
    draw_calls(frame, row);
  }
  for (const auto& [node, box] : frame.nodes) draw_edges(frame, *node, box);
  if (frame.chosen_boxes.size() == 2) {
    const auto& [call, work] = std::pair(frame.chosen_boxes[0], frame.chosen_boxes[1]);
    list.AddLine({call.min.x, call.max.y}, work.min, ui.theme.selection, ui.em / 12);
  }
  for (const Rect& box : frame.chosen_boxes) paint_selection(ui, box);
  if (const HostRange* range = frame.hovered_range) {
    explain(ui, range->name, range->place, describe(host, *range));
    if (range->first_event < range->end_event) frame.hovered = range->first_event;
  } else if (frame.hovered) {
    const HostEvent& event = host.events[*frame.hovered];
    explain(ui, event.name, event.place, describe(host, event));
  }
  ImGui::EndChild();
  return clicked ? frame.hovered : std::nullopt;
}

}  // namespace wg::app
