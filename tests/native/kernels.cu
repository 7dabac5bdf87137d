// Kernels (in, out) for the ways in which generated code reaches memory, and hands a warp back to the interpreter.

__device__ int flat_index() {
  return (blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

template <class T, int Stride>
__device__ void copy_every(const void* in, void* out, int part) {
  const int i = flat_index() * Stride;
  if (i % 7 != 3) static_cast<T*>(out)[part * 16384 / sizeof(T) + i] = static_cast<const T*>(in)[i + 1];
}

__global__ void rows(const char* in, char* out) {
  copy_every<char, 1>(in, out, 0);
  copy_every<char, 3>(in, out, 1);
  copy_every<short, 2>(in, out, 2);
  copy_every<int, 1>(in, out, 3);
  copy_every<int, 3>(in, out, 4);
  copy_every<double, 1>(in, out, 5);
  copy_every<int4, 1>(in, out, 6);
  reinterpret_cast<int4*>(out)[7 * 1024 + flat_index()] = reinterpret_cast<const int4*>(in)[threadIdx.y];
}

// The last warp's load of a float is past the end.
__global__ void far_apart(const char* in, int* out) {
  const int i = flat_index();
  const int4 wide = reinterpret_cast<const int4*>(in)[5 * i];
  int sum = in[70 * i] + wide.x - wide.w + reinterpret_cast<const int*>(in)[40 * threadIdx.x + threadIdx.y];
  for (int k = 0; k < in[i] % 4; ++k) sum += reinterpret_cast<const short*>(in)[50 * i + k];
  out[i] = sum + __float_as_int(reinterpret_cast<const float*>(in)[33 * i]);
}

// The first index goes on evenly only as far as it can be known before the launch.
__global__ void broken_rows(const int* in, int* out) {
  const int i = flat_index();
  out[i] = in[min(i, 100)] + in[i % blockDim.x] + in[i / gridDim.x] + in[(i + 5) % 16] + in[(i + 3) >> 4];
}

__global__ void scattered(const unsigned* in, uint4* out) {
  const int i = flat_index();
  if (in[i] % 3 != 0) out[i * 37 % 256] = reinterpret_cast<const uint4*>(in)[in[i] % 256];
  reinterpret_cast<unsigned*>(out)[1024 + blockIdx.x] = in[i];
}

// The first warps are right, so that each access knows its storage by the time that a warp goes wrong.
__global__ void overruns(const int* in, int* out) {
  __shared__ int tile[100];
  const int i = flat_index(), late = i >= 224;
  tile[threadIdx.x] = in[i + 3990];
  __syncthreads();
  int own[8];
  for (int k = 0; k < 8; ++k) own[k] = in[k + i];
  int sum = in[in[i] % 64 + 64 - 100 * late];
  sum += in[blockIdx.x * 4096] + tile[99 - threadIdx.x];
  sum += *reinterpret_cast<const int*>(reinterpret_cast<const char*>(in + i) + blockIdx.x);
  sum += own[in[i] & (late ? 15 : 7)];
  out[i + 60] = sum;
  out[i * 33 % 50 + 2 * i] += 1;
  out[blockIdx.x * 300] = 1;
}

__global__ void atomics(const unsigned* in, unsigned* out) {
  __shared__ unsigned bins[16];
  __shared__ float sums[4];
  const int i = flat_index();
  if (threadIdx.x < 16) bins[threadIdx.x] = 0;
  if (threadIdx.x < 4) sums[threadIdx.x] = 0;
  __syncthreads();
  if (in[i] % 5 != 0) out[64 + i] = atomicAdd(&bins[in[i] % (blockIdx.x == 0 ? 16 : 17)], in[i]);
  out[512 + i] = atomicMax(reinterpret_cast<int*>(bins) + 3, in[i]) + __float_as_uint(atomicAdd(&sums[i % 4], i * 0.3f));
  out[1024 + i] = atomicAdd(&out[in[i] % 8], i);
  __syncthreads();
  if (threadIdx.x < 16) atomicXor(&out[16 + threadIdx.x], bins[threadIdx.x]);
}

__global__ void meetings(const unsigned* in, unsigned* out) {
  const int i = flat_index();
  unsigned value = in[i];
  for (int offset = 16; offset > 0; offset /= 2) value += __shfl_down_sync(~0U, value, offset);
  value ^= __shfl_sync(~0U, value, in[i] % 32) + __ballot_sync(~0U, value % 2) + __all_sync(~0U, value > 9);
  if (threadIdx.x % 32 < 16) value += __shfl_xor_sync(0xFFFF, value, 3) + __match_any_sync(0xFFFF, value % 4);
  if (threadIdx.x % 2 == 0) {
    value += __shfl_xor_sync(~0U, value, 1);
  } else {
    atomicAdd(out + 1024, __shfl_xor_sync(~0U, value * 3, 1));
  }
  value += __syncthreads_count(value % 3);
  if (i % 11 == 0) return;
  __syncthreads();
  out[i] = value + __shfl_up_sync(__activemask(), value, 1);
}

__device__ __noinline__ unsigned mix(unsigned a, unsigned b) { return a % 3 == 0 ? a * b : a + b; }

// `k` is the same in all lanes that run together, though some take many more turns than one call of the code allows.
__global__ void long_loops(const unsigned* in, unsigned* out) {
  __shared__ unsigned last[64];
  unsigned value = in[flat_index()];
  for (int round = 0; round < 3; ++round) {
    if (value % 4 != 0) {
#pragma unroll 1
      for (unsigned k = 0; k < 20000 + value % 3; ++k) value = value * 5 + k;
      value = mix(value, round);
    }
    last[threadIdx.x] = value;
    __syncthreads();
    value += last[63 - threadIdx.x];
    __syncthreads();
  }
  if (value % 16 == 0) printf("%u\n", value);
  out[flat_index()] = value;
}

// Each thread waits for the next, which is in its own warp, in a later one, or in a later block.
__global__ void chain(const int* in, volatile int* out) {
  const int i = flat_index(), n = gridDim.x * blockDim.x;
  for (bool done = false; !done;) {
    done = i == n - 1 || out[i + 1] != 0;
    if (done) out[i] = i == n - 1 ? 1 : out[i + 1] + 1;
  }
}

__global__ void endless(const int* in, int* out) {
  for (int k = 0; in[0] == 0; ++k) out[threadIdx.x] = k;
}

__global__ void endless_with_barrier(const int* in, int* out) {
  for (int k = 0; in[0] == 0; ++k) {
    out[threadIdx.x] = k;
    __syncthreads();
  }
}

__global__ void endless_with_calls(const int* in, int* out) {
  for (int k = 0; in[0] == 0; ++k) out[threadIdx.x] = mix(k, threadIdx.x);
}

__global__ void unknown(const int* in, int* out) {
  unsigned value;
  asm("mov.u32 %0, %%pm0;" : "=r"(value));
  out[threadIdx.x] = value;
}

__global__ void nans(const float* in, float* out) {
  float value = in[flat_index()], kept = value;
  for (int k = 0; k < 3 + threadIdx.x % 3; ++k) {
    kept = k == 1 ? value : kept;
    value = sqrtf(value) * in[k] - value;
  }
  out[flat_index()] = value;
  out[256 + flat_index()] = copysignf(1, value) + __float_as_int(kept) % 100;
  reinterpret_cast<double*>(out)[256 + flat_index()] = value;
}
