#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "engine/run/left_out.hpp"
#include "engine/run/report.hpp"
#include "engine/trace/host_timeline.hpp"
#include "runtime/core/report/dialects.hpp"
#include "runtime/core/report/explanations.hpp"
#include "runtime/core/report/kernel_table.hpp"
#include "runtime/core/settings.hpp"
#include "runtime/host/call_sites.hpp"

namespace wg::runtime {

/// What the program has done and done wrong.
class Journal {
 public:
  static constexpr std::size_t kMaxReportedLaunches = 1000;

  Journal(CallSites& sites, const Settings& settings) : sites_(sites), settings_(settings) {}

  /// Returns the event's number.
  std::size_t add_event(HostEvent event, CallSite site);
  std::size_t next_event() const { return timeline_.events.size(); }
  /// An event past the limit is a scratch one.
  HostEvent& event(std::size_t number);
  std::uint32_t add_allocation(HostAllocation allocation);
  HostAllocation& allocation(std::uint32_t index) { return timeline_.allocations[index]; }
  std::uint32_t add_stream(HostStream stream);
  HostStream& stream(std::uint32_t index) { return timeline_.streams[index]; }
  /// Ordinary host memory that a copy touches.
  HostSpan pageable(Address address, std::uint64_t size);
  /// For the next launch's buffers. It is 0 unless a capture or an explanation is wanted.
  std::uint64_t snapshot_budget() const;
  bool may_keep_capture() const { return !settings_.capture.empty() && launches_ < HostTimeline::kMaxCaptures; }
  void add_launch(const std::shared_ptr<const Capture>& capture, std::size_t event, double microseconds,
                  const std::shared_ptr<const timing::Prediction>& prediction);

  /// Returns false, and drops it, if its line already has one of its kind.
  bool add_finding(const Finding& finding);
  /// Adds it, and prints it at once.
  void report(const Finding& finding, const std::vector<ptx::SourceFile>& sources);
  void report(const Finding& finding) { report(finding, sites_.sources()); }
  /// In a script a failed call raises an exception, which it or its library may expect. So that is reported only here,
  /// if the script has ended with an exception from that line.
  void report_failed_call(const ptx::SourceLine& place);
  /// Prints one of a launch that is still running, unless its line has had one of its kind.
  void tell_early(const Finding& finding, const std::vector<ptx::SourceFile>& sources) const;
  /// One that its line has already only adds to that one's cost.
  void hint(const Finding& hint, const std::vector<ptx::SourceFile>& sources);
  /// One that came to light after its launch, which gets it too.
  void hint_at_launch(const Finding& hint, const std::vector<ptx::SourceFile>& sources, std::size_t event);
  /// Once the program has ended: ranks the hints, and prints them, the explanations and the table of kernels. Returns
  /// false if an element could not be explained.
  bool sum_up();

  const std::vector<Finding>& findings() const { return timeline_.findings; }
  const KernelTable& kernels() const { return kernels_; }
  run::Report& report_file() { return report_; }
  /// With all its source lines and names filled in, which takes a moment.
  HostTimeline timeline();

  Dialects dialects;

 private:
  using Likeness = std::tuple<FindingKind, std::string, std::uint32_t, std::uint32_t>;
  void tell(const Finding& finding, const std::vector<ptx::SourceFile>& sources);
  static Likeness likeness_of(const Finding& finding);
  bool is_new(const Finding& finding) { return seen_.insert(likeness_of(finding)).second; }

  CallSites& sites_;
  const Settings& settings_;
  HostTimeline timeline_;
  std::vector<CallSite> event_sites_;
  HostEvent scratch_;
  std::map<Address, std::uint32_t> pageable_;
  run::Report report_;
  KernelTable kernels_;
  run::LeftOut left_out_;
  Explanations explanations_{settings_.explained};
  std::vector<ptx::SourceFile> hinted_sources_;
  std::size_t launches_ = 0;
  std::uint64_t snapshot_bytes_ = 0;
  std::set<Likeness> seen_;
  std::vector<Finding> failed_calls_;  ///< Of a script: the last on each line.
};

}  // namespace wg::runtime
