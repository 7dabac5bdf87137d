#include <cstdio>

#include "engine/base/error.hpp"
#include "runtime/runtime.hpp"

namespace wg::runtime {
namespace {

constexpr int kHighestPriority = -5;

cudaError_t create_stream(const char* name, cudaStream_t* result, unsigned flags, int priority) {
  return call(name, [&](Runtime& runtime) {
    require(result != nullptr && flags <= cudaStreamNonBlocking);
    std::string label = runtime.sites.argument(runtime.call_site(), "cudaStreamCreate", 0);
    const auto stream =
        runtime.streams.create(runtime.current_device(), flags, label.empty() ? "stream" : std::move(label));
    stream->priority = std::clamp(priority, kHighestPriority, 0);
    *result = runtime.stream_handles.add(stream);
  });
}

/// The first question about unfinished work hears that it isn't ready. The device then gets on with it.
void poll(Runtime& runtime, const StreamClock& clock) {
  if (!runtime.streams.has_run(clock)) {
    runtime.streams.run_up_to(clock);
    throw Failure{cudaErrorNotReady};
  }
  runtime.wait(clock, runtime.note(HostEvent::Kind::Wait));
}

cudaError_t record(const char* name, cudaEvent_t handle, cudaStream_t stream) {
  return call(name, [&](Runtime& runtime) {
    Event& event = *runtime.events.at(handle);
    event.capture = runtime.stream(stream).capture;
    if (!event.capture)
      event.recorded = runtime.streams.enqueue(runtime.stream(stream), runtime.work(HostEvent::Kind::Record));
  });
}

cudaError_t add_callback(const char* name, cudaStream_t stream, const std::function<void(cudaError_t)>& callback) {
  return call(name, [&](Runtime& runtime) {
    Work work = runtime.work(HostEvent::Kind::Callback);
    work.run = [&runtime, callback](auto&&...) {
      runtime.early_accesses.open_all();
      callback(runtime.sticky_error);
      return 0.0;
    };
    runtime.streams.enqueue(runtime.stream(stream), std::move(work));
  });
}

}  // namespace

extern "C" {

void __warpglassUsePerThreadStreams() {
  query(__func__, [](Runtime& runtime) { runtime.per_thread_streams = true; });
}

cudaError_t cudaStreamCreate(cudaStream_t* result) { return create_stream(__func__, result, 0, 0); }
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* result, unsigned flags) {
  return create_stream(__func__, result, flags, 0);
}
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* result, unsigned flags, int priority) {
  return create_stream(__func__, result, flags, priority);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least != nullptr) *least = 0;
  if (greatest != nullptr) *greatest = kHighestPriority;
  return cudaSuccess;
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* result) {
  return call(__func__, [&](Runtime& runtime) { out(result) = runtime.stream(stream).priority; });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* result) {
  return call(__func__, [&](Runtime& runtime) { out(result) = runtime.stream(stream).flags; });
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* result) {
  return call(__func__, [&](Runtime& runtime) { out(result) = runtime.stream(stream).device; });
}

/// The attributes tune caches and scheduling, and change no result.
cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID, const cudaStreamAttrValue*) {
  return call(__func__, [&](Runtime& runtime) { runtime.stream(stream); });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return call(__func__, [&](Runtime& runtime) {
    runtime.streams.destroy(*runtime.stream_handles.at(stream));
    runtime.stream_handles.remove(stream);
  });
}

cudaError_t cudaDeviceSynchronize() {
  return call(__func__, [](Runtime& runtime) { runtime.wait_for_device(); });
}

cudaError_t cudaStreamSynchronize(cudaStream_t handle) {
  return call(__func__, [&](Runtime& runtime) {
    const Stream& stream = runtime.stream(handle);
    require(!stream.capture, cudaErrorStreamCaptureUnsupported);
    runtime.wait(runtime.streams.tail_of(stream), runtime.note(HostEvent::Kind::Wait));
  });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return call(__func__, [&](Runtime& runtime) { poll(runtime, runtime.streams.tail_of(runtime.stream(stream))); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t handle, cudaEvent_t awaited, unsigned /*flags*/) {
  return call(__func__, [&](Runtime& runtime) {
    Stream& stream = runtime.stream(handle);
    const Event& event = *runtime.events.at(awaited);
    if (event.capture) {
      stream.capture = event.capture;
    } else if (event.recorded) {
      stream.clock.join(event.recorded->clock);
      runtime.streams.enqueue(stream, runtime.work(HostEvent::Kind::StreamWait));
    }
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data, unsigned /*flags*/) {
  return add_callback(__func__, stream, [=](cudaError_t status) { callback(stream, status, data); });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return add_callback(__func__, stream, [=](cudaError_t status) {
    if (status == cudaSuccess) function(data);
  });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* result, unsigned flags) {
  return call(__func__, [&](Runtime& runtime) { out(result) = runtime.events.add(std::make_shared<Event>(flags)); });
}

cudaError_t cudaEventCreate(cudaEvent_t* result) { return cudaEventCreateWithFlags(result, 0); }

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return call(__func__, [&](Runtime& runtime) { runtime.events.remove(event); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) { return record(__func__, event, stream); }
cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned) {
  return record(__func__, event, stream);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return call(__func__, [&](Runtime& runtime) {
    const auto recorded = runtime.events.at(event)->recorded;
    if (recorded) runtime.wait(recorded->clock, runtime.note(HostEvent::Kind::Wait));
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return call(__func__, [&](Runtime& runtime) {
    if (const auto recorded = runtime.events.at(event)->recorded) poll(runtime, recorded->clock);
  });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t first, cudaEvent_t last) {
  return call(__func__, [&](Runtime& runtime) {
    const auto time_of = [&](cudaEvent_t handle) {
      const Event& event = *runtime.events.at(handle);
      require(event.recorded && (event.flags & cudaEventDisableTiming) == 0, cudaErrorInvalidResourceHandle);
      // A device would be past an event that has no work before it.
      require(runtime.streams.run_if_no_work(event.recorded->clock), cudaErrorNotReady);
      return runtime.streams.end_of(event.recorded->clock);
    };
    const double start = time_of(first);
    out(milliseconds) = static_cast<float>((time_of(last) - start) / 1e3);
    if (std::exchange(runtime.told_of_time_model, true)) return;
    std::fflush(stdout);
    if (runtime.simulator() == nullptr) {
      std::fputs("warpglass: event times add up kernels as measured with our probes in them, and modelled copies\n",
                 stderr);
    } else {
      fmt::print(stderr, "warpglass: event times come from a model of the {}, and are not measured{}\n",
                 runtime.device().name,
                 runtime.settings.fast ? ". With --fast it doesn't see loops or memory traffic" : "");
    }
  });
}

}  // extern "C"

}  // namespace wg::runtime
