// Copies of vectors and matrices between the host and the device.

#include "runtime/libraries/cublas/context.hpp"

namespace wg::runtime::cublas {
namespace {

constexpr bool kSet = true;
constexpr bool kGet = false;

/// A vector is a matrix of one row.
cublasStatus_t transfer(const char* name, bool to_device, int rows, int columns, int size, const void* from,
                        int from_leading, void* to, int to_leading, std::optional<const void*> stream = {}) {
  return call(name, [&](Call& call) {
    require_size(rows, "rows");
    require_size(columns, "the number of elements or columns");
    if (size <= 0 || from_leading <= 0 || to_leading <= 0) {
      throw Refusal{CUBLAS_STATUS_INVALID_VALUE,
                    "is given an element size, an increment or a leading dimension that is not positive",
                    "For a vector with no gaps, both increments are 1."};
    }
    const auto bytes = [&](int elements) { return static_cast<std::uint64_t>(elements) * size; };
    call.copy(
        {to, bytes(to_leading), from, bytes(from_leading), bytes(rows), static_cast<std::uint64_t>(columns), to_device},
        stream, CUBLAS_STATUS_MAPPING_ERROR);
  });
}

}  // namespace

#define WG_TRANSFERS(WAY)                                                                                            \
  cublasStatus_t cublas##WAY##Vector(int n, int size, const void* x, int incx, void* y, int incy) {                  \
    return transfer(__func__, k##WAY, 1, n, size, x, incx, y, incy);                                                 \
  }                                                                                                                  \
  cublasStatus_t cublas##WAY##VectorAsync(int n, int size, const void* x, int incx, void* y, int incy,               \
                                          cudaStream_t stream) {                                                     \
    return transfer(__func__, k##WAY, 1, n, size, x, incx, y, incy, stream);                                         \
  }                                                                                                                  \
  cublasStatus_t cublas##WAY##Matrix(int rows, int columns, int size, const void* a, int lda, void* b, int ldb) {    \
    return transfer(__func__, k##WAY, rows, columns, size, a, lda, b, ldb);                                          \
  }                                                                                                                  \
  cublasStatus_t cublas##WAY##MatrixAsync(int rows, int columns, int size, const void* a, int lda, void* b, int ldb, \
                                          cudaStream_t stream) {                                                     \
    return transfer(__func__, k##WAY, rows, columns, size, a, lda, b, ldb, stream);                                  \
  }

extern "C" {
WG_TRANSFERS(Set)
WG_TRANSFERS(Get)
}

}  // namespace wg::runtime::cublas
