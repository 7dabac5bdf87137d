#include "runtime/core/report/journal.hpp"

#include <algorithm>
#include <utility>

#include "engine/analysis/findings/finding_text.hpp"
#include "engine/analysis/findings/hints.hpp"
#include "runtime/core/report/period.hpp"
#include "runtime/core/report/say.hpp"
#include "runtime/host/forks.hpp"
#include "runtime/host/memory.hpp"
#include "runtime/host/script_lines.hpp"

namespace wg::runtime {
namespace {

/// Such as what a library's finalizer does as the interpreter exits.
bool is_outside_script(const Finding& finding) {
  return is_script() && finding.place.line == 0 && finding.kind != FindingKind::ProgramFailed;
}

std::shared_ptr<const Capture> reworded(const std::shared_ptr<const Capture>& capture, const Dialects& dialects) {
  if (!dialects.is_chosen()) return capture;
  auto copy = std::make_shared<Capture>(*capture);
  for (std::vector<Finding>* findings : {&copy->findings, &copy->hints}) {
    for (Finding& finding : *findings) finding = dialects.reword(std::move(finding));
  }
  return copy;
}

bool is_silent() { return open_period() && open_period()->is_silent; }

}  // namespace

std::size_t Journal::add_event(HostEvent event, CallSite site) {
  if (timeline_.events.size() == HostTimeline::kMaxEvents) {
    ++timeline_.dropped_events;
    return HostTimeline::kMaxEvents;
  }
  timeline_.events.push_back(std::move(event));
  event_sites_.push_back(site);
  return timeline_.events.size() - 1;
}

HostEvent& Journal::event(std::size_t number) {
  return number < timeline_.events.size() ? timeline_.events[number] : scratch_ = {};
}

std::uint32_t Journal::add_allocation(HostAllocation allocation) {
  timeline_.allocations.push_back(std::move(allocation));
  return timeline_.allocations.size() - 1;
}

std::uint32_t Journal::add_stream(HostStream stream) {
  timeline_.streams.push_back(std::move(stream));
  return timeline_.streams.size() - 1;
}

HostSpan Journal::pageable(Address address, std::uint64_t size) {
  if (timeline_.dropped_events != 0) return {};
  const HeapBlock block = find_heap_block(address).value_or(HeapBlock{address, size});
  const auto [known, added] = pageable_.try_emplace(block.base);
  if (added) known->second = add_allocation({.kind = HostAllocation::Kind::Pageable, .base = block.base});
  HostAllocation& found = allocation(known->second);
  found.size = std::max(found.size, block.size);
  return {known->second, address - block.base, size};
}

std::uint64_t Journal::snapshot_budget() const {
  if (!settings_.explained.empty()) return HostTimeline::kSnapshotBytes / 2;
  if (!may_keep_capture()) return open_period() ? open_period()->snapshot_budget() : 0;
  // Half of what is left, since a buffer is kept both before and after.
  return (HostTimeline::kSnapshotBytes - std::min(snapshot_bytes_, HostTimeline::kSnapshotBytes)) / 2;
}

void Journal::add_launch(const std::shared_ptr<const Capture>& capture, std::size_t number, double microseconds,
                         const std::shared_ptr<const timing::Prediction>& prediction) {
  if (open_period()) open_period()->add_launch(reworded(capture, dialects));
  kernels_.add(*capture, microseconds, prediction.get());
  if (settings_.coverage != Coverage::All) left_out_.add(*capture);
  explanations_.add_launch(capture, launches_);
  // The report has each finding once, however many launches repeat it.
  if (!settings_.report.empty() && launches_ < kMaxReportedLaunches)
    report_.add_launch(*capture, {.with_findings = false, .prediction = prediction});
  const bool is_full = !settings_.explained.empty() && snapshot_bytes_ >= HostTimeline::kSnapshotBytes;
  if (launches_++ >= HostTimeline::kMaxCaptures || settings_.capture.empty() || is_full) return;
  for (const Buffer& buffer : capture->buffers) {
    if (buffer.before) snapshot_bytes_ += buffer.region.size * (buffer.after == buffer.before ? 1 : 2);
  }
  event(number).capture = reworded(capture, dialects);
}

Journal::Likeness Journal::likeness_of(const Finding& finding) {
  // A race is a pair of lines, and either may come second.
  const bool has_two_lines = finding.witnesses.size() == 2 && !finding.related.empty();
  const auto [low, high] =
      std::minmax({finding.place.line, (has_two_lines ? finding.related.front() : finding.place).line});
  return {finding.kind, finding.place.file, low, high};
}

bool Journal::add_finding(const Finding& finding) {
  if (!is_new(finding)) return false;
  timeline_.findings.push_back(finding);
  report_.add_finding(finding);
  return true;
}

void Journal::report(const Finding& finding, const std::vector<ptx::SourceFile>& sources) {
  if (is_outside_script(finding)) return;
  if (!is_script() || finding.kind != FindingKind::FailedCall) return tell(dialects.reword(finding), sources);
  std::erase_if(failed_calls_, [&](const Finding& earlier) { return earlier.place == finding.place; });
  failed_calls_.push_back(dialects.reword(finding));
}

void Journal::report_failed_call(const ptx::SourceLine& place) {
  const auto found = std::ranges::find(failed_calls_, place, &Finding::place);
  if (found != failed_calls_.end()) tell(*found, sites_.sources());
}

void Journal::tell(const Finding& finding, const std::vector<ptx::SourceFile>& sources) {
  if (open_period()) open_period()->add_finding(finding);
  if (!is_silent() && add_finding(finding)) say("{}", analysis::format_finding(finding, sources));
}

void Journal::tell_early(const Finding& finding, const std::vector<ptx::SourceFile>& sources) const {
  if (!is_silent() && !seen_.contains(likeness_of(finding)))
    say("{}", analysis::format_finding(dialects.reword(finding), sources));
}

void Journal::hint(const Finding& hint, const std::vector<ptx::SourceFile>& sources) {
  if (is_outside_script(hint)) return;
  if (open_period()) open_period()->add_hint(dialects.reword(hint));
  if (!is_new(hint)) {
    const auto known = std::ranges::find_if(
        timeline_.hints, [&](const Finding& other) { return other.kind == hint.kind && other.place == hint.place; });
    if (known != timeline_.hints.end()) known->cost += hint.cost;
    return;
  }
  timeline_.hints.push_back(dialects.reword(hint));
  for (const ptx::SourceFile& source : sources) {
    if (std::ranges::count(hinted_sources_, source.path, &ptx::SourceFile::path) == 0)
      hinted_sources_.push_back(source);
  }
}

void Journal::hint_at_launch(const Finding& late, const std::vector<ptx::SourceFile>& sources, std::size_t number) {
  hint(late, sources);
  std::shared_ptr<const Capture>& capture = event(number).capture;
  if (!capture) return;
  auto hinted = std::make_shared<Capture>(*capture);
  hinted->hints.insert(hinted->hints.begin(), dialects.reword(late));
  capture = std::move(hinted);
}

bool Journal::sum_up() {
  analysis::rank_hints(timeline_.hints);
  for (const Finding& hint : timeline_.hints) {
    report_.add_hint(hint);
    // These explain a wrong answer, or a failure on a real card, so they are not kept back with the advice.
    using enum FindingKind;
    if (settings_.hints || hint.kind == FirstNan || hint.kind == NewerTarget || hint.kind == ArgumentType)
      say("hint: {}", analysis::format_finding(hint, hinted_sources_));
  }
  const bool explained = is_forked_child() || explanations_.tell(report_);
  if (!is_forked_child()) say("{}", kernels_.profiles());
  if (!settings_.quiet && !is_forked_child()) say("{}", kernels_.text());
  if (settings_.coverage != Coverage::All) report_.set_left_out(left_out_);
  say("{}", left_out_.note());
  return explained;
}

HostTimeline Journal::timeline() {
  HostTimeline whole = timeline_;
  for (std::size_t i = 0; i < whole.events.size(); ++i) {
    HostEvent& each = whole.events[i];
    each.place = sites_.line(event_sites_[i]);
    if (each.name != "cudaMemcpy" && each.name != "cudaMemcpyAsync" && !each.name.starts_with("cuMemcpyHtoD") &&
        !each.name.starts_with("cuMemcpyDtoH"))
      continue;
    for (const unsigned side : {0, 1}) {
      for (const HostSpan& span : side == 0 ? each.writes : each.reads) {
        std::string& name = whole.allocations[span.allocation].name;
        if (name.empty()) name = sites_.argument(event_sites_[i], each.name, side);
      }
    }
  }
  whole.sources = sites_.sources();
  return whole;
}

}  // namespace wg::runtime
