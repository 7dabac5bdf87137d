#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "engine/run/gpus.hpp"
#include "runtime/core/device_calls.hpp"
#include "runtime/cudart/calls.hpp"

namespace wg::runtime::cudart {
namespace {

/// The fields that CUDA 13 removed, in the order in which engine/compile/include/warpglass_properties.h puts them back.
constexpr std::array kOldFields{cudaDevAttrClockRate,
                                cudaDevAttrMemoryClockRate,
                                cudaDevAttrGpuOverlap,
                                cudaDevAttrKernelExecTimeout,
                                cudaDevAttrComputeMode,
                                cudaDevAttrMaxTexture1DLinearWidth,
                                cudaDevAttrSingleToDoublePrecisionPerfRatio};

/// Each property as an attribute, and in `properties`. What isn't listed is a feature that we don't offer, and is 0.
std::map<cudaDeviceAttr, int> describe(const Executor& executor, int index, cudaDeviceProp& properties) {
  const Device& device = executor.device();
  std::map<cudaDeviceAttr, int> attributes{
      {cudaDevAttrClockRate, device.clock_khz},
      {cudaDevAttrMemoryClockRate, device.memory_clock_khz},
      {cudaDevAttrGpuOverlap, 1},
      {cudaDevAttrKernelExecTimeout, std::isfinite(run::seconds_for_one_launch(executor))},
      {cudaDevAttrMaxTexture1DLinearWidth, 1 << 27}};
  const auto set = [&](cudaDeviceAttr attribute, auto& field, std::int64_t value) {
    field = attributes[attribute] = static_cast<int>(value);
  };
  cudaDeviceProp& p = properties = {};
  device.name.copy(p.name, sizeof p.name - 1);
  p.uuid.bytes[0] = static_cast<char>(index + 1);
  p.totalGlobalMem = device.memory_bytes;
  set(cudaDevAttrComputeCapabilityMajor, p.major, device.major);
  set(cudaDevAttrComputeCapabilityMinor, p.minor, device.minor);
  set(cudaDevAttrWarpSize, p.warpSize, kWarpSize);
  set(cudaDevAttrMaxThreadsPerBlock, p.maxThreadsPerBlock, device.max_threads_per_block);
  set(cudaDevAttrMaxBlockDimX, p.maxThreadsDim[0], device.max_block.x);
  set(cudaDevAttrMaxBlockDimY, p.maxThreadsDim[1], device.max_block.y);
  set(cudaDevAttrMaxBlockDimZ, p.maxThreadsDim[2], device.max_block.z);
  set(cudaDevAttrMaxGridDimX, p.maxGridSize[0], device.max_grid.x);
  set(cudaDevAttrMaxGridDimY, p.maxGridSize[1], device.max_grid.y);
  set(cudaDevAttrMaxGridDimZ, p.maxGridSize[2], device.max_grid.z);
  set(cudaDevAttrMaxSharedMemoryPerBlock, p.sharedMemPerBlock, device.shared_per_block);
  set(cudaDevAttrMaxSharedMemoryPerBlockOptin, p.sharedMemPerBlockOptin, device.shared_per_block_opt_in);
  set(cudaDevAttrReservedSharedMemoryPerBlock, p.reservedSharedMemPerBlock, device.shared_reserved_per_block);
  set(cudaDevAttrMaxSharedMemoryPerMultiprocessor, p.sharedMemPerMultiprocessor, device.shared_per_sm);
  set(cudaDevAttrMaxRegistersPerBlock, p.regsPerBlock, device.registers_per_block);
  set(cudaDevAttrMaxRegistersPerMultiprocessor, p.regsPerMultiprocessor, device.registers_per_sm);
  set(cudaDevAttrTotalConstantMemory, p.totalConstMem, device.constant_bytes);
  set(cudaDevAttrMultiProcessorCount, p.multiProcessorCount, device.sm_count);
  set(cudaDevAttrMaxThreadsPerMultiProcessor, p.maxThreadsPerMultiProcessor, device.max_threads_per_sm);
  set(cudaDevAttrMaxBlocksPerMultiprocessor, p.maxBlocksPerMultiProcessor, device.max_blocks_per_sm);
  set(cudaDevAttrGlobalMemoryBusWidth, p.memoryBusWidth, device.memory_bus_bits);
  set(cudaDevAttrL2CacheSize, p.l2CacheSize, device.l2_bytes);
  set(cudaDevAttrMaxPitch, p.memPitch, INT32_MAX);
  set(cudaDevAttrTextureAlignment, p.textureAlignment, 512);
  set(cudaDevAttrTexturePitchAlignment, p.texturePitchAlignment, 32);
  set(cudaDevAttrSurfaceAlignment, p.surfaceAlignment, 512);
  set(cudaDevAttrMaxTexture1DWidth, p.maxTexture1D, 131072);
  set(cudaDevAttrMaxTexture2DWidth, p.maxTexture2D[0], 131072);
  set(cudaDevAttrMaxTexture2DHeight, p.maxTexture2D[1], 65536);
  set(cudaDevAttrMaxTexture3DWidth, p.maxTexture3D[0], 16384);
  set(cudaDevAttrMaxTexture3DHeight, p.maxTexture3D[1], 16384);
  set(cudaDevAttrMaxTexture3DDepth, p.maxTexture3D[2], 16384);
  set(cudaDevAttrPciBusId, p.pciBusID, index + 1);
  set(cudaDevAttrAsyncEngineCount, p.asyncEngineCount, 2);
  set(cudaDevAttrConcurrentKernels, p.concurrentKernels, 1);
  set(cudaDevAttrCanMapHostMemory, p.canMapHostMemory, 1);
  set(cudaDevAttrUnifiedAddressing, p.unifiedAddressing, 1);
  set(cudaDevAttrManagedMemory, p.managedMemory, 1);
  set(cudaDevAttrConcurrentManagedAccess, p.concurrentManagedAccess, 1);
  set(cudaDevAttrHostRegisterSupported, p.hostRegisterSupported, 1);
  set(cudaDevAttrCanUseHostPointerForRegisteredMem, p.canUseHostPointerForRegisteredMem, device.simulated);
  set(cudaDevAttrStreamPrioritiesSupported, p.streamPrioritiesSupported, 1);
  set(cudaDevAttrClusterLaunch, p.clusterLaunch, device.major >= 9);
  set(cudaDevAttrGlobalL1CacheSupported, p.globalL1CacheSupported, 1);
  set(cudaDevAttrLocalL1CacheSupported, p.localL1CacheSupported, 1);
  set(cudaDevAttrComputePreemptionSupported, p.computePreemptionSupported, 1);
  set(cudaDevAttrCooperativeLaunch, p.cooperativeLaunch, 1);
  set(cudaDevAttrMemoryPoolsSupported, p.memoryPoolsSupported, 1);
  for (std::size_t i = 0; i < kOldFields.size(); ++i) p.reserved[i] = attributes[kOldFields[i]];
  return attributes;
}

Limit limit_of(cudaLimit limit) {
  if (limit > cudaLimitPersistingL2CacheSize)
    decline(status_of(cudaErrorUnsupportedLimit), "is given an unknown limit");
  return static_cast<Limit>(limit);
}

/// For calls that tune a GPU's speed or a profiler, and change no result.
cudaError_t accept(const char* name) {
  return call(name, [](Runtime&) {});
}

cudaError_t accept_for_kernel(const char* name, const void* stub) {
  return call(name, [&](Runtime& runtime) { runtime.modules.kernel(stub); });
}

}  // namespace

extern "C" {

cudaError_t cudaGetDeviceCount(int* count) {
  return query(__func__, [&](Runtime& runtime) { out(count) = runtime.settings.device_count; });
}

cudaError_t cudaGetDevice(int* device) {
  return query(__func__, [&](Runtime& runtime) { out(device) = runtime.current_device(); });
}

cudaError_t cudaSetDevice(int device) {
  return query(__func__, [&](Runtime& runtime) {
    runtime.require_device(device);
    runtime.thread().device = device;
  });
}

cudaError_t cudaInitDevice(int device, unsigned /*device_flags*/, unsigned /*flags*/) {
  return query(__func__, [&](Runtime& runtime) { runtime.require_device(device); });
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* /*wishes*/) {
  return query(__func__, [&](Runtime&) { out(device) = 0; });  // All are alike.
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return query(__func__, [&](Runtime& runtime) {
    runtime.require_device(device);
    describe(runtime.executor(), device, out(properties));
  });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return query(__func__, [&](Runtime& runtime) {
    runtime.require_device(device);
    if (attribute <= 0 || attribute >= cudaDevAttrMax) decline(Status::InvalidValue, "asks for an unknown attribute");
    cudaDeviceProp unused;
    out(value) = describe(runtime.executor(), device, unused)[attribute];
  });
}

cudaError_t cudaDeviceGetPCIBusId(char* text, int size, int device) {
  return query(__func__, [&](Runtime& runtime) {
    runtime.require_device(device);
    require(size > 0, "is given no room for the text");
    *fmt::format_to_n(&out(text), size - 1, "0000:{:02X}:00.0", device + 1).out = '\0';
  });
}

cudaError_t cudaRuntimeGetVersion(int* version) {
  return query(__func__, [&](Runtime&) { out(version) = CUDART_VERSION; });
}

cudaError_t cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }

cudaError_t cudaDeviceReset() {
  return query(__func__, [](Runtime& runtime) {
    reset_device(runtime);
    last_error() = cudaSuccess;
  });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return call(__func__, [&](Runtime& runtime) {
    require_flags(flags, cudaDeviceMask);
    runtime.device_flags = flags;
  });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return call(__func__, [&](Runtime& runtime) { out(flags) = runtime.device_flags | cudaDeviceMapHost; });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return call(__func__, [&](Runtime& runtime) { set_limit(runtime, limit_of(limit), value); });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return call(__func__, [&](Runtime& runtime) { out(value) = limit_value(runtime, limit_of(limit)); });
}

cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return call(__func__, [&](Runtime& runtime) {
    runtime.require_device(device);
    runtime.require_device(peer);
    out(can) = device != peer;
  });
}

cudaError_t cudaDeviceGetP2PAttribute(int* value, cudaDeviceP2PAttr attribute, int device, int peer) {
  return call(__func__, [&](Runtime& runtime) {
    runtime.require_device(device);
    runtime.require_device(peer);
    if (device == peer) decline(Status::InvalidDevice, "is given the same device twice");
    out(value) = attribute == cudaDevP2PAttrAccessSupported || attribute == cudaDevP2PAttrNativeAtomicSupported;
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  return call(__func__, [&](Runtime& runtime) {
    require_flags(flags, 0);
    enable_peer_access(runtime, peer);
  });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return call(__func__, [&](Runtime& runtime) { disable_peer_access(runtime, peer); });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config) {
  return call(__func__, [&](Runtime& runtime) { runtime.cache_config = config; });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* config) {
  return call(__func__, [&](Runtime& runtime) { out(config) = static_cast<cudaFuncCache>(runtime.cache_config); });
}

/// No device that CUDA still supports has another size.
cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* config) {
  return call(__func__, [&](Runtime&) { out(config) = cudaSharedMemBankSizeFourByte; });
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) { return accept(__func__); }
cudaError_t cudaFuncSetCacheConfig(const void* stub, cudaFuncCache) { return accept_for_kernel(__func__, stub); }
cudaError_t cudaFuncSetSharedMemConfig(const void* stub, cudaSharedMemConfig) {
  return accept_for_kernel(__func__, stub);
}
cudaError_t cudaCtxResetPersistingL2Cache() { return accept(__func__); }
cudaError_t cudaProfilerStart() { return accept(__func__); }
cudaError_t cudaProfilerStop() { return accept(__func__); }

}  // extern "C"

}  // namespace wg::runtime::cudart
