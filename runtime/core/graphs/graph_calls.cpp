#include "runtime/core/graphs/graph_calls.hpp"

#include <algorithm>
#include <any>
#include <unordered_map>
#include <utility>

#include "runtime/core/graphs/capture.hpp"
#include "runtime/core/graphs/graph_memory.hpp"

namespace wg::runtime {
namespace {

void remove_handles(Runtime& runtime, Graph& graph);

void remove_handles_of_bodies(Runtime& runtime, const Node& node) {
  for (const std::shared_ptr<Graph>& body : node.operation.bodies) remove_handles(runtime, *body);
}

void remove_handles(Runtime& runtime, Node& node) {
  if (node.handle != nullptr) runtime.nodes.remove(node.handle, runtime.call_site());
  remove_handles_of_bodies(runtime, node);
}

void remove_handles(Runtime& runtime, Graph& graph) {
  for (const std::shared_ptr<Node>& node : graph.nodes) remove_handles(runtime, *node);
  if (graph.handle != nullptr) runtime.graphs.remove(graph.handle, runtime.call_site());
}

void require_can_copy(const Graph& graph) {
  require(!graph.is_unique(), "would copy a graph with nodes that allocate, free or have a condition",
          "Such a graph can exist only once: build a second one with the same calls.", Status::NotSupported);
}

void require_runnable(const Graph& graph) {
  graph.in_order();
  require(std::ranges::all_of(graph.conditions, &Condition::has_node),
          "is given a graph with a conditional handle that no node has", "Add its conditional node first.");
  for (const std::shared_ptr<Node>& node : graph.nodes) {
    for (const std::shared_ptr<Graph>& body : node->operation.bodies) require_runnable(*body);
  }
}

/// Nodes are paired in the order in which they were added.
std::optional<Mismatch> mismatch_of(const Graph& graph, const Graph& with) {
  if (graph.nodes.size() != with.nodes.size()) return Mismatch{};
  std::unordered_map<const Node*, const Node*> partners;
  for (std::size_t index = 0; index < graph.nodes.size(); ++index)
    partners[with.nodes[index].get()] = graph.nodes[index].get();
  for (const std::shared_ptr<Node>& node : with.nodes) {
    const Node& partner = *partners[node.get()];
    const Operation& operation = node->operation;
    if (partner.dependencies.size() != node->dependencies.size()) return Mismatch{.node = node.get()};
    for (std::size_t edge = 0; edge < partner.dependencies.size(); ++edge) {
      if (partners[node->dependencies[edge]] != partner.dependencies[edge])
        return Mismatch{.node = node.get(), .dependency = node->dependencies[edge]};
    }
    if (partner.operation.type != operation.type) return Mismatch{.is_of_type = true, .node = node.get()};
    if (partner.operation.bodies.size() != operation.bodies.size()) return Mismatch{.node = node.get()};
    for (std::size_t body = 0; body < operation.bodies.size(); ++body) {
      if (auto inside = mismatch_of(*partner.operation.bodies[body], *operation.bodies[body])) return inside;
    }
  }
  return std::nullopt;
}

void take_parameters(Graph& graph, const Graph& from) {
  graph.conditions = from.conditions;
  graph.resources = from.resources;
  for (std::size_t index = 0; index < graph.nodes.size(); ++index) {
    Operation& own = graph.nodes[index]->operation;
    const Operation& given = from.nodes[index]->operation;
    own.work = given.work;
    for (std::size_t body = 0; body < own.bodies.size(); ++body)
      take_parameters(*own.bodies[body], *given.bodies[body]);
  }
}

}  // namespace

void UserObject::retain(std::uint64_t count) {
  require(count != 0, "is given a count of 0");
  owned = resource.lock();
  require(!resource.expired(), "is given an object that was destroyed with its last reference");
  references += count;
}

void UserObject::release(std::uint64_t count) {
  require(count != 0 && count <= references, "would give up references that the program does not have");
  references -= count;
  if (references == 0) owned.reset();
}

void UserObject::move_to(Graph& graph, std::uint64_t count) {
  const Resource kept = owned;
  release(count);
  graph.resources[kept] += count;
}

void UserObject::release_from(Graph& graph, std::uint64_t count) const {
  const auto held = graph.resources.find(resource.lock());
  require(held != graph.resources.end() && count != 0 && count <= held->second,
          "would give up references that the graph does not have");
  held->second -= count;
  if (held->second == 0) graph.resources.erase(held);
}

void* handle_of(Runtime& runtime, Node& node) {
  if (node.handle == nullptr) node.handle = runtime.nodes.add(node.shared_from_this());
  return node.handle;
}

void* handle_of(Runtime& runtime, const std::shared_ptr<Graph>& graph) {
  if (graph->handle == nullptr) graph->handle = runtime.graphs.add(graph);
  return graph->handle;
}

void destroy_node(Runtime& runtime, Node& node) {
  const std::shared_ptr<Node> kept = node.shared_from_this();
  node.graph->remove(node);
  remove_handles(runtime, node);
}

void destroy_graph(Runtime& runtime, const void* handle) {
  Graph& graph = *runtime.graphs.at(handle);
  require(!graph.is_embedded, "is given a graph that belongs to a node", "It is destroyed with that node's graph.");
  require(graph.captures == 0, "is given a graph that is being captured", "Call cudaStreamEndCapture first.",
          Status::IllegalState);
  remove_handles(runtime, graph);
  release_graph_memory(runtime);
}

std::shared_ptr<Graph> clone_graph(const Graph& graph) {
  require_can_copy(graph);
  return graph.copy();
}

Operation empty_operation(Runtime& runtime) { return {.work = {.site = runtime.call_site()}}; }

Operation child_operation(Runtime& runtime, const std::shared_ptr<Graph>& child, bool moved) {
  require(!moved || !child->is_embedded, "is given a graph that already belongs to a node");
  Operation operation = empty_operation(runtime);
  operation.type = NodeType::Child;
  operation.bodies = {moved ? child : clone_graph(*child)};
  operation.bodies[0]->is_embedded = true;
  return operation;
}

Address create_condition(Runtime& runtime, Graph& graph, std::optional<std::uint32_t> at_launch) {
  const Address address = runtime.executor().allocate(sizeof(std::uint32_t), AllocationKind::Device, "the condition");
  runtime.executor().fill(address, {}, sizeof(std::uint32_t));
  runtime.conditions[address] = graph.conditions.emplace_back(std::make_shared<Condition>(address, at_launch));
  return address;
}

Operation conditional_operation(Runtime& runtime, Address condition, Choice::Kind kind, unsigned count) {
  const Choice choice{kind, runtime.conditions[condition].lock(), std::make_shared<std::vector<void*>>()};
  require(choice.condition != nullptr, "is given a conditional handle that was never created",
          "Create it first, with cudaGraphConditionalHandleCreate.");
  require(!choice.condition->has_node, "is given a conditional handle that another node has",
          "Create a handle for each conditional node.");
  require(count != 0 && count <= (kind == Choice::Kind::While ? 1
                                  : kind == Choice::Kind::If  ? 2
                                                              : count),
          "is given a number of bodies that does not suit the node",
          "Set `size` to 1. An `if` may also have 2, and a `switch` any number.");
  choice.condition->has_node = true;
  Operation operation = empty_operation(runtime);
  operation.type = NodeType::Conditional;
  operation.work.parameters = choice;
  while (operation.bodies.size() < count) {
    operation.bodies.push_back(std::make_shared<Graph>(Graph{.is_embedded = true}));
    choice.body_handles->push_back(handle_of(runtime, operation.bodies.back()));
  }
  return operation;
}

Node& require_type(Node& node, NodeType type) {
  if (node.operation.type == type) return node;
  throw Failure{.message = "is given a node of another type, which was added",
                .advice = "cudaGraphNodeGetType tells a node's type.",
                .earlier = node.operation.work.site};
}

void set_operation(Runtime& runtime, Node& node, Operation operation) {
  remove_handles_of_bodies(runtime, require_type(node, operation.type));
  node.operation = std::move(operation);
}

std::shared_ptr<ExecutableGraph> instantiate(Runtime& runtime, Graph& graph) {
  forbid_during_capture(runtime, "Call cudaStreamEndCapture first.");
  require_runnable(graph);
  if (!graph.instance.expired() && graph.is_unique()) {
    throw Failure{"would make a second executable graph of one with nodes that allocate, free or have a condition",
                  "Destroy the first with cudaGraphExecDestroy.", Status::NotSupported};
  }
  auto executable = std::make_shared<ExecutableGraph>(graph.copy());
  graph.instance = executable;
  return executable;
}

Node& node_in(const ExecutableGraph& executable, const Node& original) {
  if (Node* found = executable.graph->find_copy_of(original)) return *found;
  throw Failure{.message = "is given a node that was not in the graph when that was instantiated. It was added",
                .advice = "Pass a node of the graph that went to cudaGraphInstantiate.",
                .earlier = original.operation.work.site};
}

void Mismatch::refuse() const {
  decline(
      Status::GraphUpdateFailure,
      is_of_type ? "is given a graph in which a node has another type" : "is given a graph with other nodes or edges",
      "Only parameters can change. Instantiate the new graph instead.");
}

std::optional<Mismatch> update_graph(Graph& graph, const Graph& with) {
  const std::optional<Mismatch> mismatch = mismatch_of(graph, with);
  if (!mismatch) take_parameters(graph, with);
  return mismatch;
}

}  // namespace wg::runtime
