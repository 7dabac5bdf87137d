#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "app/text/format.hpp"
#include "app/ui/widgets/legend.hpp"
#include "app/ui/widgets/text.hpp"
#include "app/views/host/parts.hpp"

namespace wg::app {
namespace {

/// More than this in a column are counted, but for those that the call touches.
constexpr std::size_t kMostCards = 64;
constexpr std::uint64_t kMostValues = 24;

const HostSpan* span_in(const std::vector<HostSpan>& spans, std::uint32_t allocation) {
  const auto found = std::ranges::find(spans, allocation, &HostSpan::allocation);
  return found != spans.end() ? &*found : nullptr;
}

std::string history_of(const HostTimeline& host, const AllocationState& state) {
  const HostAllocation& allocation = host.allocations[state.allocation];
  if (state.writer) {
    const HostEvent& writer = host.events[*state.writer];
    if (writer.kind == HostEvent::Kind::Launch || writer.kind == HostEvent::Kind::Library)
      return "written by " + writer.name;
    if (writer.reads.empty()) return "filled by " + writer.name;
    return "copied from " + name_of(host.allocations[writer.reads[0].allocation]);
  }
  if (allocation.kind == HostAllocation::Kind::Variable) return "its first value";
  const bool host_writes = on_host(allocation) || allocation.kind == HostAllocation::Kind::Managed;
  return host_writes ? "as the host left it" : "nothing written yet";
}

std::string values_of(const AllocationState& state, std::uint64_t bytes) {
  std::string values;
  const std::uint64_t count =
      std::min(std::min<std::uint64_t>(bytes, state.contents->size()) / state.type.size, kMostValues);
  for (std::uint64_t index = 0; index < count; ++index) {
    values += (index == 0 ? "" : "  ") + element_text(state.contents->data() + index * state.type.size, state.type);
  }
  return values;
}

/// The part of `bar` that stands for those bytes of `size`.
Rect part_of(Rect bar, std::uint64_t begin, std::uint64_t end, std::uint64_t size) {
  const auto x = [&](std::uint64_t offset) {
    const double share = std::min(1.0, static_cast<double>(offset) / std::max(1.0, static_cast<double>(size)));
    return std::round(bar.min.x + bar.width() * static_cast<float>(share));
  };
  return {{x(begin), bar.min.y}, {std::max(x(end), x(begin) + 2), bar.max.y}};
}

/// Returns its bar.
Rect paint_card(Ui& ui, const HostTimeline& host, const HostEvent& event, const AllocationState& state, Rect card) {
  constexpr std::array kKinds{"", " pinned", "", " managed", " variable", " array"};
  const HostAllocation& allocation = host.allocations[state.allocation];
  const std::string name = name_of(allocation);
  const Rect title{card.min, {card.max.x, card.min.y + 1.2F * ui.em}};
  const Rect bar{{card.min.x, title.max.y}, card.max};
  float name_width = 0;
  {
    const WithFont font(ui, Font::Bold);
    name_width = std::min(text_width(name) + ui.em / 2, card.width());
    paint_text_within(title, name, ui.theme.text);
  }
  const bool freed = event.kind == HostEvent::Kind::Free && span_in(event.writes, state.allocation) != nullptr;
  const WithFont font(ui, Font::Regular, 0.85F);
  const std::string history = freed ? "freed" : history_of(host, state);
  paint_text_within(
      {{title.min.x + name_width, title.min.y}, title.max},
      fmt::format("{}{}{}", bytes_text(allocation.size), kKinds[static_cast<std::size_t>(allocation.kind)],
                  state.contents && !freed ? " · " + history : ""),
      ui.theme.muted);

  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(bar.min, bar.max, ui.theme.raised);
  if (!on_host(allocation)) paint_hatch(bar, ui.theme.border, ui.em / 2);
  if (state.data && !freed) {
    const Rect part = part_of(bar, state.written.begin, state.written.end, allocation.size);
    list.AddRectFilled(part.min, part.max, mix(ui.theme.panel, categorical(*state.data), 0.45F));
  }
  const Rect inside{bar.min + ImVec2(ui.em / 3, 0), bar.max - ImVec2(ui.em / 3, 0)};
  if (state.contents && !freed) {
    const WithFont mono(ui, Font::Mono, 0.9F);
    paint_text_within(inside, values_of(state, state.written.end), ui.theme.text);
  } else {
    paint_text_within(inside, history, state.data ? ui.theme.text : ui.theme.muted);
  }
  for (const auto& [spans, color] :
       {std::pair(&event.reads, ui.theme.read), std::pair(&event.writes, ui.theme.write)}) {
    const HostSpan* span = span_in(*spans, state.allocation);
    if (span == nullptr) continue;
    const ByteRange bytes = bytes_of(host, event, *span, spans == &event.writes);
    const Rect part = part_of(bar, bytes.begin, bytes.end, allocation.size);
    const float inset = spans == &event.writes && span_in(event.reads, state.allocation) != nullptr ? ui.em / 8 : 0;
    list.AddRect(part.inset(inset).min, part.inset(inset).max, color, 0, 0, ui.em / 8);
  }
  ui.name(fmt::format("memory/{}: {}", name, history), bar);
  return bar;
}

void paint_arrow(const Ui& ui, Rect from, Rect to, Color color) {
  const float way = to.min.x > from.min.x ? 1 : -1;
  const bool same_column = to.min.x == from.min.x;
  const ImVec2 tail{way > 0 || same_column ? from.max.x : from.min.x, from.center().y};
  const ImVec2 tip{way > 0 ? to.min.x : to.max.x, to.center().y};
  const ImVec2 neck = tip - ImVec2(way * 0.6F * ui.em, 0);
  const ImVec2 bend{way * ui.em, 0};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddBezierCubic(tail, same_column ? tail - bend : tail + bend, neck - bend, neck, color, ui.em / 6);
  list.AddTriangleFilled(tip, neck + ImVec2(0, way * 0.4F * ui.em), neck - ImVec2(0, way * 0.4F * ui.em), color);
}

}  // namespace

void draw_host_memory(Ui& ui, const HostTimeline& host, const HostEvent& event,
                      std::span<const AllocationState> states) {
  std::vector<std::vector<const AllocationState*>> columns(1 + std::max<std::size_t>(host.devices.size(), 1));
  std::vector<std::size_t> left_out(columns.size());
  for (const AllocationState& state : states) {
    const HostAllocation& allocation = host.allocations[state.allocation];
    const std::size_t column = on_host(allocation) ? 0 : 1 + allocation.device;
    const bool touched = span_in(event.reads, state.allocation) || span_in(event.writes, state.allocation);
    if (touched || columns[column].size() < kMostCards) {
      columns[column].push_back(&state);
    } else {
      ++left_out[column];
    }
  }

  ImGui::BeginChild("memory");
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const auto count = static_cast<float>(columns.size());
  const float gap = std::round(2.6F * ui.em);
  const float width = std::max(std::floor((ImGui::GetContentRegionAvail().x - gap * (count - 1) - 2) / count), ui.em);
  const float pitch = std::round(3.05F * ui.em);
  std::map<std::uint32_t, Rect> bars;
  float bottom = corner.y;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    ImVec2 at = corner + ImVec2(1 + static_cast<float>(column) * (width + gap), 0);
    const std::string title = column == 0           ? "Host memory"
                              : columns.size() == 2 ? "Device memory"
                                                    : fmt::format("GPU {}", column - 1);
    paint_text_within({at, at + ImVec2(width, ui.em)}, title, ui.theme.muted);
    at.y += std::round(1.25F * ui.em);
    ImGui::GetWindowDrawList()->AddRectFilled(at, at + ImVec2(width, 1), ui.theme.border);
    at.y += std::round(ui.em / 4);
    for (const AllocationState* state : columns[column]) {
      bars[state->allocation] = paint_card(ui, host, event, *state, {at, at + ImVec2(width, std::round(2.7F * ui.em))});
      at.y += pitch;
    }
    if (left_out[column] != 0) paint_text(at, fmt::format("and {} more", grouped(left_out[column])), ui.theme.faint);
    bottom = std::max(bottom, at.y + (left_out[column] != 0 ? ui.em : 0));
  }
  if (event.kind == HostEvent::Kind::Copy && !event.reads.empty() && !event.writes.empty()) {
    const auto from = bars.find(event.reads[0].allocation);
    const auto to = bars.find(event.writes[0].allocation);
    if (from != bars.end() && to != bars.end())
      paint_arrow(ui, from->second, to->second, color_of(ui.theme, host, event));
  }
  ImGui::Dummy({1, bottom - corner.y});
  ImGui::EndChild();
}

}  // namespace wg::app
