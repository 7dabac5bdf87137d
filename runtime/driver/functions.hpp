#pragma once

#include <span>

namespace wg::runtime::driver {

/// One version of a function of the driver API, whether we have it or not.
struct DriverFunction {
  const char* name;
  int since;           ///< The CUDA version, as 11040 for 11.4.
  const char* symbol;  ///< Such as cuMemAlloc_v2.
  void (*address)();
};

/// The versions of each function are in rising order.
std::span<const DriverFunction> all_functions();

/// Ends the program, with the function's name and the line of the call.
void stop_at_missing(const char* symbol);

}  // namespace wg::runtime::driver
