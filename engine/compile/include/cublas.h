/* The first interface of cuBLAS, with no handles. Warpglass lacks it: a program that reaches one of these calls stops,
   with its name and line. cublas_v2.h has the interface that replaced it. */
#pragma once
#pragma GCC system_header
#define CUBLAS_H_
#define WARPGLASS_OLD_CUBLAS
#include <cuda_runtime.h>

#include "cublas_api.h"

typedef cublasStatus_t cublasStatus;

#ifdef __cplusplus
extern "C" {
#endif
WARPGLASS_LACKS(Init) WARPGLASS_LACKS(Shutdown) WARPGLASS_LACKS(Alloc) WARPGLASS_LACKS(Free) WARPGLASS_LACKS(GetError)
#define WARPGLASS_OLD_ROUTINES(X, T) \
  WARPGLASS_LACKS(X##axpy) WARPGLASS_LACKS(X##scal) WARPGLASS_LACKS(X##copy) WARPGLASS_LACKS(X##dot) \
  WARPGLASS_LACKS(X##nrm2) WARPGLASS_LACKS(X##asum) WARPGLASS_LACKS(X##gemv) WARPGLASS_LACKS(X##gemm)
WARPGLASS_BLAS_ALL(WARPGLASS_OLD_ROUTINES)
#ifdef __cplusplus
}
#endif
