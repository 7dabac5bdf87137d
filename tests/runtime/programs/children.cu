// Launches from device code. `children` prints in an order that CUDA fixes; its other cases are mistakes.
#include <cstdio>
#include <cstring>

struct Range {
  char depth;
  double first;
};

__global__ void fill(int* data, char depth, Range range) { data[threadIdx.x] = range.first + threadIdx.x + depth; }
__global__ void show(const int* data, int n) {
  for (int i = 0; i < n; ++i) printf("%d%c", data[i], i + 1 < n ? ' ' : '\n');
}

__global__ void split(int* data, int n, int first, char depth, bool is_root) {
  if (is_root) show<<<1, 1, 0, cudaStreamTailLaunch>>>(data, n);
  if (n <= 2) {
    fill<<<1, 2>>>(data, depth, {0, 10.0 * first});
    return;
  }
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  split<<<1, 1, 0, stream>>>(data, n / 2, first, depth + 1, false);
  split<<<1, 1, 0, cudaStreamFireAndForget>>>(data + n / 2, n - n / 2, first + n / 2, depth + 1, false);
  cudaStreamDestroy(stream);
}

__global__ void forever() { forever<<<1, 1>>>(); }

int main(int argc, char** argv) {
  int* data;
  cudaMalloc(&data, 8 * sizeof(int));
  if (argc > 1 && !strcmp(argv[1], "forever")) forever<<<1, 1>>>();
  split<<<1, 1>>>(data, argc > 1 ? 16 : 8, 0, 0, true);
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
