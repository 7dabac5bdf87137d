#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "engine/trace/events.hpp"

namespace wg {

/// One warp executes one instruction.
struct Step {
  Site site;
  LaneMask mask = 0;
  std::uint16_t warp = 0;
  std::uint16_t depth = 0;  ///< Calls below the kernel.
  bool operator==(const Step&) const = default;
};

struct TracedAccess {
  std::uint32_t step = 0;
  std::uint32_t region = 0;  ///< Index into BlockTrace::regions.
  AccessKind kind = AccessKind::Load;
  LaneMask mask = 0;
  std::uint32_t size = 0;
  std::array<Address, kWarpSize> addresses{};
  /// Where in BlockTrace::data the bytes read or left behind start: `size` for each of 32 lanes.
  std::uint64_t data = 0;
  bool operator==(const TracedAccess&) const = default;
};

struct TracedRegister {
  std::uint32_t step = 0;
  std::uint32_t index = 0;  ///< Into the registers of the step's function.
  LaneMask mask = 0;
  std::array<std::uint64_t, kWarpSize> values{};
  bool operator==(const TracedRegister&) const = default;
};

/// Everything that one block did, in order.
struct BlockTrace {
  static constexpr std::size_t kMaxSteps = 500'000;

  std::uint64_t block = 0;
  bool measured = false;   ///< From probes on a GPU, which bring back only the steps.
  bool truncated = false;  ///< The block went on past kMaxSteps.
  std::vector<Step> steps;
  std::vector<std::uint32_t> barrier_releases;  ///< How many steps had run at each.
  std::vector<Region> regions;
  std::vector<TracedAccess> accesses;
  std::vector<TracedRegister> registers;
  Bytes data;
};

}  // namespace wg
