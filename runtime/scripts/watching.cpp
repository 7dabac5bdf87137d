// What python/warpglass/watching.py calls.

#include <memory>
#include <string>
#include <utility>

#include "engine/base/error.hpp"
#include "runtime/core/memory/unwritten_output.hpp"
#include "runtime/core/process.hpp"
#include "runtime/core/report/period.hpp"

namespace wg::runtime {
namespace {

void after_all_work(const char* name, const CallBody& body) {
  run_call({name, [](Status) { return "an error"; }}, [&](Runtime& runtime) {
    runtime.streams.drain();
    runtime.sticky_error = Status::Success;
    runtime.wait_for_device();
    report_unwritten_uses(runtime);
    body(runtime);
  });
}

}  // namespace

extern "C" {

/// A process that `exec` has not started gets no verdict at its end, and so keeps its own exit status.
void __warpglassBeginPeriod(bool under_exec) {
  after_all_work(__func__, [&](Runtime& runtime) {
    runtime.gave_verdict = !under_exec;
    begin_period(!under_exec);
  });
}

/// Returns what Warpglass could not do in the period, or an empty text. That is good until the thread's next call.
const char* __warpglassEndPeriod(const char* report, const char* capture) {
  thread_local std::string problem;
  problem.clear();
  after_all_work(__func__, [&](Runtime& /*runtime*/) {
    const std::unique_ptr<Period> period = std::exchange(open_period(), nullptr);
    if (!period) return;
    problem = period->problem;
    try {
      period->write(report, capture);
    } catch (const Error& error) {
      problem = error.what();
    }
  });
  return problem.c_str();
}

}  // extern "C"

}  // namespace wg::runtime
