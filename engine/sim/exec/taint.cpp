#include "engine/sim/exec/taint.hpp"

#include <algorithm>
#include <functional>
#include <span>

#include "engine/sim/exec/warp.hpp"

namespace wg::sim {
namespace {

std::uint64_t all_bits(Width width) {
  return width == Width::Predicate ? 1 : width == Width::Word ? UINT32_MAX : UINT64_MAX;
}

/// The cause of the first undefined byte among `size`, if there is one.
std::optional<Cause> cause_in_memory(const Warp& warp, Site site, unsigned lane, const Storage& storage,
                                     Address address, unsigned size) {
  const std::uint64_t offset = storage.offset_of(address, lane);
  if (storage.definedness.defined(offset, size)) return std::nullopt;
  unsigned undefined = 0;
  const Cause* earlier = nullptr;
  for (unsigned byte = 0; byte < size; ++byte) {
    const std::uint8_t mark = storage.definedness.at(offset + byte);
    undefined += mark != Definedness::kDefined;
    if (earlier == nullptr) earlier = warp.block.grid.causes.find(mark);
  }
  Cause cause{
      .fetched = site, .thread = warp.thread(lane), .region = &storage.region, .address = address, .size = size};
  if (earlier != nullptr) {
    cause = *earlier;
    if (storage.region.space != ptx::Space::Param) cause.fetched_again = site;
  }
  cause.whole = undefined == size;
  return cause;
}

struct Source {
  Value value;
  const Taint* taint;
};

/// What the op would give with the undefined bits of these sources inverted. Registers are left as they were.
std::array<std::uint64_t, kWarpSize> try_inverted(Warp& warp, const Op& op, Handler handler,
                                                  std::span<const Source> sources) {
  const auto invert = [&] {
    for (const auto& [value, taint] : sources) {
      for (const unsigned lane : Lanes{warp.active}) warp.set(value, lane, warp.get(value, lane) ^ taint->bits[lane]);
    }
  };
  std::array<std::uint64_t, kWarpSize> bits{};
  invert();
  for (const unsigned lane : Lanes{warp.active}) bits[lane] = warp.get(op.results[0], lane);
  handler(warp, op);
  for (const unsigned lane : Lanes{warp.active}) {
    warp.set(op.results[0], lane, std::exchange(bits[lane], warp.get(op.results[0], lane)));
  }
  invert();
  return bits;
}

/// Where an op only moves bits, the undefined ones of its result are those that change when the undefined ones of its
/// sources do, whatever the op is.
Taint taint_of_result(Warp& warp, const Op& op, Handler handler, std::span<const Source> sources) {
  const bool moves = op.flow != Flow::Computes && op.results.size() == 1;
  const auto changes_with = [&](std::span<const Source> inverted) {
    std::array<std::uint64_t, kWarpSize> bits;
    bits.fill(UINT64_MAX);
    if (moves)
      std::ranges::transform(try_inverted(warp, op, handler, {}), try_inverted(warp, op, handler, inverted),
                             bits.begin(), std::bit_xor());
    return bits;
  };
  // The cause is that of a source which reaches the result, and a computed one before one that was only moved.
  Taint result;
  const auto changed = changes_with(sources);
  std::array<int, kWarpSize> weights{};
  for (const Source& source : sources) {
    const auto reached = sources.size() == 1 ? changed : changes_with({&source, 1});
    for (const unsigned lane : Lanes{warp.active}) {
      const Cause& cause = source.taint->causes[lane];
      const int weight = 1 + (reached[lane] != 0 ? 2 : 0) + (cause.computed ? 1 : 0);
      if (source.taint->bits[lane] == 0 || weight <= weights[lane]) continue;
      weights[lane] = weight;
      result.bits[lane] = changed[lane];
      result.causes[lane] = cause;
      if (!cause.computed && (!moves || (op.flow == Flow::Masks && cause.whole)))
        result.causes[lane].computed = warp.site_of(op);
    }
  }
  return result;
}

}  // namespace

std::uint8_t Causes::mark_of(const Cause& cause) {
  const auto same = std::ranges::find_if(causes_, [&](const Cause& other) {
    return other.fetched == cause.fetched && other.computed == cause.computed && other.kind == cause.kind;
  });
  if (same != causes_.end()) return same - causes_.begin() + 1;
  if (causes_.size() + 1 == Definedness::kDefined) return Definedness::kUnwritten;
  causes_.push_back(cause);
  return causes_.size();
}

Taint* Taints::find(const Warp& warp, Value value) {
  const auto found = registers_.find(warp.registers + value.slot);
  return found == registers_.end() ? nullptr : &found->second;
}

void Taints::set(Warp& warp, Value value, unsigned lane, std::uint64_t bits, const Cause& cause) {
  Taint& taint = registers_[warp.registers + value.slot];
  taint.bits[lane] = bits & all_bits(value.width);
  taint.causes[lane] = cause;
}

void Taints::forget(Warp& warp, Value value, LaneMask lanes) {
  Taint* taint = find(warp, value);
  if (taint == nullptr) return;
  for (const unsigned lane : Lanes{lanes | ~warp.alive}) taint->bits[lane] = 0;
  if (std::ranges::count(taint->bits, 0) == kWarpSize) registers_.erase(warp.registers + value.slot);
}

void Taints::report(Warp& warp, const Cause& cause, Site site, unsigned lane, AccessKind access) {
  Fault fault{.kind = cause.kind,
              .site = cause.computed.value_or(site),
              .related = {cause.fetched},
              .access = access,
              .address = cause.address,
              .size = cause.size,
              .mask = cause.mask,
              .source_lane = cause.source_lane};
  for (const Site other : {cause.fetched_again.value_or(site), site}) {
    const bool is_new = std::ranges::find(fault.related, other.line, &Site::line) == fault.related.end();
    if (is_new && other.line != fault.site.line) fault.related.push_back(other);
  }
  std::erase(fault.related, Site{});
  if (cause.region != nullptr) {
    fault.region = *cause.region;
    fault.space = cause.region->space;
  }
  warp.report(std::move(fault), lane_bit(lane), cause.thread);
}

void Taints::use(Warp& warp, Value value, Site site) {
  const Taint* taint = find(warp, value);
  if (taint == nullptr) return;
  for (const unsigned lane : Lanes{warp.active}) {
    if (taint->bits[lane] != 0) report(warp, taint->causes[lane], warp.frame->site_of(site), lane);
  }
}

void Taints::run(Warp& warp, const Op& op) {
  if (!op.guard) return propagate(warp, op, op.run);
  const LaneMask active = warp.active;
  use(warp, *op.guard, op.site);
  warp.activate(active & (warp.predicate(op.guard->slot) ^ (op.guard_negated ? kAllLanes : 0)));
  if (warp.active != 0) propagate(warp, op, op.guarded);
  warp.activate(active);
}

void Taints::propagate(Warp& warp, const Op& op, Handler handler) {
  if (op.flow == Flow::Own) return handler(warp, op);
  std::vector<Source> tainted;
  for (const Value value : op.sources) {
    const Taint* taint = find(warp, value);
    if (taint == nullptr || std::ranges::count(tainted, taint, &Source::taint) != 0) continue;
    op.flow == Flow::Uses ? use(warp, value, op.site) : tainted.push_back({value, taint});
  }
  if (tainted.empty()) {
    handler(warp, op);
    for (const Value value : op.results) forget(warp, value, warp.active);
    return;
  }
  const Taint result = taint_of_result(warp, op, handler, tainted);
  handler(warp, op);
  for (const Value value : op.results) {
    forget(warp, value, warp.active);
    for (const unsigned lane : Lanes{warp.active}) {
      if (result.bits[lane] != 0) set(warp, value, lane, result.bits[lane], result.causes[lane]);
    }
  }
}

void Taints::load(Warp& warp, const Op& op, unsigned lane, const Storage& storage, Address address) {
  const unsigned size = op.modifiers.size;
  const auto cause = cause_in_memory(warp, warp.site_of(op), lane, storage, address, size);
  if (!cause) return;
  for (unsigned piece = 0; piece < op.results.size(); ++piece) {
    std::uint64_t bits = 0;
    for (unsigned byte = 0; byte < std::min(size, 8U); ++byte) {
      const std::uint8_t mark = storage.definedness.at(storage.offset_of(address, lane) + 8 * piece + byte);
      if (mark != Definedness::kDefined) bits |= std::uint64_t{0xFF} << 8 * byte;
    }
    if (bits != 0) set(warp, op.results[piece], lane, bits, *cause);
  }
}

void Taints::store(Warp& warp, const Op& op, unsigned lane, Storage& storage, Address address) {
  const ptx::Space space = storage.region.space;
  const bool is_private = space == ptx::Space::Local || space == ptx::Space::Param;
  for (unsigned piece = 0; piece + 1 < op.sources.size(); ++piece) {
    const Taint* taint = find(warp, op.sources[piece + 1]);
    for (unsigned byte = 0; taint != nullptr && byte < std::min<unsigned>(op.modifiers.size, 8); ++byte) {
      if ((taint->bits[lane] >> 8 * byte & 0xFF) == 0) continue;
      const Cause& cause = taint->causes[lane];
      if (!is_private && (cause.computed || cause.kind == Fault::Kind::SourceLaneAbsent)) {
        report(warp, cause, warp.site_of(op), lane);
        break;
      }
      if (is_host_visible(storage.region.kind)) break;
      // Global memory outlives the launch and its causes.
      const std::uint8_t mark =
          space == ptx::Space::Global ? Definedness::kUnwritten : warp.block.grid.causes.mark_of(cause);
      storage.definedness.set(storage.offset_of(address, lane) + 8 * piece + byte, mark);
    }
  }
}

void Taints::use_memory(Warp& warp, Site site, AccessKind access, unsigned lane, const Storage& storage,
                        Address address, unsigned size) {
  if (const auto cause = cause_in_memory(warp, site, lane, storage, address, size))
    report(warp, *cause, site, lane, access);
}

void Taints::offer(Warp& warp, Value value) {
  const Taint* taint = find(warp, value);
  std::optional<Taint>& offered = warp.exchange.taint;
  if (!offered && taint == nullptr) return;
  if (!offered) offered.emplace();
  for (const unsigned lane : Lanes{warp.active}) {
    offered->bits[lane] = taint != nullptr ? taint->bits[lane] : 0;
    if (taint != nullptr) offered->causes[lane] = taint->causes[lane];
  }
  if (std::ranges::count(offered->bits, 0) == kWarpSize) offered.reset();
}

}  // namespace wg::sim
