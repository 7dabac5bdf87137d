// Every function of the driver API is exported, so that one that we lack can stop with its name however it is found.
// These definitions give way to the real ones. They have the wrong types, so this file must not see cuda.h.

#include "runtime/driver/functions.hpp"

namespace wg::runtime::driver {

#define WG_FUNCTION(name, since, symbol) \
  extern "C" [[gnu::weak]] void symbol() { stop_at_missing(#symbol); }
#include <driver_functions.inc>
#undef WG_FUNCTION

std::span<const DriverFunction> all_functions() {
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): too many for std::array to count
  static const DriverFunction functions[] = {
#define WG_FUNCTION(name, since, symbol) {name, since, #symbol, symbol},
#include <driver_functions.inc>
#undef WG_FUNCTION
  };
  return functions;
}

}  // namespace wg::runtime::driver
