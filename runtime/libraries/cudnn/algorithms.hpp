#pragma once

#include <cstddef>
#include <string>

#include "runtime/libraries/cudnn/layer.hpp"

// We compute a convolution in one way, but answer for each of cuDNN's algorithms as an H200 does.

namespace wg::runtime::cudnn {

int algorithm_count(Pass pass);
/// With its number if it has no name.
std::string algorithm_name(Pass pass, int algorithm);
/// Follows the algorithm's name, as in "which needs a stride of 1". Null if it can do the layer.
const char* why_unable(const Layer& layer, Pass pass, int algorithm);
/// A GPU's algorithm may need more.
std::size_t least_workspace(const Layer& layer, Pass pass, int algorithm);
bool is_deterministic(Pass pass, int algorithm);

}  // namespace wg::runtime::cudnn
