#include "runtime/core/runtime.hpp"

#include <cstdio>

#include "engine/analysis/findings/phrases.hpp"
#include "engine/run/targets.hpp"
#include "engine/timing/call_times.hpp"
#include "runtime/core/graphs/graph_memory.hpp"
#include "runtime/core/report/say.hpp"

namespace wg::runtime {
namespace {

/// Shorter pauses between calls are mostly noise, and would make modelled times differ from run to run.
constexpr double kShortestHostMicroseconds = 2000;

// The same handles in both of CUDA's APIs.
constexpr Address kLegacyStream = 1;
constexpr Address kPerThreadStream = 2;

}  // namespace

Executor& Runtime::executor() {
  if (executor_) return *executor_;
  executor_ = run::open_executor(settings.target);
  for (const ptx::Module* module : executor_->device().simulated ? std::vector<const ptx::Module*>{} : modules.all()) {
    const auto mismatch = run::mismatch_of(*module, executor_->device(), settings.target);
    if (!mismatch || mismatch->outcome != run::Mismatch::Outcome::Simulated) continue;
    say("warpglass: this runs on the simulator: {}\n", mismatch->why);
    executor_ = run::open_executor({.backend = run::Backend::Cpu});
  }
  if (executor_->device().simulated) executor_->set_limit(Limit::StackSize, kDefaultStackBytes);
  return *executor_;
}

void Runtime::require_device(int index, FindingKind kind) const {
  if (index >= 0 && index < settings.device_count) return;
  throw Failure{
      fmt::format("is given device {}, but the program has {}", index, counted(settings.device_count, "device")),
      "Devices are numbered from 0, and cudaGetDeviceCount tells how many there are.", Status::InvalidDevice, kind};
}

void Runtime::throw_sticky_error() const {
  if (sticky_error != Status::Success) throw Answer{sticky_error};
}

void Runtime::begin_call(const ApiCall& call, ThreadState& caller) {
  call_ = call;
  call_site_.reset();
  thread_ = &caller;
  streams.pass_time(pause());
}

double Runtime::pause() const {
  const double microseconds = seconds_since_last_call() * 1e6;
  // Filling the inputs overlaps with nothing, and takes as long as our checks of host code make it.
  return microseconds >= kShortestHostMicroseconds && streams.has_had_work() ? microseconds : 0;
}

Ranges::Moment Runtime::moment() const {
  return {streams.now() + pause(), static_cast<std::uint32_t>(journal.next_event())};
}

void Runtime::end_call() {
  if (call_site_) streams.pass_time(timing::kCallMicroseconds);
  early_accesses.close_again(streams);
  thread_->notes = {};
  since_return_ = {};
}

CallSite Runtime::call_site() {
  if (!call_site_) call_site_ = sites.here(call_.name);
  return *call_site_;
}

std::string Runtime::argument(unsigned nth, const std::string& otherwise) {
  const std::string name = sites.argument(call_site(), call_name(), nth);
  return name.empty() ? otherwise : name;
}

Stream& Runtime::stream(const void* handle) {
  if (address_of(handle) == kPerThreadStream || (handle == nullptr && per_thread_streams)) {
    auto& own = thread().own_streams[current_device()];
    if (!own) own = streams.create(current_device(), false, "per-thread stream");
    return *own;
  }
  return handle == nullptr || address_of(handle) == kLegacyStream ? streams.default_stream(current_device())
                                                                  : *stream_handles.at(handle);
}

Work Runtime::work(HostEvent::Kind kind, DeviceEngine engine, Work::Run run) {
  return {{.kind = kind, .name = call_.name},
          call_site(),
          engine,
          [this, run = std::move(run), site = call_site()](const StreamOrder& order, std::size_t event) {
            early_accesses.open_all();
            if (!run || sticky_error != Status::Success) return 0.0;
            const double duration = run(order, event);
            if (!graph_memory.empty()) check_graph_memory(*this, event, site);
            return duration;
          }};
}

std::size_t Runtime::log_call(HostEvent::Kind kind) {
  const double now = streams.now();
  return journal.add_event({.kind = kind,
                            .name = call_.name,
                            .device = static_cast<std::uint32_t>(current_device()),
                            .called = now,
                            .returned = now,
                            .start = now,
                            .end = now,
                            .ran = true},
                           call_site());
}

void Runtime::wait(const StreamClock& clock, std::size_t event) {
  streams.wait(clock);
  pools.release_unused();
  races.note_wait(clock, streams.host_waits());
  if (streams.idle()) races.retire(streams.host_clock());
  std::fwrite(printed.data(), 1, printed.size(), stdout);
  printed.clear();
  HostEvent& waiting = journal.event(event);
  waiting.returned = streams.now();
  if (!waiting.stream) waiting.end = streams.now();
  if (sticky_error != Status::Success) waiting.error = name_status(sticky_error);
  throw_sticky_error();
}

void Runtime::report(CallSite site, FindingKind kind, std::string message, std::string advice,
                     std::vector<ptx::SourceLine> related) {
  journal.report({kind, sites.line(site), 0, std::move(related), std::move(message), std::move(advice)});
}

void Runtime::report(const Failure& failure) {
  Finding finding{.kind = failure.kind,
                  .place = sites.line(call_site()),
                  .message = fmt::format("{} {}", call_name(), failure.message),
                  .advice = fmt::format("It fails with {}.", name_status(failure.status))};
  if (!failure.advice.empty()) finding.advice += " " + failure.advice;
  if (failure.earlier) {
    finding.related = {sites.line(*failure.earlier)};
    finding.message += " on " + analysis::name_line(finding.related.front(), finding.place);
  }
  if (failure.kind == FindingKind::InvalidCopy) {
    const bool is_fill = std::string_view(call_name()).find("Memset") != std::string_view::npos;
    journal.event(log_call(is_fill ? HostEvent::Kind::Fill : HostEvent::Kind::Copy)).error =
        name_status(failure.status);
  }
  if (failure.kind == FindingKind::RefusedCall) return journal.hint(finding, sites.sources());
  journal.report(finding);
}

}  // namespace wg::runtime
