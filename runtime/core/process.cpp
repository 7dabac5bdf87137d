// The Runtime's life in a user's process: its start, each call, the work that nobody waits for, a crash, and the end.

#include "runtime/core/process.hpp"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "engine/base/error.hpp"
#include "engine/base/pool.hpp"
#include "engine/compile/toolkit.hpp"
#include "runtime/core/memory/unwritten_output.hpp"
#include "runtime/core/report/crashes.hpp"
#include "runtime/core/report/period.hpp"
#include "runtime/core/report/say.hpp"
#include "runtime/core/report/verdict.hpp"
#include "runtime/host/forks.hpp"
#include "runtime/host/process.hpp"
#include "runtime/host/script_lines.hpp"

namespace wg::runtime {
namespace {

/// A host that waits for a callback or a flag in mapped memory makes no call, so after this long its work runs anyway.
constexpr double kPatienceSeconds = 2;

/// The process that made the latest call. A child of fork inherits its parent's.
std::atomic<int> last_caller;

/// It returns only in a watched process.
Status give_up(Runtime& runtime, std::string_view why) {
  if (is_watched()) {
    note_problem(why);
    return Status::NotSupported;
  }
  const ptx::SourceLine place = runtime.sites.line(runtime.sites.here());
  std::fflush(stdout);
  say("warpglass: {}{}\n", place.line != 0 ? fmt::format("{}:{}: ", place.file, place.line) : "", why);
  stop_program(runtime, kExitUnsupported);
}

/// Never returns, since work may be queued at any time.
void run_forgotten_work(Runtime& runtime) {
  leave_signals_to_program();
  for (;;) {
    sleep_seconds(kPatienceSeconds / 8);
    const std::scoped_lock lock(runtime.mutex);
    try {
      if (runtime.seconds_since_last_call() <= kPatienceSeconds) continue;
      runtime.early_accesses.forget_all();  // The host may be polling, which is no mistake.
      runtime.streams.drain();
    } catch (const std::exception& error) {
      give_up(runtime, error.what());
    }
  }
}

Status run_body(const CallBody& body, Runtime& runtime) {
  try {
    body(runtime);
    return Status::Success;
  } catch (const WorkStopped&) {
    return Status::Success;
  } catch (const Answer& answer) {
    return answer.status;
  } catch (const Failure& failure) {
    runtime.report(failure);
    return failure.status;
  }
}

Status run_locked(const ApiCall& call, const CallBody& body) {
  const ScriptLine line;
  Runtime& runtime = the_runtime();
  const std::scoped_lock lock(runtime.mutex);
  runtime.begin_call(call, this_thread());
  Status result = Status::Success;
  try {
    report_unwritten_uses(runtime);
    result = run_body(body, runtime);
  } catch (const std::bad_alloc&) {
    result = give_up(runtime, "out of memory");
  } catch (const std::exception& error) {
    result = give_up(runtime, error.what());
  }
  if (!runtime.streams.idle()) {
    // Like all our statics it is never destroyed, so the end of the program does not wait for it.
    static const Task<void> runner = Pool::shared().start([&runtime] { run_forgotten_work(runtime); });
  }
  runtime.end_call();
  return result;
}

/// Whether the fault was on a page that the runtime had closed, and may be tried again.
bool catch_early_access(const MemoryFault& fault) {
  const ScriptLine line;
  Runtime& runtime = the_runtime();
  const std::scoped_lock lock(runtime.mutex);
  const Allocation* allocation = runtime.allocations.find(page_of(fault.address));
  if (allocation == nullptr || allocation->on_device() || allocation->registered) return false;
  runtime.early_accesses.catch_fault(fault.address, fault.writes);
  return true;
}

void explain_crash(const Crash& crash) {
  Runtime& runtime = the_runtime();
  if (!runtime.mutex.try_lock()) return;
  report_unwritten_uses(runtime);
  report_crash(runtime, crash);
  give_verdict(runtime, crash.status);
}

void exit_with_verdict(int status) {
  std::fflush(stdout);
  const int verdict = end_program(status);
  std::fflush(nullptr);
  if (verdict != status) std::_Exit(verdict);
}

/// Registered before any of the program's constructors, so it runs after all of its destructors.
[[maybe_unused]] const bool awaits_exit = (at_exit(exit_with_verdict), true);

}  // namespace

Runtime& the_runtime() {
  static Runtime runtime([] {
    try {
      compile::toolkit();  // Every later message needs it, to tell the user's lines from a header's.
      return read_settings();
    } catch (const Error& error) {
      say("warpglass: {}\n", error.what());
      std::_Exit(kExitUnsupported);
    }
  }());
  return runtime;
}

Status run_call(const ApiCall& call, const CallBody& body) {
  return run_locked(call, [&](Runtime& runtime) {
    last_caller = process_id();
    explain_crashes();
    body(runtime);
  });
}

void run_registration(const ApiCall& call, const CallBody& body) {
  run_locked(call, [&](Runtime& runtime) {
    if (!runtime.settings.report.empty() || !runtime.settings.capture.empty()) explain_crashes();
    body(runtime);
  });
}

void explain_crashes() { watch_for_crashes({catch_early_access, explain_crash}); }

int end_program(int status) {
  if (is_forked_child() && last_caller != process_id()) return status;
  Runtime& runtime = the_runtime();
  runtime.mutex.lock();
  if (status != 0 && !is_forked_child() && !runtime.gave_verdict)
    say("warpglass: the program ended with status {}\n", status);
  return give_verdict(runtime, status);
}

ThreadState& this_thread() {
  // A program's destructors call CUDA after its main thread's thread_local objects are gone.
  thread_local auto* const state = new ThreadState;
  return *state;
}

}  // namespace wg::runtime
