#include "app/views/host/chart_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

namespace wg::app {
namespace {

/// Ranges that lie deeper share the last.
constexpr std::size_t kMostRangeRows = 6;

std::vector<ChartRow> range_rows(const HostTimeline& host, const HostAxis& axis) {
  std::vector<ChartRow> rows;
  ChartRow marks{ChartRow::Kind::Ranges, "Marks"};
  for (std::size_t index = 0; index < host.ranges.size(); ++index) {
    const HostRange& range = host.ranges[index];
    const ChartBar bar{index, axis.place_of(range.begin), axis.place_of(range.end)};
    if (range.kind == HostRange::Kind::Mark) {
      marks.bars.push_back(bar);
      continue;
    }
    const auto has_room = [&](const ChartRow& row) { return row.bars.back().end <= bar.begin; };
    const std::size_t depth =
        std::min<std::size_t>(std::ranges::find_if(rows, has_room) - rows.begin(), kMostRangeRows - 1);
    if (depth == rows.size()) rows.push_back({ChartRow::Kind::Ranges, depth == 0 ? "Ranges" : ""});
    rows[depth].bars.push_back(bar);
  }
  if (!marks.bars.empty()) rows.push_back(std::move(marks));
  return rows;
}

std::string stream_title(const HostTimeline& host, std::uint32_t index) {
  const HostStream& stream = host.streams[index];
  const auto is_namesake = [&](const HostStream& it) {
    return it.name == stream.name && it.device == stream.device && it.branch_of == stream.branch_of;
  };
  std::string title = stream.name.empty() ? "stream" : stream.name;
  if (std::ranges::count_if(host.streams, is_namesake) > 1)
    title += fmt::format(" {}", std::count_if(host.streams.begin(), host.streams.begin() + index, is_namesake));
  if (host.devices.size() > 1) title = fmt::format("GPU {}: {}", stream.device, title);
  return stream.branch_of ? "  " + title : title;
}

}  // namespace

std::vector<ChartRow> chart_rows(const HostTimeline& host, const HostAxis& axis) {
  ChartRow calls{ChartRow::Kind::Host, "Host"};
  // By device and stream. A branch goes with the stream that it is of.
  std::map<std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>, ChartRow> streams;
  for (std::size_t index = 0; index < host.events.size(); ++index) {
    const HostEvent& event = host.events[index];
    if (!event.graph) calls.bars.push_back({index, axis.place_of(event.called), axis.place_of(host_done(host, index))});
    if (!event.stream || !event.ran) continue;
    const std::uint32_t trunk = host.streams[*event.stream].branch_of.value_or(*event.stream);
    ChartRow& row = streams[{host.streams[trunk].device, trunk, *event.stream}];
    if (row.title.empty()) row.title = stream_title(host, *event.stream);
    (event.kind == HostEvent::Kind::Graph ? row.graphs : row.bars)
        .push_back({index, axis.place_of(event.start), axis.place_of(event.end)});
  }
  std::vector<ChartRow> rows = range_rows(host, axis);
  rows.push_back(std::move(calls));
  std::size_t trunk_row = 0;
  for (auto& [key, row] : streams) {
    if (std::get<1>(key) == std::get<2>(key)) {
      trunk_row = rows.size();
    } else {
      ++rows[trunk_row].branches;
    }
    rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace wg::app
