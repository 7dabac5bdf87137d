#include "runtime/core/ranges.hpp"

#include <algorithm>

namespace wg::runtime {
namespace {

void close_range(HostRange& range, Ranges::Moment now) {
  range.end = std::max(range.begin, now.time);
  range.end_event = now.next_event;
}

}  // namespace

std::uint64_t Ranges::begin(HostRange range, CallSite site, Moment now) {
  if (entries_.size() == HostTimeline::kMaxEvents) return UINT64_MAX;
  range.begin = range.end = now.time;
  range.first_event = range.end_event = now.next_event;
  const bool is_open = range.kind == HostRange::Kind::Range;
  entries_.push_back({std::move(range), site, is_open});
  return entries_.size();
}

void Ranges::end(std::uint64_t id, Moment now) {
  if (id - 1 < entries_.size() && std::exchange(entries_[id - 1].is_open, false))
    close_range(entries_[id - 1].range, now);
}

void Ranges::push(HostRange range, CallSite site, Moment now) {
  std::vector<std::uint64_t>& stack = stacks_[{std::this_thread::get_id(), range.domain}];
  stack.push_back(begin(std::move(range), site, now));
}

void Ranges::pop(const std::string& domain, Moment now) {
  std::vector<std::uint64_t>& stack = stacks_[{std::this_thread::get_id(), domain}];
  if (stack.empty()) return;
  end(stack.back(), now);
  stack.pop_back();
}

std::vector<HostRange> Ranges::all(CallSites& sites, Moment now) const {
  std::vector<HostRange> ranges;
  for (const Entry& entry : entries_) {
    HostRange& range = ranges.emplace_back(entry.range);
    range.place = sites.line(entry.site);
    if (entry.is_open) close_range(range, now);
  }
  return ranges;
}

}  // namespace wg::runtime
