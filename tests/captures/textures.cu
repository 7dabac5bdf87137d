#include <cuda_runtime.h>

__global__ void sample(cudaTextureObject_t picture, cudaTextureObject_t list, float* out) {
  const int i = threadIdx.x;
  out[i] = tex2D<float>(picture, i + 1.0f, 1.5f) + tex1Dfetch<float>(list, i);
}

int main() {
  float values[16];
  for (int i = 0; i < 16; ++i) values[i] = 10.0f * i;

  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc where{};
  cudaTextureDesc how{};
  cudaTextureObject_t picture, list;
  where.resType = cudaResourceTypeLinear;
  where.res.linear = {nullptr, format, sizeof values};
  cudaMalloc(&where.res.linear.devPtr, sizeof values);
  cudaMemcpy(where.res.linear.devPtr, values, sizeof values, cudaMemcpyHostToDevice);
  cudaCreateTextureObject(&list, &where, &how, nullptr);

  where.resType = cudaResourceTypeArray;
  cudaMallocArray(&where.res.array.array, &format, 8, 2);
  cudaMemcpy2DToArray(where.res.array.array, 0, 0, values, 32, 32, 2, cudaMemcpyHostToDevice);
  how.filterMode = cudaFilterModeLinear;
  cudaCreateTextureObject(&picture, &where, &how, nullptr);

  float* out;
  cudaMalloc(&out, 4 * sizeof(float));
  sample<<<1, 4>>>(picture, list, out);
  return cudaDeviceSynchronize();
}
