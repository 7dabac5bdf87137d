#pragma once

#include <cstddef>
#include <vector>

#include "runtime/driver/calls.hpp"

namespace wg::runtime::driver {

/// Where each parameter lies when all are given as one buffer.
struct ParameterPlace {
  std::size_t offset = 0;
  std::size_t size = 0;
};
std::vector<ParameterPlace> parameter_places(const KernelEntry& kernel);

struct KernelArguments {
  std::vector<void*> pointers;  ///< To each. Empty if they are not given.
  Bytes buffer;                 ///< Where they point, if they were given as one buffer.
};

/// From either of the two ways to pass them.
KernelArguments kernel_arguments(Runtime& runtime, const void* kernel, void** arguments, void** extra);

}  // namespace wg::runtime::driver
