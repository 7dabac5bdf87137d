#include "runtime/cudart/graph_parameters.hpp"

#include <any>

#include "engine/base/error.hpp"
#include "runtime/core/graphs/capture.hpp"
#include "runtime/core/graphs/graph_memory.hpp"
#include "runtime/core/launch/launches.hpp"
#include "runtime/core/ordering/stream_calls.hpp"
#include "runtime/cudart/copy.hpp"

namespace wg::runtime::cudart {
namespace {

constexpr bool same_type(NodeType type, cudaGraphNodeType code) { return static_cast<int>(type) == code; }
static_assert(same_type(NodeType::Kernel, cudaGraphNodeTypeKernel) &&
              same_type(NodeType::Copy, cudaGraphNodeTypeMemcpy) &&
              same_type(NodeType::Fill, cudaGraphNodeTypeMemset) && same_type(NodeType::Host, cudaGraphNodeTypeHost) &&
              same_type(NodeType::Child, cudaGraphNodeTypeGraph) &&
              same_type(NodeType::Empty, cudaGraphNodeTypeEmpty) &&
              same_type(NodeType::WaitForEvent, cudaGraphNodeTypeWaitEvent) &&
              same_type(NodeType::RecordEvent, cudaGraphNodeTypeEventRecord) &&
              same_type(NodeType::Allocate, cudaGraphNodeTypeMemAlloc) &&
              same_type(NodeType::Free, cudaGraphNodeTypeMemFree) &&
              same_type(NodeType::Conditional, cudaGraphNodeTypeConditional));

template <class Parameters>
const Parameters* held_by(const Node& node) {
  return std::any_cast<Parameters>(&node.operation.work.parameters);
}

void launch_node(Runtime& runtime, const cudaKernelNodeParamsV2& what, const Node* node, const void* stream) {
  require(what.func != nullptr, "is given no kernel", "Set `func`.", status_of(cudaErrorInvalidDeviceFunction));
  if (what.extra != nullptr) fail("a kernel node's arguments must be in `kernelParams`, and `extra` is not supported");
  const auto [grid, block] = std::pair(what.gridDim, what.blockDim);
  LaunchCall call{
      {{grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, what.sharedMemBytes}, stream, what.kernelParams};
  if (const auto* before = node != nullptr ? held_by<std::shared_ptr<KeptLaunch>>(*node) : nullptr) {
    call.cooperative = (*before)->call.cooperative;
    call.shape.cluster = (*before)->call.shape.cluster;
    if (const auto* set = attribute_of(*node, cudaLaunchAttributeCooperative)) call.cooperative = set->cooperative != 0;
    if (const auto* set = attribute_of(*node, cudaLaunchAttributeClusterDimension))
      call.shape.cluster = {set->clusterDim.x, set->clusterDim.y, set->clusterDim.z};
  }
  launch(runtime, runtime.modules.kernel(what.func), call);
}

void fill_node(Runtime& runtime, const cudaMemsetParamsV2& what, const void* stream) {
  require(what.elementSize == 1 || what.elementSize == 2 || what.elementSize == 4,
          "is given an element size that is not 1, 2 or 4");
  fill(runtime, {address_of(what.dst), what.height > 1 ? what.pitch : 0}, {what.width * what.elementSize, what.height},
       static_cast<int>(what.value), stream, what.elementSize);
}

void allocation_node(Runtime& runtime, cudaMemAllocNodeParamsV2& what, Stream& stream) {
  require(what.poolProps.allocType == cudaMemAllocationTypePinned &&
              what.poolProps.location.type == cudaMemLocationTypeDevice,
          "is not told to allocate on a device",
          "Set `poolProps.allocType` to cudaMemAllocationTypePinned, and `poolProps.location.type` to "
          "cudaMemLocationTypeDevice.");
  runtime.require_device(stream.device = what.poolProps.location.id, FindingKind::FailedCall);
  for (const cudaMemAccessDesc& user : std::span(what.accessDescs, what.accessDescCount))
    runtime.peers.emplace(user.location.id, stream.device);
  if (what.bytesize != 0) what.dptr = pointer_to(allocate_in_graph(runtime, what.bytesize, "", stream).base);
}

/// Makes the call that would add such a node to a captured stream.
void capture_node(Runtime& runtime, cudaGraphNodeParams& what, const Node* node, const void* handle) {
  Stream& stream = runtime.stream(handle);
  switch (what.type) {
    case cudaGraphNodeTypeKernel:
      return launch_node(runtime, what.kernel, node, handle);
    case cudaGraphNodeTypeMemcpy:
      return copy(runtime, copy_of(runtime, what.memcpy.copyParams), handle);
    case cudaGraphNodeTypeMemset:
      return fill_node(runtime, what.memset, handle);
    case cudaGraphNodeTypeHost:
      return call_on_host(runtime, stream, {what.host.fn, what.host.userData});
    case cudaGraphNodeTypeWaitEvent:
      return wait_in_graph(runtime, stream, what.eventWait.event);
    case cudaGraphNodeTypeEventRecord:
      return record_in_graph(runtime, what.eventRecord.event, stream);
    case cudaGraphNodeTypeMemAlloc:
      return allocation_node(runtime, what.alloc, stream);
    case cudaGraphNodeTypeMemFree:
      return free_in_graph(runtime, address_of(what.free.dptr), stream);
    case cudaGraphNodeTypeExtSemaphoreSignal:
    case cudaGraphNodeTypeExtSemaphoreWait:
      fail("external semaphores are not supported");
    default:
      throw Failure{"is given an unknown type of node"};
  }
}

Operation conditional_node(Runtime& runtime, cudaConditionalNodeParams& what) {
  require(what.type <= cudaGraphCondTypeSwitch, "is given an unknown type of conditional node");
  Operation operation = conditional_operation(runtime, what.handle, static_cast<Choice::Kind>(what.type), what.size);
  what.phGraph_out =
      reinterpret_cast<cudaGraph_t*>(std::any_cast<Choice&>(operation.work.parameters).body_handles->data());
  return operation;
}

cudaKernelNodeParamsV2 kernel_parameters(const Node& node) {
  const auto* held = held_by<std::shared_ptr<KeptLaunch>>(node);
  if (held == nullptr) {
    decline(status_of(cudaErrorInvalidDeviceFunction),
            fmt::format("is given the node of {}, whose kernel is a library's", node.operation.work.event.name));
  }
  const auto& [grid, block, shared_bytes, cluster] = (*held)->call.shape;
  return {const_cast<void*>((*held)->function), dim3(grid.x, grid.y, grid.z), dim3(block.x, block.y, block.z),
          shared_bytes, (*held)->call.arguments};
}

cudaMemcpy3DParms copy_parameters(Runtime& runtime, const Node& node) {
  if (const auto* given = held_by<cudaMemcpy3DParms>(node)) return *given;
  const Copy& copy = *held_by<Copy>(node);
  cudaMemcpy3DParms what{.extent = {copy.extent.width, copy.extent.height, copy.extent.depth},
                         .kind = cudaMemcpyDefault};
  if (const auto way = copy.direction) what.kind = static_cast<cudaMemcpyKind>(2 * way->from_device + way->to_device);
  const auto describe_side = [&](const Endpoint& side, cudaArray_t& array, cudaPos& at, cudaPitchedPtr& memory) {
    if (!side.array) {
      memory = {pointer_to(side.address), side.pitch, copy.extent.width, side.rows_in_slice};
      return;
    }
    const std::uint64_t texel = side.array->format.size();
    const std::uint64_t row = side.address / side.pitch;
    array = static_cast<cudaArray_t>(runtime.arrays.handle_of(*side.array));
    at = {side.address % side.pitch / texel, row % side.rows_in_slice, row / side.rows_in_slice};
    what.extent.width = copy.extent.width / texel;
  };
  describe_side(copy.from, what.srcArray, what.srcPos, what.srcPtr);
  describe_side(copy.to, what.dstArray, what.dstPos, what.dstPtr);
  return what;
}

}  // namespace

Operation operation_from(Runtime& runtime, cudaGraphNodeParams& what, const Node* node) {
  if (what.type == cudaGraphNodeTypeEmpty) return empty_operation(runtime);
  if (what.type == cudaGraphNodeTypeConditional) return conditional_node(runtime, what.conditional);
  if (what.type == cudaGraphNodeTypeGraph) {
    return child_operation(runtime, runtime.graphs.at(what.graph.graph),
                           what.graph.ownership == cudaGraphChildGraphOwnershipMove);
  }
  Operation operation = operation_of(runtime, [&](const void* stream) { capture_node(runtime, what, node, stream); });
  if (what.type == cudaGraphNodeTypeMemcpy) operation.work.parameters = what.memcpy.copyParams;
  return operation;
}

cudaGraphNodeParams parameters_of(Runtime& runtime, Node& node, NodeType type) {
  require_type(node, type);
  cudaGraphNodeParams what{static_cast<cudaGraphNodeType>(type)};
  if (type == NodeType::Kernel) {
    what.kernel = kernel_parameters(node);
  } else if (type == NodeType::Copy) {
    what.memcpy = {.copyParams = copy_parameters(runtime, node)};
  } else if (type == NodeType::Child) {
    what.graph = {graph_handle(runtime, node.operation.bodies[0])};
  } else if (const auto* filling = held_by<Filling>(node)) {
    const auto& [to, extent, value, element_size] = *filling;
    what.memset = {pointer_to(to.address),      to.pitch,     static_cast<unsigned>(value), element_size,
                   extent.width / element_size, extent.height};
  } else if (const auto* host = held_by<HostFunction>(node)) {
    what.host = {host->function, host->data};
  } else if (const auto* use = held_by<EventUse>(node)) {
    auto* const event = static_cast<cudaEvent_t>(use->handle);
    if (type == NodeType::RecordEvent) what.eventRecord = {event};
    if (type == NodeType::WaitForEvent) what.eventWait = {event};
  } else if (const auto* held = held_by<std::shared_ptr<GraphMemory>>(node)) {
    const GraphMemory& memory = **held;
    const cudaMemPoolProps pool{cudaMemAllocationTypePinned, {}, {cudaMemLocationTypeDevice, memory.device}};
    if (type == NodeType::Allocate) what.alloc = {pool, nullptr, 0, memory.size, pointer_to(memory.base)};
    if (type == NodeType::Free) what.free = {pointer_to(memory.base)};
  }
  return what;
}

const cudaLaunchAttributeValue* attribute_of(const Node& node, cudaLaunchAttributeID id) {
  return node.attributes.contains(id) ? std::any_cast<cudaLaunchAttributeValue>(&node.attributes.at(id)) : nullptr;
}

std::vector<Node*> nodes_at(Runtime& runtime, const cudaGraphNode_t* handles, std::size_t count) {
  require(handles != nullptr || count == 0, "is given a count of nodes, and a null pointer for them");
  std::vector<Node*> nodes;
  for (const void* handle : std::span(handles, count)) nodes.push_back(runtime.nodes.at(handle).get());
  return nodes;
}

}  // namespace wg::runtime::cudart
