#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include "engine/trace/shape.hpp"

namespace wg::analysis {

/// The pairs that Batcher's odd-even merge sort compares, in order.
inline constexpr auto kSortingNetwork = [] {
  std::array<std::pair<std::uint8_t, std::uint8_t>, 191> pairs{};
  std::size_t count = 0;
  for (unsigned run = 1; run < kWarpSize; run *= 2) {
    for (unsigned gap = run; gap >= 1; gap /= 2) {
      for (unsigned low = gap % run; low + gap < kWarpSize; ++low) {
        if ((low - gap % run) % (2 * gap) < gap && low / (2 * run) == (low + gap) / (2 * run))
          pairs.at(count++) = {low, low + gap};
      }
    }
  }
  return pairs;
}();
static_assert(kSortingNetwork.back().second != 0);

/// It has no branch to mispredict, so on random numbers it is several times as quick as std::sort.
inline void sort_by_network(std::array<std::uint64_t, kWarpSize>& numbers) {
#pragma GCC unroll 191
  for (const auto& [low, high] : kSortingNetwork) {
    const std::uint64_t first = numbers[low];
    const std::uint64_t second = numbers[high];
    numbers[low] = first < second ? first : second;
    numbers[high] = first < second ? second : first;
  }
}

}  // namespace wg::analysis
