// Finds the driver by dlopen, as Python's libraries do, and has none of our hooks. Its arguments are one of:
//     launch FILE N     runs driver_kernel.cu's kernel from that file, for N of 100 elements
//     dlsym | address   reaches a function that we lack, in that way
//     name              prints the device's name
#include <cuda.h>
#include <dlfcn.h>

#include <array>
#include <cstdio>
#include <string>

namespace {

void* find(const char* symbol) {
  static void* const library = dlopen("libcuda.so.1", RTLD_NOW);
  return dlsym(library, symbol);
}

#define WG_QUOTE(symbol) #symbol
#define WG_OPEN(name) const auto name = reinterpret_cast<decltype(&::name)>(find(WG_QUOTE(name)))

int launch(const char* file, int count) {
  WG_OPEN(cuModuleLoad);
  WG_OPEN(cuModuleGetFunction);
  WG_OPEN(cuMemAlloc);
  WG_OPEN(cuLaunchKernel);
  WG_OPEN(cuMemcpyDtoH);
  WG_OPEN(cuMemFreeHost);
  CUmodule module = nullptr;
  CUfunction fill = nullptr;
  CUdeviceptr d_out = 0;
  std::array<float, 100> out{};
  std::array<void*, 2> arguments{&d_out, &count};
  if (cuModuleLoad(&module, file) != CUDA_SUCCESS) return 3;
  cuModuleGetFunction(&fill, module, "fill");
  cuMemAlloc(&d_out, sizeof out);
  cuLaunchKernel(fill, 1, 1, 1, 128, 1, 1, 0, nullptr, arguments.data(), nullptr);
  cuMemcpyDtoH(out.data(), d_out, sizeof out);
  std::printf("%g\n", out.back());
  if (count == 0) cuMemFreeHost(reinterpret_cast<void*>(d_out));
  return 0;
}

}  // namespace

int main(int /*count*/, char** words) {
  WG_OPEN(cuInit);
  WG_OPEN(cuCtxCreate);
  WG_OPEN(cuDeviceGetName);
  WG_OPEN(cuGetProcAddress);
  WG_OPEN(cuIpcCloseMemHandle);
  const std::string task = words[1];
  CUcontext context = nullptr;
  cuInit(0);
  cuCtxCreate(&context, nullptr, 0, 0);
  if (task == "launch") return launch(words[2], std::stoi(words[3]));
  if (task == "dlsym") cuIpcCloseMemHandle(0);
  if (task == "address") {
    void* function = nullptr;
    cuGetProcAddress("cuIpcCloseMemHandle", &function, CUDA_VERSION, 0, nullptr);
    reinterpret_cast<decltype(&::cuIpcCloseMemHandle)>(function)(0);
  }
  std::array<char, 256> name{};
  cuDeviceGetName(name.data(), name.size(), 0);
  std::puts(name.data());
}
