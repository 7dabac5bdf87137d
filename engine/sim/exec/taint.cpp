#include "engine/sim/exec/taint.hpp"

#include <algorithm>
#include <optional>
#include <span>

#include "engine/sim/exec/each_lane.hpp"
#include "engine/sim/exec/warp.hpp"

namespace wg::sim {
namespace {

std::uint64_t all_bits(Width width) {
  return width == Width::Predicate ? 1 : width == Width::Word ? UINT32_MAX : UINT64_MAX;
}

std::size_t place_of(Value value) { return value.slot / bytes_of(Width::Predicate); }

using LaneBits = std::array<std::uint64_t, kWarpSize>;

template <class Cell>
void invert(Cell* cells, const LaneBits& bits, LaneMask lanes) {
  for_each_lane_of(lanes, [&](unsigned lane) { cells[lane] ^= bits[lane]; });
}

void invert(Warp& warp, Value value, const Taint& taint) {
  const LaneMask lanes = warp.active & taint.lanes;
  if (value.width == Width::Word) return invert(warp.lanes<std::uint32_t>(value.slot), taint.bits, lanes);
  if (value.width == Width::Wide) return invert(warp.lanes<std::uint64_t>(value.slot), taint.bits, lanes);
  warp.predicate(value.slot) ^= lanes;
}

LaneBits bits_of(const Warp& warp, Value value) {
  LaneBits bits;
  if (value.width == Width::Word) std::copy_n(warp.lanes<std::uint32_t>(value.slot), kWarpSize, bits.begin());
  if (value.width == Width::Wide) std::copy_n(warp.lanes<std::uint64_t>(value.slot), kWarpSize, bits.begin());
  for (unsigned lane = 0; value.width == Width::Predicate && lane < kWarpSize; ++lane)
    bits[lane] = warp.predicate(value.slot) >> lane & 1;
  return bits;
}

LaneMask lanes_with_any(const LaneBits& bits) {
  std::uint64_t unlike_first = 0;
  for (const std::uint64_t own : bits) unlike_first |= own ^ bits[0];
  if (unlike_first == 0) return bits[0] != 0 ? kAllLanes : 0;
  LaneMask lanes = 0;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) lanes |= LaneMask{bits[lane] != 0} << lane;
  return lanes;
}

struct BitField {
  std::uint64_t first = 0;
  std::uint64_t mask = 0;
};

/// The part of its source that is the op's whole result, if there is one.
std::optional<BitField> field_taken_by(const Op& op) {
  if (op.is_copy) return BitField{0, all_bits(op.results[0].width)};
  const auto is_unsigned = [](ptx::Type type) { return type >= ptx::Type::U8 && type <= ptx::Type::U64; };
  const auto [what, result, source, update] = op.semantics;
  if ((what != Primitive::Extract && what != Primitive::Convert) || !is_unsigned(result) || !is_unsigned(source))
    return std::nullopt;
  const unsigned bytes = std::min(ptx::size_of(result), ptx::size_of(source));
  return BitField{what == Primitive::Extract ? op.immediate : 0, UINT64_MAX >> (64 - 8 * bytes)};
}

/// What the op would give with the undefined bits of these sources inverted. Registers are left as they were.
template <class Sources>
LaneBits try_inverted(Warp& warp, const Op& op, Handler handler, Sources sources) {
  const Value result = op.results[0];
  std::array<std::byte, bytes_of(Width::Wide)> before;
  for (const auto& [value, taint] : sources) invert(warp, value, *taint);
  std::copy_n(warp.lanes<std::byte>(result.slot), bytes_of(result.width), before.begin());
  handler(warp, op);
  const LaneBits bits = bits_of(warp, result);
  std::copy_n(before.begin(), bytes_of(result.width), warp.lanes<std::byte>(result.slot));
  for (const auto& [value, taint] : sources) invert(warp, value, *taint);
  return bits;
}

}  // namespace

void Taints::clear() {
  for (Taint* taint : all_) taint->lanes = 0;
  tainted_ = 0;
}

Taint* Taints::find(const Warp& warp, Value value) {
  const auto& taints = warp.frame->taints;
  Taint* taint = place_of(value) < taints.size() ? taints[place_of(value)].get() : nullptr;
  return taint != nullptr && taint->lanes != 0 ? taint : nullptr;
}

Taint& Taints::add(Warp& warp, Value value, LaneMask lanes) {
  auto& taints = warp.frame->taints;
  if (place_of(value) >= taints.size()) taints.resize(place_of(value) + 1);
  std::unique_ptr<Taint>& taint = taints[place_of(value)];
  if (!taint) all_.push_back((taint = std::make_unique<Taint>()).get());
  tainted_ += taint->lanes == 0 && lanes != 0;
  taint->lanes |= lanes;
  taint->common = nullptr;
  return *taint;
}

void Taints::set(Warp& warp, Value value, unsigned lane, std::uint64_t bits, const Cause& cause) {
  if ((bits & all_bits(value.width)) == 0) return;
  Taint& taint = add(warp, value, lane_bit(lane));
  taint.bits[lane] = bits & all_bits(value.width);
  taint.causes[lane] = cause;
}

void Taints::add_bits(Warp& warp, Value value, unsigned lane, std::uint64_t bits, const Cause& cause) {
  const Taint* taint = find(warp, value);
  if (bits != 0)
    set(warp, value, lane, taint != nullptr && (taint->lanes & lane_bit(lane)) != 0 ? bits | taint->bits[lane] : bits,
        cause);
}

void Taints::set_pending(Warp& warp, Value value, const Cause& cause) {
  const Taint* undefined = find(warp, value);
  const LaneMask lanes = warp.active & ~(undefined != nullptr ? undefined->lanes : 0);
  Taint& taint = add(warp, value, lanes);
  for (const unsigned lane : Lanes{lanes}) {
    taint.bits[lane] = UINT32_MAX;
    taint.causes[lane] = {cause.history, warp.thread(lane), cause.address};
  }
}

void Taints::settle(std::uint64_t last_operation) {
  for (Taint* taint : all_) {
    if (taint->lanes == 0) continue;
    for (const unsigned lane : Lanes{taint->lanes}) {
      const Cause& cause = taint->causes[lane];
      if (cause.history->is_pending() && cause.address <= last_operation) taint->lanes &= ~lane_bit(lane);
    }
    tainted_ -= taint->lanes == 0;
  }
}

void Taints::forget(Warp& warp, Value value, LaneMask lanes) {
  Taint* taint = find(warp, value);
  if (taint == nullptr) return;
  taint->lanes &= warp.alive & ~lanes;
  tainted_ -= taint->lanes == 0;
}

void Taints::report(Warp& warp, const Cause& cause, Site site, LaneMask lanes, AccessKind access) {
  const History& history = *cause.history;
  Fault fault{.kind = history.kind,
              .site = history.computed.value_or(site),
              .related = {history.fetched},
              .access = access,
              .address = cause.address,
              .size = history.size,
              .source_lane = history.source_lane};
  for (const Site other : {history.fetched_again.value_or(site), site}) {
    const bool is_new = std::ranges::find(fault.related, other.line, &Site::line) == fault.related.end();
    if (is_new && other.line != fault.site.line) fault.related.push_back(other);
  }
  std::erase(fault.related, Site{});
  if (history.region != nullptr) {
    fault.region = region_of(*history.region, history.local_array);
    fault.space = history.region->space;
  }
  warp.report(std::move(fault), lanes, cause.thread);
}

void Taints::report(Warp& warp, const Taint& taint, Site site, LaneMask lanes) {
  while (lanes != 0) {
    const Cause& first = taint.causes[*Lanes{lanes}];
    LaneMask alike = 0;
    for (const unsigned lane : Lanes{lanes}) alike |= taint.causes[lane].history == first.history ? lane_bit(lane) : 0;
    report(warp, first, site, alike);
    lanes &= ~alike;
  }
}

void Taints::use(Warp& warp, Value value, Site site) {
  if (const Taint* taint = find(warp, value))
    report(warp, *taint, warp.frame->site_of(site), warp.active & taint->lanes);
}

void Taints::run(Warp& warp, const Op& op) {
  if (!op.guard) return propagate(warp, op, op.run);
  const LaneMask active = warp.active;
  use(warp, *op.guard, op.site);
  warp.activate(active & (warp.predicate(op.guard->slot) ^ (op.guard_negated ? kAllLanes : 0)));
  if (warp.active != 0) propagate(warp, op, op.guarded);
  warp.activate(active);
}

/// All bits of the result are undefined. The cause is the first source's, but a computed one before one only moved.
void Taints::compute_result(Warp& warp, const Op& op) {
  LaneMask computed = 0;
  for (const Source& source : sources_) {
    for (const unsigned lane : Lanes{warp.active & source.taint->lanes & ~computed}) {
      const Cause& cause = source.taint->causes[lane];
      if (cause.history->computed) computed |= lane_bit(lane);
      if (cause.history->computed || (result_.lanes & lane_bit(lane)) == 0) result_.causes[lane] = cause;
    }
    result_.lanes |= warp.active & source.taint->lanes;
  }
  result_.bits.fill(UINT64_MAX);
  for (const unsigned lane : Lanes{result_.lanes & ~computed})
    result_.causes[lane].history = warp.block.grid.causes.computed_at(result_.causes[lane].history, warp.site_of(op));
}

/// Where an op only moves bits, the undefined ones of its result are those that change when the undefined ones of its
/// sources do, whatever the op is.
void Taints::move_to_result(Warp& warp, const Op& op, Handler handler) {
  const auto plain = try_inverted(warp, op, handler, std::span<const Source>());
  const auto inverted = try_inverted(warp, op, handler, std::span(sources_));
  // The cause is that of a source which reaches the result, and a computed one before one that was only moved.
  std::array<int, kWarpSize> weights{};
  for (const Source& source : sources_) {
    const auto alone = sources_.size() == 1 ? inverted : try_inverted(warp, op, handler, std::span(&source, 1));
    for (const unsigned lane : Lanes{warp.active & source.taint->lanes}) {
      Cause cause = source.taint->causes[lane];
      const int weight = 1 + (alone[lane] != plain[lane] ? 2 : 0) + (cause.history->computed ? 1 : 0);
      if (inverted[lane] == plain[lane] || weight <= weights[lane]) continue;
      weights[lane] = weight;
      if (op.flow == Flow::Masks && cause.history->whole)
        cause.history = warp.block.grid.causes.computed_at(cause.history, warp.site_of(op));
      result_.lanes |= lane_bit(lane);
      result_.bits[lane] = inverted[lane] ^ plain[lane];
      result_.causes[lane] = cause;
    }
  }
}

/// Does the same as those two, without a look at each lane's history, if each source has only one and the same lanes.
bool Taints::propagate_as_one(Warp& warp, const Op& op, Handler handler) {
  const Value result = op.results[0];
  const bool computes = !op.is_copy && op.flow == Flow::Computes;
  const Taint* earlier = find(warp, result);
  if ((earlier != nullptr && (earlier->lanes & warp.resting) != 0) || (!computes && sources_.size() > 1)) return false;
  const Taint* from = sources_.front().taint;
  LaneMask lanes = from->lanes & warp.active;
  for (const Source& source : sources_) {
    if (source.taint->common == nullptr || (source.taint->lanes & warp.active) != lanes) return false;
    if (source.taint->common->computed && !from->common->computed) from = source.taint;
  }

  const History* const before = from->common;
  LaneBits bits;
  if (computes) {
    bits.fill(all_bits(result.width));
    handler(warp, op);
  } else if (const auto field = field_taken_by(op)) {
    for_each_lane_of(kAllLanes, [&](unsigned lane) { bits[lane] = from->bits[lane] >> field->first & field->mask; });
    handler(warp, op);
  } else {
    bits = try_inverted(warp, op, handler, std::span(sources_));
    handler(warp, op);
    const LaneBits plain = bits_of(warp, result);
    for_each_lane_of(kAllLanes, [&](unsigned lane) { bits[lane] ^= plain[lane]; });
  }
  if (!computes) lanes &= lanes_with_any(bits);
  forget(warp, result, warp.active);
  if (lanes == 0) return true;
  Taint& taint = add(warp, result, lanes);
  taint.bits = bits;
  if (&taint != from) taint.causes = from->causes;
  const bool counts = computes || (!op.is_copy && op.flow == Flow::Masks && before->whole);
  taint.common = counts ? warp.block.grid.causes.computed_at(before, warp.site_of(op)) : before;
  if (taint.common == before) return true;
  for_each_lane_of(kAllLanes, [&, history = taint.common](unsigned lane) { taint.causes[lane].history = history; });
  return true;
}

void Taints::propagate(Warp& warp, const Op& op, Handler handler) {
  if (op.flow == Flow::Own) return handler(warp, op);
  sources_.clear();
  for (const Value value : op.sources) {
    const Taint* taint = find(warp, value);
    if (taint == nullptr || (taint->lanes & warp.active) == 0 ||
        std::ranges::count(sources_, taint, &Source::taint) != 0)
      continue;
    op.flow == Flow::Uses ? use(warp, value, op.site) : sources_.push_back({value, taint});
  }
  if (!sources_.empty() && op.results.size() == 1 && propagate_as_one(warp, op, handler)) return;
  if (sources_.empty()) {
    result_.lanes = 0;
  } else if (op.is_copy) {
    result_ = *sources_.front().taint;
    result_.lanes &= warp.active;
  } else {
    result_.lanes = 0;
    op.flow == Flow::Computes || op.results.size() != 1 ? compute_result(warp, op) : move_to_result(warp, op, handler);
  }
  handler(warp, op);
  for (const Value value : op.results) {
    forget(warp, value, warp.active);
    if (result_.lanes == 0) continue;
    Taint& taint = add(warp, value, result_.lanes);
    const std::uint64_t width = all_bits(value.width);
    for (const unsigned lane : Lanes{result_.lanes}) {
      taint.bits[lane] = result_.bits[lane] & width;
      taint.causes[lane] = result_.causes[lane];
    }
    taint.find_common();
  }
}

void Taints::offer(Warp& warp, Value value) {
  Taint& offered = warp.exchange.taint;
  const Taint* taint = find(warp, value);
  offered.lanes &= ~warp.active;
  for (const unsigned lane : Lanes{taint != nullptr ? taint->lanes & warp.active : 0}) {
    offered.lanes |= lane_bit(lane);
    offered.bits[lane] = taint->bits[lane];
    offered.causes[lane] = taint->causes[lane];
  }
}

}  // namespace wg::sim
