#pragma once

#include <deque>
#include <map>
#include <optional>

#include "runtime/driver/calls.hpp"

namespace wg::runtime::driver {

/// The contexts of one device share its memory and its default stream, and the last one to go resets the device.
struct Context {
  int device = 0;
  unsigned flags = 0;
  bool is_primary = false;
  unsigned users = 0;  ///< It is active while it has any.
  bool is_used_by_runtime_api = false;
  std::optional<CallSite> ended_at;
  CUfunc_cache cache_wish = CU_FUNC_CACHE_PREFER_NONE;

  CUcontext handle() { return reinterpret_cast<CUcontext>(this); }
};

/// All contexts, and each thread's stack of them. A call's lock guards it.
class Contexts {
 public:
  /// A call of the runtime API starts the driver and makes a primary context current, unless the device has another.
  void follow_runtime_api(Runtime& runtime);

  Context& create(int device, unsigned flags);
  Context& primary(Runtime& runtime, int device);
  /// Fails for one that was never created or is destroyed.
  Context& at(CUcontext handle);
  /// The current one if that is of the device, and otherwise any that is active there, or null.
  CUcontext on_device(int device);
  void end(Runtime& runtime, Context& context);

  /// The calling thread's, or null.
  static Context* top();
  /// Fails unless there is one, and it is active.
  static Context& current();
  static void push(Runtime& runtime, Context& context);
  static Context* pop(Runtime& runtime);

  bool is_started = false;

 private:
  std::deque<Context> all_;
  std::map<int, Context*> primaries_;
};

Contexts& contexts();

}  // namespace wg::runtime::driver
