#include "engine/sim/cores/claims.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <ranges>

#include "engine/portable/prefetch.hpp"
#include "engine/sim/cores/uses.hpp"

namespace wg::sim {

Claimed::Claimed(Storage& storage, unsigned workers)
    : storage_(storage),
      only_sums_(storage.uses == Uses::kSum),
      shift_((storage.uses & Uses::kNarrow) != 0 ? 0 : 2),
      words_(only_sums_ ? 0 : (storage.region.size >> shift_) / 512 * 8 + 8),
      maps_((kOwn + 2 * std::uint64_t{workers}) * words_ * sizeof(std::uint64_t), Pages::Use::Sparse) {
  storage.definedness.share(tallies_);
  storage.claimed = this;
}

Claimed::~Claimed() {
  storage_.definedness.end_sharing();
  storage_.claimed = nullptr;
}

// A worker first sets its bits and then looks at the others', so of two that clash at least one sees the other.
void Claimed::claim(unsigned worker, std::uint64_t offset, std::uint64_t size, bool writes) {
  const std::uint64_t first = offset >> shift_;
  const std::uint64_t last = (offset + size - 1) >> shift_;
  for (std::uint64_t word = first / 64; word <= last / 64; ++word) {
    std::uint64_t bits = word == first / 64 ? UINT64_MAX << first % 64 : UINT64_MAX;
    if (word == last / 64) bits &= UINT64_MAX >> (63 - last % 64);
    const auto all = [&](Map which) { return std::atomic_ref(map(which)[word]); };
    std::uint64_t& written = map(kOwn + 2 * worker)[word];
    std::uint64_t& read = map(kOwn + 2 * worker + 1)[word];
    bits &= writes ? ~written : ~(written | read);
    if (bits == 0) continue;
    std::uint64_t taken = 0;
    if (writes) {
      taken = all(kWritten).fetch_or(bits);
      taken |= all(kRead) & ~read;
      if ((read & bits) != 0) taken |= all(kReadBySeveral);
    } else {
      if (const std::uint64_t again = all(kRead).fetch_or(bits) & bits) all(kReadBySeveral) |= again;
      taken = all(kWritten);
    }
    if ((taken & bits) != 0) throw NeedsOrder{};
    (writes ? written : read) |= bits;
  }
}

void Changes::claim(Storage& storage, AccessKind kind, const Address* addresses, LaneMask lanes, std::uint32_t size) {
  const bool writes = kind != AccessKind::Load;
  if (storage.claimed == nullptr && !writes) return;
  if (storage.claimed == nullptr || storage.claimed->only_sums()) throw NeedsOrder{};
  const auto claim_run = [&](Address begin, Address end) {
    const Region& region = storage.region;
    begin = std::max(begin, region.base);
    end = std::min(end, region.base + region.size);
    if (begin >= end) return;
    storage.claimed->claim(worker, begin - region.base, end - begin, writes);
    if (writes) save(storage, begin - region.base, end - begin);
  };
  Address begin = addresses[*Lanes{lanes}];
  Address end = begin;
  for (const unsigned lane : Lanes{lanes}) {
    if (addresses[lane] != end && addresses[lane] + size != end) {
      claim_run(begin, end);
      begin = addresses[lane];
    }
    end = addresses[lane] + size;
  }
  claim_run(begin, end);
}

void Changes::check_room() const {
  constexpr std::size_t kMostBytes = 64 << 20;
  if (overwritten_.size() * sizeof(Overwritten) + saved_.size() + sums_.size() * sizeof(Sum) > kMostBytes)
    throw NeedsOrder{};
}

void Changes::save(Storage& storage, std::uint64_t offset, std::uint64_t size) {
  check_room();
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(storage.bytes) + offset;
  // The next block mostly writes what follows. A claim waits for this copy, and so would wait for main memory.
  portable::prefetch(bytes + std::min(2 * size - 1, storage.region.size - offset));
  saved_.insert(saved_.end(), bytes, bytes + size);
  if (const std::uint8_t* marks = storage.definedness.marks())
    saved_.insert(saved_.end(), marks + offset, marks + offset + size);
  overwritten_.push_back({&storage, offset, size});
}

Changes::Sum& Changes::add_sum() {
  check_room();
  return sums_.emplace_back();
}

void Changes::commit() {
  for (const Sum& sum : sums_) sum.apply(sum);
  clear();
}

void Changes::undo() {
  const std::uint8_t* saved = saved_.data() + saved_.size();
  for (const auto& [storage, offset, size] : std::views::reverse(overwritten_)) {
    if (storage->definedness.marks() != nullptr) {
      saved -= size;
      for (std::uint64_t byte = 0; byte < size; ++byte) storage->definedness.set(offset + byte, saved[byte]);
    }
    saved -= size;
    std::memcpy(storage->bytes + offset, saved, size);
  }
  clear();
}

void Changes::clear() {
  overwritten_.clear();
  saved_.clear();
  sums_.clear();
}

}  // namespace wg::sim
