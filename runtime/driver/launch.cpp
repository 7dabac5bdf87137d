#include <cstddef>

#include "runtime/driver/kernels.hpp"

namespace wg::runtime::driver {
namespace {

static_assert(sizeof(CUlaunchAttribute) == sizeof(cudaLaunchAttribute) &&
              offsetof(CUlaunchAttribute, value) == offsetof(cudaLaunchAttribute, val));

cudaLaunchConfig_t runtime_form(const CUlaunchConfig& given) {
  return {{given.gridDimX, given.gridDimY, given.gridDimZ},
          {given.blockDimX, given.blockDimY, given.blockDimZ},
          given.sharedMemBytes,
          given.hStream,
          reinterpret_cast<cudaLaunchAttribute*>(given.attrs),
          given.numAttrs};
}

/// NVIDIA's driver refuses too many bytes, and launches with too few.
void check_buffer_size(Runtime& runtime, std::size_t given, std::size_t needed) {
  if (given == needed) return;
  const std::string message =
      fmt::format("is given {} bytes of arguments, but the kernel's parameters take {}", given, needed);
  const char* advice = "Pass one argument for each parameter, with the size and the alignment of its type.";
  if (given > needed) throw Failure{message, advice, Status::LaunchOutOfResources, FindingKind::InvalidLaunch};
  runtime.report(runtime.call_site(), FindingKind::InvalidLaunch, fmt::format("{} {}", runtime.call_name(), message),
                 advice);
}

CUresult launch_kernel(const char* symbol, const CUlaunchConfig* given, CUfunction kernel, void** arguments,
                       void** extra) {
  return call(symbol, [&](Runtime& runtime) {
    const cudaLaunchConfig_t how = runtime_form(in(given));
    KernelArguments all = kernel_arguments(runtime, kernel, arguments, extra);
    borrow(runtime, cudaLaunchKernelExC, &how, kernel, all.pointers.data());
  });
}

CUresult ask_about_clusters(const char* symbol, cudaError_t (*ask)(int*, const void*, const cudaLaunchConfig_t*),
                            int* answer, CUfunction kernel, const CUlaunchConfig* given) {
  return call(symbol, [&](Runtime& runtime) {
    const cudaLaunchConfig_t how = runtime_form(in(given));
    borrow(runtime, ask, answer, kernel, &how);
  });
}

}  // namespace

KernelArguments kernel_arguments(Runtime& runtime, const void* kernel, void** arguments, void** extra) {
  const std::vector<ParameterPlace> places = parameter_places(runtime.modules.kernel(kernel));
  std::byte* buffer = nullptr;
  const std::size_t* size = nullptr;
  for (; extra != nullptr && *extra != CU_LAUNCH_PARAM_END; extra += 2) {
    if (*extra == CU_LAUNCH_PARAM_BUFFER_POINTER) {
      buffer = static_cast<std::byte*>(extra[1]);
    } else {
      require(*extra == CU_LAUNCH_PARAM_BUFFER_SIZE, "is given an unknown key in its last argument",
              "End that list with CU_LAUNCH_PARAM_END.");
      size = static_cast<const std::size_t*>(extra[1]);
    }
  }
  KernelArguments all;
  if (buffer == nullptr) {
    if (arguments != nullptr) all.pointers.assign(arguments, arguments + places.size());
    return all;
  }
  require(arguments == nullptr, "is given the kernel's arguments in both ways", "Pass null for one of the last two.");
  require(size != nullptr, "is given a buffer of arguments with no size", "Add CU_LAUNCH_PARAM_BUFFER_SIZE.");
  const std::size_t needed = places.empty() ? 0 : places.back().offset + places.back().size;
  check_buffer_size(runtime, *size, needed);
  all.buffer.assign(buffer, buffer + *size);
  all.buffer.resize(needed);
  for (const ParameterPlace& place : places) all.pointers.push_back(all.buffer.data() + place.offset);
  return all;
}

extern "C" {

CUresult cuLaunchKernel(CUfunction kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                        unsigned block_y, unsigned block_z, unsigned shared_bytes, CUstream stream, void** arguments,
                        void** extra) {
  const CUlaunchConfig how{grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_bytes, stream};
  return launch_kernel(__func__, &how, kernel, arguments, extra);
}

CUresult cuLaunchKernelEx(const CUlaunchConfig* how, CUfunction kernel, void** arguments, void** extra) {
  return launch_kernel(__func__, how, kernel, arguments, extra);
}

CUresult cuLaunchCooperativeKernel(CUfunction kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                                   CUstream stream, void** arguments) {
  return same_as(__func__, cudaLaunchCooperativeKernel, kernel, dim3{grid_x, grid_y, grid_z},
                 dim3{block_x, block_y, block_z}, arguments, shared_bytes, stream);
}

CUresult cuOccupancyMaxPotentialClusterSize(int* blocks, CUfunction kernel, const CUlaunchConfig* how) {
  return ask_about_clusters(__func__, cudaOccupancyMaxPotentialClusterSize, blocks, kernel, how);
}

CUresult cuOccupancyMaxActiveClusters(int* clusters, CUfunction kernel, const CUlaunchConfig* how) {
  return ask_about_clusters(__func__, cudaOccupancyMaxActiveClusters, clusters, kernel, how);
}

}  // extern "C"

}  // namespace wg::runtime::driver
