#include "runtime/driver/kernels.hpp"

namespace wg::runtime::driver {
namespace {

/// It points into `arguments`.
cudaKernelNodeParams node_form(Runtime& runtime, const CUDA_KERNEL_NODE_PARAMS& it, KernelArguments& arguments) {
  void* kernel = it.func != nullptr ? static_cast<void*>(it.func) : it.kern;
  arguments = kernel_arguments(runtime, kernel, it.kernelParams, it.extra);
  return {kernel,
          {it.gridDimX, it.gridDimY, it.gridDimZ},
          {it.blockDimX, it.blockDimY, it.blockDimZ},
          it.sharedMemBytes,
          arguments.pointers.data()};
}

cudaMemcpy3DParms node_form(Runtime& runtime, const CUDA_MEMCPY3D& it, KernelArguments& /*unused*/) {
  cudaMemcpy3DParms copy{.srcPos = {it.srcXInBytes, it.srcY, it.srcZ},
                         .dstPos = {it.dstXInBytes, it.dstY, it.dstZ},
                         .extent = {it.WidthInBytes, it.Height, it.Depth},
                         .kind = cudaMemcpyDefault};
  const auto memory = [&](CUmemorytype type, const void* host, CUdeviceptr device, size_t pitch, size_t rows) {
    return cudaPitchedPtr{pointer_to(type == CU_MEMORYTYPE_HOST ? address_of(host) : device),
                          pitch != 0 ? pitch : it.WidthInBytes, it.WidthInBytes, rows != 0 ? rows : it.Height};
  };
  const auto in_texels = [&](CUarray array, cudaPos& start) {  // As the runtime API counts them.
    const std::size_t texel = runtime.arrays.at(array)->format.size();
    start.x /= texel;
    copy.extent.width = it.WidthInBytes / texel;
    return reinterpret_cast<cudaArray_t>(array);
  };
  if (it.srcMemoryType == CU_MEMORYTYPE_ARRAY) {
    copy.srcArray = in_texels(it.srcArray, copy.srcPos);
  } else {
    copy.srcPtr = memory(it.srcMemoryType, it.srcHost, it.srcDevice, it.srcPitch, it.srcHeight);
  }
  if (it.dstMemoryType == CU_MEMORYTYPE_ARRAY) {
    copy.dstArray = in_texels(it.dstArray, copy.dstPos);
  } else {
    copy.dstPtr = memory(it.dstMemoryType, it.dstHost, it.dstDevice, it.dstPitch, it.dstHeight);
  }
  return copy;
}

cudaMemsetParams node_form(Runtime& /*runtime*/, const CUDA_MEMSET_NODE_PARAMS& it, KernelArguments& /*unused*/) {
  return as_runtimes<cudaMemsetParams>(it);
}

cudaHostNodeParams node_form(Runtime& /*runtime*/, const CUDA_HOST_NODE_PARAMS& it, KernelArguments& /*unused*/) {
  return {it.fn, it.userData};
}

/// For a call whose last argument describes a node.
template <class Description, class Function, class... Arguments>
CUresult with_node(const char* symbol, const Description* what, Function function, Arguments... arguments) {
  return call(symbol, [&](Runtime& runtime) {
    KernelArguments kept;
    const auto description = node_form(runtime, in(what), kept);
    borrow(runtime, function, arguments..., &description);
  });
}

}  // namespace

extern "C" {

CUresult cuGraphAddKernelNode(CUgraphNode* result, CUgraph graph, const CUgraphNode* after, size_t count,
                              const CUDA_KERNEL_NODE_PARAMS* what) {
  return with_node(__func__, what, cudaGraphAddKernelNode, result, graph, after, count);
}

CUresult cuGraphKernelNodeSetParams(CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS* what) {
  return with_node(__func__, what, cudaGraphKernelNodeSetParams, node);
}

CUresult cuGraphExecKernelNodeSetParams(CUgraphExec graph, CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS* what) {
  return with_node(__func__, what, cudaGraphExecKernelNodeSetParams, graph, node);
}

CUresult cuGraphAddMemcpyNode(CUgraphNode* result, CUgraph graph, const CUgraphNode* after, size_t count,
                              const CUDA_MEMCPY3D* what, CUcontext /*context*/) {
  return with_node(__func__, what, cudaGraphAddMemcpyNode, result, graph, after, count);
}

CUresult cuGraphMemcpyNodeSetParams(CUgraphNode node, const CUDA_MEMCPY3D* what) {
  return with_node(__func__, what, cudaGraphMemcpyNodeSetParams, node);
}

CUresult cuGraphExecMemcpyNodeSetParams(CUgraphExec graph, CUgraphNode node, const CUDA_MEMCPY3D* what,
                                        CUcontext /*context*/) {
  return with_node(__func__, what, cudaGraphExecMemcpyNodeSetParams, graph, node);
}

CUresult cuGraphAddMemsetNode(CUgraphNode* result, CUgraph graph, const CUgraphNode* after, size_t count,
                              const CUDA_MEMSET_NODE_PARAMS* what, CUcontext /*context*/) {
  return with_node(__func__, what, cudaGraphAddMemsetNode, result, graph, after, count);
}

CUresult cuGraphMemsetNodeSetParams(CUgraphNode node, const CUDA_MEMSET_NODE_PARAMS* what) {
  return with_node(__func__, what, cudaGraphMemsetNodeSetParams, node);
}

CUresult cuGraphExecMemsetNodeSetParams(CUgraphExec graph, CUgraphNode node, const CUDA_MEMSET_NODE_PARAMS* what,
                                        CUcontext /*context*/) {
  return with_node(__func__, what, cudaGraphExecMemsetNodeSetParams, graph, node);
}

CUresult cuGraphAddHostNode(CUgraphNode* result, CUgraph graph, const CUgraphNode* after, size_t count,
                            const CUDA_HOST_NODE_PARAMS* what) {
  return with_node(__func__, what, cudaGraphAddHostNode, result, graph, after, count);
}

CUresult cuGraphHostNodeSetParams(CUgraphNode node, const CUDA_HOST_NODE_PARAMS* what) {
  return with_node(__func__, what, cudaGraphHostNodeSetParams, node);
}

CUresult cuGraphExecHostNodeSetParams(CUgraphExec graph, CUgraphNode node, const CUDA_HOST_NODE_PARAMS* what) {
  return with_node(__func__, what, cudaGraphExecHostNodeSetParams, graph, node);
}

CUresult cuGraphAddEmptyNode(CUgraphNode* result, CUgraph graph, const CUgraphNode* after, size_t count) {
  return same_as(__func__, cudaGraphAddEmptyNode, result, graph, after, count);
}

CUresult cuGraphAddChildGraphNode(CUgraphNode* result, CUgraph graph, const CUgraphNode* after, size_t count,
                                  CUgraph child) {
  return same_as(__func__, cudaGraphAddChildGraphNode, result, graph, after, count, child);
}

CUresult cuGraphAddEventRecordNode(CUgraphNode* result, CUgraph graph, const CUgraphNode* after, size_t count,
                                   CUevent event) {
  return same_as(__func__, cudaGraphAddEventRecordNode, result, graph, after, count, event);
}

CUresult cuGraphAddEventWaitNode(CUgraphNode* result, CUgraph graph, const CUgraphNode* after, size_t count,
                                 CUevent event) {
  return same_as(__func__, cudaGraphAddEventWaitNode, result, graph, after, count, event);
}

CUresult cuGraphAddMemAllocNode(CUgraphNode* result, CUgraph graph, const CUgraphNode* after, size_t count,
                                CUDA_MEM_ALLOC_NODE_PARAMS* what) {
  return same_as(__func__, cudaGraphAddMemAllocNode, result, graph, after, count,
                 as_runtimes<cudaMemAllocNodeParams*>(what));
}

CUresult cuGraphAddMemFreeNode(CUgraphNode* result, CUgraph graph, const CUgraphNode* after, size_t count,
                               CUdeviceptr address) {
  return same_as(__func__, cudaGraphAddMemFreeNode, result, graph, after, count, pointer_to(address));
}

CUresult cuGraphDestroyNode(CUgraphNode node) { return same_as(__func__, cudaGraphDestroyNode, node); }

CUresult cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType* result) {
  return same_as(__func__, cudaGraphNodeGetType, node, as_runtimes<cudaGraphNodeType*>(result));
}

CUresult cuGraphNodeFindInClone(CUgraphNode* result, CUgraphNode original, CUgraph clone) {
  return same_as(__func__, cudaGraphNodeFindInClone, result, original, clone);
}

CUresult cuGraphNodeGetDependencies(CUgraphNode node, CUgraphNode* nodes, CUgraphEdgeData* edges, size_t* count) {
  return same_as(__func__, cudaGraphNodeGetDependencies, node, nodes, as_runtimes<cudaGraphEdgeData*>(edges), count);
}

CUresult cuGraphNodeGetDependentNodes(CUgraphNode node, CUgraphNode* nodes, CUgraphEdgeData* edges, size_t* count) {
  return same_as(__func__, cudaGraphNodeGetDependentNodes, node, nodes, as_runtimes<cudaGraphEdgeData*>(edges), count);
}

CUresult cuGraphNodeSetEnabled(CUgraphExec graph, CUgraphNode node, unsigned is_enabled) {
  return same_as(__func__, cudaGraphNodeSetEnabled, graph, node, is_enabled);
}

}  // extern "C"

}  // namespace wg::runtime::driver
