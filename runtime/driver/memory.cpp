#include <algorithm>

#include "engine/base/error.hpp"
#include "runtime/core/memory/memory_calls.hpp"
#include "runtime/driver/contexts.hpp"

namespace wg::runtime::driver {
namespace {

/// The runtime API gives a null pointer for it.
void require_bytes(size_t size) {
  if (size == 0) decline(Status::InvalidValue, "asks for 0 bytes");
}

template <class Value>
void put_value(void* result, Value value) {
  out(static_cast<Value*>(result)) = value;
}

/// With no allocation, each attribute has its value for memory that CUDA does not know. Returns whether there is one.
bool describe_pointer(const Allocation* found, CUdeviceptr address, CUpointer_attribute attribute, void* result) {
  const bool is_known = found != nullptr;
  const Allocation none{};
  const Allocation& memory = is_known ? *found : none;
  const int device = static_cast<int>(memory.device);
  switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT:
      put_value(result, is_known ? contexts().on_device(device) : nullptr);
      break;
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
      put_value<unsigned>(result, !is_known                                 ? 0
                                  : memory.kind == Allocation::Kind::Pinned ? CU_MEMORYTYPE_HOST
                                                                            : CU_MEMORYTYPE_DEVICE);
      break;
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
      put_value<CUdeviceptr>(result, is_known ? address : 0);
      break;
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
      put_value<void*>(result, is_known && memory.on_device() ? nullptr : pointer_to(address));
      return is_known && !memory.on_device();
    case CU_POINTER_ATTRIBUTE_BUFFER_ID:
      put_value<unsigned long long>(result, is_known ? memory.index + 1 : 0);
      break;
    case CU_POINTER_ATTRIBUTE_IS_MANAGED:
      put_value<unsigned>(result, is_known && memory.kind == Allocation::Kind::Managed);
      break;
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
      put_value<int>(result, is_known ? device : CU_DEVICE_INVALID);
      break;
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
      put_value<CUdeviceptr>(result, memory.base);
      break;
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
      put_value<size_t>(result, memory.size);
      break;
    case CU_POINTER_ATTRIBUTE_MAPPED:
      put_value(result, is_known);
      break;
    default:
      fail("the pointer attribute {} is not supported", static_cast<int>(attribute));
  }
  return is_known;
}

cudaMemLocation runtime_form(CUmemLocation place) { return {static_cast<cudaMemLocationType>(place.type), place.id}; }

}  // namespace

extern "C" {

CUresult cuMemGetInfo(size_t* free, size_t* total) { return same_as(__func__, cudaMemGetInfo, free, total); }

CUresult cuMemAlloc(CUdeviceptr* result, size_t size) {
  return call(__func__, [&](Runtime& runtime) {
    require_bytes(size);
    borrow(runtime, cudaMalloc, as_pointer(result), size);
  });
}

CUresult cuMemAllocManaged(CUdeviceptr* result, size_t size, unsigned flags) {
  return call(__func__, [&](Runtime& runtime) {
    require_bytes(size);
    borrow(runtime, cudaMallocManaged, as_pointer(result), size, flags);
  });
}

CUresult cuMemAllocPitch(CUdeviceptr* result, size_t* pitch, size_t width, size_t height, unsigned element_size) {
  return call(__func__, [&](Runtime& runtime) {
    require(element_size == 4 || element_size == 8 || element_size == 16,
            "is given a size of element that is not 4, 8 or 16");
    require_bytes(std::min(width, height));
    borrow(runtime, cudaMallocPitch, as_pointer(result), pitch, width, height);
  });
}

CUresult cuMemAllocHost(void** result, size_t size) { return same_as(__func__, cudaMallocHost, result, size); }

CUresult cuMemHostAlloc(void** result, size_t size, unsigned flags) {
  return same_as(__func__, cudaHostAlloc, result, size, flags);
}

CUresult cuMemFree(CUdeviceptr address) { return same_as<Needs::Init>(__func__, cudaFree, pointer_to(address)); }
CUresult cuMemFreeHost(void* pointer) { return same_as<Needs::Init>(__func__, cudaFreeHost, pointer); }

CUresult cuMemHostRegister(void* pointer, size_t size, unsigned flags) {
  return same_as(__func__, cudaHostRegister, pointer, size, flags);
}

CUresult cuMemHostUnregister(void* pointer) { return same_as<Needs::Init>(__func__, cudaHostUnregister, pointer); }

CUresult cuMemHostGetDevicePointer(CUdeviceptr* result, void* pointer, unsigned flags) {
  return same_as(__func__, cudaHostGetDevicePointer, as_pointer(result), pointer, flags);
}

CUresult cuMemHostGetFlags(unsigned* flags, void* pointer) {
  return same_as(__func__, cudaHostGetFlags, flags, pointer);
}

CUresult cuMemGetAddressRange(CUdeviceptr* base, size_t* size, CUdeviceptr address) {
  return call(__func__, [&](Runtime& runtime) {
    const Allocation* found = runtime.allocations.find(address);
    if (found == nullptr) decline(status_of(CUDA_ERROR_NOT_FOUND), "is given an address that is in no allocation");
    give(base, found->base);
    give(size, found->size);
  });
}

CUresult cuPointerGetAttribute(void* result, CUpointer_attribute attribute, CUdeviceptr address) {
  const auto body = [&](Runtime& runtime) {
    // That is how programs tell the host's pointers from the device's.
    if (!describe_pointer(runtime.allocations.find(address), address, attribute, result))
      throw Answer{Status::InvalidValue};
  };
  return call(__func__, body, Needs::Init);
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute* attributes, void** results, CUdeviceptr address) {
  const auto body = [&](Runtime& runtime) {
    for (unsigned nth = 0; nth < count; ++nth)
      describe_pointer(runtime.allocations.find(address), address, (&in(attributes))[nth], (&in(results))[nth]);
  };
  return call(__func__, body, Needs::Init);
}

CUresult cuMemPrefetchAsync(CUdeviceptr address, size_t size, CUmemLocation place, unsigned flags, CUstream stream) {
  return same_as(__func__, cudaMemPrefetchAsync, pointer_to(address), size, runtime_form(place), flags, stream);
}

CUresult cuMemAdvise(CUdeviceptr address, size_t size, CUmem_advise advice, CUmemLocation place) {
  return same_as(__func__, cudaMemAdvise, pointer_to(address), size, static_cast<cudaMemoryAdvise>(advice),
                 runtime_form(place));
}

}  // extern "C"

}  // namespace wg::runtime::driver
