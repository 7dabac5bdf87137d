// Prints what cuBLAS's calls give. cublas.out is this program's output with NVIDIA's own library on an H200,
// without the lines that the library prints itself.
// The inputs are small whole numbers, so that no order of summing changes a result.
#include <cublasLt.h>
#include <cublasXt.h>
#include <cublas_v2.h>
#include <cuda_fp8.h>
#include <cuda_runtime.h>

#include <cmath>
#include <cstdio>
#include <vector>

#include "cublas_constants.h"

constexpr int kElements = 768;
constexpr auto N = CUBLAS_OP_N, T = CUBLAS_OP_T, H = CUBLAS_OP_C;
constexpr auto kUpper = CUBLAS_FILL_MODE_UPPER, kLower = CUBLAS_FILL_MODE_LOWER;
constexpr auto kUnit = CUBLAS_DIAG_UNIT, kNonUnit = CUBLAS_DIAG_NON_UNIT;
constexpr auto kLeft = CUBLAS_SIDE_LEFT, kRight = CUBLAS_SIDE_RIGHT;
cublasHandle_t h;

template <class E> E number(int real, int) { return E(float(real)); }
template <> cuComplex number(int real, int imaginary) { return make_cuComplex(real, imaginary); }
template <> cuDoubleComplex number(int real, int imaginary) { return make_cuDoubleComplex(real, imaginary); }
template <class E> double plain(E value) { return float(value); }
double plain(double value) { return value; }
double plain(cuComplex value) { return value.x + 3.0 * value.y; }
double plain(cuDoubleComplex value) { return value.x + 3 * value.y; }

template <class E> struct Buffer {
  E* data;
  int seed;
  explicit Buffer(int first) : seed(first) { cudaMalloc(&data, kElements * sizeof(E)), reset(); }
  ~Buffer() { cudaFree(data); }
  operator E*() { return data; }
  void reset() {
    std::vector<E> host(kElements);
    const int values[] = {1, -2, 2, -1, 4, 1, -1};  // A diagonal of these divides exactly.
    for (int i = 0; i < kElements; ++i) host[i] = number<E>(values[(i * i / 3 + i + seed) % 7], i % 9 == 0 ? 0 : (i + seed) % 3 - 1);
    cudaMemcpy(data, host.data(), kElements * sizeof(E), cudaMemcpyHostToDevice);
  }
  // Every element has a weight of its own, those that must not change too.
  double take_sum() {
    std::vector<E> host(kElements);
    cudaMemcpy(host.data(), data, kElements * sizeof(E), cudaMemcpyDeviceToHost);
    double sum = 0;
    for (int i = 0; i < kElements; ++i) sum += plain(host[i]) * (1 + i * 37 % 101);
    return reset(), sum;
  }
};

#define SHOW(call) printf("%s: %s\n", #call, cublasGetStatusName(call))
#define INTO(buffer, call) { const cublasStatus_t status = call; printf("%s: %d %.2f\n", #call, status, buffer.take_sum()); }
#define GIVES(value, call) { const cublasStatus_t status = call; printf("%s: %d %.3f\n", #call, status, plain(value)); }
#define SETTING(E) Buffer<E> a(0), b(1), c(2); const E alpha = number<E>(2, 1), beta = number<E>(-3, 2), zero = number<E>(0, 0)

#define PRODUCTS(X, E) { \
  SETTING(E); \
  INTO(c, cublas##X##gemm(h, N, N, 5, 3, 4, &alpha, a, 6, b, 4, &beta, c, 7)) \
  INTO(c, cublas##X##gemm(h, T, N, 5, 3, 4, &alpha, a, 6, b, 4, &zero, c, 5)) \
  INTO(c, cublas##X##gemm(h, N, H, 5, 3, 4, &alpha, a, 6, b, 4, &beta, c, 5)) \
  INTO(c, cublas##X##gemm(h, N, N, 5, 3, 4, &zero, a, 6, b, 4, &beta, c, 5)) \
  INTO(c, cublas##X##gemm(h, N, N, 5, 3, 0, &alpha, a, 6, b, 4, &beta, c, 5)) \
  INTO(c, cublas##X##gemmStridedBatched(h, N, T, 5, 3, 4, &alpha, a, 5, 24, b, 3, 0, &beta, c, 5, 16, 3)) \
  E* pointers[] = {a + 64, a, b, b + 32, c + 128, c + 8}; \
  E** on_device; \
  cudaMalloc(&on_device, sizeof pointers), cudaMemcpy(on_device, pointers, sizeof pointers, cudaMemcpyHostToDevice); \
  INTO(c, cublas##X##gemmBatched(h, N, N, 5, 3, 4, &alpha, on_device, 5, on_device + 2, 4, &beta, on_device + 4, 5, 2)) \
}

#define ROUTINES(X, E) { \
  SETTING(E); \
  INTO(b, cublas##X##axpy(h, 7, &alpha, a, 2, b, -3)) \
  INTO(b, cublas##X##scal(h, 7, &alpha, b, 2)) \
  INTO(b, cublas##X##copy(h, 7, a, -1, b, 2)) \
  INTO(b, cublas##X##swap(h, 7, a, 3, b, 1)) \
  printf("%.2f\n", a.take_sum()); \
  INTO(c, cublas##X##gemv(h, N, 5, 3, &alpha, a, 6, b, 2, &beta, c, 1)) \
  INTO(c, cublas##X##gemv(h, H, 5, 3, &alpha, a, 6, b, -1, &zero, c, 2)) \
  INTO(b, cublas##X##trmv(h, kUpper, T, kNonUnit, 4, a, 8, b, 1)) \
  INTO(b, cublas##X##trsv(h, kLower, N, kUnit, 4, a, 8, b, 2)) \
  INTO(c, cublas##X##symm(h, kLeft, kLower, 4, 3, &alpha, a, 5, b, 4, &beta, c, 4)) \
  INTO(c, cublas##X##symm(h, kRight, kUpper, 4, 3, &alpha, a, 5, b, 4, &zero, c, 6)) \
  INTO(c, cublas##X##syrk(h, kUpper, T, 4, 3, &alpha, a, 5, &beta, c, 4)) \
  INTO(c, cublas##X##syrk(h, kLower, N, 4, 3, &alpha, a, 5, &zero, c, 5)) \
  INTO(b, cublas##X##trsm(h, kRight, kUpper, N, kNonUnit, 5, 3, &alpha, a, 8, b, 5)) \
  INTO(c, cublas##X##trmm(h, kLeft, kLower, H, kUnit, 4, 3, &alpha, a, 5, b, 4, c, 6)) \
  INTO(c, cublas##X##geam(h, H, N, 5, 3, &alpha, a, 4, &beta, b, 5, c, 6)) \
  INTO(c, cublas##X##geam(h, T, N, 5, 3, &alpha, a, 3, &zero, nullptr, 5, c, 5)) \
} PRODUCTS(X, E)

#define MEASURES(X, I_, DOT, E, REAL) { \
  Buffer<E> a(0), b(1); \
  E sum; REAL norm; int index; \
  GIVES(sum, cublas##DOT(h, 9, a, 2, b, -1, &sum)) \
  GIVES(norm, cublas##X##nrm2(h, 9, a, 2, &norm)) \
  GIVES(norm, cublas##X##asum(h, 9, a, 3, &norm)) \
  GIVES(index, cublasI##I_##amax(h, 20, b, 1, &index)) \
  GIVES(index, cublasI##I_##amin(h, 20, b, 2, &index)) \
  GIVES(index, cublasI##I_##amax(h, 0, a, 1, &index)) \
  GIVES(norm, cublas##X##asum(h, 9, a, -1, &norm)) \
}

#define REAL_ROUTINES(X, E) { \
  SETTING(E); \
  INTO(c, cublas##X##ger(h, 5, 3, &alpha, a, 1, b, 2, c, 6)) \
  INTO(c, cublas##X##symv(h, kUpper, 4, &alpha, a, 5, b, 1, &zero, c, 1)) \
  INTO(c, cublas##X##syr(h, kLower, 4, &alpha, a, 2, c, 5)) \
  INTO(b, cublas##X##rot(h, 6, a, 1, b, 2, &alpha, &beta)) \
}

void routines() {
  ROUTINES(S, float) ROUTINES(D, double) ROUTINES(C, cuComplex) ROUTINES(Z, cuDoubleComplex) PRODUCTS(H, __half)
  MEASURES(S, s, Sdot, float, float) MEASURES(D, d, Ddot, double, double)
  MEASURES(Sc, c, Cdotu, cuComplex, float) MEASURES(Dz, z, Zdotc, cuDoubleComplex, double)
  REAL_ROUTINES(S, float) REAL_ROUTINES(D, double)
  Buffer<cuComplex> x(0);
  Buffer<cuDoubleComplex> z(0);
  const float three = 3;
  const double four = 4;
  INTO(x, cublasCsscal(h, 5, &three, x, 1))
  INTO(z, cublasZdscal(h, 5, &four, z, 2))
}

void mixed_types() {
  SETTING(float);
  Buffer<__half> ha(0), hb(1), hc(2);
  Buffer<__nv_bfloat16> ba(0), bb(1);
  Buffer<signed char> ia(0), ib(1);
  Buffer<int> ic(2);
  const int whole = 2, one = 1;
  const auto F16 = CUDA_R_16F, F32 = CUDA_R_32F, B16 = CUDA_R_16BF, I8 = CUDA_R_8I;
  const auto kAny = CUBLAS_GEMM_DEFAULT;
  INTO(c, cublasSgemmEx(h, N, N, 5, 3, 4, &alpha, ha, F16, 5, hb, F16, 4, &beta, c, F32, 5))
  INTO(hc, cublasGemmEx(h, N, T, 5, 3, 4, &alpha, ha, F16, 5, hb, F16, 4, &beta, hc, F16, 5, CUBLAS_COMPUTE_32F, kAny))
  INTO(c, cublasGemmEx(h, N, N, 5, 3, 4, &alpha, ha, F16, 5, hb, F16, 4, &zero, c, F32, 5, F32, CUBLAS_GEMM_DEFAULT_TENSOR_OP))
  INTO(c, cublasGemmEx(h, T, N, 5, 3, 4, &alpha, ba, B16, 5, bb, B16, 4, &beta, c, F32, 5, CUBLAS_COMPUTE_32F, kAny))
  INTO(c, cublasGemmEx(h, N, N, 5, 3, 4, &alpha, a, F32, 5, b, F32, 4, &beta, c, F32, 5, CUBLAS_COMPUTE_32F_FAST_TF32, kAny))
  INTO(ic, cublasGemmEx(h, T, N, 8, 4, 8, &whole, ia, I8, 8, ib, I8, 8, &one, ic, CUDA_R_32I, 8, CUBLAS_COMPUTE_32I, kAny))
  INTO(c, cublasGemmStridedBatchedEx(h, N, N, 4, 2, 4, &alpha, ha, F16, 4, 16, hb, F16, 4, 8, &beta, c, F32, 4, 8, 3, CUBLAS_COMPUTE_32F, kAny))
  void* pointers[] = {ha + 64, ha, hb, hb + 32, c + 128, c + 8};
  void** at;
  cudaMalloc(&at, sizeof pointers), cudaMemcpy(at, pointers, sizeof pointers, cudaMemcpyHostToDevice);
  INTO(c, cublasGemmBatchedEx(h, N, N, 4, 2, 4, &alpha, at, F16, 4, at + 2, F16, 4, &beta, at + 4, F32, 4, 2, CUBLAS_COMPUTE_32F, kAny))
  INTO(c, cublasGemmEx(h, N, N, 4, 2, 4, &alpha, ha, F16, 4, b, F32, 4, &beta, c, F32, 4, CUBLAS_COMPUTE_32F, kAny))
  INTO(hc, cublasGemmEx(h, N, N, 4, 2, 4, &alpha, a, F32, 4, b, F32, 4, &beta, hc, F16, 4, CUBLAS_COMPUTE_32F, kAny))
  INTO(c, cublasGemmEx(h, N, N, 4, 2, 4, &alpha, ha, F16, 4, hb, F16, 4, &beta, c, F32, 4, CUBLAS_COMPUTE_16F, kAny))
}

void settings_and_transfers() {
  SETTING(float);
  cudaStream_t stream, known;
  cudaStreamCreate(&stream);
  SHOW(cublasSetStream(h, stream));
  GIVES(known == stream, cublasGetStream(h, &known))
  SHOW(cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE));
  INTO(c, cublasSdot(h, 9, a, 1, b, 1, c + 3))
  INTO(c, cublasSgemm(h, N, N, 5, 3, 4, a + 1, a, 5, b, 4, b + 2, c, 5))
  cublasPointerMode_t mode;
  GIVES(int(mode), cublasGetPointerMode(h, &mode))
  SHOW(cublasSetPointerMode(h, CUBLAS_POINTER_MODE_HOST));
  cublasMath_t math;
  SHOW(cublasSetMathMode(h, CUBLAS_TF32_TENSOR_OP_MATH));
  GIVES(int(math), cublasGetMathMode(h, &math))
  SHOW(cublasSetMathMode(h, CUBLAS_DEFAULT_MATH));
  cublasAtomicsMode_t atomics;
  SHOW(cublasSetAtomicsMode(h, CUBLAS_ATOMICS_ALLOWED));
  GIVES(int(atomics), cublasGetAtomicsMode(h, &atomics))
  int version;
  GIVES(version / 10000, cublasGetVersion(h, &version))
  GIVES(version, cublasGetProperty(MAJOR_VERSION, &version))
  SHOW(cublasSetWorkspace(h, a, 1024));
  SHOW(cublasSetWorkspace(h, a + 1, 1024));
  SHOW(cublasSetStream(h, nullptr));

  float host[24] = {alpha, beta, zero, 7, 8, 9, 10, 11, 12};
  INTO(c, cublasSetVector(4, sizeof(float), host, 2, c, 3))
  INTO(c, cublasSetMatrix(2, 3, sizeof(float), host, 3, c, 5))
  INTO(c, cublasSetVectorAsync(4, sizeof(float), host, 1, c, 1, stream))
  INTO(c, cublasSetMatrixAsync(3, 3, sizeof(float), host, 3, c, 3, stream))
  GIVES(host[6], cublasGetVector(4, sizeof(float), a, 2, host, 3))
  GIVES(host[9], cublasGetMatrix(2, 3, sizeof(float), a, 5, host, 4))
  GIVES((cudaDeviceSynchronize(), host[3]), cublasGetVectorAsync(4, sizeof(float), b, 1, host, 1, stream))
  GIVES((cudaDeviceSynchronize(), host[5]), cublasGetMatrixAsync(2, 3, sizeof(float), b, 3, host, 2, stream))
  SHOW(cublasSetVector(4, sizeof(float), host, 0, c, 1));
  SHOW(cublasSetVector(4, 0, host, 1, c, 1));
  SHOW(cublasSetMatrix(-1, 3, sizeof(float), host, 3, c, 5));
  SHOW(cublasSetMatrix(4, 3, sizeof(float), host, 3, c, 5));
  SHOW(cublasSetVector(4, sizeof(float), host, 1, nullptr, 1));
  cudaGetLastError();
}

void errors() {
  SETTING(float);
  SHOW(cublasSgemm(nullptr, N, N, 4, 4, 4, &alpha, a, 4, b, 4, &beta, c, 4));
  SHOW(cublasSgemm(h, N, N, -1, 4, 4, &alpha, a, 4, b, 4, &beta, c, 4));
  SHOW(cublasSgemm(h, N, N, 4, 4, 4, &alpha, a, 3, b, 4, &beta, c, 4));
  SHOW(cublasSgemm(h, N, T, 4, 5, 4, &alpha, a, 4, b, 4, &beta, c, 4));
  SHOW(cublasSgemm(h, N, N, 4, 4, 4, &alpha, a, 4, b, 4, &beta, c, 3));
  SHOW(cublasSgemm(h, cublasOperation_t('N'), N, 4, 4, 4, &alpha, a, 4, b, 4, &beta, c, 4));
  SHOW(cublasSgemm(h, N, N, 4, 4, 4, nullptr, a, 4, b, 4, &zero, c, 4));
  SHOW(cublasSgemm(h, N, N, 0, 4, 4, &alpha, nullptr, 1, b, 4, &beta, nullptr, 1));
  SHOW(cublasSgemmStridedBatched(h, N, N, 4, 4, 4, &alpha, a, 4, 16, b, 4, 16, &beta, c, 4, 16, -1));
  SHOW(cublasSgemv(h, T, 4, 2, &alpha, a, 3, b, 1, &beta, c, 1));
  SHOW(cublasSaxpy(h, -1, &alpha, a, 1, b, 1));
  SHOW(cublasSscal(h, 4, &alpha, a, -1));
  SHOW(cublasStrsv(h, CUBLAS_FILL_MODE_FULL, N, kUnit, 4, a, 4, b, 1));
  SHOW(cublasSgeam(h, T, N, 4, 4, &alpha, a, 4, &beta, b, 4, a, 4));
  SHOW(cublasSetPointerMode(h, cublasPointerMode_t(5)));
  SHOW(cublasDestroy(nullptr));
  for (int status : {0, 1, 3, 7, 8, 11, 13, 14, 15, 16, 99})
    printf("%s: %s\n", cublasGetStatusName(cublasStatus_t(status)), cublasGetStatusString(cublasStatus_t(status)));
}

cublasLtMatrixLayout_t layout(cudaDataType type, int rows, int columns, int leading, cublasLtOrder_t order = CUBLASLT_ORDER_COL, int count = 1) {
  cublasLtMatrixLayout_t made;
  const long long stride = 128;
  cublasLtMatrixLayoutCreate(&made, type, rows, columns, leading);
  cublasLtMatrixLayoutSetAttribute(made, CUBLASLT_MATRIX_LAYOUT_ORDER, &order, sizeof order);
  cublasLtMatrixLayoutSetAttribute(made, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &count, sizeof count);
  if (count > 1) cublasLtMatrixLayoutSetAttribute(made, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &stride, sizeof stride);
  return made;
}

void lt() {
  SETTING(float);
  Buffer<float> d(3), bias(4);
  Buffer<__half> ha(0), hb(1);
  Buffer<__nv_fp8_e4m3> qa(0), qb(1);
  cublasLtHandle_t lt;
  cublasLtMatmulDesc_t how;
  SHOW(cublasLtCreate(&lt));
  SHOW(cublasLtMatmulDescCreate(&how, CUBLAS_COMPUTE_32F, CUDA_R_32F));
  const auto F32 = CUDA_R_32F, F16 = CUDA_R_16F, F8 = CUDA_R_8F_E4M3;
  const auto kRow = CUBLASLT_ORDER_ROW, kColumn = CUBLASLT_ORDER_COL;
  const auto set = [&](cublasLtMatmulDescAttributes_t which, auto value) { return cublasLtMatmulDescSetAttribute(how, which, &value, sizeof value); };
  const auto matmul = [&](const void* x, cublasLtMatrixLayout_t of_x, const void* y, cublasLtMatrixLayout_t of_y, cublasLtMatrixLayout_t of_d) {
    return cublasLtMatmul(lt, how, &alpha, x, of_x, y, of_y, &beta, c, of_d, d, of_d, nullptr, nullptr, 0, nullptr);
  };
  const cublasLtMatrixLayout_t of_a = layout(F32, 8, 4, 8), of_b = layout(F32, 4, 12, 4), of_d = layout(F32, 8, 12, 8);
  INTO(d, matmul(a, of_a, b, of_b, of_d))
  INTO(d, matmul(a, layout(F32, 8, 4, 4, kRow), b, layout(F32, 4, 12, 12, kRow), layout(F32, 8, 12, 12, kRow)))
  INTO(d, matmul(a, layout(F32, 8, 4, 4, kRow), b, of_b, of_d))
  INTO(d, matmul(ha, layout(F16, 8, 8, 8, kColumn, 2), hb, layout(F16, 8, 8, 8, kColumn, 2), layout(F32, 8, 8, 8, kColumn, 2)))
  INTO(d, matmul(a, of_a, b, of_a, of_d))
  INTO(d, matmul(a, layout(F32, 8, 4, 4), b, of_b, of_d))

  cublasLtMatmulPreference_t preference;
  cublasLtMatmulHeuristicResult_t best;
  int found;
  const size_t bytes = 1024;
  SHOW(cublasLtMatmulPreferenceCreate(&preference));
  SHOW(cublasLtMatmulPreferenceSetAttribute(preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &bytes, sizeof bytes));
  GIVES(found, cublasLtMatmulAlgoGetHeuristic(lt, how, of_a, of_b, of_d, of_d, preference, 1, &best, &found))
  INTO(c, cublasLtMatmul(lt, how, &alpha, a, of_a, b, of_b, &zero, c, of_d, c, of_d, &best.algo, d, bytes, nullptr))
  SHOW(set(CUBLASLT_MATMUL_DESC_TRANSA, 1LL));
  SHOW(set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias.data));
  SHOW(set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_RELU_BIAS));
  INTO(d, matmul(a, of_a, b, of_b, of_d))
  SHOW(set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_GELU_BIAS));
  SHOW(matmul(a, of_a, b, of_b, of_d));
  printf("%.0f\n", std::floor(d.take_sum() / 10));
  SHOW(cublasLtMatmulDescDestroy(how));
  SHOW(cublasLtMatmulDescCreate(&how, CUBLAS_COMPUTE_32F, CUDA_R_32F));
  SHOW(set(CUBLASLT_MATMUL_DESC_TRANSA, T));
  SHOW(set(CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, bias.data));
  INTO(d, matmul(qa, layout(F8, 16, 16, 16), qb, layout(F8, 16, 16, 16), layout(F32, 16, 16, 16)))
  int operation;
  size_t written;
  GIVES(operation * 10 + written, cublasLtMatmulDescGetAttribute(how, CUBLASLT_MATMUL_DESC_TRANSA, &operation, sizeof operation, &written))
  SHOW(cublasLtMatmulPreferenceDestroy(preference));
  SHOW(cublasLtMatrixLayoutDestroy(of_a));
  SHOW(cublasLtMatmulDescDestroy(how));
  SHOW(cublasLtDestroy(lt));
}

void xt() {
  SETTING(double);
  std::vector<double> on_host{1, 2, 3, 4, 5, 6}, result(9, 1);
  cublasXtHandle_t xt;
  int devices[] = {0}, tile;
  SHOW(cublasXtCreate(&xt));
  SHOW(cublasXtDeviceSelect(xt, 1, devices));
  GIVES(tile, cublasXtGetBlockDim(xt, &tile))
  SHOW(cublasXtSetBlockDim(xt, 0));
  SHOW(cublasXtSetBlockDim(xt, 64));
  GIVES(result[5], cublasXtDgemm(xt, N, T, 3, 3, 2, &alpha, on_host.data(), 3, on_host.data(), 3, &beta, result.data(), 3))
  INTO(c, cublasXtDgemm(xt, N, N, 3, 4, 2, &alpha, a, 3, b, 2, &zero, c, 3))
  SHOW(cublasXtDestroy(xt));
}

int main() {
  setbuf(stdout, nullptr);
  SHOW(cublasCreate(&h));
  xt();  // NVIDIA's cublasXtDeviceSelect crashes once a call has failed.
  routines();
  mixed_types();
  settings_and_transfers();
  errors();
  lt();
  SHOW(cublasDestroy(h));
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
