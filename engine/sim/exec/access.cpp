#include "engine/sim/exec/access.hpp"

#include <atomic>
#include <cstring>

#include "engine/sim/cores/claims.hpp"
#include "engine/sim/cores/uses.hpp"

namespace wg::sim {
namespace {

using ptx::Space;

/// An ordered access is a real atomic one, because the workers of a fast launch wait for each other through them.
template <class T>
T read(std::byte* from, bool ordered) {
  if (ordered) return std::atomic_ref(*reinterpret_cast<T*>(from)).load();
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class T>
void write(std::byte* to, T value, bool ordered) {
  if (ordered) return std::atomic_ref(*reinterpret_cast<T*>(to)).store(value);
  std::memcpy(to, &value, sizeof value);
}

/// Calls `move` with the type of each piece of an access in memory, and in a register.
template <class Move>
void with_piece_types(unsigned size, Move&& move) {
  if (size >= 8) return move(std::uint64_t{}, std::uint64_t{});
  if (size == 4) return move(std::uint32_t{}, std::uint32_t{});
  if (size == 2) return move(std::uint16_t{}, std::uint32_t{});
  return move(std::uint8_t{}, std::uint32_t{});
}

/// Like Access::bytes, with copies of all that a store through its result would make the compiler read again.
auto places_of(const Access& access, const LanesInStorage& part) {
  const Storage& storage = *part.storage;
  return [addresses = access.addresses.data(), bytes = storage.bytes, base = storage.region.base,
          stride = storage.lane_stride](unsigned lane) { return bytes + (lane * stride + (addresses[lane] - base)); };
}

bool are_all_equal(const Addresses& addresses) {
  Address differences = 0;
  for (const Address address : addresses) differences |= address ^ addresses[0];
  return differences == 0;
}

void remember(Warp& warp, const Op& op, const LanesInStorage& part) {
  Storage& storage = *part.storage;
  if (part.peer != nullptr || storage.lane_stride != 0 || storage.original ||
      storage.region.kind == AllocationKind::Heap)
    return;
  warp.block.windows[op.cache] = {storage.region.base + part.shift, storage.region.size, storage.bytes, &storage};
}

void announce_move(Warp& warp, const Op& op, Access& access, const LanesInStorage& part,
                   AccessEvent::Pattern pattern = AccessEvent::Pattern::Unknown) {
  if (warp.budget.is_watching() && part.storage->region.space == Space::Global) [[unlikely]]
    warp.budget.note(op.cache, access.addresses[std::countr_zero(part.lanes)]);
  if (!warp.block.observers.want(Observer::kAccesses | Observer::kPrivateAccesses)) return;
  AccessEvent event = access.event(warp, part);
  event.pattern = pattern;
  event.ordering = op.modifiers.ordering;
  event.scope = op.modifiers.scope;
  event.may_go_unused = op.modifiers.may_go_unused;
  announce(warp, event);
}

}  // namespace

Access::Access(const Warp& warp, const Op& op, AccessKind what, LaneMask lanes)
    : Access(op.site, what, op.modifiers.space, op.modifiers.size, lanes) {
  local_array = op.local_array;
  if (op.sources[0].width == Width::Wide) {
    const auto* base = warp.lanes<std::uint64_t>(op.a);
    for (unsigned lane = 0; lane < kWarpSize; ++lane) addresses[lane] = base[lane] + op.immediate;
  } else {
    const auto* base = warp.lanes<std::uint32_t>(op.a);
    const auto offset = static_cast<std::uint32_t>(op.immediate);
    for (unsigned lane = 0; lane < kWarpSize; ++lane) addresses[lane] = base[lane] + offset;
  }
}

Access::Bounds Access::bounds_in(const Storage& storage) const {
  const Region& region = storage.region;
  if (local_array == nullptr || region.space != Space::Local) return {region.base, region.size};
  return {region.base + local_array->offset, local_array->size};
}

void Access::take_lanes_in(Storage& storage, LanesInStorage& part) {
  const Bounds bounds = bounds_in(storage);
  const auto takes = [&](Address own) {
    const std::uint64_t offset = own - bounds.base;
    if (offset >= bounds.size || size > bounds.size - offset || (own & (alignment - 1)) != 0) return false;
    storage.fetch(own - storage.region.base, size);
    return true;
  };
  // A local variable or a parameter has one address for all the lanes.
  if (const Address own = addresses[0] - part.shift; storage.lane_stride != 0 && are_all_equal(addresses)) {
    if (!takes(own)) return;
    part.lanes = left;
    return addresses.fill(own);
  }
  for (const unsigned lane : Lanes{left}) {
    if (!takes(addresses[lane] - part.shift)) continue;
    part.lanes |= lane_bit(lane);
    addresses[lane] -= part.shift;
  }
}

std::optional<LanesInStorage> Access::next(Warp& warp) {
  while (left != 0) {
    const unsigned first = std::countr_zero(left);
    LanesInStorage part;
    Space in = space;
    if (const Address upper = addresses[first] >> 32 << 32; space == Space::Generic) {
      in = upper == kGenericShared ? Space::Shared : upper == kGenericLocal ? Space::Local : Space::Global;
      if (in != Space::Global) part.shift = upper;
    }
    if (in == Space::Shared) part.peer = warp.block.peer_at(addresses[first] - part.shift);
    if (part.peer != nullptr) part.shift += Address{part.peer->rank + 1} << kRankShift;
    const Address address = addresses[first] - part.shift;
    Storage* storage = in == Space::Shared ? (part.peer != nullptr ? *part.peer : warp.block).shared_near(address)
                       : in == Space::Local || in == Space::Param ? warp.local_near(address)
                                                                  : warp.block.grid.memory.nearest(address);
    const bool read_only =
        storage != nullptr && (storage->region.space == Space::Const || storage == &warp.block.grid.arguments);
    if (storage != nullptr && !storage->freed && !(read_only && kind != AccessKind::Load)) {
      take_lanes_in(*storage, part);
    }
    if ((part.lanes & lane_bit(first)) == 0) report(warp, storage, in, first, address);
    left &= ~(part.lanes | lane_bit(first));
    part.storage = storage;
    if (part.lanes == 0) continue;
    if (storage->region.space == Space::Global) note_global(warp.block.grid, part);
    return part;
  }
  return std::nullopt;
}

void Access::note_global(Grid& grid, const LanesInStorage& part) const {
  Storage& storage = *part.storage;
  if (grid.uses != nullptr) {
    const unsigned store = size < 4 ? Uses::kStore | Uses::kNarrow : Uses::kStore;
    grid.uses->note(storage, static_cast<std::uint8_t>(kind == AccessKind::Load ? unsigned{Uses::kLoad}
                                                       : is_sum                 ? unsigned{Uses::kSum}
                                                                                : store));
  }
  if (grid.changes != nullptr && !(is_sum && storage.claimed != nullptr && storage.claimed->only_sums()))
    grid.changes->claim(storage, kind, addresses.data(), part.lanes, size);
}

void Access::report(Warp& warp, const Storage* storage, Space in, unsigned lane, Address address) const {
  Fault fault{.site = warp.frame->site_of(site), .access = kind, .space = in, .address = address, .size = size};
  if (storage != nullptr) {
    fault.region = region_of(storage->region, local_array);
    fault.space = storage->region.space;
    if (storage->freed) {
      fault.kind = Fault::Kind::UseAfterFree;
    } else if (storage->holds(address, size) && (address & (alignment - 1)) != 0) {
      fault.kind = Fault::Kind::Misaligned;
      fault.alignment = alignment;
    }
  } else if (in == Space::Global && is_host_memory(address)) {
    fault.kind = Fault::Kind::HostPointer;
  }
  warp.report(std::move(fault), lane_bit(lane));
}

AccessEvent Access::event(const Warp& warp, const LanesInStorage& part) {
  AccessEvent event{warp.event(site, part.lanes)};
  event.kind = kind;
  event.continues = std::exchange(announced_, true);
  event.size = size;
  event.changed = changed & part.lanes;
  event.region = &part.storage->region;
  event.addresses = addresses.data();
  event.region_bytes = part.storage->bytes;
  event.lane_stride = part.storage->lane_stride;
  if (part.peer != nullptr) event.peer = part.peer->as_peer_of(warp.block);
  return event;
}

void announce(const Warp& warp, const AccessEvent& event) {
  const Space space = event.region->space;
  if (space == Space::Param) return;
  const bool is_private = space == Space::Local || space == Space::Const;
  warp.block.observers.notify<&Observer::on_access>(is_private ? Observer::kPrivateAccesses : Observer::kAccesses,
                                                    event);
}

void finish_quick_access(Warp& warp, const Op& op, Access& access, Storage& storage, AccessEvent::Pattern pattern) {
  const bool is_store = access.kind == AccessKind::Store;
  if (Definedness& marks = storage.definedness; !marks.all_defined()) {
    // The lanes that lie side by side with the first of each piece.
    using enum AccessEvent::Pattern;
    const unsigned together = access.left != kAllLanes    ? 1
                              : pattern == Contiguous     ? kWarpSize
                              : pattern == ContiguousRows ? 8
                                                          : 1;
    const std::uint64_t size = std::uint64_t{access.size} * together;
    for (const unsigned lane : Lanes{together == kWarpSize ? 1 : together == 8 ? 0x01010101 : access.left}) {
      const std::uint64_t offset = access.addresses[lane] - storage.region.base;
      if (is_store) marks.define(offset, size);
      if (is_store || marks.defined(offset, size)) continue;
      warp.taints.load(warp, op, access.left, storage, access.addresses.data());
      break;
    }
  }
  if (is_store && !warp.taints.empty()) Taints::store(warp, op, access.left, storage, access.addresses.data());
  warp.block.changes += access.changed != 0;
  announce_move(warp, op, access, {&storage, access.left}, pattern);
}

void load_slowly(Warp& warp, const Op& op, Access& access) {
  const bool ordered = op.modifiers.ordering != Ordering::Plain;
  if (ordered) warp.loops.note_poll(access.addresses[std::countr_zero(access.left)], 1);
  if (!warp.taints.empty()) warp.taints.begin_load(warp, op);
  LaneMask faulted = access.left;
  while (const auto part = access.next(warp)) {
    faulted &= ~part->lanes;
    const auto place_of = places_of(access, *part);
    with_piece_types(access.size, [&]<class T, class Cell>(T, Cell) {
      for (std::size_t piece = 0; piece < op.results.size(); ++piece) {
        Cell* cells = warp.lanes<Cell>(op.results[piece].slot);
        for (const unsigned lane : Lanes{part->lanes}) cells[lane] = read<T>(place_of(lane) + 8 * piece, ordered);
      }
    });
    remember(warp, op, *part);
    if (!warp.block.grid.checked) continue;
    if (!part->storage->definedness.all_defined())
      warp.taints.load(warp, op, part->lanes, *part->storage, access.addresses.data());
    announce_move(warp, op, access, *part);
  }
  for (const unsigned lane : Lanes{faulted}) {
    for (const Value value : op.results) warp.set(value, lane, 0);
  }
}

void store_slowly(Warp& warp, const Op& op, Access& access) {
  const bool ordered = op.modifiers.ordering != Ordering::Plain;
  if (!warp.taints.empty()) Taints::use(warp, op.sources[0], op.site);
  while (const auto part = access.next(warp)) {
    Storage& storage = *part->storage;
    // Locals are rewritten with the same values on every turn of an as-written loop, and that is no progress.
    LaneMask changed = 0;
    const auto place_of = places_of(access, *part);
    with_piece_types(access.size, [&]<class T, class Cell>(T, Cell) {
      for (std::size_t piece = 0; piece + 1 < op.sources.size(); ++piece) {
        const Cell* cells = warp.lanes<Cell>(op.sources[piece + 1].slot);
        for (const unsigned lane : Lanes{part->lanes}) {
          std::byte* to = place_of(lane) + 8 * piece;
          changed |= LaneMask{read<T>(to, ordered) != static_cast<T>(cells[lane])} << lane;
          write(to, static_cast<T>(cells[lane]), ordered);
        }
      }
    });
    access.changed |= changed;
    if (changed && storage.region.space != Space::Param) ++warp.block.changes;
    if (changed && ordered) warp.block.note_progress();
    remember(warp, op, *part);
    if (!warp.block.grid.checked) continue;
    for (const unsigned lane : Lanes{storage.definedness.all_defined() ? 0 : part->lanes})
      storage.definedness.define(storage.offset_of(access.addresses[lane], lane), access.size);
    if (!warp.taints.empty()) Taints::store(warp, op, part->lanes, storage, access.addresses.data());
    announce_move(warp, op, access, *part);
  }
}

}  // namespace wg::sim
