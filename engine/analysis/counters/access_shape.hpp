#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "engine/trace/counting.hpp"
#include "engine/trace/events.hpp"

namespace wg::analysis {

/// The banks serve each matrix of an ldmatrix by itself, as they would a store of its rows.
constexpr AccessKind kind_at_banks(AccessKind kind, Mover mover) {
  return mover == Mover::MatrixRows ? AccessKind::Store : kind;
}

/// How a warp's addresses lie relative to each other. An instruction mostly keeps one shape while its base moves, so
/// the addresses are sorted and grouped once, and the analyses work on a few spans where there are 32 lanes.
class AccessShape {
 public:
  /// Elements side by side, each of which the same number of lanes asks for.
  struct Span {
    std::uint64_t offset = 0;  ///< From the lowest address.
    std::uint8_t first = 0;    ///< Its first element, among the shape's different elements by address.
    std::uint8_t elements = 0;
    std::uint8_t lanes_each = 0;
  };

  void assign(const AccessEvent& event);
  bool matches(const AccessEvent& event) const;

  Address lowest(const AccessEvent& event) const { return event.addresses[anchor_] - anchor_offset_; }
  /// Gives the active lanes their addresses.
  void spread(Address lowest, std::array<Address, kWarpSize>& addresses) const {
    const Address anchor = lowest + anchor_offset_;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) addresses[lane] = anchor + from_anchor_[lane];
  }
  std::uint64_t hash() const { return hash_; }
  LaneMask mask() const { return mask_; }
  /// From the lowest address to the end of the highest element.
  std::uint64_t extent() const { return extent_; }
  std::uint32_t size() const { return size_; }
  unsigned lanes() const { return lanes_; }
  unsigned elements() const { return elements_; }
  std::span<const Span> spans() const { return {spans_.data(), span_count_}; }
  /// The lowest and highest lane that ask for an element.
  unsigned first_lane(unsigned element) const { return first_lane_[element]; }
  unsigned last_lane(unsigned element) const { return last_lane_[element]; }
  /// The lanes that ask for the same element as a lower lane.
  LaneMask repeaters() const { return repeaters_; }

  GlobalTraffic traffic(Address lowest) const {
    Transfers& known = transfers_[lowest % kLineBytes];
    if (known.sectors == 0) known = count_transfers(lowest);
    return {known.sectors, known.lines};
  }
  struct Wavefronts {
    std::uint8_t actual = 0;
    std::uint8_t ideal = 0;
  };
  Wavefronts wavefronts(const AccessEvent& event) const {
    Wavefronts& known =
        wavefronts_[kind_at_banks(event.kind, event.mover) == AccessKind::Load][event.addresses[anchor_] % kBankBytes];
    if (known.actual == 0) known = count_wavefronts(event);
    return known;
  }

 private:
  friend class ShapeCache;
  struct Transfers {
    std::uint8_t sectors = 0;
    std::uint8_t lines = 0;
  };
  Transfers count_transfers(Address lowest) const;
  static Wavefronts count_wavefronts(const AccessEvent& event);

  LaneMask mask_ = 0;
  std::uint32_t size_ = 0;
  AccessEvent::Pattern pattern_ = AccessEvent::Pattern::Unknown;
  AccessEvent::Pattern row_pattern_ = AccessEvent::Pattern::Unknown;
  std::uint8_t anchor_ = 0;  ///< The lowest active lane.
  std::uint8_t lanes_ = 0;
  std::uint8_t elements_ = 0;
  std::uint8_t span_count_ = 0;
  LaneMask repeaters_ = 0;
  std::uint64_t anchor_offset_ = 0;
  std::uint64_t extent_ = 0;
  std::uint64_t hash_ = 0;
  mutable const AccessShape* twin_ = nullptr;  ///< In the cache that has adopted it.
  /// Moving by whole words only rotates the banks, so these depend on the kind and the position within a word.
  mutable std::array<std::array<Wavefronts, kBankBytes>, 2> wavefronts_{};
  mutable std::array<Transfers, kLineBytes> transfers_{};  ///< By the lowest address's position in its line.
  std::array<Span, kWarpSize> spans_{};
  std::array<std::uint8_t, kWarpSize> first_lane_{};
  std::array<std::uint8_t, kWarpSize> last_lane_{};
  std::array<std::uint64_t, kWarpSize> from_anchor_{};
  std::array<std::uint64_t, kWarpSize> active_{};  ///< All ones or zero, so that comparing needs no branch.
};

/// An event with what all the analyses want to know about it.
struct Access {
  const AccessEvent& event;
  const AccessShape& shape;
  std::uint32_t site = 0;    ///< Index into ShapeCache::sites.
  std::uint64_t offset = 0;  ///< Of the lowest address, in the region.
  bool shape_lasts = false;  ///< The shape stays valid after this event.
};

/// An instruction as reached from one source line.
struct AccessSite {
  Site site;
  AccessKind kind = AccessKind::Load;
  Ordering ordering = Ordering::Plain;
  Scope scope = Scope::Device;

  bool is_atomic() const { return ordering >= Ordering::Relaxed; }
};

class ShapeCache {
 public:
  explicit ShapeCache(std::size_t instructions) : first_site_(instructions, kNone) {}

  Access resolve(const AccessEvent& event) { return resolve(event, event.region->space == ptx::Space::Shared); }
  [[gnu::always_inline]] Access resolve(const AccessEvent& event, bool is_shared) {
    std::uint32_t site = first_site_[event.site.instruction];
    if (site == kNone || entries_[site].line != event.site.line || entries_[site].kind != event.kind) [[unlikely]]
      site = find_site({event.site, event.kind, event.ordering, event.scope});
    const AccessShape* shape = entries_[site].uses[is_shared].latest;
    if (!shape->matches(event)) [[unlikely]]
      shape = find_shape(pools_[is_shared], entries_[site].uses[is_shared], event);
    return {event, *shape, site, shape->lowest(event) - event.region->base, shape != &scratch_};
  }
  const std::vector<AccessSite>& sites() const { return sites_; }

  /// The numbers here of another cache's sites.
  std::vector<std::uint32_t> adopt_sites(const ShapeCache& other);
  /// What `resolve` would give for a global access with another cache's shape. Null if that would not last.
  const AccessShape* adopt(std::uint32_t site, const AccessShape& shape) {
    return shape.twin_ != nullptr ? shape.twin_ : shape.twin_ = find_twin(pools_[0], entries_[site].uses[0], shape);
  }

 private:
  static constexpr std::uint32_t kNone = UINT32_MAX;
  /// Shared memory has its own, so that global memory's is the same whether or not forks have seen to the other.
  struct Pool {
    std::deque<AccessShape> shapes;
    std::unordered_multimap<std::uint64_t, const AccessShape*> by_hash;
  };
  /// A site's use of a pool.
  struct Use {
    const AccessShape* latest = nullptr;
    std::uint32_t shapes_added = 0;
  };
  struct Entry {
    ptx::LineId line = ptx::kNoLine;
    AccessKind kind = AccessKind::Load;  ///< A copy has two.
    std::uint32_t next = kNone;          ///< Another site of the same instruction.
    std::array<Use, 2> uses;
  };
  std::uint32_t find_site(const AccessSite& wanted);
  const AccessShape* find_shape(Pool& pool, Use& use, const AccessEvent& event);
  static const AccessShape* find_twin(Pool& pool, Use& use, const AccessShape& shape);
  /// Null if there is no room.
  static const AccessShape* keep(Pool& pool, Use& use, const AccessShape& shape);

  std::vector<std::uint32_t> first_site_;  ///< By instruction.
  std::vector<Entry> entries_;             ///< By site.
  std::vector<AccessSite> sites_;
  std::array<Pool, 2> pools_;
  AccessShape scratch_;
  AccessShape none_;
};

/// Keeps shapes that do not last for a while, and then uses their room again.
class ShapeCopies {
 public:
  const AccessShape* of(const Access& access) {
    if (access.shape_lasts) return &access.shape;
    if (used_ == copies_.size()) copies_.push_back(std::make_unique<AccessShape>());
    return &(*copies_[used_++] = access.shape);
  }
  std::size_t size() const { return used_; }
  void clear() { used_ = 0; }

 private:
  std::vector<std::unique_ptr<AccessShape>> copies_;
  std::size_t used_ = 0;
};

[[gnu::always_inline]] inline bool AccessShape::matches(const AccessEvent& event) const {
  if (event.mask != mask_ || event.size != size_) return false;
  const Address anchor = event.addresses[anchor_];
  if (event.pattern >= AccessEvent::Pattern::UniformRows) {
    const auto is_in_place = [&](unsigned lane) { return event.addresses[lane] - anchor == from_anchor_[lane]; };
    return event.pattern == row_pattern_ && is_in_place(8) && is_in_place(16) && is_in_place(24);
  }
  if (event.pattern != AccessEvent::Pattern::Unknown) return event.pattern == pattern_;
  std::uint64_t difference = 0;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    difference |= ((event.addresses[lane] - anchor) ^ from_anchor_[lane]) & active_[lane];
  }
  return difference == 0;
}

}  // namespace wg::analysis
