#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "runtime/core/runtime.hpp"

namespace wg::runtime {

/// One end of a copy: rows in memory, or in an array.
struct Endpoint {
  Address address = 0;  ///< Of the first byte; in an array, its offset.
  std::uint64_t pitch = 0;
  std::uint64_t rows_in_slice = 0;
  std::shared_ptr<Array> array;

  static Endpoint in_array(const std::shared_ptr<Array>& array, std::uint64_t x_bytes, std::uint64_t y,
                           std::uint64_t z = 0) {
    return {(z * array->rows() + y) * array->row_bytes() + x_bytes, array->row_bytes(), array->rows(), array};
  }
};

/// A box of bytes.
struct Extent {
  std::uint64_t width = 0;
  std::uint64_t height = 1;
  std::uint64_t depth = 1;

  std::uint64_t bytes() const { return width * height * depth; }
  /// From a side's first byte to just past its last.
  std::uint64_t reach(const Endpoint& side) const {
    return ((depth - 1) * side.rows_in_slice + height - 1) * side.pitch + width;
  }
  /// Visits each row's address on a side, in order.
  template <class Visit>
  void for_rows(const Endpoint& side, Visit visit) const {
    for (std::uint64_t row = 0; row < height * depth; ++row) visit(row, row_address(side, row));
  }
  Address row_address(const Endpoint& side, std::uint64_t row) const {
    return side.address + (row / height * side.rows_in_slice + row % height) * side.pitch;
  }
};

/// Which ends of a copy the program says are on the device.
struct Direction {
  bool from_device = false;
  bool to_device = false;

  bool operator==(const Direction&) const = default;
};

/// Says that the runtime will hear of each use of a download's bytes, although host code has no hooks.
struct ToldUses {
  std::string advice;  ///< Replaces the usual one on unwritten output, unless it is empty.
};

struct Copy {
  Endpoint to;
  Endpoint from;
  Extent extent;
  std::optional<Direction> direction;  ///< None leaves it to the pointers.
  std::optional<ToldUses> told_uses;
};

/// The parameters of a node that fills.
struct Filling {
  Endpoint to;
  Extent extent;
  int value = 0;
  unsigned element_size = 1;
};

/// The stream's handle in an Async call; none for one that may block.
using AsyncStream = std::optional<const void*>;

void copy(Runtime& runtime, const Copy& copy, AsyncStream async);
/// One that blocks takes its turn among all the work of both devices.
void copy_between_devices(Runtime& runtime, const Copy& what, int to_device, int from_device, AsyncStream async);
/// Repeats the lowest `element_size` bytes of the value: 1, 2 or 4. The extent counts bytes.
void fill(Runtime& runtime, const Endpoint& to, Extent extent, int value, AsyncStream async, unsigned element_size = 1);

/// Fails where the direction contradicts the pointers, a pitch is too small or a side is overrun.
void check_copy(Runtime& runtime, const Copy& copy);
void check_fill(Runtime& runtime, const Endpoint& to, Extent extent);
/// Gives a hint if the program seems to take the value of a fill for that of each element.
void check_fill_value(Runtime& runtime, int value);

}  // namespace wg::runtime
