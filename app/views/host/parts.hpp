#pragma once

#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "app/ui/ui.hpp"
#include "app/views/host/chart_rows.hpp"

// The two pictures of the Host view.
namespace wg::app {

/// Rows for NVTX's ranges, the host and each stream, with a bar for each call. The wheel zooms and a drag pans.
class HostChart {
 public:
  void show(const HostTimeline& host, bool to_scale);
  /// Calls on `line` are marked. Returns the call that was clicked.
  std::optional<std::size_t> draw(Ui& ui, const HostTimeline& host, std::optional<std::size_t> chosen,
                                  const std::optional<ptx::SourceLine>& line, float most_height);

 private:
  /// What one frame draws with, and what it finds.
  struct Frame;

  void draw_ranges(Frame& frame, std::size_t row) const;
  void draw_graphs(Frame& frame, std::size_t row) const;
  void draw_calls(Frame& frame, std::size_t row) const;
  void draw_edges(const Frame& frame, const HostEvent& node, Rect box) const;
  void follow_pointer(Rect plot);
  void reveal(const HostTimeline& host, std::size_t event);
  void paint_axis(const Ui& ui, Rect strip) const;
  bool is_in_sight(const ChartBar& bar) const { return bar.end >= left_ && bar.begin <= left_ + width_; }
  Rect box_of(const ChartBar& bar, Rect lane) const;

  HostAxis axis_;
  std::vector<ChartRow> rows_;
  std::map<std::size_t, std::pair<std::size_t, ChartBar>> nodes_;  ///< By event, its row and its bar.
  double left_ = 0;                                                ///< The part of the axis that is in sight.
  double width_ = 1;
  std::optional<std::size_t> revealed_;
};

Color library_color(const Theme& theme);
Color color_of(const Theme& theme, const HostTimeline& host, const HostEvent& event);

/// The host's and each device's allocations side by side, with what `event` reads and writes.
void draw_host_memory(Ui& ui, const HostTimeline& host, const HostEvent& event,
                      std::span<const AllocationState> states);

}  // namespace wg::app
