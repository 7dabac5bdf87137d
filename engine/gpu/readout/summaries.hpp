#pragma once

#include <cstdint>

// The arguments of the kernels in summaries.cu. Their addresses are the device's, and what they add to starts as zeros.

namespace wg::gpu {

/// That file's PTX, which the build makes.
extern const char* const kSummariesPtx;

inline constexpr unsigned kSummaryThreads = 128;

/// sum_stripes adds up the copies of the counters.
struct StripeSum {
  std::uint64_t stripes;
  std::uint64_t sums;
  std::uint32_t count;
  std::uint32_t words;  ///< Of 64 bits, in each.
};

/// count_reach works out a LineReach for each of some lines. Its grid has a row for each.
struct ReachCount {
  std::uint64_t visits;
  /// 32-bit numbers. The nth line's slots are listed in here too, from index `lists[n]` up to `lists[n + 1]`.
  std::uint64_t lists;
  std::uint64_t reach;
  std::uint64_t warps;
  std::uint32_t visits_per_warp;
  std::uint32_t threads_per_block;
  std::uint32_t line_of_all;  ///< The n of a line that every thread has reached without a Visit.
};

/// pack_marks turns a byte for each mark into a bit.
struct MarkPacking {
  std::uint64_t marks;  ///< Need not be aligned.
  std::uint64_t bits;
  std::uint64_t words;  ///< Of 32 bits.
};

/// find_store_patterns and then number_store_patterns work out the parts of a StoreMap.
struct StorePatterns {
  std::uint64_t last_stores;
  std::uint64_t table;       ///< A hash table of 32-bit slots: one more than the first warp seen with a pattern.
  std::uint64_t twins;       ///< For each warp, 32 bits: its pattern's slot, as it reads.
  std::uint64_t numbers;     ///< For each warp that is in the table, 16 bits: one more than the index of its example.
  std::uint64_t count;       ///< 32 bits: the patterns found, with those that have no room.
  std::uint64_t examples;    ///< StoreMap::Row
  std::uint64_t example_of;  ///< For each warp, 16 bits.
  std::uint64_t bases;       ///< For each warp, 64 bits.
  std::uint32_t warps;
  std::uint32_t table_mask;
  std::uint32_t most_examples;
};

}  // namespace wg::gpu
