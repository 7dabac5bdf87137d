#include "runtime/driver/wording.hpp"

#include <algorithm>
#include <filesystem>

#include "engine/base/paths.hpp"
#include "runtime/cudart/calls.hpp"
#include "runtime/host/script_lines.hpp"

namespace wg::runtime::driver {
namespace {

std::vector<Dialects::Phrase> driver_phrases() {
  return {
      {"cudaMalloc", "cuMemAlloc"},
      {"cudaMallocArray", "cuArrayCreate"},
      {"cudaFreeArray", "cuArrayDestroy"},
      {"cudaArray", "CUarray"},
      {"cudaFree", "cuMemFree"},
      {"cudaHostAlloc", "cuMemHostAlloc"},
      {"cudaHostRegister", "cuMemHostRegister"},
      {"cudaHostUnregister", "cuMemHostUnregister"},
      {"cudaMemset", "cuMemsetD8"},
      {"cudaMemcpy2DToArray or cudaMemcpy2DFromArray", "cuMemcpy2D"},
      {"cudaMemcpyHostToDevice", "cuMemcpyHtoD"},
      {"cudaMemcpyDeviceToHost", "cuMemcpyDtoH"},
      {"cudaMemcpyDeviceToDevice", "cuMemcpyDtoD"},
      {"cudaMemcpyHostToHost", "memcpy"},
      {"is told cudaMemcpyHostToDevice", "is for host to device"},
      {"is told cudaMemcpyDeviceToHost", "is for device to host"},
      {"is told cudaMemcpyDeviceToDevice", "is for device to device"},
      {"is told cudaMemcpyHostToHost", "is for host to host"},
      {"cudaDeviceSynchronize", "cuCtxSynchronize"},
      {"cudaDeviceEnablePeerAccess", "cuCtxEnablePeerAccess"},
      {"cudaSetDevice", "cuCtxSetCurrent"},
      {"cudaGetDeviceCount", "cuDeviceGetCount"},
      {" Only a cudaGetLastError() after the launch would tell.", ""},
      {"cudaEventDisableTiming", "CU_EVENT_DISABLE_TIMING"},
      {"cudaEventInterprocess", "CU_EVENT_INTERPROCESS"},
      {"cudaEventRecordExternal", "CU_EVENT_RECORD_EXTERNAL"},
      {"cudaEventWaitExternal", "CU_EVENT_WAIT_EXTERNAL"},
      {"cudaMemAttachGlobal", "CU_MEM_ATTACH_GLOBAL"},
      {"cudaMemAttachHost", "CU_MEM_ATTACH_HOST"},
      {"cudaMemAllocationTypePinned", "CU_MEM_ALLOCATION_TYPE_PINNED"},
      {"cudaMemLocationTypeDevice", "CU_MEM_LOCATION_TYPE_DEVICE"},
      {"cudaStreamCaptureModeGlobal", "CU_STREAM_CAPTURE_MODE_GLOBAL"},
      {"cudaStreamCaptureModeRelaxed", "CU_STREAM_CAPTURE_MODE_RELAXED"},
      {"cudaGraphInstantiateFlagAutoFreeOnLaunch", "CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH"},
      {"cudaGraphSetConditional", "cudaGraphSetConditional"},
      {"cudaFilterModePoint, or read them as floats with cudaReadModeNormalizedFloat",
       "CU_TR_FILTER_MODE_POINT, or leave out CU_TRSF_READ_AS_INTEGER"},
      {"the third value in `<<<grid, block, bytes>>>`, in bytes", "its sharedMemBytes"},
      {"Pass the name of a __global__ function.", "Get one from cuModuleGetFunction."},
      {"cudaMemcpy", "cuMemcpy"},
      {"cudaMemPool", "cuMemPool"},
      {"cudaStream", "cuStream"},
      {"cudaEvent", "cuEvent"},
      {"cudaGraph", "cuGraph"},
      {"cudaFunc", "cuFunc"},
      {"cudaLaunch", "cuLaunch"},
  };
}

std::vector<Dialects::Phrase> directive_phrases() {
  return {
      {"`cudaMalloc` does not clear memory: fill it first with `cudaMemset`, `cudaMemcpy` or a kernel.",
       "`create` and `copyout` give the device no values: use `copyin` or `copy`, or write the array first."},
      {"use `atomicAdd` or another atomic, or a reduction", "add a `reduction` clause, or an `atomic` directive"},
      {"Blocks run in any order, and `__syncthreads()` orders only one: write to a second array, or split the work "
       "into two launches.",
       "A parallel loop's iterations run in any order: write to a second array, or split the loop in two. If two "
       "different arrays meet here, an index is past the end of one."},
      {"Streams do not wait for each other. Put both in one stream, or order them with `cudaEventRecord` and "
       "`cudaStreamWaitEvent`.",
       "Queues do not wait for each other. Give both the same `async` number, or put a `wait` between them."},
      {"from another stream", "from another queue"},
      {"allocate with `cudaMalloc`, copy with `cudaMemcpy`, and pass the device pointer",
       "name the array in a data clause, such as `copy(a[0:n])`"},
      {"guard with `if (i < n)`", "check the loop's bounds against the length in the data clause"},
      {"threads at the edge need a guard such as `if (i > 0)`, or a clamped index",
       "check the loop's bounds against the start in the data clause"},
      {"Whichever comes last wins. Give each thread an element of its own (does the index use both `blockIdx` and "
       "`threadIdx`?)",
       "Whichever comes last wins. Give each iteration an element of its own, or make the variable `private`"},
      {"cudaDeviceSynchronize()", "acc_wait_all()"},
  };
}

void speak(Runtime& runtime, std::vector<Dialects::Phrase> phrases) {
  if (is_script() || cudart::has_been_called()) return;
  runtime.journal.dialects.add(cudart::kOtherDialect, std::move(phrases));
  runtime.journal.dialects.choose(cudart::kOtherDialect);
}

}  // namespace

void speak_of_driver_api(Runtime& runtime) { speak(runtime, driver_phrases()); }

void notice_directives(Runtime& runtime, ptx::Program& program) {
  bool has_any = false;
  for (ptx::Kernel& kernel : program.kernels) {
    const std::size_t mark = kernel.entry.find("$_omp_fn$");
    if (mark == std::string::npos) continue;
    has_any = true;
    if (kernel.declared_at.file != program.sources.front().path)
      kernel.name = fmt::format("{}:{}", ptx::function_name(kernel.entry.substr(0, mark)), kernel.declared_at.line);
  }
  if (!has_any) return;
  speak(runtime, directive_phrases());
  // The first is the PTX. The others hold host code too, whose lines must be spelled in the same way.
  for (const ptx::SourceFile& source : std::span(program.sources).subspan(1))
    runtime.sites.add_source({source, std::filesystem::absolute(to_path(source.path))});
}

}  // namespace wg::runtime::driver
