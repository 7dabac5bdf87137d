#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "engine/sim/memory/pages.hpp"
#include "engine/sim/memory/storage.hpp"

namespace wg::sim {

/// The device's global and constant memory. Addresses are never used twice, and a freed allocation is remembered, so
/// that a stale pointer is told from a wild one.
class GlobalMemory {
 public:
  /// `capacity` is the device's memory in bytes, or 0 for no limit.
  explicit GlobalMemory(std::uint64_t capacity) : capacity_(capacity) {}

  Storage& allocate(std::uint64_t size, AllocationKind kind, std::string name);
  Storage& adopt(Address base, std::span<std::byte> bytes, AllocationKind kind, std::string name);
  Storage& adopt(Address base, const std::shared_ptr<const Bytes>& original, std::string name);
  /// Gives this empty memory the other's allocations, all defined. A page is copied when it is first touched, so the
  /// other must stay as it is meanwhile.
  void mirror(const GlobalMemory& other);
  void free(Address base);

  /// Device code's malloc and free, which any worker may call. They fail with 0 and false.
  Address heap_allocate(std::uint64_t size);
  bool heap_free(Address base);
  /// Between launches: lets go of freed heap blocks once there are many.
  void sweep_heap();
  void set_heap_limit(std::uint64_t bytes) { heap_limit_ = bytes; }
  void set_stack_limit(std::uint64_t bytes) { stack_limit_ = bytes; }
  std::uint64_t stack_limit() const { return stack_limit_; }

  /// The allocation, live or freed, that holds the address or is nearest to it. Null if none is plausibly meant.
  Storage* nearest(Address address);
  /// For the host: the live allocation that holds all those bytes. Throws Error.
  Storage& holding(Address address, std::uint64_t size);
  std::vector<Storage*> live();

  /// Counts every byte as written. It visits only what was allocated since the last time, unless note_undefined has
  /// said that older memory may hold undefined bytes again.
  void define_all();
  void note_undefined() { defined_below_ = heap_defined_below_ = 0; }

 private:
  struct Allocation {
    Storage storage;
    std::unique_ptr<Pages> pages;
    Bytes small;
  };
  using Allocations = std::map<Address, Allocation>;

  Allocation& add(Allocations& to, Address base, std::uint64_t size, AllocationKind kind, std::string name);
  static Storage* nearest_in(Allocations& allocations, Address address);

  static constexpr Address kDeviceStart = 0x2000'0000'0000;  // Far from anything that a host process maps.
  static constexpr Address kHeapStart = 0x5000'0000'0000;
  static constexpr Address kHeapEnd = 0x5100'0000'0000;

  Allocations allocations_;
  std::deque<Address> freed_;
  Address next_ = kDeviceStart;
  Address defined_below_ = 0;
  std::uint32_t next_id_ = 0;
  std::uint64_t capacity_;
  std::uint64_t used_ = 0;

  std::mutex heap_mutex_;
  Allocations heap_;
  Address heap_next_ = kHeapStart;
  Address heap_defined_below_ = 0;
  std::uint64_t heap_limit_ = 8 << 20;      // CUDA's default.
  std::uint64_t stack_limit_ = UINT64_MAX;  // Only a whole program has one, since only it can raise it.
  std::uint64_t heap_used_ = 0;
};

}  // namespace wg::sim
