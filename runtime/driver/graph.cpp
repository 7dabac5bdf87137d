// Capturing streams, and graphs as wholes.

#include "runtime/driver/calls.hpp"

namespace wg::runtime::driver {

extern "C" {

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
  return same_as(__func__, cudaStreamBeginCapture, stream, as_runtimes<cudaStreamCaptureMode>(mode));
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph* result) {
  return same_as(__func__, cudaStreamEndCapture, stream, result);
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus* result) {
  return same_as(__func__, cudaStreamIsCapturing, stream, as_runtimes<cudaStreamCaptureStatus*>(result));
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode* mode) {
  return same_as(__func__, cudaThreadExchangeStreamCaptureMode, as_runtimes<cudaStreamCaptureMode*>(mode));
}

CUresult cuStreamGetCaptureInfo(CUstream stream, CUstreamCaptureStatus* status, cuuint64_t* id, CUgraph* graph,
                                const CUgraphNode** nodes, const CUgraphEdgeData** edges, size_t* count) {
  return same_as(__func__, cudaStreamGetCaptureInfo, stream, as_runtimes<cudaStreamCaptureStatus*>(status),
                 as_runtimes<unsigned long long*>(id), graph, nodes, as_runtimes<const cudaGraphEdgeData**>(edges),
                 count);
}

CUresult cuStreamUpdateCaptureDependencies(CUstream stream, CUgraphNode* nodes, const CUgraphEdgeData* edges,
                                           size_t count, unsigned flags) {
  return same_as(__func__, cudaStreamUpdateCaptureDependencies, stream, nodes,
                 as_runtimes<const cudaGraphEdgeData*>(edges), count, flags);
}

CUresult cuGraphCreate(CUgraph* result, unsigned flags) { return same_as(__func__, cudaGraphCreate, result, flags); }

CUresult cuGraphClone(CUgraph* result, CUgraph graph) { return same_as(__func__, cudaGraphClone, result, graph); }

CUresult cuGraphDestroy(CUgraph graph) { return same_as(__func__, cudaGraphDestroy, graph); }

CUresult cuGraphAddDependencies(CUgraph graph, const CUgraphNode* from, const CUgraphNode* to,
                                const CUgraphEdgeData* edges, size_t count) {
  return same_as(__func__, cudaGraphAddDependencies, graph, from, to, as_runtimes<const cudaGraphEdgeData*>(edges),
                 count);
}

CUresult cuGraphRemoveDependencies(CUgraph graph, const CUgraphNode* from, const CUgraphNode* to,
                                   const CUgraphEdgeData* edges, size_t count) {
  return same_as(__func__, cudaGraphRemoveDependencies, graph, from, to, as_runtimes<const cudaGraphEdgeData*>(edges),
                 count);
}

CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode* nodes, size_t* count) {
  return same_as(__func__, cudaGraphGetNodes, graph, nodes, count);
}

CUresult cuGraphGetRootNodes(CUgraph graph, CUgraphNode* nodes, size_t* count) {
  return same_as(__func__, cudaGraphGetRootNodes, graph, nodes, count);
}

CUresult cuGraphGetEdges(CUgraph graph, CUgraphNode* from, CUgraphNode* to, CUgraphEdgeData* edges, size_t* count) {
  return same_as(__func__, cudaGraphGetEdges, graph, from, to, as_runtimes<cudaGraphEdgeData*>(edges), count);
}

CUresult cuGraphDebugDotPrint(CUgraph graph, const char* path, unsigned flags) {
  return same_as(__func__, cudaGraphDebugDotPrint, graph, path, flags);
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec* result, CUgraph graph, unsigned long long flags) {
  return same_as(__func__, cudaGraphInstantiateWithFlags, result, graph, flags);
}

CUresult cuGraphInstantiateWithParams(CUgraphExec* result, CUgraph graph, CUDA_GRAPH_INSTANTIATE_PARAMS* how) {
  return same_as(__func__, cudaGraphInstantiateWithParams, result, graph,
                 as_runtimes<cudaGraphInstantiateParams*>(how));
}

CUresult cuGraphExecUpdate(CUgraphExec executable, CUgraph graph, CUgraphExecUpdateResultInfo* result) {
  return same_as(__func__, cudaGraphExecUpdate, executable, graph, as_runtimes<cudaGraphExecUpdateResultInfo*>(result));
}

CUresult cuGraphUpload(CUgraphExec graph, CUstream stream) { return same_as(__func__, cudaGraphUpload, graph, stream); }

CUresult cuGraphLaunch(CUgraphExec graph, CUstream stream) { return same_as(__func__, cudaGraphLaunch, graph, stream); }

CUresult cuGraphExecDestroy(CUgraphExec graph) { return same_as(__func__, cudaGraphExecDestroy, graph); }

}  // extern "C"

}  // namespace wg::runtime::driver
