#pragma once

#include <cstring>
#include <map>

#include "engine/compile/include/cublasLt.h"
#include "runtime/libraries/cublas/context.hpp"

namespace wg::runtime::cublas {

/// A description, a layout or a preference of cuBLASLt. Each is only a set of numbered attributes.
struct LtObject {
  struct Attribute {
    std::uint64_t value = 0;
    std::size_t size = 4;
  };
  std::map<int, Attribute> attributes;

  template <class T>
  T get(int attribute) const {
    T value;
    std::memcpy(static_cast<void*>(&value), &attributes.at(attribute).value, sizeof value);
    return value;
  }
};

}  // namespace wg::runtime::cublas
