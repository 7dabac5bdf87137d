/* Names for the objects of the driver API. The Host view shows those of streams. */
#pragma once
#pragma GCC system_header
#include <cuda.h>

#include "nvToolsExt.h"

NVTX_DECLSPEC void nvtxNameCuStreamA(CUstream stream, const char* name) {
  if (WARPGLASS_NVTX_HAS(__warpglassNvtxNameStream)) __warpglassNvtxNameStream(stream, name);
}
NVTX_DECLSPEC void nvtxNameCuStreamW(CUstream stream, const wchar_t* name) {
  nvtxNameCuStreamA(stream, warpglassNvtxKeep(0, name));
}
NVTX_DECLSPEC void nvtxNameCuDeviceA(CUdevice device, const char* name) {}
NVTX_DECLSPEC void nvtxNameCuDeviceW(CUdevice device, const wchar_t* name) {}
NVTX_DECLSPEC void nvtxNameCuEventA(CUevent event, const char* name) {}
NVTX_DECLSPEC void nvtxNameCuEventW(CUevent event, const wchar_t* name) {}
NVTX_DECLSPEC void nvtxNameCuContextA(CUcontext context, const char* name) {}
NVTX_DECLSPEC void nvtxNameCuContextW(CUcontext context, const wchar_t* name) {}

#define nvtxNameCuStream WARPGLASS_NVTX_TEXT(nvtxNameCuStream)
#define nvtxNameCuDevice WARPGLASS_NVTX_TEXT(nvtxNameCuDevice)
#define nvtxNameCuEvent WARPGLASS_NVTX_TEXT(nvtxNameCuEvent)
#define nvtxNameCuContext WARPGLASS_NVTX_TEXT(nvtxNameCuContext)
