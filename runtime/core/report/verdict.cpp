#include "runtime/core/report/verdict.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "engine/analysis/findings/phrases.hpp"
#include "engine/analysis/launch_analysis.hpp"
#include "engine/base/error.hpp"
#include "engine/trace/recording.hpp"
#include "runtime/core/graphs/capture.hpp"
#include "runtime/core/memory/unwritten_output.hpp"
#include "runtime/core/report/period.hpp"
#include "runtime/core/report/say.hpp"
#include "runtime/host/forks.hpp"
#include "runtime/host/script_lines.hpp"

namespace wg::runtime {
namespace {

std::vector<FindingKind> checks(Runtime& runtime) {
  std::vector<FindingKind> kinds = analysis::kinds_checked(runtime.checking());
  for (const FindingKind kind : {FindingKind::InvalidLaunch, FindingKind::InvalidCopy, FindingKind::InvalidFree,
                                 FindingKind::FailedCall, FindingKind::UnsynchronizedExit}) {
    if (std::ranges::count(kinds, kind) == 0) kinds.emplace_back(kind);
  }
  if (runtime.checking()) kinds.emplace_back(FindingKind::UnwrittenOutput);
  return kinds;
}

void write_capture(Runtime& runtime, int status) {
  if (runtime.settings.capture.empty()) return;
  HostTimeline timeline = runtime.journal.timeline();
  timeline.devices.assign(runtime.settings.device_count, runtime.device());
  timeline.ranges = runtime.ranges.all(runtime.sites, {runtime.streams.now(), runtime.moment().next_event});
  timeline.sources = runtime.sites.sources();
  timeline.modelled = runtime.device().simulated;
  timeline.checks = checks(runtime);
  timeline.exit_status = status;
  write_recording(runtime.settings.capture, {.host = std::move(timeline)});
}

void write_report(Runtime& runtime) {
  if (runtime.settings.report.empty()) return;
  run::Report& file = runtime.journal.report_file();
  file.set_device(runtime.device());
  file.set_host(runtime.journal.timeline());
  for (const FindingKind kind : checks(runtime)) file.add_check(kind);
  file.write(runtime.settings.report);
}

void make_last_checks(Runtime& runtime, int status) {
  runtime.unwritten.settle_doubts();
  report_unwritten_uses(runtime);
  runtime.nans.at_exit();
  if (status == 0) report_open_captures(runtime);
  for (const Streams::LastLaunch& launch : runtime.streams.unawaited_launches()) {
    // A Python library waits for the device as it frees its memory.
    if (status != 0 || runtime.sticky_error != Status::Success || is_script()) break;
    runtime.report(
        launch.site, FindingKind::UnsynchronizedExit,
        fmt::format("the program ends without waiting for {}", launch.kernel),
        "A launch only starts a kernel, so its results and printf output are lost. Call cudaDeviceSynchronize() "
        "before the program ends.");
  }
}

/// The parent may expect a child's status, or even its crash, so both stay the child's own.
void tell_first_process(Runtime& runtime) {
  for (const Finding& finding : runtime.journal.findings()) {
    if (finding.kind != FindingKind::ProgramFailed) send_to_first_process(finding);
  }
}

}  // namespace

int give_verdict(Runtime& runtime, int status) {
  if (std::exchange(runtime.gave_verdict, true)) return status;
  make_last_checks(runtime, status);
  const bool explained = runtime.journal.sum_up();
  if (is_forked_child()) {
    tell_first_process(runtime);
    return status;
  }
  for (const Finding& finding : findings_of_children()) runtime.journal.add_finding(finding);
  const std::size_t found = runtime.journal.findings().size();
  if (found != 0) say("warpglass: {}\n", counted(found, "finding"));
  try {
    write_report(runtime);
    write_capture(runtime, status);
    if (std::ferror(stdout) != 0) fail("some of the program's standard output could not be written");
  } catch (const Error& error) {
    say("warpglass: {}\n", error.what());
    return kExitUnsupported;
  }
  if (!explained && status == 0 && found == 0) return kExitUnsupported;
  return status != 0 || found != 0 ? kExitFindings : 0;
}

void stop_program(Runtime& runtime, int status) {
  if (is_watched() && status != kExitUnsupported) throw WorkStopped{};
  std::fwrite(runtime.printed.data(), 1, runtime.printed.size(), stdout);
  std::fflush(stdout);
  status = std::max(status, give_verdict(runtime, status));
  std::fflush(nullptr);
  std::_Exit(status);
}

}  // namespace wg::runtime
