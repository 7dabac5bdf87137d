#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include "engine/trace/events.hpp"

namespace wg::sim {

/// Says when a warp has run for so long that it counts as hung. One that still works its way through an array goes on:
/// memory is finite, so that cannot last for ever.
class StepBudget {
 public:
  static constexpr std::uint64_t kReviewEvery = 1 << 16;  ///< Instructions.

  void start() { review_at_ = 0; }

  bool is_spent(std::uint64_t budget, std::uint64_t instructions, LaneMask alive) {
    // A lone thread's instructions are cheap to check, so it gets more of them in the same time.
    if (instructions * (std::has_single_bit(alive) ? 1 : kStepsWithSeveralThreads) <= budget) return false;
    if (instructions < review_at_) return false;
    if (!is_watching()) {
      reached_.clear();
    } else if (advances_ * kInstructionsForEachAdvance < instructions - reviewed_at_) {
      return true;
    }
    advances_ = 0;
    reviewed_at_ = instructions;
    review_at_ = instructions + kReviewEvery;
    return false;
  }

  bool is_watching() const { return review_at_ != 0; }
  /// While it watches: the access of that number has reached this address in global memory.
  void note(std::uint32_t access, Address address) {
    if (access >= reached_.size()) reached_.resize(access + 1, {UINT64_MAX, 0});
    auto& [lowest, highest] = reached_[access];
    advances_ += address < lowest || address > highest;
    lowest = std::min(lowest, address);
    highest = std::max(highest, address);
  }

 private:
  static constexpr std::uint64_t kStepsWithSeveralThreads = 5;

  static constexpr std::uint64_t kInstructionsForEachAdvance = 256;

  std::uint64_t review_at_ = 0;
  std::uint64_t reviewed_at_ = 0;
  std::uint64_t advances_ = 0;
  std::vector<std::pair<Address, Address>> reached_;
};

}  // namespace wg::sim
