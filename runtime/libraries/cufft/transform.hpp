#pragma once

#include <cstdint>
#include <vector>

#include "runtime/core/libraries/operand.hpp"

namespace wg::runtime::cufft {

enum class Precision : std::uint8_t { Half, Single, Double };
enum class Kind : std::uint8_t { Complex, FromReal, ToReal };

/// A batch of discrete Fourier transforms, with no scaling in either direction.
struct Transform {
  Kind kind = Kind::Complex;
  Precision precision = Precision::Single;
  bool inverse = false;
  /// The batch, then one to three dimensions. Where one side is real, the other has n / 2 + 1 of the last one's n.
  std::vector<library::Axis> input, output;

  void compute(const void* from, void* to) const;
};

}  // namespace wg::runtime::cufft
