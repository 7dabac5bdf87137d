#pragma once

#include <string>
#include <vector>

#include "engine/compile/compile.hpp"

namespace wg::compile {

/// For each thing that the errors name and CUDA has removed, a new line that says what replaces it.
std::string advice_on_removed(const std::vector<Diagnostic>& diagnostics);

}  // namespace wg::compile
