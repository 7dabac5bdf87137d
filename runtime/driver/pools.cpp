#include "runtime/driver/calls.hpp"

namespace wg::runtime::driver {

extern "C" {

CUresult cuMemAllocAsync(CUdeviceptr* result, size_t size, CUstream stream) {
  return same_as(__func__, cudaMallocAsync, as_pointer(result), size, stream);
}

CUresult cuMemAllocFromPoolAsync(CUdeviceptr* result, size_t size, CUmemoryPool pool, CUstream stream) {
  return same_as(__func__, cudaMallocFromPoolAsync, as_pointer(result), size, pool, stream);
}

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream) {
  return same_as(__func__, cudaFreeAsync, pointer_to(address), stream);
}

CUresult cuMemPoolCreate(CUmemoryPool* result, const CUmemPoolProps* wishes) {
  return same_as<Needs::Init>(__func__, cudaMemPoolCreate, result, as_runtimes<const cudaMemPoolProps*>(wishes));
}

CUresult cuMemPoolDestroy(CUmemoryPool pool) { return same_as<Needs::Init>(__func__, cudaMemPoolDestroy, pool); }

CUresult cuDeviceGetDefaultMemPool(CUmemoryPool* result, CUdevice device) {
  return same_as<Needs::Init>(__func__, cudaDeviceGetDefaultMemPool, result, device);
}

CUresult cuDeviceGetMemPool(CUmemoryPool* result, CUdevice device) {
  return same_as<Needs::Init>(__func__, cudaDeviceGetMemPool, result, device);
}

CUresult cuDeviceSetMemPool(CUdevice device, CUmemoryPool pool) {
  return same_as<Needs::Init>(__func__, cudaDeviceSetMemPool, device, pool);
}

CUresult cuMemPoolTrimTo(CUmemoryPool pool, size_t kept) {
  return same_as<Needs::Init>(__func__, cudaMemPoolTrimTo, pool, kept);
}

CUresult cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void* result) {
  return same_as<Needs::Init>(__func__, cudaMemPoolGetAttribute, pool, as_runtimes<cudaMemPoolAttr>(attribute), result);
}

CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void* value) {
  return same_as<Needs::Init>(__func__, cudaMemPoolSetAttribute, pool, as_runtimes<cudaMemPoolAttr>(attribute), value);
}

CUresult cuMemPoolSetAccess(CUmemoryPool pool, const CUmemAccessDesc* users, size_t count) {
  return same_as<Needs::Init>(__func__, cudaMemPoolSetAccess, pool, as_runtimes<const cudaMemAccessDesc*>(users),
                              count);
}

}  // extern "C"

}  // namespace wg::runtime::driver
