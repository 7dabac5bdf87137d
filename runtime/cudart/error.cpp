#include <algorithm>
#include <array>

#include "engine/base/error.hpp"
#include "runtime/cudart/calls.hpp"

namespace wg::runtime::cudart {
namespace {

struct ErrorRow {
  cudaError_t code;
  const char* name;
  const char* text;  ///< NVIDIA's, since programs print it and graders compare.
};

#define WG_ERROR(code, text) \
  ErrorRow { code, #code, text }
constexpr std::array kErrors{
    WG_ERROR(cudaSuccess, "no error"),
    WG_ERROR(cudaErrorInvalidValue, "invalid argument"),
    WG_ERROR(cudaErrorMemoryAllocation, "out of memory"),
    WG_ERROR(cudaErrorInitializationError, "initialization error"),
    WG_ERROR(cudaErrorInvalidConfiguration, "invalid configuration argument"),
    WG_ERROR(cudaErrorInvalidPitchValue, "invalid pitch argument"),
    WG_ERROR(cudaErrorInvalidSymbol, "invalid device symbol"),
    WG_ERROR(cudaErrorInvalidDevicePointer, "invalid device pointer"),
    WG_ERROR(cudaErrorInvalidChannelDescriptor, "invalid channel descriptor"),
    WG_ERROR(cudaErrorInvalidMemcpyDirection, "invalid copy direction for memcpy"),
    WG_ERROR(cudaErrorInvalidFilterSetting, "linear filtering not supported for non-float type"),
    WG_ERROR(cudaErrorInvalidNormSetting, "read as normalized float not supported for data type"),
    WG_ERROR(cudaErrorInsufficientDriver, "CUDA driver version is insufficient for CUDA runtime version"),
    WG_ERROR(cudaErrorInvalidDeviceFunction, "invalid device function"),
    WG_ERROR(cudaErrorNoDevice, "no CUDA-capable device is detected"),
    WG_ERROR(cudaErrorInvalidDevice, "invalid device ordinal"),
    WG_ERROR(cudaErrorNoKernelImageForDevice, "no kernel image is available for execution on the device"),
    WG_ERROR(cudaErrorUnsupportedLimit, "limit is not supported on this architecture"),
    WG_ERROR(cudaErrorPeerAccessUnsupported, "peer access is not supported between these two devices"),
    WG_ERROR(cudaErrorOperatingSystem, "OS call failed or operation not supported on this OS"),
    WG_ERROR(cudaErrorInvalidResourceHandle, "invalid resource handle"),
    WG_ERROR(cudaErrorIllegalState, "the operation cannot be performed in the present state"),
    WG_ERROR(cudaErrorNotReady, "device not ready"),
    WG_ERROR(cudaErrorIllegalAddress, "an illegal memory access was encountered"),
    WG_ERROR(cudaErrorLaunchOutOfResources, "too many resources requested for launch"),
    WG_ERROR(cudaErrorLaunchTimeout, "the launch timed out and was terminated"),
    WG_ERROR(cudaErrorPeerAccessAlreadyEnabled, "peer access is already enabled"),
    WG_ERROR(cudaErrorPeerAccessNotEnabled, "peer access has not been enabled"),
    WG_ERROR(cudaErrorAssert, "device-side assert triggered"),
    WG_ERROR(cudaErrorHostMemoryAlreadyRegistered, "part or all of the requested memory range is already mapped"),
    WG_ERROR(cudaErrorHostMemoryNotRegistered, "pointer does not correspond to a registered memory region"),
    WG_ERROR(cudaErrorHardwareStackError, "hardware stack error"),
    WG_ERROR(cudaErrorMisalignedAddress, "misaligned address"),
    WG_ERROR(cudaErrorLaunchFailure, "unspecified launch failure"),
    WG_ERROR(cudaErrorCooperativeLaunchTooLarge, "too many blocks in cooperative launch"),
    WG_ERROR(cudaErrorNotSupported, "operation not supported"),
    WG_ERROR(cudaErrorStreamCaptureUnsupported, "operation not permitted when stream is capturing"),
    WG_ERROR(cudaErrorStreamCaptureInvalidated, "operation failed due to a previous error during capture"),
    WG_ERROR(cudaErrorStreamCaptureMerge, "operation would result in a merge of separate capture sequences"),
    WG_ERROR(cudaErrorStreamCaptureUnmatched, "capture was not ended in the same stream as it began"),
    WG_ERROR(cudaErrorStreamCaptureUnjoined, "capturing stream has unjoined work"),
    WG_ERROR(cudaErrorStreamCaptureIsolation, "dependency created on uncaptured work in another stream"),
    WG_ERROR(cudaErrorStreamCaptureImplicit,
             "operation would make the legacy stream depend on a capturing blocking stream"),
    WG_ERROR(cudaErrorCapturedEvent, "operation not permitted on an event last recorded in a capturing stream"),
    WG_ERROR(cudaErrorStreamCaptureWrongThread,
             "attempt to terminate a thread-local capture sequence from another thread"),
    WG_ERROR(cudaErrorGraphExecUpdateFailure,
             "the graph update was not performed because it included changes which violated constraints specific to "
             "instantiated graph update"),
    WG_ERROR(cudaErrorInvalidClusterSize, "a kernel launch error has occurred due to cluster misconfiguration"),
    WG_ERROR(cudaErrorUnknown, "unknown error"),
};
#undef WG_ERROR

ErrorRow row_of(cudaError_t code) {
  const auto* row = std::ranges::find(kErrors, code, &ErrorRow::code);
  return row != kErrors.end() ? *row : ErrorRow{code, "unrecognized error code", "unrecognized error code"};
}

}  // namespace

extern "C" {

const char* cudaGetErrorName(cudaError_t code) { return row_of(code).name; }
const char* cudaGetErrorString(cudaError_t code) { return row_of(code).text; }

cudaError_t cudaPeekAtLastError() { return last_error(); }
cudaError_t cudaGetLastError() { return std::exchange(last_error(), cudaSuccess); }

/// The linker puts a call of this in place of each of NVIDIA's functions that we lack.
void __warpglassMissing(const char* name) {
  query(name, [&](Runtime&) {
    const bool of_runtime = std::string_view(name).starts_with("cuda") || std::string_view(name).starts_with("__cuda");
    fail("the program calls {}, {}", name,
         of_runtime ? "which the Warpglass runtime doesn't have. docs/guide/reference/runtime.md lists what it has"
                    : "which belongs to NVIDIA's driver or one of its closed libraries. Only a real CUDA installation "
                      "can run it");
  });
}

}  // extern "C"

}  // namespace wg::runtime::cudart
