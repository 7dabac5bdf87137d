#include "runtime/core/memory/memory_calls.hpp"

#include <cstring>
#include <utility>

#include "engine/base/error.hpp"
#include "engine/run/gpus.hpp"
#include "runtime/core/graphs/capture.hpp"
#include "runtime/core/graphs/graph_memory.hpp"
#include "runtime/core/ordering/hazards.hpp"
#include "runtime/host/heap.hpp"

namespace wg::runtime {
namespace {

constexpr std::uint64_t kPitchAlignment = 512;

Allocation& track(Runtime& runtime, Allocation::Kind kind, Address base, std::uint64_t size, std::string name,
                  int device) {
  return runtime.allocations.add(
      {{kind, std::move(name), base, size, static_cast<std::uint32_t>(device)}, runtime.call_site()});
}

Allocation& logged(Runtime& runtime, Allocation& allocation) {
  runtime.journal.event(runtime.log_call(HostEvent::Kind::Allocate)).writes = {
      allocation.span(allocation.base, allocation.size)};
  return allocation;
}

void check_whole(Runtime& runtime, const StreamOrder& order, CallSite site, const Allocation& allocation,
                 Transfer role) {
  check_stream_races(runtime, order, runtime.sites.function(site), site, AccessKind::Store, allocation.base,
                     allocation.size, role);
}

[[noreturn]] void run_out_of_memory(Runtime& runtime, const std::string& amount) {
  runtime.failed_allocation = runtime.call_site();
  decline(Status::OutOfMemory, fmt::format("asks for {}, which do not fit in the free memory", amount));
}

}  // namespace

Allocation& take_memory(Runtime& runtime, Allocation::Kind kind, std::uint64_t size, std::string name, int device) {
  using enum Allocation::Kind;
  if (kind == Device && size > available_bytes(runtime)) run_out_of_memory(runtime, fmt::format("{} bytes", size));
  const auto where = kind == Device   ? AllocationKind::Device
                     : kind == Pinned ? AllocationKind::Pinned
                                      : AllocationKind::Managed;
  Address base = 0;
  try {
    base = runtime.executor().allocate(size, where, name);
  } catch (const DeviceLost&) {
    throw;
  } catch (const Error&) {
    run_out_of_memory(runtime, fmt::format("{} bytes", size));
  }
  heap().add_cudas({base, size});
  return track(runtime, kind, base, size, std::move(name), device);
}

std::uint64_t available_bytes(Runtime& runtime) {
  if (const auto on_gpu = run::free_gpu_bytes(runtime.executor())) return *on_gpu;
  return runtime.device().memory_bytes - runtime.allocations.used_on(runtime.current_device());
}

Allocation& allocate(Runtime& runtime, Allocation::Kind kind, std::uint64_t size, std::string name) {
  forbid_during_capture(runtime, "Allocate before the capture, or use cudaMallocAsync in the captured stream.");
  return logged(runtime, take_memory(runtime, kind, size, std::move(name), runtime.current_device()));
}

Allocation& allocate_in_stream(Runtime& runtime, std::uint64_t size, std::string name, Stream& stream,
                               const std::shared_ptr<MemoryPool>& pool) {
  if (stream.capture) return allocate_in_graph(runtime, size, std::move(name), stream);
  runtime.streams.require_not_blocked(stream, runtime.call_site());
  forbid_during_capture(runtime, "Give it the captured stream, or make the call before the capture.");
  if (!pool->has_room(size)) run_out_of_memory(runtime, fmt::format("{} bytes of a pool of {}", size, pool->most));
  Allocation& allocation = take_memory(runtime, pool->kind, size, std::move(name), pool->device);
  (allocation.pool = pool)->take(size);
  allocation.stream_ordered = runtime.has_stream_ordered_memory = true;
  Work work = runtime.work(HostEvent::Kind::Allocate);
  work.event.writes = {allocation.span(allocation.base, size)};
  // It is told of at once, since its turn need never come.
  if (const auto order = runtime.streams.enqueue(stream, std::move(work)))
    check_whole(runtime, *order, runtime.call_site(), allocation, Transfer::Allocation);
  return allocation;
}

std::uint64_t pitch_for(std::uint64_t row_bytes) {
  return (row_bytes + kPitchAlignment - 1) / kPitchAlignment * kPitchAlignment;
}

Allocation& allocate_rows(Runtime& runtime, std::uint64_t row_bytes, std::uint64_t rows, std::string name) {
  const std::uint64_t pitch = pitch_for(row_bytes);
  if (pitch == 0 || rows > UINT64_MAX / pitch)
    run_out_of_memory(runtime, fmt::format("{} rows of {} bytes", rows, row_bytes));
  Allocation& allocation = allocate(runtime, Allocation::Kind::Device, pitch * rows, std::move(name));
  allocation.pitched = true;
  allocation.row_bytes = row_bytes;
  return allocation;
}

Allocation& register_host_memory(Runtime& runtime, Address base, std::uint64_t size, std::string name) {
  forbid_during_capture(runtime);
  require(size != 0, "is given a size of 0");
  if (runtime.allocations.find(base) != nullptr || runtime.allocations.find(base + size - 1) != nullptr)
    decline(Status::HostMemoryAlreadyRegistered, "is given memory that is already registered, or came from CUDA");
  require(is_mapped(base, size), "is given memory that is not all allocated",
          "It pins memory that the program has already: allocate that first.");
  const bool reachable = runtime.executor().map_host_memory({pointer_to(base), size}, name);
  Allocation& allocation =
      logged(runtime, track(runtime, Allocation::Kind::Pinned, base, size, std::move(name), runtime.current_device()));
  allocation.registered = true;
  allocation.kernels_reach = reachable;
  return allocation;
}

void require_mapped(Runtime& runtime, Address address) {
  const Allocation* allocation = runtime.allocations.find(address);
  require(allocation != nullptr && !allocation->on_device(), "is given memory that is not pinned",
          "Allocate it with cudaHostAlloc, or pin it with cudaHostRegister.");
  if (!allocation->kernels_reach) {
    fail("on a GPU, kernels cannot use memory from cudaHostRegister: use cudaHostAlloc, or --backend cpu");
  }
}

Allocation& symbol_at(Runtime& runtime, const void* symbol, unsigned nth, FindingKind kind) {
  if (Allocation* found = runtime.modules.variable(symbol, runtime.executor(), runtime.current_device())) return *found;
  const auto refusal = [&](const char* what, const char* advice) {
    return Failure{fmt::format(fmt::runtime(what), runtime.argument(nth, "a variable")), advice, Status::InvalidSymbol,
                   kind};
  };
  // CUDA's header takes the symbol by reference, so a pointer in its place arrives as the address of that pointer.
  const void* inner = nullptr;
  if (is_mapped(address_of(symbol), sizeof inner)) std::memcpy(static_cast<void*>(&inner), symbol, sizeof inner);
  if (runtime.argument_text(nth).find('"') != std::string::npos)
    throw refusal("is given the name of {} as a string", "Pass the variable itself, without quotation marks.");
  if (runtime.modules.is_variable(inner))
    throw refusal("is given the address of {}, not the variable", "Pass the variable's own name, without `&`.");
  if (runtime.allocations.find(address_of(inner)) != nullptr || runtime.allocations.find(address_of(symbol)) != nullptr)
    throw refusal("is given {}, which points to an allocation", "Such memory is no symbol: copy it with cudaMemcpy.");
  throw refusal("is given {}, which is no __device__ or __constant__ variable",
                "Pass the name of such a variable, whole. A part of it is chosen by the offset.");
}

void return_to_pool(Runtime& runtime, Allocation& allocation) {
  if (const auto pool = std::exchange(allocation.pool, nullptr)) pool->give_back(allocation.size);
  if (allocation.of_graph) unclaim(runtime, *allocation.of_graph);
}

void wait_and_free(Runtime& runtime, Allocation& allocation) {
  return_to_pool(runtime, allocation);
  const std::size_t event = runtime.log_call(HostEvent::Kind::Free);
  runtime.journal.event(event).writes = {allocation.span(allocation.base, allocation.size)};
  StreamClock clock = runtime.streams.tail_of(static_cast<int>(allocation.device));
  clock.join(runtime.streams.tail_of(runtime.current_device()));
  if (allocation.stream_ordered) {
    runtime.streams.run_up_to(clock);
    const StreamOrder of_host{.host_waits = runtime.streams.host_waits()};
    check_whole(runtime, of_host, runtime.call_site(), allocation, Transfer::HostFree);
  }
  runtime.wait(clock, event);
  if (!allocation.freed_at) free_now(runtime, allocation, runtime.call_site());
}

void free_in_stream(Runtime& runtime, Address base, Stream& stream) {
  if (stream.capture) return free_in_graph(runtime, base, stream);
  runtime.streams.require_not_blocked(stream, runtime.call_site());
  forbid_during_capture(runtime);
  Allocation& allocation = allocation_to_free(runtime, base, Release::Free);
  const auto run = [&runtime, base, site = runtime.call_site()](const StreamOrder& order, std::size_t /*event*/) {
    if (Allocation* live = runtime.allocations.find(base)) {
      check_whole(runtime, order, site, *live, Transfer::Free);
      free_now(runtime, *live, site);
    }
    return 0.0;
  };
  Work work = runtime.work(HostEvent::Kind::Free, DeviceEngine::None, run);
  work.event.writes = {allocation.span(allocation.base, allocation.size)};
  runtime.streams.enqueue(stream, std::move(work));
  return_to_pool(runtime, allocation);
  if (!allocation.of_graph) allocation.queued_free = runtime.call_site();
}

void free_now(Runtime& runtime, Allocation& allocation, CallSite site) {
  if (allocation.of_graph) return allocation.of_graph->free(site);
  runtime.early_accesses.forget(allocation.base, allocation.size);
  if (!allocation.registered) runtime.unwritten.overwrite(allocation.base, allocation.size);
  if (allocation.kernels_reach) runtime.executor().free(allocation.base);
  runtime.allocations.mark_freed(allocation, site);
}

void* allocate_array(Runtime& runtime, TexelFormat format, TexelExtent extent, std::string name) {
  forbid_during_capture(runtime);
  const auto array = std::make_shared<Array>(Array{.format = format, .extent = extent});
  if (array->bytes() > runtime.device().memory_bytes)
    run_out_of_memory(runtime, fmt::format("{} bytes", array->bytes()));
  array->handle = runtime.executor().create_array(format, extent);
  array->index = runtime.journal.add_allocation({HostAllocation::Kind::Array, std::move(name), 0, array->bytes(),
                                                 static_cast<std::uint32_t>(runtime.current_device())});
  runtime.journal.event(runtime.log_call(HostEvent::Kind::Allocate)).writes = {{array->index, 0, array->bytes()}};
  return runtime.arrays.add(array);
}

void free_array(Runtime& runtime, const void* handle) {
  forbid_during_capture(runtime);
  const Array array = *runtime.arrays.at(handle, FindingKind::InvalidFree);
  const std::size_t event = runtime.log_call(HostEvent::Kind::Free);
  runtime.journal.event(event).writes = {{array.index, 0, array.bytes()}};
  runtime.wait(runtime.streams.tail_of(runtime.current_device()), event);
  runtime.executor().destroy(array.handle);
  for (auto& [object, texture] : runtime.textures) {
    if (texture.array == array.handle) texture = {};
  }
  runtime.arrays.remove(handle, runtime.call_site());
}

Handle create_texture(Runtime& runtime, const Texture& texture) {
  const Handle handle = runtime.executor().create_texture(texture);
  runtime.textures[handle] = texture;
  return handle;
}

Handle create_surface(Runtime& runtime, const Array& array) {
  const Handle handle = runtime.executor().create_surface(array.handle);
  runtime.textures[handle] = {};
  return handle;
}

void destroy_texture(Runtime& runtime, Handle handle) {
  require(runtime.textures.erase(handle) != 0, "is given an object that was never created, or is already destroyed",
          "Destroy each object once.");
  runtime.streams.drain();  // Launches that are still queued may use it.
  runtime.executor().destroy(handle);
}

}  // namespace wg::runtime
