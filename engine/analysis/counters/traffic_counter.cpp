#include "engine/analysis/counters/traffic_counter.hpp"

#include <algorithm>
#include <utility>

#include "engine/analysis/counters/lanes.hpp"

namespace wg::analysis {
namespace {

void merge_traffic(Traffic& own, const Traffic& later) {
  if (later.worst_waste <= own.worst_waste) return own.add(later);
  const Traffic earlier = std::exchange(own, later);
  own.add(earlier);
}

}  // namespace

void Traffic::add(const Traffic& other) {
  requests += other.requests;
  lanes += other.lanes;
  bytes += other.bytes;
  elements += other.elements;
  passes += other.passes;
  ideal_passes += other.ideal_passes;
  lines += other.lines;
  addresses.include(other.addresses);
}

void Traffic::keep_as_worst(const AccessEvent& event, unsigned waste) {
  worst_waste = waste;
  worst = event;
  worst.region = nullptr;
  worst.addresses = nullptr;
  worst.region_bytes = nullptr;
  worst_region = *event.region;
  for (unsigned lane : Lanes{event.mask}) worst_addresses[lane] = event.addresses[lane];
}

/// The banks know nothing of arrays, so the lanes of all the parts compete.
void TrafficCounter::count_shared_again(Traffic& traffic, const AccessEvent& event) {
  traffic.passes -= shared_counted_.actual;
  traffic.ideal_passes -= shared_counted_.ideal;
  shared_lanes_ |= event.mask;
  const AccessKind kind = kind_at_banks(event.kind, event.mover);
  shared_counted_.actual = shared_wavefronts(kind, shared_lanes_, event.addresses, event.size);
  shared_counted_.ideal = ideal_wavefronts(kind, shared_lanes_, event.addresses, event.size);
}

void TrafficCounter::on_private(const AccessEvent& event) {
  begin(event);
  PrivateBytes& bytes = private_[std::min<std::size_t>(event.site.line, private_.size() - 1)];
  const std::uint64_t asked = count_lanes(event.mask) * event.size;
  if (event.region->space == ptx::Space::Local) bytes.local += asked;
  if (event.region->space == ptx::Space::Const) bytes.constant += asked;
}

void TrafficCounter::merge(const TrafficCounter& other, std::span<const std::uint32_t> sites) {
  for (std::size_t line = 0; line < private_.size(); ++line) {
    private_[line].local += other.private_[line].local;
    private_[line].constant += other.private_[line].constant;
  }
  for (std::size_t site = 0; site < other.traffic_.size(); ++site) {
    if (sites[site] >= traffic_.size()) traffic_.resize(sites[site] + 1);
    merge_traffic(traffic_[sites[site]].global, other.traffic_[site].global);
    merge_traffic(traffic_[sites[site]].shared, other.traffic_[site].shared);
  }
}

void TrafficCounter::add_to(std::vector<Counters>& lines, const std::vector<AccessSite>& sites) const {
  for (std::size_t line = 0; line < private_.size(); ++line) {
    lines[line].local_bytes += private_[line].local;
    lines[line].constant_bytes += private_[line].constant;
  }
  for (std::size_t site = 0; site < traffic_.size(); ++site) {
    Counters& counters = lines[std::min<std::size_t>(sites[site].site.line, lines.size() - 1)];
    const auto& [global, shared] = traffic_[site];
    switch (sites[site].kind) {
      case AccessKind::Load:
        counters += {.global_load_requests = global.requests,
                     .global_load_sectors = global.passes,
                     .global_load_lines = global.lines,
                     .global_load_bytes = global.bytes,
                     .shared_load_requests = shared.requests,
                     .shared_load_wavefronts = shared.passes,
                     .shared_load_bytes = shared.bytes};
        break;
      case AccessKind::Store:
        counters += {.global_store_requests = global.requests,
                     .global_store_sectors = global.passes,
                     .global_store_lines = global.lines,
                     .global_store_bytes = global.bytes,
                     .shared_store_requests = shared.requests,
                     .shared_store_wavefronts = shared.passes,
                     .shared_store_bytes = shared.bytes};
        break;
      case AccessKind::Atomic:
        counters +=
            {.atomic_requests = global.requests + shared.requests, .atomic_operations = global.lanes + shared.lanes};
        break;
    }
  }
}

}  // namespace wg::analysis
