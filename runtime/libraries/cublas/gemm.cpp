// The many faces of the general product.

#include "runtime/libraries/cublas/product.hpp"

namespace wg::runtime::cublas {
namespace {

/// The arguments that all begin with.
struct Shape {
  cublasOperation_t transa;
  cublasOperation_t transb;
  int m;
  int n;
  int k;

  Product product(cudaDataType scalars, const void* alpha, Factor a, Factor b, const void* beta, const Factor& c,
                  int count = 1) const {
    a.operation = transa;
    b.operation = transb;
    return {.m = m,
            .n = n,
            .k = k,
            .alpha = alpha,
            .beta = beta,
            .scalars = scalars,
            .a = a,
            .b = b,
            .c = c,
            .count = count};
  }
  template <class... Rest>
  void submit(Routine& routine, const PlannedProduct& planned, Rest... rest) const {
    routine.submit(planned.compute, transa, transb, m, n, k, planned.alpha, rest...);
  }
};

/// With a count, it is a batch by pointers.
template <class T, class... Count>
void gemm(Routine& routine, Shape shape, const T* alpha, const void* a, int lda, const void* b, int ldb, const T* beta,
          const void* c, int ldc, Count... count) {
  Product product = shape.product(kTypeOf<T>, alpha, {a, kTypeOf<T>, lda}, {b, kTypeOf<T>, ldb}, beta,
                                  {c, kTypeOf<T>, ldc}, count...);
  product.by_pointers = sizeof...(count) != 0;
  const PlannedProduct planned = plan(routine, product);
  shape.submit(routine, planned, a, lda, b, ldb, planned.beta, c, ldc, count...);
}

template <class T>
void strided_gemm(Routine& routine, Shape shape, const T* alpha, const T* a, int lda, long long stride_a, const T* b,
                  int ldb, long long stride_b, const T* beta, T* c, int ldc, long long stride_c, int count) {
  const PlannedProduct planned =
      plan(routine, shape.product(kTypeOf<T>, alpha, {a, kTypeOf<T>, lda, {}, stride_a},
                                  {b, kTypeOf<T>, ldb, {}, stride_b}, beta, {c, kTypeOf<T>, ldc, {}, stride_c}, count));
  shape.submit(routine, planned, a, lda, stride_a, b, ldb, stride_b, planned.beta, c, ldc, stride_c, count);
}

/// An older program names the arithmetic by a cudaDataType.
cublasComputeType_t newer(cublasComputeType_t compute) {
  if (compute >= CUBLAS_COMPUTE_16F) return compute;
  const auto type = static_cast<cudaDataType>(compute);
  if (type == CUDA_R_64F || type == CUDA_C_64F) return CUBLAS_COMPUTE_64F;
  return type == CUDA_R_16F ? CUBLAS_COMPUTE_16F : type == CUDA_R_32I ? CUBLAS_COMPUTE_32I : CUBLAS_COMPUTE_32F;
}

/// The last arguments of a product with types of its own.
struct Arithmetic {
  cublasComputeType_t compute;
  cublasGemmAlgo_t algorithm;
};

template <class... Count>
void mixed_gemm(Routine& routine, Shape shape, const void* alpha, Factor a, Factor b, const void* beta, Factor c,
                std::optional<Arithmetic> arithmetic, Count... count) {
  Product product = shape.product(arithmetic ? scalars_for(newer(arithmetic->compute), c.type) : CUDA_R_32F, alpha, a,
                                  b, beta, c, count...);
  product.by_pointers = sizeof...(count) != 0;
  const PlannedProduct planned = plan(routine, product);
  const auto submit = [&](auto... last) {
    shape.submit(routine, planned, a.pointer, a.type, static_cast<int>(a.leading), b.pointer, b.type,
                 static_cast<int>(b.leading), planned.beta, c.pointer, c.type, static_cast<int>(c.leading), count...,
                 last...);
  };
  arithmetic ? submit(newer(arithmetic->compute), arithmetic->algorithm) : submit();
}

void strided_mixed_gemm(Routine& routine, Shape shape, const void* alpha, Factor a, Factor b, const void* beta,
                        Factor c, int count, Arithmetic arithmetic) {
  const cublasComputeType_t compute = newer(arithmetic.compute);
  const PlannedProduct planned =
      plan(routine, shape.product(scalars_for(compute, c.type), alpha, a, b, beta, c, count));
  shape.submit(routine, planned, a.pointer, a.type, static_cast<int>(a.leading), a.stride, b.pointer, b.type,
               static_cast<int>(b.leading), b.stride, planned.beta, c.pointer, c.type, static_cast<int>(c.leading),
               c.stride, count, compute, arithmetic.algorithm);
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define WG_SHAPE_PARAMETERS cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k
#define WG_SHAPE (Shape{transa, transb, m, n, k})
#define WG_GEMM(DEFINE, X, T)                                                                                          \
  DEFINE(                                                                                                              \
      X##gemm, gemm,                                                                                                   \
      (WG_SHAPE_PARAMETERS, const T* alpha, const T* a, int lda, const T* b, int ldb, const T* beta, T* c, int ldc),   \
      WG_SHAPE, alpha, a, lda, b, ldb, beta, c, ldc)                                                                   \
  WG_NEWER_ROUTINE(X##gemmBatched, gemm,                                                                               \
                   (WG_SHAPE_PARAMETERS, const T* alpha, const T* const a[], int lda, const T* const b[], int ldb,     \
                    const T* beta, T* const c[], int ldc, int count),                                                  \
                   WG_SHAPE, alpha, static_cast<const void*>(a), lda, static_cast<const void*>(b), ldb, beta,          \
                   static_cast<const void*>(c), ldc, count)                                                            \
  WG_NEWER_ROUTINE(X##gemmStridedBatched, strided_gemm,                                                                \
                   (WG_SHAPE_PARAMETERS, const T* alpha, const T* a, int lda, long long stride_a, const T* b, int ldb, \
                    long long stride_b, const T* beta, T* c, int ldc, long long stride_c, int count),                  \
                   WG_SHAPE, alpha, a, lda, stride_a, b, ldb, stride_b, beta, c, ldc, stride_c, count)
#define WG_OLDER_GEMM(X, T) WG_GEMM(WG_ROUTINE, X, T)
// NOLINTEND(bugprone-macro-parentheses)

WARPGLASS_BLAS_ALL(WG_OLDER_GEMM)
WG_GEMM(WG_NEWER_ROUTINE, H, __half)

WG_NEWER_ROUTINE(SgemmEx, mixed_gemm,
                 (WG_SHAPE_PARAMETERS, const float* alpha, const void* a, cudaDataType a_type, int lda, const void* b,
                  cudaDataType b_type, int ldb, const float* beta, void* c, cudaDataType c_type, int ldc),
                 WG_SHAPE, alpha, {a, a_type, lda}, {b, b_type, ldb}, beta, {c, c_type, ldc}, std::nullopt)
WG_NEWER_ROUTINE(GemmEx, mixed_gemm,
                 (WG_SHAPE_PARAMETERS, const void* alpha, const void* a, cudaDataType a_type, int lda, const void* b,
                  cudaDataType b_type, int ldb, const void* beta, void* c, cudaDataType c_type, int ldc,
                  cublasComputeType_t compute, cublasGemmAlgo_t algo),
                 WG_SHAPE, alpha, {a, a_type, lda}, {b, b_type, ldb}, beta, {c, c_type, ldc}, Arithmetic{compute, algo})
WG_NEWER_ROUTINE(GemmBatchedEx, mixed_gemm,
                 (WG_SHAPE_PARAMETERS, const void* alpha, const void* const a[], cudaDataType a_type, int lda,
                  const void* const b[], cudaDataType b_type, int ldb, const void* beta, void* const c[],
                  cudaDataType c_type, int ldc, int count, cublasComputeType_t compute, cublasGemmAlgo_t algo),
                 WG_SHAPE, alpha, {static_cast<const void*>(a), a_type, lda},
                 {static_cast<const void*>(b), b_type, ldb}, beta, {static_cast<const void*>(c), c_type, ldc},
                 Arithmetic{compute, algo}, count)
WG_NEWER_ROUTINE(GemmStridedBatchedEx, strided_mixed_gemm,
                 (WG_SHAPE_PARAMETERS, const void* alpha, const void* a, cudaDataType a_type, int lda,
                  long long stride_a, const void* b, cudaDataType b_type, int ldb, long long stride_b, const void* beta,
                  void* c, cudaDataType c_type, int ldc, long long stride_c, int count, cublasComputeType_t compute,
                  cublasGemmAlgo_t algo),
                 WG_SHAPE, alpha, {a, a_type, lda, {}, stride_a}, {b, b_type, ldb, {}, stride_b}, beta,
                 {c, c_type, ldc, {}, stride_c}, count, {compute, algo})

}  // namespace wg::runtime::cublas
