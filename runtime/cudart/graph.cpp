// Graphs as wholes: their edges, their executable copies, and the objects that they own.

#include "runtime/core/graphs/graph_memory.hpp"
#include "runtime/cudart/graph_parameters.hpp"

namespace wg::runtime::cudart {
namespace {

cudaError_t change_edges(const char* name, cudaGraph_t handle, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                         std::size_t count, void (Graph::*change)(Node&, Node&) const) {
  return call(name, [&](Runtime& runtime) {
    const Graph& graph = *runtime.graphs.at(handle);
    const std::vector<Node*> starts = nodes_at(runtime, from, count);
    const std::vector<Node*> ends = nodes_at(runtime, to, count);
    for (std::size_t index = 0; index < count; ++index) (graph.*change)(*starts[index], *ends[index]);
  });
}

void instantiate_into(Runtime& runtime, cudaGraphExec_t* result, cudaGraph_t graph, std::uint64_t flags) {
  require_flags(flags, cudaGraphInstantiateFlagAutoFreeOnLaunch | cudaGraphInstantiateFlagUpload |
                           cudaGraphInstantiateFlagDeviceLaunch | cudaGraphInstantiateFlagUseNodePriority);
  cudaGraphExec_t& made = out(result);
  const std::shared_ptr<ExecutableGraph> executable = instantiate(runtime, *runtime.graphs.at(graph));
  executable->flags = flags & ~std::uint64_t{cudaGraphInstantiateFlagUpload};
  executable->frees_on_launch = (flags & cudaGraphInstantiateFlagAutoFreeOnLaunch) != 0;
  made = static_cast<cudaGraphExec_t>(runtime.executable_graphs.add(executable));
}

}  // namespace

extern "C" {

cudaError_t cudaGraphCreate(cudaGraph_t* result, unsigned flags) {
  return call(__func__, [&](Runtime& runtime) {
    require_flags(flags, 0);
    out(result) = graph_handle(runtime, std::make_shared<Graph>());
  });
}

cudaError_t cudaGraphClone(cudaGraph_t* result, cudaGraph_t graph) {
  return call(__func__,
              [&](Runtime& runtime) { out(result) = graph_handle(runtime, clone_graph(*runtime.graphs.at(graph))); });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return call(__func__, [&](Runtime& runtime) { destroy_graph(runtime, graph); });
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  return call(__func__, [&](Runtime& runtime) { destroy_node(runtime, *runtime.nodes.at(node)); });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                     const cudaGraphEdgeData* /*edges*/, size_t count) {
  return change_edges(__func__, graph, from, to, count, &Graph::connect);
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                        const cudaGraphEdgeData* /*edges*/, size_t count) {
  return change_edges(__func__, graph, from, to, count, &Graph::disconnect);
}

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle* result, cudaGraph_t graph, unsigned value,
                                             unsigned flags) {
  return call(__func__, [&](Runtime& runtime) {
    require_flags(flags, cudaGraphCondAssignDefault);
    out(result) =
        create_condition(runtime, *runtime.graphs.at(graph), flags != 0 ? std::optional(value) : std::nullopt);
  });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* result, cudaGraph_t graph, unsigned long long flags) {
  return call(__func__, [&](Runtime& runtime) { instantiate_into(runtime, result, graph, flags); });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* result, cudaGraph_t graph, unsigned long long flags) {
  return call(__func__, [&](Runtime& runtime) { instantiate_into(runtime, result, graph, flags); });
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t* result, cudaGraph_t graph,
                                           cudaGraphInstantiateParams* how) {
  return call(__func__, [&](Runtime& runtime) {
    out(how).errNode_out = nullptr;
    how->result_out = cudaGraphInstantiateError;
    instantiate_into(runtime, result, graph, how->flags);
    how->result_out = cudaGraphInstantiateSuccess;
  });
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t graph, unsigned long long* result) {
  return call(__func__, [&](Runtime& runtime) { out(result) = runtime.executable_graphs.at(graph)->flags; });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t with, cudaGraphExecUpdateResultInfo* result) {
  return call(__func__, [&](Runtime& runtime) {
    out(result) = {cudaGraphExecUpdateError};
    const auto mismatch = update_graph(*runtime.executable_graphs.at(executable)->graph, *runtime.graphs.at(with));
    *result = {cudaGraphExecUpdateSuccess};
    if (!mismatch) return;
    *result = {mismatch->is_of_type ? cudaGraphExecUpdateErrorNodeTypeChanged : cudaGraphExecUpdateErrorTopologyChanged,
               node_handle(runtime, mismatch->node), node_handle(runtime, mismatch->dependency)};
    mismatch->refuse();
  });
}

/// It only makes the first launch faster.
cudaError_t cudaGraphUpload(cudaGraphExec_t graph, cudaStream_t stream) {
  return call(__func__, [&](Runtime& runtime) {
    runtime.executable_graphs.at(graph);
    runtime.stream(stream);
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graph, cudaStream_t stream) {
  return call(__func__, [&](Runtime& runtime) {
    launch_graph(runtime, *runtime.executable_graphs.at(graph), runtime.stream(stream));
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graph) {
  return call(__func__, [&](Runtime& runtime) {
    runtime.executable_graphs.remove(graph, runtime.call_site());
    release_graph_memory(runtime);
  });
}

cudaError_t cudaUserObjectCreate(cudaUserObject_t* result, void* data, cudaHostFn_t destroy, unsigned count,
                                 unsigned flags) {
  return call(__func__, [&](Runtime& runtime) {
    cudaUserObject_t& made = out(result);
    require(flags == cudaUserObjectNoDestructorSync, "is not given its flag", "Pass cudaUserObjectNoDestructorSync.");
    require(destroy != nullptr && count != 0, "needs a destructor and at least one reference");
    const Resource resource(data, destroy);
    made = static_cast<cudaUserObject_t>(
        runtime.user_objects.add(std::make_shared<UserObject>(resource, resource, count)));
  });
}

cudaError_t cudaUserObjectRetain(cudaUserObject_t object, unsigned count) {
  return call(__func__, [&](Runtime& runtime) { runtime.user_objects.at(object)->retain(count); });
}

cudaError_t cudaUserObjectRelease(cudaUserObject_t object, unsigned count) {
  return call(__func__, [&](Runtime& runtime) { runtime.user_objects.at(object)->release(count); });
}

cudaError_t cudaGraphRetainUserObject(cudaGraph_t handle, cudaUserObject_t object, unsigned count, unsigned flags) {
  return call(__func__, [&](Runtime& runtime) {
    require_flags(flags, cudaGraphUserObjectMove);
    Graph& graph = *runtime.graphs.at(handle);
    UserObject& given = *runtime.user_objects.at(object);
    if (flags == 0) given.retain(count);
    given.move_to(graph, count);
  });
}

cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count) {
  return call(__func__, [&](Runtime& runtime) {
    runtime.user_objects.at(object)->release_from(*runtime.graphs.at(graph), count);
  });
}

}  // extern "C"

}  // namespace wg::runtime::cudart
