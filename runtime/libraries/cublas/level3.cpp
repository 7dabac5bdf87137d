// Routines on matrices, other than the general product.

#include <complex>

#include "runtime/libraries/cublas/routine.hpp"

namespace wg::runtime::cublas {
namespace {

template <class T>
void symm(Routine& routine, cublasSideMode_t side, cublasFillMode_t uplo, int m, int n, const T* alpha, const T* a,
          int lda, const T* b, int ldb, const T* beta, T* c, int ldc) {
  const CBLAS_SIDE from_side = to_cblas(side);
  const CBLAS_UPLO half = to_cblas(uplo);
  require_size(m, "m");
  require_size(n, "n");
  const int k = side == CUBLAS_SIDE_LEFT ? m : n;
  const Scalar factor = routine.scalar("alpha", alpha);
  const Scalar kept = routine.scalar("beta", beta);
  const Array symmetric = routine.matrix<T>({"A", a, k, k, lda, triangle_of(uplo)}, Use::Reads);
  const Array from = routine.matrix<T>({"B", b, m, n, ldb}, Use::Reads);
  const Array to = routine.matrix<T>({"C", c, m, n, ldc}, kept.use_of_sum());
  routine.set_sizes<T>({m, n, k});
  routine.submit(
      [=](const Arrays& at) {
        WG_CBLAS(T, symm)(CblasColMajor, from_side, half, m, n, factor.as<T>(at), symmetric.in(at), lda, from.in(at),
                          ldb, kept.as<T>(at), to.in(at), ldc);
      },
      side, uplo, m, n, factor, a, lda, b, ldb, kept, c, ldc);
}

template <class T>
void syrk(Routine& routine, cublasFillMode_t uplo, cublasOperation_t trans, int n, int k, const T* alpha, const T* a,
          int lda, const T* beta, T* c, int ldc) {
  const CBLAS_UPLO half = to_cblas(uplo);
  const CBLAS_TRANSPOSE operation = to_cblas(trans) == CblasNoTrans ? CblasNoTrans : CblasTrans;
  require_size(n, "n");
  require_size(k, "k");
  const Scalar factor = routine.scalar("alpha", alpha);
  const Scalar kept = routine.scalar("beta", beta);
  const Array from = routine.matrix<T>(Matrix::before(trans, {"A", a, n, k, lda}), Use::Reads);
  const Array to = routine.matrix<T>({"C", c, n, n, ldc, triangle_of(uplo)}, kept.use_of_sum());
  routine.set_sizes<T>({n, n, k});
  routine.submit(
      [=](const Arrays& at) {
        WG_CBLAS(T, syrk)(CblasColMajor, half, operation, n, k, factor.as<T>(at), from.in(at), lda, kept.as<T>(at),
                          to.in(at), ldc);
      },
      uplo, trans, n, k, factor, a, lda, kept, c, ldc);
}

/// trsm solves in place. trmm multiplies, and `result` is then its C and ldc.
template <class T, class Apply, class... Result>
void triangle_on_matrix(Routine& routine, Apply apply, cublasSideMode_t side, cublasFillMode_t uplo,
                        cublasOperation_t trans, cublasDiagType_t diag, int m, int n, const T* alpha, const T* a,
                        int lda, const T* b, int ldb, Result... result) {
  const CBLAS_SIDE from_side = to_cblas(side);
  const CBLAS_UPLO half = to_cblas(uplo);
  const CBLAS_TRANSPOSE operation = to_cblas(trans);
  const CBLAS_DIAG diagonal = to_cblas(diag);
  require_size(m, "m");
  require_size(n, "n");
  constexpr bool kInPlace = sizeof...(result) == 0;
  const std::tuple arguments(result..., b, ldb);
  const int ldc = std::get<1>(arguments);
  const int k = side == CUBLAS_SIDE_LEFT ? m : n;
  const Scalar factor = routine.scalar("alpha", alpha);
  const Array triangle = routine.matrix<T>({"A", a, k, k, lda, triangle_of(uplo, diag)}, Use::Reads);
  const Array from = routine.matrix<T>({"B", b, m, n, ldb}, kInPlace ? Use::Updates : Use::Reads);
  const Array to = kInPlace ? from : routine.matrix<T>({"C", std::get<0>(arguments), m, n, ldc}, Use::Writes);
  routine.set_sizes<T>({m, n, k});
  routine.submit(
      [=](const Arrays& at) {
        for (std::int64_t column = 0; column < n && !kInPlace; ++column)
          std::copy_n(from.in(at) + column * ldb, m, to.in(at) + column * ldc);
        apply(CblasColMajor, from_side, half, operation, diagonal, m, n, factor.as<T>(at), triangle.in(at), lda,
              to.in(at), ldc);
      },
      side, uplo, trans, diag, m, n, factor, a, lda, b, ldb, result...);
}

/// One of the two terms of geam. With a factor of 0 its matrix is not read, and may be null.
template <class T>
class Term {
 public:
  using Number = std::conditional_t<std::is_floating_point_v<T>, T,
                                    std::complex<std::conditional_t<sizeof(T) == 8, float, double>>>;

  Term(Routine& routine, const char* factor_name, const T* factor, cublasOperation_t operation, const Matrix& after)
      : factor_(routine.scalar(factor_name, factor)), operation_(operation), leading_(after.leading) {
    Operand operand = Matrix::before(operation, after).operand(sizeof(T), Use::Reads);
    if (factor_.use_of_sum() != Use::Writes) matrix_ = {routine.add(std::move(operand))};
  }

  const Scalar& factor() const { return factor_; }

  Number at(const Arrays& arrays, std::int64_t row, std::int64_t column) const {
    if (!matrix_) return 0;
    if (operation_ != CUBLAS_OP_N) std::swap(row, column);
    Number element = matrix_->in(arrays)[row + column * leading_];
    if constexpr (!std::is_floating_point_v<T>) element = operation_ == CUBLAS_OP_C ? std::conj(element) : element;
    return *static_cast<const Number*>(factor_.in(arrays)) * element;
  }

 private:
  Scalar factor_;
  cublasOperation_t operation_;
  std::int64_t leading_;
  std::optional<Array<Number>> matrix_;
};

/// The sum of two matrices, which BLAS lacks.
template <class T>
void geam(Routine& routine, cublasOperation_t transa, cublasOperation_t transb, int m, int n, const T* alpha,
          const T* a, int lda, const T* beta, const T* b, int ldb, T* c, int ldc) {
  to_cblas(transa, "transa");
  to_cblas(transb, "transb");
  require_size(m, "m");
  require_size(n, "n");
  if ((c == a && (transa != CUBLAS_OP_N || ldc != lda)) || (c == b && (transb != CUBLAS_OP_N || ldc != ldb)))
    throw Refusal{CUBLAS_STATUS_INVALID_VALUE, "cannot transpose a matrix in place",
                  "Give the result a matrix of its own."};
  const Term first(routine, "alpha", alpha, transa, {"A", a, m, n, lda});
  const Term second(routine, "beta", beta, transb, {"B", b, m, n, ldb});
  const Array sum = routine.matrix<typename Term<T>::Number>({"C", c, m, n, ldc}, Use::Writes);
  routine.set_sizes<T>({m, n});
  routine.submit(
      [=](const Arrays& at) {
        for (std::int64_t column = 0; column < n; ++column) {
          for (std::int64_t row = 0; row < m; ++row)
            sum.in(at)[row + column * ldc] = first.at(at, row, column) + second.at(at, row, column);
        }
      },
      transa, transb, m, n, first.factor(), a, lda, second.factor(), b, ldb, c, ldc);
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define WG_TRIANGLE_PARAMETERS(T)                                                                             \
  cublasSideMode_t side, cublasFillMode_t uplo, cublasOperation_t trans, cublasDiagType_t diag, int m, int n, \
      const T *alpha, const T *a, int lda
#define WG_LEVEL3(X, T)                                                                                               \
  WG_ROUTINE(X##symm, symm,                                                                                           \
             (cublasSideMode_t side, cublasFillMode_t uplo, int m, int n, const T* alpha, const T* a, int lda,        \
              const T* b, int ldb, const T* beta, T* c, int ldc),                                                     \
             side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc)                                                   \
  WG_ROUTINE(X##syrk, syrk,                                                                                           \
             (cublasFillMode_t uplo, cublasOperation_t trans, int n, int k, const T* alpha, const T* a, int lda,      \
              const T* beta, T* c, int ldc),                                                                          \
             uplo, trans, n, k, alpha, a, lda, beta, c, ldc)                                                          \
  WG_ROUTINE(X##trsm, triangle_on_matrix, (WG_TRIANGLE_PARAMETERS(T), T * b, int ldb), WG_CBLAS(T, trsm), side, uplo, \
             trans, diag, m, n, alpha, a, lda, b, ldb)                                                                \
  WG_ROUTINE(X##trmm, triangle_on_matrix, (WG_TRIANGLE_PARAMETERS(T), const T* b, int ldb, T* c, int ldc),            \
             WG_CBLAS(T, trmm), side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb, c, ldc)                         \
  WG_NEWER_ROUTINE(X##geam, geam,                                                                                     \
                   (cublasOperation_t transa, cublasOperation_t transb, int m, int n, const T* alpha, const T* a,     \
                    int lda, const T* beta, const T* b, int ldb, T* c, int ldc),                                      \
                   transa, transb, m, n, alpha, a, lda, beta, b, ldb, c, ldc)
// NOLINTEND(bugprone-macro-parentheses)

WARPGLASS_BLAS_ALL(WG_LEVEL3)

}  // namespace wg::runtime::cublas
