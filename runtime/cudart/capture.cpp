#include "runtime/core/graphs/capture.hpp"

#include <utility>

#include "runtime/cudart/graph_parameters.hpp"

namespace wg::runtime::cudart {
namespace {

CaptureMode mode_of(cudaStreamCaptureMode mode) {
  require(static_cast<unsigned>(mode) <= cudaStreamCaptureModeRelaxed, "is given an unknown mode",
          "Pass one such as cudaStreamCaptureModeGlobal.");
  return static_cast<CaptureMode>(mode);
}

cudaStreamCaptureStatus state_of(const StreamCapture* capture) {
  if (capture == nullptr) return cudaStreamCaptureStatusNone;
  return capture->invalidated_at ? cudaStreamCaptureStatusInvalidated : cudaStreamCaptureStatusActive;
}

}  // namespace

extern "C" {

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return call(__func__, [&](Runtime& runtime) {
    begin_capture(runtime, runtime.stream(stream), mode_of(mode), std::make_shared<Graph>());
  });
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph, const cudaGraphNode_t* after,
                                          const cudaGraphEdgeData* /*edges*/, size_t count,
                                          cudaStreamCaptureMode mode) {
  return call(__func__, [&](Runtime& runtime) {
    begin_capture(runtime, runtime.stream(stream), mode_of(mode), runtime.graphs.at(graph),
                  nodes_at(runtime, after, count));
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* result) {
  return call(__func__, [&](Runtime& runtime) {
    if (result != nullptr) *result = nullptr;
    const std::shared_ptr<Graph> graph = end_capture(runtime, runtime.stream(stream));
    if (result != nullptr || graph->handle == nullptr) out(result) = graph_handle(runtime, graph);
  });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  return query(__func__, [&](Runtime& runtime) {
    const CaptureMode before = std::exchange(runtime.thread().capture_mode, mode_of(out(mode)));
    *mode = static_cast<cudaStreamCaptureMode>(before);
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* result) {
  return call(__func__, [&](Runtime& runtime) { out(result) = state_of(capture_of(runtime, runtime.stream(stream))); });
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t handle, cudaStreamCaptureStatus* status, unsigned long long* id,
                                     cudaGraph_t* graph, const cudaGraphNode_t** nodes, const cudaGraphEdgeData** edges,
                                     size_t* count) {
  return call(__func__, [&](Runtime& runtime) {
    const Stream& stream = runtime.stream(handle);
    StreamCapture* capture = capture_of(runtime, stream);
    out(status) = state_of(capture);
    if (*status != cudaStreamCaptureStatusActive) return;
    StreamCapture::Listing& listing = capture->listings[stream.id] = {};
    for (Node* node : capture->last_nodes[stream.id]) listing.nodes.push_back(node_handle(runtime, node));
    listing.edges.resize(listing.nodes.size() * sizeof(cudaGraphEdgeData));
    if (id != nullptr) *id = capture->id;
    if (graph != nullptr) *graph = graph_handle(runtime, capture->graph);
    if (nodes != nullptr) *nodes = reinterpret_cast<const cudaGraphNode_t*>(listing.nodes.data());
    if (edges != nullptr) *edges = reinterpret_cast<const cudaGraphEdgeData*>(listing.edges.data());
    if (count != nullptr) *count = listing.nodes.size();
  });
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* nodes,
                                                const cudaGraphEdgeData* /*edges*/, size_t count, unsigned flags) {
  return call(__func__, [&](Runtime& runtime) {
    require_flags(flags, cudaStreamSetCaptureDependencies);
    add_capture_dependencies(runtime.stream(stream), nodes_at(runtime, nodes, count), flags != 0);
  });
}

}  // extern "C"

}  // namespace wg::runtime::cudart
