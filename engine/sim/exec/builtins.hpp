#pragma once

#include <string>

#include "engine/sim/decode/code.hpp"

namespace wg::sim {

/// Runs a function that the driver provides (printf, assert, malloc, free, launches) for the active lanes. False if
/// they do not return from it. Throws Error for any other.
bool call_builtin(Warp& warp, const Segment& call, const std::string& name);

}  // namespace wg::sim
