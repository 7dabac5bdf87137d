#pragma once

#include <algorithm>
#include <any>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "engine/analysis/races/stream_races.hpp"
#include "runtime/core/failure.hpp"
#include "runtime/core/report/journal.hpp"

namespace wg::runtime {

using analysis::StreamClock;
using analysis::StreamOrder;
using analysis::Transfer;

/// The part of a device that a piece of work keeps busy. Different ones overlap in the modelled time.
enum class DeviceEngine : std::uint8_t { None, Compute, Upload, Download };

struct Work {
  /// Does it, and returns the microseconds that it takes.
  using Run = std::function<double(const StreamOrder&, std::size_t event)>;

  HostEvent event;
  CallSite site = 0;
  DeviceEngine engine = DeviceEngine::None;
  Run run;
  /// Hears of its place each time it is queued: at once, or at each launch of the graph that took it.
  std::function<void(const StreamOrder&)> on_queued;

  // For a graph's node.
  std::any parameters;  ///< What the program may ask for.
  std::uint64_t graph_launch = 0;
  bool was_captured = false;
  std::vector<std::shared_ptr<void>> resources;  ///< They last until it has run.
};

struct Node;
struct StreamCapture;

struct Stream {
  std::uint32_t id = 0;
  int device = 0;
  bool non_blocking = false;
  int priority = 0;
  bool is_default = false;
  std::uint64_t enqueued = 0;
  StreamClock clock;
  std::shared_ptr<StreamCapture> capture;         ///< While it is set, work goes there.
  std::vector<std::shared_ptr<Stream>> branches;  ///< For the nodes of its graphs that run side by side.
  std::map<int, std::any> attributes;             ///< As the program set them.
};

struct Event {
  int device = 0;
  bool is_timed = true;
  std::optional<StreamOrder> recorded;
  std::shared_ptr<StreamCapture> capture;  ///< If it was last recorded in one, after these nodes.
  std::vector<Node*> nodes;
};

/// The streams' queues. Work runs only when something waits for it, so a missing wait gives the wrong result each time.
class Streams {
 public:
  struct LastLaunch {
    std::uint64_t number = 0;
    std::string kernel;
    CallSite site = 0;
  };

  explicit Streams(Journal& journal) : journal_(journal) {}

  std::shared_ptr<Stream> create(int device, bool non_blocking, std::string name);
  Stream& default_stream(int device);
  Stream& add_branch(Stream& stream, int device);
  /// Its work goes on. A capture that it began ends.
  void destroy(Stream& stream);
  bool several() const { return ends_.size() > 1; }

  /// Sends the stream's work to the capture's graph, until that ends.
  void capture(Stream& stream, std::shared_ptr<StreamCapture> capture);
  void end_capture(StreamCapture& capture);
  const std::vector<Stream*>& captured() const { return capturing_; }
  /// For the default stream, those with a stream that it would wait for.
  std::vector<StreamCapture*> captures_that_block(const Stream& stream) const;
  /// Fails the call at `site` if there are any, and invalidates them.
  void require_not_blocked(const Stream& stream, CallSite site) const;

  /// Returns the work's place, or nothing if a graph took it.
  std::optional<StreamOrder> enqueue(Stream& stream, Work work);
  /// The stream's later work comes after all that.
  void join(Stream& stream, const StreamClock& clock);
  /// All that a wait for the stream waits for, and likewise for a device.
  StreamClock tail_of(const Stream& stream) const;
  StreamClock tail_of(int device) const;
  /// Runs the work up to `clock`, and moves the host's time past its end.
  void wait(const StreamClock& clock);
  /// Runs it, though the host has not waited for it.
  void run_up_to(const StreamClock& clock);
  /// Likewise, but only if no launch or copy is among it. Returns whether it has all run.
  bool run_if_no_work(const StreamClock& clock);
  bool has_run(const StreamClock& clock) const;
  void drain();
  bool idle() const { return queue_.empty(); }
  bool has_had_work() const {
    return !idle() || std::ranges::any_of(ends_, [](const auto& ends) { return !ends.empty(); });
  }

  const StreamClock& host_clock() const { return host_; }
  std::uint64_t host_waits() const { return host_waits_; }
  /// The last launch of each stream that the host has not waited for.
  std::vector<LastLaunch> unawaited_launches() const;

  /// Modelled microseconds.
  double now() const { return now_; }
  void pass_time(double microseconds) { now_ += microseconds; }
  double end_of(const StreamClock& clock) const;

 private:
  /// A full queue makes a real launch wait, too.
  static constexpr std::size_t kMaxQueued = 1024;

  struct Queued {
    Work work;
    StreamOrder order;
    std::size_t event = 0;
    int device = 0;
    double called = 0;
  };

  /// The clocks hold only work that the host has not waited for, so they stay small however many streams come and go.
  struct DeviceClocks {
    std::shared_ptr<Stream> default_stream;
    StreamClock blocking;  ///< Of the other blocking streams, since the default stream's last work.
    StreamClock all;
  };

  void drop_awaited(StreamClock& clock) const;
  void run(const Queued& queued);
  void run_oldest();

  Journal& journal_;
  std::map<int, DeviceClocks> devices_;
  std::vector<Stream*> capturing_;
  std::deque<Queued> queue_;
  StreamClock host_;
  std::uint64_t host_waits_ = 0;
  std::vector<std::vector<double>> ends_;  ///< By stream, of each piece of work that has run.
  std::map<std::pair<int, DeviceEngine>, double> free_at_;
  std::map<std::uint32_t, LastLaunch> last_launches_;
  double now_ = 0;
};

}  // namespace wg::runtime
