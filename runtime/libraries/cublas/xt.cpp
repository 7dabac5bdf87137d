// cuBLASXt: products of matrices that may be in the host's memory. NVIDIA's spreads tiles over the devices, which
// changes only the time, so ours always computes on the CPU.

#include <cuda_runtime_api.h>

#include "engine/compile/include/cublasXt.h"
#include "runtime/libraries/cublas/product.hpp"

namespace wg::runtime::cublas {
namespace {

cublasStatus_t with_xt(const char* name, cublasXtHandle_t handle, const std::function<void(Call&, XtContext&)>& body) {
  return call(name, [&](Call& call) { body(call, *call.state<State>().xt_handles.at(handle)); });
}

cublasStatus_t xt_gemm(const char* name, cublasXtHandle_t handle, Product product) {
  return with_xt(name, handle, [&](Call& call, const XtContext& context) {
    if (!context.has_devices)
      throw Refusal{CUBLAS_STATUS_NOT_INITIALIZED, "is given a handle that has no devices",
                    "Call cublasXtDeviceSelect first."};
    product.on_host = true;
    Routine routine(call, {name, name}, Context());
    routine.submit_as_it_is(plan(routine, product).compute);
  });
}

}  // namespace

extern "C" {

cublasStatus_t cublasXtCreate(cublasXtHandle_t* handle) {
  return call(__func__, [&](Call& call) {
    out(call, handle) =
        static_cast<cublasXtHandle_t>(call.state<State>().xt_handles.add(std::make_shared<XtContext>()));
  });
}

cublasStatus_t cublasXtDestroy(cublasXtHandle_t handle) {
  return call(__func__, [&](Call& call) { call.state<State>().xt_handles.remove(handle, call.site()); });
}

cublasStatus_t cublasXtDeviceSelect(cublasXtHandle_t handle, int count, int devices[]) {
  int present = 0;
  cudaGetDeviceCount(&present);
  return with_xt(__func__, handle, [&](Call& call, XtContext& context) {
    call.require_host_pointer(devices, "the devices", CUBLAS_STATUS_INVALID_VALUE);
    for (int nth = 0; nth < count; ++nth) {
      if (devices[nth] < 0 || devices[nth] >= present)
        throw Refusal{CUBLAS_STATUS_INVALID_VALUE,
                      fmt::format("is given device {}, but the program has only {}", devices[nth], present)};
    }
    context.has_devices = count > 0;
  });
}

cublasStatus_t cublasXtSetBlockDim(cublasXtHandle_t handle, int size) {
  return with_xt(__func__, handle, [&](Call&, XtContext& context) {
    if (size <= 0) throw Refusal{CUBLAS_STATUS_INVALID_VALUE, "is given a size that is not positive"};
    context.tile_size = size;
  });
}

cublasStatus_t cublasXtGetBlockDim(cublasXtHandle_t handle, int* size) {
  return with_xt(__func__, handle, [&](Call& call, const XtContext& context) { out(call, size) = context.tile_size; });
}

cublasStatus_t cublasXtSetPinningMemMode(cublasXtHandle_t handle, cublasXtPinnedMemMode_t mode) {
  return with_xt(__func__, handle, [&](Call&, XtContext&) { require_choice(mode, CUBLASXT_PINNING_ENABLED, "mode"); });
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define WG_XT_GEMM(X, T)                                                                                             \
  cublasStatus_t cublasXt##X##gemm(cublasXtHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,      \
                                   size_t m, size_t n, size_t k, const T* alpha, const T* a, size_t lda, const T* b, \
                                   size_t ldb, const T* beta, T* c, size_t ldc) {                                    \
    using Size = std::int64_t;                                                                                       \
    return xt_gemm(__func__, handle,                                                                                 \
                   {Size(m),                                                                                         \
                    Size(n),                                                                                         \
                    Size(k),                                                                                         \
                    alpha,                                                                                           \
                    beta,                                                                                            \
                    kTypeOf<T>,                                                                                      \
                    {a, kTypeOf<T>, Size(lda), transa},                                                              \
                    {b, kTypeOf<T>, Size(ldb), transb},                                                              \
                    {c, kTypeOf<T>, Size(ldc)}});                                                                    \
  }
// NOLINTEND(bugprone-macro-parentheses)

WARPGLASS_BLAS_ALL(WG_XT_GEMM)

}  // extern "C"

}  // namespace wg::runtime::cublas
