// A graph with two branches, launched twice among NVTX's ranges and marks.
#include <nvToolsExt.h>
#include <nvtx3/nvToolsExtCudaRt.h>

#include <nvtx3/nvtx3.hpp>

__global__ void twice(int* numbers) { numbers[blockIdx.x * 256 + threadIdx.x] *= 2; }

struct Solver {
  static constexpr const char* name = "solver";
};

constexpr int kCount = 8192;
int *numbers, *d_numbers, *d_counts;
cudaStream_t stream, side;

cudaGraphExec_t build() {
  NVTX3_FUNC_RANGE();
  cudaEvent_t event;
  cudaEventCreate(&event);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaMemcpyAsync(d_numbers, numbers, kCount * 4, cudaMemcpyHostToDevice, stream);
  cudaEventRecord(event, stream);
  twice<<<kCount / 256, 256, 0, stream>>>(d_numbers);
  cudaStreamWaitEvent(side, event);
  cudaMemcpyAsync(numbers + kCount, d_counts, kCount * 4, cudaMemcpyDeviceToHost, side);
  cudaEventRecord(event, side);
  cudaStreamWaitEvent(stream, event);
  cudaMemcpyAsync(numbers, d_numbers, kCount * 4, cudaMemcpyDeviceToHost, stream);
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&ready, graph);
  cudaGraphDebugDotPrint(graph, "graph.dot", 0);
  return ready;
}

int main() {
  nvtxRangePushA("set up");
  cudaStreamCreate(&stream);
  cudaStreamCreate(&side);
  nvtxNameCudaStreamA(stream, "pipeline");
  cudaMallocHost(&numbers, 2 * kCount * 4);
  cudaMalloc(&d_numbers, kCount * 4);
  cudaMalloc(&d_counts, kCount * 4);
  for (int i = 0; i < kCount; ++i) numbers[i] = i;
  cudaMemset(d_counts, 0, kCount * 4);
  const cudaGraphExec_t ready = build();
  nvtxRangePop();

  const nvtxRangeId_t all = nvtxRangeStartW(L"Läufe");
  for (int step = 0; step < 2; ++step) {
    const nvtx3::scoped_range_in<Solver> range{"step " + std::to_string(step), nvtx3::rgb{255, 128, 0}};
    cudaGraphLaunch(ready, stream);
  }
  nvtxMarkA("all queued");
  cudaStreamSynchronize(stream);
  nvtxRangeEnd(all);
  nvtxRangePop();
  nvtxRangePushA("never closed");
  cudaFree(d_numbers);
}
