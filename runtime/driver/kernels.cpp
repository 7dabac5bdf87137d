// What a program can ask about a kernel, and set for it.

#include "runtime/driver/kernels.hpp"

#include <algorithm>

#include "runtime/core/launch/launches.hpp"

namespace wg::runtime::driver {
namespace {

int constant_bytes(const ptx::Module& module) {
  std::uint64_t bytes = 0;
  for (const ptx::Variable& variable : module.variables)
    bytes += variable.space == ptx::Space::Const ? variable.size : 0;
  return static_cast<int>(bytes);
}

int attribute_of(Runtime& runtime, const void* handle, CUfunction_attribute attribute) {
  const KernelEntry& kernel = runtime.modules.kernel(handle);
  const auto assembled = [&] {  // It takes a run of ptxas.
    cudaFuncAttributes all{};
    borrow(runtime, cudaFuncGetAttributes, &all, handle);
    return all;
  };
  switch (attribute) {
    case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
      return assembled().maxThreadsPerBlock;
    case CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES:
      return static_cast<int>(assembled().localSizeBytes);
    case CU_FUNC_ATTRIBUTE_NUM_REGS:
      return assembled().numRegs;
    case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES:
      return static_cast<int>(kernel.resources.static_shared_bytes);
    case CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES:
      return constant_bytes(*kernel.code->program->module);
    case CU_FUNC_ATTRIBUTE_PTX_VERSION:
      return static_cast<int>(kernel.code->program->module->target);
    case CU_FUNC_ATTRIBUTE_BINARY_VERSION:
      return 10 * runtime.device().major + runtime.device().minor;
    case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES:
      return static_cast<int>(dynamic_shared_limit(runtime, kernel));
    case CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT:
      return CU_SHAREDMEM_CARVEOUT_DEFAULT;
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH:
      return static_cast<int>(kernel.resources.cluster.x);
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT:
      return static_cast<int>(kernel.resources.cluster.y);
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH:
      return static_cast<int>(kernel.resources.cluster.z);
    case CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED:
      return kernel.resources.large_clusters ? 1 : 0;
    default:
      if (attribute >= CU_FUNC_ATTRIBUTE_MAX) decline(Status::InvalidValue, "asks for an unknown attribute");
      return 0;
  }
}

CUresult get_kernel_name(const char* symbol, const char** name, const void* kernel) {
  return call(symbol, [&](Runtime& runtime) { out(name) = runtime.modules.kernel(kernel).entry.c_str(); }, Needs::Init);
}

CUresult get_parameter(const char* symbol, const void* kernel, size_t nth, size_t* offset, size_t* size) {
  const auto body = [&](Runtime& runtime) {
    const std::vector<ParameterPlace> places = parameter_places(runtime.modules.kernel(kernel));
    if (nth >= places.size()) throw Answer{Status::InvalidValue};  // That is how programs count them.
    out(offset) = places[nth].offset;
    give(size, places[nth].size);
  };
  return call(symbol, body, Needs::Init);
}

CUresult accept_for_kernel(const char* symbol, const void* kernel) {
  return call(symbol, [&](Runtime& runtime) { runtime.modules.kernel(kernel); }, Needs::Init);
}

/// Of the sizes of block that put the most threads on an SM, it gives the largest.
CUresult suggest_block(const char* symbol, int* grid, int* block, CUfunction handle, CUoccupancyB2DSize shared_for,
                       size_t shared_bytes, int limit) {
  return call(symbol, [&](Runtime& runtime) {
    constexpr int kWarp = kWarpSize;
    require(limit >= 0, "is given a negative limit for the size of a block");
    const int most = attribute_of(runtime, handle, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    out(grid) = out(block) = 0;
    int most_resident = 0;
    for (int threads = limit == 0 ? most : std::min(limit, most); threads > 0;
         threads = (threads - 1) / kWarp * kWarp) {
      const auto blocks = static_cast<int>(resident_blocks(runtime, runtime.modules.kernel(handle), threads,
                                                           shared_for != nullptr ? shared_for(threads) : shared_bytes));
      if (blocks * threads <= most_resident) continue;
      most_resident = blocks * threads;
      *grid = blocks * static_cast<int>(runtime.device().sm_count);
      *block = threads;
    }
  });
}

}  // namespace

std::vector<ParameterPlace> parameter_places(const KernelEntry& kernel) {
  std::vector<ParameterPlace> places;
  std::size_t end = 0;
  for (const std::uint32_t index : kernel.function->parameters) {
    const ptx::Variable& parameter = kernel.function->variables[index];
    places.push_back({(end + parameter.alignment - 1) / parameter.alignment * parameter.alignment, parameter.size});
    end = places.back().offset + parameter.size;
  }
  return places;
}

extern "C" {

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction kernel) {
  return call(__func__, [&](Runtime& runtime) { out(value) = attribute_of(runtime, kernel, attribute); });
}

CUresult cuKernelGetAttribute(int* value, CUfunction_attribute attribute, CUkernel kernel, CUdevice /*device*/) {
  return call(__func__, [&](Runtime& runtime) { out(value) = attribute_of(runtime, kernel, attribute); }, Needs::Init);
}

CUresult cuFuncSetAttribute(CUfunction kernel, CUfunction_attribute attribute, int value) {
  return same_as(__func__, cudaFuncSetAttribute, kernel, static_cast<cudaFuncAttribute>(attribute), value);
}

CUresult cuKernelSetAttribute(CUfunction_attribute attribute, int value, CUkernel kernel, CUdevice /*device*/) {
  return same_as<Needs::Init>(__func__, cudaFuncSetAttribute, kernel, static_cast<cudaFuncAttribute>(attribute), value);
}

CUresult cuKernelGetFunction(CUfunction* result, CUkernel kernel) {
  return call(__func__, [&](Runtime& runtime) {
    runtime.modules.kernel(kernel);
    out(result) = reinterpret_cast<CUfunction>(kernel);
  });
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t* result, const void* stub) {
  return cudart::call(__func__, [&](Runtime& runtime) {
    runtime.modules.kernel(stub);
    out(result) = static_cast<cudaFunction_t>(const_cast<void*>(stub));
  });
}

CUresult cuFuncGetName(const char** name, CUfunction kernel) { return get_kernel_name(__func__, name, kernel); }
CUresult cuKernelGetName(const char** name, CUkernel kernel) { return get_kernel_name(__func__, name, kernel); }

CUresult cuFuncGetParamInfo(CUfunction kernel, size_t nth, size_t* offset, size_t* size) {
  return get_parameter(__func__, kernel, nth, offset, size);
}

CUresult cuKernelGetParamInfo(CUkernel kernel, size_t nth, size_t* offset, size_t* size) {
  return get_parameter(__func__, kernel, nth, offset, size);
}

/// Only cuLaunchGrid and its kin would use it.
CUresult cuFuncSetBlockShape(CUfunction kernel, int, int, int) { return accept_for_kernel(__func__, kernel); }

CUresult cuFuncLoad(CUfunction kernel) { return accept_for_kernel(__func__, kernel); }
CUresult cuFuncSetCacheConfig(CUfunction kernel, CUfunc_cache) { return accept_for_kernel(__func__, kernel); }
CUresult cuFuncSetSharedMemConfig(CUfunction kernel, CUsharedconfig) { return accept_for_kernel(__func__, kernel); }
CUresult cuKernelSetCacheConfig(CUkernel kernel, CUfunc_cache, CUdevice) { return accept_for_kernel(__func__, kernel); }

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction kernel, int threads, size_t shared_bytes) {
  return same_as(__func__, cudaOccupancyMaxActiveBlocksPerMultiprocessor, blocks, kernel, threads, shared_bytes);
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, CUfunction kernel, int threads,
                                                              size_t shared_bytes, unsigned /*flags*/) {
  return same_as(__func__, cudaOccupancyMaxActiveBlocksPerMultiprocessor, blocks, kernel, threads, shared_bytes);
}

CUresult cuOccupancyMaxPotentialBlockSize(int* grid, int* block, CUfunction kernel, CUoccupancyB2DSize shared_for,
                                          size_t shared_bytes, int limit) {
  return suggest_block(__func__, grid, block, kernel, shared_for, shared_bytes, limit);
}

CUresult cuOccupancyMaxPotentialBlockSizeWithFlags(int* grid, int* block, CUfunction kernel,
                                                   CUoccupancyB2DSize shared_for, size_t shared_bytes, int limit,
                                                   unsigned /*flags*/) {
  return suggest_block(__func__, grid, block, kernel, shared_for, shared_bytes, limit);
}

}  // extern "C"

}  // namespace wg::runtime::driver
