#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <string>
#include <vector>

#include "engine/compile/include/cufftXt.h"
#include "runtime/core/libraries/library_call.hpp"
#include "runtime/libraries/cufft/transform.hpp"

namespace wg::runtime::cufft {

using library::Call;
using library::Refusal;
using Sizes = std::vector<long long>;

/// Where the input or the output lies, in cuFFT's "advanced data layout".
struct Layout {
  Sizes embed;  ///< Empty for packed data.
  long long stride = 1;
  long long distance = 0;
};

struct Types {
  Kind kind = Kind::Complex;
  Precision precision = Precision::Single;

  /// These refuse what cuFFT has no transform for.
  static Types of(cufftType type);
  static Types of(cudaDataType input, cudaDataType output, cudaDataType execution);

  bool operator==(const Types&) const = default;
  std::string name() const;
  cudaDataType data_type(bool real) const;
  std::uint32_t element_size(bool real) const { return (real ? 2U : 4U) << static_cast<int>(precision); }
};

/// What a plan is made for.
struct Problem {
  Types types;
  Sizes n;
  long long batch = 1;
  Layout input, output;

  /// Refuses what cuFFT refuses, and hints at what it takes but cannot be meant.
  void check(Call& call) const;
  double elements() const;
  /// A usual size of cuFFT's work area. We need none.
  std::size_t work_bytes() const;
  Transform transform(bool in_place, bool inverse) const;
};

}  // namespace wg::runtime::cufft
