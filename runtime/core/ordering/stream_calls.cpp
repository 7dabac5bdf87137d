#include "runtime/core/ordering/stream_calls.hpp"

#include <algorithm>
#include <cstdio>

#include "engine/base/error.hpp"
#include "runtime/core/graphs/capture.hpp"
#include "runtime/core/report/say.hpp"

namespace wg::runtime {
namespace {

constexpr const char* kWaitAfterLaunch =
    "Captured work runs only when its graph is launched: wait after cudaGraphLaunch.";

/// Such an event only stood for an edge of the graph.
void require_not_of_ended_capture(const Event& event, const std::string& name = "an event") {
  if (!event.capture || event.capture->graph) return;
  throw Failure{fmt::format("is given {}, which was last recorded in a capture", name),
                "Record it before or after cudaGraphLaunch, or in the capture with cudaEventRecordWithFlags and "
                "cudaEventRecordExternal."};
}

void require_not_captured(Runtime& runtime, const Event& event, unsigned nth) {
  if (!event.capture) return;
  const std::string name = runtime.argument(nth, "an event");
  require_not_of_ended_capture(event, name);
  break_capture(runtime, *event.capture, Status::CapturedEvent,
                fmt::format("is given {}, which was recorded in a stream that is being captured", name),
                kWaitAfterLaunch);
}

/// It is the call's nth argument.
void require_time(Runtime& runtime, const Event& event, unsigned nth) {
  require_not_captured(runtime, event, nth);
  if (event.recorded && event.is_timed) return;
  throw Failure{fmt::format("is given {}, which {}", runtime.argument(nth, "an event"),
                            event.is_timed ? "was never recorded" : "was created with cudaEventDisableTiming"),
                event.is_timed ? "Call cudaEventRecord for both events first." : "Create it without that flag.",
                Status::InvalidHandle};
}

void prepare_record(Runtime& runtime, const Event& event, const Stream& stream) {
  if (event.device != stream.device) {
    throw Failure{fmt::format("is given an event of device {} and a stream of device {}", event.device, stream.device),
                  "Create the event after the cudaSetDevice for the stream's device.", Status::InvalidHandle};
  }
  if (event.is_timed) runtime.times.expect_timing();
}

void join_capture(Runtime& runtime, Stream& stream, const Event& event) {
  require_not_of_ended_capture(event);
  StreamCapture& capture = *event.capture;
  if (stream.is_default) {
    break_capture(runtime, capture, Status::StreamCaptureImplicit, "would make the default stream a part of a graph",
                  "Use a stream from cudaStreamCreate.");
  }
  if (stream.capture && stream.capture != event.capture) {
    stream.capture->invalidate(runtime.call_site());
    break_capture(runtime, capture, Status::StreamCaptureMerge, "would join two captures",
                  "Begin the capture in one stream only. The others join it by waiting for its events.");
  }
  capture.throw_if_invalidated();
  runtime.streams.capture(stream, event.capture);
  capture.join(stream, event.nodes);
}

Work callback_work(Runtime& runtime, const std::function<void(Status)>& callback) {
  Work work = runtime.work(HostEvent::Kind::Callback);
  work.run = [&runtime, callback](auto&&...) {
    runtime.early_accesses.open_all();
    callback(runtime.sticky_error);
    return 0.0;
  };
  return work;
}

double time_of(Runtime& runtime, const Event& event) {
  // A device would be past an event that has no work before it.
  if (!runtime.streams.run_if_no_work(event.recorded->clock)) {
    throw Failure{"gives no time, because the device has not reached both events",
                  "Call cudaEventSynchronize for the later one first.", Status::NotReady};
  }
  return runtime.streams.end_of(event.recorded->clock);
}

void tell_of_time_model(Runtime& runtime) {
  std::fflush(stdout);
  if (runtime.device().simulated) {
    say("warpglass: event times come from a model of the {} with empty caches, and are not measured\n",
        runtime.device().name);
  } else {
    std::fputs("warpglass: event times add up kernels as measured with our probes in them, and modelled copies\n",
               stderr);
  }
}

}  // namespace

void* create_stream(Runtime& runtime, std::string name, bool non_blocking, int priority) {
  const auto stream =
      runtime.streams.create(runtime.current_device(), non_blocking, name.empty() ? "stream" : std::move(name));
  stream->priority = std::clamp(priority, kHighestStreamPriority, 0);
  return runtime.stream_handles.add(stream);
}

void destroy_stream(Runtime& runtime, const void* handle) {
  require(handle != nullptr, "is given the default stream, 0", "Destroy only a stream from cudaStreamCreate.",
          Status::InvalidHandle);
  runtime.streams.destroy(*runtime.stream_handles.at(handle));
  runtime.stream_handles.remove(handle, runtime.call_site());
}

StreamClock work_of(Runtime& runtime, const Stream& stream) {
  forbid_in_captured(runtime, stream, kWaitAfterLaunch);
  if (!runtime.streams.captured().empty()) runtime.streams.require_not_blocked(stream, runtime.call_site());
  forbid_during_capture(runtime);
  return runtime.streams.tail_of(stream);
}

std::optional<StreamClock> work_of(Runtime& runtime, const Event& event) {
  require_not_captured(runtime, event, 0);
  forbid_during_capture(runtime);
  return event.recorded ? std::optional(event.recorded->clock) : std::nullopt;
}

void synchronize_device(Runtime& runtime) {
  for (const Stream* stream : runtime.streams.captured()) {
    if (stream->device != runtime.current_device()) continue;
    break_capture(runtime, *stream->capture, Status::StreamCaptureUnsupported,
                  "would wait for a stream that is being captured", kWaitAfterLaunch);
  }
  runtime.wait_for_device();
}

void poll(Runtime& runtime, const StreamClock& clock) {
  if (!runtime.streams.has_run(clock)) {
    runtime.streams.run_up_to(clock);
    throw Answer{Status::NotReady};
  }
  runtime.wait(clock);
}

void add_callback(Runtime& runtime, Stream& stream, const std::function<void(Status)>& callback) {
  forbid_in_captured(runtime, stream, "Use cudaLaunchHostFunc, which becomes a node.");
  runtime.streams.enqueue(stream, callback_work(runtime, callback));
}

void call_on_host(Runtime& runtime, Stream& stream, HostFunction host) {
  require(host.function != nullptr, "is given no function to call");
  Work work = callback_work(runtime, [host](Status status) {
    if (status == Status::Success) host.function(host.data);
  });
  work.parameters = host;
  runtime.streams.enqueue(stream, std::move(work));
}

void record_event(Runtime& runtime, Event& event, Stream& stream) {
  prepare_record(runtime, event, stream);
  if (stream.capture) {
    stream.capture->throw_if_invalidated();
    event.nodes = stream.capture->last_nodes[stream.id];
  } else {
    event.recorded = runtime.streams.enqueue(stream, runtime.work(HostEvent::Kind::Record));
  }
  event.capture = stream.capture;
}

void wait_for_event(Runtime& runtime, Stream& stream, const Event& event) {
  if (event.capture) return join_capture(runtime, stream, event);
  if (!event.recorded) return;
  if (stream.capture) {
    break_capture(runtime, *stream.capture, Status::StreamCaptureIsolation,
                  "would make captured work wait for an event that was recorded outside the capture",
                  "Wait for it before the capture or before cudaGraphLaunch, or pass cudaEventWaitExternal.");
  }
  stream.clock.join(event.recorded->clock);
  runtime.streams.enqueue(stream, runtime.work(HostEvent::Kind::StreamWait));
}

void record_in_graph(Runtime& runtime, void* handle, Stream& stream) {
  const std::shared_ptr<Event> event = runtime.events.at(handle);
  prepare_record(runtime, *event, stream);
  Work work = runtime.work(HostEvent::Kind::Record);
  work.parameters = EventUse{event, handle};
  work.on_queued = [event](const StreamOrder& order) {
    event->recorded = order;
    event->capture.reset();
  };
  ongoing_capture(stream)->add(stream, std::move(work));
}

void wait_in_graph(Runtime& runtime, Stream& stream, void* handle) {
  Work work = runtime.work(HostEvent::Kind::StreamWait);
  work.parameters = EventUse{runtime.events.at(handle), handle};
  ongoing_capture(stream)->add(stream, std::move(work));
}

double elapsed_milliseconds(Runtime& runtime, const Event& first, const Event& last) {
  require_time(runtime, first, 1);
  require_time(runtime, last, 2);
  require(first.device == last.device, "is given events of two devices",
          "Time each device with its own pair of events.", Status::InvalidHandle);
  const double start = time_of(runtime, first);
  const double end = time_of(runtime, last);
  if (!std::exchange(runtime.told_of_time_model, true)) tell_of_time_model(runtime);
  return (end - start) / 1e3;
}

}  // namespace wg::runtime
