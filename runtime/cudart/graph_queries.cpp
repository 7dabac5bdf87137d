// What a program can ask of a graph, and its kernels' attributes.

#include <algorithm>
#include <any>
#include <bit>

#include "engine/base/error.hpp"
#include "engine/base/files.hpp"
#include "engine/base/paths.hpp"
#include "runtime/core/launch/launches.hpp"
#include "runtime/cudart/graph_parameters.hpp"

namespace wg::runtime::cudart {
namespace {

/// With no list it only counts. Otherwise `count` has the list's length, and gets how much of it is used.
void list_nodes(Runtime& runtime, const std::vector<Node*>& nodes, cudaGraphNode_t* list, cudaGraphEdgeData* edges,
                std::size_t& count) {
  require(list != nullptr || edges == nullptr, "is given a list for the edges' data, but none for the nodes");
  for (std::size_t index = 0; list != nullptr && index < count; ++index) {
    list[index] = node_handle(runtime, index < nodes.size() ? nodes[index] : nullptr);
    if (edges != nullptr) edges[index] = {};
  }
  count = list != nullptr ? std::min(count, nodes.size()) : nodes.size();
}

cudaError_t get_nodes(const char* name, cudaGraph_t graph, bool only_roots, cudaGraphNode_t* list, std::size_t* count) {
  return call(name, [&](Runtime& runtime) {
    std::vector<Node*> nodes;
    for (const std::shared_ptr<Node>& node : runtime.graphs.at(graph)->nodes) {
      if (!only_roots || node->dependencies.empty()) nodes.push_back(node.get());
    }
    list_nodes(runtime, nodes, list, nullptr, out(count));
  });
}

template <class Result, class Part>
cudaError_t get_parameters(const char* name, cudaGraphNode_t node, NodeType type, Result* result, const Part& part) {
  return call(name, [&](Runtime& runtime) {
    out(result) = std::bit_cast<Result>(part(parameters_of(runtime, *runtime.nodes.at(node), type)));
  });
}

Node& kernel_node_at(Runtime& runtime, cudaGraphNode_t handle) {
  return require_type(*runtime.nodes.at(handle), NodeType::Kernel);
}

void set_attributes(Runtime& runtime, Node& node, std::map<int, std::any> attributes) {
  Node changed = node;
  changed.attributes = std::move(attributes);
  if (node.operation.work.event.kind == HostEvent::Kind::Launch) {
    cudaGraphNodeParams what = parameters_of(runtime, node, NodeType::Kernel);
    set_operation(runtime, node, operation_from(runtime, what, &changed));
  }
  node.attributes = std::move(changed.attributes);
}

Node& node_to_enable(Runtime& runtime, cudaGraphExec_t graph, cudaGraphNode_t handle) {
  Node& node = node_in(*runtime.executable_graphs.at(graph), *runtime.nodes.at(handle));
  require(node.operation.type <= NodeType::Fill, "is given a node that is no kernel, copy or fill");
  return node;
}

}  // namespace

extern "C" {

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* list, size_t* count) {
  return get_nodes(__func__, graph, false, list, count);
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* list, size_t* count) {
  return get_nodes(__func__, graph, true, list, count);
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to, cudaGraphEdgeData* edges,
                              size_t* count) {
  return call(__func__, [&](Runtime& runtime) {
    require((from == nullptr) == (to == nullptr), "is given a list for only one end of the edges");
    std::vector<Node*> starts;
    std::vector<Node*> ends;
    for (const std::shared_ptr<Node>& node : runtime.graphs.at(graph)->nodes) {
      starts.insert(starts.end(), node->dependencies.begin(), node->dependencies.end());
      ends.resize(starts.size(), node.get());
    }
    std::size_t room = out(count);
    list_nodes(runtime, starts, from, edges, room);
    list_nodes(runtime, ends, to, nullptr, *count);
  });
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* list, cudaGraphEdgeData* edges,
                                         size_t* count) {
  return call(__func__, [&](Runtime& runtime) {
    list_nodes(runtime, runtime.nodes.at(node)->dependencies, list, edges, out(count));
  });
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t handle, cudaGraphNode_t* list, cudaGraphEdgeData* edges,
                                           size_t* count) {
  return call(__func__, [&](Runtime& runtime) {
    const Node& node = *runtime.nodes.at(handle);
    list_nodes(runtime, node.graph->dependents_of(node), list, edges, out(count));
  });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* result) {
  return call(__func__, [&](Runtime& runtime) {
    out(result) = static_cast<cudaGraphNodeType>(runtime.nodes.at(node)->operation.type);
  });
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* result, cudaGraphNode_t original, cudaGraph_t clone) {
  return call(__func__, [&](Runtime& runtime) {
    const Graph& graph = *runtime.graphs.at(clone);
    Node* found = graph.find_copy_of(*runtime.nodes.at(original));
    if (found == nullptr || found->graph != &graph) decline(Status::InvalidValue, "finds no copy of that node");
    out(result) = node_handle(runtime, found);
  });
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* result) {
  return get_parameters(__func__, node, NodeType::Kernel, result, [](const auto& it) { return it.kernel; });
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms* result) {
  return get_parameters(__func__, node, NodeType::Copy, result, [](const auto& it) { return it.memcpy.copyParams; });
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* result) {
  return get_parameters(__func__, node, NodeType::Fill, result, [](const auto& it) { return it.memset; });
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams* result) {
  return get_parameters(__func__, node, NodeType::Host, result, [](const auto& it) { return it.host; });
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* result) {
  return call(__func__, [&](Runtime& runtime) {
    out(result) = parameters_of(runtime, *runtime.nodes.at(node), NodeType::Child).graph.graph;
  });
}

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* result) {
  return get_parameters(__func__, node, NodeType::RecordEvent, result, [](const auto& it) { return it.eventRecord; });
}

cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* result) {
  return get_parameters(__func__, node, NodeType::WaitForEvent, result, [](const auto& it) { return it.eventWait; });
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node, cudaMemAllocNodeParams* result) {
  return get_parameters(__func__, node, NodeType::Allocate, result, [](const auto& it) { return it.alloc; });
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void* result) {
  return get_parameters(__func__, node, NodeType::Free, static_cast<void**>(result),
                        [](const auto& it) { return it.free; });
}

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t handle, cudaLaunchAttributeID id,
                                            cudaLaunchAttributeValue* result) {
  return call(__func__, [&](Runtime& runtime) {
    const Node& node = kernel_node_at(runtime, handle);
    const cudaLaunchAttributeValue* set = attribute_of(node, id);
    out(result) = set != nullptr ? *set : cudaLaunchAttributeValue{};
    const auto* kept = std::any_cast<std::shared_ptr<KeptLaunch>>(&node.operation.work.parameters);
    if (kept != nullptr && id == cudaLaunchAttributeCooperative)
      result->cooperative = (*kept)->call.cooperative ? 1 : 0;
  });
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t handle, cudaLaunchAttributeID id,
                                            const cudaLaunchAttributeValue* value) {
  return call(__func__, [&](Runtime& runtime) {
    Node& node = kernel_node_at(runtime, handle);
    std::map<int, std::any> attributes = node.attributes;
    attributes[id] = in(value);
    set_attributes(runtime, node, std::move(attributes));
  });
}

cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t to, cudaGraphNode_t from) {
  return call(__func__, [&](Runtime& runtime) {
    set_attributes(runtime, kernel_node_at(runtime, to), kernel_node_at(runtime, from).attributes);
  });
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t graph, cudaGraphNode_t node, unsigned* result) {
  return call(__func__,
              [&](Runtime& runtime) { out(result) = node_to_enable(runtime, graph, node).is_enabled ? 1 : 0; });
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t graph, cudaGraphNode_t node, unsigned enabled) {
  return call(__func__, [&](Runtime& runtime) { node_to_enable(runtime, graph, node).is_enabled = enabled != 0; });
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned /*flags*/) {
  return call(__func__, [&](Runtime& runtime) {
    require(path != nullptr, "is given a null pointer for the file's name");
    const std::string text = dot_text(*runtime.graphs.at(graph));
    try {
      write_file(to_path(path), text);
    } catch (const Error& error) {
      throw Failure{fmt::format("writes no file: {}", error.what()), "", status_of(cudaErrorOperatingSystem)};
    }
  });
}

}  // extern "C"

}  // namespace wg::runtime::cudart
