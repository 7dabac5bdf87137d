#include "engine/sim/exec/access.hpp"
#include "engine/sim/ops/rows.hpp"
#include "engine/sim/ops/transfer.hpp"

// ld and st of shared memory through addresses that never change, whose pattern is worked out once.
namespace wg::sim {
namespace {

/// Addresses whose four rows are each contiguous, or each one address.
struct Plan {
  std::array<u32, kRowsInWarp> rows;  ///< Where each starts, from the lowest.
  u32 lowest;
  u32 length;  ///< From there to the end of the highest; UINT32_MAX if the addresses have no such pattern.
  bool contiguous;
  AccessEvent::Pattern pattern;
};

template <unsigned Size>
void make_plan(Warp& warp, const Op& op) {
  const u32* addresses = warp.lanes<u32>(op.a);
  Plan plan{.lowest = *std::min_element(addresses, addresses + kWarpSize),
            .contiguous = addresses[0] != addresses[1],
            .pattern = pattern_of<u32>(addresses, Size)};
  const u64 length = u64{*std::max_element(addresses, addresses + kWarpSize)} - plan.lowest + Size;
  bool regular = length < UINT32_MAX;
  for (unsigned row = 0; row < plan.rows.size(); ++row) {
    plan.rows[row] = addresses[row * kRow] - plan.lowest;
    regular &= plan.rows[row] % Size == 0 && rises_by<u32>(addresses + row * kRow, plan.contiguous ? Size : 0);
  }
  plan.length = regular ? length : UINT32_MAX;
  std::memcpy(warp.lanes<std::byte>(op.d), &plan, sizeof plan);
}

/// False, with nothing done, unless the plan holds for a whole warp inside the window.
template <unsigned Size, bool Store>
bool follow_plan(Warp& warp, const Op& op, const Plan& plan) {
  const Transfer<u32, Size, Store> transfer(warp, op, warp.block.windows[op.cache]);
  std::byte* lowest = transfer.place_of(plan.lowest, plan.length);
  if (lowest == nullptr || warp.active != kAllLanes || (Store && !plan.contiguous)) return false;
  const auto rows = plan.rows;
  const bool contiguous = Store || plan.contiguous;
#pragma GCC unroll 4
  for (unsigned row = 0; row < rows.size(); ++row) {
    contiguous ? transfer.template copy_row<Size>(row * kRow, lowest + rows[row])
               : transfer.template copy_row<0>(row * kRow, lowest + rows[row]);
  }
  return true;
}

template <unsigned Size, bool Store>
void transfer_planned(Warp& warp, const Op& op) {
  if (!follow_plan<Size, Store>(warp, op, *warp.lanes<Plan>(op.c))) [[unlikely]]
    op.inner(warp, op);
}

/// Only for a load from memory that is all defined, which has nothing to check but its bounds.
template <unsigned Size>
void load_planned_checked(Warp& warp, const Op& op) {
  const Storage* storage = warp.block.windows[op.cache].storage;
  const Plan& plan = *warp.lanes<Plan>(op.c);
  if (storage == nullptr || !storage->definedness.all_defined() || !warp.taints.empty() ||
      !follow_plan<Size, false>(warp, op, plan)) {
    return op.inner(warp, op);
  }
  Addresses addresses;
  const u32* bases = warp.lanes<u32>(op.a);
  const auto offset = static_cast<u32>(op.immediate);
  for (unsigned lane = 0; lane < kWarpSize; ++lane) addresses[lane] = bases[lane] + offset;
  announce_load(warp, op, *storage, addresses, plan.pattern);
}

template <unsigned Size>
Handlers planned_handlers(bool store, bool checked) {
  if (checked) return store ? Handlers{} : vectorized<load_planned_checked<Size>>();
  return store ? vectorized<transfer_planned<Size, true>>() : vectorized<transfer_planned<Size, false>>();
}

}  // namespace

void offer_plan(Op& op, bool store, const DecodeOptions& options) {
  const unsigned size = op.modifiers.size;
  if (op.modifiers.space != ptx::Space::Shared || op.modifiers.ordering != Ordering::Plain || (size != 4 && size != 8))
    return;
  const Handlers planned =
      size == 4 ? planned_handlers<4>(store, options.checked) : planned_handlers<8>(store, options.checked);
  op.planner = size == 4 ? make_plan<4> : make_plan<8>;
  op.planned = options.wide_vectors ? planned.wide : planned.narrow;
  if (op.inner == nullptr) op.inner = op.run;
}

}  // namespace wg::sim
