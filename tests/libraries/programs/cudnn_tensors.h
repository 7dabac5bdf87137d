// Tensors and filters with their descriptors, for cudnn.cu.
#pragma once
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cudnn.h>

#include "numerics.h"

using Sizes = std::vector<int>;

template <class T>
const cudnnDataType_t kType = sizeof(T) == 2 ? CUDNN_DATA_HALF : sizeof(T) == 4 ? CUDNN_DATA_FLOAT : CUDNN_DATA_DOUBLE;
template <>
const cudnnDataType_t kType<__nv_bfloat16> = CUDNN_DATA_BFLOAT16;
/// Of alpha and beta, and of batch normalisation's parameters.
template <class T>
using Scale = std::conditional_t<sizeof(T) == 8, double, float>;

inline size_t product(const Sizes& sizes) {
  size_t count = 1;
  for (int size : sizes) count *= size;
  return count;
}

template <class T = float>
struct Tensor : Buffer<T> {
  Tensor(Sizes n, unsigned seed = 0, cudnnTensorFormat_t format = CUDNN_TENSOR_NCHW, double shift = 0)
      : Buffer<T>(product(n), seed, shift) {
    OK(cudnnCreateTensorDescriptor(&desc));
    OK(n.size() == 4 ? cudnnSetTensor4dDescriptor(desc, format, kType<T>, n[0], n[1], n[2], n[3])
                     : cudnnSetTensorNdDescriptorEx(desc, format, kType<T>, n.size(), n.data()));
  }
  ~Tensor() { OK(cudnnDestroyTensorDescriptor(desc)); }

  cudnnTensorDescriptor_t desc;
};

template <class T = float>
struct Filter : Buffer<T> {
  Filter(Sizes n, unsigned seed = 0, cudnnTensorFormat_t format = CUDNN_TENSOR_NCHW) : Buffer<T>(product(n), seed) {
    OK(cudnnCreateFilterDescriptor(&desc));
    OK(n.size() == 4 ? cudnnSetFilter4dDescriptor(desc, kType<T>, format, n[0], n[1], n[2], n[3])
                     : cudnnSetFilterNdDescriptor(desc, kType<T>, format, n.size(), n.data()));
  }
  ~Filter() { OK(cudnnDestroyFilterDescriptor(desc)); }

  cudnnFilterDescriptor_t desc;
};

inline std::string text(const Sizes& sizes) {
  std::string words;
  for (int size : sizes) words += " " + std::to_string(size);
  return words;
}

inline cudnnActivationDescriptor_t activation_of(int mode, double coefficient = 0) {
  cudnnActivationDescriptor_t desc;
  OK(cudnnCreateActivationDescriptor(&desc));
  OK(cudnnSetActivationDescriptor(desc, (cudnnActivationMode_t)mode, CUDNN_PROPAGATE_NAN, coefficient));
  return desc;
}

inline cudnnConvolutionDescriptor_t convolution_of(int pad, int stride, int dilation = 1, int groups = 1) {
  cudnnConvolutionDescriptor_t desc;
  OK(cudnnCreateConvolutionDescriptor(&desc));
  OK(cudnnSetConvolution2dDescriptor(desc, pad, pad, stride, stride, dilation, dilation, CUDNN_CROSS_CORRELATION,
                                     CUDNN_DATA_FLOAT));
  OK(cudnnSetConvolutionGroupCount(desc, groups));
  return desc;
}
