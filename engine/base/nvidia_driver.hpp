#pragma once

#include <string>
#include <vector>

#include "engine/base/shared_library.hpp"

namespace wg {

/// NVIDIA's libcuda, and never ours, which has the same name in users' programs and in `warpglass shell`.
SharedLibrary open_nvidia_driver();
/// Likewise any of NVIDIA's libraries, for the runtime. Only Linux has this.
SharedLibrary open_nvidia_library(const std::string& name, const std::vector<std::filesystem::path>& more_folders);

}  // namespace wg
