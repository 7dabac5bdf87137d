// Mistakes with graphs, captures and limits, beside their mended twins. Each line that must be reported ends in
// `// KIND: PATTERN`. The calls on edges have CUDA 12's arguments.
#include <cstdio>

// Each use has a kernel of its own, because a pair of lines is reported once.
__global__ void set(int* data) { data[threadIdx.x] = 1; }
__global__ void add(int* data) { data[threadIdx.x] += 1; }
__global__ void no_edge(int* data) { data[threadIdx.x] = 2; }   // race: no edge between the two nodes.*cudaGraphAddDependencies
__global__ void no_event(int* data) { data[threadIdx.x] = 2; }  // race: another branch of the graph.*no edge from the node of line 60 to the node of line 62.*cudaStreamWaitEvent
__global__ void beside(int* data) { data[threadIdx.x] = 2; }    // race: from another stream
__global__ void say() { printf("printed\n"); }

__device__ __noinline__ int descend(int depth) {
  return depth == 0 ? 1 : descend(depth - 1) * 3 ^ depth;  // stack-overflow: cudaLimitStackSize
}
__global__ void recurse(int* data, int depth) { *data = descend(depth); }

int *data, *pinned;
cudaStream_t first, second;
cudaEvent_t event;
cudaGraph_t graph;
cudaGraphExec_t ready;

cudaGraphNode_t node(void (*kernel)(int*)) {
  void* arguments[] = {&data};
  cudaGraphNodeParams what = {cudaGraphNodeTypeKernel};
  what.kernel = {(void*)kernel, 1, 32, 0, arguments};
  cudaGraphNode_t added;
  cudaGraphAddNode(&added, graph, nullptr, 0, &what);
  return added;
}

void begin() { cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal); }
void order(cudaStream_t earlier, cudaStream_t later) { cudaEventRecord(event, earlier), cudaStreamWaitEvent(later, event); }

void launch() {
  cudaGraphInstantiate(&ready, graph, nullptr, nullptr, 0);
  cudaGraphLaunch(ready, first);
}

void edges() {
  cudaGraphCreate(&graph, 0);
  const cudaGraphNode_t later = node(add), earlier = node(set);
  cudaGraphAddDependencies(graph, &earlier, &later, 1);
  launch();
  cudaGraphLaunch(ready, second);  // It waits for its own last launch.
  cudaDeviceSynchronize();
  node(no_edge);
  launch();
  cudaDeviceSynchronize();
  cudaGraphAddDependencies(graph, &later, &earlier, 1);
  cudaGraphInstantiate(&ready, graph);  // failed-call: cycle
  cudaGraphDestroy(graph);
  cudaGraphDestroyNode(later);  // failed-call: node that was destroyed on line
}

void branches(bool is_ordered) {
  begin();
  order(first, second);
  set<<<1, 32, 0, first>>>(data);
  if (is_ordered) order(first, second);
  (is_ordered ? add : no_event)<<<1, 32, 0, second>>>(data);
  order(second, first);
  cudaStreamEndCapture(first, &graph);
  launch();
  add<<<1, 32>>>(data);  // The default stream waits for all branches.
  cudaDeviceSynchronize();
}

void outside() {
  begin();
  set<<<1, 32, 0, first>>>(data);
  cudaMemcpyAsync(pinned, data, 128, cudaMemcpyDeviceToHost, first);
  cudaStreamEndCapture(first, &graph);
  launch();
  printf("%d\n", pinned[0]);  // race: host code reads byte 0 of pinned
  beside<<<1, 32, 0, second>>>(data);
  cudaDeviceSynchronize();
  printf("%d\n", pinned[1]);
}

void captures() {
  int* more;
  begin();
  cudaMalloc(&more, 128);  // failed-call: invalidates the capture that began on line \d+.*cudaMallocAsync
  set<<<1, 32, 0, first>>>(data);
  cudaStreamEndCapture(first, &graph);  // failed-call: invalidated by the call on line
  begin();
  order(first, second);
  set<<<1, 32, 0, second>>>(data);
  cudaStreamEndCapture(first, &graph);  // failed-call: has not waited for set
  cudaEventSynchronize(event);          // failed-call: last recorded in a capture
}

void memory() {
  int* scratch;
  begin();
  cudaMallocAsync(&scratch, 128, first);
  set<<<1, 32, 0, first>>>(scratch);
  cudaFreeAsync(scratch, first);
  cudaStreamEndCapture(first, &graph);
  launch();
  cudaGraphLaunch(ready, first);
  add<<<1, 32, 0, first>>>(scratch);  // use-after-free: add uses scratch after it is freed on line
  cudaFreeAsync(scratch, first);      // invalid-free: not allocated now
  cudaDeviceSynchronize();
}

void limits() {
  say<<<1, 1>>>();
  cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 32 << 20);  // failed-call: after a kernel that uses printf
  cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20);
  cudaDeviceSetLimit(cudaLimitStackSize, 32 << 10);
  recurse<<<1, 1>>>(data, 400);
  if (cudaDeviceSynchronize() != cudaSuccess) abort();
  cudaDeviceSetLimit(cudaLimitStackSize, 1024);
  recurse<<<1, 1>>>(data, 400);
  cudaDeviceReset();
}

int main() {
  cudaMalloc(&data, 128), cudaMallocHost(&pinned, 128);
  cudaStreamCreate(&first), cudaStreamCreate(&second), cudaEventCreate(&event);
  edges(), branches(true), branches(false), outside(), captures(), memory(), limits();
  cudaMalloc(&data, 128), cudaStreamCreate(&first);
  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);  // unsynchronized-exit: its 1 node never ran
  set<<<1, 32, 0, first>>>(data);
}
