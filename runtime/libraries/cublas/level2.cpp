// Routines on a matrix and vectors.

#include "runtime/libraries/cublas/routine.hpp"

namespace wg::runtime::cublas {
namespace {

/// Unlike those of level 1, these refuse an increment of 0.
template <class T>
Array<T> stepped(Routine& routine, const char* name, const T* pointer, int n, int increment, Use use) {
  if (increment == 0)
    throw Refusal{CUBLAS_STATUS_INVALID_VALUE, fmt::format("is given inc{} = 0", name),
                  "For a vector with no gaps, it is 1."};
  return routine.vector(name, pointer, n, increment, use);
}

template <class T>
void gemv(Routine& routine, cublasOperation_t trans, int m, int n, const T* alpha, const T* a, int lda, const T* x,
          int incx, const T* beta, T* y, int incy) {
  const CBLAS_TRANSPOSE operation = to_cblas(trans);
  require_size(m, "m");
  require_size(n, "n");
  const Scalar factor = routine.scalar("alpha", alpha);
  const Scalar kept = routine.scalar("beta", beta);
  const Array matrix = routine.matrix<T>({"A", a, m, n, lda}, Use::Reads);
  const Array from = stepped(routine, "x", x, trans == CUBLAS_OP_N ? n : m, incx, Use::Reads);
  const Array to = stepped(routine, "y", y, trans == CUBLAS_OP_N ? m : n, incy, kept.use_of_sum());
  if (m == 0 || n == 0) return;
  routine.set_sizes<T>({m, n});
  routine.submit(
      [=](const Arrays& at) {
        WG_CBLAS(T, gemv)(CblasColMajor, operation, m, n, factor.as<T>(at), matrix.in(at), lda, from.in(at), incx,
                          kept.as<T>(at), to.in(at), incy);
      },
      trans, m, n, factor, a, lda, x, incx, kept, y, incy);
}

template <class T>
void symv(Routine& routine, cublasFillMode_t uplo, int n, const T* alpha, const T* a, int lda, const T* x, int incx,
          const T* beta, T* y, int incy) {
  const CBLAS_UPLO half = to_cblas(uplo);
  require_size(n, "n");
  const Scalar factor = routine.scalar("alpha", alpha);
  const Scalar kept = routine.scalar("beta", beta);
  const Array matrix = routine.matrix<T>({"A", a, n, n, lda, triangle_of(uplo)}, Use::Reads);
  const Array from = stepped(routine, "x", x, n, incx, Use::Reads);
  const Array to = stepped(routine, "y", y, n, incy, kept.use_of_sum());
  routine.set_sizes<T>({n, n});
  routine.submit(
      [=](const Arrays& at) {
        WG_REAL_CBLAS(T, symv)(CblasColMajor, half, n, factor.as<T>(at), matrix.in(at), lda, from.in(at), incx,
                               kept.as<T>(at), to.in(at), incy);
      },
      uplo, n, factor, a, lda, x, incx, kept, y, incy);
}

/// trmv multiplies by the triangle, and trsv solves.
template <class T, class Apply>
void triangle_on_vector(Routine& routine, Apply apply, cublasFillMode_t uplo, cublasOperation_t trans,
                        cublasDiagType_t diag, int n, const T* a, int lda, T* x, int incx) {
  const CBLAS_UPLO half = to_cblas(uplo);
  const CBLAS_TRANSPOSE operation = to_cblas(trans);
  const CBLAS_DIAG diagonal = to_cblas(diag);
  require_size(n, "n");
  const Array matrix = routine.matrix<T>({"A", a, n, n, lda, triangle_of(uplo, diag)}, Use::Reads);
  const Array vector = stepped(routine, "x", x, n, incx, Use::Updates);
  routine.set_sizes<T>({n, n});
  routine.submit(
      [=](const Arrays& at) {
        apply(CblasColMajor, half, operation, diagonal, n, matrix.in(at), lda, vector.in(at), incx);
      },
      uplo, trans, diag, n, a, lda, x, incx);
}

template <class T>
void ger(Routine& routine, int m, int n, const T* alpha, const T* x, int incx, const T* y, int incy, T* a, int lda) {
  require_size(m, "m");
  require_size(n, "n");
  const Scalar factor = routine.scalar("alpha", alpha);
  const Array column = stepped(routine, "x", x, m, incx, Use::Reads);
  const Array row = stepped(routine, "y", y, n, incy, Use::Reads);
  const Array matrix = routine.matrix<T>({"A", a, m, n, lda}, Use::Updates);
  routine.set_sizes<T>({m, n});
  routine.submit(
      [=](const Arrays& at) {
        WG_REAL_CBLAS(T, ger)(CblasColMajor, m, n, factor.as<T>(at), column.in(at), incx, row.in(at), incy,
                              matrix.in(at), lda);
      },
      m, n, factor, x, incx, y, incy, a, lda);
}

template <class T>
void syr(Routine& routine, cublasFillMode_t uplo, int n, const T* alpha, const T* x, int incx, T* a, int lda) {
  const CBLAS_UPLO half = to_cblas(uplo);
  require_size(n, "n");
  const Scalar factor = routine.scalar("alpha", alpha);
  const Array vector = stepped(routine, "x", x, n, incx, Use::Reads);
  const Array matrix = routine.matrix<T>({"A", a, n, n, lda, triangle_of(uplo)}, Use::Updates);
  routine.set_sizes<T>({n, n});
  routine.submit(
      [=](const Arrays& at) {
        WG_REAL_CBLAS(T, syr)(CblasColMajor, half, n, factor.as<T>(at), vector.in(at), incx, matrix.in(at), lda);
      },
      uplo, n, factor, x, incx, a, lda);
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define WG_TRIANGLE_ON_VECTOR(X, T, NAME)                                                                              \
  WG_ROUTINE(X##NAME, triangle_on_vector,                                                                              \
             (cublasFillMode_t uplo, cublasOperation_t trans, cublasDiagType_t diag, int n, const T* a, int lda, T* x, \
              int incx),                                                                                               \
             WG_CBLAS(T, NAME), uplo, trans, diag, n, a, lda, x, incx)
#define WG_LEVEL2(X, T)                                                                                         \
  WG_ROUTINE(X##gemv, gemv,                                                                                     \
             (cublasOperation_t trans, int m, int n, const T* alpha, const T* a, int lda, const T* x, int incx, \
              const T* beta, T* y, int incy),                                                                   \
             trans, m, n, alpha, a, lda, x, incx, beta, y, incy)                                                \
  WG_TRIANGLE_ON_VECTOR(X, T, trmv)                                                                             \
  WG_TRIANGLE_ON_VECTOR(X, T, trsv)
#define WG_REAL_LEVEL2(X, T)                                                                                          \
  WG_ROUTINE(X##symv, symv,                                                                                           \
             (cublasFillMode_t uplo, int n, const T* alpha, const T* a, int lda, const T* x, int incx, const T* beta, \
              T* y, int incy),                                                                                        \
             uplo, n, alpha, a, lda, x, incx, beta, y, incy)                                                          \
  WG_ROUTINE(X##ger, ger, (int m, int n, const T* alpha, const T* x, int incx, const T* y, int incy, T* a, int lda),  \
             m, n, alpha, x, incx, y, incy, a, lda)                                                                   \
  WG_ROUTINE(X##syr, syr, (cublasFillMode_t uplo, int n, const T* alpha, const T* x, int incx, T* a, int lda), uplo,  \
             n, alpha, x, incx, a, lda)
// NOLINTEND(bugprone-macro-parentheses)

WARPGLASS_BLAS_ALL(WG_LEVEL2)
WARPGLASS_BLAS_REAL(WG_REAL_LEVEL2)

}  // namespace wg::runtime::cublas
