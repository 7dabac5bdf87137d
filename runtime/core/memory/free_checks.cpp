#include <array>

#include "engine/base/error.hpp"
#include "runtime/core/graphs/graph_memory.hpp"
#include "runtime/core/memory/memory_calls.hpp"

namespace wg::runtime {
namespace {

struct Sort {
  const char* made;
  const char* call;
};

/// By Release.
constexpr std::array kSorts{Sort{"allocated for the device", "cudaFree"},
                            Sort{"allocated as pinned host memory", "cudaFreeHost"},
                            Sort{"registered", "cudaHostUnregister"}};

Release release_of(const Allocation& allocation) {
  if (allocation.registered) return Release::Unregister;
  if (allocation.stream_ordered) return Release::Free;
  return allocation.kind == Allocation::Kind::Pinned ? Release::FreeHost : Release::Free;
}

Failure freed_before(Runtime& runtime, CallSite earlier) {
  if (runtime.sites.function(earlier) == "cudaDeviceReset") {
    return {.message = "which cudaDeviceReset has already freed",
            .advice = "A reset frees all of the device's memory. Make it the last call, or leave it out.",
            .earlier = earlier};
  }
  const bool is_same_line = runtime.sites.line(earlier) == runtime.sites.line(runtime.call_site());
  return {.message = "which was already freed",
          .advice = is_same_line ? "This line runs twice for one pointer. Free each allocation once."
                                 : "Free each allocation once: remove one of the two calls.",
          .earlier = earlier};
}

Failure not_allocated(Runtime& runtime, Address address, Release call) {
  if (runtime.arrays.contains(pointer_to(address))) return {"which is a cudaArray", "Use cudaFreeArray."};
  if (call == Release::Unregister) return {"which is not registered", "Call it once for each cudaHostRegister."};
  if (find_heap_block(address)) return {"which is host memory from malloc or new", "Give it back with free or delete."};
  if (end_of_frame(address)) {
    return {"which is the address of a variable on the stack", runtime.argument_text(0).find('&') != std::string::npos
                                                                   ? "Pass the pointer itself, without `&`."
                                                                   : "Such a variable needs no freeing."};
  }
  return {fmt::format("but no CUDA call has allocated memory at {:#x}", address)};
}

/// Its message follows the pointer's name.
std::optional<Failure> why_not(Runtime& runtime, const Allocation* found, Address address, Release call) {
  if (found != nullptr ? found->is_symbol : runtime.modules.is_variable(pointer_to(address)))
    return Failure{"which is a variable of the device code", "It lasts as long as the program, and needs no freeing."};
  if (found == nullptr) return not_allocated(runtime, address, call);
  if (const auto earlier = found->freed_at ? found->freed_at : found->queued_free)
    return freed_before(runtime, *earlier);
  if (found->of_graph && !found->of_graph->is_claimed) {
    return Failure{.message = "which is not allocated now. It belongs to the graph's node",
                   .advice = "Free it once after each launch of that graph, unless a node frees it.",
                   .earlier = found->site};
  }
  const Sort& sort = kSorts.at(static_cast<std::size_t>(release_of(*found)));
  if (release_of(*found) != call) {
    return Failure{.message = fmt::format("which was {}", sort.made),
                   .advice = fmt::format("Use {}.", sort.call),
                   .earlier = found->site};
  }
  if (address == found->base) return std::nullopt;
  return Failure{.message = fmt::format("which points to byte {} of what was {}", address - found->base, sort.made),
                 .advice = "Keep the pointer to the start, and pass that.",
                 .earlier = found->site};
}

}  // namespace

Allocation& allocation_to_free(Runtime& runtime, Address base, Release call) {
  Allocation* found = runtime.allocations.find_any(base);
  std::optional<Failure> failure = why_not(runtime, found, base, call);
  if (!failure) return *found;
  failure->message = fmt::format("is given {}, {}", runtime.argument(0, "a pointer"), failure->message);
  failure->kind = FindingKind::InvalidFree;
  if (call == Release::Unregister) failure->status = Status::HostMemoryNotRegistered;
  throw *std::move(failure);
}

}  // namespace wg::runtime
