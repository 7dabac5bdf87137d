#pragma once

#include <any>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "runtime/core/ordering/streams.hpp"

namespace wg::runtime {

/// Numbered as in both of CUDA's APIs.
enum class NodeType : std::uint8_t {
  Kernel,
  Copy,
  Fill,
  Host,
  Child,
  Empty,
  WaitForEvent,
  RecordEvent,
  Allocate = 10,
  Free,
  Conditional = 13,
};

/// A number in device memory that kernels set and a conditional node reads. Its handle is its address.
struct Condition {
  Address address = 0;
  std::optional<std::uint32_t> at_launch;
  bool has_node = false;
};

/// The parameters of a conditional node.
struct Choice {
  enum class Kind : std::uint8_t { If, While, Switch };
  Kind kind = Kind::If;
  std::shared_ptr<Condition> condition;
  std::shared_ptr<std::vector<void*>> body_handles;  ///< The program reads them here.
};

struct Graph;

/// What a node does.
struct Operation {
  NodeType type = NodeType::Empty;
  Work work;
  int device = 0;
  bool was_captured = false;
  std::vector<std::shared_ptr<Graph>> bodies;  ///< A child graph, or those that a conditional node chooses from.
};

struct Node : std::enable_shared_from_this<Node> {
  Operation operation;
  Graph* graph = nullptr;
  std::vector<Node*> dependencies;
  std::weak_ptr<const Node> original;  ///< In a clone or an executable graph.
  std::map<int, std::any> attributes;  ///< Of a kernel, as the program set them.
  bool is_enabled = true;
  void* handle = nullptr;  ///< Once the program has asked for it.
};

/// Something of the program's that is destroyed with its last owner.
using Resource = std::shared_ptr<void>;

/// Nodes and the edges between them. What cannot be done throws Failure.
struct Graph {
  /// In the order in which they were added.
  std::vector<std::shared_ptr<Node>> nodes;
  std::vector<std::shared_ptr<Condition>> conditions;
  std::map<Resource, std::uint64_t, std::owner_less<>> resources;  ///< With the count of references.
  std::weak_ptr<const void> instance;                              ///< The latest executable graph that was made of it.
  bool is_embedded = false;                                        ///< A node owns it.
  unsigned captures = 0;                                           ///< That are adding to it now.
  void* handle = nullptr;

  Node& add(Operation operation, const std::vector<Node*>& dependencies);
  void remove(Node& node);
  void connect(Node& from, Node& to) const;
  void disconnect(Node& from, Node& to) const;
  /// Fails unless each is its own, and none comes twice.
  void require_own(std::vector<Node*> some) const;

  /// With copies of the graphs inside it.
  std::shared_ptr<Graph> copy() const;
  /// In a copy, what was made of that node. It may be in a graph inside. Null if there is none.
  Node* find_copy_of(const Node& original) const;
  std::vector<Node*> dependents_of(const Node& node) const;
  /// Each after its dependencies, and otherwise as they were added. Fails if the edges form a cycle.
  std::vector<Node*> in_order() const;
  /// Whether it has nodes of memory or conditions. Such a graph can be neither copied nor made smaller.
  bool is_unique() const;

  /// Also those of the graphs inside it.
  template <class Visit>
  void for_nodes(const Visit& visit) const {
    for (const std::shared_ptr<Node>& node : nodes) {
      visit(*node);
      for (const std::shared_ptr<Graph>& body : node->operation.bodies) body->for_nodes(visit);
    }
  }
};

/// In the language of Graphviz.
std::string dot_text(const Graph& graph);

}  // namespace wg::runtime
