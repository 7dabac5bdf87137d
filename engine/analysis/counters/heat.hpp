#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/analysis/counters/access_shape.hpp"
#include "engine/trace/buffer_use.hpp"

namespace wg::analysis {

/// Counts the reads or the writes of one buffer by heat cell, as in BufferUse.
class Heat {
 public:
  explicit Heat(const BufferUse& use) : bytes_(use.size), cells_(use.heat_cells()), cell_shift_(use.heat_shift) {}

  /// An access of that shape from each of the offsets.
  void add(const AccessShape& shape, std::span<const std::uint64_t> offsets);
  void merge(const Heat& other);
  /// Empty if there was no access.
  std::vector<std::uint32_t> by_cell() const;

 private:
  void add_lone(const AccessShape& shape, std::span<const std::uint64_t> offsets);
  void add_slopes(const AccessShape& shape, std::span<const std::uint64_t> offsets);

  std::uint64_t bytes_;
  std::uint64_t cells_;
  std::uint32_t cell_shift_;
  std::vector<std::uint32_t> lone_;  ///< From the accesses in which no two elements lie side by side.
  /// From the others: differences between neighbouring cells, so that a span of any length takes a fixed time. There is
  /// one list for each power of two that accesses have as their size, with cells no smaller than that.
  std::array<std::vector<std::uint32_t>, 6> slopes_;
};

}  // namespace wg::analysis
