// Mistakes with the arrays of cuRAND, cuFFT and cuDNN, each after a twin that has none. A line that must be reported
// ends in `// KIND: PATTERN`. This is not for a GPU.
#include <cufft.h>
#include <curand.h>

#include "cudnn_tensors.h"

const float one = 1, zero = 0;

float* empty(int count) {
  float* data;
  cudaMalloc(&data, count * sizeof(float));
  return data;
}

float* zeros(int count) {
  float* data = empty(count);
  cudaMemset(data, 0, count * sizeof(float));
  return data;
}

// A fault makes every later call fail, as on a GPU.
void start_again() {
  cudaDeviceSynchronize();
  cudaDeviceReset();
}

void random_numbers() {
  curandGenerator_t generator, on_host;
  curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_PHILOX4_32_10);
  curandCreateGeneratorHost(&on_host, CURAND_RNG_PSEUDO_PHILOX4_32_10);
  float expected[32], got[16], *numbers = empty(32);
  curandGenerateUniform(on_host, expected, 16);
  curandGenerateUniform(on_host, expected + 16, 16);
  curandGenerateUniform(on_host, numbers, 16);  // failed-call: device memory

  // The second stream runs first, and still gets the second numbers.
  cudaStream_t first, second;
  cudaStreamCreate(&first), cudaStreamCreate(&second);
  curandSetStream(generator, first), curandGenerateUniform(generator, numbers, 16);
  curandSetStream(generator, second), curandGenerateUniform(generator, numbers + 16, 16);
  cudaStreamSynchronize(second);
  for (int half : {1, 0}) {
    cudaMemcpy(got, numbers + 16 * half, sizeof got, cudaMemcpyDeviceToHost);
    printf("in order: %d\n", got[15] == expected[16 * half + 15]);
  }
  curandSetStream(generator, first), curandGenerateUniform(generator, numbers, 16);
  curandSetStream(generator, second), curandGenerateUniform(generator, numbers + 8, 16);  // race: another stream
  curandSetStream(generator, 0);
  curandGenerateUniform(generator, numbers, 32 * sizeof(float));  // out-of-bounds: not of bytes
  start_again();
  curandGenerateUniform(generator, got, 16);  // host-pointer: host memory
  start_again();
}

void transforms() {
  cufftHandle plan;
  cufftPlan2d(&plan, 4, 8, CUFFT_R2C);
  float *padded = empty(4 * 10), *packed = zeros(4 * 8), *partial = empty(4 * 8);
  cudaMemset2D(padded, 10 * sizeof(float), 0, 8 * sizeof(float), 4);
  cudaMemset(partial, 0, 4 * 8);
  cufftExecR2C(plan, padded, (cufftComplex*)padded);
  cufftExecR2C(plan, packed, (cufftComplex*)padded);
  cufftExecR2C(plan, partial, (cufftComplex*)padded);  // uninitialized: 24 elements
  cufftExecR2C(plan, packed, (cufftComplex*)packed);   // out-of-bounds: room for 10 real numbers
  start_again();
  float *input = zeros(4 * 8), *small = empty(4 * 8);
  cufftExecR2C(plan, input, (cufftComplex*)small);  // out-of-bounds: 5 complex ones
  start_again();
  cufftExecR2C(plan, nullptr, (cufftComplex*)empty(40));  // out-of-bounds: null pointer
  start_again();
}

void layers() {
  cudnnHandle_t handle;
  cudnnCreate(&handle);
  Tensor<>& x = *new Tensor<>({1, 2, 4, 4});
  Filter<>& w = *new Filter<>({2, 2, 3, 3});
  cudnnActivationDescriptor_t relu = activation_of(CUDNN_ACTIVATION_RELU);
  const double wide = 1;
  float *y = empty(32), *unwritten = empty(32), *small = empty(31), *d_one = zeros(1), on_host[32] = {};
  cudnnActivationForward(handle, relu, &one, x.desc, x, &zero, x.desc, y);
  cudnnActivationForward(handle, relu, &one, x.desc, x, &one, x.desc, y);
  cudnnActivationForward(handle, relu, &one, x.desc, x, &one, x.desc, unwritten);  // uninitialized: beta of 0
  cudnnActivationForward(handle, relu, &wide, x.desc, x, &zero, x.desc, y);        // refused-call: of type float
  cudnnActivationForward(handle, relu, d_one, x.desc, x, &zero, x.desc, y);        // failed-call: device memory, for alpha
  char words[100];
  cudnnActivationForward(handle, relu, &one, x.desc, x, &zero, x.desc, nullptr);  // failed-call: null pointer for y
  cudnnGetLastErrorString(words, sizeof words);
  puts(words);

  // cuDNN 7's way to choose an algorithm.
  cudnnConvolutionDescriptor_t conv = convolution_of(1, 1);
  cudnnConvolutionFwdAlgo_t algorithm;
  cudnnGetConvolutionForwardAlgorithm(handle, x.desc, w.desc, conv, x.desc, CUDNN_CONVOLUTION_FWD_NO_WORKSPACE, 0, &algorithm);
  cudnnConvolutionForward(handle, &one, x.desc, x, w.desc, w, conv, algorithm, nullptr, 0, &zero, x.desc, y);
  cudnnConvolutionForward(handle, &one, x.desc, x, w.desc, w, conv, algorithm, nullptr, 0, &zero, x.desc, small);  // out-of-bounds: 1 × 2 × 4 × 4 tensor of float
  cudnnTensorDescriptor_t desc = x.desc;
  start_again();
  cudnnActivationForward(handle, relu, &one, desc, on_host, &zero, desc, empty(32));  // host-pointer: reads x
  start_again();
}

int main() {
  random_numbers();
  transforms();
  layers();
}
