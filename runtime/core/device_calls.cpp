#include "runtime/core/device_calls.hpp"

#include <array>

#include "engine/base/error.hpp"
#include "runtime/core/graphs/capture.hpp"
#include "runtime/core/memory/memory_calls.hpp"
#include "runtime/core/ordering/stream_calls.hpp"

namespace wg::runtime {

void reset_device(Runtime& runtime) {
  const int device = runtime.current_device();
  runtime.streams.run_up_to(runtime.streams.tail_of(device));
  runtime.sticky_error = Status::Success;
  runtime.wait_for_device();
  for (Allocation* allocation : runtime.allocations.live_on(device)) {
    return_to_pool(runtime, *allocation);
    allocation->of_graph.reset();
    if (!allocation->is_symbol) free_now(runtime, *allocation, runtime.call_site());
  }
  for (const void* stream : runtime.stream_handles.on_device(device)) destroy_stream(runtime, stream);
  for (const void* event : runtime.events.on_device(device)) runtime.events.remove(event, runtime.call_site());
  runtime.modules.unload_all(runtime.executor(), device);
  std::erase_if(runtime.peers, [&](const auto& pair) { return pair.first == device || pair.second == device; });
}

std::size_t limit_value(Runtime& runtime, Limit limit) {
  if (runtime.limits.contains(limit)) return runtime.limits[limit];
  constexpr std::size_t kPrintfBytesPerSm = 64 << 10;
  // The last three are the depth and the count of launches from device code, and the size of a fetch into L2.
  const std::array<std::size_t, 6> defaults{
      kDefaultStackBytes, kPrintfBytesPerSm * runtime.device().sm_count, 8 << 20, 2, 2048, 64};
  const auto index = static_cast<std::size_t>(limit);
  return index < defaults.size() ? defaults.at(index) : 0;
}

void set_limit(Runtime& runtime, Limit limit, std::size_t value) {
  forbid_during_capture(runtime);
  runtime.streams.run_up_to(runtime.streams.tail_of(runtime.current_device()));
  if (limit == Limit::StackSize) {
    constexpr std::size_t kMostStackBytes = 512 << 10;
    require(value < kMostStackBytes, "is given a stack of 512 KiB or more", "This is the size for each thread.");
    value = (value + 15) / 16 * 16;
  }
  const bool is_heap = limit == Limit::MallocHeapSize;
  if ((is_heap || limit == Limit::PrintfFifoSize) && value != limit_value(runtime, limit) &&
      runtime.modules.has_run_a_caller_of(is_heap ? "malloc" : "vprintf")) {
    throw Failure{fmt::format("comes after a kernel that uses {}", is_heap ? "malloc" : "printf"),
                  "Set this limit before the first such launch."};
  }
  try {
    if (limit <= Limit::MallocHeapSize) runtime.executor().set_limit(limit, value);
  } catch (const DeviceLost&) {
    throw;
  } catch (const Error& error) {
    decline(Status::OutOfMemory, fmt::format("is refused: {}", error.what()));
  }
  runtime.limits[limit] = value;
}

void enable_peer_access(Runtime& runtime, int peer) {
  runtime.require_device(peer);
  if (peer == runtime.current_device()) decline(Status::PeerAccessUnsupported, "is given the current device");
  if (!runtime.peers.emplace(runtime.current_device(), peer).second)
    decline(Status::PeerAccessAlreadyEnabled, "enables what is already enabled");
}

void disable_peer_access(Runtime& runtime, int peer) {
  runtime.require_device(peer);
  if (runtime.peers.erase({runtime.current_device(), peer}) == 0)
    decline(Status::PeerAccessNotEnabled, "disables what is not enabled");
}

}  // namespace wg::runtime
