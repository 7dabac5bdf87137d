#include "engine/analysis/races/race_detector.hpp"

#include <algorithm>
#include <map>

#include "engine/analysis/findings/phrases.hpp"
#include "engine/portable/prefetch.hpp"

// What the detector remembers. How it judges an access against that is in race_checks.cpp.

namespace wg::analysis {
namespace {

constexpr Cell kNever = UINT32_MAX;

}  // namespace

RaceDetector::RaceDetector(const LaunchContext& context, const std::vector<AccessSite>& sites, std::uint64_t blocks)
    : context_(context),
      sites_(sites),
      order_(context.shape),
      global_(context.shape),
      reads_other_blocks_(std::min(blocks, 64 * Totals::kMaxBlocks)) {}

inline Shadow& RaceDetector::Memory::shadow_of(const Region& region) {
  Shadow* known = shadows.find(region.id);
  return known && known->is_listed && known->region.base == region.base ? *known : list(region);
}

Shadow& RaceDetector::Memory::list(const Region& region) {
  Shadow& shadow = shadows.get(region.id, region);
  if (shadow.region.base != region.base || shadow.region.size != region.size) {
    // A block of the device's heap has taken over the id of a freed one.
    const bool is_listed = shadow.is_listed;
    shadow = Shadow(region);
    shadow.is_listed = is_listed;
  }
  if (!shadow.is_listed) unsettled.push_back(&shadow);
  shadow.is_listed = true;
  return shadow;
}

void RaceDetector::Memory::restart() {
  records.restart();
  for (auto& [id, shadow] : shadows) shadow.clear();
  if (own != kNever) own = recent = records.first_cell();
}

void RaceDetector::make_room(Memory& memory, std::uint32_t records) {
  if (memory.records.has_room(records)) return;
  memory.restart();
  has_forgotten_ |= &memory == &global_;
}

void RaceDetector::on_block_begin(std::uint64_t block, std::uint32_t slot) {
  if (alive_++ > 0 && !is_interleaved_) {
    settle_global(running_, false);
    is_interleaved_ = true;
  }
  while (slots_.size() <= slot) slots_.emplace_back(context_.shape);
  slots_[slot].block = block;
  running_ = slot;
  order_.on_block_begin(block, slot);
  async_.on_block_begin(slot);
  clear_shared(slots_[slot].shared);
  global_.own = global_.recent = is_interleaved_ ? kNever : global_.records.next_cell();
}

void RaceDetector::on_block_end(std::uint32_t slot) {
  --alive_;
  async_.on_block_end(slots_[slot].block, slot);
  settle_global(slot, !order_.has_releases());
}

void RaceDetector::on_barrier(std::uint32_t slot) {
  order_.on_barrier(slot);
  if (!has_clusters_) clear_shared(slots_[slot].shared);
  if (!is_interleaved_) global_.recent = global_.records.next_cell();
}

/// The unseen blocks may pass a release on, and so order what has been seen before what will be.
void RaceDetector::on_blocks_skipped() {
  if (order_.has_releases()) global_.restart();
}

void RaceDetector::clear_shared(Memory& shared) {
  for (Shadow* shadow : shared.unsettled) {
    shadow->put_off.clear();
    shadow->put_off_shapes.clear();
    shadow->is_written = shadow->is_listed = false;
  }
  shared.unsettled.clear();
  shared.records.forget();
  make_room(shared, 1 << 20);
  shared.own = shared.recent = has_clusters_ ? kNever : shared.records.first_cell();
}

/// With `is_last_word`, nothing can order the block's reads before another's write, so any one reader is enough.
void RaceDetector::settle_global(std::uint32_t slot, bool is_last_word) {
  for (Shadow* shadow : global_.unsettled) {
    if (is_last_word) {
      fill_empty_cells(*shadow, slots_[slot].block);
    } else {
      enter_put_off(global_, *shadow, slot);
    }
    shadow->is_written = shadow->is_listed = false;
  }
  global_.unsettled.clear();
}

void RaceDetector::enter_put_off(Memory& memory, Shadow& shadow, std::uint32_t slot) {
  for (const Shadow::Read& read : shadow.put_off) {
    make_room(memory, 1);
    remember(memory, shadow, Shadow::kRead, slot, read);
  }
  shadow.put_off.clear();
  shadow.put_off_shapes.clear();
}

void RaceDetector::fill_empty_cells(Shadow& shadow, std::uint64_t block) {
  for (const Shadow::Read& read : shadow.put_off) {
    if (shadow.was_filled(*read.shape, read.offset)) continue;
    make_room(global_, 1);
    shadow.fill(
        {read.shape, read.offset, global_.records.cell_for(block, read.site, read.time) + read.warp * kWarpSize});
  }
  shadow.put_off.clear();
}

/// Enters a read or an atomic in `layer` and the one after it. An access that is ordered before the new one gives way,
/// and otherwise the two kept are as far apart as can be, so that one sync does not cover both and hide a third.
void RaceDetector::remember(Memory& memory, Shadow& shadow, Shadow::Layer layer, std::uint32_t slot,
                            const Shadow::Read& read) {
  Records& records = memory.records;
  const AccessShape& shape = *read.shape;
  const std::uint64_t block = slots_[slot].block;
  const Cell first_cell = records.first_cell();
  const Cell warp = records.cell_for(block, read.site, read.time) + read.warp * kWarpSize;
  const bool others_block_for_good = !is_interleaved_ && !order_.has_releases();
  const auto gives_way = [&](Cell old, Cell cell) {
    return old < first_cell || order_.is_ordered_in_block(records.moment_of(old), slot, cell & records.thread_mask());
  };
  Cell* cells = shadow.make(layer);
  // What is done with a cell depends on what it holds, so scattered ones would come from memory one after another.
  for (const AccessShape::Span& span : shape.spans())
    portable::prefetch(cells + shadow.index_of(read.offset + span.offset));
  const auto keep_second = [&](std::uint64_t index, Cell cell) {
    Cell& second = shadow.make(static_cast<Shadow::Layer>(layer + 1))[index];
    if (!gives_way(second, cell)) {
      const ThreadId kept = records.moment_of(cells[index]).thread;
      const bool is_near_first = kept.block == block && kept.warp() == read.warp;
      const ThreadId other = records.moment_of(second).thread;
      if (is_near_first && (other.block != block || other.warp() != read.warp)) return;
    }
    second = cell;
  };
  shadow.for_each_cell(shape, read.offset, [&](std::uint64_t index, unsigned element) {
    const Cell old = cells[index];
    if (old >= first_cell && old < memory.own && others_block_for_good) return;
    const Cell cell = warp + shape.first_lane(element);
    if (gives_way(old, cell)) {
      cells[index] = cell;
    } else {
      keep_second(index, cell);
    }
    if (shape.last_lane(element) != shape.first_lane(element)) keep_second(index, warp + shape.last_lane(element));
  });
}

void RaceDetector::check(const Access& access) {
  const AccessEvent& event = access.event;
  const bool is_shared = event.region->space == ptx::Space::Shared;
  Memory& memory = is_shared ? slots_[event.peer ? event.peer->slot : event.slot].shared : global_;
  Shadow& shadow = memory.shadow_of(*event.region);
  if (!shadow.fits(access.shape, access.offset)) shadow.fit(access.shape, access.offset);
  const Shadow::Read read(&access.shape, access.offset, access.site, order_.now(event.slot), event.warp);
  const Visit visit{access, memory, shadow};
  if (event.ordering >= Ordering::Relaxed) {
    shadow.has_block_atomics |= is_shared ? has_clusters_ && event.scope == Scope::Block : event.scope < Scope::Device;
    order_.acquire(event);
  }
  event.kind == AccessKind::Load ? on_read(visit, read) : on_write(visit, read);
}

void RaceDetector::on_read(const Visit& visit, const Shadow::Read& read) {
  const auto& [access, memory, shadow] = visit;
  const bool is_shared = &memory != &global_;
  if (is_shared ? shadow.is_written : shadow.has_writes) {
    shadow.make_cells_from_list();
    check_read(visit);
  }
  // Which shapes last differs from fork to fork, so for shared memory nothing may depend on it.
  if (shadow.is_written || (is_shared ? has_clusters_ : is_interleaved_ || !access.shape_lasts)) {
    make_room(memory, 1);
    return remember(memory, shadow, Shadow::kRead, access.event.slot, read);
  }
  shadow.put_off.emplace_back(shadow.put_off_shapes.of(access), read.offset, read.site, read.time, read.warp);
  if (shadow.put_off.size() == (is_shared ? kMaxPutOffShared : kMaxPutOffGlobal))
    enter_put_off(memory, shadow, access.event.slot);
}

void RaceDetector::on_write(const Visit& visit, const Shadow::Read& write) {
  const Access& access = visit.access;
  const AccessEvent& event = access.event;
  Shadow& shadow = visit.shadow;
  if (!shadow.put_off.empty()) enter_put_off(visit.memory, shadow, event.slot);
  make_room(visit.memory, 1);
  shadow.is_written = shadow.has_writes = true;
  const Cell warp = visit.memory.records.cell_for(event.block, access.site, write.time) + event.warp * kWarpSize;
  const bool is_atomic = event.ordering >= Ordering::Relaxed;
  const bool is_first = !is_atomic && &visit.memory == &global_ && access.shape_lasts &&
                        shadow.lists_write({&access.shape, access.offset, warp});
  if (!is_first) shadow.make_cells_from_list();
  check_write(visit);
  if (is_first) return;
  if (is_atomic) {
    remember(visit.memory, shadow, Shadow::kAtomic, event.slot, write);
    return order_.release(event);
  }
  Cell* cells = shadow.make(Shadow::kWrite);
  shadow.for_each_cell(access.shape, access.offset, [&](std::uint64_t index, unsigned element) {
    cells[index] = warp + access.shape.last_lane(element);
  });
}

void RaceDetector::describe(std::vector<Finding>& findings, std::vector<Finding>& hints) const {
  report_.describe(context_, std::ranges::any_of(sites_, &AccessSite::is_atomic), findings, hints);
  async_.describe(findings);
}

std::vector<bool> RaceDetector::reads_other_blocks() const {
  return has_forgotten_ || is_interleaved_ ? std::vector<bool>{} : reads_other_blocks_;
}

LaunchFootprint RaceDetector::footprint() const {
  LaunchFootprint touches;
  for (const auto& [id, shadow] : global_.shadows) {
    if (shadow.region.kind == AllocationKind::Heap) continue;
    std::map<std::pair<AccessKind, ptx::LineId>, ByteSet> sets;
    const auto set_of = [&](Cell cell) -> ByteSet& {
      const AccessSite& site = sites_[global_.records.site_of(cell)];
      return sets[{site.is_atomic() ? AccessKind::Atomic : site.kind, site.site.line}];
    };
    for (const auto& [shape, offset, warp] : shadow.listed()) {
      ByteSet& set = set_of(warp);
      for (const AccessShape::Span& span : shape->spans())
        set.insert({offset + span.offset, offset + span.offset + std::uint64_t{span.elements} * shape->size()});
    }
    for (Shadow::Layer layer : {Shadow::kWrite, Shadow::kRead, Shadow::kAtomic}) {
      const Cell* cells = shadow.find(layer);
      const Cell record_bits = ~global_.records.thread_mask();
      for (std::uint64_t first = 0, end = 0; cells && first < shadow.cells(); first = end) {
        while (end < shadow.cells() && ((cells[end] ^ cells[first]) & record_bits) == 0) ++end;
        if (cells[first] != 0) set_of(cells[first]).insert({shadow.offset_of(first), shadow.offset_of(end)});
      }
    }
    const ArrayName array = name_region(context_, shadow.region, 1U << shadow.shift());
    for (auto& [key, bytes] : sets) {
      touches.push_back({shadow.region.base, key.first, std::move(bytes), place_of(context_, key.second), array.name,
                         array.element_size});
    }
  }
  return touches;
}

}  // namespace wg::analysis
