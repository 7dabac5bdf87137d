// cuDNN's results. cudnn.out is what NVIDIA's library printed.
#include "cudnn_tensors.h"

using std::string;
using std::to_string;

const cudnnTensorFormat_t NCHW = CUDNN_TENSOR_NCHW, NHWC = CUDNN_TENSOR_NHWC;
cudnnHandle_t handle;

struct Convolution {
  Sizes input, filter, pad, stride, dilation;
  int groups = 1;
  cudnnConvolutionMode_t mode = CUDNN_CROSS_CORRELATION;
  cudnnTensorFormat_t format = NCHW;
};

template <class T>
void convolution(const string& name, const Convolution& c, Scale<T> alpha = 1, Scale<T> beta = 0) {
  cudnnConvolutionDescriptor_t conv;
  OK(cudnnCreateConvolutionDescriptor(&conv));
  OK(cudnnSetConvolutionNdDescriptor(conv, c.pad.size(), c.pad.data(), c.stride.data(), c.dilation.data(), c.mode,
                                     kType<Scale<T>>));
  OK(cudnnSetConvolutionGroupCount(conv, c.groups));
  OK(cudnnSetConvolutionMathType(conv, CUDNN_FMA_MATH));
  Tensor<T> x(c.input, 1, c.format), dx(c.input, 2, c.format);
  Filter<T> w(c.filter, 3, c.format), dw(c.filter, 4, c.format);
  Sizes output(c.input.size()), channels(output.size(), 1);
  OK(cudnnGetConvolutionNdForwardOutputDim(conv, x.desc, w.desc, output.size(), output.data()));
  channels[1] = output[1];
  Tensor<T> y(output, 5, c.format), dy(output, 6, c.format), bias(channels, 7, c.format);

  cudnnConvolutionFwdAlgoPerf_t forward;
  cudnnConvolutionBwdDataAlgoPerf_t data;
  cudnnConvolutionBwdFilterAlgoPerf_t filter;
  int count;
  size_t sizes[3];
  OK(cudnnGetConvolutionForwardAlgorithm_v7(handle, x.desc, w.desc, conv, y.desc, 1, &count, &forward));
  OK(cudnnGetConvolutionBackwardDataAlgorithm_v7(handle, w.desc, y.desc, conv, x.desc, 1, &count, &data));
  OK(cudnnGetConvolutionBackwardFilterAlgorithm_v7(handle, x.desc, y.desc, conv, w.desc, 1, &count, &filter));
  OK(cudnnGetConvolutionForwardWorkspaceSize(handle, x.desc, w.desc, conv, y.desc, forward.algo, sizes));
  OK(cudnnGetConvolutionBackwardDataWorkspaceSize(handle, w.desc, y.desc, conv, x.desc, data.algo, sizes + 1));
  OK(cudnnGetConvolutionBackwardFilterWorkspaceSize(handle, x.desc, y.desc, conv, w.desc, filter.algo, sizes + 2));
  Buffer<char> work(std::max(sizes[0], std::max(sizes[1], sizes[2])) + 1);

  OK(cudnnConvolutionForward(handle, &alpha, x.desc, x, w.desc, w, conv, forward.algo, work, sizes[0], &beta, y.desc, y));
  show(name + " gives" + text(output), y);
  OK(cudnnAddTensor(handle, &alpha, bias.desc, bias, &alpha, y.desc, y));
  show(name + " with bias", y);
  OK(cudnnConvolutionBackwardData(handle, &alpha, w.desc, w, dy.desc, dy, conv, data.algo, work, sizes[1], &beta, dx.desc, dx));
  show(name + " dx", dx);
  OK(cudnnConvolutionBackwardFilter(handle, &alpha, x.desc, x, dy.desc, dy, conv, filter.algo, work, sizes[2], &beta, dw.desc, dw));
  show(name + " dw", dw);
  OK(cudnnConvolutionBackwardBias(handle, &alpha, dy.desc, dy, &beta, bias.desc, bias));  // failed-call: bfloat16
  show(name + " db", bias);
  OK(cudnnDestroyConvolutionDescriptor(conv));
}

void convolutions() {
  const Convolution plain{{2, 3, 9, 8}, {4, 3, 3, 3}, {1, 1}, {1, 1}, {1, 1}};
  convolution<float>("plain", plain);
  convolution<float>("blended", plain, 0.5, -2);
  convolution<double>("double", plain, 0.1, 0.3);
  convolution<__half>("half", plain);
  convolution<__nv_bfloat16>("bfloat16", plain);
  convolution<double>("large", {{1, 16, 50, 45}, {2, 16, 3, 3}, {1, 1}, {1, 1}, {1, 1}, 1, CUDNN_CONVOLUTION});
  convolution<float>("strided", {{2, 3, 11, 10}, {5, 3, 3, 2}, {2, 0}, {2, 3}, {1, 1}});
  convolution<float>("dilated", {{1, 2, 12, 9}, {3, 2, 3, 2}, {1, 2}, {1, 1}, {2, 3}});
  convolution<float>("groups", {{2, 6, 7, 7}, {4, 3, 3, 3}, {0, 1}, {1, 1}, {1, 1}, 2});
  convolution<float>("depthwise", {{2, 4, 7, 7}, {4, 1, 3, 3}, {1, 1}, {2, 2}, {1, 1}, 4});
  convolution<float>("flipped", {{2, 3, 8, 8}, {2, 3, 2, 3}, {1, 0}, {1, 2}, {1, 1}, 1, CUDNN_CONVOLUTION});
  convolution<float>("NHWC", {{2, 8, 6, 7}, {8, 4, 3, 2}, {1, 1}, {1, 1}, {1, 1}, 2, CUDNN_CROSS_CORRELATION, NHWC});
  convolution<float>("3D", {{2, 2, 5, 6, 7}, {3, 2, 2, 3, 3}, {0, 1, 1}, {1, 2, 1}, {1, 1, 1}});
}

// An image with its channels side by side, and a filter with them apart.
void fused_and_found() {
  const float one = 1, half = 0.5, zero = 0;
  cudnnConvolutionDescriptor_t conv = convolution_of(1, 1);
  Tensor<> image({1, 3, 8, 8}, 1, NHWC), result({1, 4, 8, 8}, 0, NHWC);
  Tensor<> x({1, 3, 8, 8}, 1), y({1, 4, 8, 8}), z({1, 4, 8, 8}, 2), bias({1, 4, 1, 1}, 3);
  Filter<> w({4, 3, 3, 3}, 4);
  Buffer<char> work(1 << 20);
  OK(cudnnConvolutionForward(handle, &one, image.desc, image, w.desc, w, conv, CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM,
                             nullptr, 0, &zero, result.desc, result));
  show("mixed layouts", result);
  for (int mode : {CUDNN_ACTIVATION_RELU, CUDNN_ACTIVATION_IDENTITY}) {
    OK(cudnnConvolutionBiasActivationForward(handle, &one, x.desc, x, w.desc, w, conv,
                                             CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_PRECOMP_GEMM, work, work.size, &half,
                                             z.desc, z, bias.desc, bias, activation_of(mode), y.desc, y));
    show("fused " + to_string(mode), y);
  }
  int most[3], found[3];
  OK(cudnnGetConvolutionForwardAlgorithmMaxCount(handle, most));
  OK(cudnnGetConvolutionBackwardDataAlgorithmMaxCount(handle, most + 1));
  OK(cudnnGetConvolutionBackwardFilterAlgorithmMaxCount(handle, most + 2));
  cudnnConvolutionFwdAlgoPerf_t forward[2];
  cudnnConvolutionBwdDataAlgoPerf_t data[2];
  cudnnConvolutionBwdFilterAlgoPerf_t filter[2];
  OK(cudnnFindConvolutionForwardAlgorithm(handle, x.desc, w.desc, conv, y.desc, 2, found, forward));
  OK(cudnnFindConvolutionBackwardDataAlgorithm(handle, w.desc, y.desc, conv, x.desc, 2, found + 1, data));
  OK(cudnnFindConvolutionBackwardFilterAlgorithm(handle, x.desc, y.desc, conv, w.desc, 2, found + 2, filter));
  printf("algorithms: at most%s, found%s, statuses %d %d %d\n", text({most, most + 3}).c_str(),
         text({found, found + 3}).c_str(), forward[0].status, data[0].status, filter[0].status);
  OK(cudnnFindConvolutionForwardAlgorithmEx(handle, x.desc, x, w.desc, w, conv, y.desc, y, 1, found, forward, work, work.size));
  printf("in the workspace: %d %d\n", found[0], forward[0].memory <= work.size);
}

template <class T>
void pooling(int mode, Sizes input, Sizes window, Sizes pad, Sizes stride, cudnnTensorFormat_t format = NCHW) {
  const Scale<T> one = 1, zero = 0, alpha = 0.5, beta = 2;
  const string name = "pooling " + to_string(mode) + " by" + text(window);
  cudnnPoolingDescriptor_t pool;
  OK(cudnnCreatePoolingDescriptor(&pool));
  OK(cudnnSetPoolingNdDescriptor(pool, (cudnnPoolingMode_t)mode, CUDNN_PROPAGATE_NAN, window.size(), window.data(),
                                 pad.data(), stride.data()));
  Tensor<T> x(input, 1, format), dx(input, 2, format);
  Sizes output(input.size());
  OK(cudnnGetPoolingNdForwardOutputDim(pool, x.desc, output.size(), output.data()));
  Tensor<T> y(output, 3, format), dy(output, 4, format);
  OK(cudnnPoolingForward(handle, pool, &alpha, x.desc, x, &beta, y.desc, y));
  show(name + " gives" + text(output), y);
  OK(cudnnPoolingForward(handle, pool, &one, x.desc, x, &zero, y.desc, y));
  OK(cudnnPoolingBackward(handle, pool, &alpha, y.desc, y, dy.desc, dy, x.desc, x, &beta, dx.desc, dx));
  show(name + " dx", dx);
  OK(cudnnDestroyPoolingDescriptor(pool));
}

template <class T>
void activation(int mode) {
  const Scale<T> one = 1, zero = 0, alpha = 0.5, beta = 2;
  const string name = "activation " + to_string(mode);
  cudnnActivationDescriptor_t desc = activation_of(mode, 1.25);
  OK(cudnnSetActivationDescriptorSwishBeta(desc, 1.5));
  Tensor<T> x({2, 3, 9, 8}, 1), y({2, 3, 9, 8}, 2), dy({2, 3, 9, 8}, 3), dx({2, 3, 9, 8}, 4);
  OK(cudnnActivationForward(handle, desc, &one, x.desc, x, &zero, y.desc, y));
  show(name, y);
  OK(cudnnActivationBackward(handle, desc, &alpha, y.desc, y, dy.desc, dy, x.desc, x, &beta, dx.desc, dx));
  show(name + " dx", dx);
  // This shows which of x and y the gradient comes from.
  Tensor<T> other({2, 3, 9, 8}, 5);
  OK(cudnnActivationBackward(handle, desc, &one, other.desc, other, dy.desc, dy, x.desc, x, &zero, dx.desc, dx));
  show(name + " dx from another y", dx);
  OK(cudnnActivationForward(handle, desc, &alpha, x.desc, x, &beta, x.desc, x));
  show(name + " in place", x);
  OK(cudnnDestroyActivationDescriptor(desc));
}

template <class T>
void softmax(int algorithm, int mode, cudnnTensorFormat_t format) {
  const Scale<T> one = 1, zero = 0, alpha = 0.5, beta = 2;
  const string name = "softmax" + text({algorithm, mode, format});
  const auto a = (cudnnSoftmaxAlgorithm_t)algorithm;
  const auto m = (cudnnSoftmaxMode_t)mode;
  const Sizes n{3, 5, 2, 4};
  Tensor<T> x(n, 1, format, a == CUDNN_SOFTMAX_FAST ? 0 : 100), y(n, 2, format), dy(n, 3, format), dx(n, 4, format);
  OK(cudnnSoftmaxForward(handle, a, m, &one, x.desc, x, &zero, y.desc, y));
  show(name, y);
  OK(cudnnSoftmaxBackward(handle, a, m, &alpha, y.desc, y, dy.desc, dy, &beta, dx.desc, dx));
  show(name + " dx", dx);
}

template <class T>
void batch_normalisation(int mode, Sizes n, cudnnTensorFormat_t format) {
  using P = Scale<T>;
  const P one = 1, zero = 0, alpha = 0.5, beta = 2;
  const string name = "normalisation" + text({mode, format});
  const auto m = (cudnnBatchNormMode_t)mode;
  Tensor<T> x(n, 1, format), y(n, 2, format), dy(n, 3, format), dx(n, 4, format);
  cudnnTensorDescriptor_t desc;
  OK(cudnnCreateTensorDescriptor(&desc));
  OK(cudnnDeriveBNTensorDescriptor(desc, x.desc, m));
  cudnnDataType_t type;
  Sizes sizes(n.size()), strides(n.size());
  int rank;
  OK(cudnnGetTensorNdDescriptor(desc, n.size(), &type, &rank, sizes.data(), strides.data()));
  printf("%s derives type %d,%s, strides%s\n", name.c_str(), type, text(sizes).c_str(), text(strides).c_str());
  const size_t count = product(sizes);
  Buffer<P> scale(count, 5), bias(count, 6), mean(count, 7), variance(count, 8, 3), saved_mean(count), saved_inverse(count);
  Buffer<P> d_scale(count, 9), d_bias(count, 10);
  OK(cudnnBatchNormalizationForwardInference(handle, m, &alpha, &beta, x.desc, x, y.desc, y, desc, scale, bias, mean, variance, 0.01));
  show(name + " inference", y);
  OK(cudnnBatchNormalizationForwardTraining(handle, m, &one, &zero, x.desc, x, y.desc, y, desc, scale, bias, 0.25, mean,
                                            variance, 0.01, saved_mean, saved_inverse));
  show(name + " training", y);
  for (auto* each : {&mean, &variance, &saved_mean, &saved_inverse}) show(name + " statistics", *each);
  OK(cudnnBatchNormalizationBackward(handle, m, &alpha, &beta, &beta, &alpha, x.desc, x, dy.desc, dy, dx.desc, dx, desc,
                                     scale, d_scale, d_bias, 0.01, saved_mean, saved_inverse));
  show(name + " dx", dx), show(name + " dscale", d_scale), show(name + " dbias", d_bias);
  OK(cudnnBatchNormalizationForwardTraining(handle, m, &alpha, &beta, x.desc, x, y.desc, y, desc, scale, bias, 1, nullptr,
                                            nullptr, 0.5, nullptr, nullptr));
  OK(cudnnBatchNormalizationBackward(handle, m, &one, &zero, &one, &zero, x.desc, x, dy.desc, dy, dx.desc, dx, desc, scale,
                                     d_scale, d_bias, 0.5, nullptr, nullptr));
  show(name + " with nothing saved", y), show(name + " dx with nothing saved", dx);
}

void local_response(unsigned width) {
  const float one = 1, zero = 0;
  const auto mode = CUDNN_LRN_CROSS_CHANNEL_DIM1;
  cudnnLRNDescriptor_t lrn;
  OK(cudnnCreateLRNDescriptor(&lrn));
  OK(cudnnSetLRNDescriptor(lrn, width, 0.5, 0.75, 2));
  Tensor<> x({2, 7, 3, 4}, 1), y({2, 7, 3, 4}), dy({2, 7, 3, 4}, 2), dx({2, 7, 3, 4});
  OK(cudnnLRNCrossChannelForward(handle, lrn, mode, &one, x.desc, x, &zero, y.desc, y));
  OK(cudnnLRNCrossChannelBackward(handle, lrn, mode, &one, y.desc, y, dy.desc, dy, x.desc, x, &zero, dx.desc, dx));
  show("LRN " + to_string(width), y), show("LRN dx", dx);
  OK(cudnnDestroyLRNDescriptor(lrn));
}

void tensors() {
  const float one = 1, zero = 0, alpha = 0.5, beta = 2;
  const Sizes n{2, 3, 4, 5};
  Tensor<> x(n, 1), y(n, 2, NHWC), image({1, 3, 4, 5}, 3), single({1, 1, 1, 1}, 4), positive(n, 5, NCHW, 3), z(n, 6);
  OK(cudnnTransformTensor(handle, &alpha, x.desc, x, &beta, y.desc, y));
  show("transformed", y);
  Tensor<__half> narrow(n);
  OK(cudnnTransformTensor(handle, &one, x.desc, x, &zero, narrow.desc, narrow));
  show("narrowed", narrow);
  for (auto* each : {&image, &single, &y}) {
    OK(cudnnAddTensor(handle, &alpha, each->desc, *each, &beta, x.desc, x));
    show("added", x);
  }
  cudnnOpTensorDescriptor_t operation;
  OK(cudnnCreateOpTensorDescriptor(&operation));
  for (int op = CUDNN_OP_TENSOR_ADD; op <= CUDNN_OP_TENSOR_NOT; ++op) {
    OK(cudnnSetOpTensorDescriptor(operation, (cudnnOpTensorOp_t)op, CUDNN_DATA_FLOAT, CUDNN_PROPAGATE_NAN));
    OK(cudnnOpTensor(handle, operation, &alpha, positive.desc, positive, &beta, image.desc, image, &alpha, z.desc, z));
    show("operation " + to_string(op), z);
  }
  OK(cudnnDestroyOpTensorDescriptor(operation));
  // A part of x, with gaps.
  OK(cudnnSetTensor4dDescriptorEx(x.desc, CUDNN_DATA_FLOAT, 2, 2, 3, 2, 60, 20, 5, 2));
  OK(cudnnScaleTensor(handle, x.desc, x, &beta));
  show("scaled", x);
  OK(cudnnSetTensor(handle, x.desc, x, &alpha));
  show("set", x);
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  OK(cudnnCreate(&handle));
  OK(cudnnSetStream(handle, stream));
  convolutions();
  fused_and_found();
  for (int mode = 0; mode < 4; ++mode) {
    pooling<float>(mode, {2, 3, 9, 8}, {2, 2}, {0, 0}, {2, 2});
    pooling<float>(mode, {2, 3, 9, 8}, {3, 4}, {1, 2}, {2, 1}, NHWC);
    pooling<double>(mode, {1, 2, 5, 6, 7}, {2, 3, 3}, {0, 1, 1}, {1, 2, 2});
  }
  pooling<float>(CUDNN_POOLING_MAX, {1, 2, 70, 90}, {3, 3}, {1, 1}, {2, 2});
  for (int mode : {0, 1, 2, 3, 4, 6}) activation<float>(mode);
  activation<double>(CUDNN_ACTIVATION_TANH);
  activation<__half>(CUDNN_ACTIVATION_SIGMOID);
  for (int algorithm = 0; algorithm < 3; ++algorithm) {
    for (int mode = 0; mode < 2; ++mode) softmax<float>(algorithm, mode, NCHW), softmax<double>(algorithm, mode, NHWC);
  }
  for (int mode = 0; mode < 3; ++mode) batch_normalisation<float>(mode, {4, 3, 5, 2}, NCHW);
  batch_normalisation<float>(CUDNN_BATCHNORM_PER_ACTIVATION, {4, 3, 5, 2}, NHWC);
  batch_normalisation<double>(CUDNN_BATCHNORM_SPATIAL, {3, 2, 2, 3, 4}, NCHW);
  batch_normalisation<__half>(CUDNN_BATCHNORM_SPATIAL, {4, 8, 5, 2}, NHWC);
  local_response(5), local_response(4);
  tensors();
  OK(cudnnDestroy(handle));
}
