#include "runtime/core/memory/pools.hpp"

#include <algorithm>
#include <utility>

namespace wg::runtime {
namespace {

std::uint64_t in_chunks(std::uint64_t bytes) {
  return (bytes + MemoryPool::kChunk - 1) / MemoryPool::kChunk * MemoryPool::kChunk;
}

}  // namespace

void MemoryPool::take(std::uint64_t size) {
  used.now += size;
  reserved.now = std::max(reserved.now, in_chunks(used.now));
  for (Gauge* gauge : {&used, &reserved}) gauge->highest = std::max(gauge->highest, gauge->now);
}

void MemoryPool::trim(std::uint64_t kept) {
  if (kept < reserved.now) reserved.now = in_chunks(std::max(used.now, kept));
}

void* Pools::create(MemoryPool pool) {
  const auto made = std::make_shared<MemoryPool>(std::move(pool));
  all_.insert(made.get());
  return handles_.add(made);
}

void Pools::destroy(const void* handle, CallSite site) {
  MemoryPool& pool = *at(handle);
  require(handle != default_of(pool.device), "is given a device's default pool",
          "Destroy only a pool from cudaMemPoolCreate.");
  if (current_of(pool.device) == handle) current_.erase(pool.device);
  all_.erase(&pool);
  handles_.remove(handle, site);
}

void* Pools::default_of(int device) {
  if (!defaults_.contains(device)) defaults_[device] = create({.device = device});
  return defaults_[device];
}

void Pools::set_current(int device, void* handle) {
  require(at(handle)->device == device && at(handle)->kind == HostAllocation::Kind::Device,
          "is given a pool that is not of that device's memory");
  current_[device] = handle;
}

void Pools::release_unused() {
  for (MemoryPool* pool : all_) pool->trim(pool->release_threshold);
}

}  // namespace wg::runtime
