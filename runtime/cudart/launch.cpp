// Launches, with the calls that nvcc makes of <<<>>>, and the other calls that name a kernel.

#include <algorithm>
#include <ranges>
#include <utility>

#include "engine/base/error.hpp"
#include "runtime/core/launch/launches.hpp"
#include "runtime/cudart/calls.hpp"

namespace wg::runtime::cudart {
namespace {

/// What stands between <<< and >>>.
struct Configuration {
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes = 0;
  cudaStream_t stream = nullptr;
  std::optional<CallSite> site;
};

/// The launches that a thread has begun.
struct PendingLaunches {
  std::vector<Configuration> configurations;  ///< Between <<<>>> and its kernel's stub.
  std::optional<CallSite> site;               ///< Of the <<<>>> whose stub is running. The stub has the kernel's line.
};

PendingLaunches& pending() {
  // A program's destructors launch kernels after its main thread's thread_local objects are gone.
  thread_local auto* const launches = new PendingLaunches;
  return *launches;
}

Shape shape_of(dim3 grid, dim3 block, std::size_t shared_bytes) {
  return {{grid.x, grid.y, grid.z},
          {block.x, block.y, block.z},
          static_cast<std::uint32_t>(std::min<std::size_t>(shared_bytes, UINT32_MAX))};
}

LaunchCall call_of(const cudaLaunchConfig_t& wanted, void** arguments) {
  LaunchCall what{shape_of(wanted.gridDim, wanted.blockDim, wanted.dynamicSmemBytes), wanted.stream, arguments};
  for (const cudaLaunchAttribute& attribute : std::span(wanted.attrs, wanted.numAttrs)) {
    const auto [x, y, z] = attribute.val.clusterDim;
    if (attribute.id == cudaLaunchAttributeClusterDimension) what.shape.cluster = {x, y, z};
    if (attribute.id == cudaLaunchAttributeCooperative) what.cooperative = attribute.val.cooperative != 0;
  }
  return what;
}

cudaError_t launch_from(const char* name, const void* stub, const LaunchCall& what) {
  const auto site = std::exchange(pending().site, std::nullopt);
  return call(name, [&](Runtime& runtime) {
    runtime.set_call_site(site);
    launch(runtime, runtime.modules.kernel(stub), what);
  });
}

}  // namespace

extern "C" {

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, CUstream_st* stream) {
  query(__func__, [&](Runtime& runtime) {
    pending().configurations.push_back({grid, block, shared_bytes, stream, runtime.sites.here()});
  });
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes, void* stream) {
  auto& stack = pending().configurations;
  if (stack.empty()) return last_error() = cudaErrorInvalidConfiguration;
  *grid = stack.back().grid;
  *block = stack.back().block;
  *shared_bytes = stack.back().shared_bytes;
  *static_cast<cudaStream_t*>(stream) = stack.back().stream;
  pending().site = stack.back().site;
  stack.pop_back();
  return cudaSuccess;
}

cudaError_t __cudaGetKernel(cudaKernel_t* kernel, const void* stub) {
  *kernel = static_cast<cudaKernel_t>(const_cast<void*>(stub));
  return cudaSuccess;
}

cudaError_t cudaGetKernel(cudaKernel_t* kernel, const void* stub) { return __cudaGetKernel(kernel, stub); }

cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                               cudaStream_t stream) {
  return launch_from("the launch", kernel, {shape_of(grid, block, shared_bytes), stream, arguments});
}

cudaError_t cudaLaunchKernel(const void* stub, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                             cudaStream_t stream) {
  return launch_from(__func__, stub, {shape_of(grid, block, shared_bytes), stream, arguments});
}

cudaError_t cudaLaunchCooperativeKernel(const void* stub, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                                        cudaStream_t stream) {
  return launch_from(__func__, stub, {shape_of(grid, block, shared_bytes), stream, arguments, true});
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* given, const void* stub, void** arguments) {
  return call(__func__,
              [&](Runtime& runtime) { launch(runtime, runtime.modules.kernel(stub), call_of(in(given), arguments)); });
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int* blocks, const void* stub, const cudaLaunchConfig_t* /*launch*/) {
  return call(__func__, [&](Runtime& runtime) {
    const KernelResources& kernel = runtime.modules.kernel(stub).resources;
    out(blocks) = kernel.cluster.x != 0 ? static_cast<int>(kernel.cluster.count()) : kernel.large_clusters ? 16 : 8;
  });
}

cudaError_t cudaOccupancyMaxActiveClusters(int* clusters, const void* stub, const cudaLaunchConfig_t* given) {
  return call(__func__, [&](Runtime& runtime) {
    KernelEntry& kernel = runtime.modules.kernel(stub);
    const Shape shape = with_cluster_of(*kernel.function, call_of(in(given), nullptr).shape);
    require(shape.block.count() != 0 && shape.cluster.count() != 0, "is given an empty block or cluster");
    const std::uint64_t blocks = resident_blocks(runtime, kernel, shape.block.count(), shape.shared_bytes);
    out(clusters) = static_cast<int>(blocks * runtime.device().sm_count / shape.cluster.count());
  });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* result, const void* stub) {
  return call(__func__, [&](Runtime& runtime) {
    KernelEntry& kernel = runtime.modules.kernel(stub);
    const Device& device = runtime.device();
    const compile::MachineResources needs = machine_needs(runtime, kernel);
    std::uint32_t threads =
        kernel.resources.max_threads != 0 ? kernel.resources.max_threads : device.max_threads_per_block;
    while (threads > kWarpSize && resident_blocks(runtime, kernel, threads, 0) == 0) threads -= kWarpSize;
    out(result) = {};
    result->sharedSizeBytes = needs.static_shared_bytes;
    result->localSizeBytes = needs.local_bytes;
    result->numRegs = static_cast<int>(needs.registers);
    result->maxThreadsPerBlock = static_cast<int>(threads);
    result->ptxVersion = static_cast<int>(kernel.code->program->module->target);
    result->binaryVersion = 10 * device.major + device.minor;
    result->maxDynamicSharedSizeBytes = static_cast<int>(dynamic_shared_limit(runtime, kernel));
    result->requiredClusterWidth = static_cast<int>(kernel.resources.cluster.x);
    result->requiredClusterHeight = static_cast<int>(kernel.resources.cluster.y);
    result->requiredClusterDepth = static_cast<int>(kernel.resources.cluster.z);
    result->preferredShmemCarveout = cudaSharedmemCarveoutDefault;
  });
}

cudaError_t cudaFuncSetAttribute(const void* stub, cudaFuncAttribute attribute, int value) {
  return call(__func__, [&](Runtime& runtime) {
    KernelEntry& kernel = runtime.modules.kernel(stub);
    if (attribute == cudaFuncAttributeNonPortableClusterSizeAllowed) kernel.resources.large_clusters = value != 0;
    if (attribute >= cudaFuncAttributeRequiredClusterWidth && attribute <= cudaFuncAttributeRequiredClusterDepth)
      fail("a cluster's size cannot be set as an attribute: give it in the launch, or with __cluster_dims__");
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return;
    require(value >= 0, "is given a negative size");
    const std::uint64_t wanted = value + kernel.resources.static_shared_bytes;
    if (const std::uint64_t most = runtime.device().shared_per_block_opt_in; wanted > most) {
      decline(Status::InvalidValue,
              fmt::format("would give a block {} bytes of shared memory, but the device allows {}", wanted, most));
    }
    kernel.dynamic_shared_limit = value;
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* stub, int threads,
                                                                   size_t shared_bytes, unsigned /*flags*/) {
  return call(__func__, [&](Runtime& runtime) {
    require(threads > 0, "is given a block of no threads");
    out(blocks) = static_cast<int>(resident_blocks(runtime, runtime.modules.kernel(stub), threads, shared_bytes));
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* stub, int threads,
                                                          size_t shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, stub, threads, shared_bytes, 0);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* result, const void* stub, int blocks, int threads) {
  return call(__func__, [&](Runtime& runtime) {
    KernelEntry& kernel = runtime.modules.kernel(stub);
    const auto fit = [&](std::uint32_t bytes) {
      return std::cmp_greater_equal(resident_blocks(runtime, kernel, threads, bytes), blocks);
    };
    require(blocks > 0 && threads > 0 && fit(0), "asks about more blocks than fit on an SM, or about none");
    out(result) =
        *std::ranges::partition_point(std::views::iota(0U, dynamic_shared_limit(runtime, kernel) + 2), fit) - 1;
  });
}

cudaError_t cudaFuncGetName(const char** result, const void* stub) {
  return call(__func__, [&](Runtime& runtime) { out(result) = runtime.modules.kernel(stub).entry.c_str(); });
}

}  // extern "C"

}  // namespace wg::runtime::cudart
