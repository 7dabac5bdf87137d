#include "runtime/core/graphs/capture.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "engine/base/number_text.hpp"

namespace wg::runtime {
namespace {

NodeType node_type_of(HostEvent::Kind kind) {
  using enum HostEvent::Kind;
  static const std::map<HostEvent::Kind, NodeType> kTypes{{Allocate, NodeType::Allocate},
                                                          {Free, NodeType::Free},
                                                          {Copy, NodeType::Copy},
                                                          {Fill, NodeType::Fill},
                                                          {Record, NodeType::RecordEvent},
                                                          {Callback, NodeType::Host},
                                                          {StreamWait, NodeType::WaitForEvent}};
  return kTypes.contains(kind) ? kTypes.at(kind) : NodeType::Kernel;
}

/// A last node of some stream that the first stream has not waited for, or null.
const Node* unjoined_node(const StreamCapture& capture) {
  std::set<const Node*> joined;
  for (std::vector<Node*> unseen = capture.last_nodes.at(capture.origin); !unseen.empty();) {
    const Node* node = unseen.back();
    unseen.pop_back();
    if (joined.insert(node).second) unseen.insert(unseen.end(), node->dependencies.begin(), node->dependencies.end());
  }
  for (const auto& [stream, nodes] : capture.last_nodes) {
    const auto loose = std::ranges::find_if(nodes, [&](const Node* node) { return !joined.contains(node); });
    if (loose != nodes.end()) return *loose;
  }
  return nullptr;
}

bool forbids_unsafe_calls(const StreamCapture& capture, const ThreadState& thread) {
  if (thread.capture_mode == CaptureMode::Relaxed) return false;
  if (capture.thread == &thread) return capture.mode != CaptureMode::Relaxed;
  return thread.capture_mode == CaptureMode::Global && capture.mode == CaptureMode::Global;
}

}  // namespace

void StreamCapture::add(const Stream& stream, Work work) {
  throw_if_invalidated();
  std::vector<Node*>& last = last_nodes[stream.id];
  const NodeType type = node_type_of(work.event.kind);
  last = {&graph->add({type, std::move(work), stream.device, true}, last)};
}

void StreamCapture::join(const Stream& stream, const std::vector<Node*>& nodes) {
  std::vector<Node*>& last = last_nodes[stream.id];
  for (Node* node : nodes) {
    if (std::ranges::count(last, node) == 0) last.push_back(node);
  }
}

void StreamCapture::throw_if_invalidated() const {
  if (invalidated_at) throw Answer{Status::StreamCaptureInvalidated};
}

void begin_capture(Runtime& runtime, Stream& stream, CaptureMode mode, std::shared_ptr<Graph> graph,
                   const std::vector<Node*>& dependencies) {
  require(!stream.is_default, "is given the default stream, which cannot be captured",
          "Use a stream from cudaStreamCreate.", Status::StreamCaptureUnsupported);
  require(!stream.capture, "is given a stream that is already being captured",
          "End that capture first, with cudaStreamEndCapture.", Status::IllegalState);
  graph->require_own(dependencies);
  ++graph->captures;
  const auto capture = std::make_shared<StreamCapture>(std::move(graph), ++runtime.captures_begun, stream.id, mode,
                                                       &runtime.thread(), runtime.call_site());
  capture->join(stream, dependencies);
  runtime.streams.capture(stream, capture);
}

std::shared_ptr<Graph> end_capture(Runtime& runtime, const Stream& stream) {
  const std::shared_ptr<StreamCapture> capture = ongoing_capture(stream);
  if (stream.id != capture->origin) {
    break_capture(runtime, *capture, Status::StreamCaptureUnmatched, "is given a stream that only joined the capture",
                  "End it in the stream that began it.");
  }
  std::shared_ptr<Graph> graph = capture->graph;
  runtime.streams.end_capture(*capture);
  if (capture->mode != CaptureMode::Relaxed && capture->thread != &runtime.thread()) {
    throw Failure{"gives no graph, because another thread began the capture",
                  "End it in that thread, or begin it with cudaStreamCaptureModeRelaxed.",
                  Status::StreamCaptureWrongThread, FindingKind::FailedCall, capture->site};
  }
  if (capture->invalidated_at) {
    throw Failure{"gives no graph, because the capture was invalidated by the call",
                  "None of the captured work will run. Mend that call.", Status::StreamCaptureInvalidated,
                  FindingKind::FailedCall, capture->invalidated_at};
  }
  if (const Node* loose = unjoined_node(*capture)) {
    throw Failure{fmt::format("gives no graph, because this stream has not waited for {}, captured in another stream",
                              loose->operation.work.event.name),
                  "Join that stream to this one first: cudaEventRecord there, and cudaStreamWaitEvent here.",
                  Status::StreamCaptureUnjoined, FindingKind::FailedCall, loose->operation.work.site};
  }
  return graph;
}

void add_capture_dependencies(const Stream& stream, const std::vector<Node*>& nodes, bool replace) {
  StreamCapture& capture = *ongoing_capture(stream);
  capture.throw_if_invalidated();
  capture.graph->require_own(nodes);
  if (replace) capture.last_nodes[stream.id].clear();
  capture.join(stream, nodes);
}

std::shared_ptr<StreamCapture> ongoing_capture(const Stream& stream) {
  require(stream.capture != nullptr, "is given a stream that is not being captured",
          "Call cudaStreamBeginCapture for it first.", Status::IllegalState);
  return stream.capture;
}

StreamCapture* capture_of(Runtime& runtime, const Stream& stream) {
  if (!runtime.streams.captures_that_block(stream).empty())
    decline(Status::StreamCaptureImplicit, "asks about the default stream, which cannot be used during a capture");
  return stream.capture.get();
}

void report_open_captures(Runtime& runtime) {
  for (const Stream* stream : runtime.streams.captured()) {
    const StreamCapture& capture = *stream->capture;
    if (capture.invalidated_at || capture.graph->nodes.empty()) continue;
    runtime.report(capture.site, FindingKind::UnsynchronizedExit,
                   fmt::format("the program ends during this capture, and its {} never ran",
                               counted(capture.graph->nodes.size(), "node")),
                   "Captured work runs only in its graph. Call cudaStreamEndCapture, cudaGraphInstantiate and "
                   "cudaGraphLaunch.");
  }
}

Failure capture_failure(const StreamCapture& capture, Status status, const std::string& message, std::string advice) {
  return {message + ". That invalidates the capture that began", std::move(advice), status, FindingKind::FailedCall,
          capture.site};
}

void break_capture(Runtime& runtime, StreamCapture& capture, Status status, const std::string& message,
                   std::string advice) {
  capture.invalidate(runtime.call_site());
  throw capture_failure(capture, status, message, std::move(advice));
}

void forbid_during_capture(Runtime& runtime, const char* advice) {
  StreamCapture* broken = nullptr;
  for (const Stream* stream : runtime.streams.captured()) {
    if (!forbids_unsafe_calls(*stream->capture, runtime.thread())) continue;
    broken = stream->capture.get();
    broken->invalidate(runtime.call_site());
  }
  if (broken == nullptr) return;
  break_capture(runtime, *broken, Status::StreamCaptureUnsupported, "is not allowed while a stream is being captured",
                advice);
}

void forbid_in_captured(Runtime& runtime, const Stream& stream, const char* advice) {
  if (!stream.capture) return;
  break_capture(runtime, *stream.capture, Status::StreamCaptureUnsupported, "is given a stream that is being captured",
                advice);
}

Operation operation_of(Runtime& runtime, const std::function<void(const void* stream)>& call) {
  const auto graph = std::make_shared<Graph>();
  const auto stream = std::make_shared<Stream>(
      Stream{.device = runtime.current_device(), .capture = std::make_shared<StreamCapture>(graph)});
  const auto forget = [&](const void* handle) { runtime.stream_handles.forget(handle); };
  const std::unique_ptr<const void, decltype(forget)> handle(runtime.stream_handles.add(stream), forget);
  call(handle.get());
  require(!graph->nodes.empty(), "is given a size of 0", "Add an empty node in its place, or none.");
  Operation operation = std::move(graph->nodes.front()->operation);
  operation.was_captured = false;
  return operation;
}

}  // namespace wg::runtime
