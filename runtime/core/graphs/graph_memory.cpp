#include "runtime/core/graphs/graph_memory.hpp"

#include <any>
#include <set>
#include <utility>

#include "engine/analysis/findings/phrases.hpp"
#include "runtime/core/graphs/capture.hpp"
#include "runtime/core/memory/memory_calls.hpp"
#include "runtime/core/ordering/hazards.hpp"

namespace wg::runtime {
namespace {

void add_memory_node(Runtime& runtime, const Allocation& allocation, bool allocates, Stream& stream) {
  const auto run = [&runtime, memory = allocation.of_graph, allocates, call = std::string(runtime.call_name()),
                    site = runtime.call_site()](const StreamOrder& order, std::size_t /*event*/) {
    check_stream_races(runtime, order, call, site, AccessKind::Store, memory->base, memory->size,
                       allocates ? Transfer::Allocation : Transfer::Free);
    memory->exists = true;
    if (!allocates) memory->free(site);
    return 0.0;
  };
  Work work = runtime.work(allocates ? HostEvent::Kind::Allocate : HostEvent::Kind::Free, DeviceEngine::None, run);
  work.event.writes = {allocation.span(allocation.base, allocation.size)};
  work.parameters = allocation.of_graph;
  runtime.streams.enqueue(stream, std::move(work));
}

/// Visits each with whether the node allocates it.
template <class Visit>
void for_memory_nodes(const Graph& graph, const Visit& visit) {
  graph.for_nodes([&](const Node& node) {
    if (const auto* memory = std::any_cast<std::shared_ptr<GraphMemory>>(&node.operation.work.parameters))
      visit(**memory, node.operation.type == NodeType::Allocate, node.operation.work.site);
  });
}

void report_missing(Runtime& runtime, const Allocation& allocation, const std::string& work, CallSite site) {
  const std::optional<CallSite> freed_at = allocation.of_graph->freed_at;
  const ptx::SourceLine line = runtime.sites.line(freed_at.value_or(allocation.site));
  runtime.report(site, FindingKind::UseAfterFree,
                 fmt::format("{} uses {} {} on {}", work, allocation.label(),
                             freed_at ? "after it is freed" : "before its graph allocates it",
                             analysis::name_line(line, runtime.sites.line(site))),
                 "A graph's memory exists from the node that allocates it until it is freed. Order each use between "
                 "the two, with edges or in the stream.",
                 {line});
}

}  // namespace

Allocation& allocate_in_graph(Runtime& runtime, std::uint64_t size, std::string name, Stream& stream) {
  stream.capture->throw_if_invalidated();
  Allocation& allocation = take_memory(runtime, Allocation::Kind::Device, size, std::move(name), stream.device);
  allocation.stream_ordered = runtime.has_stream_ordered_memory = true;
  allocation.of_graph = std::make_shared<GraphMemory>(allocation.base, size, stream.device);
  runtime.graph_memory.push_back(allocation.base);
  add_memory_node(runtime, allocation, true, stream);
  return allocation;
}

void free_in_graph(Runtime& runtime, Address base, Stream& stream) {
  const Allocation* allocation = runtime.allocations.find(base);
  if (allocation == nullptr || !allocation->of_graph || allocation->base != base) {
    throw Failure{.message = "would make a graph free memory that no graph allocates",
                  .advice =
                      "A graph can free only what came from an allocation node, or from a captured "
                      "cudaMallocAsync. Free other memory outside the graph.",
                  .kind = FindingKind::InvalidFree};
  }
  if (std::exchange(allocation->of_graph->has_free_node, true)) {
    throw Failure{.message = "is given memory that another node frees already", .kind = FindingKind::InvalidFree};
  }
  add_memory_node(runtime, *allocation, false, stream);
}

void claim_graph_memory(Runtime& runtime, const Graph& graph, bool frees_first) {
  std::set<const GraphMemory*> own;
  for_memory_nodes(graph, [&](const GraphMemory& memory, bool allocates, CallSite site) {
    if (allocates) own.insert(&memory);
    if (allocates && memory.is_claimed && !frees_first) {
      throw Failure{.message = "would allocate again what its last launch allocated and nothing has freed",
                    .advice =
                        "Free it between two launches, or instantiate the graph with "
                        "cudaGraphInstantiateFlagAutoFreeOnLaunch.",
                    .earlier = site};
    }
    if (!allocates && !memory.is_claimed && !own.contains(&memory)) {
      throw Failure{.message = "would free memory that is not allocated now, with the node",
                    .advice = "Launch the graph that allocates it first, once for each launch of this one.",
                    .kind = FindingKind::InvalidFree,
                    .earlier = site};
    }
  });
  for_memory_nodes(graph, [&](GraphMemory& memory, bool allocates, CallSite /*site*/) {
    if (!allocates) return unclaim(runtime, memory);
    if (!std::exchange(memory.is_claimed, true)) runtime.pools.of_graphs(memory.device).take(memory.size);
  });
}

void unclaim(Runtime& runtime, GraphMemory& memory) {
  if (std::exchange(memory.is_claimed, false)) runtime.pools.of_graphs(memory.device).give_back(memory.size);
}

void check_graph_memory(Runtime& runtime, std::size_t event, CallSite site) {
  const HostEvent& work = runtime.journal.event(event);
  if (work.kind == HostEvent::Kind::Allocate || work.kind == HostEvent::Kind::Free || !runtime.checking()) return;
  for (const auto* spans : {&work.reads, &work.writes}) {
    for (const HostSpan& span : *spans) {
      const Allocation* allocation = runtime.allocations.find(runtime.journal.allocation(span.allocation).base);
      if (allocation != nullptr && allocation->of_graph && !allocation->of_graph->exists)
        report_missing(runtime, *allocation, work.name, site);
    }
  }
}

void release_graph_memory(Runtime& runtime) {
  std::erase_if(runtime.graph_memory, [&](Address base) {
    Allocation* allocation = runtime.allocations.find(base);
    if (allocation == nullptr || !allocation->of_graph) return true;
    const GraphMemory memory = *allocation->of_graph;
    if (allocation->of_graph.use_count() > 1 || memory.is_claimed || memory.exists) return false;
    allocation->of_graph.reset();
    free_now(runtime, *allocation, memory.freed_at.value_or(runtime.call_site()));
    return true;
  });
}

}  // namespace wg::runtime
