#include "engine/sim/ops/transfer.hpp"

#include <utility>

#include "engine/sim/cores/claims.hpp"
#include "engine/sim/exec/access.hpp"
#include "engine/sim/ops/rows.hpp"

namespace wg::sim {
namespace {

template <bool Store>
[[gnu::noinline]] void transfer_slowly(Warp& warp, const Op& op, LaneMask lanes) {
  Access access(warp, op, Store ? AccessKind::Store : AccessKind::Load, lanes);
  Store ? store_slowly(warp, op, access) : load_slowly(warp, op, access);
}

template <class A, unsigned Size, bool Store>
void transfer(Warp& warp, const Op& op) {
  const LaneMask left = Transfer<A, Size, Store>(warp, op, warp.block.windows[op.cache]).run(warp.active);
  if (left != 0) [[unlikely]]
    transfer_slowly<Store>(warp, op, left);
}

/// In the space of the window's storage. A load may overwrite its own address, so this comes first.
template <class A>
void copy_addresses(const Warp& warp, const Op& op, const Window& window, Addresses& own) {
  const A* addresses = warp.lanes<A>(op.a);
  const auto to_own = static_cast<A>(op.immediate - window.base + window.storage->region.base);
  WG_LANES_ARE_INDEPENDENT
  for (unsigned lane = 0; lane < kWarpSize; ++lane) own[lane] = static_cast<A>(addresses[lane] + to_own);
}

template <class A, unsigned Size, bool Store>
void transfer_checked(Warp& warp, const Op& op) {
  const Window& window = warp.block.windows[op.cache];
  if (window.storage == nullptr) return transfer_slowly<Store>(warp, op, warp.active);
  if (!warp.taints.empty()) [[unlikely]]
    Store ? Taints::use(warp, op.sources[0], op.site) : warp.taints.begin_load(warp, op);
  Access access(op.site, Store ? AccessKind::Store : AccessKind::Load, op.modifiers.space, Size, warp.active);
  copy_addresses<A>(warp, op, window, access.addresses);
  using enum AccessEvent::Pattern;
  AccessEvent::Pattern pattern = pattern_of<A>(warp.lanes<A>(op.a), Size);
  const bool contiguous = pattern == Contiguous || pattern == ContiguousRows;
  if (pattern >= UniformRows && warp.active != kAllLanes) pattern = Unknown;
  Storage& storage = *window.storage;
  if (Changes* changes = warp.block.grid.changes;
      Store ? changes && storage.region.space == ptx::Space::Global : storage.claimed != nullptr)
    changes->claim(storage, access.kind, access.addresses.data(), warp.active, Size);
  const Transfer<A, Size, Store> transfer(warp, op, window);
  const LaneMask left =
      Store ? transfer.run_comparing(warp.active, contiguous, access.changed) : transfer.run(warp.active);
  if (left == 0) return finish_quick_access(warp, op, access, storage, pattern);
  for (Address& address : access.addresses) address += window.base - storage.region.base;
  access.local_array = op.local_array;
  Store ? store_slowly(warp, op, access) : load_slowly(warp, op, access);
}

[[gnu::noinline]] void prepare_load(Warp& warp, const Op& op, Storage& storage) {
  if (!warp.taints.empty()) warp.taints.begin_load(warp, op);
  if (storage.claimed == nullptr) return;
  const Access access(warp, op, AccessKind::Load, kAllLanes);
  warp.block.grid.changes->claim(storage, access.kind, access.addresses.data(), kAllLanes, access.size);
}

/// False, with nothing done, unless all the rows rise by `Step` and are inside the window.
template <class A, unsigned Size, unsigned Step>
bool load_in_rows(Warp& warp, const Op& op, const Window& window) {
  const AccessEvent::Pattern pattern = pattern_for_step<A>(warp.lanes<A>(op.a), Step);
  if (pattern == AccessEvent::Pattern::Unknown) return false;
  alignas(32) Addresses addresses;
  copy_addresses<A>(warp, op, window, addresses);
  if (!Transfer<A, Size, false>(warp, op, window).template load_rows<Step>()) return false;
  announce_load(warp, op, *window.storage, addresses, pattern);
  return true;
}

/// Most loads are by a whole warp, in rows, and have nothing to check but their bounds. The others go to `inner`.
template <class A, unsigned Size>
void load_usually(Warp& warp, const Op& op) {
  const Window& window = warp.block.windows[op.cache];
  Storage* storage = window.storage;
  if (storage == nullptr || warp.active != kAllLanes || !storage->definedness.all_defined() ||
      warp.budget.is_watching() ||
      (storage->region.space != ptx::Space::Global && storage->region.space != ptx::Space::Shared))
    return op.inner(warp, op);
  if (!warp.taints.empty() || storage->claimed != nullptr) [[unlikely]]
    prepare_load(warp, op, *storage);
  const A* addresses = warp.lanes<A>(op.a);
  if (!(addresses[0] == addresses[1] ? load_in_rows<A, Size, 0>(warp, op, window)
                                     : load_in_rows<A, Size, Size>(warp, op, window)))
    op.inner(warp, op);
}

template <bool Store>
void transfer_generally(Warp& warp, const Op& op) {
  transfer_slowly<Store>(warp, op, warp.active);
}

template <class A, unsigned Size, bool Store>
Handlers of_size(bool checked) {
  return checked ? vectorized<transfer_checked<A, Size, Store>>() : vectorized<transfer<A, Size, Store>>();
}

template <class A, bool Store>
Handlers handlers_for(unsigned size, bool checked) {
  switch (size) {
    case 1:
      return of_size<A, 1, Store>(checked);
    case 2:
      return of_size<A, 2, Store>(checked);
    case 4:
      return of_size<A, 4, Store>(checked);
    case 8:
      return of_size<A, 8, Store>(checked);
    case 16:
      return of_size<A, 16, Store>(checked);
    default:
      return transfer_generally<Store>;
  }
}

template <class A>
Handlers usual_load_of(unsigned size) {
  return size == 4    ? vectorized<load_usually<A, 4>>()
         : size == 8  ? vectorized<load_usually<A, 8>>()
         : size == 16 ? vectorized<load_usually<A, 16>>()
         : size == 2  ? vectorized<load_usually<A, 2>>()
                      : vectorized<load_usually<A, 1>>();
}

}  // namespace

void take_shortcut(Op& op, unsigned size, const DecodeOptions& options) {
  if (!options.checked || size == 0 || size > 16) return;
  const Handlers usual = op.sources[0].width == Width::Word ? usual_load_of<u32>(size) : usual_load_of<u64>(size);
  op.inner = std::exchange(op.run, options.wide_vectors ? usual.wide : usual.narrow);
}

Handlers load_handlers(Width address, unsigned size, bool checked) {
  return address == Width::Word ? handlers_for<u32, false>(size, checked) : handlers_for<u64, false>(size, checked);
}

Handlers store_handlers(Width address, unsigned size, bool checked) {
  return address == Width::Word ? handlers_for<u32, true>(size, checked) : handlers_for<u64, true>(size, checked);
}

}  // namespace wg::sim
