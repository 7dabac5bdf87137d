#pragma once

#include "runtime/core/memory/copies.hpp"
#include "runtime/cudart/calls.hpp"

namespace wg::runtime::cudart {

Copy copy_of(Runtime& runtime, const cudaMemcpy3DParms& what);

}  // namespace wg::runtime::cudart
