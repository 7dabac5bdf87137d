#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/trace/host_timeline.hpp"

// What the Host view says of a whole program's run.
namespace wg::app {

/// Lays times out from 0 to 1. Calls of microseconds lie beside kernels of seconds, so unless it is `to_scale` the
/// longest stretches between two moments are shortened. Order and overlap stay true.
class HostAxis {
 public:
  HostAxis() = default;
  HostAxis(const HostTimeline& host, bool to_scale);

  double place_of(double microseconds) const;
  double time_at(double place) const;

 private:
  std::vector<double> times_{0, 1};
  std::vector<double> places_{0, 1};
};

/// When the host is done with a call. Even one that returns at once takes a moment.
double host_done(const HostTimeline& host, std::size_t event);

/// "2.5 µs", "1.3 ms"
std::string microseconds_text(double time);
/// What a call touches of one of its spans. A launch names whole allocations, and its counters tell more.
ByteRange bytes_of(const HostTimeline& host, const HostEvent& event, const HostSpan& span, bool written);

bool on_host(const HostAllocation& allocation);
/// Its name in the source, or else what it is.
std::string name_of(const HostAllocation& allocation);
/// A few words for its bar: "a → d_a", "add".
std::string label_of(const HostTimeline& host, const HostEvent& event);
/// What the call does, and how long it takes, in a sentence or two.
std::string describe(const HostTimeline& host, const HostEvent& event);
/// How long the host is in it, and how long the device works for the calls in it.
std::string describe(const HostTimeline& host, const HostRange& range);

/// An allocation just after some call.
struct AllocationState {
  std::uint32_t allocation = 0;
  std::optional<std::size_t> writer;  ///< The last call that wrote to it.
  ByteRange written;                  ///< Spans all that calls have written or, in host memory, copied.
  /// Allocations with the same number hold copies of the same data. None until a call has touched it.
  std::optional<std::size_t> data;
  std::shared_ptr<const Bytes> contents;  ///< Known where a launch saw this data.
  ptx::ValueType type;
};

/// The allocations that are alive after `event`, and the one that it frees. Calls are taken in the host's order.
std::vector<AllocationState> memory_after(const HostTimeline& host, std::size_t event);

}  // namespace wg::app
