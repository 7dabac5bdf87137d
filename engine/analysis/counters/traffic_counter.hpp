#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/analysis/counters/access_shape.hpp"
#include "engine/trace/buffer_use.hpp"
#include "engine/trace/counters.hpp"

namespace wg::analysis {

/// What one site's accesses to one space add up to.
struct Traffic {
  std::uint64_t requests = 0;
  std::uint64_t lanes = 0;
  std::uint64_t bytes = 0;
  std::uint64_t elements = 0;      ///< Different addresses, within each request.
  std::uint64_t passes = 0;        ///< Sectors of global memory, or wavefronts of shared memory.
  std::uint64_t ideal_passes = 0;  ///< The fewest that as many different bytes could take.
  std::uint64_t lines = 0;
  ByteRange addresses;  ///< Of atomics, and of stores to shared memory.

  /// The first of the requests that wasted most, kept for hints. Its pointers are null.
  unsigned worst_waste = 0;
  AccessEvent worst;
  Region worst_region;
  std::array<Address, kWarpSize> worst_addresses{};

  void count(const Access& access, unsigned taken, unsigned ideal);
  [[gnu::cold]] void keep_as_worst(const AccessEvent& event, unsigned waste);
  /// All but the worst request.
  void add(const Traffic& other);
};

struct SiteTraffic {
  Traffic global;
  Traffic shared;
};

/// Counts requests, sectors, lines and wavefronts.
class TrafficCounter {
 public:
  explicit TrafficCounter(const ptx::Module& module) : private_(module.lines.size() + 1) {}

  /// Returns the sectors.
  unsigned on_global(const Access& access);
  void on_shared(const Access& access);
  void on_private(const AccessEvent& event);
  /// Of later blocks. `sites` has the numbers here of its sites.
  void merge(const TrafficCounter& other, std::span<const std::uint32_t> sites);

  void add_to(std::vector<Counters>& lines, const std::vector<AccessSite>& sites) const;
  /// By site. Sites past its end have no traffic.
  const std::vector<SiteTraffic>& traffic() const { return traffic_; }

 private:
  struct PrivateBytes {
    std::uint64_t local = 0;
    std::uint64_t constant = 0;
  };
  void begin(const AccessEvent& event);
  SiteTraffic& traffic_at(const Access& access);
  void count_shared_again(Traffic& traffic, const AccessEvent& event);

  std::vector<SiteTraffic> traffic_;
  std::vector<PrivateBytes> private_;  ///< By line.
  // An instruction that reaches several regions comes as several events, and is still one request to each space.
  bool global_requested_ = false;
  LaneMask shared_lanes_ = 0;
  AccessShape::Wavefronts shared_counted_;
};

[[gnu::always_inline]] inline void Traffic::count(const Access& access, unsigned taken, unsigned ideal) {
  const AccessShape& shape = access.shape;
  const std::uint64_t asking = shape.lanes();
  const std::uint64_t size = shape.size();
  elements += shape.elements();
  lanes += asking;
  bytes += asking * size;
  passes += taken;
  ideal_passes += ideal;
  unsigned waste = taken - ideal;
  if (access.event.kind == AccessKind::Atomic) [[unlikely]] {
    const Address lowest = access.event.region->base + access.offset;
    addresses.include({lowest, lowest + shape.extent()});
    waste = 1 + shape.lanes() - shape.elements();
  }
  if (waste > worst_waste) keep_as_worst(access.event, waste);
}

inline void TrafficCounter::begin(const AccessEvent& event) {
  if (event.continues) return;
  global_requested_ = false;
  shared_lanes_ = 0;
}

inline SiteTraffic& TrafficCounter::traffic_at(const Access& access) {
  if (access.site >= traffic_.size()) [[unlikely]]
    traffic_.resize(access.site + 1);
  begin(access.event);
  return traffic_[access.site];
}

[[gnu::always_inline]] inline unsigned TrafficCounter::on_global(const Access& access) {
  const AccessShape& shape = access.shape;
  const GlobalTraffic moved = shape.traffic(access.event.region->base + access.offset);
  const bool is_request = !access.event.continues || !global_requested_;
  Traffic& traffic = traffic_at(access).global;
  traffic.count(access, moved.sectors, (shape.elements() * shape.size() + kSectorBytes - 1) / kSectorBytes);
  traffic.requests += is_request;
  traffic.lines += moved.lines;
  global_requested_ = true;
  return moved.sectors;
}

[[gnu::always_inline]] inline void TrafficCounter::on_shared(const Access& access) {
  Traffic& traffic = traffic_at(access).shared;
  const AccessEvent& event = access.event;
  if (shared_lanes_ == 0) [[likely]] {
    ++traffic.requests;
    shared_lanes_ = event.mask;
    shared_counted_ = access.shape.wavefronts(event);
  } else {
    count_shared_again(traffic, event);
  }
  if (event.kind == AccessKind::Store) {
    const Address lowest = event.region->base + access.offset;
    traffic.addresses.include({lowest, lowest + access.shape.extent()});
  }
  traffic.count(access, shared_counted_.actual, shared_counted_.ideal);
}

}  // namespace wg::analysis
