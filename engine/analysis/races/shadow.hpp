#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "engine/analysis/counters/access_shape.hpp"
#include "engine/analysis/races/happens_before.hpp"
#include "engine/trace/buffer_use.hpp"

namespace wg::analysis {

/// A past access in 32 bits: the number of a record in the high ones, and the thread within its block in the low ones.
using Cell = std::uint32_t;

/// What all threads of a block share when they pass one site between two synchronisations.
class Records {
 public:
  explicit Records(const Shape& shape);

  /// With thread 0. Later records have higher cells, so one comparison tells that a cell is older than some event.
  Cell cell_for(std::uint64_t block, std::uint32_t site, std::uint32_t time) {
    if (site < latest_.size() && latest_[site] >= first_) {
      const Record& record = records_[latest_[site] - first_];
      if (record.block == block && record.time == time) return latest_[site] << thread_bits_;
    }
    return add(block, site, time);
  }
  /// Cells below this one hold nothing.
  Cell first_cell() const { return first_ << thread_bits_; }
  Cell next_cell() const { return static_cast<Cell>(first_ + records_.size()) << thread_bits_; }
  std::uint32_t thread_mask() const { return (1U << thread_bits_) - 1; }
  std::uint32_t site_of(Cell cell) const { return records_[(cell >> thread_bits_) - first_].site; }
  Moment moment_of(Cell cell) const {
    const Record& record = records_[(cell >> thread_bits_) - first_];
    return {{record.block, cell & thread_mask()}, record.time};
  }

  /// Empties every cell at no cost.
  void forget() {
    first_ += static_cast<std::uint32_t>(records_.size());
    records_.clear();
  }
  /// There is still room for `more` records.
  bool has_room(std::uint32_t more) const { return first_ + records_.size() + more < limit_; }
  /// Numbers from the start again. The caller clears the cells.
  void restart();

 private:
  struct Record {
    std::uint64_t block = 0;
    std::uint32_t site = 0;
    std::uint32_t time = 0;
  };
  Cell add(std::uint64_t block, std::uint32_t site, std::uint32_t time);

  std::uint32_t thread_bits_;
  std::uint32_t limit_;
  std::uint32_t first_ = 1;
  std::vector<Record> records_;
  std::vector<std::uint32_t> latest_;  ///< By site.
};

/// The past accesses to one region. A cell is as wide as the narrowest access so far, and each layer of cells exists
/// only once it is needed. The system backs a large one page by page, and until global memory is touched outside one
/// small window, there are cells for that window alone.
///
/// Most arrays are only read, or have each element written once. Those need no cells, only a bit for each, and a list
/// of the accesses that were first to reach them. Any other access makes the cells from that list.
class Shadow {
 public:
  /// Any thread that writes conflicts with one of two different readers, so two are kept, and two atomics likewise.
  enum Layer : std::uint8_t { kWrite, kRead, kOtherRead, kAtomic, kOtherAtomic, kLayers };

  /// A warp's read, put off because its block had not written to the region.
  struct Read {
    Read(const AccessShape* how, std::uint64_t where, std::uint32_t by_site, std::uint32_t when, std::uint32_t by_warp)
        : shape(how), offset(where), site(by_site), time(when), warp(by_warp) {}

    const AccessShape* shape;
    std::uint64_t offset;
    std::uint32_t site;
    std::uint32_t time;
    std::uint32_t warp;
  };

  /// An access on the list, by the cell of its warp's first thread.
  struct First {
    const AccessShape* shape = nullptr;
    std::uint64_t offset = 0;
    Cell warp = 0;
  };

  explicit Shadow(Region shadowed) : region(std::move(shadowed)) {}

  /// Whether there are cells for an access, and narrow enough ones.
  bool fits(const AccessShape& shape, std::uint64_t offset) const {
    return ((offset | shape.size()) & ((1U << shift_) - 1)) == 0 && offset >= window_.begin &&
           offset + shape.extent() <= window_.end;
  }
  void fit(const AccessShape& shape, std::uint64_t offset);
  std::uint32_t shift() const { return shift_; }
  std::uint64_t cells() const { return ((window_.end - window_.begin) >> shift_) + 1; }
  std::uint64_t index_of(std::uint64_t offset) const { return (offset - window_.begin) >> shift_; }
  std::uint64_t offset_of(std::uint64_t index) const { return window_.begin + (index << shift_); }
  /// Null if it has never been needed. It knows nothing of the list.
  Cell* find(Layer layer) const { return layers_[layer].get(); }
  Cell* make(Layer layer) {
    if (!layers_[layer]) add_layer(layer);
    return layers_[layer].get();
  }
  void clear();

  /// Whether an earlier call has had all the cells under this read. A bit for each cell answers from the cache.
  bool was_filled(const AccessShape& shape, std::uint64_t offset) { return mark(shape, offset).missing == 0; }
  /// Enters a read in the cells that are still empty.
  void fill(const First& read);
  /// Lists a plain write, if it is the first access of any kind to its cells and no cells have been made.
  bool lists_write(const First& write);
  std::span<const First> listed() const { return listed_; }
  void make_cells_from_list();

  /// Calls `visit(cell's index, element of the shape)` for each cell under an access.
  template <class Visit>
  void for_each_cell(const AccessShape& shape, std::uint64_t offset, Visit visit) const {
    const std::uint32_t width = shape.size() >> shift_;
    for (const AccessShape::Span& span : shape.spans()) {
      std::uint64_t index = index_of(offset + span.offset);
      const unsigned end = span.first + span.elements;
      if (width == 1) {
        for (unsigned element = span.first; element < end; ++element) visit(index++, element);
        continue;
      }
      for (unsigned element = span.first; element < end; ++element) {
        for (std::uint32_t part = 0; part < width; ++part) visit(index++, element);
      }
    }
  }

  Region region;
  std::vector<Read> put_off;
  ShapeCopies put_off_shapes;
  bool has_writes = false;         ///< Ever.
  bool is_written = false;         ///< Lately: by the running block, and for shared memory since the last barrier.
  bool is_listed = false;          ///< Among those to settle at that point.
  bool has_block_atomics = false;  ///< Global memory that has had an atomic whose scope is one block.

 private:
  struct Free {
    void operator()(Cell* cells) const { std::free(cells); }
  };
  struct Marks {
    std::uint64_t missing = 0;
    std::uint64_t present = 0;
  };
  Cell* allocate(Layer layer);
  void add_layer(Layer layer);
  void refine(std::uint64_t boundary);
  void widen();
  void enter(const First& first, Layer layer);
  /// Sets the bits under an access. The result is not 0 where some were clear before, and where some were set.
  Marks mark(const AccessShape& shape, std::uint64_t offset);

  ByteRange window_{0, 0};
  std::uint32_t shift_ = 4;
  std::array<std::unique_ptr<Cell[], Free>, kLayers> layers_;
  bool has_cells_ = false;
  std::vector<First> listed_;
  Layer listed_layer_ = kRead;
  std::vector<std::uint64_t> marks_;  ///< Of the listed writes, or else of the reads that were filled.
};

[[gnu::always_inline]] inline Shadow::Marks Shadow::mark(const AccessShape& shape, std::uint64_t offset) {
  if (marks_.empty()) marks_.resize(cells() / 64 + 1);
  std::uint64_t* const words = marks_.data();
  const std::uint32_t shift = shift_;
  const std::uint32_t cells_each = shape.size() >> shift;
  offset -= window_.begin;
  Marks marks;
  const auto set = [&](std::uint64_t& word, std::uint64_t bits) {
    marks.missing |= bits & ~word;
    marks.present |= bits & word;
    if (marks.missing != 0) word |= bits;
  };
  for (const AccessShape::Span& span : shape.spans()) {
    const std::uint64_t first = (offset + span.offset) >> shift;
    const std::uint64_t last = first + span.elements * cells_each - 1;
    std::uint64_t bits = UINT64_MAX << first % 64;
    for (std::uint64_t word = first / 64; word < last / 64; ++word) set(words[word], std::exchange(bits, UINT64_MAX));
    set(words[last / 64], bits & UINT64_MAX >> (63 - last % 64));
  }
  return marks;
}

}  // namespace wg::analysis
