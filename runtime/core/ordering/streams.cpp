#include "runtime/core/ordering/streams.hpp"

#include <algorithm>
#include <utility>

#include "runtime/core/graphs/capture.hpp"

#include "runtime/core/report/period.hpp"

namespace wg::runtime {
namespace {

bool is_within(const StreamOrder& order, const StreamClock& clock) {
  return order.clock.count(order.stream) <= clock.count(order.stream);
}

}  // namespace

std::shared_ptr<Stream> Streams::create(int device, bool non_blocking, std::string name) {
  const std::uint32_t id = journal_.add_stream({std::move(name), static_cast<std::uint32_t>(device)});
  ends_.emplace_back();
  return std::make_shared<Stream>(id, device, non_blocking);
}

Stream& Streams::default_stream(int device) {
  auto& stream = devices_[device].default_stream;
  if (!stream) stream = create(device, false, "default stream");
  stream->is_default = true;
  return *stream;
}

Stream& Streams::add_branch(Stream& stream, int device) {
  Stream& branch =
      *stream.branches.emplace_back(create(device, true, fmt::format("branch {}", stream.branches.size() + 2)));
  journal_.stream(branch.id).branch_of = stream.id;
  return branch;
}

void Streams::destroy(Stream& stream) {
  if (stream.capture && stream.capture->origin == stream.id) end_capture(*std::shared_ptr(stream.capture));
  std::erase(capturing_, &stream);
}

void Streams::capture(Stream& stream, std::shared_ptr<StreamCapture> capture) {
  if (!stream.capture) capturing_.push_back(&stream);
  stream.capture = std::move(capture);
}

void Streams::end_capture(StreamCapture& capture) {
  --capture.graph->captures;
  capture.graph.reset();
  for (Stream* stream : capturing_) {
    if (stream->capture.get() == &capture) stream->capture.reset();
  }
  std::erase_if(capturing_, [](const Stream* stream) { return !stream->capture; });
}

std::vector<StreamCapture*> Streams::captures_that_block(const Stream& stream) const {
  std::vector<StreamCapture*> captures;
  for (const Stream* other : capturing_) {
    if (stream.is_default && other->device == stream.device && !other->non_blocking)
      captures.push_back(other->capture.get());
  }
  return captures;
}

void Streams::require_not_blocked(const Stream& stream, CallSite site) const {
  const std::vector<StreamCapture*> captures = captures_that_block(stream);
  if (captures.empty()) return;
  for (StreamCapture* capture : captures) capture->invalidate(site);
  throw capture_failure(*captures.front(), Status::StreamCaptureImplicit,
                        "uses the default stream, which would wait for a stream that is being captured",
                        "Put the work in the captured stream, or after cudaStreamEndCapture.");
}

void Streams::join(Stream& stream, const StreamClock& clock) {
  stream.clock.join(clock);
  if (!stream.is_default && !stream.non_blocking) devices_[stream.device].blocking.join(clock);
  devices_[stream.device].all.join(clock);
}

StreamClock Streams::tail_of(const Stream& stream) const {
  StreamClock clock = stream.clock;
  if (stream.is_default) clock.join(devices_.at(stream.device).blocking);
  return clock;
}

StreamClock Streams::tail_of(int device) const {
  return devices_.contains(device) ? devices_.at(device).all : StreamClock();
}

void Streams::drop_awaited(StreamClock& clock) const {
  std::erase_if(clock.done, [&](const auto& entry) { return entry.second <= host_.count(entry.first); });
}

std::optional<StreamOrder> Streams::enqueue(Stream& stream, Work work) {
  if (stream.capture) {
    stream.capture->add(stream, std::move(work));
    return std::nullopt;
  }
  // The default stream and the other blocking streams of its device wait for each other.
  DeviceClocks& device = devices_[stream.device];
  const bool is_blocking = !stream.is_default && !stream.non_blocking;
  if (stream.is_default) {
    require_not_blocked(stream, work.site);
    stream.clock.join(std::exchange(device.blocking, {}));
  } else if (is_blocking && device.default_stream) {
    drop_awaited(device.default_stream->clock);
    stream.clock.join(device.default_stream->clock);
  }
  drop_awaited(stream.clock);
  const std::uint64_t number = stream.clock.done[stream.id] = ++stream.enqueued;
  if (is_blocking) device.blocking.join(stream.clock);
  device.all.join(stream.clock);

  work.event.device = stream.device;
  work.event.stream = stream.id;
  work.event.called = work.event.returned = now_;
  const std::size_t event = journal_.add_event(work.event, work.site);
  if (work.event.kind == HostEvent::Kind::Launch) last_launches_[stream.id] = {number, work.event.name, work.site};
  if (queue_.size() >= kMaxQueued) run_oldest();
  StreamOrder order{stream.id, stream.clock, host_waits_, work.graph_launch, work.was_captured};
  if (work.on_queued) work.on_queued(order);
  queue_.emplace_back(std::move(work), order, event, stream.device, now_);
  return order;
}

void Streams::run(const Queued& queued) {
  double& free_at = free_at_[{queued.device, queued.work.engine}];
  const double start =
      std::max({queued.called, end_of(queued.order.clock), queued.work.engine == DeviceEngine::None ? 0 : free_at});
  journal_.event(queued.event).start = start;
  const auto work = [&] { return queued.work.run(queued.order, queued.event); };
  const double end = free_at = start + (queued.work.run ? run_unless_stopped(work) : 0);
  ends_[queued.order.stream].push_back(end);
  HostEvent& event = journal_.event(queued.event);
  event.end = end;
  event.ran = true;
  if (!event.graph) return;
  double& graph_end = journal_.event(*event.graph).end;
  graph_end = std::max(graph_end, end);
}

void Streams::run_oldest() {
  const Queued oldest = std::move(queue_.front());
  queue_.pop_front();
  run(oldest);
}

void Streams::drain() {
  while (!queue_.empty()) run_oldest();
}

void Streams::run_up_to(const StreamClock& clock) {
  const auto is_due = [&](const Queued& queued) { return is_within(queued.order, clock); };
  // Memory is freed after all work that was called before, so that a race with any of it is seen as one.
  const auto last_free = std::find_if(queue_.rbegin(), queue_.rend(), [&](const Queued& queued) {
    return queued.work.event.kind == HostEvent::Kind::Free && is_due(queued);
  });
  auto up_to_free = queue_.rend() - last_free;
  std::deque<Queued> due;
  for (Queued& queued : std::exchange(queue_, {}))
    (up_to_free-- > 0 || is_due(queued) ? due : queue_).push_back(std::move(queued));
  for (; !due.empty(); due.pop_front()) run(due.front());
}

bool Streams::run_if_no_work(const StreamClock& clock) {
  const auto is_work = [&](const Queued& queued) {
    return queued.work.engine != DeviceEngine::None && is_within(queued.order, clock);
  };
  if (std::ranges::any_of(queue_, is_work)) return false;
  run_up_to(clock);
  return true;
}

void Streams::wait(const StreamClock& clock) {
  run_up_to(clock);
  host_.join(clock);
  ++host_waits_;
  for (auto& [index, device] : devices_) {
    for (const auto [stream, count] : clock.done) {
      if (device.all.count(stream) <= count) device.all.done.erase(stream);
      if (device.blocking.count(stream) <= count) device.blocking.done.erase(stream);
    }
  }
  now_ = std::max(now_, end_of(clock));
}

bool Streams::has_run(const StreamClock& clock) const {
  return std::ranges::all_of(clock.done, [&](const auto& entry) { return entry.second <= ends_[entry.first].size(); });
}

double Streams::end_of(const StreamClock& clock) const {
  double end = 0;
  for (const auto [stream, count] : clock.done) {
    const std::size_t last = std::min(count, ends_[stream].size());
    if (last > 0) end = std::max(end, ends_[stream][last - 1]);
  }
  return end;
}

std::vector<Streams::LastLaunch> Streams::unawaited_launches() const {
  std::vector<LastLaunch> launches;
  for (const auto& [stream, launch] : last_launches_) {
    if (launch.number > host_.count(stream)) launches.push_back(launch);
  }
  return launches;
}

}  // namespace wg::runtime
