#pragma once

#include "runtime/core/graphs/graph.hpp"
#include "runtime/core/runtime.hpp"

// Memory that a graph's nodes allocate and free.

namespace wg::runtime {

/// Its address is fixed when its node is added, so the executor has it for as long as any graph does. These are the
/// parameters of both of its nodes.
struct GraphMemory {
  Address base = 0;
  std::uint64_t size = 0;
  int device = 0;
  bool has_free_node = false;
  bool is_claimed = false;  ///< In the order of the calls: a launch allocates it, and no later call frees it.
  bool exists = false;      ///< In the order of the work that has run.
  std::optional<CallSite> freed_at;

  void free(CallSite site) {
    exists = false;
    freed_at = site;
  }
};

/// These add a node to a captured stream.
Allocation& allocate_in_graph(Runtime& runtime, std::uint64_t size, std::string name, Stream& stream);
void free_in_graph(Runtime& runtime, Address base, Stream& stream);

/// For a launch. Fails if it would allocate what is still allocated, or free what is not.
void claim_graph_memory(Runtime& runtime, const Graph& graph, bool frees_first);
/// For a call that frees it.
void unclaim(Runtime& runtime, GraphMemory& memory);
/// Reports work that has just used such memory while it did not exist.
void check_graph_memory(Runtime& runtime, std::size_t event, CallSite site);
/// Gives the executor back what no graph can allocate any more.
void release_graph_memory(Runtime& runtime);

}  // namespace wg::runtime
