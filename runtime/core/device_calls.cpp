#include "runtime/core/device_calls.hpp"

#include "runtime/core/memory/memory_calls.hpp"
#include "runtime/core/ordering/stream_calls.hpp"

namespace wg::runtime {

void reset_device(Runtime& runtime) {
  const int device = runtime.current_device();
  runtime.streams.run_up_to(runtime.streams.tail_of(device));
  runtime.sticky_error = Status::Success;
  runtime.wait_for_device();
  for (Allocation* allocation : runtime.allocations.live_on(device)) {
    if (!allocation->is_symbol) free_now(runtime, *allocation, runtime.call_site());
  }
  for (const void* stream : runtime.stream_handles.on_device(device)) destroy_stream(runtime, stream);
  for (const void* event : runtime.events.on_device(device)) runtime.events.remove(event, runtime.call_site());
  runtime.modules.unload_all(runtime.executor(), device);
  std::erase_if(runtime.peers, [&](const auto& pair) { return pair.first == device || pair.second == device; });
}

void set_limit(Runtime& runtime, Limit limit, std::size_t value) {
  runtime.limits[limit] = value;
  if (limit <= Limit::MallocHeapSize) runtime.executor().set_limit(limit, value);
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
