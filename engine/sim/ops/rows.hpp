#pragma once

#include <algorithm>
#include <cstring>

#include "engine/portable/vectors.hpp"
#include "engine/sim/ops/lanewise.hpp"

// The quick way for ld and st: all lanes are inside the storage that this op reached last time. Rows of eight lanes
// that are contiguous or share an address take one bounds test and one copy. Anything else goes to exec/access.
namespace wg::sim {

inline constexpr unsigned kRow = 8;
inline constexpr unsigned kRowsInWarp = kWarpSize / kRow;

template <unsigned Size>
using Piece =
    std::conditional_t<Size == 1, u8, std::conditional_t<Size == 2, u16, std::conditional_t<Size == 4, u32, u64>>>;

/// Whether the addresses of each of so many rows rise by `step` from the row's first.
template <class A, unsigned Rows = 1>
bool rises_by(const A* rows, A step) {
  constexpr unsigned kCount = 32 / sizeof(A);
  using Vector = portable::Vector<A, kCount>;
  using Half = portable::Vector<u64, 2>;
  Vector differences{};
#pragma GCC unroll 8
  for (unsigned at = 0; at < Rows * kRow; at += kCount) {
    Vector addresses;
    Vector ramp;
    std::memcpy(&addresses, rows + at, sizeof addresses);
    for (unsigned i = 0; i < kCount; ++i) ramp[i] = (at % kRow + i) * step;
    differences |= (addresses - ramp) ^ rows[at - at % kRow];
  }
  const auto words = reinterpret_cast<portable::Vector<u64, 4>>(differences);
  const Half folded = Half{words[0], words[1]} | Half{words[2], words[3]};
  return (folded[0] | folded[1]) == 0;
}

template <class A, unsigned Size, bool Store>
struct Transfer {
  using T = Piece<Size>;
  static constexpr unsigned kPieces = Size / sizeof(T);

  Transfer(const Warp& warp, const Op& op, const Window& window)
      : addresses(warp.lanes<A>(op.a)),
        to_offset(static_cast<A>(op.immediate - window.base)),
        misalignment(window.base),
        size(window.size),
        bytes(window.bytes) {
    cells[0] = warp.lanes<Cell<T>>(Store ? op.b : op.d);
    for (unsigned piece = 1; piece < kPieces; ++piece) {
      cells[piece] = warp.lanes<Cell<T>>(Store ? op.sources[piece + 1].slot : op.results[piece].slot);
    }
  }

  /// Null unless `length` bytes from that lane's address are inside the window, and aligned.
  std::byte* place(unsigned lane, u64 length) const { return place_of(addresses[lane], length); }
  std::byte* place_of(A address, u64 length) const {
    const u64 offset = static_cast<A>(address + to_offset);
    return offset < size && offset + length <= size && (offset + misalignment) % Size == 0 ? bytes + offset : nullptr;
  }

  void move(unsigned lane, std::byte* at) const {
    for (unsigned piece = 0; piece < kPieces; ++piece) {
      T value = static_cast<T>(cells[piece][lane]);
      if (Store) std::memcpy(at + piece * sizeof(T), &value, sizeof(T));
      if (!Store) std::memcpy(&value, at + piece * sizeof(T), sizeof(T));
      if (!Store) cells[piece][lane] = value;
    }
  }

  template <unsigned Step>
  bool move_row(unsigned first) const {
    std::byte* at = rises_by<A>(addresses + first, Step) ? place(first, (kRow - 1) * Step + Size) : nullptr;
    if (at != nullptr) copy_row<Step>(first, at);
    return at != nullptr;
  }

  template <unsigned Step>
  void copy_row(unsigned first, std::byte* at) const {
    if constexpr (kPieces == 1 && Step == 0) {
      T value;
      std::memcpy(&value, at, sizeof value);
      std::fill_n(cells[0] + first, kRow, value);
    } else if constexpr (kPieces == 1) {
      using InMemory = portable::Vector<T, kRow>;
      using InRegister = portable::Vector<Cell<T>, kRow>;
      InMemory values;
      InRegister row;
      if constexpr (Store) {
        std::memcpy(&row, cells[0] + first, sizeof row);
        portable::convert(row, values);
        std::memcpy(at, &values, sizeof values);
      } else {
        std::memcpy(&values, at, sizeof values);
        portable::convert(values, row);
        std::memcpy(cells[0] + first, &row, sizeof row);
      }
    } else {
      for (unsigned i = 0; i < kRow; ++i) move(first + i, at + i * Step);
    }
  }

  /// A load by all lanes, whose rows are known to rise by `Step`. False, with nothing done, unless all are inside.
  template <unsigned Step>
  bool load_rows() const {
    constexpr u64 kLength = (kRow - 1) * Step + Size;
    std::array<u64, kRowsInWarp> offsets;
    u64 low_bits = 0;
#pragma GCC unroll 4
    for (unsigned row = 0; row < kRowsInWarp; ++row) {
      offsets[row] = static_cast<A>(addresses[row * kRow] + to_offset);
      low_bits |= offsets[row] + misalignment;
      if (size < kLength || offsets[row] > size - kLength) return false;
    }
    if (low_bits % Size != 0) return false;
#pragma GCC unroll 4
    for (unsigned row = 0; row < kRowsInWarp; ++row) copy_row<Step>(row * kRow, bytes + offsets[row]);
    return true;
  }

  /// Returns the lanes that it could not serve.
  LaneMask run(LaneMask active) const {
    LaneMask left = active;
#pragma GCC unroll 4
    for (unsigned first = 0; first < kWarpSize; first += kRow) {
      if ((active >> first & 0xFF) != 0xFF) continue;
      const bool shared = !Store && addresses[first] == addresses[first + 1];
      if (shared ? move_row<0>(first) : move_row<Size>(first)) left &= ~(0xFFU << first);
    }
    for (; left != 0; left &= left - 1) {
      std::byte* at = place(*Lanes{left}, Size);
      if (at == nullptr) break;
      move(*Lanes{left}, at);
    }
    return left;
  }

  /// Whether a store by that lane would alter the bytes at `at`.
  bool alters(unsigned lane, const std::byte* at) const {
    T difference = 0;
    for (unsigned piece = 0; piece < kPieces; ++piece) {
      T old;
      std::memcpy(&old, at + piece * sizeof(T), sizeof(T));
      difference |= old ^ static_cast<T>(cells[piece][lane]);
    }
    return difference != 0;
  }

  /// A store that also finds the lanes that alter memory. Lanes that may share an address go one by one, in order.
  LaneMask run_comparing(LaneMask active, bool contiguous_rows, LaneMask& changed) const {
    for (unsigned first = 0; contiguous_rows && first < kWarpSize; first += kRow) {
      std::byte* at = (active >> first & 0xFF) == 0xFF ? place(first, kRow * Size) : nullptr;
      if (at == nullptr) break;
      LaneMask altering = 0;
      for (unsigned lane = 0; lane < kRow; ++lane) altering |= LaneMask{alters(first + lane, at + lane * Size)} << lane;
      changed |= altering << first;
      copy_row<Size>(first, at);
      active &= ~(0xFFU << first);
    }
    for (; active != 0; active &= active - 1) {
      const unsigned lane = *Lanes{active};
      std::byte* at = place(lane, Size);
      if (at == nullptr) break;
      changed |= LaneMask{alters(lane, at)} << lane;
      move(lane, at);
    }
    return active;
  }

  const A* addresses;
  A to_offset;
  u64 misalignment;
  u64 size;
  std::byte* bytes;
  std::array<Cell<T>*, kPieces> cells;
};

/// Of all 32 lanes, if their rows rise by `step`, which is 0 or the size of the access.
template <class A>
AccessEvent::Pattern pattern_for_step(const A* addresses, A step) {
  using enum AccessEvent::Pattern;
  if (!rises_by<A, kRowsInWarp>(addresses, step)) return Unknown;
  const auto follows = [&](unsigned lane) { return addresses[lane] == static_cast<A>(addresses[0] + lane * step); };
  if (follows(2 * kRow) && follows(kRow) && follows(3 * kRow)) return step == 0 ? Uniform : Contiguous;
  return step == 0 ? UniformRows : ContiguousRows;
}

template <class A>
AccessEvent::Pattern pattern_of(const A* addresses, A size) {
  return addresses[0] == addresses[1] ? pattern_for_step<A>(addresses, 0) : pattern_for_step<A>(addresses, size);
}

}  // namespace wg::sim
