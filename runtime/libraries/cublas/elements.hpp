#pragma once

#include <library_types.h>

#include <cstddef>
#include <cstdint>

namespace wg::runtime::cublas {

/// A type of a matrix's elements. Those that CBLAS lacks are multiplied as floats, and integers as doubles.
struct ElementType {
  cudaDataType type;
  const char* name;
  std::uint32_t size;
  cudaDataType wide;  ///< The type in which it is multiplied.
  // Both are null for complex numbers.
  double (*load)(const void* elements, std::size_t index);
  void (*store)(void* elements, std::size_t index, double value);
};

/// Refuses the call for a type that no product takes.
const ElementType& element_type(cudaDataType type);

}  // namespace wg::runtime::cublas
