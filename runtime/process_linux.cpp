// The Runtime's life in a user's process: its start, each call, the work that nobody waits for, a crash, and the end.

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "engine/base/error.hpp"
#include "engine/compile/toolkit.hpp"
#include "runtime/runtime.hpp"

namespace wg::runtime {
namespace {

constexpr int kUnsupported = 2;
constexpr unsigned kSecondsToExplainCrash = 10;
/// A host that waits for a callback or a flag in mapped memory makes no call, so after this long its work runs anyway.
constexpr auto kPatience = std::chrono::seconds(2);

[[noreturn]] void refuse(Runtime& runtime, std::string_view why) {
  const ptx::SourceLine place = runtime.sites.line(runtime.sites.here());
  std::fflush(stdout);
  fmt::print(stderr, "warpglass: {}{}\n", place.line != 0 ? fmt::format("{}:{}: ", place.file, place.line) : "", why);
  runtime.stop(kUnsupported);
}

void run_forgotten_work(Runtime& runtime) {
  for (;;) {
    std::this_thread::sleep_for(kPatience / 8.0);
    const std::scoped_lock lock(runtime.mutex);
    try {
      if (runtime.since_last_call() <= kPatience) continue;
      runtime.early_accesses.forget_all();  // The host may be polling, which is no mistake.
      runtime.streams.drain();
    } catch (const std::exception& error) {
      refuse(runtime, error.what());
    }
  }
}

Runtime& the_runtime() {
  static Runtime runtime([] {
    try {
      compile::toolkit();  // Every later message needs it, to tell the user's lines from a header's.
      return read_settings();
    } catch (const Error& error) {
      fmt::print(stderr, "warpglass: {}\n", error.what());
      std::_Exit(kUnsupported);
    }
  }());
  return runtime;
}

/// Whether the fault was on a page that the runtime had closed, and may be tried again.
bool catch_early_access(const siginfo_t& cause, const ucontext_t& context) {
  if (cause.si_code != SEGV_ACCERR) return false;
  Runtime& runtime = the_runtime();
  const std::scoped_lock lock(runtime.mutex);
  const Allocation* allocation = runtime.allocations.find(page_of(address_of(cause.si_addr)));
  if (allocation == nullptr || allocation->on_device() || allocation->registered) return false;
  const auto error = context.uc_mcontext.gregs[REG_ERR];  // x86's code for a page fault.
  if ((error & 16) != 0) return false;                    // A jump there.
  runtime.early_accesses.catch_access({address_of(cause.si_addr), (error & 2) != 0, runtime.sites.here()});
  return true;
}

/// After a crash the process is past saving, so this takes the risk of calls that a handler shouldn't make, under an
/// alarm.
void on_signal(int signal, siginfo_t* cause, void* context) {
  if (signal == SIGSEGV && catch_early_access(*cause, *static_cast<ucontext_t*>(context))) return;
  std::signal(signal, SIG_DFL);
  alarm(kSecondsToExplainCrash);
  Runtime& runtime = the_runtime();
  if (runtime.mutex.try_lock()) {
    const ptx::SourceLine place = runtime.sites.line(runtime.sites.here());
    const Allocation* touched = signal == SIGSEGV ? runtime.allocations.find_near(address_of(cause->si_addr)) : nullptr;
    std::fflush(stdout);
    if (touched != nullptr && touched->on_device()) {
      fmt::print(stderr,
                 "{}:{}: host code uses {}, which is device memory. Copy it to the host with cudaMemcpy first.\n",
                 place.file, place.line, touched->label());
    } else if (place.line != 0) {
      fmt::print(stderr, "{}:{}: the program crashes here\n", place.file, place.line);
    }
    runtime.finish(128 + signal);
  }
  raise(signal);
}

/// Runs after all of the program's destructors, since it is registered before any of its constructors.
void give_verdict(int status, void* starter) {
  if (reinterpret_cast<std::intptr_t>(starter) != getpid()) return;  // A child of fork has no verdict.
  Runtime& runtime = the_runtime();
  runtime.mutex.lock();
  std::fflush(stdout);
  if (status != 0) fmt::print(stderr, "warpglass: the program ended with status {}\n", status);
  const int verdict = runtime.finish(status);
  std::fflush(nullptr);
  if (verdict != status) std::_Exit(verdict);
}

[[gnu::constructor]] void start() {
  on_exit(give_verdict, reinterpret_cast<void*>(static_cast<std::intptr_t>(getpid())));
  struct sigaction action{};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) sigaction(signal, &action, nullptr);
}

}  // namespace

ThreadState& this_thread() {
  // A program's destructors call CUDA after its main thread's thread_local objects are gone.
  thread_local auto* const state = new ThreadState;
  return *state;
}

cudaError_t query(const char* name, const std::function<void(Runtime&)>& body) {
  Runtime& runtime = the_runtime();
  const std::scoped_lock lock(runtime.mutex);
  runtime.begin_call(name, this_thread());
  cudaError_t result = cudaSuccess;
  try {
    body(runtime);
  } catch (const Failure& failure) {
    result = failure.code;
    if (result != cudaErrorNotReady) this_thread().last_error = result;
  } catch (const std::bad_alloc&) {
    refuse(runtime, "out of memory");
  } catch (const std::exception& error) {
    refuse(runtime, error.what());
  }
  if (!runtime.streams.idle()) {
    [[maybe_unused]] static const bool started = (std::thread(run_forgotten_work, std::ref(runtime)).detach(), true);
  }
  runtime.end_call();
  return result;
}

cudaError_t call(const char* name, const std::function<void(Runtime&)>& body) {
  return query(name, [&](Runtime& runtime) {
    require(runtime.sticky_error == cudaSuccess, runtime.sticky_error);
    body(runtime);
  });
}

/// See CMakeLists.txt.
extern "C" int __wrap___cxa_atexit(void (* /*destructor*/)(void*), void* /*object*/, void* /*library*/) { return 0; }

}  // namespace wg::runtime
