#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/session/debug/block_memory.hpp"
#include "app/session/snapshot/snapshot.hpp"

namespace wg::app {

/// A region of memory as the source knows it.
struct ArrayFacts {
  std::string name;
  ptx::ValueType type;
  Address base = 0;
  std::vector<std::uint64_t> extents;  ///< As declared, for a variable that has them.
  std::vector<ptx::Axis> axes;         ///< Of the array that a script passed, which may be a view of the region.
  Address first = 0;                   ///< Of that array's first element.

  std::uint64_t index_at(Address address) const { return (address - base) / type.size; }
  /// "a[20]", "tile[1][4]", and "a[3, 7]" for a script's array.
  std::string element_at(Address address) const;
};

ArrayFacts facts_of(const Capture& capture, const Region& region);

/// Width, height and depth, as the lesson or the source states them, or as is likely. `run` may be null.
Dim3 size_of_array(const ProjectRun* run, const Capture& capture, const Region& region);
Dim3 size_of_buffer(const Shown& shown, std::size_t buffer);

/// A buffer, or one block's shared array, at any moment of the launch.
class Array {
 public:
  enum class Use : std::uint8_t { Reads, Writes };

  Array(std::shared_ptr<const Capture> capture, std::size_t buffer, Dim3 size);
  /// `end` is at the end of the trace.
  Array(std::shared_ptr<const Capture> capture, const BlockTrace& trace, std::uint32_t region, const BlockMemory& end);

  const ArrayFacts& facts() const { return facts_; }
  const Region& region() const { return region_; }
  /// None for shared memory.
  std::optional<std::size_t> buffer() const { return buffer_; }
  Dim3 size() const { return size_; }
  std::uint64_t elements() const { return region_.size / facts_.type.size; }

  /// The contents as the trace's block knows them at that moment.
  void go_to_step(const BlockTrace& trace, const BlockMemory& moment);
  void go_to_start();
  void go_to_end();
  /// Empty if the capture did not keep them.
  std::span<const std::byte> bytes() const;
  /// Whether the element holds a value yet.
  bool defined(std::uint64_t element) const;
  /// Threads' accesses to the element: in the whole launch, or for shared memory in the block.
  double count(Use use, std::uint64_t element) const;
  double highest_count(Use use) const;

 private:
  enum class When : std::uint8_t { Start, Step, End };

  std::shared_ptr<const Capture> capture_;
  std::optional<std::size_t> buffer_;
  Region region_;
  ArrayFacts facts_;
  Dim3 size_;
  When when_ = When::End;

  const BufferUse* use_ = nullptr;
  std::vector<std::uint32_t> shared_counts_[2];
  Bytes shared_end_;
  std::vector<bool> shared_known_;

  std::vector<std::uint64_t> touched_;  ///< The elements that the block stores to.
  Bytes stepped_;
  std::vector<bool> known_;  ///< By element, at the step.
};

/// The capture's buffers and then, if there is a trace, its block's shared arrays.
std::vector<Array> arrays_of(const Shown& shown, const std::shared_ptr<const BlockTrace>& trace);

/// Whether a trace's region is that array.
bool same_region(const Region& a, const Region& b);

/// The last store of a block to an address, up to and with `step`.
std::optional<analysis::ThreadAccess> last_store(const BlockTrace& trace, const Region& region, Address address,
                                                 std::uint32_t step);

}  // namespace wg::app
