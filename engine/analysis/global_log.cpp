#include "engine/analysis/global_log.hpp"

#include <array>

#include "engine/base/error.hpp"

namespace wg::analysis {

void GlobalLog::on_block_begin(std::uint64_t block) {
  blocks_.push_back(block);
  starts_.push_back(entries_.size());
}

void GlobalLog::on_warp_sync(const WarpEvent& event) {
  Entry& entry = add(Type::WarpSync);
  entry.warp = static_cast<std::uint8_t>(event.warp);
  entry.lanes = event.mask;
}

void GlobalLog::check_room() const {
  constexpr std::size_t kMostBytes = 64 << 20;
  if (entries_.size() * sizeof(Entry) + copies_.size() * sizeof(AccessShape) > kMostBytes)
    fail("these blocks make too many accesses to keep");
}

auto GlobalLog::entries_of(std::size_t nth_block) const -> std::span<const Entry> {
  const std::size_t end = nth_block + 1 < starts_.size() ? starts_[nth_block + 1] : entries_.size();
  return std::span(entries_).first(end).subspan(starts_[nth_block]);
}

inline void GlobalLog::tell_access(const Entry& entry, std::uint64_t block, std::uint32_t site, RaceDetector& races,
                                   ShapeCache& shapes) {
  const AccessShape* lasting = shapes.adopt(site, *entry.shape);
  if ((entry.hearers & kRaces) == 0) return;
  const AccessSite& from = shapes.sites()[site];
  if (lasting != nullptr && entry.kind == AccessKind::Load && !from.is_atomic() &&
      races.puts_off(*entry.region, false, *lasting, entry.offset, site, 0, entry.warp))
    return;
  const AccessShape& shape = lasting != nullptr ? *lasting : *entry.shape;
  std::array<Address, kWarpSize> addresses;
  shape.spread(entry.region->base + entry.offset, addresses);
  AccessEvent event{{block, 0, entry.warp, from.site, shape.mask()}};
  event.kind = entry.kind;
  event.ordering = from.ordering;
  event.scope = from.scope;
  event.changed = entry.lanes;
  event.size = shape.size();
  event.region = entry.region;
  event.addresses = addresses.data();
  races.on_access({event, shape, site, entry.offset, lasting != nullptr}, false);
}

void GlobalLog::tell(RaceDetector& races, ShapeCache& shapes, std::span<const std::uint32_t> sites) const {
  for (std::size_t nth = 0; nth < blocks_.size(); ++nth) {
    races.on_block_begin(blocks_[nth], 0);
    for (const Entry& entry : entries_of(nth)) {
      if (entry.type == Type::Access) {
        tell_access(entry, blocks_[nth], sites[entry.site], races, shapes);
      } else if (entry.type == Type::Barrier) {
        races.on_barrier(0);
      } else {
        races.on_warp_sync({.block = blocks_[nth], .warp = entry.warp, .mask = entry.lanes});
      }
    }
    races.on_block_end(0);
  }
}

void GlobalLog::tell(BufferTracker& buffers) const {
  for (std::size_t nth = 0; nth < blocks_.size(); ++nth) {
    for (const Entry& entry : entries_of(nth)) {
      if ((entry.hearers & kBuffers) != 0)
        buffers.on_access(blocks_[nth], entry.kind, *entry.region, *entry.shape, entry.offset);
    }
  }
  buffers.settle();
}

void GlobalLog::clear() {
  entries_.clear();
  blocks_.clear();
  starts_.clear();
  copies_.clear();
}

}  // namespace wg::analysis
