#include "engine/base/error.hpp"
#include "runtime/driver/contexts.hpp"

namespace wg::runtime::driver {
namespace {

/// Null is the current one. Asking about that is how a program learns whether there is one, so it is no mistake.
Context& asked_about(CUcontext handle) {
  if (handle != nullptr) return contexts().at(handle);
  if (Contexts::top() == nullptr) throw Answer{status_of(CUDA_ERROR_INVALID_CONTEXT)};
  if (Contexts::top()->users == 0) throw Answer{status_of(CUDA_ERROR_CONTEXT_IS_DESTROYED)};
  return *Contexts::top();
}

/// It ends when it has no user left, or at once if it is `forced` to.
void leave_context(Runtime& runtime, CUcontext handle, bool forced) {
  require(handle != nullptr, "is given a null pointer for the context");
  Context& context = contexts().at(handle);
  require(!context.is_primary || !forced, "is given a primary context", "Give it back with cuDevicePrimaryCtxRelease.",
          status_of(CUDA_ERROR_INVALID_CONTEXT));
  if (!forced && context.users > 1) {
    --context.users;
    return;
  }
  contexts().end(runtime, context);
  if (Contexts::top() == &context) Contexts::pop(runtime);
}

/// For the calls that need no current context.
CUresult manage(const char* symbol, const CallBody& body) { return call(symbol, body, Needs::Init); }

}  // namespace

extern "C" {

CUresult cuDevicePrimaryCtxRetain(CUcontext* result, CUdevice device) {
  return manage(__func__, [&](Runtime& runtime) {
    Context& context = contexts().primary(runtime, device);
    out(result) = context.handle();
    ++context.users;
  });
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  return manage(__func__, [&](Runtime& runtime) {
    Context& context = contexts().primary(runtime, device);
    if (context.users == 0) decline(status_of(CUDA_ERROR_INVALID_CONTEXT), "releases a context that is not retained");
    if (--context.users == 0) contexts().end(runtime, context);
  });
}

CUresult cuDevicePrimaryCtxReset(CUdevice device) {
  return manage(__func__, [&](Runtime& runtime) {
    Context& context = contexts().primary(runtime, device);
    const unsigned users = context.users - (context.is_used_by_runtime_api ? 1 : 0);
    contexts().end(runtime, context);
    context.users = users;
  });
}

CUresult cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned flags) {
  return manage(__func__, [&](Runtime& runtime) {
    require_flags(flags, CU_CTX_FLAGS_MASK);
    contexts().primary(runtime, device).flags = flags;
  });
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned* flags, int* is_active) {
  return manage(__func__, [&](Runtime& runtime) {
    const Context& context = contexts().primary(runtime, device);
    out(flags) = context.flags;
    out(is_active) = context.users != 0 ? 1 : 0;
  });
}

CUresult cuCtxCreate(CUcontext* result, CUctxCreateParams* wishes, unsigned flags, CUdevice device) {
  return manage(__func__, [&](Runtime& runtime) {
    if (wishes != nullptr && (wishes->numExecAffinityParams != 0 || wishes->cigParams != nullptr))
      fail("contexts that have a part of a device are not supported");
    require_flags(flags, CU_CTX_FLAGS_MASK);
    runtime.require_device(device);
    CUcontext& handle = out(result);
    Contexts::push(runtime, contexts().create(device, flags));
    handle = Contexts::top()->handle();
  });
}

CUresult cuCtxDestroy(CUcontext context) {
  return manage(__func__, [&](Runtime& runtime) { leave_context(runtime, context, true); });
}

CUresult cuCtxAttach(CUcontext* result, unsigned flags) {
  return manage(__func__, [&](Runtime&) {
    require_flags(flags, 0);
    out(result) = asked_about(nullptr).handle();
    ++Contexts::current().users;
  });
}

CUresult cuCtxDetach(CUcontext context) {
  return manage(__func__, [&](Runtime& runtime) { leave_context(runtime, context, false); });
}

CUresult cuCtxPushCurrent(CUcontext context) {
  return manage(__func__, [&](Runtime& runtime) {
    require(context != nullptr, "is given a null pointer for the context");
    Contexts::push(runtime, contexts().at(context));
  });
}

CUresult cuCtxPopCurrent(CUcontext* result) {
  return manage(__func__, [&](Runtime& runtime) {
    Context* old = Contexts::pop(runtime);
    if (old == nullptr) decline(status_of(CUDA_ERROR_INVALID_CONTEXT), "finds no current context");
    give(result, old->handle());
  });
}

CUresult cuCtxSetCurrent(CUcontext handle) {
  return manage(__func__, [&](Runtime& runtime) {
    Context* context = handle != nullptr ? &contexts().at(handle) : nullptr;
    Contexts::pop(runtime);
    if (context != nullptr) Contexts::push(runtime, *context);
  });
}

CUresult cuCtxGetCurrent(CUcontext* result) {
  return manage(__func__,
                [&](Runtime&) { out(result) = Contexts::top() != nullptr ? Contexts::top()->handle() : nullptr; });
}

CUresult cuCtxGetDevice_v2(CUdevice* device, CUcontext context) {
  return manage(__func__, [&](Runtime&) { out(device) = asked_about(context).device; });
}

CUresult cuCtxGetDevice(CUdevice* device) { return cuCtxGetDevice_v2(device, nullptr); }

CUresult cuCtxGetId(CUcontext context, unsigned long long* id) {
  return manage(__func__, [&](Runtime&) { out(id) = address_of(&asked_about(context)); });
}

CUresult cuCtxGetApiVersion(CUcontext context, unsigned* version) {
  return manage(__func__, [&](Runtime&) {
    asked_about(context);
    out(version) = 3020;  // When the API last changed in a way that contexts must know of.
  });
}

CUresult cuCtxGetFlags(unsigned* flags) {
  return call(__func__, [&](Runtime&) { out(flags) = Contexts::current().flags; });
}

CUresult cuCtxSetFlags(unsigned flags) {
  return call(__func__, [&](Runtime&) {
    require_flags(flags, CU_CTX_FLAGS_MASK);
    Contexts::current().flags = flags;
  });
}

CUresult cuCtxSynchronize() { return same_as(__func__, cudaDeviceSynchronize); }

CUresult cuCtxSynchronize_v2(CUcontext context) {
  if (context == nullptr) return cuCtxSynchronize();
  return manage(__func__,
                [&](Runtime& runtime) { runtime.wait(runtime.streams.tail_of(contexts().at(context).device)); });
}

CUresult cuCtxSetLimit(CUlimit limit, size_t value) {
  return same_as(__func__, cudaDeviceSetLimit, static_cast<cudaLimit>(limit), value);
}

CUresult cuCtxGetLimit(size_t* value, CUlimit limit) {
  return same_as(__func__, cudaDeviceGetLimit, value, static_cast<cudaLimit>(limit));
}

CUresult cuCtxGetStreamPriorityRange(int* least, int* greatest) {
  return same_as(__func__, cudaDeviceGetStreamPriorityRange, least, greatest);
}

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags) {
  return call(__func__, [&](Runtime& runtime) {
    borrow(runtime, cudaDeviceEnablePeerAccess, contexts().at(peer).device, flags);
  });
}

CUresult cuCtxDisablePeerAccess(CUcontext peer) {
  return call(__func__,
              [&](Runtime& runtime) { borrow(runtime, cudaDeviceDisablePeerAccess, contexts().at(peer).device); });
}

CUresult cuCtxSetCacheConfig(CUfunc_cache wish) {
  return call(__func__, [&](Runtime&) { Contexts::current().cache_wish = wish; });
}

CUresult cuCtxGetCacheConfig(CUfunc_cache* wish) {
  return call(__func__, [&](Runtime&) { out(wish) = Contexts::current().cache_wish; });
}

CUresult cuCtxGetSharedMemConfig(CUsharedconfig* banks) {
  return call(__func__, [&](Runtime&) { out(banks) = CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE; });
}

CUresult cuCtxSetSharedMemConfig(CUsharedconfig /*wish*/) { return accept(__func__); }
CUresult cuCtxResetPersistingL2Cache() { return accept(__func__); }
CUresult cuProfilerStart() { return accept(__func__); }
CUresult cuProfilerStop() { return accept(__func__); }

}  // extern "C"

}  // namespace wg::runtime::driver
