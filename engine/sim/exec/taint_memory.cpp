#include <algorithm>
#include <cstring>
#include <utility>

#include "engine/sim/exec/each_lane.hpp"
#include "engine/sim/exec/warp.hpp"

// How undefined bits pass between memory and registers.

namespace wg::sim {
namespace {

const ptx::LocalArray* array_at(const Warp& warp, const Storage& storage, Address address) {
  for (const Frame* frame = warp.frame; frame != nullptr; frame = frame->caller) {
    if (&frame->locals == &storage) return frame->code.local_arrays->at(address - storage.region.base);
  }
  return nullptr;
}

std::uint64_t undefined_bits(std::uint64_t marks) {
  // One in each byte that has a clear bit.
  std::uint64_t any = ~marks;
  for (const unsigned shift : {4, 2, 1}) any |= any >> shift;
  return (any & 0x0101'0101'0101'0101) * 0xFF;
}

/// Whether all 32 lanes find the same four marks, in memory that they share.
bool have_same_marks(const Storage& storage, const Address* addresses) {
  const auto marks_of = [&, marks = storage.definedness.marks(), base = storage.region.base](unsigned lane) {
    std::uint32_t word = 0;
    std::memcpy(&word, marks + (addresses[lane] - base), sizeof word);
    return word;
  };
  std::uint32_t differences = 0;
#pragma GCC unroll 32
  for (unsigned lane = 1; lane < kWarpSize; ++lane) differences |= marks_of(lane) ^ marks_of(0);
  return differences == 0;
}

/// The lowest of `lanes`, and those after it for as long as they find the same marks under that piece of the access.
LaneMask marked_alike(const Storage& storage, const Address* addresses, LaneMask lanes, unsigned piece, unsigned size) {
  if (storage.definedness.marks() == nullptr) return lanes;
  if (lanes == kAllLanes && size == 4 && storage.lane_stride == 0 && have_same_marks(storage, addresses)) return lanes;
  const auto marks_of = [&](unsigned lane) {
    return storage.definedness.eight_at(storage.offset_of(addresses[lane], lane) + 8 * piece, size);
  };
  const std::uint64_t marks = marks_of(*Lanes{lanes});
  LaneMask others = lanes;
  while (others != 0 && marks_of(*Lanes{others}) == marks) others &= others - 1;
  return lanes & ~others;
}

/// Of `size` bytes, some of which are undefined.
Cause cause_in_memory(const Warp& warp, History read, unsigned lane, const Storage& storage, Address address) {
  Causes& causes = warp.block.grid.causes;
  unsigned undefined = 0;
  const Cause* earlier = nullptr;
  const std::uint64_t offset = storage.offset_of(address, lane);
  for (unsigned byte = 0; byte < read.size; ++byte) {
    const std::uint8_t mark = storage.definedness.at(offset + byte);
    undefined += mark != Definedness::kDefined;
    if (earlier == nullptr) earlier = causes.find(mark);
  }
  History history = earlier != nullptr ? *earlier->history : read;
  if (earlier != nullptr && storage.region.space != ptx::Space::Param) history.fetched_again = read.fetched;
  history.whole = undefined == read.size;
  if (earlier != nullptr) return {causes.keep(history), earlier->thread, earlier->address};
  return {causes.keep(history), warp.thread(lane), address};
}

}  // namespace

void Taints::begin_load(Warp& warp, const Op& op) {
  use(warp, op.sources[0], op.site);
  for (const Value value : op.results) forget(warp, value, warp.active);
}

void Taints::load(Warp& warp, const Op& op, LaneMask lanes, const Storage& storage, const Address* addresses) {
  const unsigned piece_size = std::min<unsigned>(op.modifiers.size, 8);
  const History read{.fetched = warp.site_of(op),
                     .region = &storage.region,
                     .local_array = array_at(warp, storage, addresses[*Lanes{lanes}]),
                     .size = op.modifiers.size};
  for (unsigned piece = 0; piece < op.results.size(); ++piece) {
    // Neighbouring lanes mostly find the same marks, and then differ in their thread and address at most.
    for (LaneMask left = lanes, alike = 0; left != 0; left &= ~alike) {
      alike = marked_alike(storage, addresses, left, piece, piece_size);
      const unsigned first = *Lanes{alike};
      const std::uint64_t marks =
          storage.definedness.eight_at(storage.offset_of(addresses[first], first) + 8 * piece, piece_size);
      if (marks == UINT64_MAX) continue;
      const Cause cause = cause_in_memory(warp, read, first, storage, addresses[first]);
      Taint& taint = add(warp, op.results[piece], alike);
      if (taint.lanes == alike) taint.common = cause.history;
      const std::uint64_t bits = undefined_bits(marks);
      for_each_lane_of(alike, [&](unsigned lane) { taint.bits[lane] = bits; });
      if (cause.history->fetched != read.fetched || cause.history->fetched_again) {
        // Unlike an assignment, this may include the padding, and so takes half as many stores.
        for_each_lane_of(alike, [&](unsigned lane) { std::memcpy(&taint.causes[lane], &cause, sizeof cause); });
        continue;
      }
      const ThreadId thread = warp.thread(0);
      for_each_lane_of(alike, [&](unsigned lane) {
        taint.causes[lane] = {cause.history, {thread.block, thread.thread + lane}, addresses[lane]};
      });
    }
  }
}

void Taints::store(Warp& warp, const Op& op, LaneMask lanes, Storage& storage, const Address* addresses) {
  const ptx::Space space = storage.region.space;
  const bool is_private = space == ptx::Space::Local || space == ptx::Space::Param;
  const unsigned piece_size = std::min<unsigned>(op.modifiers.size, 8);
  for (unsigned piece = 0; piece + 1 < op.sources.size(); ++piece) {
    const Taint* taint = find(warp, op.sources[piece + 1]);
    if (taint == nullptr) continue;
    LaneMask wrong = 0;
    const History* marked = nullptr;
    // Global memory outlives the launch and its causes.
    std::uint8_t mark = Definedness::kUnwritten;
    for (const unsigned lane : Lanes{lanes & taint->lanes}) {
      const std::uint64_t bits = taint->bits[lane] & UINT64_MAX >> (64 - 8 * piece_size);
      const Cause& cause = taint->causes[lane];
      if (bits == 0 || (is_private && cause.history->is_pending())) continue;
      if (!is_private && (cause.history->computed || cause.history->kind != Fault::Kind::Uninitialized)) {
        wrong |= lane_bit(lane);
      } else if (!is_host_visible(storage.region.kind)) {
        if (space != ptx::Space::Global && std::exchange(marked, cause.history) != cause.history)
          mark = warp.block.grid.causes.mark_of(cause);
        const std::uint64_t offset = storage.offset_of(addresses[lane], lane) + 8 * piece;
        if (bits == UINT64_MAX >> (64 - 8 * piece_size)) {
          storage.definedness.set(offset, mark, piece_size);
          continue;
        }
        for (unsigned byte = 0; byte < piece_size; ++byte) {
          // A byte has one mark, and bit fields fill it piece by piece. So it is written once any of its bits is.
          if ((bits >> 8 * byte & 0xFF) == 0xFF) storage.definedness.set(offset + byte, mark);
        }
      }
    }
    report(warp, *taint, warp.site_of(op), wrong);
  }
}

void Taints::use_memory(Warp& warp, Site site, AccessKind access, unsigned lane, const Storage& storage,
                        Address address, unsigned size) {
  if (storage.definedness.defined(storage.offset_of(address, lane), size)) return;
  const History read{.fetched = site, .region = &storage.region, .size = size};
  report(warp, cause_in_memory(warp, read, lane, storage, address), site, lane_bit(lane), access);
}

}  // namespace wg::sim
