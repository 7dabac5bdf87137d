/* cuBLAS as Warpglass has it, declared from NVIDIA's manual. The guide's page on libraries lists the calls. */
#pragma once
#pragma GCC system_header
#include <cuComplex.h>
#include <driver_types.h>
#include <library_types.h>
#include <stddef.h>
#include <stdint.h>
#ifdef __cplusplus
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#endif

/* Helper headers, such as those of NVIDIA's samples, look for this name. */
#define CUBLAS_API_H_
#define CUBLAS_VER_MAJOR 13
#define CUBLAS_VER_MINOR 1
#define CUBLAS_VER_PATCH 0
#define CUBLAS_VERSION 130100

typedef struct cublasContext* cublasHandle_t;
typedef cudaDataType cublasDataType_t;

typedef enum {
  CUBLAS_STATUS_SUCCESS,
  CUBLAS_STATUS_NOT_INITIALIZED,
  CUBLAS_STATUS_ALLOC_FAILED = 3,
  CUBLAS_STATUS_INVALID_VALUE = 7,
  CUBLAS_STATUS_ARCH_MISMATCH,
  CUBLAS_STATUS_MAPPING_ERROR = 11,
  CUBLAS_STATUS_EXECUTION_FAILED = 13,
  CUBLAS_STATUS_INTERNAL_ERROR,
  CUBLAS_STATUS_NOT_SUPPORTED,
  CUBLAS_STATUS_LICENSE_ERROR
} cublasStatus_t;

typedef enum { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C, CUBLAS_OP_CONJG, CUBLAS_OP_HERMITAN = CUBLAS_OP_C } cublasOperation_t;
typedef enum { CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER, CUBLAS_FILL_MODE_FULL } cublasFillMode_t;
typedef enum { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT } cublasDiagType_t;
typedef enum { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT } cublasSideMode_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum { CUBLAS_ATOMICS_NOT_ALLOWED, CUBLAS_ATOMICS_ALLOWED } cublasAtomicsMode_t;

typedef enum {
  CUBLAS_DEFAULT_MATH,
  CUBLAS_TENSOR_OP_MATH,
  CUBLAS_PEDANTIC_MATH,
  CUBLAS_TF32_TENSOR_OP_MATH,
  CUBLAS_FP32_EMULATED_BF16X9_MATH,
  CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16
} cublasMath_t;

typedef enum {
  CUBLAS_COMPUTE_16F = 64,
  CUBLAS_COMPUTE_16F_PEDANTIC,
  CUBLAS_COMPUTE_32F = 68,
  CUBLAS_COMPUTE_32F_PEDANTIC,
  CUBLAS_COMPUTE_64F,
  CUBLAS_COMPUTE_64F_PEDANTIC,
  CUBLAS_COMPUTE_32I,
  CUBLAS_COMPUTE_32I_PEDANTIC,
  CUBLAS_COMPUTE_32F_FAST_16F,
  CUBLAS_COMPUTE_32F_FAST_16BF,
  CUBLAS_COMPUTE_32F_FAST_TF32 = 77,
  CUBLAS_COMPUTE_32F_EMULATED_16BFX9
} cublasComputeType_t;

#define WARPGLASS_0_TO_15(F) F(0) F(1) F(2) F(3) F(4) F(5) F(6) F(7) F(8) F(9) F(10) F(11) F(12) F(13) F(14) F(15)
#define WARPGLASS_ALGO(N) CUBLAS_GEMM_ALGO##N = N,
#define WARPGLASS_TENSOR_ALGO(N) CUBLAS_GEMM_ALGO##N##_TENSOR_OP = 100 + N,
typedef enum {
  CUBLAS_GEMM_DEFAULT = -1,
  CUBLAS_GEMM_DFALT = CUBLAS_GEMM_DEFAULT,
  WARPGLASS_0_TO_15(WARPGLASS_ALGO)
  WARPGLASS_ALGO(16) WARPGLASS_ALGO(17) WARPGLASS_ALGO(18) WARPGLASS_ALGO(19)
  WARPGLASS_ALGO(20) WARPGLASS_ALGO(21) WARPGLASS_ALGO(22) WARPGLASS_ALGO(23)
  CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99,
  CUBLAS_GEMM_DFALT_TENSOR_OP = CUBLAS_GEMM_DEFAULT_TENSOR_OP,
  WARPGLASS_0_TO_15(WARPGLASS_TENSOR_ALGO)
  CUBLAS_GEMM_AUTOTUNE = 999
} cublasGemmAlgo_t;

/* Declares NAME_v2, and NAME as another way to write it. The old cublas.h gives NAME another meaning. */
#ifdef WARPGLASS_OLD_CUBLAS
#define WARPGLASS_V2(NAME, ...) cublasStatus_t NAME##_v2(__VA_ARGS__);
#else
#define WARPGLASS_V2(NAME, ...) \
  cublasStatus_t NAME##_v2(__VA_ARGS__); \
  cublasStatus_t NAME(__VA_ARGS__) __asm__(#NAME "_v2");
#endif

/* The letter in a function's name, and its type. */
#define WARPGLASS_BLAS_REAL(F) F(S, float) F(D, double)
#define WARPGLASS_BLAS_COMPLEX(F) F(C, cuComplex) F(Z, cuDoubleComplex)
#define WARPGLASS_BLAS_ALL(F) WARPGLASS_BLAS_REAL(F) WARPGLASS_BLAS_COMPLEX(F)

#ifdef __cplusplus
extern "C" {
#endif

WARPGLASS_V2(cublasCreate, cublasHandle_t* handle)
WARPGLASS_V2(cublasDestroy, cublasHandle_t handle)
WARPGLASS_V2(cublasGetVersion, cublasHandle_t handle, int* version)
WARPGLASS_V2(cublasSetStream, cublasHandle_t handle, cudaStream_t stream)
WARPGLASS_V2(cublasGetStream, cublasHandle_t handle, cudaStream_t* stream)
WARPGLASS_V2(cublasSetWorkspace, cublasHandle_t handle, void* workspace, size_t bytes)
WARPGLASS_V2(cublasSetPointerMode, cublasHandle_t handle, cublasPointerMode_t mode)
WARPGLASS_V2(cublasGetPointerMode, cublasHandle_t handle, cublasPointerMode_t* mode)
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode);
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode);
cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode);
cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t* mode);
cublasStatus_t cublasGetProperty(libraryPropertyType type, int* value);
const char* cublasGetStatusName(cublasStatus_t status);
const char* cublasGetStatusString(cublasStatus_t status);

#define WARPGLASS_TRANSFERS(WAY) \
  cublasStatus_t cublas##WAY##Vector(int n, int size, const void* x, int incx, void* y, int incy); \
  cublasStatus_t cublas##WAY##Matrix(int rows, int columns, int size, const void* A, int lda, void* B, int ldb); \
  cublasStatus_t cublas##WAY##VectorAsync(int n, int size, const void* x, int incx, void* y, int incy, cudaStream_t stream); \
  cublasStatus_t cublas##WAY##MatrixAsync(int rows, int columns, int size, const void* A, int lda, void* B, int ldb, \
                                          cudaStream_t stream);
WARPGLASS_TRANSFERS(Set)
WARPGLASS_TRANSFERS(Get)

/* Level 1: vectors. */

#define WARPGLASS_LEVEL1(X, T) \
  WARPGLASS_V2(cublas##X##axpy, cublasHandle_t handle, int n, const T* alpha, const T* x, int incx, T* y, int incy) \
  WARPGLASS_V2(cublas##X##scal, cublasHandle_t handle, int n, const T* alpha, T* x, int incx) \
  WARPGLASS_V2(cublas##X##copy, cublasHandle_t handle, int n, const T* x, int incx, T* y, int incy) \
  WARPGLASS_V2(cublas##X##swap, cublasHandle_t handle, int n, T* x, int incx, T* y, int incy)
WARPGLASS_BLAS_ALL(WARPGLASS_LEVEL1)
WARPGLASS_V2(cublasCsscal, cublasHandle_t handle, int n, const float* alpha, cuComplex* x, int incx)
WARPGLASS_V2(cublasZdscal, cublasHandle_t handle, int n, const double* alpha, cuDoubleComplex* x, int incx)
WARPGLASS_V2(cublasSrot, cublasHandle_t handle, int n, float* x, int incx, float* y, int incy, const float* c, const float* s)
WARPGLASS_V2(cublasDrot, cublasHandle_t handle, int n, double* x, int incx, double* y, int incy, const double* c, const double* s)

/* A name, and the type of its vectors. */
#define WARPGLASS_BLAS_DOTS(F) \
  F(Sdot, float) F(Ddot, double) F(Cdotu, cuComplex) F(Cdotc, cuComplex) F(Zdotu, cuDoubleComplex) F(Zdotc, cuDoubleComplex)
#define WARPGLASS_DOT(NAME, T) \
  WARPGLASS_V2(cublas##NAME, cublasHandle_t handle, int n, const T* x, int incx, const T* y, int incy, T* result)
WARPGLASS_BLAS_DOTS(WARPGLASS_DOT)

/* The letters of the norms and of the indices, and the types of the vector and of a norm. */
#define WARPGLASS_BLAS_MEASURES(F) \
  F(S, s, float, float) F(D, d, double, double) F(Sc, c, cuComplex, float) F(Dz, z, cuDoubleComplex, double)
#define WARPGLASS_MEASURE(X, I_, T, REAL) \
  WARPGLASS_V2(cublas##X##nrm2, cublasHandle_t handle, int n, const T* x, int incx, REAL* result) \
  WARPGLASS_V2(cublas##X##asum, cublasHandle_t handle, int n, const T* x, int incx, REAL* result) \
  WARPGLASS_V2(cublasI##I_##amax, cublasHandle_t handle, int n, const T* x, int incx, int* result) \
  WARPGLASS_V2(cublasI##I_##amin, cublasHandle_t handle, int n, const T* x, int incx, int* result)
WARPGLASS_BLAS_MEASURES(WARPGLASS_MEASURE)

/* Level 2: a matrix and vectors. */

#define WARPGLASS_LEVEL2(X, T) \
  WARPGLASS_V2(cublas##X##gemv, cublasHandle_t handle, cublasOperation_t trans, int m, int n, const T* alpha, const T* A, \
               int lda, const T* x, int incx, const T* beta, T* y, int incy) \
  WARPGLASS_V2(cublas##X##trmv, cublasHandle_t handle, cublasFillMode_t uplo, cublasOperation_t trans, \
               cublasDiagType_t diag, int n, const T* A, int lda, T* x, int incx) \
  WARPGLASS_V2(cublas##X##trsv, cublasHandle_t handle, cublasFillMode_t uplo, cublasOperation_t trans, \
               cublasDiagType_t diag, int n, const T* A, int lda, T* x, int incx)
WARPGLASS_BLAS_ALL(WARPGLASS_LEVEL2)

#define WARPGLASS_REAL_LEVEL2(X, T) \
  WARPGLASS_V2(cublas##X##ger, cublasHandle_t handle, int m, int n, const T* alpha, const T* x, int incx, const T* y, \
               int incy, T* A, int lda) \
  WARPGLASS_V2(cublas##X##symv, cublasHandle_t handle, cublasFillMode_t uplo, int n, const T* alpha, const T* A, int lda, \
               const T* x, int incx, const T* beta, T* y, int incy) \
  WARPGLASS_V2(cublas##X##syr, cublasHandle_t handle, cublasFillMode_t uplo, int n, const T* alpha, const T* x, int incx, \
               T* A, int lda)
WARPGLASS_BLAS_REAL(WARPGLASS_REAL_LEVEL2)

/* Level 3: matrices. */

#define WARPGLASS_PRODUCT cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k

#define WARPGLASS_LEVEL3(X, T) \
  WARPGLASS_V2(cublas##X##gemm, WARPGLASS_PRODUCT, const T* alpha, const T* A, int lda, const T* B, int ldb, \
               const T* beta, T* C, int ldc) \
  WARPGLASS_V2(cublas##X##symm, cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo, int m, int n, \
               const T* alpha, const T* A, int lda, const T* B, int ldb, const T* beta, T* C, int ldc) \
  WARPGLASS_V2(cublas##X##syrk, cublasHandle_t handle, cublasFillMode_t uplo, cublasOperation_t trans, int n, int k, \
               const T* alpha, const T* A, int lda, const T* beta, T* C, int ldc) \
  WARPGLASS_V2(cublas##X##trsm, cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo, \
               cublasOperation_t trans, cublasDiagType_t diag, int m, int n, const T* alpha, const T* A, int lda, T* B, int ldb) \
  WARPGLASS_V2(cublas##X##trmm, cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo, \
               cublasOperation_t trans, cublasDiagType_t diag, int m, int n, const T* alpha, const T* A, int lda, \
               const T* B, int ldb, T* C, int ldc) \
  cublasStatus_t cublas##X##geam(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n, \
                                 const T* alpha, const T* A, int lda, const T* beta, const T* B, int ldb, T* C, int ldc);
WARPGLASS_BLAS_ALL(WARPGLASS_LEVEL3)

#define WARPGLASS_BATCHES(X, T) \
  cublasStatus_t cublas##X##gemmBatched(WARPGLASS_PRODUCT, const T* alpha, const T* const A[], int lda, const T* const B[], \
                                        int ldb, const T* beta, T* const C[], int ldc, int count); \
  cublasStatus_t cublas##X##gemmStridedBatched(WARPGLASS_PRODUCT, const T* alpha, const T* A, int lda, long long strideA, \
                                               const T* B, int ldb, long long strideB, const T* beta, T* C, int ldc, \
                                               long long strideC, int count);
WARPGLASS_BLAS_ALL(WARPGLASS_BATCHES)
#ifdef __cplusplus
WARPGLASS_BATCHES(H, __half)
cublasStatus_t cublasHgemm(WARPGLASS_PRODUCT, const __half* alpha, const __half* A, int lda, const __half* B, int ldb,
                           const __half* beta, __half* C, int ldc);
#endif

cublasStatus_t cublasSgemmEx(WARPGLASS_PRODUCT, const float* alpha, const void* A, cudaDataType Atype, int lda,
                             const void* B, cudaDataType Btype, int ldb, const float* beta, void* C, cudaDataType Ctype,
                             int ldc);

/* In C++, older programs give the type of the arithmetic as a cudaDataType. The library knows both sets of numbers. */
#define WARPGLASS_MIXED_PRODUCTS(COMPUTE) \
  cublasStatus_t cublasGemmEx(WARPGLASS_PRODUCT, const void* alpha, const void* A, cudaDataType Atype, int lda, \
                              const void* B, cudaDataType Btype, int ldb, const void* beta, void* C, cudaDataType Ctype, \
                              int ldc, COMPUTE compute, cublasGemmAlgo_t algo) __asm__("cublasGemmEx"); \
  cublasStatus_t cublasGemmBatchedEx(WARPGLASS_PRODUCT, const void* alpha, const void* const A[], cudaDataType Atype, \
                                     int lda, const void* const B[], cudaDataType Btype, int ldb, const void* beta, \
                                     void* const C[], cudaDataType Ctype, int ldc, int count, COMPUTE compute, \
                                     cublasGemmAlgo_t algo) __asm__("cublasGemmBatchedEx"); \
  cublasStatus_t cublasGemmStridedBatchedEx(WARPGLASS_PRODUCT, const void* alpha, const void* A, cudaDataType Atype, \
                                            int lda, long long strideA, const void* B, cudaDataType Btype, int ldb, \
                                            long long strideB, const void* beta, void* C, cudaDataType Ctype, int ldc, \
                                            long long strideC, int count, COMPUTE compute, cublasGemmAlgo_t algo) \
      __asm__("cublasGemmStridedBatchedEx");
WARPGLASS_MIXED_PRODUCTS(cublasComputeType_t)

/* Warpglass lacks these. A program that reaches one stops, with its name and line. */

#ifdef __cplusplus
#define WARPGLASS_LACKS(NAME) cublasStatus_t cublas##NAME(...);
#else
#define WARPGLASS_LACKS(NAME) cublasStatus_t cublas##NAME();
#endif
#define WARPGLASS_LACKED(X, T) \
  WARPGLASS_LACKS(X##rotg) WARPGLASS_LACKS(X##gbmv) WARPGLASS_LACKS(X##tbmv) WARPGLASS_LACKS(X##tbsv) \
  WARPGLASS_LACKS(X##tpmv) WARPGLASS_LACKS(X##tpsv) WARPGLASS_LACKS(X##syr2) WARPGLASS_LACKS(X##syr2k) \
  WARPGLASS_LACKS(X##syrkx) WARPGLASS_LACKS(X##dgmm) WARPGLASS_LACKS(X##tpttr) WARPGLASS_LACKS(X##trttp) \
  WARPGLASS_LACKS(X##gemvBatched) WARPGLASS_LACKS(X##gemvStridedBatched) WARPGLASS_LACKS(X##trsmBatched) \
  WARPGLASS_LACKS(X##getrfBatched) WARPGLASS_LACKS(X##getrsBatched) WARPGLASS_LACKS(X##getriBatched) \
  WARPGLASS_LACKS(X##matinvBatched) WARPGLASS_LACKS(X##geqrfBatched) WARPGLASS_LACKS(X##gelsBatched)
#define WARPGLASS_REAL_LACKED(X, T) \
  WARPGLASS_LACKS(X##rotm) WARPGLASS_LACKS(X##rotmg) WARPGLASS_LACKS(X##sbmv) WARPGLASS_LACKS(X##spmv) \
  WARPGLASS_LACKS(X##spr) WARPGLASS_LACKS(X##spr2) WARPGLASS_LACKS(X##gemmGroupedBatched)
#define WARPGLASS_COMPLEX_LACKED(X, T) \
  WARPGLASS_LACKS(X##rot) WARPGLASS_LACKS(X##geru) WARPGLASS_LACKS(X##gerc) WARPGLASS_LACKS(X##symv) \
  WARPGLASS_LACKS(X##syr) WARPGLASS_LACKS(X##hemv) WARPGLASS_LACKS(X##hbmv) WARPGLASS_LACKS(X##hpmv) \
  WARPGLASS_LACKS(X##her) WARPGLASS_LACKS(X##her2) WARPGLASS_LACKS(X##hpr) WARPGLASS_LACKS(X##hpr2) \
  WARPGLASS_LACKS(X##hemm) WARPGLASS_LACKS(X##herk) WARPGLASS_LACKS(X##her2k) WARPGLASS_LACKS(X##herkx) \
  WARPGLASS_LACKS(X##gemm3m)
WARPGLASS_BLAS_ALL(WARPGLASS_LACKED)
WARPGLASS_BLAS_REAL(WARPGLASS_REAL_LACKED)
WARPGLASS_BLAS_COMPLEX(WARPGLASS_COMPLEX_LACKED)
WARPGLASS_LACKS(Csrot) WARPGLASS_LACKS(Zdrot) WARPGLASS_LACKS(CgemmEx) WARPGLASS_LACKS(GemmGroupedBatchedEx)
WARPGLASS_LACKS(AxpyEx) WARPGLASS_LACKS(DotEx) WARPGLASS_LACKS(DotcEx) WARPGLASS_LACKS(Nrm2Ex) WARPGLASS_LACKS(ScalEx)
WARPGLASS_LACKS(RotEx) WARPGLASS_LACKS(AsumEx) WARPGLASS_LACKS(CopyEx) WARPGLASS_LACKS(SwapEx)
WARPGLASS_LACKS(SetSmCountTarget) WARPGLASS_LACKS(GetSmCountTarget) WARPGLASS_LACKS(LoggerConfigure)

#ifdef __cplusplus
}
WARPGLASS_MIXED_PRODUCTS(cudaDataType)
#endif
