#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "app/views/host/host_calls.hpp"

namespace wg::app {

struct ChartBar {
  std::size_t index = 0;  ///< Of its event, or in a row of ranges of its range.
  double begin = 0;       ///< On the axis.
  double end = 0;
};

struct ChartRow {
  enum class Kind : std::uint8_t { Ranges, Host, Stream };
  Kind kind = Kind::Stream;
  std::string title;
  std::vector<ChartBar> bars;
  std::vector<ChartBar> graphs;  ///< The launches of graphs in a stream.
  std::size_t branches = 0;      ///< The rows that follow it for their nodes.
};

/// NVTX's ranges with the outermost first, its marks, the host, and then each stream that has worked.
std::vector<ChartRow> chart_rows(const HostTimeline& host, const HostAxis& axis);

}  // namespace wg::app
