#pragma once

#include "runtime/libraries/cudnn/context.hpp"

namespace wg::runtime::cudnn {

double activate(const Activation& activation, double x);

}  // namespace wg::runtime::cudnn
