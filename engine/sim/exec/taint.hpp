#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "engine/sim/decode/code.hpp"
#include "engine/sim/memory/storage.hpp"
#include "engine/trace/fault.hpp"

namespace wg::sim {

/// Why some bits are undefined, and what has been done with them.
struct Cause {
  Fault::Kind kind = Fault::Kind::Uninitialized;  ///< Or SourceLaneAbsent.
  Site fetched;                       ///< The first read, or the shuffle. A variable that was never set has no line.
  std::optional<Site> fetched_again;  ///< The last read of a copy.
  std::optional<Site> computed;       ///< The first instruction that did more than move them.
  ThreadId thread;
  const Region* region = nullptr;
  Address address = 0;
  std::uint32_t size = 0;
  bool whole = false;  ///< All that was read was undefined, so it is no struct with padding.
  LaneMask mask = 0;
  std::uint32_t source_lane = 0;
};

/// The causes of a launch that have been stored to memory, where each is one mark of Definedness.
class Causes {
 public:
  std::uint8_t mark_of(const Cause& cause);
  const Cause* find(std::uint8_t mark) const { return mark - 1U < causes_.size() ? &causes_[mark - 1] : nullptr; }

 private:
  std::vector<Cause> causes_;
};

/// The undefined bits of one register.
struct Taint {
  std::array<std::uint64_t, kWarpSize> bits{};
  std::array<Cause, kWarpSize> causes;
};

/// Follows undefined bits through a warp's registers. They are a fault only once they decide a branch or an address, or
/// once something computed from them is stored: optimised code often computes a value and then does not select it.
/// A warp with no such bits pays nothing.
class Taints {
 public:
  bool empty() const { return registers_.empty(); }
  void clear() { registers_.clear(); }

  /// Runs the op, and passes taint from its sources to its results.
  void run(Warp& warp, const Op& op);
  /// Reports the active lanes in which the value is undefined.
  void use(Warp& warp, Value value, Site site);
  static void report(Warp& warp, const Cause& cause, Site site, unsigned lane, AccessKind access = AccessKind::Load);

  /// For one lane of an ld or st, whose bytes are spread over its data registers, eight or fewer to each.
  void load(Warp& warp, const Op& op, unsigned lane, const Storage& storage, Address address);
  void store(Warp& warp, const Op& op, unsigned lane, Storage& storage, Address address);
  /// Reports the bytes if they are undefined.
  static void use_memory(Warp& warp, Site site, AccessKind access, unsigned lane, const Storage& storage,
                         Address address, unsigned size);

  /// Puts the active lanes' taint into Warp::exchange.
  void offer(Warp& warp, Value value);
  void set(Warp& warp, Value value, unsigned lane, std::uint64_t bits, const Cause& cause);
  void forget(Warp& warp, Value value, LaneMask lanes);

 private:
  Taint* find(const Warp& warp, Value value);
  void propagate(Warp& warp, const Op& op, Handler handler);

  std::map<const std::byte*, Taint> registers_;
};

}  // namespace wg::sim
