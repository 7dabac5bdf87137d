#pragma once

#include "engine/base/shared_library.hpp"

namespace wg {

/// NVIDIA's libcuda, and never ours, which has the same name in users' programs and in `warpglass shell`.
SharedLibrary open_nvidia_driver();

}  // namespace wg
