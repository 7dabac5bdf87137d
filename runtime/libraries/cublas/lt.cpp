// The product of cuBLASLt, whose matrices have layouts of their own.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "engine/base/error.hpp"
#include "runtime/libraries/cublas/lt_objects.hpp"
#include "runtime/libraries/cublas/product.hpp"

namespace wg::runtime::cublas {
namespace {

/// The objects of one call. They are copies, as the program may destroy its own before the call's turn.
struct Matmul {
  LtObject description;
  std::array<LtObject, 4> layouts;  ///< Of A, B, C and D.

  Matmul(Call& call, cublasLtHandle_t handle, cublasLtMatmulDesc_t described,
         const std::array<cublasLtMatrixLayout_t, 4>& matrices) {
    const State& state = call.state<State>();
    state.handles.at(handle);
    description = *state.MatmulDesc.at(described);
    for (std::size_t nth = 0; nth < layouts.size(); ++nth) layouts[nth] = *state.MatrixLayout.at(matrices[nth]);
  }
};

/// A factor, with its size after the operation.
struct Laid {
  Factor factor;
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  bool row_major = false;
};

Laid lay(const LtObject& layout, const void* pointer, cublasOperation_t operation = CUBLAS_OP_N) {
  const auto order = layout.get<cublasLtOrder_t>(CUBLASLT_MATRIX_LAYOUT_ORDER);
  if (order > CUBLASLT_ORDER_ROW)
    fail(
        "cublasLtMatmul is given a matrix in a tiled order. Warpglass has only CUBLASLT_ORDER_COL and "
        "CUBLASLT_ORDER_ROW");
  Laid laid{{pointer, layout.get<cudaDataType>(CUBLASLT_MATRIX_LAYOUT_TYPE),
             layout.get<std::int64_t>(CUBLASLT_MATRIX_LAYOUT_LD), operation,
             layout.get<std::int64_t>(CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET)},
            layout.get<std::int64_t>(CUBLASLT_MATRIX_LAYOUT_ROWS),
            layout.get<std::int64_t>(CUBLASLT_MATRIX_LAYOUT_COLS),
            order == CUBLASLT_ORDER_ROW};
  if (operation != CUBLAS_OP_N) std::swap(laid.rows, laid.columns);
  return laid;
}

double relu(double x) { return std::max(x, 0.0); }

/// By tanh, as the manual says.
double gelu(double x) { return x / 2 * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x))); }

Epilogue epilogue_of(const LtObject& description, cudaDataType result) {
  const auto steps = description.get<unsigned>(CUBLASLT_MATMUL_DESC_EPILOGUE);
  if (steps > CUBLASLT_EPILOGUE_GELU_BIAS)
    fail("cublasLtMatmul is given an epilogue for training. Warpglass has only those with bias, ReLU and GELU");
  Epilogue epilogue{.activate = (steps & CUBLASLT_EPILOGUE_RELU) != 0   ? relu
                                : (steps & CUBLASLT_EPILOGUE_GELU) != 0 ? gelu
                                                                        : nullptr};
  if ((steps & CUBLASLT_EPILOGUE_BIAS) != 0) {
    const int bias_type = description.get<int>(CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE);
    epilogue.bias = description.get<const void*>(CUBLASLT_MATMUL_DESC_BIAS_POINTER);
    epilogue.bias_type = bias_type < 0 ? result : static_cast<cudaDataType>(bias_type);
  }
  for (const int scale : {CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, CUBLASLT_MATMUL_DESC_B_SCALE_POINTER}) {
    if (const void* pointer = description.get<const void*>(scale)) epilogue.scales.push_back(pointer);
  }
  return epilogue;
}

Product product_of(const Matmul& matmul, const std::array<const void*, 4>& pointers) {
  const LtObject& description = matmul.description;
  Laid a = lay(matmul.layouts[0], pointers[0], description.get<cublasOperation_t>(CUBLASLT_MATMUL_DESC_TRANSA));
  Laid b = lay(matmul.layouts[1], pointers[1], description.get<cublasOperation_t>(CUBLASLT_MATMUL_DESC_TRANSB));
  const Laid c = lay(matmul.layouts[2], pointers[2]);
  const Laid d = lay(matmul.layouts[3], pointers[3]);
  if (a.columns != b.rows || a.rows != d.rows || b.columns != d.columns || c.rows != d.rows || c.columns != d.columns) {
    throw Refusal{
        CUBLAS_STATUS_INVALID_VALUE,
        fmt::format("is given layouts for a {} × {} matrix times a {} × {} one, with a C of {} × {} and a D of {} × {}",
                    a.rows, a.columns, b.rows, b.columns, c.rows, c.columns, d.rows, d.columns),
        "A layout gives the rows and columns before the transposition. For a matrix that is stored row after row, set "
        "its CUBLASLT_MATRIX_LAYOUT_ORDER to CUBLASLT_ORDER_ROW."};
  }
  if (c.row_major != d.row_major)
    throw Refusal{CUBLAS_STATUS_NOT_SUPPORTED, "is given a C and a D in different orders"};
  // Rows in memory are the columns of the transpose, and a row-major D is the transposed product of B and A.
  for (Laid* input : {&a, &b}) {
    if (input->row_major != d.row_major)
      input->factor.operation = input->factor.operation == CUBLAS_OP_N ? CUBLAS_OP_T : CUBLAS_OP_N;
  }
  Product product{.m = d.rows,
                  .n = d.columns,
                  .k = a.columns,
                  .scalars = description.get<cudaDataType>(CUBLASLT_MATMUL_DESC_SCALE_TYPE),
                  .a = a.factor,
                  .b = b.factor,
                  .c = c.factor,
                  .d = d.factor,
                  .count = matmul.layouts[3].get<int>(CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT),
                  .epilogue = epilogue_of(description, d.factor.type)};
  if (d.row_major) {
    std::swap(product.m, product.n);
    std::swap(product.a, product.b);
    product.swapped = true;
  }
  return product;
}

/// Makes NVIDIA's twins of a call's objects in its turn, and multiplies with the algorithm that the library picks.
class NvidiasMatmul {
 public:
  NvidiasMatmul(Call& call, Matmul matmul) : matmul_(std::move(matmul)) {
#define WG_FIND(MEMBER, NAME) MEMBER = call.nvidia<decltype(cublasLt##NAME)>("cublasLt" #NAME)
    WG_FIND(create_description_, MatmulDescCreate);
    WG_FIND(set_description_, MatmulDescSetAttribute);
    WG_FIND(destroy_description_, MatmulDescDestroy);
    WG_FIND(create_layout_, MatrixLayoutCreate);
    WG_FIND(set_layout_, MatrixLayoutSetAttribute);
    WG_FIND(destroy_layout_, MatrixLayoutDestroy);
    WG_FIND(multiply_, Matmul);
  }

  cublasStatus_t operator()(cublasHandle_t handle, const void* alpha, const void* beta,
                            const std::array<const void*, 4>& pointers) const {
    cublasLtMatmulDesc_t description = nullptr;
    create_description_(&description, CUBLAS_COMPUTE_32F, CUDA_R_32F);
    for (const auto& [number, attribute] : matmul_.description.attributes)
      set_description_(description, static_cast<cublasLtMatmulDescAttributes_t>(number), &attribute.value,
                       attribute.size);
    std::array<cublasLtMatrixLayout_t, 4> layouts{};
    for (std::size_t nth = 0; nth < layouts.size(); ++nth) {
      create_layout_(&layouts[nth], CUDA_R_32F, 1, 1, 1);
      for (const auto& [number, attribute] : matmul_.layouts[nth].attributes)
        set_layout_(layouts[nth], static_cast<cublasLtMatrixLayoutAttribute_t>(number), &attribute.value,
                    attribute.size);
    }
    const cublasStatus_t status = multiply_(reinterpret_cast<cublasLtHandle_t>(handle), description, alpha, pointers[0],
                                            layouts[0], pointers[1], layouts[1], beta, pointers[2], layouts[2],
                                            const_cast<void*>(pointers[3]), layouts[3], nullptr, nullptr, 0, nullptr);
    std::ranges::for_each(layouts, destroy_layout_);
    destroy_description_(description);
    return status;
  }

 private:
  Matmul matmul_;
  decltype(&cublasLtMatmulDescCreate) create_description_;
  decltype(&cublasLtMatmulDescSetAttribute) set_description_;
  decltype(&cublasLtMatmulDescDestroy) destroy_description_;
  decltype(&cublasLtMatrixLayoutCreate) create_layout_;
  decltype(&cublasLtMatrixLayoutSetAttribute) set_layout_;
  decltype(&cublasLtMatrixLayoutDestroy) destroy_layout_;
  decltype(&cublasLtMatmul) multiply_;
};

}  // namespace

extern "C" {

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t description,
                                              cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                                              cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                                              cublasLtMatmulPreference_t preference, int wanted,
                                              cublasLtMatmulHeuristicResult_t results[], int* found) {
  return call(__func__, [&](Call& call) {
    call.state<State>().MatmulPreference.at(preference);
    product_of(Matmul(call, handle, description, {a, b, c, d}), {});
    if (wanted <= 0) throw Refusal{CUBLAS_STATUS_INVALID_VALUE, "is asked for no algorithm"};
    out(call, results) = {.state = CUBLAS_STATUS_SUCCESS, .wavesCount = 1};
    out(call, found) = 1;
  });
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t description, const void* alpha,
                              const void* a, cublasLtMatrixLayout_t a_layout, const void* b,
                              cublasLtMatrixLayout_t b_layout, const void* beta, const void* c,
                              cublasLtMatrixLayout_t c_layout, void* d, cublasLtMatrixLayout_t d_layout,
                              const cublasLtMatmulAlgo_t* /*algo*/, void* workspace, size_t workspace_bytes,
                              cudaStream_t stream) {
  return call(__func__, [&](Call& call) {
    Matmul matmul(call, handle, description, {a_layout, b_layout, c_layout, d_layout});
    const auto mode = matmul.description.get<cublasPointerMode_t>(CUBLASLT_MATMUL_DESC_POINTER_MODE);
    if (mode > CUBLAS_POINTER_MODE_DEVICE)
      fail("cublasLtMatmul is given a vector for alpha, which Warpglass doesn't take");
    const std::array<const void*, 4> pointers{a, b, c, d};
    Product product = product_of(matmul, pointers);
    product.alpha = alpha;
    product.beta = beta;
    Routine routine(call, {}, Context{stream, mode});
    const PlannedProduct planned = plan(routine, product);
    if (workspace != nullptr)
      routine.add({.name = "the workspace",
                   .pointer = workspace,
                   .element_size = 1,
                   .use = Use::Scratch,
                   .axes = {{workspace_bytes}}});
    if (call.has_nvidia()) {
      routine.task.by_nvidia = [=, multiply = NvidiasMatmul(call, std::move(matmul)),
                                nvidias = routine.nvidias_handle()] {
        return multiply(nvidias(), planned.alpha.for_nvidia(), planned.beta.for_nvidia(), pointers);
      };
    }
    routine.submit_as_it_is(planned.compute);
  });
}

}  // extern "C"

}  // namespace wg::runtime::cublas
