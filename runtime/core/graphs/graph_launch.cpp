#include <algorithm>
#include <any>
#include <span>
#include <unordered_map>
#include <utility>

#include "engine/base/number_text.hpp"
#include "runtime/core/graphs/capture.hpp"
#include "runtime/core/graphs/graph_calls.hpp"
#include "runtime/core/graphs/graph_memory.hpp"
#include "runtime/core/ordering/stream_calls.hpp"
#include "runtime/core/report/verdict.hpp"

namespace wg::runtime {
namespace {

/// Of a `while` node in one launch.
constexpr std::uint32_t kMaxTurns = 100'000;

/// What is over at some place in a graph.
struct Reached {
  StreamClock clock;
  std::vector<std::uint32_t> events;  ///< Of the nodes just before.

  void join(const Reached& other) {
    clock.join(other.clock);
    for (const std::uint32_t event : other.events) {
      if (std::ranges::count(events, event) == 0) events.push_back(event);
    }
  }
};

/// Puts the nodes of one launch in the queues.
class GraphLaunch {
 public:
  GraphLaunch(Runtime& runtime, Stream& stream)
      : runtime_(runtime), stream_(stream), event_(runtime.journal.next_event()), number_(++runtime.graph_launches) {}

  /// Returns the place after all its nodes.
  Reached add(const Graph& graph, const Reached& start) {
    for (const auto& [resource, count] : graph.resources) resources_.push_back(resource);
    std::unordered_map<const Node*, Reached> after;
    for (const Node* node : graph.in_order()) {
      Reached before = node->dependencies.empty() ? start : Reached{};
      for (const Node* dependency : node->dependencies) before.join(after[dependency]);
      after[node] = node->is_enabled ? add(node->operation, std::move(before)) : std::move(before);
    }
    for (const std::shared_ptr<Node>& node : graph.nodes) {
      for (const Node* dependency : node->dependencies) after.erase(dependency);
    }
    Reached end = graph.nodes.empty() ? start : Reached{};
    for (const std::shared_ptr<Node>& node : graph.nodes) {
      if (after.contains(node.get())) end.join(after[node.get()]);
    }
    return end;
  }

  void reset_conditions(const Graph& graph, const StreamClock& start) {
    for (const std::shared_ptr<Condition>& condition : graph.conditions) {
      if (!condition->at_launch) continue;
      runtime_.streams.run_up_to(start);
      runtime_.executor().write(condition->address, std::as_bytes(std::span(&*condition->at_launch, 1)));
    }
    for (const std::shared_ptr<Node>& node : graph.nodes) {
      for (const std::shared_ptr<Graph>& body : node->operation.bodies) reset_conditions(*body, start);
    }
  }

 private:
  Reached add(const Operation& operation, Reached before) {
    if (operation.type == NodeType::Empty) return before;
    if (operation.type == NodeType::Child) return add(*operation.bodies[0], before);
    if (operation.type == NodeType::Conditional) return add_chosen(operation, std::move(before));
    if (operation.type == NodeType::WaitForEvent) {
      const Event& event = *std::any_cast<const EventUse&>(operation.work.parameters).event;
      if (event.recorded) before.clock.join(event.recorded->clock);
    }
    Work work = operation.work;
    work.event.graph = event_;
    work.event.dependencies = before.events;
    work.graph_launch = number_;
    work.was_captured = operation.was_captured;
    work.resources = resources_;
    const auto event = static_cast<std::uint32_t>(runtime_.journal.next_event());
    Stream& branch = branch_after(before.clock, operation.device);
    branch.clock.join(before.clock);
    runtime_.streams.enqueue(branch, std::move(work));
    used_[branch.id] = branch.enqueued;
    return {branch.clock, {event}};
  }

  /// The choice depends on the work before it, which therefore runs now.
  Reached add_chosen(const Operation& operation, Reached reached) {
    const auto& choice = std::any_cast<const Choice&>(operation.work.parameters);
    for (std::uint32_t turn = 0; turn < kMaxTurns; ++turn) {
      runtime_.streams.run_up_to(reached.clock);
      if (runtime_.sticky_error != Status::Success) return reached;
      std::uint32_t value = 0;
      runtime_.executor().read(choice.condition->address, std::as_writable_bytes(std::span(&value, 1)));
      const std::size_t body = choice.kind == Choice::Kind::Switch ? value : value != 0 ? 0 : 1;
      if (body >= operation.bodies.size()) return reached;
      reached = add(*operation.bodies[body], reached);
      if (choice.kind != Choice::Kind::While) return reached;
    }
    runtime_.report(operation.work.site, FindingKind::Hang,
                    fmt::format("the condition of this `while` node is still true after {} turns", kMaxTurns),
                    "A kernel in its body must call cudaGraphSetConditional with 0 at some time.");
    stop_program(runtime_, kExitFindings);
  }

  /// One whose work so far is all over by then, so that it adds no order that the edges lack.
  Stream& branch_after(const StreamClock& clock, int device) {
    const auto suits = [&](const Stream& stream) {
      return stream.device == device && (!used_.contains(stream.id) || used_[stream.id] <= clock.count(stream.id));
    };
    if (suits(stream_)) return stream_;
    for (const std::shared_ptr<Stream>& branch : stream_.branches) {
      if (suits(*branch)) return *branch;
    }
    return runtime_.streams.add_branch(stream_, device);
  }

  Runtime& runtime_;
  Stream& stream_;
  std::uint32_t event_;
  std::uint64_t number_;
  std::unordered_map<std::uint32_t, std::uint64_t> used_;  ///< By stream, the number of this launch's last work there.
  std::vector<Resource> resources_;
};

}  // namespace

void launch_graph(Runtime& runtime, ExecutableGraph& executable, Stream& stream) {
  forbid_in_captured(runtime, stream, "Add the graph to the captured one with cudaGraphAddChildGraphNode.");
  runtime.streams.require_not_blocked(stream, runtime.call_site());
  claim_graph_memory(runtime, *executable.graph, executable.frees_on_launch);
  GraphLaunch launch(runtime, stream);
  Work work = runtime.work(HostEvent::Kind::Graph);
  work.event.detail = counted(executable.graph->nodes.size(), "node");
  stream.clock.join(executable.last_launch);  // An executable graph never runs beside itself.
  runtime.streams.enqueue(stream, std::move(work));
  const Reached start{stream.clock};
  launch.reset_conditions(*executable.graph, start.clock);
  executable.last_launch = launch.add(*executable.graph, start).clock;
  runtime.streams.join(stream, executable.last_launch);
}

}  // namespace wg::runtime
