#pragma once

#include <functional>

#include "runtime/core/runtime.hpp"

// What a program can do with streams and events.

namespace wg::runtime {

inline constexpr int kHighestStreamPriority = -5;

/// The parameters of a host node.
struct HostFunction {
  void (*function)(void*) = nullptr;
  void* data = nullptr;
};

/// The parameters of a node that records an event or waits for one.
struct EventUse {
  std::shared_ptr<Event> event;
  void* handle = nullptr;
};

/// Returns its handle.
void* create_stream(Runtime& runtime, std::string name, bool non_blocking, int priority);
void destroy_stream(Runtime& runtime, const void* handle);
/// What there is to wait for or ask about. An event that was never recorded has nothing.
StreamClock work_of(Runtime& runtime, const Stream& stream);
std::optional<StreamClock> work_of(Runtime& runtime, const Event& event);
void synchronize_device(Runtime& runtime);
/// The first question about unfinished work fails as not ready. The device then gets on with it.
void poll(Runtime& runtime, const StreamClock& clock);
/// The callback is given the sticky error.
void add_callback(Runtime& runtime, Stream& stream, const std::function<void(Status)>& callback);
/// After a sticky error it is not called.
void call_on_host(Runtime& runtime, Stream& stream, HostFunction host);

void record_event(Runtime& runtime, Event& event, Stream& stream);
void wait_for_event(Runtime& runtime, Stream& stream, const Event& event);
/// In a captured stream those two only make edges. These make nodes, which use the event at each launch.
void record_in_graph(Runtime& runtime, void* handle, Stream& stream);
void wait_in_graph(Runtime& runtime, Stream& stream, void* handle);
/// The first time, it also tells the user where the times come from.
double elapsed_milliseconds(Runtime& runtime, const Event& first, const Event& last);

}  // namespace wg::runtime
