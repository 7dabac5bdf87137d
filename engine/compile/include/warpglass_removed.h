/* Functions that CUDA has removed, in terms of those that replaced them. */
#pragma once
#if defined(CUDART_VERSION) && CUDART_VERSION < 13000
#error "Warpglass needs the nvcc of CUDA 13, and this one is older. Install the CUDA Toolkit 13, and name its folder in CUDA_HOME."
#endif

static __inline__ cudaError_t cudaThreadSynchronize(void) { return cudaDeviceSynchronize(); }
static __inline__ cudaError_t cudaThreadExit(void) { return cudaDeviceReset(); }
static __inline__ cudaError_t cudaThreadSetLimit(enum cudaLimit limit, size_t value) {
  return cudaDeviceSetLimit(limit, value);
}
static __inline__ cudaError_t cudaThreadGetLimit(size_t* value, enum cudaLimit limit) {
  return cudaDeviceGetLimit(value, limit);
}
static __inline__ cudaError_t cudaThreadGetCacheConfig(enum cudaFuncCache* config) {
  return cudaDeviceGetCacheConfig(config);
}
static __inline__ cudaError_t cudaThreadSetCacheConfig(enum cudaFuncCache config) {
  return cudaDeviceSetCacheConfig(config);
}

#ifdef __cplusplus
static inline cudaMemLocation warpglassLocation(int device) {
  const cudaMemLocation location = {device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice,
                                    device};
  return location;
}
static inline cudaError_t cudaMemPrefetchAsync(const void* memory, size_t size, int device, cudaStream_t stream = 0) {
  return cudaMemPrefetchAsync(memory, size, warpglassLocation(device), 0, stream);
}
static inline cudaError_t cudaMemAdvise(const void* memory, size_t size, cudaMemoryAdvise advice, int device) {
  return cudaMemAdvise(memory, size, advice, warpglassLocation(device));
}

/* CUDA 12's graph calls, which took no data for the edges. */
static inline cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                           size_t count, cudaGraphNodeParams* parameters) {
  return cudaGraphAddNode(node, graph, after, 0, count, parameters);
}
static inline cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                                   const cudaGraphNode_t* to, size_t count) {
  return cudaGraphAddDependencies(graph, from, to, 0, count);
}
static inline cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                                      const cudaGraphNode_t* to, size_t count) {
  return cudaGraphRemoveDependencies(graph, from, to, 0, count);
}
static inline cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                                            size_t* count) {
  return cudaGraphGetEdges(graph, from, to, 0, count);
}
static inline cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* list, size_t* count) {
  return cudaGraphNodeGetDependencies(node, list, 0, count);
}
static inline cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* list, size_t* count) {
  return cudaGraphNodeGetDependentNodes(node, list, 0, count);
}
/* As templates, these two leave a call that suits both versions to the new one. */
extern "C++" {
template <class Count>
static inline cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                                   unsigned long long* id, cudaGraph_t* graph,
                                                   const cudaGraphNode_t** nodes, Count* count) {
  return cudaStreamGetCaptureInfo(stream, status, id, graph, nodes, 0, count);
}
template <class Node>
static inline cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, Node* nodes, size_t count,
                                                              unsigned flags = 0) {
  return cudaStreamUpdateCaptureDependencies(stream, nodes, (const cudaGraphEdgeData*)0, count, flags);
}
}
#define cudaStreamGetCaptureInfo_v2 cudaStreamGetCaptureInfo
#define cudaStreamGetCaptureInfo_v3 cudaStreamGetCaptureInfo
#define cudaStreamUpdateCaptureDependencies_v2 cudaStreamUpdateCaptureDependencies
#define cudaGraphAddNode_v2 cudaGraphAddNode
#define cudaGraphAddDependencies_v2 cudaGraphAddDependencies
#endif
