#pragma once

#include <array>
#include <bit>

#include "engine/sim/exec/warp.hpp"

namespace wg::sim {

using Addresses = std::array<Address, kWarpSize>;

/// Lanes of one access that reach the same storage.
struct LanesInStorage {
  Storage* storage = nullptr;
  LaneMask lanes = 0;
  Address shift = 0;      ///< A generic address less this is one in the storage's own space.
  Block* peer = nullptr;  ///< Whose shared memory it is, if not the block's own.
};

/// One instruction's access to memory, by the lanes of `left`.
struct Access {
  Site site;  ///< As in the op.
  AccessKind kind = AccessKind::Load;
  ptx::Space space = ptx::Space::Generic;
  std::uint32_t size = 0;
  std::uint32_t alignment = 0;
  LaneMask left = 0;
  LaneMask changed = 0;                          ///< Of a store, as in AccessEvent.
  const ptx::LocalArray* local_array = nullptr;  ///< As in the op.
  bool is_sum = false;                           ///< An atomic whose result nothing reads.
  alignas(
      32) Addresses addresses;  ///< `next` turns those of the lanes it returns into addresses in their storage's space.

  /// With the addresses of `op`: its first source, plus its immediate.
  Access(const Warp& warp, const Op& op, AccessKind what, LaneMask lanes);
  Access(Site where, AccessKind what, ptx::Space in, std::uint32_t bytes, LaneMask lanes)
      : site(where), kind(what), space(in), size(bytes), alignment(bytes), left(lanes) {}

  /// The next storage that some lanes reach, until there is none. Lanes that fault are reported and left out.
  std::optional<LanesInStorage> next(Warp& warp);
  std::byte* bytes(const LanesInStorage& part, unsigned lane) const {
    return part.storage->bytes + part.storage->offset_of(addresses[lane], lane);
  }
  AccessEvent event(const Warp& warp, const LanesInStorage& part);

 private:
  struct Bounds {
    Address base = 0;
    std::uint64_t size = 0;
  };
  /// The storage's region, or the part of it that is the local array.
  Bounds bounds_in(const Storage& storage) const;
  /// Gives `part` those of `left` that lie within the bounds, and are aligned.
  void take_lanes_in(Storage& storage, LanesInStorage& part);
  void note_global(Grid& grid, const LanesInStorage& part) const;
  void report(Warp& warp, const Storage* storage, ptx::Space in, unsigned lane, Address address) const;

  bool announced_ = false;
};

/// Tells the observers that care about the event's space.
void announce(const Warp& warp, const AccessEvent& event);

/// The same for a whole warp's plain load from global or shared memory.
[[gnu::always_inline]] inline void announce_load(const Warp& warp, const Op& op, const Storage& storage,
                                                 const Addresses& addresses, AccessEvent::Pattern pattern) {
  AccessEvent event{warp.event(op.site, kAllLanes)};
  event.pattern = pattern;
  event.may_go_unused = op.modifiers.may_go_unused;
  event.size = op.modifiers.size;
  event.region = &storage.region;
  event.addresses = addresses.data();
  event.region_bytes = storage.bytes;
  warp.block.observers.notify<&Observer::on_access>(Observer::kAccesses, event);
}

/// What a checked ld or st has left to do once it has moved its bytes, all within one storage.
void finish_quick_access(Warp& warp, const Op& op, Access& access, Storage& storage, AccessEvent::Pattern pattern);

/// ld and st for any lanes, addresses and spaces, with every check.
void load_slowly(Warp& warp, const Op& op, Access& access);
void store_slowly(Warp& warp, const Op& op, Access& access);

}  // namespace wg::sim
