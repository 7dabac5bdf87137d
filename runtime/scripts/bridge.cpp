// What python/warpglass/front_ends/bridge.py calls. docs/contributing/python.md describes both sides.

#include <cstdio>
#include <mutex>
#include <string>
#include <vector>

#include "engine/compile/script_code.hpp"
#include "runtime/core/process.hpp"
#include "runtime/core/report/verdict.hpp"
#include "runtime/host/script_lines.hpp"

namespace wg::runtime {
namespace {

void script_call(const char* name, const CallBody& body) {
  run_call({name, [](Status) { return "an error"; }}, body);
}

}  // namespace

extern "C" {

/// See use_script_frames.
void __warpglassUseScriptFrames(FindScriptFrame find) {
  use_script_frames(find);
  std::setvbuf(stdout, nullptr, _IONBF, 0);  // Python buffers its own output, and a kernel's must keep its place in it.
}

/// It is called while a ScriptLine is being made, so it makes none.
std::uint32_t __warpglassAddScriptSource(const char* path, const char* text, const std::uint32_t* partial_reads,
                                         std::size_t count) {
  const std::scoped_lock lock(the_runtime().mutex);
  return the_runtime().sites.add_script_source({path, text}, {partial_reads, partial_reads + count});
}

/// `phrases` has `count` pairs. Host code's findings are in this dialect until a kernel of another one runs.
void __warpglassAddDialect(const char* name, const char* const* phrases, std::size_t count) {
  std::vector<Dialects::Phrase> pairs;
  for (std::size_t nth = 0; nth < count; ++nth) pairs.push_back({phrases[2 * nth], phrases[2 * nth + 1]});
  const std::scoped_lock lock(the_runtime().mutex);
  the_runtime().journal.dialects.add(name, std::move(pairs));
  the_runtime().journal.dialects.choose(name);
}

/// For the launches of this thread, until it is called again.
void __warpglassDescribeLaunch(const char* json) { this_thread().script_launch = json; }

/// The answer is good until the thread's next compile.
const char* __warpglassCompile(const char* json) {
  thread_local std::string answer;
  answer = compile::compile_for_script(json);
  return answer.c_str();
}

/// Whether launches have more checks than memory safety, and no prediction that a check in the code would spoil.
bool __warpglassChecksIndices() {
  bool checks = false;
  script_call(__func__, [&](Runtime& runtime) { checks = runtime.checking() && !runtime.settings.profile; });
  return checks;
}

/// The script's own code has ended, with an exception at that frame or else with 0. Runs the work that is left.
void __warpglassEndScript(Address failed_frame) {
  script_call(__func__, [&](Runtime& runtime) {
    runtime.journal.report_failed_call(runtime.sites.line(runtime.sites.at({failed_frame})));
    runtime.streams.drain();
    std::fwrite(runtime.printed.data(), 1, runtime.printed.size(), stdout);
    runtime.printed.clear();
    runtime.sticky_error = Status::Success;  // Or each of its arrays would raise it again as it is freed.
  });
}

/// Ends the process for what is no finding: a kernel that does not compile, or a package that is missing.
void __warpglassRefuseScript() {
  script_call(__func__, [](Runtime& runtime) { stop_program(runtime, kExitUnsupported); });
}

}  // extern "C"

}  // namespace wg::runtime
