// Prints what graphs, stream capture, pools and limits answer. graphs.out is this program's output with NVIDIA's own
// runtime on an H200. An argument chooses one part.
#include <cstdio>
#include <cstring>
#include <functional>
#include <initializer_list>
#include <thread>

#define SHOW(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))
#define CASE(...) Case{#__VA_ARGS__, [&]() -> cudaError_t { return __VA_ARGS__; }}

struct Case {
  const char* text;
  std::function<cudaError_t()> call;
};

__device__ int total;

__global__ void add(int* data, int amount) { data[threadIdx.x] += amount; }
__global__ void scale(int* data, int factor) { data[threadIdx.x] *= factor; }
__global__ void decide(const int* data, cudaGraphConditionalHandle handle) { cudaGraphSetConditional(handle, data[1]); }
__global__ void count_down(int* data, cudaGraphConditionalHandle handle) {
  cudaGraphSetConditional(handle, --data[1] > 0);
}
__global__ void take(int* data, size_t size) {
  void* block = malloc(size);
  *data = block != nullptr;
  free(block);
}

int *device, *pinned;
cudaStream_t first, second, apart;
cudaEvent_t parted, joined;
cudaGraph_t graph;
cudaGraphExec_t ready;

void say(void* text) { printf("host: %s\n", (const char*)text); }

void show_values(const char* what) {
  cudaDeviceSynchronize();
  int values[4];
  cudaMemcpy(values, device, sizeof values, cudaMemcpyDeviceToHost);
  printf("%s: %d %d %d %d\n", what, values[0], values[1], values[2], values[3]);
}

void set_values(int a, int b = 0) {
  const int values[4] = {a, b};
  cudaMemcpy(device, values, sizeof values, cudaMemcpyHostToDevice);
  cudaDeviceSynchronize();
}

void run(const char* what) {
  printf("launch: %s\n", cudaGetErrorName(cudaGraphLaunch(ready, first)));
  show_values(what);
}

void show_shape(cudaGraph_t shown) {
  cudaGraphNode_t nodes[16], from[16], to[16];
  size_t count = 16, roots = 0, edges = 16;
  cudaGraphGetNodes(shown, nodes, &count);
  cudaGraphGetRootNodes(shown, nullptr, &roots);
  cudaGraphGetEdges(shown, from, to, nullptr, &edges);
  printf("%zu roots; types", roots);
  for (size_t i = 0; i < count; ++i) {
    cudaGraphNodeType type;
    cudaGraphNodeGetType(nodes[i], &type);
    printf(" %d", type);
  }
  printf("; edges");
  for (size_t i = 0; i < count; ++i) {
    for (size_t j = 0; j < count; ++j) {
      for (size_t edge = 0; edge < edges; ++edge) {
        if (from[edge] == nodes[i] && to[edge] == nodes[j]) printf(" %zu>%zu", i, j);
      }
    }
  }
  printf("\n");
}

struct Kernel : cudaKernelNodeParams {
  Kernel(void (*kernel)(int*, int), int* given, int value, unsigned threads = 4)
      : cudaKernelNodeParams{(void*)kernel, 1, threads, 0, arguments}, data(given), number(value) {}
  const cudaKernelNodeParams* operator&() const { return this; }
  int* data;
  int number;
  void* arguments[2] = {&data, &number};
};

cudaGraphNode_t add_kernel(cudaGraph_t to, std::initializer_list<cudaGraphNode_t> after, const Kernel& kernel) {
  cudaGraphNode_t node = nullptr;
  cudaGraphAddKernelNode(&node, to, after.size() ? after.begin() : nullptr, after.size(), &kernel);
  return node;
}

void nodes() {
  cudaGraphNode_t fill, host, copy, empty, child, symbol, other, list[4];
  cudaGraphCreate(&graph, 0);
  cudaMemsetParams words = {device, 0, 0x10003, 4, 4, 1};
  SHOW(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &words));
  const cudaGraphNode_t left = add_kernel(graph, {fill}, {add, device, 1, 2});
  const cudaGraphNode_t right = add_kernel(graph, {fill}, {scale, device + 2, 2, 2});
  const cudaGraphNode_t both[] = {left, right}, twice[] = {left, left};
  SHOW(cudaGraphAddEmptyNode(&empty, graph, both, 2));
  cudaGraph_t inner, embedded, clone;
  cudaGraphCreate(&inner, 0);
  const cudaGraphNode_t stranger = add_kernel(inner, {}, {add, device, 10});
  SHOW(cudaGraphAddChildGraphNode(&child, graph, &empty, 1, inner));
  add_kernel(inner, {stranger}, {add, device, 1000});
  SHOW(cudaGraphAddMemcpyNode1D(&copy, graph, &child, 1, pinned, device, 16, cudaMemcpyDeviceToHost));
  SHOW(cudaGraphAddMemcpyNodeToSymbol(&symbol, graph, &child, 1, total, device, 4, 0, cudaMemcpyDeviceToDevice));
  cudaHostNodeParams call = {say, (void*)"node"};
  SHOW(cudaGraphAddHostNode(&host, graph, &copy, 1, &call));
  show_shape(graph);
  SHOW(cudaGraphChildGraphNodeGetGraph(child, &embedded));
  show_shape(embedded);
  SHOW(cudaGraphDestroy(embedded));
  SHOW(cudaGraphInstantiate(&ready, graph));
  run("nodes");
  int value = 0;
  cudaMemcpyFromSymbol(&value, total, 4);
  printf("pinned %d, total %d\n", pinned[3], value);

  SHOW(cudaGraphAddEmptyNode(&other, graph, twice, 2));
  SHOW(cudaGraphAddEmptyNode(&other, graph, &stranger, 1));
  SHOW(cudaGraphAddEmptyNode(&other, graph, nullptr, 1));
  SHOW(cudaGraphAddEmptyNode(&other, nullptr, nullptr, 0));
  SHOW(cudaGraphAddEmptyNode(nullptr, graph, nullptr, 0));
  Kernel wide(add, device, 1, 2048), bare(add, device, 1), unnamed(nullptr, device, 1);
  bare.kernelParams = nullptr;
  SHOW(cudaGraphAddKernelNode(&other, graph, nullptr, 0, &wide));
  SHOW(cudaGraphAddKernelNode(&other, graph, nullptr, 0, &bare));
  SHOW(cudaGraphAddKernelNode(&other, graph, nullptr, 0, &unnamed));
  cudaMemsetParams odd = {device, 0, 0, 3, 4, 1}, beyond = {device, 0, 0, 4, 1 << 24, 1}, none = {device, 0, 0, 4, 0, 1};
  SHOW(cudaGraphAddMemsetNode(&other, graph, nullptr, 0, &odd));
  SHOW(cudaGraphAddMemsetNode(&other, graph, nullptr, 0, &beyond));
  SHOW(cudaGraphAddMemsetNode(&other, graph, nullptr, 0, &none));
  SHOW(cudaGraphAddMemcpyNode1D(&other, graph, nullptr, 0, pinned, device, 0, cudaMemcpyDeviceToHost));
  cudaHostNodeParams nobody = {};
  SHOW(cudaGraphAddHostNode(&other, graph, nullptr, 0, &nobody));
  SHOW(cudaGraphAddDependencies(graph, &fill, &left, nullptr, 1));
  SHOW(cudaGraphAddDependencies(graph, &left, &left, nullptr, 1));
  SHOW(cudaGraphAddDependencies(graph, &left, &stranger, nullptr, 1));
  SHOW(cudaGraphRemoveDependencies(graph, &left, &right, nullptr, 1));
  SHOW(cudaGraphAddDependencies(graph, &host, &fill, nullptr, 1));
  cudaGraphExec_t looped;
  SHOW(cudaGraphInstantiate(&looped, graph));
  SHOW(cudaGraphRemoveDependencies(graph, &host, &fill, nullptr, 1));
  SHOW(cudaGraphInstantiate(&looped, graph, 64));
  SHOW(cudaGraphInstantiate(&looped, nullptr));
  SHOW(cudaGraphLaunch(nullptr, first));
  SHOW(cudaGraphDestroy(nullptr));
  SHOW(cudaGraphExecDestroy(nullptr));

  size_t count = 4;
  list[3] = fill;
  SHOW(cudaGraphNodeGetDependencies(empty, list, nullptr, &count));
  printf("%zu, in order %d, rest null %d\n", count, list[0] == left && list[1] == right, list[3] == nullptr);
  count = 1;
  SHOW(cudaGraphNodeGetDependentNodes(fill, list, nullptr, &count));
  printf("%zu\n", count);
  cudaKernelNodeParams kernel;
  SHOW(cudaGraphKernelNodeGetParams(fill, &kernel));
  SHOW(cudaGraphKernelNodeGetParams(right, &kernel));
  printf("%d %u %d\n", kernel.func == (void*)scale, kernel.blockDim.x, *(int*)kernel.kernelParams[1]);
  SHOW(cudaGraphMemsetNodeGetParams(fill, &words));
  printf("%x %u %zu %zu\n", words.value, words.elementSize, words.width, words.height);
  cudaMemcpy3DParms box;
  SHOW(cudaGraphMemcpyNodeGetParams(copy, &box));
  printf("%d %zu %zu %zu\n", box.dstPtr.ptr == pinned, box.extent.width, box.extent.height, box.extent.depth);
  SHOW(cudaGraphHostNodeGetParams(host, &call));

  SHOW(cudaGraphClone(&clone, graph));
  SHOW(cudaGraphNodeFindInClone(&other, stranger, clone));
  SHOW(cudaGraphNodeFindInClone(&other, child, clone));
  SHOW(cudaGraphDestroyNode(other));
  show_shape(clone);

  const Kernel triple(scale, device + 2, 3, 2), instead(add, device + 2, 5, 2);
  SHOW(cudaGraphKernelNodeSetParams(right, &triple));
  run("the executable graph is a copy");
  SHOW(cudaGraphExecKernelNodeSetParams(ready, right, &instead));
  SHOW(cudaGraphExecKernelNodeSetParams(ready, fill, &instead));
  SHOW(cudaGraphExecKernelNodeSetParams(ready, stranger, &instead));
  words.value = 7;
  SHOW(cudaGraphExecMemsetNodeSetParams(ready, fill, &words));
  SHOW(cudaGraphNodeSetEnabled(ready, left, 0));
  SHOW(cudaGraphNodeSetEnabled(ready, host, 0));
  SHOW(cudaGraphExecChildGraphNodeSetParams(ready, child, inner));
  SHOW(cudaGraphUpload(ready, first));
  SHOW(cudaGraphDestroy(graph));
  run("changed");
}

cudaGraph_t captured(const std::function<void()>& calls) {
  cudaGraph_t made;
  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  calls();
  cudaStreamEndCapture(first, &made);
  return made;
}

void updates() {
  set_values(1);
  cudaGraphInstantiate(&ready, captured([] {
    add<<<1, 1, 0, first>>>(device, 1);
    scale<<<1, 1, 0, first>>>(device, 2);
  }));
  const auto update = [](const char* what, cudaGraph_t with) {
    cudaGraphExecUpdateResultInfo info = {};
    const cudaError_t status = cudaGraphExecUpdate(ready, with, &info);
    printf("%s: %s %d, node %d\n", what, cudaGetErrorName(status), info.result, info.errorNode != nullptr);
    run(what);
  };
  update("other kernels", captured([] {
    scale<<<1, 2, 0, first>>>(device, 3);
    add<<<1, 2, 0, first>>>(device, 4);
  }));
  update("fewer nodes", captured([] { add<<<1, 1, 0, first>>>(device, 1); }));
  update("other types", captured([] {
    add<<<1, 1, 0, first>>>(device, 1);
    cudaMemsetAsync(device, 0, 4, first);
  }));
  cudaGraphCreate(&graph, 0);
  add_kernel(graph, {}, {add, device, 1, 1});
  add_kernel(graph, {}, {add, device + 1, 1, 1});
  update("other edges", graph);
}

void show_status(cudaStream_t stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  const cudaError_t error = cudaStreamIsCapturing(stream, &status);
  printf("capturing: %s %d\n", cudaGetErrorName(error), error == cudaSuccess ? status : -1);
}

void branches() {
  set_values(1, 1);
  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  cudaMemsetAsync(device + 2, 0, 8, first);
  cudaEventRecord(parted, first);
  add<<<1, 1, 0, first>>>(device, 1);
  show_status(second);
  cudaStreamWaitEvent(second, parted);
  show_status(second);
  show_status(0);
  add<<<1, 1, 0, second>>>(device + 1, 2);
  cudaEventRecord(joined, second);
  cudaStreamWaitEvent(first, joined);
  cudaStreamCaptureStatus status;
  unsigned long long id = 0, other_id = 1;
  const cudaGraphNode_t* last;
  size_t count;
  SHOW(cudaStreamGetCaptureInfo(first, &status, &id, &graph, &last, nullptr, &count));
  cudaStreamGetCaptureInfo(second, &status, &other_id);
  printf("same id %d, %zu last nodes\n", id == other_id, count);
  cudaGraphNode_t own = add_kernel(graph, {last[0], last[1]}, {scale, device, 10});
  SHOW(cudaStreamUpdateCaptureDependencies(first, &own, nullptr, 1, cudaStreamSetCaptureDependencies));
  SHOW(cudaGraphDestroy(graph));
  cudaMemcpyAsync(pinned, device, 16, cudaMemcpyDeviceToHost, first);
  cudaLaunchHostFunc(first, say, (void*)"captured");
  SHOW(cudaEventRecordWithFlags(joined, first, cudaEventRecordExternal));
  SHOW(cudaStreamEndCapture(first, &graph));
  show_status(second);
  show_shape(graph);
  show_values("nothing has run");
  cudaGraphInstantiate(&ready, graph);
  cudaGraphLaunch(ready, first);
  SHOW(cudaEventSynchronize(joined));
  printf("pinned: %d %d\n", pinned[0], pinned[1]);
  float time;
  SHOW(cudaEventQuery(parted));
  SHOW(cudaEventSynchronize(parted));
  SHOW(cudaEventElapsedTime(&time, parted, joined));
  SHOW(cudaStreamWaitEvent(second, parted));
  show_status(second);
  cudaEventRecord(parted, first);
  SHOW(cudaEventSynchronize(parted));
  show_shape(captured([] {
    add<<<1, 1, 0, first>>>(device, 1);
    cudaEventRecord(parted, first);
    add<<<1, 1, 0, first>>>(device, 1);
    cudaStreamWaitEvent(first, parted);
    add<<<1, 1, 0, first>>>(device, 1);
  }));
}

cudaError_t in_thread(const std::function<cudaError_t()>& call) {
  cudaError_t status;
  std::thread([&] { status = call(); }).join();
  return status;
}

cudaError_t relaxed(const std::function<cudaError_t()>& call) {
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  cudaThreadExchangeStreamCaptureMode(&mode);
  const cudaError_t status = call();
  cudaThreadExchangeStreamCaptureMode(&mode);
  return status;
}

// Each call's error, then the stream's status, and the error of the capture's end.
void rules() {
  cudaStream_t stream, made;
  cudaEvent_t outside, inside, fresh;
  cudaEventCreate(&outside), cudaEventCreate(&inside);
  void *memory, *spare, *spare_pinned;
  static int host[4];
  cudaArray_t array;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  size_t size;
  cudaGraph_t ended;
  cudaGraphExec_t other;
  graph = captured([] { add<<<1, 1, 0, first>>>(device, 0); });
  cudaGraphInstantiate(&ready, graph);
  const auto allocate = [&] { return cudaMalloc(&memory, 4); };
  const auto launch = [&](cudaStream_t in, int threads = 1) {
    cudaGetLastError();
    add<<<1, threads, 0, in>>>(device, 0);
    return cudaGetLastError();
  };
  const auto fork = [&] { return cudaStreamWaitEvent(second, inside); };
  const auto spoil = [&] { return cudaStreamQuery(stream); };
  const auto merge = [&] {
    cudaStreamBeginCapture(second, cudaStreamCaptureModeRelaxed);
    const cudaError_t status = fork();
    printf("(%d) ", cudaStreamEndCapture(second, &ended));
    return status;
  };
  const Case cases[] = {
      CASE(allocate()),
      CASE(relaxed(allocate)),
      CASE(in_thread(allocate)),
      CASE(cudaFree(spare)),
      CASE(cudaFree(nullptr)),
      CASE(cudaMallocHost(&memory, 4)),
      CASE(cudaFreeHost(spare_pinned)),
      CASE(cudaMallocArray(&array, &format, 4)),
      CASE(cudaMallocAsync(&memory, 4, second)),
      CASE(cudaMemGetInfo(&size, &size)),
      CASE(cudaDeviceSetLimit(cudaLimitStackSize, 1024)),
      CASE(cudaDeviceSynchronize()),
      CASE(cudaStreamSynchronize(stream)),
      CASE(cudaStreamQuery(stream)),
      CASE(cudaStreamSynchronize(second)),
      CASE(cudaStreamQuery(second)),
      CASE(cudaStreamSynchronize(0)),
      CASE(cudaEventSynchronize(outside)),
      CASE(cudaEventQuery(outside)),
      CASE(cudaEventSynchronize(inside)),
      CASE(cudaEventQuery(inside)),
      CASE(cudaEventRecord(outside, 0)),
      CASE(cudaStreamWaitEvent(stream, outside)),
      CASE(cudaStreamWaitEvent(stream, outside, cudaEventWaitExternal)),
      CASE(cudaStreamWaitEvent(0, inside)),
      CASE(cudaMemcpy(host, device, 4, cudaMemcpyDeviceToHost)),
      CASE(cudaMemcpy(device, host, 4, cudaMemcpyHostToDevice)),
      CASE(cudaMemset(device, 0, 4)),
      CASE(cudaMemcpyAsync(host, device, 4, cudaMemcpyDeviceToHost, stream)),
      CASE(cudaMemcpyAsync(nullptr, device, 4, cudaMemcpyDeviceToHost, stream)),
      CASE(cudaStreamAddCallback(stream, [](cudaStream_t, cudaError_t, void*) {}, nullptr, 0)),
      CASE(cudaStreamCreate(&made)),
      CASE(cudaEventCreate(&fresh)),
      CASE(launch(0)),
      CASE(launch(second)),
      CASE(launch(stream, 2048)),
      CASE(cudaGraphInstantiate(&other, graph)),
      CASE(cudaGraphLaunch(ready, stream)),
      CASE(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal)),
      CASE(fork()),
      CASE(fork(), launch(second)),
      CASE(fork(), cudaStreamEndCapture(second, &ended)),
      CASE(merge()),
      CASE(in_thread([&] { return cudaStreamEndCapture(stream, &ended); })),
      CASE(spoil(), launch(stream)),
      CASE(spoil(), cudaEventRecord(inside, stream)),
      CASE(spoil(), allocate()),
  };
  const struct {
    cudaStream_t stream;
    cudaStreamCaptureMode mode;
  } ways[] = {{first, cudaStreamCaptureModeGlobal},
              {apart, cudaStreamCaptureModeGlobal},
              {apart, cudaStreamCaptureModeThreadLocal},
              {apart, cudaStreamCaptureModeRelaxed}};
  for (const Case& each : cases) {
    printf("%s:", each.text);
    for (const auto& way : ways) {
      cudaMalloc(&spare, 4), cudaMallocHost(&spare_pinned, 4);
      cudaEventRecord(outside, second);
      cudaDeviceSynchronize();
      cudaStreamBeginCapture(stream = way.stream, way.mode);
      launch(stream);
      cudaEventRecord(inside, stream);
      printf("  ");
      const cudaError_t error = each.call();
      cudaStreamCaptureStatus status;
      cudaStreamIsCapturing(stream, &status);
      printf("%d %d %d", error, status, cudaStreamEndCapture(stream, &ended));
    }
    printf("\n");
  }
  cudaStreamBeginCapture(stream = first, cudaStreamCaptureModeGlobal);
  spoil();
  ended = graph;
  cudaStreamEndCapture(stream, &ended);
  printf("no graph: %d\n", ended == nullptr);
  SHOW(cudaStreamBeginCapture(first, cudaStreamCaptureMode(7)));
  SHOW(cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));
  SHOW(cudaStreamEndCapture(first, &ended));
  SHOW(cudaStreamUpdateCaptureDependencies(first, nullptr, nullptr, 0));
  SHOW(cudaEventRecordWithFlags(outside, first, cudaEventRecordExternal));
}

void show_graph_memory() {
  cudaDeviceSynchronize();
  size_t used, reserved;
  cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrUsedMemCurrent, &used);
  cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrReservedMemCurrent, &reserved);
  printf("graphs use %zu of %zu\n", used, reserved);
}

void memory_nodes() {
  cudaMemAllocNodeParams wanted = {};
  wanted.poolProps.allocType = cudaMemAllocationTypePinned;
  wanted.poolProps.location.type = cudaMemLocationTypeDevice;
  wanted.bytesize = 16;
  cudaGraphNode_t allocation, fill, other;
  cudaGraphCreate(&graph, 0);
  SHOW(cudaGraphAddMemAllocNode(&allocation, graph, nullptr, 0, &wanted));
  const cudaMemsetParams words = {wanted.dptr, 0, 5, 4, 4, 1};
  SHOW(cudaGraphAddMemsetNode(&fill, graph, &allocation, 1, &words));
  SHOW(cudaGraphAddMemFreeNode(&other, graph, &fill, 1, device));
  cudaGraph_t clone;
  cudaGraphExec_t again;
  SHOW(cudaGraphClone(&clone, graph));
  SHOW(cudaGraphDestroyNode(fill));
  SHOW(cudaGraphRemoveDependencies(graph, &allocation, &fill, nullptr, 1));
  cudaGraphCreate(&clone, 0);
  SHOW(cudaGraphAddChildGraphNode(&other, clone, nullptr, 0, graph));
  SHOW(cudaGraphInstantiate(&ready, graph));
  SHOW(cudaGraphInstantiate(&again, graph));
  show_graph_memory();
  SHOW(cudaGraphLaunch(ready, first));
  SHOW(cudaMemcpyAsync(device, wanted.dptr, 16, cudaMemcpyDeviceToDevice, first));
  show_values("it outlives the graph");
  show_graph_memory();
  SHOW(cudaGraphLaunch(ready, first));
  SHOW(cudaFreeAsync(wanted.dptr, first));
  SHOW(cudaGraphLaunch(ready, first));
  cudaStreamSynchronize(first);
  SHOW(cudaFree(wanted.dptr));
  SHOW(cudaFree(wanted.dptr));
  cudaGraphExecDestroy(ready);
  SHOW(cudaGraphInstantiate(&ready, graph, cudaGraphInstantiateFlagAutoFreeOnLaunch));
  SHOW(cudaGraphLaunch(ready, first));
  SHOW(cudaGraphLaunch(ready, first));
  SHOW(cudaGraphAddMemFreeNode(&other, clone, nullptr, 0, wanted.dptr));
  SHOW(cudaGraphAddMemFreeNode(&other, clone, nullptr, 0, wanted.dptr));
  SHOW(cudaGraphInstantiate(&again, clone));
  SHOW(cudaGraphLaunch(again, first));
  SHOW(cudaGraphLaunch(again, first));
  show_graph_memory();
  SHOW(cudaDeviceGraphMemTrim(0));
  show_graph_memory();

  int* before;
  cudaMallocAsync(&before, 16, first);
  graph = captured([] {
    int* scratch;
    SHOW(cudaMallocAsync(&scratch, 16, first));
    cudaMemcpyAsync(scratch, device, 16, cudaMemcpyDeviceToDevice, first);
    scale<<<1, 4, 0, first>>>(scratch, 3);
    cudaMemcpyAsync(device, scratch, 16, cudaMemcpyDeviceToDevice, first);
    SHOW(cudaFreeAsync(scratch, first));
  });
  show_shape(graph);
  cudaGraphInstantiate(&ready, graph);
  run("once"), run("twice");
  captured([&] { SHOW(cudaFreeAsync(before, first)), show_status(first); });
  cudaFreeAsync(before, first);
}

void conditions() {
  for (const auto type : {cudaGraphCondTypeIf, cudaGraphCondTypeWhile, cudaGraphCondTypeSwitch}) {
    cudaGraphCreate(&graph, 0);
    cudaGraphConditionalHandle handle;
    SHOW(cudaGraphConditionalHandleCreate(&handle, graph, 0, cudaGraphCondAssignDefault));
    void* arguments[] = {&device, &handle};
    cudaKernelNodeParams kernel = {(void*)decide, 1, 1, 0, arguments};
    cudaGraphNode_t before, choice, node;
    cudaGraphAddKernelNode(&before, graph, nullptr, 0, &kernel);
    SHOW(cudaGraphInstantiate(&ready, graph));
    cudaGraphNodeParams what = {cudaGraphNodeTypeConditional};
    what.conditional = {handle, type, 0};
    SHOW(cudaGraphAddNode(&choice, graph, &before, nullptr, 1, &what));
    what.conditional.size = type == cudaGraphCondTypeWhile ? 1 : type == cudaGraphCondTypeIf ? 2 : 3;
    SHOW(cudaGraphAddNode(&choice, graph, &before, nullptr, 1, &what));
    if (type == cudaGraphCondTypeWhile) {
      kernel.func = (void*)count_down;
      if (cudaGraphAddKernelNode(&node, what.conditional.phGraph_out[0], nullptr, 0, &kernel) != cudaSuccess) return;
      cudaStreamBeginCaptureToGraph(first, what.conditional.phGraph_out[0], &node, nullptr, 1,
                                    cudaStreamCaptureModeGlobal);
      add<<<1, 1, 0, first>>>(device, 1);
      SHOW(cudaStreamEndCapture(first, nullptr));
    } else {
      for (unsigned body = 0; body < what.conditional.size; ++body)
        add_kernel(what.conditional.phGraph_out[body], {}, {add, device, int(body + 1), 1});
    }
    add_kernel(graph, {choice}, {scale, device, 10, 1});
    cudaGraph_t clone;
    SHOW(cudaGraphClone(&clone, graph));
    SHOW(cudaGraphInstantiate(&ready, graph));
    for (const int value : {0, 2, 5}) set_values(0, value), run("chosen");
  }
}

void user_objects() {
  static volatile int destroyed;
  const auto wait = [] {
    cudaDeviceSynchronize();
    for (int i = 0; i < 20 && !destroyed; ++i) std::this_thread::sleep_for(std::chrono::milliseconds(5));
    printf("destroyed: %d\n", destroyed);
  };
  const cudaHostFn_t destroy = [](void*) { destroyed = destroyed + 1; };
  cudaUserObject_t object;
  SHOW(cudaUserObjectCreate(&object, (void*)&destroyed, destroy, 1, 0));
  SHOW(cudaUserObjectCreate(&object, (void*)&destroyed, destroy, 0, cudaUserObjectNoDestructorSync));
  SHOW(cudaUserObjectCreate(&object, (void*)&destroyed, destroy, 1, cudaUserObjectNoDestructorSync));
  graph = captured([] { add<<<1, 1, 0, first>>>(device, 0); });
  SHOW(cudaUserObjectRetain(object));
  SHOW(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove));
  SHOW(cudaUserObjectRelease(object));
  cudaGraphInstantiate(&ready, graph);
  cudaGraphDestroy(graph);
  wait();
  cudaGraphLaunch(ready, first);
  cudaGraphExecDestroy(ready);
  wait();
}

void show_pool(const char* what, cudaMemPool_t pool) {
  printf("%s:", what);
  for (int attribute = cudaMemPoolReuseFollowEventDependencies; attribute <= cudaMemPoolAttrUsedMemHigh; ++attribute) {
    unsigned long long value = 0;
    cudaMemPoolGetAttribute(pool, cudaMemPoolAttr(attribute), &value);
    printf(" %llu", value);
  }
  printf("\n");
}

void pools() {
  cudaMemPool_t standard, current, pool;
  cudaDeviceGetDefaultMemPool(&standard, 0);
  cudaMemPoolProps properties = {};
  SHOW(cudaMemPoolCreate(&pool, &properties));
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  SHOW(cudaMemPoolCreate(&pool, &properties));
  show_pool("new", pool);
  void *small, *large;
  SHOW(cudaMallocFromPoolAsync(&small, 1000, pool, first));
  show_pool("small", pool);
  SHOW(cudaDeviceSetMemPool(0, pool));
  cudaMallocAsync(&large, 40 << 20, first);
  show_pool("large", pool);
  cudaFreeAsync(large, first), cudaFreeAsync(small, first);
  show_pool("freed", pool);
  cudaStreamSynchronize(first);
  show_pool("waited", pool);
  unsigned long long value = ~0ULL;
  SHOW(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &value));
  SHOW(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &value));
  SHOW(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &value));
  value = 0;
  SHOW(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &value));
  SHOW(cudaMemPoolSetAttribute(pool, cudaMemPoolReuseAllowOpportunistic, &value));
  cudaMallocAsync(&small, 4096, first), cudaFreeAsync(small, first), cudaStreamSynchronize(first);
  show_pool("kept", pool);
  SHOW(cudaMemPoolTrimTo(pool, 0));
  show_pool("trimmed", pool);
  cudaMemAccessFlags access;
  SHOW(cudaMemPoolGetAccess(&access, pool, &properties.location));
  printf("access %d\n", access);
  SHOW(cudaMemPoolDestroy(standard));
  SHOW(cudaMemPoolDestroy(pool));
  cudaDeviceGetMemPool(&current, 0);
  printf("back to the default: %d\n", current == standard);
  SHOW(cudaMemPoolTrimTo(nullptr, 0));
  properties.maxSize = 32 << 20;
  SHOW(cudaMemPoolCreate(&pool, &properties));
  SHOW(cudaMallocFromPoolAsync(&large, 40 << 20, pool, first));
}

void odds_and_ends() {
  cudaFuncCache cache;
  cudaDeviceSetCacheConfig(cudaFuncCachePreferL1), cudaDeviceGetCacheConfig(&cache);
  cudaDeviceSetCacheConfig(cudaFuncCachePreferNone);
  const char* name = "";
  cudaFuncGetName(&name, (void*)add);
  size_t bytes = 0;
  SHOW(cudaOccupancyAvailableDynamicSMemPerBlock(&bytes, add, 1, 128));
  printf("cache %d, %s, %zu bytes\n", cache, name, bytes);
  SHOW(cudaOccupancyAvailableDynamicSMemPerBlock(&bytes, add, 64, 128));
  SHOW(cudaInitDevice(0, 0, 0));
  int value;
  SHOW(cudaDeviceGetP2PAttribute(&value, cudaDevP2PAttrAccessSupported, 0, 0));

  cudaArray_t arrays[2];
  cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
  for (cudaArray_t& array : arrays) cudaMallocArray(&array, &format, 2, 2, cudaArraySurfaceLoadStore);
  cudaExtent extent;
  unsigned flags;
  SHOW(cudaArrayGetInfo(&format, &extent, &flags, arrays[0]));
  printf("%d bits, %zu %zu %zu, flags %u\n", format.x, extent.width, extent.height, extent.depth, flags);
  SHOW(cudaMemset3DAsync({device, 8, 8, 2}, 1, {4, 2, 1}, first));
  cudaMemcpy2DToArray(arrays[0], 0, 0, device, 8, 8, 2, cudaMemcpyDeviceToDevice);
  SHOW(cudaMemcpy2DArrayToArray(arrays[1], 4, 0, arrays[0], 0, 0, 4, 2));
  graph = captured([&] { cudaMemcpy2DFromArrayAsync(device + 1, 8, arrays[1], 4, 1, 4, 1, cudaMemcpyDeviceToDevice, first); });
  cudaGraphNode_t node;
  size_t count = 1;
  cudaGraphGetNodes(graph, &node, &count);
  cudaMemcpy3DParms box;
  SHOW(cudaGraphMemcpyNodeGetParams(node, &box));
  printf("%d, at %zu %zu, width %zu\n", box.srcArray == arrays[1], box.srcPos.x, box.srcPos.y, box.extent.width);
  SHOW(cudaGraphMemcpyNodeSetParams(node, &box));
  cudaGraphInstantiate(&ready, graph);
  run("through two arrays");
}

void limits() {
  size_t value;
  const auto show = [&](cudaLimit limit) { cudaDeviceGetLimit(&value, limit), printf("limit %d: %zu\n", limit, value); };
  for (const cudaLimit limit : {cudaLimitStackSize, cudaLimitMallocHeapSize, cudaLimitDevRuntimePendingLaunchCount})
    show(limit);
  SHOW(cudaDeviceSetLimit(cudaLimitStackSize, 1 << 30));
  SHOW(cudaDeviceSetLimit(cudaLimitStackSize, 2001));
  show(cudaLimitStackSize);
  SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20));
  for (const size_t size : {20 << 20, 100 << 20}) take<<<1, 1>>>(device, size), show_values("the heap has room");
  SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 128 << 20));
  show(cudaLimitMallocHeapSize);
}

int main(int count, char** words) {
  setvbuf(stdout, nullptr, _IONBF, 0);
  cudaMalloc(&device, 16), cudaMallocHost(&pinned, 16);
  cudaStreamCreate(&first), cudaStreamCreate(&second), cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
  cudaEventCreate(&parted), cudaEventCreate(&joined);
#define PART(name) \
  if (count == 1 || strcmp(words[1], #name) == 0) puts("== " #name), set_values(0), name()
  PART(limits);
  PART(nodes);
  PART(updates);
  PART(branches);
  PART(rules);
  PART(memory_nodes);
  PART(conditions);
  PART(user_objects);
  PART(pools);
  PART(odds_and_ends);
}
