#include <utility>

#include "runtime/driver/contexts.hpp"
#include "runtime/driver/wording.hpp"

namespace wg::runtime::driver {
namespace {

CUresult with_properties(const char* symbol, CUdevice device, const std::function<void(const cudaDeviceProp&)>& use) {
  const auto body = [&](Runtime& runtime) {
    cudaDeviceProp properties{};
    borrow(runtime, cudaGetDeviceProperties, &properties, device);
    use(properties);
  };
  return call(symbol, body, Needs::Init);
}

}  // namespace

extern "C" {

CUresult cuInit(unsigned flags) {
  const auto body = [&](Runtime& runtime) {
    require_flags(flags, 0);
    if (!std::exchange(contexts().is_started, true)) speak_of_driver_api(runtime);
  };
  return call(__func__, body, Needs::Nothing);
}

CUresult cuDriverGetVersion(int* version) {
  give(version, CUDA_VERSION);
  return version != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuDeviceGetCount(int* count) { return same_as<Needs::Init>(__func__, cudaGetDeviceCount, count); }

CUresult cuDeviceGet(CUdevice* device, int number) {
  const auto body = [&](Runtime& runtime) {
    runtime.require_device(number);
    out(device) = number;
  };
  return call(__func__, body, Needs::Init);
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  return same_as<Needs::Init>(__func__, cudaDeviceGetAttribute, value, static_cast<cudaDeviceAttr>(attribute), device);
}

CUresult cuDeviceGetName(char* name, int size, CUdevice device) {
  return with_properties(__func__, device, [&](const cudaDeviceProp& all) {
    require(size > 0, "is given no room for the name");
    give_text(&out(name), size, all.name);
  });
}

CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice device) {
  return with_properties(__func__, device, [&](const cudaDeviceProp& all) { out(uuid) = all.uuid; });
}

CUresult cuDeviceTotalMem(size_t* bytes, CUdevice device) {
  return with_properties(__func__, device, [&](const cudaDeviceProp& all) { out(bytes) = all.totalGlobalMem; });
}

CUresult cuDeviceComputeCapability(int* major, int* minor, CUdevice device) {
  return with_properties(__func__, device, [&](const cudaDeviceProp& all) {
    out(major) = all.major;
    out(minor) = all.minor;
  });
}

CUresult cuDeviceGetPCIBusId(char* text, int size, CUdevice device) {
  return with_properties(__func__, device, [&](const cudaDeviceProp& all) {
    require(size > 0, "is given no room for the text");
    give_text(&out(text), size, fmt::format("{:04X}:{:02X}:{:02X}.0", all.pciDomainID, all.pciBusID, all.pciDeviceID));
  });
}

CUresult cuDeviceCanAccessPeer(int* can, CUdevice device, CUdevice peer) {
  return same_as<Needs::Init>(__func__, cudaDeviceCanAccessPeer, can, device, peer);
}

}  // extern "C"

}  // namespace wg::runtime::driver
