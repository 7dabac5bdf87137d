/* cuFFT, declared from its documentation. A program stops, with the name and line, at a function that Warpglass lacks. */
#pragma once
#pragma GCC system_header
#define _CUFFT_H_ /* NVIDIA's samples look for it. */
#include <cuComplex.h>
#include <driver_types.h>
#include <library_types.h>

#define CUFFTAPI
#define CUFFT_VER_MAJOR 12
#define CUFFT_VER_MINOR 0
#define CUFFT_VER_PATCH 0
#define CUFFT_VERSION 12000
#define CUFFT_FORWARD -1
#define CUFFT_INVERSE 1
#define CUFFT_PLAN_NULL -1

typedef enum cufftResult_t {
  CUFFT_SUCCESS, CUFFT_INVALID_PLAN, CUFFT_ALLOC_FAILED, CUFFT_INVALID_TYPE, CUFFT_INVALID_VALUE, CUFFT_INTERNAL_ERROR,
  CUFFT_EXEC_FAILED, CUFFT_SETUP_FAILED, CUFFT_INVALID_SIZE, CUFFT_UNALIGNED_DATA, CUFFT_INVALID_DEVICE = 11,
  CUFFT_NO_WORKSPACE = 13, CUFFT_NOT_IMPLEMENTED, CUFFT_NOT_SUPPORTED = 16, CUFFT_MISSING_DEPENDENCY,
  CUFFT_NVRTC_FAILURE, CUFFT_NVJITLINK_FAILURE, CUFFT_NVSHMEM_FAILURE,
  /* Removed in CUDA 13. Older programs list them. */
  CUFFT_INCOMPLETE_PARAMETER_LIST = 10, CUFFT_PARSE_ERROR = 12, CUFFT_LICENSE_ERROR = 15
} cufftResult;

typedef enum cufftType_t {
  CUFFT_C2C = 0x29, CUFFT_R2C = 0x2a, CUFFT_C2R = 0x2c, CUFFT_Z2Z = 0x69, CUFFT_D2Z = 0x6a, CUFFT_Z2D = 0x6c
} cufftType;

typedef enum cufftProperty_t {
  NVFFT_PLAN_PROPERTY_INT64_PATIENT_JIT = 1, NVFFT_PLAN_PROPERTY_INT64_MAX_NUM_HOST_THREADS
} cufftProperty;

typedef int cufftHandle;
typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;

#ifdef __cplusplus
extern "C" {
#endif

cufftResult cufftCreate(cufftHandle* plan);
cufftResult cufftDestroy(cufftHandle plan);
cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream);
cufftResult cufftSetAutoAllocation(cufftHandle plan, int automatic);
cufftResult cufftSetWorkArea(cufftHandle plan, void* area);
cufftResult cufftGetSize(cufftHandle plan, size_t* bytes);
cufftResult cufftGetVersion(int* version);
cufftResult cufftGetProperty(libraryPropertyType type, int* value);

#define WARPGLASS_MANY(Int) \
  int rank, Int *n, Int *inembed, Int istride, Int idist, Int *onembed, Int ostride, Int odist, cufftType type, Int batch

cufftResult cufftPlan1d(cufftHandle* plan, int nx, cufftType type, int batch);
cufftResult cufftPlan2d(cufftHandle* plan, int nx, int ny, cufftType type);
cufftResult cufftPlan3d(cufftHandle* plan, int nx, int ny, int nz, cufftType type);
cufftResult cufftPlanMany(cufftHandle* plan, WARPGLASS_MANY(int));
cufftResult cufftMakePlan1d(cufftHandle plan, int nx, cufftType type, int batch, size_t* bytes);
cufftResult cufftMakePlan2d(cufftHandle plan, int nx, int ny, cufftType type, size_t* bytes);
cufftResult cufftMakePlan3d(cufftHandle plan, int nx, int ny, int nz, cufftType type, size_t* bytes);
cufftResult cufftMakePlanMany(cufftHandle plan, WARPGLASS_MANY(int), size_t* bytes);
cufftResult cufftMakePlanMany64(cufftHandle plan, WARPGLASS_MANY(long long), size_t* bytes);
cufftResult cufftGetSize1d(cufftHandle plan, int nx, cufftType type, int batch, size_t* bytes);
cufftResult cufftGetSize2d(cufftHandle plan, int nx, int ny, cufftType type, size_t* bytes);
cufftResult cufftGetSize3d(cufftHandle plan, int nx, int ny, int nz, cufftType type, size_t* bytes);
cufftResult cufftGetSizeMany(cufftHandle plan, WARPGLASS_MANY(int), size_t* bytes);
cufftResult cufftGetSizeMany64(cufftHandle plan, WARPGLASS_MANY(long long), size_t* bytes);
cufftResult cufftEstimate1d(int nx, cufftType type, int batch, size_t* bytes);
cufftResult cufftEstimate2d(int nx, int ny, cufftType type, size_t* bytes);
cufftResult cufftEstimate3d(int nx, int ny, int nz, cufftType type, size_t* bytes);
cufftResult cufftEstimateMany(WARPGLASS_MANY(int), size_t* bytes);

#undef WARPGLASS_MANY

cufftResult cufftExecC2C(cufftHandle plan, cufftComplex* idata, cufftComplex* odata, int direction);
cufftResult cufftExecR2C(cufftHandle plan, cufftReal* idata, cufftComplex* odata);
cufftResult cufftExecC2R(cufftHandle plan, cufftComplex* idata, cufftReal* odata);
cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex* idata, cufftDoubleComplex* odata, int direction);
cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal* idata, cufftDoubleComplex* odata);
cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex* idata, cufftDoubleReal* odata);

/* Warpglass lacks these. */
cufftResult cufftSetPlanPropertyInt64(cufftHandle, cufftProperty, long long);
cufftResult cufftGetPlanPropertyInt64(cufftHandle, cufftProperty, long long*);
cufftResult cufftResetPlanProperty(cufftHandle, cufftProperty);

#ifdef __cplusplus
}
#endif
