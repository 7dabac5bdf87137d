#include "runtime/core/report/period.hpp"

#include <algorithm>
#include <exception>

#include "runtime/core/report/journal.hpp"
#include "runtime/core/report/say.hpp"

namespace wg::runtime {
namespace {

/// Less than a program's, since a notebook stores the capture.
constexpr std::uint64_t kPeriodSnapshotBytes = std::uint64_t{256} << 20;

bool watched = false;

}  // namespace

std::uint64_t Period::snapshot_budget() const {
  if (launches_ >= HostTimeline::kMaxCaptures) return 0;
  return (kPeriodSnapshotBytes - std::min(snapshot_bytes_, kPeriodSnapshotBytes)) / 2;
}

void Period::add_launch(const std::shared_ptr<const Capture>& capture) {
  if (launches_ < Journal::kMaxReportedLaunches) report_.add_launch(*capture, {.with_findings = false});
  if (launches_++ >= HostTimeline::kMaxCaptures) return;
  for (const Buffer& buffer : capture->buffers) {
    if (buffer.before) snapshot_bytes_ += buffer.region.size * (buffer.after == buffer.before ? 1 : 2);
  }
  recording_.launches.push_back(capture);
  // It opens on the first launch with a finding, or else on the last.
  if (recording_.launches[recording_.shown]->findings.empty()) recording_.shown = recording_.launches.size() - 1;
}

bool Period::is_new(const Finding& finding) {
  const std::uint32_t other = finding.related.empty() ? 0 : finding.related.front().line;
  return seen_.emplace(finding.kind, finding.place.file, finding.place.line, other).second;
}

void Period::add_finding(const Finding& finding) {
  if (is_new(finding)) report_.add_finding(finding);
}

void Period::add_hint(const Finding& hint) {
  if (is_new(hint)) report_.add_hint(hint);
}

void Period::write(const std::filesystem::path& report, const std::filesystem::path& capture) {
  report_.write(report);
  if (!recording_.launches.empty()) write_recording(capture, recording_);
}

std::unique_ptr<Period>& open_period() {
  static std::unique_ptr<Period> period;
  return period;
}

void begin_period(bool silent) {
  watched = true;
  open_period() = std::make_unique<Period>(silent);
}

bool is_watched() { return watched; }

void note_problem(std::string_view problem) {
  if (!open_period()) return say("warpglass: {}\n", problem);
  if (open_period()->problem.empty()) open_period()->problem = problem;
}

double run_unless_stopped(const std::function<double()>& work) {
  try {
    return work();
  } catch (const WorkStopped&) {
    return 0;
  } catch (const std::exception& error) {
    if (!watched) throw;
    note_problem(error.what());
    return 0;
  }
}

}  // namespace wg::runtime
