// Each kernel has one mistake if `guilty` is set. They are for the simulator: some of the guilty ones never end.
// A block has 128 threads. Each leaves in `out` what `in` holds at the mirrored place of its block.
#define DEVICE static __device__ __forceinline__
#define PTX(...) asm volatile(__VA_ARGS__ : "memory")
#define TWINS(name) __global__ void name(const int* in, int* out, int guilty)
#define ME threadIdx.x
#define MIRROR (127 - threadIdx.x)
typedef unsigned long long u64;

DEVICE unsigned at(const void* pointer) { return __cvta_generic_to_shared(pointer); }
#define COPY(to, from) PTX("cp.async.ca.shared.global [%0], [%1], 4;" :: "r"(at(to)), "l"(from))
#define COMMIT PTX("cp.async.commit_group;" ::)
#define WAIT_GROUP(left) PTX("cp.async.wait_group " #left ";" ::)
#define SET_UP(barrier, count) PTX("mbarrier.init.shared.b64 [%0], %1;" :: "r"(at(barrier)), "r"(count))
#define ARRIVE(barrier) PTX("mbarrier.arrive.shared.b64 _, [%0];" :: "r"(at(barrier)))
#define EXPECT(barrier, bytes) PTX("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" :: "r"(at(barrier)), "r"(bytes))
#define WAIT(barrier, parity) \
  PTX("{ .reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], %1; @!p bra again; }" :: "r"(at(barrier)), "r"(parity))
#define BULK(to, from, bytes, barrier)                                                          \
  PTX("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" \
      :: "r"(at(to)), "l"(from), "r"(bytes), "r"(at(barrier)))
#define SYNC_CLUSTER PTX("barrier.cluster.arrive; barrier.cluster.wait;" ::)
#define TILE_AND_BARRIER(count)            \
  __shared__ __align__(128) int tile[128]; \
  __shared__ u64 full;                     \
  if (ME == 0) SET_UP(&full, count);       \
  __syncthreads()

DEVICE int* in_other_block(int* own) {
  int* other;
  asm("mapa.u64 %0, %1, %2;" : "=l"(other) : "l"(own), "r"(~blockIdx.x & 1));
  return other;
}

TWINS(no_wait) {
  __shared__ int tile[128];
  COPY(&tile[ME], &in[ME]);
  COMMIT;
  if (!guilty) WAIT_GROUP(0);
  __syncthreads();
  out[blockIdx.x * 128 + ME] = tile[MIRROR];
}

TWINS(wait_leaves_too_many) {
  __shared__ int tile[128], next[128];
  COPY(&tile[ME], &in[ME]);
  COMMIT;
  COPY(&next[ME], &in[ME]);
  COMMIT;
  if (guilty) WAIT_GROUP(2);  // the short wait
  if (!guilty) WAIT_GROUP(1);
  __syncthreads();
  out[blockIdx.x * 128 + ME] = tile[MIRROR];
}

TWINS(no_commit) {
  __shared__ int tile[128];
  COPY(&tile[MIRROR], &in[ME]);
  if (!guilty) COMMIT;
  WAIT_GROUP(0);
  __syncthreads();
  out[blockIdx.x * 128 + ME] = tile[ME];
}

TWINS(barrier_before_the_wait) {
  __shared__ int tile[128];
  COPY(&tile[ME], &in[ME]);
  COMMIT;
  __syncthreads();
  WAIT_GROUP(0);
  if (!guilty) __syncthreads();
  out[blockIdx.x * 128 + ME] = tile[MIRROR];
}

TWINS(copy_over_readers) {
  __shared__ int tile[128];
  tile[ME] = in[ME];
  __syncthreads();
  out[blockIdx.x * 128 + ME] = tile[MIRROR];
  if (!guilty) __syncthreads();
  COPY(&tile[ME], &in[0]);
  __syncthreads();
  PTX("cp.async.wait_all;" ::);
}

TWINS(wrong_parity) {
  TILE_AND_BARRIER(1);
  if (ME == 0) {
    EXPECT(&full, 512);
    BULK(tile, in, 512, &full);
  }
  __syncthreads();
  WAIT(&full, guilty);
  out[blockIdx.x * 128 + ME] = tile[MIRROR];
}

TWINS(too_few_bytes) {
  TILE_AND_BARRIER(1);
  if (ME == 0) {
    EXPECT(&full, guilty ? 256 : 512);
    BULK(tile, in, 256, &full);
    BULK(tile + 64, in + 64, 256, &full);
  }
  WAIT(&full, 0);
  out[blockIdx.x * 128 + ME] = tile[MIRROR];
}

TWINS(too_many_bytes) {
  TILE_AND_BARRIER(1);
  if (ME == 0) {
    EXPECT(&full, guilty ? 1024 : 512);
    BULK(tile, in, 512, &full);
  }
  WAIT(&full, 0);
  out[blockIdx.x * 128 + ME] = tile[MIRROR];
}

// The wait counts its tries, so no turn of its loop is like the one before.
TWINS(too_few_arrivals) {
  TILE_AND_BARRIER(128 + guilty);
  tile[ME] = in[ME];
  ARRIVE(&full);
  int ended = 0;
  for (u64 tries = 0; !ended && tries != ~0ULL; ++tries)
    PTX("{ .reg .pred p; mbarrier.test_wait.parity.shared.b64 p, [%1], 0; selp.s32 %0, 1, 0, p; }" : "=r"(ended) : "r"(at(&full)));
  out[blockIdx.x * 128 + ME] = tile[MIRROR];
}

TWINS(write_after_arriving) {
  TILE_AND_BARRIER(128);
  if (!guilty) tile[ME] = in[ME];
  ARRIVE(&full);
  if (guilty) tile[ME] = in[ME];
  WAIT(&full, 0);
  out[blockIdx.x * 128 + ME] = tile[MIRROR];
}

TWINS(use_before_setting_up) {
  __shared__ u64 full;
  if (ME == 0) SET_UP(&full, 128);
  if (!guilty) __syncthreads();
  ARRIVE(&full);
  out[blockIdx.x * 128 + ME] = in[MIRROR];
}

TWINS(stage_reused_early) {
  TILE_AND_BARRIER(1);
  __shared__ u64 empty, full_again;
  if (ME == 0) SET_UP(&empty, 4);
  if (ME == 0) SET_UP(&full_again, 1);
  __syncthreads();
  for (int turn = 0; turn < 2; ++turn) {
    u64* landed = turn == 0 ? &full : &full_again;
    if (ME == 0) {
      if (!guilty) WAIT(&empty, ~turn & 1);
      EXPECT(landed, 512);
      BULK(tile, in, 512, landed);
    }
    WAIT(landed, 0);
    out[blockIdx.x * 128 + ME] = tile[MIRROR];
    __syncwarp();
    if (ME % 32 == 0) ARRIVE(&empty);
  }
}

TWINS(source_of_a_store_reused) {
  __shared__ __align__(16) int tile[128];
  tile[ME] = in[MIRROR];
  __syncthreads();
  if (ME == 0) {
    PTX("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 512; cp.async.bulk.commit_group;"
        :: "l"(out + blockIdx.x * 128), "r"(at(tile)));
    if (!guilty) PTX("cp.async.bulk.wait_group.read 0;" ::);
  }
  __syncthreads();
  *(volatile int*)&tile[ME] = 0;
}

TWINS(size_of_a_bulk_copy) {
  TILE_AND_BARRIER(1);
  if (ME == 0) BULK(tile, in, guilty ? 500 : 512, &full);
  out[blockIdx.x * 128 + ME] = in[MIRROR];
}

TWINS(barrier_of_other_warps) {
  __shared__ int tile[128];
  const int warp = ME / 32;
  tile[ME] = in[ME];
  PTX("bar.sync %0, 64;" :: "r"(1 + (guilty ? warp / 2 : warp % 3 == 0)));
  out[blockIdx.x * 128 + ME] = tile[MIRROR];
}

TWINS(misaligned_rows) {
  __shared__ __align__(16) int tile[256];
  tile[ME] = tile[128 + ME] = 0;
  __syncthreads();
  int got;
  PTX("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(got) : "r"(at(tile + ME % 8 * (guilty ? 9 : 12))));
  out[blockIdx.x * 128 + ME] = in[MIRROR] + got;
}

#define MMA(sums, a, b)                                                                                         \
  PTX("mma.sync.aligned.m16n8k16.row.col.s32.s8.s8.s32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};" \
      : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3]) : "r"(a[0]), "r"(a[1]), "r"(b))

TWINS(part_of_a_warp) {
  int sums[4] = {in[MIRROR]}, a[2] = {};
  if (ME < 128 - guilty) MMA(sums, a, 0);
  out[blockIdx.x * 128 + ME] = sums[0];
}

// Only the upper eight rows of A are set, so only those of the product may be used.
TWINS(unset_rows) {
  __shared__ __align__(16) int tile[64];
  if (ME < 32) tile[ME] = 0;
  __syncthreads();
  int sums[4] = {in[MIRROR]}, a[2];
  PTX("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0, %1}, [%2];" : "=r"(a[0]), "=r"(a[1]) : "r"(at(tile + ME % 16 * 4)));
  MMA(sums, a, 1);
  out[blockIdx.x * 128 + ME] = guilty ? sums[2] : sums[0];
}

#define WGMMA(sums, tile)                                                                                       \
  PTX("wgmma.fence.sync.aligned; wgmma.mma_async.sync.aligned.m64n8k32.s32.s8.s8 {%0, %1, %2, %3}, {%5, %5, %5, %5}, %4, 1;" \
      "wgmma.commit_group.sync.aligned;" : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])          \
      : "l"((u64)(at(tile) >> 4 & 0x3FFF) | 8 << 16), "r"(0))
#define WAIT_WGMMA(left, sums) PTX("wgmma.wait_group.sync.aligned " #left ";" : "+r"(sums[0]) :)

TWINS(accumulator_used_early) {
  __shared__ __align__(128) int tile[128];
  tile[ME] = 1;
  __syncthreads();
  int sums[4] = {in[MIRROR]};
  WGMMA(sums, tile);
  WGMMA(sums, tile);
  if (guilty) WAIT_WGMMA(1, sums);
  if (!guilty) WAIT_WGMMA(0, sums);
  out[blockIdx.x * 128 + ME] = sums[0];
}

TWINS(tile_of_a_product_reused) {
  __shared__ __align__(128) int tile[128];
  tile[ME] = 1;
  __syncthreads();
  int sums[4] = {in[MIRROR]};
  WGMMA(sums, tile);
  if (!guilty) WAIT_WGMMA(0, sums);
  __syncthreads();
  *(volatile int*)&tile[ME] = 2;
  WAIT_WGMMA(0, sums);
  out[blockIdx.x * 128 + ME] = sums[0];
}

#define CLUSTER_TWINS(name) __global__ void __cluster_dims__(2) name(const int* in, int* out, int guilty)

CLUSTER_TWINS(block_barrier_in_a_cluster) {
  __shared__ int tile[128];
  SYNC_CLUSTER;
  tile[ME] = in[ME];
  if (guilty) __syncthreads();
  if (!guilty) SYNC_CLUSTER;
  out[blockIdx.x * 128 + ME] = in_other_block(tile)[MIRROR];
  SYNC_CLUSTER;
}

// The reader runs first, and would find the memory still there.
CLUSTER_TWINS(exit_while_read) {
  __shared__ int tile[128];
  tile[ME] = in[ME];
  SYNC_CLUSTER;
  out[blockIdx.x * 128 + ME] = (blockIdx.x % 2 == 0 ? in_other_block(tile) : tile)[MIRROR];
  if (!guilty) SYNC_CLUSTER;
}

__device__ int counts[32];

CLUSTER_TWINS(atomic_beyond_its_cluster) {
  PTX("red.relaxed.cluster.add.u32 [%0], 1;" :: "l"(&counts[guilty ? 0 : blockIdx.x / 2]));
  out[blockIdx.x * 128 + ME] = in[MIRROR];
}
