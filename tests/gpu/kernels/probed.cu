// Correct kernels that between them reach every probe.
__device__ int global_index() { return (blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x * blockDim.y + threadIdx.y * blockDim.x + threadIdx.x; }

__global__ void even_odd(int* out) {
  const int i = global_index();
  if (i % 2 == 0) out[i] = i * i;
  else out[i + 256] = -i;
  out[i + 512] = __activemask();
}

__global__ void by_warp(int* out) {
  const int i = global_index();
  if (i / 32 % 2 == 0) out[i] = i * i;
  else out[i + 256] = -i;
  out[i + 512] = __activemask();
}

__global__ void uneven_loops(int* out) {
  const int i = global_index();
  if (i >= 150) return;
  int sum = 0;
#pragma unroll 1
  for (int k = 0; k < i % 7 * 100; ++k) {
    if ((k + i) % 3 == 0) continue;
    sum += __popc(__activemask());
  }
  if (i & 1) {
    out[i + 256] = sum;
    if (i & 2) return;
  }
  out[i] = __activemask();
}

__global__ void strides(const float* in, float* out, char* flags) {
  const int i = global_index();
  float sum = 0;
  for (int stride = 1; stride <= 9; stride += 4) sum += in[i * stride % 1021] * 0.5f;
  const float4 four = reinterpret_cast<const float4*>(in)[255 - i];
  reinterpret_cast<float2*>(out)[i * 3 % 256] = make_float2(sum, four.x + four.y * four.z / four.w);
  if (i % 5 == 1) flags[i] = 1;
}

template <class T>
__device__ float through_shared(T value, int stride) {
  __shared__ T tile[512];
  const int t = threadIdx.x;
  for (int k = t; k < 512; k += blockDim.x) tile[k] = value;
  __syncthreads();
  T a = tile[t * stride % 512], b = tile[t / 2], c = tile[t % 7 < 3 ? 0 : t];
  __syncthreads();
  if (t % 3 == 0) tile[t * stride % 512] = b;
  return *reinterpret_cast<char*>(&a) + *reinterpret_cast<char*>(&b) + *reinterpret_cast<char*>(&c);
}

__global__ void banks(float* out, int stride) {
  out[global_index()] = through_shared<char>(1, stride) + through_shared(1.5f, stride) + through_shared(2.5, stride) +
                        through_shared(make_float4(1, 2, 3, 4), stride);
}

__constant__ int kWeights[5] = {1, -4, 6, -4, 1};
__device__ int total;
__device__ __noinline__ int fetch(const int* anywhere, int index) { return anywhere[index]; }

__global__ void spaces(const int* in, int* out) {
  extern __shared__ int dynamic[];
  __shared__ int bins[4];
  int local[8];
  const int t = threadIdx.x;
  for (int k = 0; k < 8; ++k) local[k] = in[t + k];
  dynamic[t] = t;
  if (t < 4) bins[t] = 0;
  __syncthreads();
  atomicAdd(&bins[t & 3], 1);
  atomicAdd(&total, kWeights[t % 5]);
  __syncthreads();
  const int* chosen = t % 4 == 0 ? dynamic : t % 4 == 1 ? local : t % 4 == 2 ? kWeights : in;
  out[global_index()] = fetch(chosen, t % 5) + local[in[t] & 7] + bins[t & 3];
}

__device__ __noinline__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ int twice(int a) { return 2 * a; }
__device__ int (*table[2])(int) = {twice, fibonacci};

__global__ void calls(int* out) {
  const int i = global_index();
  out[i] = table[i / 32 & 1](i % 6) + int(10 * sqrtf(i));
  if (i % 40 == 0) printf("thread %d of %s\n", i, "calls");
}

__global__ void heap(int* out) {
  const int i = global_index();
  int* scratch = new int[4];
  for (int k = 0; k < 4; ++k) scratch[k] = i + k;
  out[i] = scratch[i & 3];
  delete[] scratch;
}

struct Pair { double weight; short key; };
__device__ __noinline__ Pair combine(Pair p, int k) { return {p.weight * 2 + k, short(p.key ^ k)}; }

__global__ void by_value(int* out) {
  const Pair p = combine({0.5 * threadIdx.x, short(threadIdx.x)}, 255);
  out[threadIdx.x] = int(p.weight) + p.key;
}

// A row of short ifs, each with several conditions, in a loop that leaves from its middle.
__global__ void edges(const int* in, int* out, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  int sum = 0;
  for (int dy = -2; dy <= 2; ++dy) {
    for (int dx = -2; dx <= 2; ++dx) {
      if (x + dx < 0 || x + dx >= width || y + dy < 0 || y + dy >= height) continue;
      sum += in[(y + dy) * width + x + dx];
    }
  }
  out[y * width + x] = sum;
}

// All lanes take the same turns of the first loop. They drop out of the second one by one, and enter it again.
__global__ void turns(int* out, int rounds) {
  __shared__ int sums[64];
  const int t = threadIdx.x;
  sums[t] = t + blockIdx.x;
  __syncthreads();
  for (int step = 32; step > 0; step /= rounds) {
    if (t < step && t + step < blockDim.x) sums[t] += sums[t + step];
    __syncthreads();
  }
  int steps = 0;
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
#pragma unroll 1
    for (int n = sums[t] % 23 + round; n > 1; n = n & 1 ? 3 * n + 1 : n / 2) {
      if (n % 5 == 0) out[global_index()] = steps;
      ++steps;
    }
  }
}

// Each of the first seven warps stores in a pattern of its own, and the later ones repeat those.
__global__ void scatter(int* out) {
  const int warp = global_index() / 32, lane = threadIdx.x % 32, kind = warp % 7;
  if (kind != 3 && lane >= kind) out[warp * 32 + (lane * (2 * kind + 1) + 5) % 32] = lane;
}
