// Prints what the driver API and NVRTC answer. driver_calls.out is what NVIDIA's printed on a card:
//     nvcc driver_calls.cu -lcuda -lnvrtc && ./a.out
#include <cuda.h>
#include <nvrtc.h>

#include <cstdio>
#include <cstring>
#include <string>
#include <thread>
#include <vector>

#define SHOW(call) show(#call, call)
#define VALUE(value) printf("%s = %g\n", #value, (double)(value))

void show(const char* call, CUresult result) {
  const char *name = "?", *text = "?";
  cuGetErrorName(result, &name);
  cuGetErrorString(result, &text);
  printf("%s: %s, %s\n", call, name, text);
}

void show(const char* call, nvrtcResult result) { printf("%s: %s\n", call, nvrtcGetErrorString(result)); }
void show(const char* call, cudaError_t result) { printf("%s: %s\n", call, cudaGetErrorName(result)); }

const char* kSource = R"(
#include "factor.h"
__device__ int counter = 7;
__constant__ float table[4];
extern "C" __global__ void scale(char tag, float* x, double by, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] = x[i] * by * FACTOR + table[i % 4] + tag;
}
extern "C" __global__ void add(int* x, int value) { x[threadIdx.x] += value; }
extern "C" __global__ void __launch_bounds__(128) mirror(int* x) {
  __shared__ int tile[32];
  tile[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  x[threadIdx.x] = tile[31 - threadIdx.x] + counter;
}
extern "C" __global__ void sample(unsigned long long texture, float* x) { *x = tex2D<float>(texture, 1.5f, 1.5f); }
template <class T> __global__ void set(T* x) { *x = 5; }
)";

const char* kCaller = R"(.version 7.0
.target sm_75
.address_size 64
.extern .func (.param .b32 result) answer();
.visible .entry ask(.param .u64 out) {
  .reg .b32 %r;
  .reg .b64 %p;
  .param .b32 got;
  call.uni (got), answer, ();
  ld.param.b32 %r, [got];
  ld.param.u64 %p, [out];
  st.u32 [%p], %r;
  ret;
})";

const char* kCallee = R"(.version 7.0
.target sm_75
.address_size 64
.visible .func (.param .b32 result) answer() {
  st.param.b32 [result], 42;
  ret;
})";

CUcontext context;
CUmodule module;
CUfunction add;
std::string ptx, cubin, instance;

template <class T>
T peek(CUdeviceptr base, int index = 0) {
  T value{};
  cuMemcpyDtoH(&value, base + index * sizeof value, sizeof value);
  return value;
}

CUdeviceptr zeros() {
  CUdeviceptr x;
  cuMemAlloc(&x, 256);
  cuMemsetD8(x, 0, 256);
  return x;
}

void contexts() {
  int number = 0;
  unsigned flags = 0;
  CUdevice device;
  CUdeviceptr x;
  CUcontext primary, other, current;
  SHOW(cuDeviceGetCount(&number));
  SHOW(cuDriverGetVersion(&number));
  SHOW(cuInit(1));
  SHOW(cuInit(0));
  SHOW(cuDeviceGet(&device, 99));
  SHOW(cuDeviceGet(nullptr, 0));
  SHOW(cuDeviceGet(&device, 0));
  SHOW(cuDeviceGetAttribute(&number, (CUdevice_attribute)9999, device));
  cuDeviceGetAttribute(&number, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, device);
  VALUE(number);
  SHOW(cuMemAlloc(&x, 4));
  SHOW(cuCtxGetDevice(&device));
  SHOW(cuCtxSynchronize());
  SHOW(cuCtxPopCurrent(&current));
  SHOW(cuCtxGetCurrent(&current));
  VALUE(current == nullptr);
  SHOW(cuDevicePrimaryCtxRelease(0));
  SHOW(cuDevicePrimaryCtxRetain(&primary, 0));
  cuDevicePrimaryCtxGetState(0, &flags, &number);
  VALUE(number);
  SHOW(cuMemAlloc(&x, 4));
  SHOW(cuCtxSetCurrent(primary));
  SHOW(cuCtxDestroy(primary));
  SHOW(cuCtxCreate(&other, nullptr, CU_CTX_SCHED_YIELD, 0));
  cuCtxGetFlags(&flags);
  VALUE(flags);
  cuCtxGetApiVersion(other, &flags);
  VALUE(flags);
  SHOW(cuCtxDestroy(other));
  cuCtxGetCurrent(&current);
  VALUE(current == primary);
  SHOW(cuDevicePrimaryCtxRelease(0));
  cuDevicePrimaryCtxGetState(0, &flags, &number);
  VALUE(number);
  SHOW(cuMemAlloc(&x, 4));
  SHOW(cuCtxPushCurrent(nullptr));
  SHOW(cuCtxDestroy(nullptr));
  cuCtxSetCurrent(nullptr);
  SHOW(cudaFree(nullptr));
  cuCtxGetCurrent(&context);
  VALUE(context == primary);
  std::thread([&] {
    SHOW(cuMemAlloc(&x, 8));
    cuCtxPushCurrent(context);
    SHOW(cuMemAlloc(&x, 16));
  }).join();
  SHOW(cudaFree((void*)x));
}

void compiling() {
  const char *header = "#define FACTOR 2", *header_name = "factor.h", *lowered = "", *unknown = "--nonsense";
  nvrtcProgram program;
  size_t size = 1;
  nvrtcCreateProgram(&program, "__global__ void f() { oops; }", "bad.cu", 0, nullptr, nullptr);
  SHOW(nvrtcCompileProgram(program, 1, &unknown));
  SHOW(nvrtcCompileProgram(program, 0, nullptr));
  nvrtcGetProgramLogSize(program, &size);
  std::string log(size, 0);
  nvrtcGetProgramLog(program, log.data());
  printf("%s\n", log.substr(0, log.find('\n')).c_str());
  SHOW(nvrtcGetPTXSize(program, &size));
  VALUE(size);
  SHOW(nvrtcGetPTXSize(nullptr, &size));
  nvrtcDestroyProgram(&program);

  int major, minor;
  cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 0);
  cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 0);
  const std::string target = "-arch=sm_" + std::to_string(10 * major + minor);
  const char* option = target.c_str();
  nvrtcCreateProgram(&program, kSource, "kernels.cu", 1, &header, &header_name);
  nvrtcAddNameExpression(program, "set<int>");
  SHOW(nvrtcCompileProgram(program, 1, &option));
  nvrtcGetProgramLogSize(program, &size);
  VALUE(size);
  nvrtcGetLoweredName(program, "set<int>", &lowered);
  printf("%s\n", (instance = lowered).c_str());
  nvrtcGetPTXSize(program, &size);
  ptx.resize(size);
  SHOW(nvrtcGetPTX(program, ptx.data()));
  VALUE(size - strlen(ptx.c_str()));
  nvrtcGetCUBINSize(program, &size);
  cubin.resize(size);
  SHOW(nvrtcGetCUBIN(program, cubin.data()));
  SHOW(nvrtcDestroyProgram(&program));
}

void modules() {
  CUmodule other;
  CUfunction function;
  CUdeviceptr x = zeros(), counter;
  size_t size = 0;
  void* arguments[] = {&x};
  char log[256] = "";
  CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void* values[] = {log, (void*)sizeof log};
  SHOW(cuModuleLoad(&other, "no such file"));
  SHOW(cuModuleLoadData(&other, nullptr));
  SHOW(cuModuleLoadData(&other, "neither this nor that"));
  SHOW(cuModuleLoadDataEx(&other, ".version 7.0\n.target sm_75\n.entry f( {", 2, options, values));
  VALUE(log[0] != 0);
  SHOW(cuModuleLoadData(&module, ptx.data()));
  SHOW(cuModuleGetFunction(&function, module, "absent"));
  SHOW(cuModuleGetFunction(&function, nullptr, "add"));
  SHOW(cuModuleGetFunction(&add, module, "add"));
  SHOW(cuModuleGetGlobal(&counter, &size, module, "absent"));
  SHOW(cuModuleGetGlobal(&counter, &size, module, "counter"));
  VALUE(size);
  VALUE(peek<int>(counter));
  unsigned count = 0;
  cuModuleGetFunctionCount(&count, module);
  VALUE(count);

  SHOW(cuModuleLoadData(&other, cubin.data()));
  SHOW(cuModuleGetFunction(&function, other, instance.c_str()));
  cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr);
  VALUE(peek<int>(x));
  SHOW(cuModuleUnload(other));

  CUlinkState link;
  void* image;
  cuLinkCreate(0, nullptr, nullptr, &link);
  for (const char* part : {kCaller, kCallee})
    SHOW(cuLinkAddData(link, CU_JIT_INPUT_PTX, (void*)part, strlen(part) + 1, "part", 0, nullptr, nullptr));
  SHOW(cuLinkComplete(link, &image, &size));
  CUlibrary library;
  CUkernel kernel;
  SHOW(cuLibraryLoadData(&library, image, nullptr, nullptr, 0, nullptr, nullptr, 0));
  SHOW(cuLibraryGetKernel(&kernel, library, "ask"));
  SHOW(cudaLaunchKernel((const void*)kernel, 1, 1, arguments, 0, nullptr));
  VALUE(peek<int>(x));
  SHOW(cuLibraryUnload(library));
  SHOW(cuLinkDestroy(link));
  SHOW(cuModuleLoadData(&other, kCaller));
}

__global__ void own(int* x) { *x = 9; }

void launches() {
  CUfunction scale, mirror, function;
  CUdeviceptr x = zeros(), table;
  cuModuleGetFunction(&scale, module, "scale");
  cuModuleGetFunction(&mirror, module, "mirror");
  cuModuleGetGlobal(&table, nullptr, module, "table");
  const float addends[] = {1, 2, 3, 4};
  cuMemcpyHtoD(table, addends, sizeof addends);
  struct {
    char tag;
    CUdeviceptr x;
    double by;
    int n;
    char beyond[16];
  } packed = {10, x, 1.5, 64};
  void* each[] = {&packed.tag, &packed.x, &packed.by, &packed.n};
  size_t size = 28, offset = 0;
  void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_END};
  SHOW(cuLaunchKernel(scale, 2, 1, 1, 32, 1, 1, 0, nullptr, each, nullptr));
  SHOW(cuLaunchKernel(scale, 2, 1, 1, 32, 1, 1, 0, nullptr, nullptr, extra));
  VALUE(peek<float>(x, 63));
  for (const size_t given : {24, 32, 40}) {
    VALUE(size = given);
    SHOW(cuLaunchKernel(scale, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra));
  }
  SHOW(cuLaunchKernel(scale, 1, 1, 1, 1, 1, 1, 0, nullptr, each, extra));
  SHOW(cuLaunchKernel(scale, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr));
  SHOW(cuLaunchKernel(scale, 0, 1, 1, 1, 1, 1, 0, nullptr, each, nullptr));
  SHOW(cuLaunchKernel(scale, 1, 1, 1, 2048, 1, 1, 0, nullptr, each, nullptr));
  SHOW(cuLaunchKernel(scale, 1, 1, 1, 1, 1, 1, 1 << 16, nullptr, each, nullptr));
  SHOW(cuLaunchKernel(nullptr, 1, 1, 1, 1, 1, 1, 0, nullptr, each, nullptr));
  SHOW(cuFuncSetAttribute(scale, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 1 << 16));
  const CUlaunchConfig how{1, 1, 1, 1, 1, 1, 1 << 16};
  SHOW(cuLaunchKernelEx(&how, scale, each, nullptr));
  SHOW(cuFuncGetParamInfo(scale, 2, &offset, &size));
  VALUE(offset);
  SHOW(cuFuncGetParamInfo(scale, 4, &offset, &size));
  int value, grid;
  for (const int attribute : {0, 1, 2, 3, 8, 9}) {
    cuFuncGetAttribute(&value, (CUfunction_attribute)attribute, mirror);
    printf("attribute %d = %d\n", attribute, value);
  }
  SHOW(cuOccupancyMaxPotentialBlockSize(&grid, &value, mirror, nullptr, 0, 0));
  VALUE(value);
  SHOW(cudaGetFuncBySymbol(&function, (const void*)own));
  SHOW(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, each + 1, nullptr));
  VALUE(peek<int>(x));
}

void memory() {
  CUdeviceptr x = zeros(), y, base;
  size_t pitch, size;
  int host[64] = {}, *pinned;
  unsigned type = 9;
  SHOW(cuMemAlloc(&y, 0));
  SHOW(cuMemAlloc(&y, size_t{1} << 50));
  SHOW(cuMemAllocHost((void**)&pinned, 0));
  SHOW(cuMemAllocHost((void**)&pinned, 256));
  SHOW(cuMemFree(0));
  SHOW(cuMemFree(x + 4));
  SHOW(cuMemcpyHtoD(0, host, 4));
  SHOW(cuMemcpyHtoD((CUdeviceptr)host, host + 1, 4));
  SHOW(cuMemsetD32(x, 0x01020304, 64));
  SHOW(cuMemsetD16(x + 2, 0x0506, 1));
  printf("%x %x\n", peek<int>(x), peek<int>(x, 63));
  SHOW(cuMemsetD32(x + 2, 0, 1));
  SHOW(cuMemsetD32(x, 0, 1 << 24));
  SHOW(cuMemGetAddressRange(&base, &size, x + 8));
  VALUE(x - base + size);
  SHOW(cuMemGetAddressRange(&base, &size, (CUdeviceptr)host));
  for (CUdeviceptr address : {x, (CUdeviceptr)pinned, (CUdeviceptr)host}) {
    SHOW(cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, address));
    int device = 9;
    void* on_host = nullptr;
    CUpointer_attribute asked[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
                                   CU_POINTER_ATTRIBUTE_HOST_POINTER};
    void* answers[] = {&type, &device, &on_host};
    cuPointerGetAttributes(3, asked, answers, address);
    printf("type %u, device %d, the host's %d\n", type, device, on_host != nullptr);
  }
  SHOW(cuMemAllocPitch(&y, &pitch, 16, 4, 3));
  SHOW(cuMemAllocPitch(&y, &pitch, 16, 4, 4));
  VALUE(pitch);
  SHOW(cuMemsetD2D32(y, pitch, 77, 4, 4));
  CUDA_MEMCPY2D rows{};
  rows.srcDevice = y, rows.srcPitch = pitch, rows.srcY = 1, rows.dstHost = host, rows.dstPitch = 32;
  rows.WidthInBytes = 16, rows.Height = 2;
  SHOW(cuMemcpy2D(&rows));
  rows.srcMemoryType = CU_MEMORYTYPE_DEVICE, rows.dstMemoryType = CU_MEMORYTYPE_HOST;
  SHOW(cuMemcpy2D(&rows));
  printf("%d %d %d\n", host[3], host[4], host[8]);
  rows.dstPitch = 8;
  SHOW(cuMemcpy2D(&rows));
  SHOW(cuMemFreeHost(pinned));
  SHOW(cuMemFree(y));
  SHOW(cuMemFree(y));
}

void textures() {
  CUarray array;
  CUDA_ARRAY_DESCRIPTOR shape{2, 2, CU_AD_FORMAT_UNSIGNED_INT8, 3};
  SHOW(cuArrayCreate(&array, &shape));
  shape.NumChannels = 1;
  SHOW(cuArrayCreate(&array, &shape));
  cuArrayGetDescriptor(&(shape = {}), array);
  VALUE(shape.Width * shape.Height * shape.Format);
  const unsigned char texels[] = {0, 0, 0, 51};
  CUDA_MEMCPY2D rows{};
  rows.srcMemoryType = CU_MEMORYTYPE_HOST, rows.srcHost = texels, rows.dstMemoryType = CU_MEMORYTYPE_ARRAY;
  rows.dstArray = array, rows.WidthInBytes = 2, rows.Height = 2;
  SHOW(cuMemcpy2D(&rows));
  CUDA_RESOURCE_DESC resource{};
  resource.res.array.hArray = array;
  CUDA_TEXTURE_DESC sampling{};
  CUtexObject texture;
  SHOW(cuTexObjectCreate(&texture, &resource, &sampling, nullptr));
  CUfunction sample;
  CUdeviceptr x = zeros();
  void* arguments[] = {&texture, &x};
  cuModuleGetFunction(&sample, module, "sample");
  cuLaunchKernel(sample, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr);
  VALUE(peek<float>(x));
  SHOW(cuTexObjectDestroy(texture));
  SHOW(cuArrayDestroy(array));
}

void streams() {
  CUstream stream;
  CUevent first, last;
  CUcontext owner;
  float time;
  SHOW(cuStreamCreate(&stream, 8));
  SHOW(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
  cuStreamGetCtx(stream, &owner);
  VALUE(owner == context);
  cuEventCreate(&first, 0);
  cuEventCreate(&last, 0);
  SHOW(cuEventElapsedTime(&time, first, last));
  cuEventRecord(first, stream);
  cuStreamAddCallback(stream, [](CUstream, CUresult result, void*) { SHOW(result); }, nullptr, 0);
  cudaEventRecord(last, stream);
  SHOW(cuStreamSynchronize(stream));
  SHOW(cuEventElapsedTime(&time, first, last));
  SHOW(cuStreamQuery(stream));
  SHOW(cuStreamDestroy(stream));
  SHOW(cuStreamDestroy(nullptr));
}

void graphs() {
  CUdeviceptr x = zeros();
  CUstream stream;
  CUgraph graph;
  CUgraphExec ready;
  CUgraphNode fill, kernel, copy;
  int amount = 3, result = 0;
  void* arguments[] = {&x, &amount};
  cuStreamCreate(&stream, 0);
  SHOW(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  cuLaunchKernel(add, 1, 1, 1, 32, 1, 1, 0, stream, arguments, nullptr);
  SHOW(cuStreamEndCapture(stream, &graph));
  SHOW(cuGraphInstantiate(&ready, graph, 0));
  for (int time = 0; time < 2; ++time) cuGraphLaunch(ready, stream);
  VALUE(peek<int>(x, 31));
  SHOW(cuGraphExecDestroy(ready));
  SHOW(cuGraphDestroy(graph));

  cuGraphCreate(&graph, 0);
  const CUDA_MEMSET_NODE_PARAMS hundreds{x, 0, 100, 4, 64, 1};
  SHOW(cuGraphAddMemsetNode(&fill, graph, nullptr, 0, &hundreds, context));
  CUDA_KERNEL_NODE_PARAMS launch{add, 1, 1, 1, 32, 1, 1, 0, arguments};
  SHOW(cuGraphAddKernelNode(&kernel, graph, &fill, 1, &launch));
  CUDA_MEMCPY3D box{};
  box.srcMemoryType = CU_MEMORYTYPE_DEVICE, box.srcDevice = x, box.dstMemoryType = CU_MEMORYTYPE_HOST;
  box.dstHost = &result, box.WidthInBytes = 4, box.Height = 1, box.Depth = 1;
  SHOW(cuGraphAddMemcpyNode(&copy, graph, &kernel, 1, &box, context));
  size_t count = 0;
  cuGraphGetNodes(graph, nullptr, &count);
  VALUE(count);
  cuGraphInstantiate(&ready, graph, 0);
  amount = 20;
  SHOW(cuGraphExecKernelNodeSetParams(ready, kernel, &launch));
  cuGraphLaunch(ready, stream);
  cuStreamSynchronize(stream);
  VALUE(result);

  CUmemoryPool pool;
  CUmemPoolProps wishes{CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_NONE, {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
  cuuint64_t used = 0;
  SHOW(cuMemPoolCreate(&pool, &wishes));
  SHOW(cuMemAllocFromPoolAsync(&x, 1024, pool, stream));
  cuMemPoolGetAttribute(pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT, &used);
  VALUE(used);
  SHOW(cuMemFreeAsync(x, stream));
  cuStreamSynchronize(stream);
  SHOW(cuMemPoolDestroy(pool));
}

void entry_points() {
  void* function;
  CUdriverProcAddressQueryResult found;
  const char* name = "";
  SHOW(cuGetProcAddress("cuMemAlloc", &function, 13000, 0, &found));
  CUdeviceptr x;
  SHOW(((decltype(&cuMemAlloc))function)(&x, 4));
  SHOW(cuGetProcAddress("cuNothing", &function, 13000, 0, &found));
  VALUE(found);
  SHOW(cuGetProcAddress("cuLibraryLoadData", &function, 11000, 0, &found));
  VALUE(found);
  SHOW(cuGetErrorName((CUresult)12345, &name));
  VALUE(name == nullptr);
}

void fault() {
  CUdeviceptr nowhere = 0, x;
  int amount = 1;
  void* arguments[] = {&nowhere, &amount};
  SHOW(cuLaunchKernel(add, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  SHOW(cuCtxSynchronize());
  SHOW(cuMemAlloc(&x, 4));
}

int main() {
  setvbuf(stdout, nullptr, _IONBF, 0);
  for (auto part : {contexts, compiling, modules, launches, memory, textures, streams, entry_points, graphs, fault}) part();
}
