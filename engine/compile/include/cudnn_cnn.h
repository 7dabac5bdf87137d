/* cuDNN's convolutions, declared from its documentation. */
#pragma once
#pragma GCC system_header
#include "cudnn_ops.h"

typedef enum {
  CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM, CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_PRECOMP_GEMM,
  CUDNN_CONVOLUTION_FWD_ALGO_GEMM, CUDNN_CONVOLUTION_FWD_ALGO_DIRECT, CUDNN_CONVOLUTION_FWD_ALGO_FFT,
  CUDNN_CONVOLUTION_FWD_ALGO_FFT_TILING, CUDNN_CONVOLUTION_FWD_ALGO_WINOGRAD,
  CUDNN_CONVOLUTION_FWD_ALGO_WINOGRAD_NONFUSED, CUDNN_CONVOLUTION_FWD_ALGO_COUNT
} cudnnConvolutionFwdAlgo_t;
typedef enum {
  CUDNN_CONVOLUTION_BWD_DATA_ALGO_0, CUDNN_CONVOLUTION_BWD_DATA_ALGO_1, CUDNN_CONVOLUTION_BWD_DATA_ALGO_FFT,
  CUDNN_CONVOLUTION_BWD_DATA_ALGO_FFT_TILING, CUDNN_CONVOLUTION_BWD_DATA_ALGO_WINOGRAD,
  CUDNN_CONVOLUTION_BWD_DATA_ALGO_WINOGRAD_NONFUSED, CUDNN_CONVOLUTION_BWD_DATA_ALGO_COUNT
} cudnnConvolutionBwdDataAlgo_t;
typedef enum {
  CUDNN_CONVOLUTION_BWD_FILTER_ALGO_0, CUDNN_CONVOLUTION_BWD_FILTER_ALGO_1, CUDNN_CONVOLUTION_BWD_FILTER_ALGO_FFT,
  CUDNN_CONVOLUTION_BWD_FILTER_ALGO_3, CUDNN_CONVOLUTION_BWD_FILTER_ALGO_WINOGRAD,
  CUDNN_CONVOLUTION_BWD_FILTER_ALGO_WINOGRAD_NONFUSED, CUDNN_CONVOLUTION_BWD_FILTER_ALGO_FFT_TILING,
  CUDNN_CONVOLUTION_BWD_FILTER_ALGO_COUNT
} cudnnConvolutionBwdFilterAlgo_t;

/* Removed in cuDNN 8, with the functions cudnnGetConvolution...Algorithm that take them. Older programs use them. */
typedef enum {
  CUDNN_CONVOLUTION_FWD_NO_WORKSPACE, CUDNN_CONVOLUTION_FWD_PREFER_FASTEST, CUDNN_CONVOLUTION_FWD_SPECIFY_WORKSPACE_LIMIT
} cudnnConvolutionFwdPreference_t;
typedef enum {
  CUDNN_CONVOLUTION_BWD_DATA_NO_WORKSPACE, CUDNN_CONVOLUTION_BWD_DATA_PREFER_FASTEST,
  CUDNN_CONVOLUTION_BWD_DATA_SPECIFY_WORKSPACE_LIMIT
} cudnnConvolutionBwdDataPreference_t;
typedef enum {
  CUDNN_CONVOLUTION_BWD_FILTER_NO_WORKSPACE, CUDNN_CONVOLUTION_BWD_FILTER_PREFER_FASTEST,
  CUDNN_CONVOLUTION_BWD_FILTER_SPECIFY_WORKSPACE_LIMIT
} cudnnConvolutionBwdFilterPreference_t;

#ifdef __cplusplus
extern "C" {
#endif

WARPGLASS_DESCRIPTOR(Convolution)
cudnnStatus_t cudnnSetConvolution2dDescriptor(cudnnConvolutionDescriptor_t desc, int pad_h, int pad_w, int stride_h,
    int stride_w, int dilation_h, int dilation_w, cudnnConvolutionMode_t mode, cudnnDataType_t type);
cudnnStatus_t cudnnGetConvolution2dDescriptor(cudnnConvolutionDescriptor_t desc, int* pad_h, int* pad_w, int* stride_h,
    int* stride_w, int* dilation_h, int* dilation_w, cudnnConvolutionMode_t* mode, cudnnDataType_t* type);
cudnnStatus_t cudnnSetConvolutionNdDescriptor(cudnnConvolutionDescriptor_t desc, int rank, const int* pads,
    const int* strides, const int* dilations, cudnnConvolutionMode_t mode, cudnnDataType_t type);
cudnnStatus_t cudnnGetConvolutionNdDescriptor(cudnnConvolutionDescriptor_t desc, int room, int* rank, int* pads,
    int* strides, int* dilations, cudnnConvolutionMode_t* mode, cudnnDataType_t* type);
cudnnStatus_t cudnnSetConvolutionGroupCount(cudnnConvolutionDescriptor_t desc, int groups);
cudnnStatus_t cudnnGetConvolutionGroupCount(cudnnConvolutionDescriptor_t desc, int* groups);
cudnnStatus_t cudnnSetConvolutionMathType(cudnnConvolutionDescriptor_t desc, cudnnMathType_t math);
cudnnStatus_t cudnnGetConvolutionMathType(cudnnConvolutionDescriptor_t desc, cudnnMathType_t* math);
cudnnStatus_t cudnnGetConvolution2dForwardOutputDim(cudnnConvolutionDescriptor_t desc, cudnnTensorDescriptor_t xDesc,
    cudnnFilterDescriptor_t wDesc, int* n, int* c, int* h, int* w);
cudnnStatus_t cudnnGetConvolutionNdForwardOutputDim(cudnnConvolutionDescriptor_t desc, cudnnTensorDescriptor_t xDesc,
    cudnnFilterDescriptor_t wDesc, int room, int* sizes);

/* The three passes have the same functions. Each reads `a` and `b`, and writes `c`. */
#define WARPGLASS_CUDNN_PASSES(X)                                                                       \
  X(Forward, Fwd, cudnnTensorDescriptor_t, cudnnFilterDescriptor_t, cudnnTensorDescriptor_t)            \
  X(BackwardData, BwdData, cudnnFilterDescriptor_t, cudnnTensorDescriptor_t, cudnnTensorDescriptor_t)   \
  X(BackwardFilter, BwdFilter, cudnnTensorDescriptor_t, cudnnTensorDescriptor_t, cudnnFilterDescriptor_t)

#define WARPGLASS_PASS(Pass, Short, A, B, C)                                                                          \
  typedef struct cudnnConvolution##Short##AlgoPerfStruct {                                                            \
    cudnnConvolution##Short##Algo_t algo;                                                                             \
    cudnnStatus_t status;                                                                                             \
    float time;                                                                                                       \
    size_t memory;                                                                                                    \
    cudnnDeterminism_t determinism;                                                                                   \
    cudnnMathType_t mathType;                                                                                         \
    int reserved[3];                                                                                                  \
  } cudnnConvolution##Short##AlgoPerf_t;                                                                              \
  cudnnStatus_t cudnnConvolution##Pass(cudnnHandle_t handle, const void* alpha, A aDesc, const void* a, B bDesc,      \
      const void* b, cudnnConvolutionDescriptor_t desc, cudnnConvolution##Short##Algo_t algorithm, void* workspace,   \
      size_t bytes, const void* beta, C cDesc, void* c);                                                              \
  cudnnStatus_t cudnnGetConvolution##Pass##WorkspaceSize(cudnnHandle_t handle, A aDesc, B bDesc,                      \
      cudnnConvolutionDescriptor_t desc, C cDesc, cudnnConvolution##Short##Algo_t algorithm, size_t* bytes);          \
  cudnnStatus_t cudnnGetConvolution##Pass##AlgorithmMaxCount(cudnnHandle_t handle, int* count);                       \
  cudnnStatus_t cudnnGetConvolution##Pass##Algorithm(cudnnHandle_t handle, A aDesc, B bDesc,                          \
      cudnnConvolutionDescriptor_t desc, C cDesc, cudnnConvolution##Short##Preference_t preference, size_t bytes,     \
      cudnnConvolution##Short##Algo_t* algorithm);                                                                    \
  cudnnStatus_t cudnnGetConvolution##Pass##Algorithm_v7(cudnnHandle_t handle, A aDesc, B bDesc,                       \
      cudnnConvolutionDescriptor_t desc, C cDesc, int room, int* count, cudnnConvolution##Short##AlgoPerf_t* found);  \
  cudnnStatus_t cudnnFindConvolution##Pass##Algorithm(cudnnHandle_t handle, A aDesc, B bDesc,                         \
      cudnnConvolutionDescriptor_t desc, C cDesc, int room, int* count, cudnnConvolution##Short##AlgoPerf_t* found);  \
  cudnnStatus_t cudnnFindConvolution##Pass##AlgorithmEx(cudnnHandle_t handle, A aDesc, const void* a, B bDesc,        \
      const void* b, cudnnConvolutionDescriptor_t desc, C cDesc, void* c, int room, int* count,                       \
      cudnnConvolution##Short##AlgoPerf_t* found, void* workspace, size_t bytes);
WARPGLASS_CUDNN_PASSES(WARPGLASS_PASS)
#undef WARPGLASS_PASS

cudnnStatus_t cudnnConvolutionBackwardBias(cudnnHandle_t handle, const void* alpha, WARPGLASS_IN(dy), const void* beta,
    WARPGLASS_OUT(db));
cudnnStatus_t cudnnConvolutionBiasActivationForward(cudnnHandle_t handle, const void* alpha1, WARPGLASS_IN(x),
    cudnnFilterDescriptor_t wDesc, const void* w, cudnnConvolutionDescriptor_t desc, cudnnConvolutionFwdAlgo_t algorithm,
    void* workspace, size_t bytes, const void* alpha2, WARPGLASS_IN(z), WARPGLASS_IN(bias),
    cudnnActivationDescriptor_t activationDesc, WARPGLASS_OUT(y));

/* Warpglass lacks this. */
cudnnStatus_t cudnnIm2Col(cudnnHandle_t, WARPGLASS_IN(x), cudnnFilterDescriptor_t, cudnnConvolutionDescriptor_t, void*);

#ifdef __cplusplus
}
#endif
