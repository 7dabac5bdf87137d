#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/trace/capture.hpp"

namespace wg {

/// Memory that a whole program had from the CUDA runtime, or ordinary host memory that it copied to or from.
struct HostAllocation {
  enum class Kind : std::uint8_t { Pageable, Pinned, Device, Managed, Variable, Array };
  Kind kind = Kind::Device;
  std::string name;  ///< As the source spells it in the call, such as "d_a". May be empty.
  Address base = 0;
  std::uint64_t size = 0;  ///< For pageable memory, what the copies covered.
  std::uint32_t device = 0;
  ptx::ValueType type;  ///< From the last kernel that took it. Its size is 0 if none did.
};

/// Part of an allocation.
struct HostSpan {
  std::uint32_t allocation = 0;  ///< Index into HostTimeline::allocations.
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

/// One call of the CUDA runtime.
struct HostEvent {
  enum class Kind : std::uint8_t {
    Allocate,
    Free,
    Copy,
    Fill,
    Launch,
    Wait,        ///< The host waits for a device, a stream or an event.
    Record,      ///< cudaEventRecord
    StreamWait,  ///< A stream waits for an event, and the host goes on.
    Callback,
    Library,  ///< A library's call that works in a stream, such as cublasSgemm. It has no capture.
    Graph,    ///< cudaGraphLaunch. Its nodes are the events that follow it, and it lasts until they have all ended.
  };
  Kind kind = Kind::Launch;
  std::string name;  ///< The call, such as "cudaMemcpyAsync"; for a launch, the kernel.
  ptx::SourceLine place;
  std::uint32_t device = 0;
  std::optional<std::uint32_t> stream;  ///< Index into HostTimeline::streams. None if only the host works.

  /// In microseconds from the first call. The host is inside the call from `called` to `returned`, and the stream
  /// works on it from `start` to `end`. Work that nothing waited for never ran, and has no such times.
  double called = 0;
  double returned = 0;
  double start = 0;
  double end = 0;
  bool ran = false;

  std::vector<HostSpan> reads;   ///< A copy's source; what a launch read, or without counters all its arguments.
  std::vector<HostSpan> writes;  ///< A copy's destination; what a launch wrote; what is allocated, filled or freed.
  std::string error;             ///< Such as "cudaErrorInvalidValue", if it failed.
  Shape shape;                   ///< Of a launch.
  std::shared_ptr<const Capture> capture;  ///< Of a launch that ran, unless it came after the budget was spent.
  std::string detail;                      ///< Free text, such as the "512 × 512 × 64" of a library's product.

  /// Of a graph's node: the event that launched the graph, and those of the nodes that it depends on. These are
  /// indices into HostTimeline::events, and come before its own. Its `place` is where it was added or captured.
  std::optional<std::uint32_t> graph;
  std::vector<std::uint32_t> dependencies;
};

/// A stretch of host code that the program named with NVTX, or a moment that it marked.
struct HostRange {
  enum class Kind : std::uint8_t { Range, Mark };
  Kind kind = Kind::Range;
  std::string name;
  std::string domain;  ///< Empty for the default one.
  ptx::SourceLine place;
  std::uint32_t color = 0;  ///< As NVTX has it, 0xAARRGGBB. It is 0 if the program chose none.
  double begin = 0;         ///< On the clock of HostEvent::called. One that was never closed ends with the program.
  double end = 0;
  /// The calls that were made inside it are those from `first_event` up to, but without, `end_event`.
  std::uint32_t first_event = 0;
  std::uint32_t end_event = 0;
};

struct HostStream {
  std::string name;  ///< "default stream", or as the source spells it.
  std::uint32_t device = 0;
  /// A graph's nodes that may run side by side lie in branches of the stream that launched it. This is that stream.
  std::optional<std::uint32_t> branch_of;
};

/// What a whole program did with CUDA.
struct HostTimeline {
  static constexpr std::size_t kMaxEvents = 100'000;
  static constexpr std::size_t kMaxCaptures = 256;
  static constexpr std::uint64_t kSnapshotBytes = std::uint64_t{1} << 30;  ///< For the buffers of all captures.

  std::vector<ptx::SourceFile> sources;  ///< Every file that a `place` names.
  std::vector<Device> devices;
  std::vector<HostStream> streams;
  std::vector<HostAllocation> allocations;
  std::vector<HostEvent> events;     ///< In the order of the calls.
  std::uint64_t dropped_events = 0;  ///< Those past kMaxEvents.
  std::vector<HostRange> ranges;     ///< In the order of their beginnings, and at most kMaxEvents.
  /// Kernels' times are modelled on the simulator and measured on a GPU. Copies' times are always modelled.
  bool modelled = true;

  std::vector<FindingKind> checks;
  std::vector<Finding> findings;  ///< The host's and the launches', once for each kind and line, or pair of lines.
  std::vector<Finding> hints;
  int exit_status = 0;  ///< The program's own; 128 plus the signal if it crashed.
};

}  // namespace wg
