// Routines on vectors. They do nothing for a size that is not positive.

#include "runtime/libraries/cublas/routine.hpp"

namespace wg::runtime::cublas {
namespace {

template <class T>
void axpy(Routine& routine, int n, const T* alpha, const T* x, int incx, T* y, int incy) {
  const Scalar factor = routine.scalar("alpha", alpha);
  const Array from = routine.vector("x", x, n, incx, Use::Reads);
  const Array to = routine.vector("y", y, n, incy, Use::Updates);
  routine.set_sizes<T>({n});
  routine.submit([=](const Arrays& at) { WG_CBLAS(T, axpy)(n, factor.as<T>(at), from.in(at), incx, to.in(at), incy); },
                 n, factor, x, incx, y, incy);
}

template <class Factor, class T, class Scale>
void scal(Routine& routine, Scale scale, int n, const Factor* alpha, T* x, int incx) {
  const Scalar factor = routine.scalar("alpha", alpha);
  const Array vector = routine.vector("x", x, incx > 0 ? n : 0, incx, Use::Updates);
  routine.set_sizes<T>({n});
  routine.submit([=](const Arrays& at) { scale(n, factor.as<Factor>(at), vector.in(at), incx); }, n, factor, x, incx);
}

template <class T>
void copy(Routine& routine, int n, const T* x, int incx, T* y, int incy) {
  const Array from = routine.vector("x", x, n, incx, Use::Reads);
  const Array to = routine.vector("y", y, n, incy, Use::Writes);
  routine.set_sizes<T>({n});
  routine.submit([=](const Arrays& at) { WG_CBLAS(T, copy)(n, from.in(at), incx, to.in(at), incy); }, n, x, incx, y,
                 incy);
}

template <class T>
void swap(Routine& routine, int n, T* x, int incx, T* y, int incy) {
  const Array one = routine.vector("x", x, n, incx, Use::MayUpdate);
  const Array other = routine.vector("y", y, n, incy, Use::MayUpdate);
  routine.set_sizes<T>({n});
  routine.submit([=](const Arrays& at) { WG_CBLAS(T, swap)(n, one.in(at), incx, other.in(at), incy); }, n, x, incx, y,
                 incy);
}

template <class T>
void rot(Routine& routine, int n, T* x, int incx, T* y, int incy, const T* c, const T* s) {
  const Scalar cosine = routine.scalar("c", c);
  const Scalar sine = routine.scalar("s", s);
  const Array one = routine.vector("x", x, n, incx, Use::Updates);
  const Array other = routine.vector("y", y, n, incy, Use::Updates);
  routine.set_sizes<T>({n});
  routine.submit(
      [=](const Arrays& at) {
        WG_REAL_CBLAS(T, rot)(n, one.in(at), incx, other.in(at), incy, cosine.as<T>(at), sine.as<T>(at));
      },
      n, x, incx, y, incy, cosine, sine);
}

// CBLAS returns a real product, and stores a complex one.
void dot_Sdot(int n, const float* x, int incx, const float* y, int incy, float* sum) {
  *sum = cblas_sdot(n, x, incx, y, incy);
}
void dot_Ddot(int n, const double* x, int incx, const double* y, int incy, double* sum) {
  *sum = cblas_ddot(n, x, incx, y, incy);
}
constexpr auto dot_Cdotu = cblas_cdotu_sub;
constexpr auto dot_Cdotc = cblas_cdotc_sub;
constexpr auto dot_Zdotu = cblas_zdotu_sub;
constexpr auto dot_Zdotc = cblas_zdotc_sub;

template <class T, class Multiply>
void dot(Routine& routine, Multiply multiply, int n, const T* x, int incx, const T* y, int incy, T* result) {
  const Array one = routine.vector("x", x, n, incx, Use::Reads);
  const Array other = routine.vector("y", y, n, incy, Use::Reads);
  const Result sum = routine.result(result);
  routine.set_sizes<T>({n});
  routine.submit([=](const Arrays& at) { multiply(n, one.in(at), incx, other.in(at), incy, &sum.in(at)); }, n, x, incx,
                 y, incy, result);
}

/// A norm, or the index of an extreme, which counts from 1. Both are 0 for an empty vector.
template <class T, class Value, class Measure>
void measure(Routine& routine, Measure take, int n, const T* x, int incx, Value* result) {
  const bool is_empty = n <= 0 || incx <= 0;
  const Array vector = routine.vector("x", x, is_empty ? 0 : n, incx, Use::Reads);
  const Result value = routine.result(result);
  routine.set_sizes<T>({n});
  routine.submit(
      [=](const Arrays& at) { value.in(at) = is_empty ? 0 : take(n, vector.in(at), incx) + std::is_integral_v<Value>; },
      n, x, incx, result);
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define WG_LEVEL1(X, T)                                                                                                \
  WG_ROUTINE(X##axpy, axpy, (int n, const T* alpha, const T* x, int incx, T* y, int incy), n, alpha, x, incx, y, incy) \
  WG_ROUTINE(X##scal, scal, (int n, const T* alpha, T* x, int incx), WG_CBLAS(T, scal), n, alpha, x, incx)             \
  WG_ROUTINE(X##copy, copy, (int n, const T* x, int incx, T* y, int incy), n, x, incx, y, incy)                        \
  WG_ROUTINE(X##swap, swap, (int n, T* x, int incx, T* y, int incy), n, x, incx, y, incy)
#define WG_ROT(X, T) \
  WG_ROUTINE(X##rot, rot, (int n, T* x, int incx, T* y, int incy, const T* c, const T* s), n, x, incx, y, incy, c, s)
#define WG_DOT(NAME, T)                                                                                            \
  WG_ROUTINE(NAME, dot, (int n, const T* x, int incx, const T* y, int incy, T* result), dot_##NAME, n, x, incx, y, \
             incy, result)
#define WG_MEASURE(NAME, T, VALUE, FUNCTION) \
  WG_ROUTINE(NAME, measure, (int n, const T* x, int incx, VALUE* result), FUNCTION, n, x, incx, result)
#define WG_MEASURES(X, I_, T, REAL)                                                                 \
  WG_MEASURE(X##nrm2, T, REAL, (for_type<T>(cblas_snrm2, cblas_dnrm2, cblas_scnrm2, cblas_dznrm2))) \
  WG_MEASURE(X##asum, T, REAL, (for_type<T>(cblas_sasum, cblas_dasum, cblas_scasum, cblas_dzasum))) \
  WG_MEASURE(I##I_##amax, T, int, cblas_i##I_##amax)                                                \
  WG_MEASURE(I##I_##amin, T, int, cblas_i##I_##amin)
// NOLINTEND(bugprone-macro-parentheses)

WARPGLASS_BLAS_ALL(WG_LEVEL1)
WARPGLASS_BLAS_REAL(WG_ROT)
WARPGLASS_BLAS_DOTS(WG_DOT)
WARPGLASS_BLAS_MEASURES(WG_MEASURES)
WG_ROUTINE(Csscal, scal, (int n, const float* alpha, cuComplex* x, int incx), cblas_csscal, n, alpha, x, incx)
WG_ROUTINE(Zdscal, scal, (int n, const double* alpha, cuDoubleComplex* x, int incx), cblas_zdscal, n, alpha, x, incx)

}  // namespace wg::runtime::cublas
