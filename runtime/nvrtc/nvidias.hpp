#pragma once

#include <nvrtc.h>

namespace wg::runtime::nvrtc {

/// A function of NVIDIA's NVRTC. Ends the program if that is not installed.
void* nvidias_symbol(const char* name);

}  // namespace wg::runtime::nvrtc

#define WG_NVIDIAS(function) reinterpret_cast<decltype(&(function))>(wg::runtime::nvrtc::nvidias_symbol(#function))
