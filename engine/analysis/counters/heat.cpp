#include "engine/analysis/counters/heat.hpp"

#include <algorithm>
#include <bit>

namespace wg::analysis {
namespace {

/// Where a cell lies in a list. A gap after each 256 keeps those of a matrix's column apart in the processor's cache.
constexpr std::uint64_t place_of(std::uint64_t cell) { return cell + (cell >> 8 << 4); }

/// The lists have one length, or are empty.
void add_list(std::vector<std::uint32_t>& own, const std::vector<std::uint32_t>& other) {
  own.resize(std::max(own.size(), other.size()));
  for (std::size_t nth = 0; nth < other.size(); ++nth) own[nth] += other[nth];
}

}  // namespace

void Heat::add(const AccessShape& shape, std::span<const std::uint64_t> offsets) {
  shape.spans().size() == shape.elements() ? add_lone(shape, offsets) : add_slopes(shape, offsets);
}

void Heat::add_lone(const AccessShape& shape, std::span<const std::uint64_t> offsets) {
  if (lone_.empty()) lone_.resize(place_of(cells_));
  std::uint32_t* const heat = lone_.data();
  const std::uint32_t shift = cell_shift_;
  for (const AccessShape::Span span : shape.spans()) {
    for (const std::uint64_t offset : offsets) heat[place_of((offset + span.offset) >> shift)] += span.lanes_each;
  }
}

void Heat::add_slopes(const AccessShape& shape, std::span<const std::uint64_t> offsets) {
  const std::uint32_t size_shift = std::min<std::uint32_t>(std::countr_zero(shape.size()), slopes_.size() - 1);
  const std::uint32_t cell_shift = std::max(size_shift, cell_shift_);
  if (slopes_[size_shift].empty()) slopes_[size_shift].resize(place_of((bytes_ >> cell_shift) + 2));
  std::uint32_t* const slope = slopes_[size_shift].data();
  const std::uint32_t shift = cell_shift - size_shift;
  const std::uint64_t part = (std::uint64_t{1} << cell_shift) - 1;
  // Raises every element from that byte on, which for its own cell is only a part.
  const auto raise = [&](std::uint64_t byte, std::uint32_t by) {
    slope[place_of(byte >> cell_shift)] += by << shift;
    if ((byte & part) == 0) return;
    const auto before = static_cast<std::uint32_t>((byte & part) >> size_shift);
    slope[place_of(byte >> cell_shift)] -= by * before;
    slope[place_of((byte >> cell_shift) + 1)] += by * before;
  };
  for (const AccessShape::Span span : shape.spans()) {
    const std::uint64_t end = span.offset + (std::uint64_t{span.elements} << size_shift);
    for (const std::uint64_t offset : offsets) {
      raise(offset + span.offset, span.lanes_each);
      raise(offset + end, -std::uint32_t{span.lanes_each});
    }
  }
}

void Heat::merge(const Heat& other) {
  add_list(lone_, other.lone_);
  for (std::size_t size = 0; size < slopes_.size(); ++size) add_list(slopes_[size], other.slopes_[size]);
}

std::vector<std::uint32_t> Heat::by_cell() const {
  std::vector<std::uint32_t> heat(lone_.empty() ? 0 : cells_);
  for (std::size_t cell = 0; cell < heat.size(); ++cell) heat[cell] = lone_[place_of(cell)];
  for (std::uint32_t size_shift = 0; size_shift < slopes_.size(); ++size_shift) {
    if (slopes_[size_shift].empty()) continue;
    heat.resize(cells_);
    const std::size_t step = std::size_t{1} << (std::max(size_shift, cell_shift_) - cell_shift_);
    std::uint32_t level = 0;
    for (std::size_t nth = 0; nth * step < heat.size(); ++nth) {
      level += slopes_[size_shift][place_of(nth)];
      heat[nth * step] += level;
    }
  }
  return heat;
}

}  // namespace wg::analysis
