// cuDNN's descriptors and error codes. cudnn_arguments.out is what NVIDIA's library printed.
#include "cudnn_tensors.h"

const cudnnTensorFormat_t NCHW = CUDNN_TENSOR_NCHW, NHWC = CUDNN_TENSOR_NHWC;
const cudnnDataType_t FLOAT = CUDNN_DATA_FLOAT;
const cudnnNanPropagation_t NANS = CUDNN_PROPAGATE_NAN;
const cudnnConvolutionMode_t CROSS = CUDNN_CROSS_CORRELATION;
const float one = 1, zero = 0;
const Sizes kSizes{2, 4, 8, 8};
cudnnHandle_t handle;

void descriptors() {
  int v[8] = {}, rank = 0;
  size_t size = 0;
  cudnnDataType_t type;
  cudnnTensorFormat_t format;
  cudnnNanPropagation_t nans;
  Tensor<double> x({2, 3, 4, 5}, 0, NHWC);
  OK(cudnnGetTensor4dDescriptor(x.desc, &type, v, v + 1, v + 2, v + 3, v + 4, v + 5, v + 6, v + 7));
  OK(cudnnGetTensorSizeInBytes(x.desc, &size));
  printf("tensor: %d,%s, %zu\n", type, text({v, v + 8}).c_str(), size);
  const int sizes[] = {2, 3, 4}, strides[] = {100, 10, 2};
  OK(cudnnSetTensorNdDescriptor(x.desc, FLOAT, 3, sizes, strides));
  OK(cudnnGetTensorNdDescriptor(x.desc, 4, &type, &rank, v, v + 4));
  OK(cudnnGetTensorSizeInBytes(x.desc, &size));
  printf("with gaps: %d,%s,%s, %zu\n", rank, text({v, v + 3}).c_str(), text({v + 4, v + 7}).c_str(), size);
  Filter<> w({6, 4, 3, 2}, 0, NHWC);
  OK(cudnnGetFilter4dDescriptor(w.desc, &type, &format, v, v + 1, v + 2, v + 3));
  OK(cudnnGetFilterNdDescriptor(w.desc, 4, &type, &format, &rank, v + 4));
  OK(cudnnGetFilterSizeInBytes(w.desc, &size));
  printf("filter: %d %d %d,%s, %zu\n", type, format, rank, text({v, v + 8}).c_str(), size);

  cudnnConvolutionDescriptor_t conv = convolution_of(1, 2, 3, 4);
  cudnnConvolutionMode_t mode;
  cudnnMathType_t math;
  OK(cudnnGetConvolution2dDescriptor(conv, v, v + 1, v + 2, v + 3, v + 4, v + 5, &mode, &type));
  OK(cudnnGetConvolutionGroupCount(conv, v + 6));
  OK(cudnnGetConvolutionMathType(conv, &math));
  printf("convolution:%s, %d %d %d\n", text({v, v + 7}).c_str(), mode, type, math);
  cudnnPoolingDescriptor_t pool;
  cudnnPoolingMode_t pooling;
  OK(cudnnCreatePoolingDescriptor(&pool));
  OK(cudnnSetPooling2dDescriptor(pool, CUDNN_POOLING_MAX_DETERMINISTIC, NANS, 3, 4, 1, 2, 5, 6));
  OK(cudnnGetPooling2dDescriptor(pool, &pooling, &nans, v, v + 1, v + 2, v + 3, v + 4, v + 5));
  printf("pooling: %d %d,%s\n", pooling, nans, text({v, v + 6}).c_str());
  cudnnActivationMode_t activation;
  double coefficient;
  OK(cudnnGetActivationDescriptor(activation_of(CUDNN_ACTIVATION_ELU, 0.5), &activation, &nans, &coefficient));
  printf("activation: %d %d %g\n", activation, nans, coefficient);
  OK(cudnnGetProperty(MAJOR_VERSION, v));
  printf("version: %zu %d\n", cudnnGetVersion() / 10000, v[0]);
  for (int status : {0, 1001, 2000, 2002, 2008, 3000, 4000, 5000, 77}) puts(cudnnGetErrorString((cudnnStatus_t)status));

  STATUS(cudnnSetTensor4dDescriptor(x.desc, NCHW, FLOAT, 1, 0, 4, 4));                   // failed-call: size of 0
  STATUS(cudnnSetTensor4dDescriptor(x.desc, (cudnnTensorFormat_t)7, FLOAT, 1, 1, 4, 4));  // failed-call: format
  STATUS(cudnnSetTensor4dDescriptor(x.desc, NCHW, (cudnnDataType_t)77, 1, 1, 4, 4));      // failed-call: data type
  STATUS(cudnnSetTensor4dDescriptorEx(x.desc, FLOAT, 1, 1, 4, 4, 16, 16, 0, 1));          // failed-call: stride of 0
  STATUS(cudnnSetTensor4dDescriptor(x.desc, NCHW, FLOAT, 4096, 4096, 4096, 1));  // failed-call: at most
  STATUS(cudnnSetTensorNdDescriptor(x.desc, FLOAT, 2, sizes, strides));
  STATUS(cudnnSetTensorNdDescriptor(x.desc, FLOAT, 0, sizes, strides));       // failed-call: 0 dimensions
  const int ones[9] = {1, 1, 1, 1, 1, 1, 1, 1, 1};
  STATUS(cudnnSetTensorNdDescriptor(x.desc, FLOAT, 9, ones, ones));           // failed-call: 9 dimensions
  STATUS(cudnnSetFilter4dDescriptor(w.desc, FLOAT, NCHW, 1, 1, -3, 3));       // failed-call: size of -3
  STATUS(cudnnSetConvolution2dDescriptor(conv, -1, 0, 1, 1, 1, 1, CROSS, FLOAT));  // failed-call: padding of -1
  STATUS(cudnnSetConvolution2dDescriptor(conv, 0, 0, 0, 1, 1, 1, CROSS, FLOAT));   // failed-call: stride of 0
  STATUS(cudnnSetConvolution2dDescriptor(conv, 0, 0, 1, 1, 0, 0, CROSS, FLOAT));   // failed-call: dilation of 0
  STATUS(cudnnSetConvolutionGroupCount(conv, 0));                                  // failed-call: group count of 0
  STATUS(cudnnSetPooling2dDescriptor(pool, CUDNN_POOLING_MAX, NANS, 0, 2, 0, 0, 2, 2));  // failed-call: window of 0
  STATUS(cudnnSetPooling2dDescriptor(pool, CUDNN_POOLING_MAX, NANS, 2, 2, 0, 0, 0, 2));  // failed-call: stride of 0
  STATUS(cudnnSetPooling2dDescriptor(pool, CUDNN_POOLING_MAX, NANS, 2, 2, 2, 2, 2, 2));
  STATUS(cudnnSetActivationDescriptor(activation_of(0), (cudnnActivationMode_t)9, NANS, 0));  // failed-call: mode
  STATUS(cudnnDestroyTensorDescriptor(nullptr));
  STATUS(cudnnDestroyFilterDescriptor(nullptr));
  STATUS(cudnnDestroyConvolutionDescriptor(nullptr));
  STATUS(cudnnDestroyPoolingDescriptor(nullptr));
  STATUS(cudnnDestroyActivationDescriptor(nullptr));
}

void convolutions() {
  const auto kImplicit = CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM;
  const auto kData = CUDNN_CONVOLUTION_BWD_DATA_ALGO_0;
  const auto kFilter = CUDNN_CONVOLUTION_BWD_FILTER_ALGO_0;
  cudnnConvolutionDescriptor_t same = convolution_of(1, 1), valid = convolution_of(0, 1), grouped = convolution_of(1, 1, 1, 2);
  Tensor<> x(kSizes), y(kSizes), small({2, 4, 6, 6}), thin({2, 3, 8, 8}), one_image({1, 4, 8, 8}), bias({1, 3, 1, 1});
  Tensor<double> wide(kSizes);
  Filter<> w({4, 4, 3, 3}), large({4, 4, 9, 9}), odd({3, 2, 3, 3}), half({4, 2, 3, 3});
  cudnnTensorDescriptor_t unset;
  OK(cudnnCreateTensorDescriptor(&unset));
  int v[4];
  size_t size;
#define FORWARD(x, w, conv, y) cudnnConvolutionForward(handle, &one, x.desc, x, w.desc, w, conv, kImplicit, 0, 0, &zero, y.desc, y)
  STATUS(FORWARD(x, w, same, y));
  STATUS(FORWARD(x, w, valid, y));          // failed-call: 2 × 4 × 8 × 8.*gives 2 × 4 × 6 × 6
  STATUS(FORWARD(x, w, same, small));       // failed-call: gives 2 × 4 × 8 × 8
  STATUS(FORWARD(x, w, same, thin));        // failed-call: gives 2 × 4 × 8 × 8
  STATUS(FORWARD(x, w, same, one_image));   // failed-call: gives 2 × 4 × 8 × 8
  STATUS(FORWARD(thin, w, same, y));        // failed-call: 3 channels.*4
  STATUS(FORWARD(x, w, grouped, y));        // refused-call: group count of 2
  show("one group", y);
  STATUS(FORWARD(x, half, same, y));        // refused-call: group count of 1
  show("two groups", y);
  STATUS(cudnnGetConvolution2dForwardOutputDim(same, x.desc, half.desc, v, v + 1, v + 2, v + 3));  // failed-call: group count of 1
  STATUS(cudnnGetConvolution2dForwardOutputDim(grouped, x.desc, w.desc, v, v + 1, v + 2, v + 3));  // failed-call: group count of 2
  STATUS(FORWARD(x, odd, grouped, thin));   // failed-call: 2 groups
  STATUS(FORWARD(x, w, same, wide));        // failed-call: data types
  STATUS(cudnnConvolutionForward(handle, &one, x.desc, x, w.desc, w, same, kImplicit, 0, 0, &zero, unset, y));      // failed-call: never set
  STATUS(cudnnConvolutionForward(handle, &one, x.desc, 0, w.desc, w, same, kImplicit, 0, 0, &zero, y.desc, y));     // failed-call: null pointer for x
  STATUS(cudnnConvolutionForward(handle, 0, x.desc, x, w.desc, w, same, kImplicit, 0, 0, &zero, y.desc, y));        // failed-call: null pointer for alpha
  STATUS(cudnnConvolutionForward(handle, &one, 0, x, w.desc, w, same, kImplicit, 0, 0, &zero, y.desc, y));          // failed-call: never created
  STATUS(cudnnConvolutionForward(0, &one, x.desc, x, w.desc, w, same, kImplicit, 0, 0, &zero, y.desc, y));          // failed-call: never created
  STATUS(cudnnConvolutionForward(handle, &one, x.desc, x, w.desc, w, same, CUDNN_CONVOLUTION_FWD_ALGO_DIRECT, 0, 0, &zero, y.desc, y));  // failed-call: DIRECT
  STATUS(cudnnConvolutionForward(handle, &one, x.desc, x, w.desc, w, same, CUDNN_CONVOLUTION_FWD_ALGO_FFT, 0, 0, &zero, y.desc, y));     // failed-call: workspace
  STATUS(cudnnConvolutionForward(handle, &one, x.desc, x, w.desc, w, same, (cudnnConvolutionFwdAlgo_t)9, 0, 0, &zero, y.desc, y));       // failed-call: algorithm
  STATUS(cudnnGetConvolution2dForwardOutputDim(same, thin.desc, w.desc, v, v + 1, v + 2, v + 3));   // failed-call: 3 channels
  STATUS(cudnnGetConvolution2dForwardOutputDim(valid, x.desc, large.desc, v, v + 1, v + 2, v + 3));  // failed-call: larger than
  STATUS(cudnnGetConvolutionForwardWorkspaceSize(handle, x.desc, w.desc, valid, y.desc, kImplicit, &size));  // failed-call: gives
  cudnnConvolutionFwdAlgoPerf_t found;
  STATUS(cudnnGetConvolutionForwardAlgorithm_v7(handle, x.desc, w.desc, valid, y.desc, 1, v, &found));  // failed-call: gives
  STATUS(cudnnGetConvolutionForwardAlgorithm_v7(handle, x.desc, w.desc, same, y.desc, 0, v, &found));
  STATUS(cudnnConvolutionBackwardData(handle, &one, w.desc, w, y.desc, y, valid, kData, 0, 0, &zero, x.desc, x));        // failed-call: dyDesc
  STATUS(cudnnConvolutionBackwardData(handle, &one, w.desc, w, y.desc, y, same, kData, 0, 0, &zero, thin.desc, thin));   // failed-call: 3 channels
  STATUS(cudnnConvolutionBackwardFilter(handle, &one, x.desc, x, y.desc, y, valid, kFilter, 0, 0, &zero, w.desc, w));    // failed-call: dyDesc
  STATUS(cudnnConvolutionBackwardBias(handle, &one, y.desc, y, &zero, bias.desc, bias));  // failed-call: 1 × 4 × 1 × 1
  STATUS(cudnnAddTensor(handle, &one, bias.desc, bias, &one, y.desc, y));                 // failed-call: 1 × 3 × 1 × 1
  STATUS(cudnnAddTensor(handle, &one, wide.desc, wide, &one, y.desc, y));                 // failed-call: data types
  STATUS(cudnnTransformTensor(handle, &one, small.desc, small, &one, y.desc, y));         // failed-call: same sizes
}

// Which algorithms can do each of these convolutions, forward and for the two gradients.
void algorithms() {
  const int cases[][4] = {{3, 1, 1, 0}, {5, 1, 1, 0}, {2, 1, 1, 0}, {3, 2, 1, 0}, {3, 1, 2, 0}, {3, 1, 1, 1}};
  for (const auto& [width, stride, dilation, format] : cases) {
    cudnnConvolutionDescriptor_t conv = convolution_of(1, stride, dilation);
    Tensor<> x({2, 4, 16, 16}, 0, (cudnnTensorFormat_t)format);
    Filter<> w({8, 4, width, width}, 0, (cudnnTensorFormat_t)format);
    Sizes n(4), forward, data, filter;
    size_t size;
    OK(cudnnGetConvolution2dForwardOutputDim(conv, x.desc, w.desc, &n[0], &n[1], &n[2], &n[3]));
    Tensor<> y(n, 0, (cudnnTensorFormat_t)format);
    for (int a = 0; a < 8; ++a) {
      if (!cudnnGetConvolutionForwardWorkspaceSize(handle, x.desc, w.desc, conv, y.desc, (cudnnConvolutionFwdAlgo_t)a, &size)) forward.push_back(a);  // refused-call: algorithm
      if (a < 6 && !cudnnGetConvolutionBackwardDataWorkspaceSize(handle, w.desc, y.desc, conv, x.desc, (cudnnConvolutionBwdDataAlgo_t)a, &size)) data.push_back(a);  // refused-call: algorithm
      if (a < 7 && !cudnnGetConvolutionBackwardFilterWorkspaceSize(handle, x.desc, y.desc, conv, w.desc, (cudnnConvolutionBwdFilterAlgo_t)a, &size)) filter.push_back(a);  // refused-call: algorithm
    }
    printf("algorithms for%s:%s,%s,%s\n", text({width, stride, dilation, format}).c_str(), text(forward).c_str(),
           text(data).c_str(), text(filter).c_str());
  }
}

void layers() {
  Tensor<> x(kSizes), y(kSizes), dx(kSizes), half({2, 4, 4, 4}), thin({2, 3, 4, 4}), p({1, 4, 1, 1}, 0, NCHW, 3), q({1, 3, 1, 1});
  Tensor<> smaller({2, 4, 3, 3}), larger({2, 4, 5, 5});
  Tensor<double> wide(kSizes);
  cudnnActivationDescriptor_t relu = activation_of(CUDNN_ACTIVATION_RELU), identity = activation_of(CUDNN_ACTIVATION_IDENTITY);
  cudnnPoolingDescriptor_t pool;
  OK(cudnnCreatePoolingDescriptor(&pool));
  OK(cudnnSetPooling2dDescriptor(pool, CUDNN_POOLING_MAX, NANS, 2, 2, 0, 0, 2, 2));
  STATUS(cudnnPoolingForward(handle, pool, &one, x.desc, x, &zero, thin.desc, thin));  // failed-call: gives 2 × 4 × 4 × 4
  STATUS(cudnnPoolingForward(handle, pool, &one, wide.desc, wide, &zero, half.desc, half));  // failed-call: data types
  STATUS(cudnnPoolingForward(handle, pool, &one, x.desc, x, &zero, smaller.desc, smaller));
  show("smaller", smaller);
  STATUS(cudnnPoolingBackward(handle, pool, &one, half.desc, half, y.desc, y, x.desc, x, &zero, dx.desc, dx));  // failed-call: same sizes
  Tensor<> ragged({2, 4, 9, 9}, 1);
  STATUS(cudnnPoolingForward(handle, pool, &one, ragged.desc, ragged, &zero, larger.desc, larger));
  show("rounded up", larger);
  OK(cudnnSetPooling2dDescriptor(pool, CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING, NANS, 2, 2, 0, 0, 2, 2));
  STATUS(cudnnPoolingForward(handle, pool, &one, ragged.desc, ragged, &zero, larger.desc, larger));
  show("average rounded up", larger);
  STATUS(cudnnPoolingBackward(handle, pool, &one, 0, 0, half.desc, half, 0, 0, &zero, dx.desc, dx));
  show("gradient with no x or y", dx);
  STATUS(cudnnActivationForward(handle, relu, &one, x.desc, x, &zero, half.desc, half));  // failed-call: same sizes
  STATUS(cudnnActivationForward(handle, relu, &one, x.desc, x, &zero, wide.desc, wide));  // failed-call: data types
  STATUS(cudnnActivationForward(handle, identity, &one, x.desc, x, &zero, y.desc, y));    // failed-call: IDENTITY
  STATUS(cudnnActivationBackward(handle, relu, &one, y.desc, y, half.desc, half, x.desc, x, &zero, dx.desc, dx));  // failed-call: same sizes
  const auto kAccurate = CUDNN_SOFTMAX_ACCURATE;
  const auto kChannel = CUDNN_SOFTMAX_MODE_CHANNEL;
  STATUS(cudnnSoftmaxForward(handle, kAccurate, kChannel, &one, x.desc, x, &zero, half.desc, half));            // failed-call: same sizes
  STATUS(cudnnSoftmaxForward(handle, kAccurate, (cudnnSoftmaxMode_t)2, &one, x.desc, x, &zero, y.desc, y));     // failed-call: mode
  STATUS(cudnnSoftmaxBackward(handle, kAccurate, kChannel, &one, y.desc, y, half.desc, half, &zero, dx.desc, dx));  // failed-call: same sizes
  const auto kSpatial = CUDNN_BATCHNORM_SPATIAL;
  STATUS(cudnnBatchNormalizationForwardInference(handle, kSpatial, &one, &zero, x.desc, x, y.desc, y, p.desc, p, p, p, p, 0));
  STATUS(cudnnBatchNormalizationForwardInference(handle, kSpatial, &one, &zero, x.desc, x, y.desc, y, p.desc, p, p, p, p, -1));       // failed-call: epsilon
  STATUS(cudnnBatchNormalizationForwardInference(handle, kSpatial, &one, &zero, x.desc, x, y.desc, y, q.desc, q, q, q, q, 1));        // failed-call: 1 × 4 × 1 × 1
  STATUS(cudnnBatchNormalizationForwardInference(handle, kSpatial, &one, &zero, x.desc, x, half.desc, half, p.desc, p, p, p, p, 1));  // failed-call: same sizes
  STATUS(cudnnBatchNormalizationForwardTraining(handle, kSpatial, &one, &zero, x.desc, x, y.desc, y, p.desc, p, p, 1, p, 0, 1, 0, 0));
  STATUS(cudnnBatchNormalizationForwardTraining(handle, kSpatial, &one, &zero, x.desc, x, y.desc, y, p.desc, p, p, 1, 0, 0, 1, p, 0));  // failed-call: both or neither
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  OK(cudnnCreate(&handle));
  descriptors();
  algorithms();
  layers();
  convolutions();
  OK(cudnnDestroy(handle));
}
