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
    WG_ERROR(cudaErrorCudartUnloading, "driver shutting down"),
    WG_ERROR(cudaErrorProfilerDisabled, "profiler disabled while using external profiling tool"),
    WG_ERROR(cudaErrorProfilerNotInitialized, "profiler not initialized: call cudaProfilerInitialize()"),
    WG_ERROR(cudaErrorProfilerAlreadyStarted, "profiler already started"),
    WG_ERROR(cudaErrorProfilerAlreadyStopped, "profiler already stopped"),
    WG_ERROR(cudaErrorInvalidConfiguration, "invalid configuration argument"),
    WG_ERROR(cudaErrorInvalidPitchValue, "invalid pitch argument"),
    WG_ERROR(cudaErrorInvalidSymbol, "invalid device symbol"),
    WG_ERROR(cudaErrorInvalidHostPointer, "invalid host pointer"),
    WG_ERROR(cudaErrorInvalidDevicePointer, "invalid device pointer"),
    WG_ERROR(cudaErrorInvalidTexture, "invalid texture reference"),
    WG_ERROR(cudaErrorInvalidTextureBinding, "texture is not bound to a pointer"),
    WG_ERROR(cudaErrorInvalidChannelDescriptor, "invalid channel descriptor"),
    WG_ERROR(cudaErrorInvalidMemcpyDirection, "invalid copy direction for memcpy"),
    WG_ERROR(cudaErrorAddressOfConstant, "invalid address of constant"),
    WG_ERROR(cudaErrorTextureFetchFailed, "fetch from texture failed"),
    WG_ERROR(cudaErrorTextureNotBound, "cannot fetch from a texture that is not bound"),
    WG_ERROR(cudaErrorSynchronizationError, "incorrect use of __syncthreads()"),
    WG_ERROR(cudaErrorInvalidFilterSetting, "linear filtering not supported for non-float type"),
    WG_ERROR(cudaErrorInvalidNormSetting, "read as normalized float not supported for data type"),
    WG_ERROR(cudaErrorMixedDeviceExecution, "device emulation mode and device execution mode cannot be mixed"),
    WG_ERROR(cudaErrorNotYetImplemented, "feature not yet implemented"),
    WG_ERROR(cudaErrorMemoryValueTooLarge, "memory size or pointer value too large to fit in 32 bit"),
    WG_ERROR(cudaErrorStubLibrary, "CUDA driver is a stub library"),
    WG_ERROR(cudaErrorInsufficientDriver, "CUDA driver version is insufficient for CUDA runtime version"),
    WG_ERROR(cudaErrorCallRequiresNewerDriver, "API call is not supported in the installed CUDA driver"),
    WG_ERROR(cudaErrorInvalidSurface, "invalid surface reference"),
    WG_ERROR(cudaErrorDuplicateVariableName, "duplicate global variable looked up by string name"),
    WG_ERROR(cudaErrorDuplicateTextureName, "duplicate texture looked up by string name"),
    WG_ERROR(cudaErrorDuplicateSurfaceName, "duplicate surface looked up by string name"),
    WG_ERROR(cudaErrorDevicesUnavailable, "CUDA-capable device(s) is/are busy or unavailable"),
    WG_ERROR(cudaErrorIncompatibleDriverContext, "incompatible driver context"),
    WG_ERROR(cudaErrorMissingConfiguration, "__global__ function call is not configured"),
    WG_ERROR(cudaErrorPriorLaunchFailure, "unspecified launch failure in prior launch"),
    WG_ERROR(cudaErrorLaunchMaxDepthExceeded, "launch would exceed maximum depth of nested launches"),
    WG_ERROR(cudaErrorLaunchFileScopedTex,
             "launch failed because kernel uses unsupported, file-scoped textures (texture objects are supported)"),
    WG_ERROR(cudaErrorLaunchFileScopedSurf,
             "launch failed because kernel uses unsupported, file-scoped surfaces (surface objects are supported)"),
    WG_ERROR(cudaErrorSyncDepthExceeded,
             "cudaDeviceSynchronize failed because caller's grid depth exceeds cudaLimitDevRuntimeSyncDepth"),
    WG_ERROR(cudaErrorLaunchPendingCountExceeded,
             "launch failed because launch would exceed cudaLimitDevRuntimePendingLaunchCount"),
    WG_ERROR(cudaErrorInvalidDeviceFunction, "invalid device function"),
    WG_ERROR(cudaErrorNoDevice, "no CUDA-capable device is detected"),
    WG_ERROR(cudaErrorInvalidDevice, "invalid device ordinal"),
    WG_ERROR(cudaErrorDeviceNotLicensed, "device doesn't have valid Grid license"),
    WG_ERROR(cudaErrorSoftwareValidityNotEstablished, "integrity checks failed"),
    WG_ERROR(cudaErrorStartupFailure, "startup failure in cuda runtime"),
    WG_ERROR(cudaErrorInvalidKernelImage, "device kernel image is invalid"),
    WG_ERROR(cudaErrorDeviceUninitialized, "invalid device context"),
    WG_ERROR(cudaErrorMapBufferObjectFailed, "mapping of buffer object failed"),
    WG_ERROR(cudaErrorUnmapBufferObjectFailed, "unmapping of buffer object failed"),
    WG_ERROR(cudaErrorArrayIsMapped, "array is mapped"),
    WG_ERROR(cudaErrorAlreadyMapped, "resource already mapped"),
    WG_ERROR(cudaErrorNoKernelImageForDevice, "no kernel image is available for execution on the device"),
    WG_ERROR(cudaErrorAlreadyAcquired, "resource already acquired"),
    WG_ERROR(cudaErrorNotMapped, "resource not mapped"),
    WG_ERROR(cudaErrorNotMappedAsArray, "resource not mapped as array"),
    WG_ERROR(cudaErrorNotMappedAsPointer, "resource not mapped as pointer"),
    WG_ERROR(cudaErrorECCUncorrectable, "uncorrectable ECC error encountered"),
    WG_ERROR(cudaErrorUnsupportedLimit, "limit is not supported on this architecture"),
    WG_ERROR(cudaErrorDeviceAlreadyInUse, "exclusive-thread device already in use by a different thread"),
    WG_ERROR(cudaErrorPeerAccessUnsupported, "peer access is not supported between these two devices"),
    WG_ERROR(cudaErrorInvalidPtx, "a PTX JIT compilation failed"),
    WG_ERROR(cudaErrorInvalidGraphicsContext, "invalid OpenGL or DirectX context"),
    WG_ERROR(cudaErrorNvlinkUncorrectable, "uncorrectable NVLink error detected during the execution"),
    WG_ERROR(cudaErrorJitCompilerNotFound, "PTX JIT compiler library not found"),
    WG_ERROR(cudaErrorUnsupportedPtxVersion, "the provided PTX was compiled with an unsupported toolchain."),
    WG_ERROR(cudaErrorJitCompilationDisabled, "PTX JIT compilation was disabled"),
    WG_ERROR(cudaErrorUnsupportedExecAffinity, "the provided execution affinity is not supported"),
    WG_ERROR(cudaErrorUnsupportedDevSideSync, "the provided PTX contains unsupported call to cudaDeviceSynchronize"),
    WG_ERROR(cudaErrorContained, "Invalid access of peer GPU memory over nvlink or a hardware error"),
    WG_ERROR(cudaErrorInvalidSource, "device kernel image is invalid"),
    WG_ERROR(cudaErrorFileNotFound, "file not found"),
    WG_ERROR(cudaErrorSharedObjectSymbolNotFound, "shared object symbol not found"),
    WG_ERROR(cudaErrorSharedObjectInitFailed, "shared object initialization failed"),
    WG_ERROR(cudaErrorOperatingSystem, "OS call failed or operation not supported on this OS"),
    WG_ERROR(cudaErrorInvalidResourceHandle, "invalid resource handle"),
    WG_ERROR(cudaErrorIllegalState, "the operation cannot be performed in the present state"),
    WG_ERROR(cudaErrorLossyQuery, "attempted introspection would be semantically lossy"),
    WG_ERROR(cudaErrorSymbolNotFound, "named symbol not found"),
    WG_ERROR(cudaErrorNotReady, "device not ready"),
    WG_ERROR(cudaErrorIllegalAddress, "an illegal memory access was encountered"),
    WG_ERROR(cudaErrorLaunchOutOfResources, "too many resources requested for launch"),
    WG_ERROR(cudaErrorLaunchTimeout, "the launch timed out and was terminated"),
    WG_ERROR(cudaErrorLaunchIncompatibleTexturing, "launch uses incompatible texturing mode"),
    WG_ERROR(cudaErrorPeerAccessAlreadyEnabled, "peer access is already enabled"),
    WG_ERROR(cudaErrorPeerAccessNotEnabled, "peer access has not been enabled"),
    WG_ERROR(cudaErrorSetOnActiveProcess, "cannot set while device is active in this process"),
    WG_ERROR(cudaErrorContextIsDestroyed, "context is destroyed"),
    WG_ERROR(cudaErrorAssert, "device-side assert triggered"),
    WG_ERROR(cudaErrorTooManyPeers, "peer mapping resources exhausted"),
    WG_ERROR(cudaErrorHostMemoryAlreadyRegistered, "part or all of the requested memory range is already mapped"),
    WG_ERROR(cudaErrorHostMemoryNotRegistered, "pointer does not correspond to a registered memory region"),
    WG_ERROR(cudaErrorHardwareStackError, "hardware stack error"),
    WG_ERROR(cudaErrorIllegalInstruction, "an illegal instruction was encountered"),
    WG_ERROR(cudaErrorMisalignedAddress, "misaligned address"),
    WG_ERROR(cudaErrorInvalidAddressSpace, "operation not supported on global/shared address space"),
    WG_ERROR(cudaErrorInvalidPc, "invalid program counter"),
    WG_ERROR(cudaErrorLaunchFailure, "unspecified launch failure"),
    WG_ERROR(cudaErrorCooperativeLaunchTooLarge, "too many blocks in cooperative launch"),
    WG_ERROR(cudaErrorTensorMemoryLeak, "tensor memory not completely freed"),
    WG_ERROR(cudaErrorNotPermitted, "operation not permitted"),
    WG_ERROR(cudaErrorNotSupported, "operation not supported"),
    WG_ERROR(cudaErrorSystemNotReady, "system not yet initialized"),
    WG_ERROR(cudaErrorSystemDriverMismatch, "system has unsupported display driver / cuda driver combination"),
    WG_ERROR(cudaErrorCompatNotSupportedOnDevice, "forward compatibility was attempted on non supported HW"),
    WG_ERROR(cudaErrorMpsConnectionFailed, "MPS client failed to connect to the MPS control daemon or the MPS server"),
    WG_ERROR(cudaErrorMpsRpcFailure, "the remote procedural call between the MPS server and the MPS client failed"),
    WG_ERROR(cudaErrorMpsServerNotReady, "MPS server is not ready to accept new MPS client requests"),
    WG_ERROR(cudaErrorMpsMaxClientsReached, "the hardware resources required to create MPS client have been exhausted"),
    WG_ERROR(cudaErrorMpsMaxConnectionsReached,
             "the hardware resources required to support device connections have been exhausted"),
    WG_ERROR(cudaErrorMpsClientTerminated, "the MPS client has been terminated by the server"),
    WG_ERROR(cudaErrorCdpNotSupported,
             "is using CUDA Dynamic Parallelism, but the current configuration, like MPS, does not support it"),
    WG_ERROR(cudaErrorCdpVersionMismatch,
             "unsupported interaction between different versions of CUDA Dynamic Parallelism"),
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
    WG_ERROR(cudaErrorTimeout, "wait operation timed out"),
    WG_ERROR(cudaErrorGraphExecUpdateFailure,
             "the graph update was not performed because it included changes which violated constraints specific to "
             "instantiated graph update"),
    WG_ERROR(cudaErrorExternalDevice, "an async error has occured in external entity outside of CUDA"),
    WG_ERROR(cudaErrorInvalidClusterSize, "a kernel launch error has occurred due to cluster misconfiguration"),
    WG_ERROR(cudaErrorFunctionNotLoaded,
             "the function handle is not loaded when calling an API that requires a loaded function"),
    WG_ERROR(cudaErrorInvalidResourceType,
             "one or more resources passed in are not valid resource types for the operation"),
    WG_ERROR(cudaErrorInvalidResourceConfiguration,
             "one or more resources are insufficient or non-applicable for the operation"),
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
                    : "which Warpglass doesn't have. docs/guide/reference/libraries.md lists its calls of NVIDIA's "
                      "closed libraries");
  });
}

}  // extern "C"

}  // namespace wg::runtime::cudart
