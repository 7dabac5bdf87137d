// Mistakes of host code, each with an innocent twin: `host CASE` is the mistake and `host CASE mended` the twin.
// A comment after a line names the case that must be reported there.
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

extern "C" int cusparseCreate(void**);

__global__ void add(int* data, int amount) { data[threadIdx.x] += amount; }
__global__ void set(int* data) { data[threadIdx.x] = 1; }
__global__ void set_first_row(int** rows) { rows[0][threadIdx.x] = 1; }  // rows
__global__ void clear_and_count(int* data) {
  *data = 0;
  atomicAdd(data, 1);  // two races
}
__global__ void look_around(cudaTextureObject_t sky) {
  for (float way = 1; way >= -1; way -= 2) {
    printf("%d %d %d ", texCubemap<int>(sky, way, .5f, .5f), texCubemap<int>(sky, .5f, way, .5f), texCubemap<int>(sky, .5f, .5f, way));
  }
}
__global__ void librarys_own(int* flag);

struct LateCopy {
  void* d_target = nullptr;
  ~LateCopy() {
    if (d_target) cudaMemset(d_target, 0, 257);  // destructor
  }
} late_copy;

int download(size_t size) {
  int sum, *d_sums;
  cudaMalloc(&d_sums, 4096);
  cudaMemset(d_sums, 0, 4096);
  cudaMemcpy(&sum, d_sums, size, cudaMemcpyDeviceToHost);  // scalar
  return sum;
}

int main(int argc, char** argv) {
  const std::string name = argv[1];
  const bool mended = argc > 2;
  if (name == "early crash") return *(volatile int*)argv[argc];  // early crash
  int *d_data, *pinned;
  cudaMalloc((void**)&d_data, 64 * sizeof(int));
  cudaMallocHost(&pinned, 64 * sizeof(int));
  memset(pinned, 0, 64 * sizeof(int));
  cudaStream_t first, second;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);

  if (name == "stale") {
    set<<<1, 64, 0, first>>>(d_data);
    cudaMemcpyAsync(pinned, d_data, 4, cudaMemcpyDeviceToHost, first);
    cudaStreamSynchronize(mended ? first : second);
    printf("%d\n", pinned[0]);  // stale
    cudaDeviceSynchronize();
  } else if (name == "managed") {
    int* shared;
    cudaMallocManaged(&shared, 64 * sizeof(int));
    set<<<1, 32>>>(shared);
    printf("%d\n", shared[mended ? 32 : 31]);  // managed
    cudaFree(shared);
  } else if (name == "reused") {
    cudaMemcpyAsync(d_data, pinned, 128, cudaMemcpyHostToDevice, first);
    pinned[mended ? 32 : 31] = pinned[0] + 1;  // reused
    cudaDeviceSynchronize();
  } else if (name == "streams") {
    cudaMemcpyAsync(d_data, pinned, 256, cudaMemcpyHostToDevice, first);  // streams
    cudaEventRecord(start, first);
    if (mended) cudaStreamWaitEvent(second, start);
    add<<<1, 64, 0, second>>>(d_data, 1);
    cudaDeviceSynchronize();
  } else if (name == "exit") {
    set<<<1, 64, 0, first>>>(d_data);  // exit
    cudaStreamSynchronize(mended ? nullptr : second);
  } else if (name == "malloc") {
    int* small = (int*)malloc(mended ? 64 * sizeof(int) : 64);
    cudaMemcpy(d_data, small, 64 * sizeof(int), cudaMemcpyHostToDevice);  // malloc
  } else if (name == "vector") {
    std::vector<int> values(mended ? 64 : 63);
    cudaMemcpy(d_data, values.data(), 64 * sizeof(int), cudaMemcpyHostToDevice);  // vector
  } else if (name == "stack") {
    int row[16] = {}, rows[4][16] = {};
    cudaMemcpy(d_data, rows[0], sizeof rows, cudaMemcpyHostToDevice);
    cudaMemcpy(row, d_data, mended ? sizeof row : sizeof rows, cudaMemcpyDeviceToHost);  // stack
  } else if (name == "scalar") {
    download(mended ? sizeof(int) : 4096);
  } else if (name == "unwritten") {
    set<<<1, mended ? 64 : 63>>>(d_data);
    cudaMemcpy(pinned, d_data, 256, cudaMemcpyDeviceToHost);  // unwritten
    printf("%d\n", pinned[63]);
  } else if (name == "peer") {
    cudaSetDevice(1);
    if (mended) cudaDeviceEnablePeerAccess(0, 0);
    set<<<1, 64>>>(d_data);  // peer
    cudaDeviceSynchronize();
  } else if (name == "rows") {
    int* rows[] = {d_data};
    cudaMemcpy(pinned, rows, sizeof rows, cudaMemcpyHostToHost);
    set_first_row<<<1, 64>>>(mended ? (int**)pinned : rows);
    cudaDeviceSynchronize();
  } else if (name == "callback") {
    std::atomic<bool> done(false);
    cudaLaunchHostFunc(first, [](void* flag) { *(std::atomic<bool>*)flag = true; }, &done);
    while (!done) continue;
  } else if (name == "time") {
    char *big, *host;
    cudaMalloc(&big, 12000000);
    cudaMallocHost(&host, 12000000);
    // The stream is kept busy, so that no pause of the host falls between the events.
    for (int i = 0; i < 100; ++i) cudaMemcpyAsync(big, host, 12000000, cudaMemcpyHostToDevice, first);
    cudaEventRecord(start, first);
    cudaMemcpyAsync(big, host, 12000000, cudaMemcpyHostToDevice, first);
    cudaEventRecord(stop, first);
    cudaEventSynchronize(stop);
    float milliseconds = 0;
    cudaEventElapsedTime(&milliseconds, start, stop);
    printf("%.1f\n", milliseconds);
  } else if (name == "removed") {
    cudaDeviceProp properties;
    int clock = 0, *managed;
    cudaGetDeviceProperties(&properties, 0);
    cudaDeviceGetAttribute(&clock, cudaDevAttrMemoryClockRate, 0);
    cudaMallocManaged(&managed, 4);
    return clock == 0 || properties.memoryClockRate != clock || cudaMemPrefetchAsync(managed, 4, 0) || cudaThreadSynchronize();
  } else if (name == "header") {
    cudaMemset(d_data, 0, 4);
    librarys_own<<<2, 1>>>(d_data);
    cudaDeviceSynchronize();
  } else if (name == "cubemap") {
    const int faces[6] = {10, 11, 12, 13, 14, 15};
    const cudaChannelFormatDesc channels = cudaCreateChannelDesc<int>();
    cudaResourceDesc resource = {cudaResourceTypeArray};
    cudaMalloc3DArray(&resource.res.array.array, &channels, {1, 1, 6}, cudaArrayCubemap);
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = {(void*)faces, 4, 1, 1};
    copy.dstArray = resource.res.array.array;
    copy.extent = {1, 1, 6};
    copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);
    cudaTextureDesc sampling = {};
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
    look_around<<<1, 1>>>(texture);
    cudaDeviceSynchronize();
  } else if (name == "hint") {
    set<<<2, 64>>>(d_data);
    cudaDeviceSynchronize();
  } else if (name == "crash") {
    printf("%d\n", d_data[3]);
  } else if (name == "destructor") {
    if (!mended) late_copy.d_target = d_data;
  } else if (name == "abort") {
    abort();  // abort
  } else if (name == "two races") {
    for (int turn = 0; turn < 2; ++turn) clear_and_count<<<1, 64>>>(d_data);
    cudaDeviceSynchronize();
  } else if (name == "one line") {
    int *d_left, *d_right;
    cudaMalloc(&d_left, 4), cudaMalloc(&d_right, 4);
    printf("%d\n", *d_right);
  } else if (name == "lacking") {
    cudaIpcCloseMemHandle(nullptr);
  } else if (name == "library") {
    cusparseCreate(nullptr);
  } else {
    return 2;
  }
}

#line 1 "/usr/include/library.h"
__global__ void librarys_own(int* flag) { *(volatile int*)flag = *(volatile int*)flag + 1; }
