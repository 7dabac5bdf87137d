// Stream-ordered memory and its pools.

#include <cstring>
#include <span>

#include "runtime/core/graphs/graph_memory.hpp"
#include "runtime/core/memory/memory_calls.hpp"
#include "runtime/cudart/calls.hpp"

namespace wg::runtime::cudart {
namespace {

cudaError_t allocate_from(const char* name, void** result, std::size_t size, std::optional<void*> pool,
                          cudaStream_t handle) {
  return call(name, [&](Runtime& runtime) {
    Stream& stream = runtime.stream(handle);
    const auto& from = runtime.pools.at(pool ? *pool : runtime.pools.current_of(stream.device));
    out(result) = nullptr;
    if (size != 0)
      *result = pointer_to(allocate_in_stream(runtime, size, first_variable(runtime, "cudaMalloc"), stream, from).base);
  });
}

int device_at(Runtime& runtime, const cudaMemLocation& location) {
  require(location.type == cudaMemLocationTypeDevice, "is given a location that is no device",
          "Set its `type` to cudaMemLocationTypeDevice.");
  runtime.require_device(location.id, FindingKind::FailedCall);
  return location.id;
}

/// The program's value has the same type.
std::span<std::byte> field_of(MemoryPool& pool, cudaMemPoolAttr attribute) {
  const auto bytes = [](auto& field) {
    return std::as_writable_bytes(std::span<std::decay_t<decltype(field)>>(&field, 1));
  };
  switch (attribute) {
    case cudaMemPoolReuseFollowEventDependencies:
    case cudaMemPoolReuseAllowOpportunistic:
    case cudaMemPoolReuseAllowInternalDependencies:
      return bytes(pool.reuse.at(attribute - cudaMemPoolReuseFollowEventDependencies));
    case cudaMemPoolAttrReleaseThreshold:
      return bytes(pool.release_threshold);
    case cudaMemPoolAttrReservedMemCurrent:
      return bytes(pool.reserved.now);
    case cudaMemPoolAttrReservedMemHigh:
      return bytes(pool.reserved.highest);
    case cudaMemPoolAttrUsedMemCurrent:
      return bytes(pool.used.now);
    case cudaMemPoolAttrUsedMemHigh:
      return bytes(pool.used.highest);
  }
  throw Failure{"is given an unknown attribute"};
}

void reset_highest(MemoryPool::Gauge& gauge, const void* value) {
  require(in(static_cast<const std::uint64_t*>(value)) == 0, "is given a highest value that is not 0",
          "Such an attribute can only be reset.");
  gauge.highest = gauge.now;
}

MemoryPool& pool_of_graphs(Runtime& runtime, int device) {
  runtime.require_device(device, FindingKind::FailedCall);
  return runtime.pools.of_graphs(device);
}

bool is_highest(cudaGraphMemAttributeType attribute) {
  return attribute == cudaGraphMemAttrUsedMemHigh || attribute == cudaGraphMemAttrReservedMemHigh;
}

}  // namespace

extern "C" {

cudaError_t cudaMallocAsync(void** result, size_t size, cudaStream_t stream) {
  return allocate_from(__func__, result, size, std::nullopt, stream);
}

cudaError_t cudaMallocFromPoolAsync(void** result, size_t size, cudaMemPool_t pool, cudaStream_t stream) {
  return allocate_from(__func__, result, size, pool, stream);
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return call(__func__, [&](Runtime& runtime) {
    if (pointer != nullptr) free_in_stream(runtime, address_of(pointer), runtime.stream(stream));
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* result, const cudaMemPoolProps* given) {
  return call(__func__, [&](Runtime& runtime) {
    const cudaMemPoolProps& what = in(given);
    const bool is_managed = what.allocType == cudaMemAllocationTypeManaged;
    require(is_managed || what.allocType == cudaMemAllocationTypePinned, "is given no type of memory",
            "Set `allocType` to cudaMemAllocationTypePinned.");
    MemoryPool pool{.most = what.maxSize != 0 ? what.maxSize : UINT64_MAX};
    if (is_managed || what.location.type >= cudaMemLocationTypeHost) {
      pool.kind = is_managed ? Allocation::Kind::Managed : Allocation::Kind::Pinned;
    } else {
      pool.device = device_at(runtime, what.location);
    }
    out(result) = static_cast<cudaMemPool_t>(runtime.pools.create(pool));
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return call(__func__, [&](Runtime& runtime) { runtime.pools.destroy(pool, runtime.call_site()); });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* result, int device) {
  return call(__func__, [&](Runtime& runtime) {
    runtime.require_device(device);
    out(result) = static_cast<cudaMemPool_t>(runtime.pools.default_of(device));
  });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* result, int device) {
  return call(__func__, [&](Runtime& runtime) {
    runtime.require_device(device);
    out(result) = static_cast<cudaMemPool_t>(runtime.pools.current_of(device));
  });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return call(__func__, [&](Runtime& runtime) {
    runtime.require_device(device, FindingKind::FailedCall);
    runtime.pools.set_current(device, pool);
  });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t kept) {
  return call(__func__, [&](Runtime& runtime) { runtime.pools.at(pool)->trim(kept); });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* result) {
  return call(__func__, [&](Runtime& runtime) {
    const std::span<std::byte> field = field_of(*runtime.pools.at(pool), attribute);
    std::memcpy(&out(static_cast<std::byte*>(result)), field.data(), field.size());
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t handle, cudaMemPoolAttr attribute, void* value) {
  return call(__func__, [&](Runtime& runtime) {
    MemoryPool& pool = *runtime.pools.at(handle);
    require(value != nullptr, "is given a null pointer for the value");
    if (attribute == cudaMemPoolAttrReservedMemHigh) return reset_highest(pool.reserved, value);
    if (attribute == cudaMemPoolAttrUsedMemHigh) return reset_highest(pool.used, value);
    const std::span<std::byte> field = field_of(pool, attribute);
    require(attribute <= cudaMemPoolAttrReleaseThreshold, "is given an attribute that can only be read");
    std::memcpy(field.data(), value, field.size());
  });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t handle, const cudaMemAccessDesc* users, size_t count) {
  return call(__func__, [&](Runtime& runtime) {
    MemoryPool& pool = *runtime.pools.at(handle);
    for (const cudaMemAccessDesc& user : std::span(&in(users), count)) {
      const int device = device_at(runtime, user.location);
      pool.access[device] = user.flags;
      if (user.flags != cudaMemAccessFlagsProtNone) runtime.peers.emplace(device, pool.device);
    }
  });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* result, cudaMemPool_t handle, cudaMemLocation* location) {
  return call(__func__, [&](Runtime& runtime) {
    MemoryPool& pool = *runtime.pools.at(handle);
    const int device = device_at(runtime, in(location));
    const bool is_own = pool.kind == Allocation::Kind::Device && device == pool.device;
    out(result) = is_own ? cudaMemAccessFlagsProtReadWrite : static_cast<cudaMemAccessFlags>(pool.access[device]);
  });
}

/// A graph keeps what it has used until a trim, so CUDA counts all that is reserved as in use.
cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute, void* result) {
  return call(__func__, [&](Runtime& runtime) {
    const MemoryPool::Gauge& gauge = pool_of_graphs(runtime, device).reserved;
    out(static_cast<std::uint64_t*>(result)) = is_highest(attribute) ? gauge.highest : gauge.now;
  });
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute, void* value) {
  return call(__func__, [&](Runtime& runtime) {
    require(is_highest(attribute), "is given an attribute that can only be read");
    reset_highest(pool_of_graphs(runtime, device).reserved, value);
  });
}

cudaError_t cudaDeviceGraphMemTrim(int device) {
  return call(__func__, [&](Runtime& runtime) {
    pool_of_graphs(runtime, device).trim(0);
    release_graph_memory(runtime);
  });
}

}  // extern "C"

}  // namespace wg::runtime::cudart
