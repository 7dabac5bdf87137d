#pragma once

#include "runtime/libraries/cublas/elements.hpp"
#include "runtime/libraries/cublas/routine.hpp"

// The general product D = alpha op(A) op(B) + beta C, which gemm, its batches, Lt and Xt all come down to.

namespace wg::runtime::cublas {

template <class T>
constexpr cudaDataType kTypeOf =
    sizeof(T) == 2 ? CUDA_R_16F : for_type<T>(CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F);

/// One of a product's matrices, or a batch of them.
struct Factor {
  const void* pointer = nullptr;
  cudaDataType type = CUDA_R_32F;
  std::int64_t leading = 0;
  cublasOperation_t operation = CUBLAS_OP_N;
  std::int64_t stride = 0;  ///< Elements from one matrix of a batch to the next.
};

/// What Lt does to each element of the product.
struct Epilogue {
  const void* bias = nullptr;
  cudaDataType bias_type = CUDA_R_32F;
  double (*activate)(double) = nullptr;
  std::vector<const void*> scales;  ///< Floats on the device, which multiply alpha.
};

struct Product {
  std::int64_t m = 0;
  std::int64_t n = 0;
  std::int64_t k = 0;
  const void* alpha = nullptr;
  const void* beta = nullptr;
  cudaDataType scalars = CUDA_R_32F;  ///< The type of those two.
  Factor a;
  Factor b;
  Factor c;
  std::optional<Factor> d;  ///< Without it, the result replaces C.
  std::int64_t count = 1;
  bool by_pointers = false;  ///< Each factor's pointer is to `count` pointers.
  bool on_host = false;      ///< The matrices may be in the host's memory.
  bool swapped = false;      ///< It is the transpose of the program's product, so `a` is the program's B.
  Epilogue epilogue;
};

/// A product whose operands a routine has.
struct PlannedProduct {
  Scalar alpha;
  Scalar beta;
  std::function<void(const Arrays&)> compute;
};

/// Refuses the call if the sizes or the types do not fit together.
PlannedProduct plan(Routine& routine, const Product& product);

/// The type of alpha and beta for that arithmetic.
cudaDataType scalars_for(cublasComputeType_t compute, cudaDataType result);

}  // namespace wg::runtime::cublas
