/* cuDNN's tensors and simple layers, declared from its documentation. */
#pragma once
#pragma GCC system_header
#include "cudnn_graph.h"

#define CUDNN_BN_MIN_EPSILON 0.0
#define CUDNN_LRN_MIN_N 1
#define CUDNN_LRN_MAX_N 16
#define CUDNN_LRN_MIN_K 1e-5
#define CUDNN_LRN_MIN_BETA 0.01

typedef enum { CUDNN_NON_DETERMINISTIC, CUDNN_DETERMINISTIC } cudnnDeterminism_t;
typedef enum { CUDNN_SOFTMAX_FAST, CUDNN_SOFTMAX_ACCURATE, CUDNN_SOFTMAX_LOG } cudnnSoftmaxAlgorithm_t;
typedef enum { CUDNN_SOFTMAX_MODE_INSTANCE, CUDNN_SOFTMAX_MODE_CHANNEL } cudnnSoftmaxMode_t;
typedef enum {
  CUDNN_POOLING_MAX, CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING, CUDNN_POOLING_AVERAGE_COUNT_EXCLUDE_PADDING,
  CUDNN_POOLING_MAX_DETERMINISTIC
} cudnnPoolingMode_t;
typedef enum {
  CUDNN_BATCHNORM_PER_ACTIVATION, CUDNN_BATCHNORM_SPATIAL, CUDNN_BATCHNORM_SPATIAL_PERSISTENT
} cudnnBatchNormMode_t;
typedef enum {
  CUDNN_BATCHNORM_OPS_BN, CUDNN_BATCHNORM_OPS_BN_ACTIVATION, CUDNN_BATCHNORM_OPS_BN_ADD_ACTIVATION
} cudnnBatchNormOps_t;
typedef enum {
  CUDNN_OP_TENSOR_ADD, CUDNN_OP_TENSOR_MUL, CUDNN_OP_TENSOR_MIN, CUDNN_OP_TENSOR_MAX, CUDNN_OP_TENSOR_SQRT,
  CUDNN_OP_TENSOR_NOT
} cudnnOpTensorOp_t;
typedef enum { CUDNN_REDUCE_TENSOR_NO_INDICES, CUDNN_REDUCE_TENSOR_FLATTENED_INDICES } cudnnReduceTensorIndices_t;
typedef enum { CUDNN_32BIT_INDICES, CUDNN_64BIT_INDICES, CUDNN_16BIT_INDICES, CUDNN_8BIT_INDICES } cudnnIndicesType_t;
typedef enum { CUDNN_LRN_CROSS_CHANNEL_DIM1 } cudnnLRNMode_t;
typedef enum { CUDNN_SAMPLER_BILINEAR } cudnnSamplerType_t;

#define WARPGLASS_DESCRIPTOR(Kind)                                           \
  typedef struct cudnn##Kind##Struct* cudnn##Kind##Descriptor_t;             \
  cudnnStatus_t cudnnCreate##Kind##Descriptor(cudnn##Kind##Descriptor_t* desc); \
  cudnnStatus_t cudnnDestroy##Kind##Descriptor(cudnn##Kind##Descriptor_t desc);
/* A tensor that a call reads or writes, after its descriptor. */
#define WARPGLASS_IN(name) cudnnTensorDescriptor_t name##Desc, const void* name
#define WARPGLASS_OUT(name) cudnnTensorDescriptor_t name##Desc, void* name

#ifdef __cplusplus
extern "C" {
#endif

WARPGLASS_DESCRIPTOR(Tensor)
cudnnStatus_t cudnnSetTensor4dDescriptor(cudnnTensorDescriptor_t desc, cudnnTensorFormat_t format, cudnnDataType_t type,
    int n, int c, int h, int w);
cudnnStatus_t cudnnSetTensor4dDescriptorEx(cudnnTensorDescriptor_t desc, cudnnDataType_t type, int n, int c, int h,
    int w, int n_stride, int c_stride, int h_stride, int w_stride);
cudnnStatus_t cudnnGetTensor4dDescriptor(cudnnTensorDescriptor_t desc, cudnnDataType_t* type, int* n, int* c, int* h,
    int* w, int* n_stride, int* c_stride, int* h_stride, int* w_stride);
cudnnStatus_t cudnnSetTensorNdDescriptor(cudnnTensorDescriptor_t desc, cudnnDataType_t type, int rank, const int* sizes,
    const int* strides);
cudnnStatus_t cudnnSetTensorNdDescriptorEx(cudnnTensorDescriptor_t desc, cudnnTensorFormat_t format,
    cudnnDataType_t type, int rank, const int* sizes);
cudnnStatus_t cudnnGetTensorNdDescriptor(cudnnTensorDescriptor_t desc, int room, cudnnDataType_t* type, int* rank,
    int* sizes, int* strides);
cudnnStatus_t cudnnGetTensorSizeInBytes(cudnnTensorDescriptor_t desc, size_t* bytes);

WARPGLASS_DESCRIPTOR(Filter)
cudnnStatus_t cudnnSetFilter4dDescriptor(cudnnFilterDescriptor_t desc, cudnnDataType_t type, cudnnTensorFormat_t format,
    int k, int c, int h, int w);
cudnnStatus_t cudnnGetFilter4dDescriptor(cudnnFilterDescriptor_t desc, cudnnDataType_t* type,
    cudnnTensorFormat_t* format, int* k, int* c, int* h, int* w);
cudnnStatus_t cudnnSetFilterNdDescriptor(cudnnFilterDescriptor_t desc, cudnnDataType_t type, cudnnTensorFormat_t format,
    int rank, const int* sizes);
cudnnStatus_t cudnnGetFilterNdDescriptor(cudnnFilterDescriptor_t desc, int room, cudnnDataType_t* type,
    cudnnTensorFormat_t* format, int* rank, int* sizes);
cudnnStatus_t cudnnGetFilterSizeInBytes(cudnnFilterDescriptor_t desc, size_t* bytes);

cudnnStatus_t cudnnTransformTensor(cudnnHandle_t handle, const void* alpha, WARPGLASS_IN(x), const void* beta,
    WARPGLASS_OUT(y));
cudnnStatus_t cudnnAddTensor(cudnnHandle_t handle, const void* alpha, WARPGLASS_IN(a), const void* beta,
    WARPGLASS_OUT(c));
cudnnStatus_t cudnnSetTensor(cudnnHandle_t handle, WARPGLASS_OUT(y), const void* value);
cudnnStatus_t cudnnScaleTensor(cudnnHandle_t handle, WARPGLASS_OUT(y), const void* alpha);

WARPGLASS_DESCRIPTOR(OpTensor)
cudnnStatus_t cudnnSetOpTensorDescriptor(cudnnOpTensorDescriptor_t desc, cudnnOpTensorOp_t op, cudnnDataType_t type,
    cudnnNanPropagation_t nans);
cudnnStatus_t cudnnOpTensor(cudnnHandle_t handle, cudnnOpTensorDescriptor_t desc, const void* alpha1, WARPGLASS_IN(a),
    const void* alpha2, WARPGLASS_IN(b), const void* beta, WARPGLASS_OUT(c));

WARPGLASS_DESCRIPTOR(Activation)
cudnnStatus_t cudnnSetActivationDescriptor(cudnnActivationDescriptor_t desc, cudnnActivationMode_t mode,
    cudnnNanPropagation_t nans, double coefficient);
cudnnStatus_t cudnnGetActivationDescriptor(cudnnActivationDescriptor_t desc, cudnnActivationMode_t* mode,
    cudnnNanPropagation_t* nans, double* coefficient);
cudnnStatus_t cudnnSetActivationDescriptorSwishBeta(cudnnActivationDescriptor_t desc, double beta);
cudnnStatus_t cudnnGetActivationDescriptorSwishBeta(cudnnActivationDescriptor_t desc, double* beta);
cudnnStatus_t cudnnActivationForward(cudnnHandle_t handle, cudnnActivationDescriptor_t desc, const void* alpha,
    WARPGLASS_IN(x), const void* beta, WARPGLASS_OUT(y));
cudnnStatus_t cudnnActivationBackward(cudnnHandle_t handle, cudnnActivationDescriptor_t desc, const void* alpha,
    WARPGLASS_IN(y), WARPGLASS_IN(dy), WARPGLASS_IN(x), const void* beta, WARPGLASS_OUT(dx));

cudnnStatus_t cudnnSoftmaxForward(cudnnHandle_t handle, cudnnSoftmaxAlgorithm_t algorithm, cudnnSoftmaxMode_t mode,
    const void* alpha, WARPGLASS_IN(x), const void* beta, WARPGLASS_OUT(y));
cudnnStatus_t cudnnSoftmaxBackward(cudnnHandle_t handle, cudnnSoftmaxAlgorithm_t algorithm, cudnnSoftmaxMode_t mode,
    const void* alpha, WARPGLASS_IN(y), WARPGLASS_IN(dy), const void* beta, WARPGLASS_OUT(dx));

WARPGLASS_DESCRIPTOR(Pooling)
cudnnStatus_t cudnnSetPooling2dDescriptor(cudnnPoolingDescriptor_t desc, cudnnPoolingMode_t mode,
    cudnnNanPropagation_t nans, int height, int width, int pad_h, int pad_w, int stride_h, int stride_w);
cudnnStatus_t cudnnGetPooling2dDescriptor(cudnnPoolingDescriptor_t desc, cudnnPoolingMode_t* mode,
    cudnnNanPropagation_t* nans, int* height, int* width, int* pad_h, int* pad_w, int* stride_h, int* stride_w);
cudnnStatus_t cudnnSetPoolingNdDescriptor(cudnnPoolingDescriptor_t desc, cudnnPoolingMode_t mode,
    cudnnNanPropagation_t nans, int rank, const int* sizes, const int* pads, const int* strides);
cudnnStatus_t cudnnGetPoolingNdDescriptor(cudnnPoolingDescriptor_t desc, int room, cudnnPoolingMode_t* mode,
    cudnnNanPropagation_t* nans, int* rank, int* sizes, int* pads, int* strides);
cudnnStatus_t cudnnGetPooling2dForwardOutputDim(cudnnPoolingDescriptor_t desc, cudnnTensorDescriptor_t xDesc, int* n,
    int* c, int* h, int* w);
cudnnStatus_t cudnnGetPoolingNdForwardOutputDim(cudnnPoolingDescriptor_t desc, cudnnTensorDescriptor_t xDesc, int room,
    int* sizes);
cudnnStatus_t cudnnPoolingForward(cudnnHandle_t handle, cudnnPoolingDescriptor_t desc, const void* alpha,
    WARPGLASS_IN(x), const void* beta, WARPGLASS_OUT(y));
cudnnStatus_t cudnnPoolingBackward(cudnnHandle_t handle, cudnnPoolingDescriptor_t desc, const void* alpha,
    WARPGLASS_IN(y), WARPGLASS_IN(dy), WARPGLASS_IN(x), const void* beta, WARPGLASS_OUT(dx));

cudnnStatus_t cudnnDeriveBNTensorDescriptor(cudnnTensorDescriptor_t derived, cudnnTensorDescriptor_t xDesc,
    cudnnBatchNormMode_t mode);
cudnnStatus_t cudnnBatchNormalizationForwardInference(cudnnHandle_t handle, cudnnBatchNormMode_t mode,
    const void* alpha, const void* beta, WARPGLASS_IN(x), WARPGLASS_OUT(y), WARPGLASS_IN(scale), const void* bias,
    const void* mean, const void* variance, double epsilon);
cudnnStatus_t cudnnBatchNormalizationForwardTraining(cudnnHandle_t handle, cudnnBatchNormMode_t mode, const void* alpha,
    const void* beta, WARPGLASS_IN(x), WARPGLASS_OUT(y), WARPGLASS_IN(scale), const void* bias, double factor,
    void* running_mean, void* running_variance, double epsilon, void* saved_mean, void* saved_inverse);
cudnnStatus_t cudnnBatchNormalizationBackward(cudnnHandle_t handle, cudnnBatchNormMode_t mode, const void* alpha,
    const void* beta, const void* parameter_alpha, const void* parameter_beta, WARPGLASS_IN(x), WARPGLASS_IN(dy),
    WARPGLASS_OUT(dx), WARPGLASS_IN(scale), void* d_scale, void* d_bias, double epsilon, const void* saved_mean,
    const void* saved_inverse);

WARPGLASS_DESCRIPTOR(LRN)
cudnnStatus_t cudnnSetLRNDescriptor(cudnnLRNDescriptor_t desc, unsigned width, double alpha, double beta, double k);
cudnnStatus_t cudnnLRNCrossChannelForward(cudnnHandle_t handle, cudnnLRNDescriptor_t desc, cudnnLRNMode_t mode,
    const void* alpha, WARPGLASS_IN(x), const void* beta, WARPGLASS_OUT(y));
cudnnStatus_t cudnnLRNCrossChannelBackward(cudnnHandle_t handle, cudnnLRNDescriptor_t desc, cudnnLRNMode_t mode,
    const void* alpha, WARPGLASS_IN(y), WARPGLASS_IN(dy), WARPGLASS_IN(x), const void* beta, WARPGLASS_OUT(dx));

/* Warpglass lacks these. */
cudnnStatus_t cudnnGetLRNDescriptor(cudnnLRNDescriptor_t, unsigned*, double*, double*, double*);
cudnnStatus_t cudnnGetOpTensorDescriptor(cudnnOpTensorDescriptor_t, cudnnOpTensorOp_t*, cudnnDataType_t*,
    cudnnNanPropagation_t*);

WARPGLASS_DESCRIPTOR(Dropout)
cudnnStatus_t cudnnDropoutGetStatesSize(cudnnHandle_t, size_t*);
cudnnStatus_t cudnnDropoutGetReserveSpaceSize(cudnnTensorDescriptor_t, size_t*);
cudnnStatus_t cudnnSetDropoutDescriptor(cudnnDropoutDescriptor_t, cudnnHandle_t, float, void*, size_t, unsigned long long);
cudnnStatus_t cudnnRestoreDropoutDescriptor(cudnnDropoutDescriptor_t, cudnnHandle_t, float, void*, size_t,
    unsigned long long);
cudnnStatus_t cudnnGetDropoutDescriptor(cudnnDropoutDescriptor_t, cudnnHandle_t, float*, void**, unsigned long long*);
cudnnStatus_t cudnnDropoutForward(cudnnHandle_t, cudnnDropoutDescriptor_t, WARPGLASS_IN(x), WARPGLASS_OUT(y), void*, size_t);
cudnnStatus_t cudnnDropoutBackward(cudnnHandle_t, cudnnDropoutDescriptor_t, WARPGLASS_IN(dy), WARPGLASS_OUT(dx), void*,
    size_t);

WARPGLASS_DESCRIPTOR(ReduceTensor)
cudnnStatus_t cudnnSetReduceTensorDescriptor(cudnnReduceTensorDescriptor_t, cudnnReduceTensorOp_t, cudnnDataType_t,
    cudnnNanPropagation_t, cudnnReduceTensorIndices_t, cudnnIndicesType_t);
cudnnStatus_t cudnnGetReductionIndicesSize(cudnnHandle_t, cudnnReduceTensorDescriptor_t, cudnnTensorDescriptor_t,
    cudnnTensorDescriptor_t, size_t*);
cudnnStatus_t cudnnGetReductionWorkspaceSize(cudnnHandle_t, cudnnReduceTensorDescriptor_t, cudnnTensorDescriptor_t,
    cudnnTensorDescriptor_t, size_t*);
cudnnStatus_t cudnnReduceTensor(cudnnHandle_t, cudnnReduceTensorDescriptor_t, void*, size_t, void*, size_t, const void*,
    WARPGLASS_IN(a), const void*, WARPGLASS_OUT(c));

WARPGLASS_DESCRIPTOR(SpatialTransformer)
cudnnStatus_t cudnnSetSpatialTransformerNdDescriptor(cudnnSpatialTransformerDescriptor_t, cudnnSamplerType_t,
    cudnnDataType_t, int, const int*);
cudnnStatus_t cudnnSpatialTfGridGeneratorForward(cudnnHandle_t, cudnnSpatialTransformerDescriptor_t, const void*, void*);
cudnnStatus_t cudnnSpatialTfSamplerForward(cudnnHandle_t, cudnnSpatialTransformerDescriptor_t, const void*,
    WARPGLASS_IN(x), const void*, const void*, WARPGLASS_OUT(y));

cudnnStatus_t cudnnGetBatchNormalizationForwardTrainingExWorkspaceSize(cudnnHandle_t, cudnnBatchNormMode_t,
    cudnnBatchNormOps_t, cudnnTensorDescriptor_t, cudnnTensorDescriptor_t, cudnnTensorDescriptor_t,
    cudnnTensorDescriptor_t, cudnnActivationDescriptor_t, size_t*);
cudnnStatus_t cudnnGetBatchNormalizationBackwardExWorkspaceSize(cudnnHandle_t, cudnnBatchNormMode_t, cudnnBatchNormOps_t,
    cudnnTensorDescriptor_t, cudnnTensorDescriptor_t, cudnnTensorDescriptor_t, cudnnTensorDescriptor_t,
    cudnnTensorDescriptor_t, cudnnTensorDescriptor_t, cudnnActivationDescriptor_t, size_t*);
cudnnStatus_t cudnnGetBatchNormalizationTrainingExReserveSpaceSize(cudnnHandle_t, cudnnBatchNormMode_t,
    cudnnBatchNormOps_t, cudnnActivationDescriptor_t, cudnnTensorDescriptor_t, size_t*);
cudnnStatus_t cudnnBatchNormalizationForwardTrainingEx(cudnnHandle_t, cudnnBatchNormMode_t, cudnnBatchNormOps_t,
    const void*, const void*, WARPGLASS_IN(x), WARPGLASS_IN(z), WARPGLASS_OUT(y), WARPGLASS_IN(scale), const void*,
    double, void*, void*, double, void*, void*, cudnnActivationDescriptor_t, void*, size_t, void*, size_t);
cudnnStatus_t cudnnBatchNormalizationBackwardEx(cudnnHandle_t, cudnnBatchNormMode_t, cudnnBatchNormOps_t, const void*,
    const void*, const void*, const void*, WARPGLASS_IN(x), WARPGLASS_IN(y), WARPGLASS_IN(dy), WARPGLASS_OUT(dz),
    WARPGLASS_OUT(dx), WARPGLASS_IN(scale), const void*, void*, void*, double, const void*, const void*,
    cudnnActivationDescriptor_t, void*, size_t, void*, size_t);

#ifdef __cplusplus
}
#endif
