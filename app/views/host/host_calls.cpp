#include "app/views/host/host_calls.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <span>

#include "app/text/format.hpp"
#include "engine/base/number_text.hpp"
#include "engine/timing/call_times.hpp"

namespace wg::app {
namespace {

using Kind = HostEvent::Kind;

/// In typical stretches between two moments. A longer one grows only with its logarithm.
constexpr double kLongestStretch = 12;

double interpolate(const std::vector<double>& from, const std::vector<double>& to, double value) {
  const std::size_t after =
      std::clamp<std::size_t>(std::ranges::upper_bound(from, value) - from.begin(), 1, from.size() - 1);
  const double share = (value - from[after - 1]) / std::max(from[after] - from[after - 1], 1e-300);
  return std::lerp(to[after - 1], to[after], std::clamp(share, 0.0, 1.0));
}

std::string names_of(const HostTimeline& host, const std::vector<HostSpan>& spans) {
  std::string names;
  for (const HostSpan& span : spans) names += (names.empty() ? "" : ", ") + name_of(host.allocations[span.allocation]);
  return names;
}

std::string side_of(const HostTimeline& host, const HostSpan& span) {
  const HostAllocation& allocation = host.allocations[span.allocation];
  if (on_host(allocation)) return "the host";
  return host.devices.size() > 1 ? fmt::format("device {}", allocation.device) : "the device";
}

std::string what_it_does(const HostTimeline& host, const HostEvent& event) {
  const std::string written = names_of(host, event.writes);
  const std::string size = event.writes.empty() ? "" : bytes_text(event.writes[0].size);
  if (event.kind == Kind::Graph) return fmt::format("Launches a graph of {}.", event.detail);
  if (event.kind == Kind::Launch || event.kind == Kind::Library) {
    const std::string launch =
        event.capture ? launch_text(event.capture->kernel, event.shape) : launch_text(event.name, event.shape);
    std::string words = event.kind == Kind::Launch ? fmt::format("Launches {}.", launch)
                                                   : fmt::format("A library runs {}.", label_of(host, event));
    if (!event.reads.empty()) words += fmt::format(" It reads {}.", names_of(host, event.reads));
    return event.writes.empty() ? words : words + fmt::format(" It writes {}.", written);
  }
  if (event.kind == Kind::Wait) return "The host waits for the work before this to finish.";
  if (event.kind == Kind::Record) return "Marks this point of the stream with an event.";
  if (event.kind == Kind::StreamWait) return "The stream waits for an event, and the host goes on.";
  if (event.kind == Kind::Callback) return "The stream calls a function on the host.";
  if (event.writes.empty() || (event.kind == Kind::Copy && event.reads.empty())) return event.name + ".";
  if (event.kind == Kind::Allocate) return fmt::format("Allocates {} on {}.", size, side_of(host, event.writes[0]));
  if (event.kind == Kind::Free) return fmt::format("Frees {}.", written);
  if (event.kind == Kind::Fill) return fmt::format("Fills {} of {}.", size, written);
  return fmt::format("Copies {} from {} on {} to {} on {}.", size, names_of(host, event.reads),
                     side_of(host, event.reads[0]), written, side_of(host, event.writes[0]));
}

std::string place_in_graph(const HostTimeline& host, const HostEvent& node) {
  constexpr std::size_t kMostNamed = 3;
  if (node.dependencies.size() > kMostNamed)
    return fmt::format(" In its graph it waits for {} nodes.", node.dependencies.size());
  std::string before;
  for (const std::uint32_t dependency : node.dependencies)
    before += (before.empty() ? "" : " and ") + label_of(host, host.events[dependency]);
  return fmt::format(" In its graph it waits for {}.", before.empty() ? "no other node" : before);
}

/// Follows data from allocation to allocation through a program's calls.
class DataFlow {
 public:
  explicit DataFlow(const HostTimeline& host) : host_(host), states_(host.allocations.size()) {
    for (std::uint32_t index = 0; index < states_.size(); ++index) states_[index].allocation = index;
  }

  void follow(std::size_t index) {
    const HostEvent& event = host_.events[index];
    if (!event.ran || event.kind == Kind::Free || (!event.error.empty() && !event.capture)) return;
    if (event.kind == Kind::Allocate) return;
    note_contents(event, event.reads, &Buffer::before);
    note_contents(event, event.writes, &Buffer::before);
    for (const HostSpan& span : event.writes) {
      AllocationState& state = states_[span.allocation];
      state.writer = index;
      state.written.include(bytes_of(host_, event, span, true));
      state.data = event.kind == Kind::Copy && !event.reads.empty() ? copied(event.reads[0], span) : fresh();
    }
    note_contents(event, event.writes, &Buffer::after);
  }

  const std::vector<AllocationState>& states() const { return states_; }

  /// Later launches tell what earlier copies held, so this comes last.
  void fill_in(AllocationState& state) const {
    const auto seen = state.data ? seen_.find(*state.data) : seen_.end();
    if (seen != seen_.end()) std::tie(state.contents, state.type) = seen->second;
  }

 private:
  std::size_t fresh() { return count_++; }
  bool is_whole(const HostSpan& span) const { return span.size == host_.allocations[span.allocation].size; }

  std::size_t copied(const HostSpan& from, const HostSpan& to) {
    AllocationState& source = states_[from.allocation];
    if (on_host(host_.allocations[from.allocation])) {  // Host code may have changed it since the last call.
      source.data = fresh();
      source.writer.reset();
      source.written.include({from.offset, from.offset + from.size});
    }
    return source.data && from.offset == 0 && is_whole(to) ? *source.data : fresh();
  }

  void note_contents(const HostEvent& event, const std::vector<HostSpan>& spans,
                     std::shared_ptr<const Bytes> Buffer::* when) {
    if (!event.capture) return;
    for (const HostSpan& span : spans) {
      const std::optional<std::size_t>& data = states_[span.allocation].data;
      for (const Buffer& buffer : event.capture->buffers) {
        if (!data || !(buffer.*when) || buffer.region.base != host_.allocations[span.allocation].base) continue;
        seen_.try_emplace(*data, buffer.*when, buffer.type);
      }
    }
  }

  const HostTimeline& host_;
  std::vector<AllocationState> states_;
  std::size_t count_ = 0;
  std::map<std::size_t, std::pair<std::shared_ptr<const Bytes>, ptx::ValueType>> seen_;
};

}  // namespace

HostAxis::HostAxis(const HostTimeline& host, bool to_scale) : times_{0} {
  for (std::size_t index = 0; index < host.events.size(); ++index) {
    const HostEvent& event = host.events[index];
    if (!event.graph) times_.insert(times_.end(), {event.called, host_done(host, index)});
    if (event.ran) times_.insert(times_.end(), {event.start, event.end});
  }
  for (const HostRange& range : host.ranges) times_.insert(times_.end(), {range.begin, range.end});
  std::ranges::sort(times_);
  times_.erase(std::ranges::unique(times_).begin(), times_.end());
  if (times_.size() == 1) times_.push_back(1);
  std::vector<double> stretches(times_.size());
  std::adjacent_difference(times_.begin(), times_.end(), stretches.begin());
  std::vector<double> sorted = stretches;
  std::ranges::sort(sorted);
  const double longest = to_scale ? sorted.back() : kLongestStretch * sorted[sorted.size() / 2];
  places_.clear();
  double place = 0;
  for (const double stretch : stretches) {
    place += stretch <= longest ? stretch : longest * (1 + std::log10(stretch / longest) / 4);
    places_.push_back(place);
  }
  for (double& each : places_) each /= place;
}

double HostAxis::place_of(double microseconds) const { return interpolate(times_, places_, microseconds); }
double HostAxis::time_at(double place) const { return interpolate(places_, times_, place); }

double host_done(const HostTimeline& host, std::size_t event) {
  const HostEvent& call = host.events[event];
  const double done = std::max(call.returned, call.called) + timing::kCallMicroseconds;
  const auto later = std::span(host.events).subspan(event + 1);
  const auto next = std::ranges::find_if(later, [](const HostEvent& it) { return !it.graph; });
  return next != later.end() ? std::min(done, std::max(next->called, call.called)) : done;
}

std::string microseconds_text(double time) {
  return time < 1000 ? number_text(time, 3) + " µs" : duration_text(time / 1000);
}

ByteRange bytes_of(const HostTimeline& host, const HostEvent& event, const HostSpan& span, bool written) {
  const Totals* totals = event.capture && event.capture->totals ? &*event.capture->totals : nullptr;
  ByteRange bytes;
  if (const BufferUse* use = totals != nullptr ? totals->use_of(host.allocations[span.allocation].base) : nullptr) {
    for (const ByteRange range : written ? use->block_writes : use->block_reads) bytes.include(range);
  }
  return bytes.empty() ? ByteRange{span.offset, span.offset + span.size} : bytes;
}

bool on_host(const HostAllocation& allocation) {
  return allocation.kind == HostAllocation::Kind::Pageable || allocation.kind == HostAllocation::Kind::Pinned;
}

std::string name_of(const HostAllocation& allocation) {
  constexpr std::array kKinds{"host memory",    "pinned memory", "device memory",
                              "managed memory", "a variable",    "an array"};
  return allocation.name.empty() ? kKinds[static_cast<std::size_t>(allocation.kind)] : allocation.name;
}

std::string label_of(const HostTimeline& host, const HostEvent& event) {
  const std::string written = names_of(host, event.writes);
  if (event.kind == Kind::Wait || event.kind == Kind::StreamWait) return "wait";
  if (event.kind == Kind::Record) return "event";
  if (event.kind == Kind::Graph) return "graph";
  if (event.kind == Kind::Callback && event.graph) return "host function";
  if (event.kind == Kind::Library)
    return event.detail.empty() ? event.name : fmt::format("{}, {}", event.name, event.detail);
  if (event.kind == Kind::Launch || written.empty()) return event.name;
  if (event.kind == Kind::Copy) return fmt::format("{} → {}", names_of(host, event.reads), written);
  return (event.kind == Kind::Allocate ? "+ " : event.kind == Kind::Free ? "− " : "fill ") + written;
}

std::string describe(const HostTimeline& host, const HostEvent& event) {
  std::string words = what_it_does(host, event);
  if (event.graph) words += place_in_graph(host, event);
  if (!event.error.empty()) return words + fmt::format(" It gives {}.", event.error);
  if (!event.ran) return words + " Nothing waited for it, so it never ran.";
  if (event.end <= event.start) return words;
  const bool measured = event.kind == Kind::Launch && !host.modelled;
  words +=
      fmt::format(" It takes {}, {}.", microseconds_text(event.end - event.start), measured ? "measured" : "modelled");
  if (event.stream && event.returned < event.end) words += " The host does not wait for it.";
  if (event.kind == Kind::Launch && !event.capture) words += " Its details came past the limit of what a run keeps.";
  return words;
}

std::string describe(const HostTimeline& host, const HostRange& range) {
  const std::string domain = range.domain.empty() ? "" : " of the domain " + range.domain;
  if (range.kind == HostRange::Kind::Mark)
    return fmt::format("An NVTX mark{}, at {}.", domain, microseconds_text(range.begin));
  std::size_t calls = 0;
  double work = 0;
  double last_end = 0;
  for (const HostEvent& event :
       std::span(host.events).subspan(range.first_event, range.end_event - range.first_event)) {
    calls += event.graph ? 0 : 1;
    if (!event.stream || !event.ran || event.kind == Kind::Graph) continue;
    work += event.end - event.start;
    last_end = std::max(last_end, event.end);
  }
  std::string words = fmt::format("An NVTX range{}. The host is in it for {}, and makes {}.", domain,
                                  microseconds_text(range.end - range.begin), counted(calls, "call"));
  if (work > 0) words += fmt::format(" Their work takes the device {}.", microseconds_text(work));
  if (work > 0 && last_end > range.end)
    words += " The range ends before that work does, because the host does not wait for it.";
  return words;
}

std::vector<AllocationState> memory_after(const HostTimeline& host, std::size_t event) {
  DataFlow flow(host);
  std::vector<AllocationState> states;
  std::vector<bool> alive(host.allocations.size(), true);
  std::set<std::uint32_t> known;
  for (std::size_t index = 0; index < host.events.size(); ++index) {
    const HostEvent& call = host.events[index];
    flow.follow(index);
    if (index == event) states = flow.states();
    if (call.kind != Kind::Allocate && call.kind != Kind::Free) continue;
    // A graph allocates and frees the same memory at each launch.
    for (const HostSpan& span : call.writes) {
      const bool is_first = known.insert(span.allocation).second;
      if (call.kind == Kind::Allocate && (index <= event || is_first)) alive[span.allocation] = index <= event;
      if (call.kind == Kind::Free && index < event) alive[span.allocation] = false;
    }
  }
  std::erase_if(states, [&](const AllocationState& state) { return !alive[state.allocation]; });
  for (AllocationState& state : states) {
    if (state.written.begin == 0) flow.fill_in(state);  // A card shows the first values.
  }
  return states;
}

}  // namespace wg::app
