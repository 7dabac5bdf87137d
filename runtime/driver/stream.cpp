#include "runtime/core/ordering/stream_calls.hpp"
#include "runtime/driver/contexts.hpp"

namespace wg::runtime::driver {

extern "C" {

CUresult cuStreamCreate(CUstream* result, unsigned flags) {
  return same_as(__func__, cudaStreamCreateWithFlags, result, flags);
}

CUresult cuStreamCreateWithPriority(CUstream* result, unsigned flags, int priority) {
  return same_as(__func__, cudaStreamCreateWithPriority, result, flags, priority);
}

CUresult cuStreamDestroy(CUstream stream) { return same_as<Needs::Init>(__func__, cudaStreamDestroy, stream); }
CUresult cuStreamSynchronize(CUstream stream) { return same_as(__func__, cudaStreamSynchronize, stream); }
CUresult cuStreamQuery(CUstream stream) { return same_as(__func__, cudaStreamQuery, stream); }

CUresult cuStreamGetPriority(CUstream stream, int* result) {
  return same_as(__func__, cudaStreamGetPriority, stream, result);
}

CUresult cuStreamGetFlags(CUstream stream, unsigned* result) {
  return same_as(__func__, cudaStreamGetFlags, stream, result);
}

CUresult cuStreamGetDevice(CUstream stream, CUdevice* result) {
  return same_as(__func__, cudaStreamGetDevice, stream, result);
}

CUresult cuStreamGetId(CUstream stream, unsigned long long* result) {
  return call(__func__, [&](Runtime& runtime) { out(result) = runtime.stream(stream).id; });
}

CUresult cuStreamGetCtx_v2(CUstream stream, CUcontext* result, CUgreenCtx* green) {
  return call(__func__, [&](Runtime& runtime) {
    out(result) = contexts().on_device(runtime.stream(stream).device);
    give(green, nullptr);
  });
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext* result) { return cuStreamGetCtx_v2(stream, result, nullptr); }

CUresult cuStreamSetAttribute(CUstream stream, CUstreamAttrID attribute, const CUstreamAttrValue* value) {
  return same_as(__func__, cudaStreamSetAttribute, stream, static_cast<cudaStreamAttrID>(attribute),
                 reinterpret_cast<const cudaStreamAttrValue*>(value));
}

CUresult cuStreamAttachMemAsync(CUstream stream, CUdeviceptr address, size_t size, unsigned flags) {
  return same_as(__func__, cudaStreamAttachMemAsync, stream, pointer_to(address), size, flags);
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
  return same_as(__func__, cudaStreamWaitEvent, stream, event, flags);
}

CUresult cuStreamAddCallback(CUstream stream, CUstreamCallback callback, void* data, unsigned flags) {
  return call(__func__, [&](Runtime& runtime) {
    require_flags(flags, 0);
    require(callback != nullptr, "is given no function to call");
    add_callback(runtime, runtime.stream(stream), [=](Status status) { callback(stream, result_of(status), data); });
  });
}

CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void* data) {
  return same_as(__func__, cudaLaunchHostFunc, stream, function, data);
}

CUresult cuEventCreate(CUevent* result, unsigned flags) {
  return same_as(__func__, cudaEventCreateWithFlags, result, flags);
}

CUresult cuEventDestroy(CUevent event) { return same_as<Needs::Init>(__func__, cudaEventDestroy, event); }
CUresult cuEventRecord(CUevent event, CUstream stream) { return same_as(__func__, cudaEventRecord, event, stream); }

CUresult cuEventRecordWithFlags(CUevent event, CUstream stream, unsigned flags) {
  return same_as(__func__, cudaEventRecordWithFlags, event, stream, flags);
}

CUresult cuEventSynchronize(CUevent event) { return same_as(__func__, cudaEventSynchronize, event); }
CUresult cuEventQuery(CUevent event) { return same_as(__func__, cudaEventQuery, event); }

CUresult cuEventElapsedTime(float* milliseconds, CUevent first, CUevent last) {
  return same_as(__func__, cudaEventElapsedTime, milliseconds, first, last);
}

}  // extern "C"

}  // namespace wg::runtime::driver
