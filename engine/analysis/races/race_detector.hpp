#pragma once

#include <cstdint>
#include <vector>

#include "engine/analysis/races/async_races.hpp"
#include "engine/analysis/races/happens_before.hpp"
#include "engine/analysis/races/launch_footprint.hpp"
#include "engine/analysis/races/race_report.hpp"
#include "engine/analysis/races/shadow.hpp"
#include "engine/analysis/region_table.hpp"

namespace wg::analysis {

/// Finds races in shared and global memory by happens-before, so that no verdict depends on a lucky schedule.
///
/// Most reads are of memory that their block is not writing. Those only go on a list: a barrier drops shared memory's,
/// the block's end enters global memory's in the cells that are still empty, and a write enters them in full.
class RaceDetector {
 public:
  /// `blocks` is the grid's, or 0 for a detector that hears of shared memory alone.
  RaceDetector(const LaunchContext& context, const std::vector<AccessSite>& sites, std::uint64_t blocks);

  void on_block_begin(std::uint64_t block, std::uint32_t slot);
  void on_block_end(std::uint32_t slot);
  void on_access(const Access& access) { on_access(access, access.event.region->space == ptx::Space::Shared); }
  [[gnu::always_inline]] void on_access(const Access& access, bool is_shared) {
    const AccessEvent& event = access.event;
    if (is_shared) async_.on_shared_access(event);
    const bool is_plain_read = event.kind == AccessKind::Load && event.ordering < Ordering::Relaxed;
    if (!is_plain_read || !access.shape_lasts ||
        !puts_off(*event.region, is_shared, access.shape, access.offset, access.site, event.slot, event.warp))
      check(access);
  }
  /// Does what on_access would for a plain read with a shape that lasts, if that is only to put it off.
  bool puts_off(const Region& region, bool is_shared, const AccessShape& shape, std::uint64_t offset,
                std::uint32_t site, std::uint32_t slot, std::uint32_t warp);
  void on_barrier(std::uint32_t slot);
  void on_warp_sync(const WarpEvent& event) { order_.on_warp_sync(event); }
  void on_fence(const FenceEvent& event) { order_.on_fence(event); }
  void on_phase(const PhaseEvent& event) {
    async_.on_phase(event);
    order_.on_phase(event);
  }
  void on_async(const AsyncEvent& event) { async_.on_async(event); }
  /// What follows must be ordered after the landing too, so it counts as an access of its own.
  void on_landing(const Access& access) {
    async_.on_landing(access.event);
    check(access);
  }
  /// Blocks that end after this were cut short.
  void on_launch_end() { async_.forget_visits(); }
  void on_blocks_skipped();
  /// The races of later blocks.
  void merge(const RaceDetector& other) { report_.merge(other.report_); }

  void describe(std::vector<Finding>& findings, std::vector<Finding>& hints) const;
  /// As in Totals.
  std::vector<bool> reads_other_blocks() const;
  LaunchFootprint footprint() const;

 private:
  /// Global memory, or one block's shared memory.
  struct Memory {
    explicit Memory(const Shape& shape) : records(shape) {}
    Shadow& shadow_of(const Region& region);
    Shadow& list(const Region& region);
    void restart();

    Records records;
    RegionTable<Shadow> shadows;
    std::vector<Shadow*> unsettled;
    // Cells from `own` on are the running block's, and those of them below `recent` are from before its last barrier.
    Cell own = 0;
    Cell recent = 0;
  };
  struct Slot {
    explicit Slot(const Shape& shape) : shared(shape) {}
    std::uint64_t block = 0;
    Memory shared;
  };
  /// An access on its way through the cells.
  struct Visit {
    const Access& access;
    Memory& memory;
    Shadow& shadow;
  };

  static constexpr std::size_t kMaxPutOffShared = 1 << 15;
  static constexpr std::size_t kMaxPutOffGlobal = 1 << 20;

  void make_room(Memory& memory, std::uint32_t records);
  void check(const Access& access);
  void on_read(const Visit& visit, const Shadow::Read& read);
  void on_write(const Visit& visit, const Shadow::Read& write);
  void clear_shared(Memory& shared);
  void settle_global(std::uint32_t slot, bool is_last_word);
  void enter_put_off(Memory& memory, Shadow& shadow, std::uint32_t slot);
  void fill_empty_cells(Shadow& shadow, std::uint64_t block);
  void remember(Memory& memory, Shadow& shadow, Shadow::Layer layer, std::uint32_t slot, const Shadow::Read& read);

  void check_read(const Visit& visit);
  void check_write(const Visit& visit);
  void check_against(const Visit& visit, Shadow::Layer layer);
  void judge(const Visit& visit, Cell cell, unsigned element);
  void check_own_lanes(const Access& access);
  void note_other_blocks_atomics(const Visit& visit);

  const LaunchContext& context_;
  const std::vector<AccessSite>& sites_;
  HappensBefore order_;
  AsyncRaces async_{context_, order_};
  /// Other blocks reach a block's shared memory then, so its barriers do not end what is remembered of that.
  const bool has_clusters_ = context_.shape.cluster.count() > 1;
  Memory global_;
  std::vector<Slot> slots_;
  std::uint32_t alive_ = 0;
  std::uint32_t running_ = 0;    ///< The slot of the block that began last.
  bool is_interleaved_ = false;  ///< Blocks have been alive together, so a cell's number no longer tells its block.
  bool has_forgotten_ = false;
  std::vector<bool> reads_other_blocks_;
  RaceReport report_;
};

[[gnu::always_inline]] inline bool RaceDetector::puts_off(const Region& region, bool is_shared,
                                                          const AccessShape& shape, std::uint64_t offset,
                                                          std::uint32_t site, std::uint32_t slot, std::uint32_t warp) {
  Shadow* shadow = (is_shared ? slots_[slot].shared : global_).shadows.find(region.id);
  if (shadow == nullptr || !shadow->is_listed || shadow->region.base != region.base || !shadow->fits(shape, offset) ||
      (is_shared ? shadow->is_written || has_clusters_ : shadow->has_writes || is_interleaved_) ||
      shadow->put_off.size() + 1 == (is_shared ? kMaxPutOffShared : kMaxPutOffGlobal))
    return false;
  shadow->put_off.emplace_back(&shape, offset, site, order_.now(slot), warp);
  return true;
}

}  // namespace wg::analysis
