// Handles, their settings, and the names of statuses.

#include "runtime/libraries/cublas/context.hpp"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <array>

namespace wg::runtime::cublas {
namespace {

struct StatusWords {
  int status;
  const char* name;
  const char* meaning;  ///< Programs print it, so it is word for word what the library answers.
};

constexpr auto kStatuses = std::to_array<StatusWords>({
    {CUBLAS_STATUS_SUCCESS, "CUBLAS_STATUS_SUCCESS", "success"},
    {CUBLAS_STATUS_NOT_INITIALIZED, "CUBLAS_STATUS_NOT_INITIALIZED", "the library was not initialized"},
    {CUBLAS_STATUS_ALLOC_FAILED, "CUBLAS_STATUS_ALLOC_FAILED", "the resource allocation failed"},
    {CUBLAS_STATUS_INVALID_VALUE, "CUBLAS_STATUS_INVALID_VALUE",
     "an unsupported value or parameter was passed to the function"},
    {CUBLAS_STATUS_ARCH_MISMATCH, "CUBLAS_STATUS_ARCH_MISMATCH",
     "the function requires an architectural feature absent from the device"},
    {CUBLAS_STATUS_MAPPING_ERROR, "CUBLAS_STATUS_MAPPING_ERROR", "an access to GPU memory space failed"},
    {CUBLAS_STATUS_EXECUTION_FAILED, "CUBLAS_STATUS_EXECUTION_FAILED", "the function failed to launch on the GPU"},
    {CUBLAS_STATUS_INTERNAL_ERROR, "CUBLAS_STATUS_INTERNAL_ERROR", "an internal operation failed"},
    {CUBLAS_STATUS_NOT_SUPPORTED, "CUBLAS_STATUS_NOT_SUPPORTED", "the requested functionality is not supported"},
    {CUBLAS_STATUS_LICENSE_ERROR, "CUBLAS_STATUS_LICENSE_ERROR", "the license check failed"},
});

constexpr library::Library kLibrary{"libcublas.so.13", name_status, CUBLAS_STATUS_NOT_INITIALIZED,
                                    CUBLAS_STATUS_EXECUTION_FAILED, "libcublasLt.so.13"};

StatusWords words_of(int status) {
  const auto* found = std::ranges::find(kStatuses, status, &StatusWords::status);
  return found != kStatuses.end() ? *found : StatusWords{-1, "unrecognized status", "unrecognized status"};
}

template <class Value>
cublasStatus_t get(const char* name, cublasHandle_t handle, Value Context::* setting, Value* value) {
  return call(name, [&](Call& call) { out(call, value) = context_of(call, handle).*setting; });
}

template <class Mode>
cublasStatus_t choose(const char* name, cublasHandle_t handle, Mode Context::* setting, Mode mode, Mode highest) {
  return call(name, [&](Call& call) {
    Context& context = context_of(call, handle);
    require_choice(mode, highest, "mode");
    context.*setting = mode;
  });
}

}  // namespace

const char* name_status(Status status) {
  const StatusWords words = words_of(static_cast<int>(status));
  return words.status >= 0 ? words.name : cudaGetErrorName(static_cast<cudaError_t>(status));
}

cublasStatus_t call(const char* name, const std::function<void(Call&)>& body) {
  return static_cast<cublasStatus_t>(library::call(kLibrary, name, body));
}

void require_choice(int value, int highest, const char* name) {
  if (value >= 0 && value <= highest) return;
  throw Refusal{CUBLAS_STATUS_INVALID_VALUE,
                fmt::format("is given {} for {}, which is none of its constants", value, name),
                value == 'N' || value == 'T' ? "Write CUBLAS_OP_N or CUBLAS_OP_T, not a letter." : ""};
}

void require_size(std::int64_t size, const char* name) {
  if (size < 0)
    throw Refusal{CUBLAS_STATUS_INVALID_VALUE, fmt::format("is given {} = {}, which is negative", name, size)};
}

extern "C" {

cublasStatus_t cublasCreate_v2(cublasHandle_t* handle) {
  return call("cublasCreate", [&](Call& call) {
    out(call, handle) = static_cast<cublasHandle_t>(call.state<State>().handles.add(std::make_shared<Context>()));
  });
}

cublasStatus_t cublasDestroy_v2(cublasHandle_t handle) {
  return call("cublasDestroy", [&](Call& call) {
    call.state<State>().handles.remove(handle, call.site());
    call.wait_for_device();
  });
}

cublasStatus_t cublasGetVersion_v2(cublasHandle_t /*handle*/, int* version) {
  return call("cublasGetVersion", [&](Call& call) { out(call, version) = CUBLAS_VERSION; });
}

cublasStatus_t cublasGetProperty(libraryPropertyType type, int* value) {
  return call(__func__, [&](Call& call) {
    require_choice(type, PATCH_LEVEL, "type");
    out(call, value) = std::array{CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH}[type];
  });
}

cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream) {
  return call("cublasSetStream", [&](Call& call) { context_of(call, handle).stream = stream; });
}

cublasStatus_t cublasGetStream_v2(cublasHandle_t handle, cudaStream_t* stream) {
  return get("cublasGetStream", handle, &Context::stream, stream);
}

cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void* /*workspace*/, size_t /*bytes*/) {
  return call("cublasSetWorkspace", [&](Call& call) { context_of(call, handle); });
}

cublasStatus_t cublasSetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t mode) {
  return choose("cublasSetPointerMode", handle, &Context::pointer_mode, mode, CUBLAS_POINTER_MODE_DEVICE);
}

cublasStatus_t cublasGetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t* mode) {
  return get("cublasGetPointerMode", handle, &Context::pointer_mode, mode);
}

cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode) {
  return choose(__func__, handle, &Context::atomics, mode, CUBLAS_ATOMICS_ALLOWED);
}

cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t* mode) {
  return get(__func__, handle, &Context::atomics, mode);
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  return call(__func__, [&](Call& call) {
    Context& context = context_of(call, handle);
    require_choice(mode & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION, CUBLAS_FP32_EMULATED_BF16X9_MATH, "mode");
    context.math = mode;
  });
}

cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode) {
  return get(__func__, handle, &Context::math, mode);
}

const char* cublasGetStatusName(cublasStatus_t status) { return words_of(status).name; }

const char* cublasGetStatusString(cublasStatus_t status) { return words_of(status).meaning; }

}  // extern "C"

}  // namespace wg::runtime::cublas
