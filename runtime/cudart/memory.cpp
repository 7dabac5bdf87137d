#include "runtime/core/graphs/capture.hpp"
#include "runtime/core/memory/memory_calls.hpp"
#include "runtime/cudart/calls.hpp"

namespace wg::runtime::cudart {
namespace {

using Kind = Allocation::Kind;

/// cudaMallocHost reaches us as cudaHostAlloc.
std::string variable_name(Runtime& runtime) {
  const std::string name = first_variable(runtime, "cudaMalloc");
  return name.empty() ? runtime.first_argument("cudaHostAlloc") : name;
}

/// No bytes give a null pointer.
void allocate_into(Runtime& runtime, void** result, std::uint64_t size, Kind kind, unsigned flags = 0) {
  out(result) = nullptr;
  if (size == 0) return;
  Allocation& allocation = allocate(runtime, kind, size, variable_name(runtime));
  allocation.flags = flags;
  *result = pointer_to(allocation.base);
}

/// Returns the pitch.
std::uint64_t allocate_rows_into(Runtime& runtime, void** result, std::uint64_t width, std::uint64_t rows) {
  out(result) = nullptr;
  if (width != 0 && rows != 0) *result = pointer_to(allocate_rows(runtime, width, rows, variable_name(runtime)).base);
  return pitch_for(width);
}

cudaError_t free_memory(const char* name, void* pointer, Release release) {
  return call(name, [&](Runtime& runtime) {
    forbid_during_capture(runtime, "Free it after the capture, and after the graph's last launch.");
    if (pointer == nullptr && release != Release::Unregister) return;
    wait_and_free(runtime, allocation_to_free(runtime, address_of(pointer), release));
  });
}

/// Advice on where managed pages should live changes no result.
cudaError_t accept_advice(const char* name, const void* pointer, std::size_t size, cudaMemLocation place,
                          cudaStream_t stream) {
  return call(name, [&](Runtime& runtime) {
    runtime.stream(stream);
    const Allocation* allocation = runtime.allocations.find(address_of(pointer));
    require(allocation != nullptr && allocation->kind == Kind::Managed, "is given memory that is not managed",
            "It is only for memory from cudaMallocManaged that has not been freed.");
    allocation->require_room(address_of(pointer), size);
    if (place.type == cudaMemLocationTypeDevice) runtime.require_device(place.id, FindingKind::FailedCall);
  });
}

}  // namespace

extern "C" {

cudaError_t cudaMalloc(void** result, size_t size) {
  return call(__func__, [&](Runtime& runtime) { allocate_into(runtime, result, size, Kind::Device); });
}

cudaError_t cudaMallocManaged(void** result, size_t size, unsigned flags) {
  return call(__func__, [&](Runtime& runtime) {
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost, "is given flags that it does not take",
            "Pass cudaMemAttachGlobal or cudaMemAttachHost.");
    allocate_into(runtime, result, size, Kind::Managed);
  });
}

cudaError_t cudaMallocHost(void** result, size_t size) {
  return call(__func__, [&](Runtime& runtime) { allocate_into(runtime, result, size, Kind::Pinned); });
}

cudaError_t cudaHostAlloc(void** result, size_t size, unsigned flags) {
  return call(__func__, [&](Runtime& runtime) {
    require_flags(flags, cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined);
    allocate_into(runtime, result, size, Kind::Pinned, flags);
  });
}

cudaError_t cudaMallocPitch(void** result, size_t* pitch, size_t width, size_t height) {
  return call(__func__, [&](Runtime& runtime) { out(pitch) = allocate_rows_into(runtime, result, width, height); });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* result, cudaExtent extent) {
  return call(__func__, [&](Runtime& runtime) {
    out(result) = {nullptr, 0, extent.width, extent.height};
    result->pitch = allocate_rows_into(runtime, &result->ptr, extent.width, extent.height * extent.depth);
  });
}

cudaError_t cudaFree(void* pointer) { return free_memory(__func__, pointer, Release::Free); }
cudaError_t cudaFreeHost(void* pointer) { return free_memory(__func__, pointer, Release::FreeHost); }

cudaError_t cudaHostRegister(void* pointer, size_t size, unsigned flags) {
  return call(__func__, [&](Runtime& runtime) {
    require_flags(
        flags, cudaHostRegisterPortable | cudaHostRegisterMapped | cudaHostRegisterIoMemory | cudaHostRegisterReadOnly);
    register_host_memory(runtime, address_of(pointer), size, first_variable(runtime, "cudaHostRegister")).flags = flags;
  });
}

cudaError_t cudaHostUnregister(void* pointer) { return free_memory(__func__, pointer, Release::Unregister); }

cudaError_t cudaHostGetDevicePointer(void** result, void* pointer, unsigned flags) {
  return call(__func__, [&](Runtime& runtime) {
    require_flags(flags, 0);
    require_mapped(runtime, address_of(pointer));
    out(result) = pointer;
  });
}

cudaError_t cudaHostGetFlags(unsigned* flags, void* pointer) {
  return call(__func__, [&](Runtime& runtime) {
    const Allocation* found = runtime.allocations.find(address_of(pointer));
    if (found == nullptr || found->kind != Kind::Pinned)
      decline(Status::InvalidValue, "is given memory that is not pinned");
    out(flags) = found->flags | cudaHostAllocMapped;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* result, const void* pointer) {
  return call(__func__, [&](Runtime& runtime) {
    void* same = const_cast<void*>(pointer);
    out(result) = {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, same};
    if (const Allocation* found = runtime.allocations.find(address_of(pointer))) {
      const auto type = found->on_device()            ? cudaMemoryTypeDevice
                        : found->kind == Kind::Pinned ? cudaMemoryTypeHost
                                                      : cudaMemoryTypeManaged;
      *result = {type, static_cast<int>(found->device), same, found->on_device() ? nullptr : same};
    }
  });
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  return call(__func__, [&](Runtime& runtime) {
    if (total != nullptr) *total = runtime.device().memory_bytes;
    if (free != nullptr) *free = available_bytes(runtime);
  });
}

cudaError_t cudaGetSymbolAddress(void** result, const void* symbol) {
  return call(__func__, [&](Runtime& runtime) {
    out(result) = pointer_to(symbol_at(runtime, symbol, 1, FindingKind::FailedCall).base);
  });
}

cudaError_t cudaGetSymbolSize(size_t* result, const void* symbol) {
  return call(__func__,
              [&](Runtime& runtime) { out(result) = symbol_at(runtime, symbol, 1, FindingKind::FailedCall).size; });
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t size, cudaMemLocation place, unsigned,
                                 cudaStream_t stream) {
  return accept_advice(__func__, pointer, size, place, stream);
}

cudaError_t cudaMemAdvise(const void* pointer, size_t size, cudaMemoryAdvise advice, cudaMemLocation place) {
  const bool needs_place = advice == cudaMemAdviseSetPreferredLocation || advice == cudaMemAdviseSetAccessedBy ||
                           advice == cudaMemAdviseUnsetAccessedBy;
  return accept_advice(__func__, pointer, size, needs_place ? place : cudaMemLocation{}, nullptr);
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t size, unsigned) {
  return accept_advice(__func__, pointer, size, {}, stream);
}

}  // extern "C"

}  // namespace wg::runtime::cudart
