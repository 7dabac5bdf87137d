#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/analysis/counters/access_shape.hpp"
#include "engine/analysis/counters/heat.hpp"
#include "engine/analysis/region_table.hpp"
#include "engine/trace/buffer_use.hpp"

namespace wg::analysis {

/// Follows each buffer's heat, its written bytes and each block's ranges in it. The order of accesses does not matter.
class BufferTracker {
 public:
  BufferTracker(const Shape& shape, bool keeps_heat) : blocks_(shape.grid.count()), keeps_heat_(keeps_heat) {}

  /// The shape must last until `settle`. One that does not can go to `count`.
  [[gnu::always_inline]] void on_access(std::uint64_t block, AccessKind kind, const Region& region,
                                        const AccessShape& shape, std::uint64_t offset) {
    if (region.kind == AllocationKind::Heap) return;
    const Source source{block, &region, &shape, kind};
    Series& series = series_[(shape.hash() + 2 * region.id + (kind == AccessKind::Load)) % series_.size()];
    if (series.source != source || series.count == series.offsets.size()) restart(series, source);
    series.offsets[series.count++] = offset;
  }
  void count(std::uint64_t block, AccessKind kind, const Region& region, const AccessShape& shape,
             std::span<const std::uint64_t> offsets);
  /// Comes before `merge` and `take`.
  void settle();
  void merge(const BufferTracker& other);
  std::vector<BufferUse> take();

 private:
  struct Tracked {
    BufferUse use;
    Heat reads{use};
    Heat writes{use};
  };
  struct Source {
    std::uint64_t block = 0;
    const Region* region = nullptr;
    const AccessShape* shape = nullptr;
    AccessKind kind = AccessKind::Load;
    bool operator==(const Source&) const = default;
  };
  /// Accesses that differ only in their offset. They wait here, since counting many at once is far quicker.
  struct Series {
    Source source;
    std::uint32_t count = 0;
    std::array<std::uint64_t, 60> offsets{};
  };
  void restart(Series& series, const Source& source);

  std::uint64_t blocks_;
  bool keeps_heat_;
  RegionTable<Tracked> tracked_;
  std::array<Series, 16> series_;
};

}  // namespace wg::analysis
