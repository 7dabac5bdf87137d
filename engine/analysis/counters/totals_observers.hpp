#pragma once

#include <span>
#include <vector>

#include "engine/analysis/counters/barrier_counter.hpp"
#include "engine/analysis/counters/branch_counter.hpp"
#include "engine/analysis/counters/run_counter.hpp"
#include "engine/analysis/counters/store_tracker.hpp"
#include "engine/analysis/counters/traffic_counter.hpp"

namespace wg::analysis {

/// The observers that fill Totals, with the block costs that come from two of them. What is kept for each block goes in
/// a row. That is the block's number, but a fork numbers its few blocks from 0.
struct TotalsObservers {
  TotalsObservers(const LaunchContext& context, std::uint64_t rows)
      : runs(context.module(), context.shape),
        branches(context.module(), context.shape, rows),
        traffic(context.module()),
        stores(context.shape),
        last_row(std::min(rows, Totals::kMaxBlocks)),
        costs(last_row + 1) {}

  /// Rows past the list's limit share one more entry, which is dropped.
  BlockCost& cost_of(std::uint64_t row) { return costs[std::min(row, last_row)]; }

  /// Of later blocks, which are its rows. `sites` has the numbers here of its sites.
  void merge(const TotalsObservers& other, std::span<const std::uint64_t> blocks,
             std::span<const std::uint32_t> sites) {
    runs.merge(other.runs);
    branches.merge(other.branches, blocks);
    traffic.merge(other.traffic, sites);
    stores.merge(other.stores, blocks);
    for (std::size_t row = 0; row < blocks.size(); ++row) cost_of(blocks[row]) = other.costs[row];
  }

  RunCounter runs;
  BranchCounter branches;
  TrafficCounter traffic;
  StoreTracker stores;
  std::uint64_t last_row;
  std::vector<BlockCost> costs;
};

}  // namespace wg::analysis
