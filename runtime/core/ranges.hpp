#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "engine/trace/host_timeline.hpp"
#include "runtime/host/call_sites.hpp"

namespace wg::runtime {

/// The ranges and marks that a program makes with NVTX.
class Ranges {
 public:
  /// A place on the timeline.
  struct Moment {
    double time = 0;
    std::uint32_t next_event = 0;
  };

  /// Returns its id, which is not 0. A mark ends at once.
  std::uint64_t begin(HostRange range, CallSite site, Moment now);
  /// An id of no open range is ignored, as it is by NVIDIA's tools.
  void end(std::uint64_t id, Moment now);
  /// Each thread has a stack of ranges in each domain.
  void push(HostRange range, CallSite site, Moment now);
  void pop(const std::string& domain, Moment now);

  /// A copy that lasts.
  const char* keep(std::string text) { return texts_.insert(std::move(text)).first->c_str(); }

  /// With their lines. Those that are still open end now.
  std::vector<HostRange> all(CallSites& sites, Moment now) const;

 private:
  struct Entry {
    HostRange range;
    CallSite site = 0;
    bool is_open = false;
  };

  std::vector<Entry> entries_;
  std::set<std::string> texts_;
  std::map<std::pair<std::thread::id, std::string>, std::vector<std::uint64_t>> stacks_;
};

}  // namespace wg::runtime
