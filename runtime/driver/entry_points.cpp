// The calls by which a program finds the driver's functions, and the names of its errors.

#include <algorithm>
#include <array>
#include <string_view>

#include "runtime/driver/calls.hpp"
#include "runtime/driver/functions.hpp"

namespace wg::runtime::driver {
namespace {

struct ErrorWords {
  CUresult code;
  const char* words;
};

constexpr std::array kErrorNames{
    ErrorWords{CUDA_SUCCESS, "CUDA_SUCCESS"},
#define WG_ERROR(code) ErrorWords{code, #code},
#include <driver_errors.inc>
#undef WG_ERROR
};

/// NVIDIA's, where the runtime API has none or another.
constexpr std::array kErrorTexts{
    ErrorWords{CUDA_ERROR_DEINITIALIZED, "driver shutting down"},
    ErrorWords{CUDA_ERROR_INVALID_IMAGE, "device kernel image is invalid"},
    ErrorWords{CUDA_ERROR_INVALID_CONTEXT, "invalid device context"},
    ErrorWords{CUDA_ERROR_INVALID_PTX, "a PTX JIT compilation failed"},
    ErrorWords{CUDA_ERROR_FILE_NOT_FOUND, "file not found"},
    ErrorWords{CUDA_ERROR_NOT_FOUND, "named symbol not found"},
    ErrorWords{CUDA_ERROR_CONTEXT_IS_DESTROYED, "context is destroyed"},
};

const char* words_for(std::span<const ErrorWords> rows, CUresult code) {
  const auto row = std::ranges::find(rows, code, &ErrorWords::code);
  return row != rows.end() ? row->words : nullptr;
}

CUdriverProcAddressQueryResult find_function(Runtime& runtime, const char* name, void** result, int version,
                                             std::uint64_t flags) {
  require(name != nullptr, "is given a null pointer for the name");
  if (flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM) runtime.per_thread_streams = true;
  out(result) = nullptr;
  auto found = CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
  for (const DriverFunction& function : all_functions()) {
    if (std::string_view(function.name) != name) continue;
    if (function.since <= version) *result = reinterpret_cast<void*>(function.address);
    found = *result != nullptr ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT;
  }
  return found;
}

}  // namespace

extern "C" {

CUresult cuGetErrorName(CUresult code, const char** name) {
  give(name, words_for(kErrorNames, code));
  return name != nullptr && *name != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult code, const char** text) {
  if (cuGetErrorName(code, text) != CUDA_SUCCESS) return CUDA_ERROR_INVALID_VALUE;
  const auto twin = static_cast<cudaError_t>(code);
  if (const char* own = words_for(kErrorTexts, code)) {
    *text = own;
  } else if (std::string_view(cudaGetErrorName(twin)).starts_with("cuda")) {
    *text = cudaGetErrorString(twin);
  }
  return CUDA_SUCCESS;
}

CUresult cuGetProcAddress(const char* name, void** function, int version, cuuint64_t flags,
                          CUdriverProcAddressQueryResult* found) {
  // NVIDIA's own libraries ask for every function as they load, which is no use of CUDA yet.
  if (name == nullptr || function == nullptr) return CUDA_ERROR_INVALID_VALUE;
  cudart::registration(__func__,
                       [&](Runtime& runtime) { give(found, find_function(runtime, name, function, version, flags)); });
  return CUDA_SUCCESS;
}

/// The way into the driver's private functions. NVIDIA's own libraries try it, and some do without.
CUresult cuGetExportTable(const void** table, const CUuuid* /*which*/) {
  give(table, nullptr);
  return CUDA_ERROR_NOT_SUPPORTED;
}

cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned version,
                                             unsigned long long flags, cudaDriverEntryPointQueryResult* found) {
  return cudart::query(__func__, [&](Runtime& runtime) {
    give(found, static_cast<cudaDriverEntryPointQueryResult>(
                    find_function(runtime, name, function, static_cast<int>(version), flags)));
  });
}

cudaError_t cudaGetDriverEntryPoint(const char* name, void** function, unsigned long long flags,
                                    cudaDriverEntryPointQueryResult* found) {
  return cudaGetDriverEntryPointByVersion(name, function, CUDA_VERSION, flags, found);
}

}  // extern "C"

}  // namespace wg::runtime::driver
