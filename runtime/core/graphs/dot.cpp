#include <fmt/format.h>

#include <map>
#include <string>

#include "runtime/core/graphs/graph.hpp"

namespace wg::runtime {
namespace {

std::string label_of(const Operation& operation) {
  static const std::map<NodeType, const char*> kTypes{{NodeType::Copy, "copy"},
                                                      {NodeType::Fill, "fill"},
                                                      {NodeType::Host, "host function"},
                                                      {NodeType::Child, "child graph"},
                                                      {NodeType::Empty, "empty"},
                                                      {NodeType::WaitForEvent, "wait for an event"},
                                                      {NodeType::RecordEvent, "record an event"},
                                                      {NodeType::Allocate, "allocate"},
                                                      {NodeType::Free, "free"},
                                                      {NodeType::Conditional, "condition"}};
  const HostEvent& event = operation.work.event;
  if (operation.type == NodeType::Kernel) return event.name;
  const char* const type = kTypes.at(operation.type);
  return event.writes.empty() ? type : fmt::format("{} {} bytes", type, event.writes[0].size);
}

/// A name is `prefix` and the node's number.
void write_nodes(const Graph& graph, const std::string& prefix, std::string& text) {
  std::map<const Node*, std::string> names;
  for (const std::shared_ptr<Node>& node : graph.nodes) {
    const std::string name = fmt::format("{}_{}", prefix, names.size());
    names[node.get()] = name;
    text += fmt::format("  {} [label={:?}];\n", name, label_of(node->operation));
    for (std::size_t index = 0; index < node->operation.bodies.size(); ++index) {
      text += fmt::format("  subgraph cluster_{0}_{1} {{\n  label=\"body {1} of {0}\";\n", name, index);
      write_nodes(*node->operation.bodies[index], fmt::format("{}_{}", name, index), text);
      text += "  }\n";
    }
  }
  for (const std::shared_ptr<Node>& node : graph.nodes) {
    for (const Node* dependency : node->dependencies)
      text += fmt::format("  {} -> {};\n", names[dependency], names[node.get()]);
  }
}

}  // namespace

std::string dot_text(const Graph& graph) {
  std::string text = "digraph dot {\n  node [shape=box, xlabel=\"\\N\"];\n";
  write_nodes(graph, "node", text);
  return text + "}\n";
}

}  // namespace wg::runtime
