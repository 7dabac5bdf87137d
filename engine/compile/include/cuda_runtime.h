/* Stands before the toolkit's header of this name, and brings back what course code uses and CUDA has removed. */
#pragma GCC system_header
#include "warpglass_properties.h"
#include_next <cuda_runtime.h>
#undef hostNumaMultinodeIpcSupported
#include "warpglass_types.h"
#include "warpglass_removed.h"

/* A conditional node's handle is the address of its value. */
#if defined(__CUDACC__) && !defined(cudaGraphSetConditional)
static __device__ __forceinline__ void warpglassSetConditional(cudaGraphConditionalHandle handle, unsigned value) {
  *(unsigned*)handle = value;
}
#define cudaGraphSetConditional warpglassSetConditional
#endif

/* The warp functions without a mask, which took whichever lanes were there. The host's pass still declares them. */
#if defined(__CUDA_ARCH__) && defined(__CUDACC__) && !defined(WARPGLASS_SHUFFLE)
#define WARPGLASS_SHUFFLE(name)                                                 \
  template <class T>                                                            \
  static __device__ __forceinline__ T name(T value, int lane, int width = 32) { \
    return name##_sync(__activemask(), value, lane, width);                     \
  }
WARPGLASS_SHUFFLE(__shfl)
WARPGLASS_SHUFFLE(__shfl_up)
WARPGLASS_SHUFFLE(__shfl_down)
WARPGLASS_SHUFFLE(__shfl_xor)
static __device__ __forceinline__ unsigned __ballot(int vote) { return __ballot_sync(__activemask(), vote); }
#endif
