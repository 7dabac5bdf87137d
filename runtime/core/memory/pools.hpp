#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <set>

#include "engine/trace/host_timeline.hpp"
#include "runtime/core/handles.hpp"

namespace wg::runtime {

/// Where stream-ordered memory comes from. It keeps CUDA's accounts, but each allocation is the executor's own, so that
/// a use after its free is seen.
struct MemoryPool {
  /// What a pool takes from the device at a time.
  static constexpr std::uint64_t kChunk = 32 << 20;

  struct Gauge {
    std::uint64_t now = 0;
    std::uint64_t highest = 0;
  };

  int device = 0;
  HostAllocation::Kind kind = HostAllocation::Kind::Device;
  std::uint64_t most = UINT64_MAX;
  std::uint64_t release_threshold = 0;
  std::array<int, 3> reuse{1, 1, 1};  ///< CUDA's three policies, which change no result.
  std::map<int, unsigned> access;     ///< What other devices may do with its memory, as the program set it.
  Gauge used;
  Gauge reserved;

  bool has_room(std::uint64_t size) const { return size <= most - used.now; }
  void take(std::uint64_t size);
  void give_back(std::uint64_t size) { used.now -= size; }
  /// Keeps what is in use, and at least that many of its bytes.
  void trim(std::uint64_t kept);
};

class Pools {
 public:
  void* create(MemoryPool pool);
  void destroy(const void* handle, CallSite site);
  const std::shared_ptr<MemoryPool>& at(const void* handle) const { return handles_.at(handle); }

  /// These are handles.
  void* default_of(int device);
  void* current_of(int device) { return current_.contains(device) ? current_[device] : default_of(device); }
  void set_current(int device, void* handle);

  MemoryPool& of_graphs(int device) { return of_graphs_[device]; }
  /// When the host has waited, pools give up what is past their thresholds.
  void release_unused();

 private:
  Handles<MemoryPool> handles_{"a memory pool", "cudaMemPoolCreate", Status::InvalidValue};
  std::set<MemoryPool*> all_;
  std::map<int, void*> defaults_;
  std::map<int, void*> current_;
  std::map<int, MemoryPool> of_graphs_;
};

}  // namespace wg::runtime
