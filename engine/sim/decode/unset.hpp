#pragma once

#include <vector>

#include "engine/sim/decode/code.hpp"

namespace wg::sim {

/// Taints, as a call begins, the registers of variables that may be read before they are set.
void mark_unset_variables(FunctionCode& function, const std::vector<Width>& values);

}  // namespace wg::sim
