#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "runtime/core/graphs/graph.hpp"
#include "runtime/core/runtime.hpp"

// Stream capture, and what a program may not do during one.

namespace wg::runtime {

/// From cudaStreamBeginCapture to its end. Streams that wait for one of its events take part.
struct StreamCapture {
  /// Where the program reads a stream's last nodes.
  struct Listing {
    std::vector<void*> nodes;
    Bytes edges;
  };

  std::shared_ptr<Graph> graph;  ///< Null once it has ended.
  std::uint64_t id = 0;
  std::uint32_t origin = 0;  ///< The stream that began it.
  CaptureMode mode = CaptureMode::Global;
  const ThreadState* thread = nullptr;
  CallSite site = 0;
  std::optional<CallSite> invalidated_at;
  std::map<std::uint32_t, std::vector<Node*>> last_nodes;  ///< By stream, what its next node will depend on.
  std::map<std::uint32_t, Listing> listings;

  void add(const Stream& stream, Work work);
  /// The stream's next node will depend on these too.
  void join(const Stream& stream, const std::vector<Node*>& nodes);
  void invalidate(CallSite by) { invalidated_at = invalidated_at.value_or(by); }
  /// Its cause has been reported, and its end will be.
  void throw_if_invalidated() const;
};

void begin_capture(Runtime& runtime, Stream& stream, CaptureMode mode, std::shared_ptr<Graph> graph,
                   const std::vector<Node*>& dependencies = {});
std::shared_ptr<Graph> end_capture(Runtime& runtime, const Stream& stream);
/// The stream's next node will depend on these, and unless they `replace` them on its last nodes too.
void add_capture_dependencies(const Stream& stream, const std::vector<Node*>& nodes, bool replace);
/// Fails if there is none.
std::shared_ptr<StreamCapture> ongoing_capture(const Stream& stream);
/// What the program is told if it asks. Null if the stream is not being captured.
StreamCapture* capture_of(Runtime& runtime, const Stream& stream);
/// As the program ends.
void report_open_captures(Runtime& runtime);

/// Of a call that has invalidated the capture.
Failure capture_failure(const StreamCapture& capture, Status status, const std::string& message, std::string advice);
/// Fails the call in progress, and the capture with it.
[[noreturn]] void break_capture(Runtime& runtime, StreamCapture& capture, Status status, const std::string& message,
                                std::string advice);
/// For a call that no graph can repeat, such as cudaMalloc. Whether it may be made depends on the captures' modes.
void forbid_during_capture(Runtime& runtime, const char* advice = "Make this call before or after the capture.");
/// For a call that is given a stream, and can be no node.
void forbid_in_captured(Runtime& runtime, const Stream& stream, const char* advice);

/// The node that `call` would add, if it put its one piece of work in a captured stream with that handle.
Operation operation_of(Runtime& runtime, const std::function<void(const void* stream)>& call);

}  // namespace wg::runtime
