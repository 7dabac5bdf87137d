/* cuFFT's extensions, declared from its documentation. */
#pragma once
#pragma GCC system_header
#include "cudalibxt.h"
#include "cufft.h"

typedef enum cufftXtSubFormat_t {
  CUFFT_XT_FORMAT_INPUT, CUFFT_XT_FORMAT_OUTPUT, CUFFT_XT_FORMAT_INPLACE, CUFFT_XT_FORMAT_INPLACE_SHUFFLED,
  CUFFT_XT_FORMAT_1D_INPUT_SHUFFLED, CUFFT_XT_FORMAT_DISTRIBUTED_INPUT, CUFFT_XT_FORMAT_DISTRIBUTED_OUTPUT,
  CUFFT_FORMAT_UNDEFINED
} cufftXtSubFormat;

typedef enum cufftXtCopyType_t {
  CUFFT_COPY_HOST_TO_DEVICE, CUFFT_COPY_DEVICE_TO_HOST, CUFFT_COPY_DEVICE_TO_DEVICE, CUFFT_COPY_UNDEFINED
} cufftXtCopyType;

typedef enum cufftXtQueryType_t { CUFFT_QUERY_1D_FACTORS, CUFFT_QUERY_UNDEFINED } cufftXtQueryType;

typedef enum cufftXtWorkAreaPolicy_t {
  CUFFT_WORKAREA_MINIMAL, CUFFT_WORKAREA_USER, CUFFT_WORKAREA_PERFORMANCE
} cufftXtWorkAreaPolicy;

typedef enum cufftXtCallbackType_t {
  CUFFT_CB_LD_COMPLEX, CUFFT_CB_LD_COMPLEX_DOUBLE, CUFFT_CB_LD_REAL, CUFFT_CB_LD_REAL_DOUBLE,
  CUFFT_CB_ST_COMPLEX, CUFFT_CB_ST_COMPLEX_DOUBLE, CUFFT_CB_ST_REAL, CUFFT_CB_ST_REAL_DOUBLE, CUFFT_CB_UNDEFINED
} cufftXtCallbackType;

#define WARPGLASS_CALLBACKS(Letter, Element)                                          \
  typedef Element (*cufftCallbackLoad##Letter)(void*, size_t, void*, void*);          \
  typedef void (*cufftCallbackStore##Letter)(void*, size_t, Element, void*, void*);   \
  typedef Element (*cufftJITCallbackLoad##Letter)(void*, unsigned long long, void*, void*); \
  typedef void (*cufftJITCallbackStore##Letter)(void*, unsigned long long, Element, void*, void*);
WARPGLASS_CALLBACKS(C, cufftComplex)
WARPGLASS_CALLBACKS(Z, cufftDoubleComplex)
WARPGLASS_CALLBACKS(R, cufftReal)
WARPGLASS_CALLBACKS(D, cufftDoubleReal)
#undef WARPGLASS_CALLBACKS

#ifdef __cplusplus
extern "C" {
#endif

cufftResult cufftXtMakePlanMany(cufftHandle plan, int rank, long long* n, long long* inembed, long long istride,
    long long idist, cudaDataType input, long long* onembed, long long ostride, long long odist, cudaDataType output,
    long long batch, size_t* bytes, cudaDataType execution);
cufftResult cufftXtGetSizeMany(cufftHandle plan, int rank, long long* n, long long* inembed, long long istride,
    long long idist, cudaDataType input, long long* onembed, long long ostride, long long odist, cudaDataType output,
    long long batch, size_t* bytes, cudaDataType execution);
cufftResult cufftXtExec(cufftHandle plan, void* idata, void* odata, int direction);

/* Warpglass lacks these: one transform on several GPUs, and callbacks. */
cufftResult cufftXtSetGPUs(cufftHandle, int, int*);
cufftResult cufftXtMalloc(cufftHandle, cudaLibXtDesc**, cufftXtSubFormat);
cufftResult cufftXtMemcpy(cufftHandle, void*, void*, cufftXtCopyType);
cufftResult cufftXtFree(cudaLibXtDesc*);
cufftResult cufftXtSetWorkArea(cufftHandle, void**);
cufftResult cufftXtSetWorkAreaPolicy(cufftHandle, cufftXtWorkAreaPolicy, size_t*);
cufftResult cufftXtQueryPlan(cufftHandle, void*, cufftXtQueryType);
cufftResult cufftXtExecDescriptor(cufftHandle, cudaLibXtDesc*, cudaLibXtDesc*, int);
cufftResult cufftXtExecDescriptorC2C(cufftHandle, cudaLibXtDesc*, cudaLibXtDesc*, int);
cufftResult cufftXtExecDescriptorZ2Z(cufftHandle, cudaLibXtDesc*, cudaLibXtDesc*, int);
cufftResult cufftXtExecDescriptorR2C(cufftHandle, cudaLibXtDesc*, cudaLibXtDesc*);
cufftResult cufftXtExecDescriptorC2R(cufftHandle, cudaLibXtDesc*, cudaLibXtDesc*);
cufftResult cufftXtExecDescriptorD2Z(cufftHandle, cudaLibXtDesc*, cudaLibXtDesc*);
cufftResult cufftXtExecDescriptorZ2D(cufftHandle, cudaLibXtDesc*, cudaLibXtDesc*);
cufftResult cufftXtSetCallback(cufftHandle, void**, cufftXtCallbackType, void**);
cufftResult cufftXtClearCallback(cufftHandle, cufftXtCallbackType);
cufftResult cufftXtSetCallbackSharedSize(cufftHandle, cufftXtCallbackType, size_t);
cufftResult cufftXtSetJITCallback(cufftHandle, const char*, const void*, size_t, cufftXtCallbackType, void**);

#ifdef __cplusplus
}
#endif
