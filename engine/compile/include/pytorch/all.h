/* Stands in for every header of PyTorch and pybind11, so that an extension compiles where PyTorch is not installed.
   It has the parts that extensions commonly use. A tensor is a Python object here, and each operation on it is a call
   into Python, so the same headers also build extensions that run: see python/warpglass/extensions. */
#pragma once

/* PyTorch's own headers bring these, and extensions rely on that. */
#include <algorithm>
#include <array>
#include <cassert>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <functional>
#include <iostream>
#include <limits>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>

namespace c10 {}
namespace at {
using namespace c10;
}
namespace torch {
using namespace at;
}

#include "numbers.h"
#include "objects.h"
#include "options.h"
#include "checks.h"
#include "accessors.h"
#include "tensor.h"
#include "functions.h"
#include "devices.h"
#include "binding.h"
