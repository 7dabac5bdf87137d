#include <any>

#include "runtime/core/ordering/stream_calls.hpp"
#include "runtime/cudart/calls.hpp"

namespace wg::runtime::cudart {
namespace {

cudaError_t create(const char* name, cudaStream_t* result, unsigned flags, int priority) {
  return call(name, [&](Runtime& runtime) {
    require_flags(flags, cudaStreamNonBlocking);
    out(result) = static_cast<cudaStream_t>(
        create_stream(runtime, first_variable(runtime, "cudaStreamCreate"), flags == cudaStreamNonBlocking, priority));
  });
}

cudaError_t record(const char* name, cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return call(name, [&](Runtime& runtime) {
    require_flags(flags, cudaEventRecordExternal);
    if (flags != 0) return record_in_graph(runtime, event, runtime.stream(stream));
    record_event(runtime, *runtime.events.at(event), runtime.stream(stream));
  });
}

cudaError_t create_event(const char* name, cudaEvent_t* result, unsigned flags) {
  return call(name, [&](Runtime& runtime) {
    require_flags(flags, cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess);
    const bool is_timed = (flags & cudaEventDisableTiming) == 0;
    require(!is_timed || (flags & cudaEventInterprocess) == 0, "is given cudaEventInterprocess alone",
            "Add cudaEventDisableTiming.");
    out(result) =
        static_cast<cudaEvent_t>(runtime.events.add(std::make_shared<Event>(runtime.current_device(), is_timed)));
  });
}

}  // namespace

extern "C" {

cudaError_t cudaStreamCreate(cudaStream_t* result) { return create(__func__, result, 0, 0); }
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* result, unsigned flags) {
  return create(__func__, result, flags, 0);
}
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* result, unsigned flags, int priority) {
  return create(__func__, result, flags, priority);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least != nullptr) *least = 0;
  if (greatest != nullptr) *greatest = kHighestStreamPriority;
  return cudaSuccess;
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* result) {
  return call(__func__, [&](Runtime& runtime) { out(result) = runtime.stream(stream).priority; });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* result) {
  return call(__func__, [&](Runtime& runtime) {
    out(result) = runtime.stream(stream).non_blocking ? cudaStreamNonBlocking : cudaStreamDefault;
  });
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* result) {
  return call(__func__, [&](Runtime& runtime) { out(result) = runtime.stream(stream).device; });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* result) {
  return call(__func__, [&](Runtime& runtime) { out(result) = runtime.stream(stream).id + 1ULL; });
}

/// The attributes tune caches and scheduling, and change no result.
cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID id, const cudaStreamAttrValue* value) {
  return call(__func__, [&](Runtime& runtime) { runtime.stream(stream).attributes[id] = in(value); });
}

cudaError_t cudaStreamGetAttribute(cudaStream_t handle, cudaStreamAttrID id, cudaStreamAttrValue* result) {
  return call(__func__, [&](Runtime& runtime) {
    Stream& stream = runtime.stream(handle);
    const auto* set = std::any_cast<cudaStreamAttrValue>(&stream.attributes[id]);
    out(result) = set != nullptr ? *set : cudaStreamAttrValue{};
    if (set == nullptr && id == cudaLaunchAttributePriority) result->priority = stream.priority;
  });
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from) {
  return call(__func__, [&](Runtime& runtime) { runtime.stream(to).attributes = runtime.stream(from).attributes; });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return call(__func__, [&](Runtime& runtime) { destroy_stream(runtime, stream); });
}

cudaError_t cudaDeviceSynchronize() { return call(__func__, synchronize_device); }

cudaError_t cudaStreamSynchronize(cudaStream_t handle) {
  return call(__func__, [&](Runtime& runtime) { runtime.wait(work_of(runtime, runtime.stream(handle))); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return call(__func__, [&](Runtime& runtime) { poll(runtime, work_of(runtime, runtime.stream(stream))); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t handle, cudaEvent_t awaited, unsigned flags) {
  return call(__func__, [&](Runtime& runtime) {
    require_flags(flags, cudaEventWaitExternal);
    if (flags != 0) return wait_in_graph(runtime, runtime.stream(handle), awaited);
    wait_for_event(runtime, runtime.stream(handle), *runtime.events.at(awaited));
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data, unsigned flags) {
  return call(__func__, [&](Runtime& runtime) {
    require_flags(flags, 0);
    require(callback != nullptr, "is given no function to call");
    add_callback(runtime, runtime.stream(stream), [=](Status status) { callback(stream, code_of(status), data); });
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return call(__func__, [&](Runtime& runtime) { call_on_host(runtime, runtime.stream(stream), {function, data}); });
}

cudaError_t cudaEventCreate(cudaEvent_t* result) { return create_event(__func__, result, 0); }
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* result, unsigned flags) {
  return create_event(__func__, result, flags);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return call(__func__, [&](Runtime& runtime) { runtime.events.remove(event, runtime.call_site()); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) { return record(__func__, event, stream, 0); }
cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return record(__func__, event, stream, flags);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return call(__func__, [&](Runtime& runtime) {
    if (const auto work = work_of(runtime, *runtime.events.at(event))) runtime.wait(*work);
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return call(__func__, [&](Runtime& runtime) {
    if (const auto work = work_of(runtime, *runtime.events.at(event))) poll(runtime, *work);
  });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t first, cudaEvent_t last) {
  return call(__func__, [&](Runtime& runtime) {
    out(milliseconds) =
        static_cast<float>(elapsed_milliseconds(runtime, *runtime.events.at(first), *runtime.events.at(last)));
  });
}

}  // extern "C"

}  // namespace wg::runtime::cudart
