/* cuBLASXt as Warpglass has it, declared from NVIDIA's manual. */
#pragma once
#pragma GCC system_header
#define CUBLAS_XT_H_
#include "cublas_v2.h"

typedef struct cublasXtContext* cublasXtHandle_t;
typedef enum { CUBLASXT_PINNING_DISABLED, CUBLASXT_PINNING_ENABLED } cublasXtPinnedMemMode_t;

#ifdef __cplusplus
extern "C" {
#endif

cublasStatus_t cublasXtCreate(cublasXtHandle_t* handle);
cublasStatus_t cublasXtDestroy(cublasXtHandle_t handle);
cublasStatus_t cublasXtDeviceSelect(cublasXtHandle_t handle, int count, int devices[]);
cublasStatus_t cublasXtSetBlockDim(cublasXtHandle_t handle, int size);
cublasStatus_t cublasXtGetBlockDim(cublasXtHandle_t handle, int* size);
cublasStatus_t cublasXtSetPinningMemMode(cublasXtHandle_t handle, cublasXtPinnedMemMode_t mode);

#define WARPGLASS_XT(X, T) \
  cublasStatus_t cublasXt##X##gemm(cublasXtHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, size_t m, \
                                   size_t n, size_t k, const T* alpha, const T* A, size_t lda, const T* B, size_t ldb, \
                                   const T* beta, T* C, size_t ldc); \
  WARPGLASS_LACKS(Xt##X##symm) WARPGLASS_LACKS(Xt##X##syrk) WARPGLASS_LACKS(Xt##X##syr2k) WARPGLASS_LACKS(Xt##X##syrkx) \
  WARPGLASS_LACKS(Xt##X##trmm) WARPGLASS_LACKS(Xt##X##trsm) WARPGLASS_LACKS(Xt##X##spmm)
WARPGLASS_BLAS_ALL(WARPGLASS_XT)
WARPGLASS_LACKS(XtSetCpuRatio) WARPGLASS_LACKS(XtSetCpuRoutine) WARPGLASS_LACKS(XtGetPinningMemMode)

#ifdef __cplusplus
}
#endif
