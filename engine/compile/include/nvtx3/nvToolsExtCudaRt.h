/* Names for the objects of the runtime API. The Host view shows those of streams. */
#pragma once
#pragma GCC system_header
#include <cuda_runtime_api.h>

#include "nvToolsExt.h"

NVTX_DECLSPEC void nvtxNameCudaStreamA(cudaStream_t stream, const char* name) {
  if (WARPGLASS_NVTX_HAS(__warpglassNvtxNameStream)) __warpglassNvtxNameStream(stream, name);
}
NVTX_DECLSPEC void nvtxNameCudaStreamW(cudaStream_t stream, const wchar_t* name) {
  nvtxNameCudaStreamA(stream, warpglassNvtxKeep(0, name));
}
NVTX_DECLSPEC void nvtxNameCudaDeviceA(int device, const char* name) {}
NVTX_DECLSPEC void nvtxNameCudaDeviceW(int device, const wchar_t* name) {}
NVTX_DECLSPEC void nvtxNameCudaEventA(cudaEvent_t event, const char* name) {}
NVTX_DECLSPEC void nvtxNameCudaEventW(cudaEvent_t event, const wchar_t* name) {}

#define nvtxNameCudaStream WARPGLASS_NVTX_TEXT(nvtxNameCudaStream)
#define nvtxNameCudaDevice WARPGLASS_NVTX_TEXT(nvtxNameCudaDevice)
#define nvtxNameCudaEvent WARPGLASS_NVTX_TEXT(nvtxNameCudaEvent)
