// The calls that add a node to a graph, or change one. Each becomes a cudaGraphNodeParams.

#include <bit>
#include <functional>

#include "runtime/core/memory/memory_calls.hpp"
#include "runtime/cudart/graph_parameters.hpp"

namespace wg::runtime::cudart {
namespace {

/// It runs inside the call, where it may fail.
using Description = std::function<cudaGraphNodeParams(Runtime&)>;

Description as_given(const cudaGraphNodeParams& what) {
  return [=](Runtime&) { return what; };
}

Description kernel_node(const cudaKernelNodeParams* what) {
  return [=](Runtime&) -> cudaGraphNodeParams {
    return {.type = cudaGraphNodeTypeKernel, .kernel = std::bit_cast<cudaKernelNodeParamsV2>(in(what))};
  };
}

Description memset_node(const cudaMemsetParams* what) {
  return [=](Runtime&) -> cudaGraphNodeParams {
    return {.type = cudaGraphNodeTypeMemset, .memset = std::bit_cast<cudaMemsetParamsV2>(in(what))};
  };
}

Description host_node(const cudaHostNodeParams* what) {
  return [=](Runtime&) -> cudaGraphNodeParams {
    return {.type = cudaGraphNodeTypeHost, .host = {in(what).fn, what->userData}};
  };
}

Description copy_node(const cudaMemcpy3DParms* what) {
  return [=](Runtime&) -> cudaGraphNodeParams {
    return {.type = cudaGraphNodeTypeMemcpy, .memcpy = {.copyParams = in(what)}};
  };
}

Description flat_copy_node(void* to, const void* from, std::size_t size, cudaMemcpyKind kind) {
  const cudaMemcpy3DParms what{
      .srcPtr = {const_cast<void*>(from)}, .dstPtr = {to}, .extent = {size, 1, 1}, .kind = kind};
  return as_given({.type = cudaGraphNodeTypeMemcpy, .memcpy = {.copyParams = what}});
}

void* place_in_symbol(Runtime& runtime, const void* symbol, unsigned nth, std::size_t offset) {
  const std::string_view name = runtime.call_name();
  const unsigned arguments_before = name.find("Add") != name.npos ? 4 : name.find("Exec") != name.npos ? 2 : 1;
  return pointer_to(symbol_at(runtime, symbol, arguments_before + nth, FindingKind::InvalidCopy).base + offset);
}

Description node_to_symbol(const void* symbol, const void* from, std::size_t size, std::size_t offset,
                           cudaMemcpyKind kind) {
  return [=](Runtime& runtime) {
    return flat_copy_node(place_in_symbol(runtime, symbol, 0, offset), from, size, kind)(runtime);
  };
}

Description node_from_symbol(void* to, const void* symbol, std::size_t size, std::size_t offset, cudaMemcpyKind kind) {
  return [=](Runtime& runtime) {
    return flat_copy_node(to, place_in_symbol(runtime, symbol, 1, offset), size, kind)(runtime);
  };
}

Description child_node(cudaGraph_t child) { return as_given({.type = cudaGraphNodeTypeGraph, .graph = {child}}); }
Description record_node(cudaEvent_t event) {
  return as_given({.type = cudaGraphNodeTypeEventRecord, .eventRecord = {event}});
}
Description wait_node(cudaEvent_t event) {
  return as_given({.type = cudaGraphNodeTypeWaitEvent, .eventWait = {event}});
}

/// `filled_in` gets the description with its results.
cudaError_t add_node(const char* name, cudaGraphNode_t* result, cudaGraph_t handle, const cudaGraphNode_t* after,
                     std::size_t count, const Description& description, cudaGraphNodeParams* filled_in = nullptr) {
  return call(name, [&](Runtime& runtime) {
    cudaGraphNode_t& added = out(result);
    Graph& graph = *runtime.graphs.at(handle);
    const std::vector<Node*> dependencies = nodes_at(runtime, after, count);
    graph.require_own(dependencies);
    cudaGraphNodeParams what = description(runtime);
    added = node_handle(runtime, &graph.add(operation_from(runtime, what), dependencies));
    if (filled_in != nullptr) *filled_in = what;
  });
}

/// With an executable graph, only that one changes.
cudaError_t set_node(const char* name, std::optional<cudaGraphExec_t> executable, cudaGraphNode_t handle,
                     const Description& description) {
  return call(name, [&](Runtime& runtime) {
    Node& original = *runtime.nodes.at(handle);
    Node& node = executable ? node_in(*runtime.executable_graphs.at(*executable), original) : original;
    cudaGraphNodeParams what = description(runtime);
    const NodeType type = require_type(node, static_cast<NodeType>(what.type)).operation.type;
    require(type < NodeType::Allocate, "is given a node of memory or a condition, which cannot be changed", "",
            Status::NotSupported);
    if (!executable || type != NodeType::Child)
      return set_operation(runtime, node, operation_from(runtime, what, &node));
    if (const auto mismatch = update_graph(*node.operation.bodies[0], *runtime.graphs.at(what.graph.graph)))
      mismatch->refuse();
  });
}

}  // namespace

extern "C" {

/// An edge's data can only let a node start earlier, so each edge here is a full one.
cudaError_t cudaGraphAddNode(cudaGraphNode_t* result, cudaGraph_t graph, const cudaGraphNode_t* after,
                             const cudaGraphEdgeData* /*edges*/, size_t count, cudaGraphNodeParams* what) {
  return add_node(__func__, result, graph, after, count, [=](Runtime&) { return in(what); }, what);
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* result, cudaGraph_t graph, const cudaGraphNode_t* after,
                                   size_t count, const cudaKernelNodeParams* what) {
  return add_node(__func__, result, graph, after, count, kernel_node(what));
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* result, cudaGraph_t graph, const cudaGraphNode_t* after,
                                   size_t count, const cudaMemcpy3DParms* what) {
  return add_node(__func__, result, graph, after, count, copy_node(what));
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* result, cudaGraph_t graph, const cudaGraphNode_t* after,
                                     size_t count, void* to, const void* from, size_t size, cudaMemcpyKind kind) {
  return add_node(__func__, result, graph, after, count, flat_copy_node(to, from, size, kind));
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t* result, cudaGraph_t graph, const cudaGraphNode_t* after,
                                           size_t count, const void* symbol, const void* from, size_t size,
                                           size_t offset, cudaMemcpyKind kind) {
  return add_node(__func__, result, graph, after, count, node_to_symbol(symbol, from, size, offset, kind));
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t* result, cudaGraph_t graph, const cudaGraphNode_t* after,
                                             size_t count, void* to, const void* symbol, size_t size, size_t offset,
                                             cudaMemcpyKind kind) {
  return add_node(__func__, result, graph, after, count, node_from_symbol(to, symbol, size, offset, kind));
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* result, cudaGraph_t graph, const cudaGraphNode_t* after,
                                   size_t count, const cudaMemsetParams* what) {
  return add_node(__func__, result, graph, after, count, memset_node(what));
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* result, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count,
                                 const cudaHostNodeParams* what) {
  return add_node(__func__, result, graph, after, count, host_node(what));
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t* result, cudaGraph_t graph, const cudaGraphNode_t* after,
                                        size_t count, cudaEvent_t event) {
  return add_node(__func__, result, graph, after, count, record_node(event));
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t* result, cudaGraph_t graph, const cudaGraphNode_t* after,
                                      size_t count, cudaEvent_t event) {
  return add_node(__func__, result, graph, after, count, wait_node(event));
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* result, cudaGraph_t graph, const cudaGraphNode_t* after,
                                  size_t count) {
  return add_node(__func__, result, graph, after, count, as_given({cudaGraphNodeTypeEmpty}));
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* result, cudaGraph_t graph, const cudaGraphNode_t* after,
                                       size_t count, cudaGraph_t child) {
  return add_node(__func__, result, graph, after, count, child_node(child));
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* result, cudaGraph_t graph, const cudaGraphNode_t* after,
                                    size_t count, void* memory) {
  return add_node(__func__, result, graph, after, count,
                  as_given({.type = cudaGraphNodeTypeMemFree, .free = {memory}}));
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* result, cudaGraph_t graph, const cudaGraphNode_t* after,
                                     size_t count, cudaMemAllocNodeParams* what) {
  const auto description = [=](Runtime&) -> cudaGraphNodeParams {
    return {.type = cudaGraphNodeTypeMemAlloc, .alloc = std::bit_cast<cudaMemAllocNodeParamsV2>(in(what))};
  };
  cudaGraphNodeParams added{};
  const cudaError_t status = add_node(__func__, result, graph, after, count, description, &added);
  if (status == cudaSuccess) what->dptr = added.alloc.dptr;
  return status;
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams* what) {
  return set_node(__func__, {}, node, [=](Runtime&) { return in(what); });
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t graph, cudaGraphNode_t node, cudaGraphNodeParams* what) {
  return set_node(__func__, graph, node, [=](Runtime&) { return in(what); });
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams* what) {
  return set_node(__func__, {}, node, kernel_node(what));
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t graph, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* what) {
  return set_node(__func__, graph, node, kernel_node(what));
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const cudaMemcpy3DParms* what) {
  return set_node(__func__, {}, node, copy_node(what));
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t graph, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms* what) {
  return set_node(__func__, graph, node, copy_node(what));
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void* to, const void* from, size_t size,
                                           cudaMemcpyKind kind) {
  return set_node(__func__, {}, node, flat_copy_node(to, from, size, kind));
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t graph, cudaGraphNode_t node, void* to, const void* from,
                                               size_t size, cudaMemcpyKind kind) {
  return set_node(__func__, graph, node, flat_copy_node(to, from, size, kind));
}

cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void* symbol, const void* from,
                                                 size_t size, size_t offset, cudaMemcpyKind kind) {
  return set_node(__func__, {}, node, node_to_symbol(symbol, from, size, offset, kind));
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t graph, cudaGraphNode_t node, const void* symbol,
                                                     const void* from, size_t size, size_t offset,
                                                     cudaMemcpyKind kind) {
  return set_node(__func__, graph, node, node_to_symbol(symbol, from, size, offset, kind));
}

cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void* to, const void* symbol, size_t size,
                                                   size_t offset, cudaMemcpyKind kind) {
  return set_node(__func__, {}, node, node_from_symbol(to, symbol, size, offset, kind));
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t graph, cudaGraphNode_t node, void* to,
                                                       const void* symbol, size_t size, size_t offset,
                                                       cudaMemcpyKind kind) {
  return set_node(__func__, graph, node, node_from_symbol(to, symbol, size, offset, kind));
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams* what) {
  return set_node(__func__, {}, node, memset_node(what));
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t graph, cudaGraphNode_t node,
                                             const cudaMemsetParams* what) {
  return set_node(__func__, graph, node, memset_node(what));
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams* what) {
  return set_node(__func__, {}, node, host_node(what));
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t graph, cudaGraphNode_t node,
                                           const cudaHostNodeParams* what) {
  return set_node(__func__, graph, node, host_node(what));
}

cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return set_node(__func__, {}, node, record_node(event));
}

cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t graph, cudaGraphNode_t node, cudaEvent_t event) {
  return set_node(__func__, graph, node, record_node(event));
}

cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return set_node(__func__, {}, node, wait_node(event));
}

cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t graph, cudaGraphNode_t node, cudaEvent_t event) {
  return set_node(__func__, graph, node, wait_node(event));
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t graph, cudaGraphNode_t node, cudaGraph_t child) {
  return set_node(__func__, graph, node, child_node(child));
}

}  // extern "C"

}  // namespace wg::runtime::cudart
