// Mistakes with cuBLAS, each beside a twin that has none. A line that must be reported ends in `// KIND: PATTERN`.
#include <cublas_v2.h>

#include <vector>

constexpr auto N = CUBLAS_OP_N;
const float one = 1, zero = 0;
cublasHandle_t h;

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

__global__ void fill_upper(float* matrix) {
  if (threadIdx.x <= blockIdx.x) matrix[threadIdx.x + 4 * blockIdx.x] = 1;
}

// A fault makes every later call fail, as on a GPU.
void start_again() {
  cudaDeviceSynchronize();
  cudaDeviceReset();
  cublasCreate(&h);
}

void row_major() {
  float *a = zeros(8 * 4), *b = zeros(4 * 6), *c = zeros(8 * 6);
  cublasSgemm(h, N, N, 6, 8, 4, &one, b, 6, a, 4, &zero, c, 6);
  cublasSgemm(h, N, N, 8, 6, 4, &one, a, 4, b, 6, &zero, c, 6);  // failed-call: lda = 4, but A has 8 rows.*row after row
  cublasSgemm(h, N, N, 8, 6, 4, &one, a, 7, b, 4, &zero, c, 8);  // failed-call: at least the number of rows
  cublasSgemm(h, N, N, 4, 8, 6, &one, b, 6, c, 8, &zero, a, 8);  // out-of-bounds: reads A, a 4 × 6 matrix with lda = 6, which takes 34 .* room for 24.*row after row
  start_again();
}

void pointers() {
  std::vector<float> on_host(16);
  float *x = zeros(16), *y = zeros(16), sum;
  cublasSdot(h, 16, x, 1, y, 1, &sum);
  cublasSdot(h, 16, x, 1, y, 1, y);                   // failed-call: which is device memory, for its result
  cublasSetVector(17, 4, on_host.data(), 1, x, 1);    // invalid-copy: 68 bytes
  cublasSaxpy(h, 16, &one, on_host.data(), 1, y, 1);  // host-pointer: reads x on the device
  start_again();
  x = zeros(16);
  cublasSscal(h, 8, &one, x, 2);
  cudaFree(x);
  cublasSscal(h, 8, &one, x, 2);  // use-after-free: freed on line
  start_again();
  x = zeros(16);
  float* members[] = {x};
  cublasSgemmBatched(h, N, N, 2, 2, 2, &one, members, 2, members, 2, &zero, members, 2, 1);  // host-pointer: the array of pointers A
  start_again();
  cublasHandle_t never = nullptr;
  cublasSscal(never, 8, &one, x, 2);  // failed-call: never created.*CUBLAS_STATUS_NOT_INITIALIZED
}

void unwritten() {
  float *a = zeros(16), *triangle = empty(16);
  cublasSgemm(h, N, N, 4, 4, 4, &one, a, 4, a, 4, &zero, empty(16), 4);
  cublasSgemm(h, N, N, 4, 4, 4, &one, a, 4, a, 4, &one, empty(16), 4);  // uninitialized: reads C, but nothing wrote 16 elements.*beta of 0
  fill_upper<<<4, 4>>>(triangle);
  cublasStrmv(h, CUBLAS_FILL_MODE_UPPER, N, CUBLAS_DIAG_NON_UNIT, 4, triangle, 4, a, 1);
  cublasStrmv(h, CUBLAS_FILL_MODE_LOWER, N, CUBLAS_DIAG_NON_UNIT, 4, triangle, 4, a, 1);  // uninitialized: 6 elements
  cudaDeviceSynchronize();
}

void races() {
  float *x = zeros(16), *pinned;
  cudaStream_t first, second;
  cudaStreamCreate(&first), cudaStreamCreate(&second);
  cublasSetStream(h, first), cublasSscal(h, 8, &one, x, 2);
  cublasSetStream(h, second), cublasSscal(h, 8, &one, x + 1, 2);
  cudaDeviceSynchronize();
  cublasSetStream(h, first), cublasSscal(h, 8, &one, x, 2);
  cublasSetStream(h, second), cublasSscal(h, 8, &one, x + 2, 1);  // race: from another stream
  cudaDeviceSynchronize();

  cudaMallocHost(&pinned, 64);
  cublasScopy(h, 16, x, 1, pinned, 1);
  cudaStreamSynchronize(second);
  volatile float seen = pinned[3];
  cublasScopy(h, 16, x, 1, pinned, 1);
  seen = pinned[3];  // race: which cublasScopy writes
  (void)seen;
}

int main() {
  cublasCreate(&h);
  row_major();
  pointers();
  unwritten();
  races();
  cublasDestroy(h);
}
