// The calls that set descriptors and read them back.

#include <climits>

#include "engine/base/error.hpp"
#include "runtime/libraries/cudnn/context.hpp"

namespace wg::runtime::cudnn {
namespace {

/// The values of `count` dimensions. `noun` is what one of them is.
Sizes sizes_from(Call& call, const int* values, int count, const char* noun, int least = 1) {
  if (count < 1 || count > CUDNN_DIM_MAX) {
    refuse(fmt::format("is given {} dimensions, but takes from 1 to {}", count, CUDNN_DIM_MAX), "",
           count < 1 ? CUDNN_STATUS_BAD_PARAM : CUDNN_STATUS_NOT_SUPPORTED);
  }
  call.require_host_pointer(values, fmt::format("each dimension's {}", noun), CUDNN_STATUS_BAD_PARAM);
  Sizes sizes(values, values + count);
  for (const int size : sizes) {
    if (size < least) refuse(fmt::format("is given a {} of {}, but it must be at least {}", noun, size, least));
  }
  return sizes;
}

void require_type(cudnnDataType_t type) {
  constexpr int kLastType = 21;
  require_choice(type, kLastType, "data type");
  if (type > CUDNN_DATA_HALF && type != CUDNN_DATA_BFLOAT16)
    fail("cuDNN is given a type of integers or small floats. Warpglass has only float, double, half and bfloat16");
}

Sizes tensor_sizes(Call& call, const int* values, int rank) {
  Sizes sizes = sizes_from(call, values, rank, "size");
  double count = 1;
  for (const int size : sizes) count *= size;
  if (count > INT_MAX) {
    refuse(fmt::format("is given sizes of {}, but a tensor has at most {} elements", text_of(sizes), INT_MAX), "",
           CUDNN_STATUS_NOT_SUPPORTED);
  }
  return sizes;
}

Tensor packed_tensor(Call& call, cudnnDataType_t type, cudnnTensorFormat_t format, int rank, const int* sizes) {
  require_type(type);
  require_choice(format, CUDNN_TENSOR_NHWC, "format");
  return Tensor::packed(type, tensor_sizes(call, sizes, rank), format);
}

cudnnStatus_t set_packed(const char* name, cudnnTensorDescriptor_t desc, cudnnDataType_t type,
                         cudnnTensorFormat_t format, int rank, const int* sizes) {
  return call(name, [&](Call& call) { object_of(call, desc) = packed_tensor(call, type, format, rank, sizes); });
}

cudnnStatus_t set_strided(const char* name, cudnnTensorDescriptor_t desc, cudnnDataType_t type, int rank,
                          const int* sizes, const int* strides) {
  return call(name, [&](Call& call) {
    require_type(type);
    object_of(call, desc) = {type, tensor_sizes(call, sizes, rank), sizes_from(call, strides, rank, "stride")};
  });
}

cudnnStatus_t set_filter(const char* name, cudnnFilterDescriptor_t desc, cudnnDataType_t type,
                         cudnnTensorFormat_t format, int rank, const int* sizes) {
  return call(name,
              [&](Call& call) { object_of(call, desc) = {packed_tensor(call, type, format, rank, sizes), format}; });
}

cudnnStatus_t set_convolution(const char* name, cudnnConvolutionDescriptor_t desc, int rank, const int* pads,
                              const int* strides, const int* dilations, cudnnConvolutionMode_t mode,
                              cudnnDataType_t type) {
  return call(name, [&](Call& call) {
    Convolution& convolution = object_of(call, desc);
    require_choice(mode, CUDNN_CROSS_CORRELATION, "mode");
    require_type(type);
    convolution.window = {.pads = sizes_from(call, pads, rank, "padding", 0),
                          .strides = sizes_from(call, strides, rank, "stride"),
                          .dilations = sizes_from(call, dilations, rank, "dilation")};
    convolution.mode = mode;
    convolution.type = type;
  });
}

cudnnStatus_t set_pooling(const char* name, cudnnPoolingDescriptor_t desc, cudnnPoolingMode_t mode,
                          cudnnNanPropagation_t nans, int rank, const int* sizes, const int* pads, const int* strides) {
  return call(name, [&](Call& call) {
    require_choice(mode, CUDNN_POOLING_MAX_DETERMINISTIC, "mode");
    const Window window{sizes_from(call, sizes, rank, "window"), sizes_from(call, pads, rank, "padding", 0),
                        sizes_from(call, strides, rank, "stride"), Sizes(rank, 1)};
    object_of(call, desc) = {window, mode, nans};
  });
}

}  // namespace

extern "C" {

cudnnStatus_t cudnnSetTensor4dDescriptor(cudnnTensorDescriptor_t desc, cudnnTensorFormat_t format, cudnnDataType_t type,
                                         int n, int c, int h, int w) {
  return set_packed(__func__, desc, type, format, 4, Sizes{n, c, h, w}.data());
}

cudnnStatus_t cudnnSetTensorNdDescriptorEx(cudnnTensorDescriptor_t desc, cudnnTensorFormat_t format,
                                           cudnnDataType_t type, int rank, const int* sizes) {
  return set_packed(__func__, desc, type, format, rank, sizes);
}

cudnnStatus_t cudnnSetTensor4dDescriptorEx(cudnnTensorDescriptor_t desc, cudnnDataType_t type, int n, int c, int h,
                                           int w, int n_stride, int c_stride, int h_stride, int w_stride) {
  return set_strided(__func__, desc, type, 4, Sizes{n, c, h, w}.data(),
                     Sizes{n_stride, c_stride, h_stride, w_stride}.data());
}

cudnnStatus_t cudnnSetTensorNdDescriptor(cudnnTensorDescriptor_t desc, cudnnDataType_t type, int rank, const int* sizes,
                                         const int* strides) {
  return set_strided(__func__, desc, type, rank, sizes, strides);
}

cudnnStatus_t cudnnGetTensor4dDescriptor(cudnnTensorDescriptor_t desc, cudnnDataType_t* type, int* n, int* c, int* h,
                                         int* w, int* n_stride, int* c_stride, int* h_stride, int* w_stride) {
  return call(__func__, [&](Call& call) {
    const Tensor tensor = described(call, desc);
    out(call, type) = tensor.type;
    give(call, tensor.sizes, {n, c, h, w});
    give(call, tensor.strides, {n_stride, c_stride, h_stride, w_stride});
  });
}

cudnnStatus_t cudnnGetTensorNdDescriptor(cudnnTensorDescriptor_t desc, int room, cudnnDataType_t* type, int* rank,
                                         int* sizes, int* strides) {
  return call(__func__, [&](Call& call) {
    const Tensor& tensor = object_of(call, desc);
    out(call, type) = tensor.type;
    out(call, rank) = static_cast<int>(tensor.sizes.size());
    give(call, tensor.sizes, room, sizes);
    give(call, tensor.strides, room, strides);
  });
}

cudnnStatus_t cudnnGetTensorSizeInBytes(cudnnTensorDescriptor_t desc, std::size_t* bytes) {
  return call(__func__, [&](Call& call) { out(call, bytes) = described(call, desc).bytes(); });
}

cudnnStatus_t cudnnSetFilter4dDescriptor(cudnnFilterDescriptor_t desc, cudnnDataType_t type, cudnnTensorFormat_t format,
                                         int k, int c, int h, int w) {
  return set_filter(__func__, desc, type, format, 4, Sizes{k, c, h, w}.data());
}

cudnnStatus_t cudnnSetFilterNdDescriptor(cudnnFilterDescriptor_t desc, cudnnDataType_t type, cudnnTensorFormat_t format,
                                         int rank, const int* sizes) {
  return set_filter(__func__, desc, type, format, rank, sizes);
}

cudnnStatus_t cudnnGetFilter4dDescriptor(cudnnFilterDescriptor_t desc, cudnnDataType_t* type,
                                         cudnnTensorFormat_t* format, int* k, int* c, int* h, int* w) {
  return call(__func__, [&](Call& call) {
    const Filter filter = described(call, desc);
    out(call, type) = filter.type;
    out(call, format) = filter.format;
    give(call, filter.sizes, {k, c, h, w});
  });
}

cudnnStatus_t cudnnGetFilterNdDescriptor(cudnnFilterDescriptor_t desc, int room, cudnnDataType_t* type,
                                         cudnnTensorFormat_t* format, int* rank, int* sizes) {
  return call(__func__, [&](Call& call) {
    const Filter& filter = object_of(call, desc);
    out(call, type) = filter.type;
    out(call, format) = filter.format;
    out(call, rank) = static_cast<int>(filter.sizes.size());
    give(call, filter.sizes, room, sizes);
  });
}

cudnnStatus_t cudnnGetFilterSizeInBytes(cudnnFilterDescriptor_t desc, std::size_t* bytes) {
  return call(__func__, [&](Call& call) { out(call, bytes) = described(call, desc).bytes(); });
}

cudnnStatus_t cudnnSetConvolution2dDescriptor(cudnnConvolutionDescriptor_t desc, int pad_h, int pad_w, int stride_h,
                                              int stride_w, int dilation_h, int dilation_w, cudnnConvolutionMode_t mode,
                                              cudnnDataType_t type) {
  return set_convolution(__func__, desc, 2, Sizes{pad_h, pad_w}.data(), Sizes{stride_h, stride_w}.data(),
                         Sizes{dilation_h, dilation_w}.data(), mode, type);
}

cudnnStatus_t cudnnSetConvolutionNdDescriptor(cudnnConvolutionDescriptor_t desc, int rank, const int* pads,
                                              const int* strides, const int* dilations, cudnnConvolutionMode_t mode,
                                              cudnnDataType_t type) {
  return set_convolution(__func__, desc, rank, pads, strides, dilations, mode, type);
}

cudnnStatus_t cudnnGetConvolution2dDescriptor(cudnnConvolutionDescriptor_t desc, int* pad_h, int* pad_w, int* stride_h,
                                              int* stride_w, int* dilation_h, int* dilation_w,
                                              cudnnConvolutionMode_t* mode, cudnnDataType_t* type) {
  return call(__func__, [&](Call& call) {
    const Convolution convolution = described(call, desc);
    give(call, convolution.window.pads, {pad_h, pad_w});
    give(call, convolution.window.strides, {stride_h, stride_w});
    give(call, convolution.window.dilations, {dilation_h, dilation_w});
    out(call, mode) = convolution.mode;
    out(call, type) = convolution.type;
  });
}

cudnnStatus_t cudnnGetConvolutionNdDescriptor(cudnnConvolutionDescriptor_t desc, int room, int* rank, int* pads,
                                              int* strides, int* dilations, cudnnConvolutionMode_t* mode,
                                              cudnnDataType_t* type) {
  return call(__func__, [&](Call& call) {
    const Convolution& convolution = object_of(call, desc);
    out(call, rank) = static_cast<int>(convolution.window.pads.size());
    give(call, convolution.window.pads, room, pads);
    give(call, convolution.window.strides, room, strides);
    give(call, convolution.window.dilations, room, dilations);
    out(call, mode) = convolution.mode;
    out(call, type) = convolution.type;
  });
}

cudnnStatus_t cudnnSetConvolutionGroupCount(cudnnConvolutionDescriptor_t desc, int groups) {
  return call(__func__,
              [&](Call& call) { object_of(call, desc).groups = sizes_from(call, &groups, 1, "group count")[0]; });
}

cudnnStatus_t cudnnGetConvolutionGroupCount(cudnnConvolutionDescriptor_t desc, int* groups) {
  return call(__func__, [&](Call& call) { out(call, groups) = object_of(call, desc).groups; });
}

cudnnStatus_t cudnnSetConvolutionMathType(cudnnConvolutionDescriptor_t desc, cudnnMathType_t math) {
  return call(__func__, [&](Call& call) {
    require_choice(math, CUDNN_FMA_MATH, "type of math");
    object_of(call, desc).math = math;
  });
}

cudnnStatus_t cudnnGetConvolutionMathType(cudnnConvolutionDescriptor_t desc, cudnnMathType_t* math) {
  return call(__func__, [&](Call& call) { out(call, math) = object_of(call, desc).math; });
}

cudnnStatus_t cudnnSetPooling2dDescriptor(cudnnPoolingDescriptor_t desc, cudnnPoolingMode_t mode,
                                          cudnnNanPropagation_t nans, int height, int width, int pad_h, int pad_w,
                                          int stride_h, int stride_w) {
  return set_pooling(__func__, desc, mode, nans, 2, Sizes{height, width}.data(), Sizes{pad_h, pad_w}.data(),
                     Sizes{stride_h, stride_w}.data());
}

cudnnStatus_t cudnnSetPoolingNdDescriptor(cudnnPoolingDescriptor_t desc, cudnnPoolingMode_t mode,
                                          cudnnNanPropagation_t nans, int rank, const int* sizes, const int* pads,
                                          const int* strides) {
  return set_pooling(__func__, desc, mode, nans, rank, sizes, pads, strides);
}

cudnnStatus_t cudnnGetPooling2dDescriptor(cudnnPoolingDescriptor_t desc, cudnnPoolingMode_t* mode,
                                          cudnnNanPropagation_t* nans, int* height, int* width, int* pad_h, int* pad_w,
                                          int* stride_h, int* stride_w) {
  return call(__func__, [&](Call& call) {
    const Pooling pooling = described(call, desc);
    out(call, mode) = pooling.mode;
    out(call, nans) = pooling.nans;
    give(call, pooling.window.sizes, {height, width});
    give(call, pooling.window.pads, {pad_h, pad_w});
    give(call, pooling.window.strides, {stride_h, stride_w});
  });
}

cudnnStatus_t cudnnGetPoolingNdDescriptor(cudnnPoolingDescriptor_t desc, int room, cudnnPoolingMode_t* mode,
                                          cudnnNanPropagation_t* nans, int* rank, int* sizes, int* pads, int* strides) {
  return call(__func__, [&](Call& call) {
    const Pooling& pooling = object_of(call, desc);
    out(call, mode) = pooling.mode;
    out(call, nans) = pooling.nans;
    out(call, rank) = static_cast<int>(pooling.window.sizes.size());
    give(call, pooling.window.sizes, room, sizes);
    give(call, pooling.window.pads, room, pads);
    give(call, pooling.window.strides, room, strides);
  });
}

}  // extern "C"

}  // namespace wg::runtime::cudnn
