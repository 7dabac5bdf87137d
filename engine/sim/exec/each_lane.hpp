#pragma once

#include "engine/portable/vectors.hpp"
#include "engine/trace/shape.hpp"

namespace wg::sim {

/// For visits that do not depend on each other. For a whole warp it is a plain loop, which can be vectorised.
template <class Visit>
[[gnu::always_inline]] inline void for_each_lane_of(LaneMask lanes, const Visit& visit) {
  if (lanes != kAllLanes) {
    for (const unsigned lane : Lanes{lanes}) visit(lane);
    return;
  }
  WG_LANES_ARE_INDEPENDENT
  for (unsigned lane = 0; lane < kWarpSize; ++lane) visit(lane);
}

}  // namespace wg::sim
