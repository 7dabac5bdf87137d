#include "engine/analysis/counters/buffer_tracker.hpp"

#include <algorithm>

namespace wg::analysis {
namespace {

/// The lists have one length, or are empty.
void include_ranges(std::vector<ByteRange>& own, const std::vector<ByteRange>& other) {
  own.resize(std::max(own.size(), other.size()));
  for (std::size_t nth = 0; nth < other.size(); ++nth) own[nth].include(other[nth]);
}

}  // namespace

void BufferTracker::restart(Series& series, const Source& source) {
  const auto& [block, region, shape, kind] = series.source;
  if (series.count != 0) count(block, kind, *region, *shape, std::span(series.offsets).first(series.count));
  series.source = source;
  series.count = 0;
}

void BufferTracker::settle() {
  for (Series& series : series_) restart(series, {});
}

void BufferTracker::count(std::uint64_t block, AccessKind kind, const Region& region, const AccessShape& shape,
                          std::span<const std::uint64_t> offsets) {
  if (region.kind == AllocationKind::Heap) return;
  Tracked* known = tracked_.find(region.id);
  Tracked& tracked =
      known != nullptr ? *known : tracked_.get(region.id, Tracked{BufferUse::for_region(region, blocks_)});
  BufferUse& use = tracked.use;
  ByteRange reached;
  for (const std::uint64_t offset : offsets) reached.include({offset, offset + shape.extent()});
  const auto add = [&](std::vector<ByteRange>& ranges, Heat& heat) {
    if (ranges.empty()) ranges.resize(use.ranges(blocks_));
    ranges[block >> use.block_shift].include(reached);
    if (keeps_heat_) heat.add(shape, offsets);
  };
  if (kind != AccessKind::Store) add(use.block_reads, tracked.reads);
  if (kind == AccessKind::Load) return;
  add(use.block_writes, tracked.writes);
  for (const std::uint64_t offset : offsets) {
    for (const AccessShape::Span& span : shape.spans())
      use.written.insert({offset + span.offset, offset + span.offset + span.elements * shape.size()});
  }
}

void BufferTracker::merge(const BufferTracker& other) {
  for (const auto& [id, theirs] : other.tracked_) {
    Tracked* own = tracked_.find(id);
    if (own == nullptr) {
      tracked_.get(id, theirs);
      continue;
    }
    own->use.written.join(theirs.use.written);
    include_ranges(own->use.block_reads, theirs.use.block_reads);
    include_ranges(own->use.block_writes, theirs.use.block_writes);
    own->reads.merge(theirs.reads);
    own->writes.merge(theirs.writes);
  }
}

std::vector<BufferUse> BufferTracker::take() {
  std::vector<BufferUse> uses;
  for (auto& [id, tracked] : tracked_) {
    tracked.use.read_heat = tracked.reads.by_cell();
    tracked.use.write_heat = tracked.writes.by_cell();
    uses.push_back(std::move(tracked.use));
  }
  std::ranges::sort(uses, {}, &BufferUse::base);
  return uses;
}

}  // namespace wg::analysis
