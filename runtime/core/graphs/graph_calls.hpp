#pragma once

#include <memory>
#include <optional>

#include "runtime/core/graphs/graph.hpp"
#include "runtime/core/runtime.hpp"

// What a program can do with graphs, beyond their nodes and edges.

namespace wg::runtime {

struct ExecutableGraph {
  std::shared_ptr<Graph> graph;  ///< Its own copy.
  std::uint64_t flags = 0;
  bool frees_on_launch = false;
  StreamClock last_launch;
};

/// A Resource, and the program's own references to it.
struct UserObject {
  std::weak_ptr<void> resource;
  Resource owned;
  std::uint64_t references = 0;

  void retain(std::uint64_t count);
  void release(std::uint64_t count);
  /// That many of the program's references become the graph's.
  void move_to(Graph& graph, std::uint64_t count);
  void release_from(Graph& graph, std::uint64_t count) const;
};

void* handle_of(Runtime& runtime, Node& node);
void* handle_of(Runtime& runtime, const std::shared_ptr<Graph>& graph);
void destroy_node(Runtime& runtime, Node& node);
void destroy_graph(Runtime& runtime, const void* handle);
std::shared_ptr<Graph> clone_graph(const Graph& graph);

Operation empty_operation(Runtime& runtime);
/// It runs a copy of the graph, unless the graph is `moved` into it.
Operation child_operation(Runtime& runtime, const std::shared_ptr<Graph>& child, bool moved);
/// Its `count` bodies are empty.
Operation conditional_operation(Runtime& runtime, Address condition, Choice::Kind kind, unsigned count);
Address create_condition(Runtime& runtime, Graph& graph, std::optional<std::uint32_t> at_launch);

/// Fails unless the node is of that type.
Node& require_type(Node& node, NodeType type);
void set_operation(Runtime& runtime, Node& node, Operation operation);

std::shared_ptr<ExecutableGraph> instantiate(Runtime& runtime, Graph& graph);
/// What was made of that node of the original graph.
Node& node_in(const ExecutableGraph& executable, const Node& original);

/// Why one graph cannot take over the parameters of another.
struct Mismatch {
  bool is_of_type = false;  ///< Otherwise it is of the topology.
  Node* node = nullptr;
  Node* dependency = nullptr;

  [[noreturn]] void refuse() const;
};
/// Changes nothing if there is a mismatch. Its nodes are those of `with`.
std::optional<Mismatch> update_graph(Graph& graph, const Graph& with);

/// Nodes that no edge orders go to branches of the stream, so that they are checked as streams are.
void launch_graph(Runtime& runtime, ExecutableGraph& executable, Stream& stream);

}  // namespace wg::runtime
