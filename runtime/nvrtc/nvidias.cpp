// The functions that we have nothing to add to.

#include "runtime/nvrtc/nvidias.hpp"

#include "engine/base/error.hpp"
#include "engine/compile/nvidia/nvrtc.hpp"
#include "runtime/core/process.hpp"

namespace wg::runtime::nvrtc {

void* nvidias_symbol(const char* name) {
  void* found = nullptr;
  run_registration({name}, [&](Runtime&) {
    found = compile::nvrtc_13_library().symbol(name);
    if (found == nullptr)
      fail("the program calls {}, which needs NVRTC. Install the CUDA Toolkit 13, which needs no GPU", name);
  });
  return found;
}

extern "C" {

const char* nvrtcGetErrorString(nvrtcResult result) { return WG_NVIDIAS(nvrtcGetErrorString)(result); }

nvrtcResult nvrtcVersion(int* major, int* minor) { return WG_NVIDIAS(nvrtcVersion)(major, minor); }

nvrtcResult nvrtcGetNumSupportedArchs(int* count) { return WG_NVIDIAS(nvrtcGetNumSupportedArchs)(count); }

nvrtcResult nvrtcGetSupportedArchs(int* architectures) { return WG_NVIDIAS(nvrtcGetSupportedArchs)(architectures); }

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t* size) {
  return WG_NVIDIAS(nvrtcGetProgramLogSize)(program, size);
}

nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char* log) { return WG_NVIDIAS(nvrtcGetProgramLog)(program, log); }

nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char* expression, const char** name) {
  return WG_NVIDIAS(nvrtcGetLoweredName)(program, expression, name);
}

nvrtcResult nvrtcGetLTOIRSize(nvrtcProgram program, size_t* size) {
  return WG_NVIDIAS(nvrtcGetLTOIRSize)(program, size);
}

nvrtcResult nvrtcGetLTOIR(nvrtcProgram program, char* code) { return WG_NVIDIAS(nvrtcGetLTOIR)(program, code); }

nvrtcResult nvrtcGetOptiXIRSize(nvrtcProgram program, size_t* size) {
  return WG_NVIDIAS(nvrtcGetOptiXIRSize)(program, size);
}

nvrtcResult nvrtcGetOptiXIR(nvrtcProgram program, char* code) { return WG_NVIDIAS(nvrtcGetOptiXIR)(program, code); }

nvrtcResult nvrtcGetPCHHeapSize(size_t* size) { return WG_NVIDIAS(nvrtcGetPCHHeapSize)(size); }

nvrtcResult nvrtcSetPCHHeapSize(size_t size) { return WG_NVIDIAS(nvrtcSetPCHHeapSize)(size); }

nvrtcResult nvrtcGetPCHCreateStatus(nvrtcProgram program) { return WG_NVIDIAS(nvrtcGetPCHCreateStatus)(program); }

nvrtcResult nvrtcGetPCHHeapSizeRequired(nvrtcProgram program, size_t* size) {
  return WG_NVIDIAS(nvrtcGetPCHHeapSizeRequired)(program, size);
}

nvrtcResult nvrtcSetFlowCallback(nvrtcProgram program, int (*callback)(void*, void*), void* data) {
  return WG_NVIDIAS(nvrtcSetFlowCallback)(program, callback, data);
}

}  // extern "C"

}  // namespace wg::runtime::nvrtc
