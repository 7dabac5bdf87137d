#include "engine/analysis/counters/access_shape.hpp"

#include <algorithm>
#include <bit>

#include "engine/analysis/counters/sorting_network.hpp"

namespace wg::analysis {
namespace {

// Data-dependent addresses never repeat, and must not crowd out the shapes that do.
constexpr std::uint32_t kMaxShapesPerSite = 128;
constexpr std::size_t kMaxShapes = 16384;

std::uint64_t hash_of(const AccessEvent& event) {
  const Address anchor = event.addresses[std::countr_zero(event.mask)];
  std::uint64_t hash = std::uint64_t{event.size} << 32 | event.mask;
  for (unsigned lane : Lanes{event.mask}) hash = std::rotl(hash, 7) + (event.addresses[lane] - anchor) * (2 * lane + 1);
  return hash * 0x9E37'79B9'7F4A'7C15 >> 32;
}

}  // namespace

void AccessShape::assign(const AccessEvent& event) {
  mask_ = event.mask;
  size_ = event.size;
  anchor_ = std::countr_zero(mask_);
  wavefronts_ = {};
  transfers_ = {};
  from_anchor_ = {};
  active_ = {};

  // The lane rides in the low bits, so that one sort orders by address and then by lane.
  std::array<std::uint64_t, kWarpSize> sorted;
  sorted.fill(UINT64_MAX);
  bool is_contiguous = true;
  bool has_uniform_rows = mask_ == kAllLanes;
  bool has_contiguous_rows = mask_ == kAllLanes;
  lanes_ = 0;
  for (unsigned lane : Lanes{mask_}) {
    from_anchor_[lane] = event.addresses[lane] - event.addresses[anchor_];
    active_[lane] = UINT64_MAX;
    is_contiguous &= from_anchor_[lane] == std::uint64_t{lane - anchor_} * size_;
    const std::uint64_t in_row = from_anchor_[lane] - from_anchor_[lane / 8 * 8];
    has_uniform_rows &= in_row == 0;
    has_contiguous_rows &= in_row == std::uint64_t{lane % 8} * size_;
    sorted[lanes_++] = (event.addresses[lane] - event.region->base) * kWarpSize + lane;
  }
  if (!std::ranges::is_sorted(sorted)) sort_by_network(sorted);
  const std::uint64_t lowest = sorted[0] / kWarpSize;
  anchor_offset_ = event.addresses[anchor_] - event.region->base - lowest;

  elements_ = span_count_ = 0;
  repeaters_ = 0;
  extent_ = 0;
  for (unsigned first = 0, end = 0; first < lanes_; first = end) {
    for (end = first + 1; end < lanes_ && sorted[end] / kWarpSize == sorted[first] / kWarpSize; ++end) {
      repeaters_ |= lane_bit(sorted[end] % kWarpSize);
    }
    const std::uint64_t offset = sorted[first] / kWarpSize - lowest;
    const auto lanes_each = static_cast<std::uint8_t>(end - first);
    if (span_count_ == 0 || offset != extent_ || spans_[span_count_ - 1].lanes_each != lanes_each) {
      spans_[span_count_++] = {offset, elements_, 0, lanes_each};
    }
    ++spans_[span_count_ - 1].elements;
    first_lane_[elements_] = sorted[first] % kWarpSize;
    last_lane_[elements_++] = sorted[end - 1] % kWarpSize;
    extent_ = offset + size_;
  }
  using enum AccessEvent::Pattern;
  const bool is_given = event.pattern == Uniform || event.pattern == Contiguous;
  pattern_ = is_given ? event.pattern : elements_ == 1 ? Uniform : is_contiguous ? Contiguous : Unknown;
  row_pattern_ = has_uniform_rows ? UniformRows : has_contiguous_rows ? ContiguousRows : Unknown;
}

AccessShape::Transfers AccessShape::count_transfers(Address lowest) const {
  std::uint64_t sectors = 0;
  std::uint64_t lines = 0;
  Address next_sector = 0;
  Address next_line = 0;
  for (const Span& span : spans()) {
    const Address first = lowest + span.offset;
    const Address last = first + span.elements * size_ - 1;
    sectors += last / kSectorBytes + 1 - std::max(first / kSectorBytes, next_sector);
    lines += last / kLineBytes + 1 - std::max(first / kLineBytes, next_line);
    next_sector = last / kSectorBytes + 1;
    next_line = last / kLineBytes + 1;
  }
  return {static_cast<std::uint8_t>(sectors), static_cast<std::uint8_t>(lines)};
}

AccessShape::Wavefronts AccessShape::count_wavefronts(const AccessEvent& event) {
  const AccessKind kind = kind_at_banks(event.kind, event.mover);
  return {static_cast<std::uint8_t>(shared_wavefronts(kind, event.mask, event.addresses, event.size)),
          static_cast<std::uint8_t>(ideal_wavefronts(kind, event.mask, event.addresses, event.size))};
}

std::uint32_t ShapeCache::find_site(const AccessSite& wanted) {
  std::uint32_t& first = first_site_[wanted.site.instruction];
  for (std::uint32_t site = first; site != kNone; site = entries_[site].next) {
    if (entries_[site].line == wanted.site.line && entries_[site].kind == wanted.kind) return site;
  }
  entries_.push_back(
      {.line = wanted.site.line, .kind = wanted.kind, .next = first, .uses = {Use{&none_}, Use{&none_}}});
  sites_.push_back(wanted);
  return first = static_cast<std::uint32_t>(sites_.size() - 1);
}

std::vector<std::uint32_t> ShapeCache::adopt_sites(const ShapeCache& other) {
  std::vector<std::uint32_t> numbers;
  numbers.reserve(other.sites_.size());
  for (const AccessSite& site : other.sites_) numbers.push_back(find_site(site));
  return numbers;
}

const AccessShape* ShapeCache::keep(Pool& pool, Use& use, const AccessShape& shape) {
  if (use.shapes_added == kMaxShapesPerSite || pool.shapes.size() == kMaxShapes) return nullptr;
  ++use.shapes_added;
  return use.latest = pool.by_hash.emplace(shape.hash_, &pool.shapes.emplace_back(shape))->second;
}

const AccessShape* ShapeCache::find_twin(Pool& pool, Use& use, const AccessShape& shape) {
  for (auto [known, end] = pool.by_hash.equal_range(shape.hash_); known != end; ++known) {
    const AccessShape& own = *known->second;
    if (own.mask_ == shape.mask_ && own.size_ == shape.size_ && own.from_anchor_ == shape.from_anchor_) return &own;
  }
  return keep(pool, use, shape);
}

const AccessShape* ShapeCache::find_shape(Pool& pool, Use& use, const AccessEvent& event) {
  const std::uint64_t hash = hash_of(event);
  for (auto [known, end] = pool.by_hash.equal_range(hash); known != end; ++known) {
    // A lone lane is both uniform and contiguous, so it is compared by its addresses.
    AccessEvent by_addresses = event;
    by_addresses.pattern = AccessEvent::Pattern::Unknown;
    if (known->second->matches(by_addresses)) return use.latest = known->second;
  }
  scratch_.assign(event);
  scratch_.hash_ = hash;
  const AccessShape* kept = keep(pool, use, scratch_);
  return kept != nullptr ? kept : &scratch_;
}

}  // namespace wg::analysis
