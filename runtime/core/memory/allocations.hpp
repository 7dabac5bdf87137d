#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "engine/trace/executor.hpp"
#include "runtime/core/failure.hpp"
#include "runtime/core/report/journal.hpp"

namespace wg::runtime {

struct GraphMemory;
struct MemoryPool;

struct Allocation : HostAllocation {
  struct Use {
    CallSite site = 0;
    std::uint64_t threads = 0;
  };

  CallSite site = 0;
  std::optional<CallSite> freed_at;
  std::optional<CallSite> queued_free;  ///< A cudaFreeAsync that may not have had its turn yet.
  std::uint32_t index = 0;              ///< In the timeline.
  unsigned flags = 0;
  bool pitched = false;  ///< Its rows have padding after `row_bytes`.
  std::uint64_t row_bytes = 0;
  std::optional<Use> last_launch;
  bool stream_ordered = false;       ///< From cudaMallocAsync.
  bool is_symbol = false;            ///< A variable of the device code.
  bool registered = false;           ///< The program's own memory, pinned afterwards.
  bool kernels_reach = true;         ///< False for registered memory that the executor could not map.
  std::shared_ptr<MemoryPool> pool;  ///< Until a call frees it.
  std::shared_ptr<GraphMemory> of_graph;

  /// The host can't use its address.
  bool on_device() const { return kind == Kind::Device || kind == Kind::Variable; }
  HostSpan span(Address address, std::uint64_t bytes) const { return {index, address - base, bytes}; }
  /// Fails the call unless that many bytes follow the address, which is inside.
  void require_room(Address address, std::uint64_t bytes) const;
  /// For a message.
  std::string label() const { return name.empty() ? "the allocation" : name; }
};

/// A CUDA array: texels in a layout of the device's own.
struct Array {
  Handle handle = 0;
  TexelFormat format;
  TexelExtent extent;
  std::uint32_t index = 0;  ///< In the timeline.
  unsigned flags = 0;

  std::uint64_t row_bytes() const { return std::uint64_t{extent.width} * format.size(); }
  std::uint64_t rows() const { return std::max(extent.height, 1U); }
  std::uint64_t bytes() const { return row_bytes() * rows() * std::max(extent.depth, 1U); }
};

/// The program's allocations by address. Freed ones stay until their addresses are used again.
class Allocations {
 public:
  explicit Allocations(Journal& journal) : journal_(journal) {}

  Allocation& add(Allocation allocation);
  void mark_freed(Allocation& allocation, CallSite site);
  void set_type(Allocation& allocation, const ptx::ValueType& type);

  /// The live one that holds the address, or null.
  Allocation* find(Address address);
  /// Also a freed one on the device, or one on the device that ends a little before the address.
  Allocation* find_near(Address address);
  /// The one that holds the address, live or freed.
  Allocation* find_any(Address address);
  std::vector<Allocation*> live_on(int device);
  std::uint64_t used_on(int device) const { return used_.contains(device) ? used_.at(device) : 0; }

 private:
  Journal& journal_;
  std::map<Address, Allocation> all_;
  std::map<int, std::uint64_t> used_;
};

}  // namespace wg::runtime
