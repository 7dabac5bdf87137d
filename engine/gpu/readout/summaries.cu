// Probes leave tens of bytes for each thread. These kernels boil that down, so that little has to cross the bus.

#include "engine/gpu/readout/summaries.hpp"

namespace wg::gpu {
namespace {

using u16 = unsigned short;
using u32 = unsigned;
using u64 = unsigned long long;

constexpr u32 kLanes = 32;

template <class T>
__device__ T* at(u64 address) {
  return reinterpret_cast<T*>(address);
}

__device__ u64 first_item() { return u64{blockIdx.x} * blockDim.x + threadIdx.x; }
__device__ u64 item_stride() { return u64{gridDim.x} * blockDim.x; }

/// All lanes of a warp must call this.
__device__ void add_for_warp(u64* total, u32 value) {
  for (u32 distance = kLanes / 2; distance > 0; distance /= 2) value += __shfl_xor_sync(~0U, value, distance);
  if (threadIdx.x % kLanes == 0 && value != 0) atomicAdd(total, value);
}

/// One warp's last stores.
struct Row {
  __device__ explicit Row(const u64* of) : addresses(of) {
    for (u32 lane = 0; lane < kLanes; ++lane) base = min(base, addresses[lane] - 1);
    ++base;
  }
  /// The same for all rows of one pattern. It is 0 only where the lane stored nothing.
  __device__ u64 place(u32 lane) const { return addresses[lane] == 0 ? 0 : addresses[lane] - base + 1; }
  __device__ u32 hash() const {
    u64 mixed = 0;
    for (u32 lane = 0; lane < kLanes; ++lane) mixed = (mixed + place(lane)) * 0x9E3779B97F4A7C15;
    return mixed >> 32;
  }
  __device__ bool is_like(const Row& other) const {
    u64 differences = 0;
    for (u32 lane = 0; lane < kLanes; ++lane) differences |= place(lane) ^ other.place(lane);
    return differences == 0;
  }

  const u64* addresses;
  u64 base = ~0ULL;  ///< The lowest address; 0 if there is none.
};

}  // namespace

extern "C" __global__ void sum_stripes(StripeSum job) {
  for (u64 word = first_item(); word < job.words; word += item_stride()) {
    u64 sum = 0;
    for (u32 stripe = blockIdx.y; stripe < job.count; stripe += gridDim.y)
      sum += at<u64>(job.stripes)[u64{stripe} * job.words + word];
    if (sum != 0) atomicAdd(at<u64>(job.sums) + word, sum);
  }
}

extern "C" __global__ void count_reach(ReachCount job) {
  const u32 line = blockIdx.y;
  const u32* lists = at<u32>(job.lists);
  const u32 warps_per_block = (job.threads_per_block + kLanes - 1) / kLanes;
  u32 threads = 0;
  u32 warps = 0;
  u32 divergent_warps = 0;
  for (u32 warp = first_item(); warp < job.warps; warp += item_stride()) {
    const u32 lanes = ~0U >> (kLanes - min(kLanes, job.threads_per_block - warp % warps_per_block * kLanes));
    u64 visit = line == job.line_of_all ? lanes : 0;
    for (u32 n = lists[line]; n < lists[line + 1]; ++n)
      visit |= at<u64>(job.visits)[u64{warp} * job.visits_per_warp + lists[n]];
    const u32 came = visit;
    const u32 missed = visit >> 32;
    threads += __popc(came);
    warps += came != 0;
    divergent_warps += came != 0 && (missed & lanes) != 0;
  }
  u64* reach = at<u64>(job.reach) + 3 * line;
  add_for_warp(reach, threads);
  add_for_warp(reach + 1, warps);
  add_for_warp(reach + 2, divergent_warps);
}

extern "C" __global__ void pack_marks(MarkPacking job) {
  for (u64 mark = first_item(); mark < job.words * kLanes; mark += item_stride()) {
    const u32 bits = __ballot_sync(~0U, at<unsigned char>(job.marks)[mark] != 0);
    if (mark % kLanes == 0) at<u32>(job.bits)[mark / kLanes] = bits;
  }
}

extern "C" __global__ void find_store_patterns(StorePatterns job) {
  const auto row_of = [&](u32 warp) { return Row(at<u64>(job.last_stores) + u64{warp} * kLanes); };
  for (u32 warp = first_item(); warp < job.warps; warp += item_stride()) {
    const Row row = row_of(warp);
    if (row.base == 0) continue;
    u32 twin = 0;
    for (u32 slot = row.hash(); twin == 0; ++slot) {
      u32* held = at<u32>(job.table) + (slot & job.table_mask);
      twin = __ldcg(held);
      if (twin == 0) twin = atomicCAS(held, 0, warp + 1);
      if (twin == 0) {
        twin = warp + 1;
      } else if (!row.is_like(row_of(twin - 1))) {
        twin = 0;
      }
    }
    at<u32>(job.twins)[warp] = twin;
    at<u64>(job.bases)[warp] = row.base;
    if (twin != warp + 1) continue;
    const u32 index = atomicAdd(at<u32>(job.count), 1);
    if (index >= job.most_examples) continue;
    at<u16>(job.numbers)[warp] = index + 1;
    for (u32 lane = 0; lane < kLanes; ++lane) at<u64>(job.examples)[index * kLanes + lane] = row.addresses[lane];
  }
}

extern "C" __global__ void number_store_patterns(StorePatterns job) {
  for (u32 warp = first_item(); warp < job.warps; warp += item_stride()) {
    if (const u32 twin = at<u32>(job.twins)[warp]) at<u16>(job.example_of)[warp] = at<u16>(job.numbers)[twin - 1];
  }
}

}  // namespace wg::gpu
