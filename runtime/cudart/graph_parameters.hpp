#pragma once

#include <span>
#include <vector>

#include "runtime/core/graphs/graph_calls.hpp"
#include "runtime/cudart/calls.hpp"

// Between the runtime API's descriptions of nodes and the core's.

namespace wg::runtime::cudart {

/// Checks the description. That of an allocation or a condition gets its results. `node` is the one that it replaces.
Operation operation_from(Runtime& runtime, cudaGraphNodeParams& what, const Node* node = nullptr);
/// Of a node of that type. Its pointers stay good until the node changes.
cudaGraphNodeParams parameters_of(Runtime& runtime, Node& node, NodeType type);
/// Null unless the program has set it.
const cudaLaunchAttributeValue* attribute_of(const Node& node, cudaLaunchAttributeID id);

std::vector<Node*> nodes_at(Runtime& runtime, const cudaGraphNode_t* handles, std::size_t count);

inline cudaGraphNode_t node_handle(Runtime& runtime, Node* node) {
  return node != nullptr ? static_cast<cudaGraphNode_t>(handle_of(runtime, *node)) : nullptr;
}

inline cudaGraph_t graph_handle(Runtime& runtime, const std::shared_ptr<Graph>& graph) {
  return static_cast<cudaGraph_t>(handle_of(runtime, graph));
}

}  // namespace wg::runtime::cudart
