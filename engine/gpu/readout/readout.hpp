#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/gpu/prober.hpp"
#include "engine/gpu/readout/summaries.hpp"
#include "engine/trace/bytes_of.hpp"

namespace wg::gpu {

/// Where everything of one probed launch lies in device memory.
struct Workspace {
  LaunchData data;
  std::vector<RegionEntry> entries;
  std::vector<const Region*> regions;  ///< For each entry; null for the two at the ends.
  std::uint64_t bytes = 0;
  Address cleared_end = 0;  ///< From `sums` up to here, it starts as zeros.

  // For the kernels of summaries.cu.
  Address sums = 0;  ///< Just after the Control. The host writes all that lies before this.
  Address reach = 0;
  Address reach_lists = 0;
  Address packed_marks = 0;  ///< Room for those of any one region.
  StorePatterns patterns{};
};

/// `spare` limits the bytes for the records by thread and by buffer, which can be done without.
Workspace lay_out(const ProbedLaunch& probed, Address base, std::uint64_t spare);

/// The 64-bit words that hold a bit for each mark of a region.
inline std::uint64_t mark_words(std::uint64_t size, std::uint32_t shift) { return ((size - 1) >> shift) / 64 + 1; }

/// The grid of a summary with this many items. Beyond what fills a GPU, each thread takes several.
inline Dim3 blocks_for(std::uint64_t items) {
  return {static_cast<std::uint32_t>(std::min<std::uint64_t>(items / kSummaryThreads + 1, 2048))};
}

/// A finished launch, from which results are read.
struct Readout {
  Queue& queue;
  const ProbedLaunch& probed;
  const Workspace& workspace;
  Control control;
  Bytes sums;            ///< All the stripes added up.
  bool complete = true;  ///< Every thread ran to the kernel's end.

  template <class T>
  std::vector<T> read(Address from, std::uint64_t count) const {
    std::vector<T> values(count);
    if (count > 0) queue.read(from, std::as_writable_bytes(std::span(values)));
    return values;
  }
  template <class Job>
  void summarise(const char* kernel, Dim3 grid, const Job& job) const {
    queue.summarise(kernel, grid, bytes_of(job));
  }
  /// The instruction's own line, or else the caller's as the probes number it.
  ptx::LineId line_of(ptx::InstructionId instruction, std::uint32_t caller) const {
    const ptx::LineId own = probed.original.instructions[instruction].line;
    return own != ptx::kNoLine || caller >= probed.code.lines ? own : caller;
  }
};

std::vector<Fault> read_faults(const Readout& from);
/// Totals with only their counters.
Totals read_counters(const Readout& from);
/// Fills in the rest.
void read_maps(const Readout& from, Totals& totals);
std::vector<BufferUse> read_buffer_uses(const Readout& from);
StoreMap read_last_stores(const Readout& from);
BlockTrace read_trace(const Readout& from);

/// Whether this process can read the address. The driver's reservations are mapped, but cannot be read.
bool is_host_readable(Address address);

}  // namespace wg::gpu
