#include "runtime/driver/contexts.hpp"

#include <algorithm>
#include <vector>

#include "runtime/core/device_calls.hpp"

namespace wg::runtime::driver {
namespace {

std::vector<Context*>& context_stack() {
  // A program's destructors call CUDA after its main thread's thread_local objects are gone.
  thread_local auto* const stack = new std::vector<Context*>;
  return *stack;
}

}  // namespace

Contexts& contexts() {
  static Contexts all;
  return all;
}

void Contexts::follow_runtime_api(Runtime& runtime) {
  if (!cudart::take_news_of_call()) return;
  is_started = true;
  const int device = runtime.current_device();
  if (top() != nullptr && top()->device == device && top()->users != 0) return;
  Context& context = primary(runtime, device);
  if (!std::exchange(context.is_used_by_runtime_api, true)) ++context.users;
  pop(runtime);
  push(runtime, context);
}

Context& Contexts::create(int device, unsigned flags) {
  return all_.emplace_back(Context{.device = device, .flags = flags, .users = 1});
}

Context& Contexts::primary(Runtime& runtime, int device) {
  runtime.require_device(device);
  Context*& context = primaries_[device];
  if (context == nullptr) context = &all_.emplace_back(Context{.device = device, .is_primary = true});
  return *context;
}

Context& Contexts::at(CUcontext handle) {
  const auto found = std::ranges::find_if(all_, [&](Context& each) { return each.handle() == handle; });
  require(found != all_.end(), "is given a context that was never created",
          "Get one from cuCtxCreate or cuDevicePrimaryCtxRetain.", status_of(CUDA_ERROR_INVALID_CONTEXT));
  if (found->users != 0 || found->is_primary) return *found;
  throw Failure{"is given a context that was destroyed", "Destroy it once, after its last use.",
                status_of(CUDA_ERROR_INVALID_CONTEXT), FindingKind::FailedCall, found->ended_at};
}

CUcontext Contexts::on_device(int device) {
  const auto fits = [&](const Context& context) { return context.device == device && context.users != 0; };
  if (top() != nullptr && fits(*top())) return top()->handle();
  const auto found = std::ranges::find_if(all_, fits);
  return found != all_.end() ? found->handle() : nullptr;
}

void Contexts::end(Runtime& runtime, Context& context) {
  context.users = 0;
  context.is_used_by_runtime_api = false;
  context.ended_at = runtime.call_site();
  if (on_device(context.device) != nullptr) return runtime.streams.wait(runtime.streams.tail_of(context.device));
  const int own = std::exchange(runtime.thread().device, context.device);
  reset_device(runtime);
  runtime.thread().device = own;
}

Context* Contexts::top() { return context_stack().empty() ? nullptr : context_stack().back(); }

Context& Contexts::current() {
  Context* context = top();
  require(context != nullptr, "needs a context, but this thread has none",
          "Create one with cuCtxCreate, or pass one to cuCtxSetCurrent. Each thread has its own current context.",
          status_of(CUDA_ERROR_INVALID_CONTEXT));
  if (context->users != 0) return *context;
  throw Failure{"needs a context, but the current one was destroyed", "End a context only after its last use.",
                status_of(CUDA_ERROR_CONTEXT_IS_DESTROYED), FindingKind::FailedCall, context->ended_at};
}

void Contexts::push(Runtime& runtime, Context& context) {
  context_stack().push_back(&context);
  runtime.thread().device = context.device;
}

Context* Contexts::pop(Runtime& runtime) {
  Context* old = top();
  if (old != nullptr) context_stack().pop_back();
  if (top() != nullptr) runtime.thread().device = top()->device;
  return old;
}

}  // namespace wg::runtime::driver
