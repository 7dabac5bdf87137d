#include <cuda_runtime.h>
#include <cusparse.h>

#include <cstdio>
#include <cstdlib>

void launch(int* out, int threads);

int main(int /*argc*/, char** argv) {
  const int threads = std::atoi(argv[1]);
  cusparseHandle_t sparse = nullptr;
  if (threads == 0) cusparseCreate(&sparse);
  int* numbers = nullptr;
  cudaMalloc(&numbers, 43 * sizeof(int));
  launch(numbers, threads);
  cudaThreadSynchronize();  // Only our headers have it.
  int last = 0;
  cudaMemcpy(&last, numbers + 42, sizeof last, cudaMemcpyDeviceToHost);
  std::printf("%d\n", last);
}
