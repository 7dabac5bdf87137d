#include "runtime/core/graphs/graph.hpp"

#include <algorithm>
#include <functional>
#include <queue>
#include <unordered_map>
#include <utility>

namespace wg::runtime {
namespace {

void require_can_shrink(const Graph& graph) {
  require(graph.captures == 0, "would take something out of a graph that is being captured",
          "Call cudaStreamEndCapture first.", Status::IllegalState);
  const auto is_memory = [](const std::shared_ptr<Node>& node) {
    return node->operation.type == NodeType::Allocate || node->operation.type == NodeType::Free;
  };
  require(std::ranges::none_of(graph.nodes, is_memory),
          "would take something out of a graph that allocates or frees memory", "Build a new graph without it.",
          Status::NotSupported);
}

/// `waiting` counts each node's dependencies that could not be put in order.
[[noreturn]] void refuse_cycle(const Graph& graph, const std::unordered_map<const Node*, std::size_t>& waiting) {
  const auto is_stuck = [&](const Node* node) { return waiting.at(node) != 0; };
  const Node* node = std::ranges::find_if(graph.nodes, is_stuck, &std::shared_ptr<Node>::get)->get();
  for (std::size_t step = 0; step < graph.nodes.size(); ++step)
    node = *std::ranges::find_if(node->dependencies, is_stuck);
  throw Failure{.message = "is given a graph whose edges form a cycle, through the node that was added",
                .advice = "A node cannot depend on one that comes after it. Check the order of `from` and `to`.",
                .earlier = node->operation.work.site};
}

}  // namespace

void Graph::require_own(std::vector<Node*> some) const {
  for (const Node* node : some) {
    if (node->graph == this) continue;
    throw Failure{.message = "is given a node of another graph, which was added",
                  .advice = "An edge joins two nodes of one graph.",
                  .earlier = node->operation.work.site};
  }
  std::ranges::sort(some);
  require(std::ranges::adjacent_find(some) == some.end(), "is given the same node twice");
}

Node& Graph::add(Operation operation, const std::vector<Node*>& dependencies) {
  require_own(dependencies);
  Node& node = *nodes.emplace_back(std::make_shared<Node>());
  node.operation = std::move(operation);
  node.graph = this;
  node.dependencies = dependencies;
  return node;
}

void Graph::remove(Node& node) {
  require_can_shrink(*this);
  for (const std::shared_ptr<Node>& other : nodes) std::erase(other->dependencies, &node);
  std::erase(nodes, node.shared_from_this());
}

void Graph::connect(Node& from, Node& to) const {
  require_own({&from, &to});
  require(std::ranges::count(to.dependencies, &from) == 0, "is given an edge that the graph has already");
  to.dependencies.push_back(&from);
}

void Graph::disconnect(Node& from, Node& to) const {
  require_can_shrink(*this);
  require_own({&from, &to});
  require(std::erase(to.dependencies, &from) != 0, "is given an edge that the graph does not have");
}

std::shared_ptr<Graph> Graph::copy() const {
  auto twin = std::make_shared<Graph>(Graph{.conditions = conditions, .resources = resources});
  std::unordered_map<const Node*, Node*> copies;
  for (const std::shared_ptr<Node>& node : nodes) {
    Node& made = *(copies[node.get()] = &twin->add(node->operation, {}));
    made.original = node;
    made.attributes = node->attributes;
    for (std::shared_ptr<Graph>& body : made.operation.bodies) {
      body = body->copy();
      body->is_embedded = true;
    }
  }
  for (const std::shared_ptr<Node>& node : nodes) {
    for (const Node* dependency : node->dependencies) copies[node.get()]->dependencies.push_back(copies[dependency]);
  }
  return twin;
}

Node* Graph::find_copy_of(const Node& original) const {
  Node* found = nullptr;
  for_nodes([&](Node& node) {
    if (node.original.lock().get() == &original) found = &node;
  });
  return found;
}

std::vector<Node*> Graph::dependents_of(const Node& node) const {
  std::vector<Node*> dependents;
  for (const std::shared_ptr<Node>& other : nodes) {
    if (std::ranges::count(other->dependencies, &node) != 0) dependents.push_back(other.get());
  }
  return dependents;
}

std::vector<Node*> Graph::in_order() const {
  std::unordered_map<const Node*, std::size_t> waiting;
  std::unordered_map<const Node*, std::vector<std::size_t>> dependents;
  std::priority_queue<std::size_t, std::vector<std::size_t>, std::greater<>> ready;
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    const std::vector<Node*>& dependencies = nodes[index]->dependencies;
    waiting[nodes[index].get()] = dependencies.size();
    for (const Node* dependency : dependencies) dependents[dependency].push_back(index);
    if (dependencies.empty()) ready.push(index);
  }
  std::vector<Node*> order;
  while (!ready.empty()) {
    order.push_back(nodes[ready.top()].get());
    ready.pop();
    for (const std::size_t index : dependents[order.back()]) {
      if (--waiting[nodes[index].get()] == 0) ready.push(index);
    }
  }
  if (order.size() < nodes.size()) refuse_cycle(*this, waiting);
  return order;
}

bool Graph::is_unique() const {
  bool found = false;
  for_nodes([&](const Node& node) { found |= node.operation.type >= NodeType::Allocate; });
  return found;
}

}  // namespace wg::runtime
