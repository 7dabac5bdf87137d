#include "runtime/core/launch/queued_launch.hpp"

#include <algorithm>
#include <functional>

#include "engine/analysis/findings/phrases.hpp"
#include "engine/base/error.hpp"
#include "engine/run/record.hpp"
#include "runtime/core/launch/script_launch.hpp"
#include "runtime/core/memory/memory_calls.hpp"
#include "runtime/core/ordering/host_races.hpp"
#include "runtime/core/report/period.hpp"
#include "runtime/core/report/verdict.hpp"

namespace wg::runtime {
namespace {

/// Of kernels that launch each other in a chain.
constexpr std::uint32_t kMaxGenerations = 10'000;

/// What a device would do about a fault. It lets the others pass.
Status error_of(Fault::Kind kind) {
  using enum Fault::Kind;
  if (kind == OutOfBounds || kind == HostPointer || kind == UseAfterFree || kind == StackOverflow)
    return Status::IllegalAddress;
  if (kind == Misaligned) return Status::MisalignedAddress;
  if (kind == Assertion) return Status::Assert;
  return kind == Trap || kind == InvalidFree || kind == BadCopy ? Status::LaunchFailure : Status::Success;
}

/// A launch between its call and its turn.
class QueuedLaunch {
 public:
  QueuedLaunch(Runtime& runtime, const KernelEntry& kernel, Launch launch, int device)
      : runtime_(runtime),
        kernel_(kernel),
        launch_(std::move(launch)),
        site_(runtime.call_site()),
        device_(device),
        scripts_kernel_(kernel_as_launched(runtime, *kernel.kernel, launch_)) {}

  double operator()(const StreamOrder& order, std::size_t event) const {
    std::vector<Launch> children;
    double duration = run_grid(launch_, order, event, children);
    std::vector<std::pair<Launch, std::uint32_t>> waiting;  // With its generation. The last is next.
    for (std::uint32_t generation = 0; runtime_.sticky_error == Status::Success;) {
      for (; !children.empty(); children.pop_back()) waiting.emplace_back(std::move(children.back()), generation + 1);
      if (waiting.empty()) break;
      Launch child;
      std::tie(child, generation) = std::move(waiting.back());
      waiting.pop_back();
      duration += run_child(child, generation, order, event, duration, children);
    }
    return duration;
  }

 private:
  /// On the timeline a child lies within the launch that the host made, `delay` after its start.
  double run_child(const Launch& child, std::uint32_t generation, const StreamOrder& order, std::size_t host_event,
                   double delay, std::vector<Launch>& children) const {
    const ptx::Kernel& kernel = kernel_.code->program->kernel(child.entry);
    if (generation > kMaxGenerations) {
      runtime_.journal.report({.kind = FindingKind::Hang,
                               .place = kernel.declared_at,
                               .message = fmt::format("{} is launched by a chain of {} kernels, each by the one before",
                                                      kernel.name, kMaxGenerations),
                               .advice = "Check that the recursion ends."});
      stop_program(runtime_, kExitFindings);
    }
    const HostEvent& host = runtime_.journal.event(host_event);
    const double start = host.start + delay;
    HostEvent event{.kind = HostEvent::Kind::Launch,
                    .name = kernel.name,
                    .device = host.device,
                    .stream = host.stream,
                    .called = start,
                    .returned = start,
                    .start = start,
                    .ran = true};
    event.shape = child.shape;
    const std::size_t number = runtime_.journal.add_event(std::move(event), site_);
    const double duration = run_grid(child, order, number, children);
    runtime_.journal.event(number).end = start + duration;
    return duration;
  }

  /// Returns its duration, and leaves what its threads launched in `children`.
  double run_grid(const Launch& launch, const StreamOrder& order, std::size_t event,
                  std::vector<Launch>& children) const {
    const bool among_streams = runtime_.checking_streams();
    analysis::LaunchFootprint footprint;
    run::RecordOptions options = options_for_run();
    options.children = &children;
    if (scripts_kernel_ && &launch == &launch_) options.kernel = scripts_kernel_.get();
    if (scripts_kernel_) runtime_.journal.dialects.choose(scripts_kernel_->dialect);
    if (options.coverage == Coverage::Sample && runtime_.repeats.is_repeat(launch, order.stream))
      options.coverage = Coverage::None;
    options.tries_debug_build = kernel_.grids_run++ < 2;  // A loop of launches should not pay for it each time.
    const std::vector<EarlyAccesses::Access> early = runtime_.early_accesses.take(order);
    if (among_streams || !early.empty()) options.footprint = &footprint;
    std::vector<Fault> faults;
    const auto& program = kernel_.code->program;
    const bool simulated = runtime_.device().simulated;
    LaunchTimes::Forecast forecast;
    if (simulated) {
      forecast = runtime_.times.forecast(runtime_.executor(), *program, launch);
      options.progress = &runtime_.slow_run_notice.begin(program->kernel(launch.entry).name, launch.shape.grid.count());
      options.progress->on_early_finding = std::bind_front(&Journal::tell_early, &runtime_.journal);
    }
    const NanTrail::Contents before = runtime_.checking() && options.coverage != Coverage::None
                                          ? runtime_.nans.before_launch(runtime_.executor(), *program, launch)
                                          : NanTrail::Contents{};
    Capture capture = run::record(runtime_.executor(), program, launch, options, &faults);
    if (simulated) runtime_.slow_run_notice.end();
    runtime_.printed += capture.printed;

    if (scripts_kernel_) mute_library_code(runtime_, site_, capture, faults);
    for (Finding& finding : capture.findings) add_host_side(finding, faults);
    for (const Finding& finding : capture.findings) runtime_.journal.report(finding, capture.program->sources);
    for (const Finding& hint : capture.hints) runtime_.journal.hint(hint, program->sources);
    note_memory(capture, runtime_.journal.event(event));
    judge_early_accesses(runtime_, early, footprint, capture.kernel.name, site_);
    if (among_streams) {
      for (const Finding& race :
           runtime_.races.launch(order, capture.kernel.name, runtime_.sites.line(site_), std::move(footprint))) {
        runtime_.journal.report(race);
      }
    }
    for (const Fault& fault : faults) {
      if (runtime_.sticky_error == Status::Success && !is_watched()) runtime_.sticky_error = error_of(fault.kind);
    }
    if (runtime_.sticky_error != Status::Success)
      runtime_.journal.event(event).error = runtime_.name_status(runtime_.sticky_error);
    if (!simulated) forecast = runtime_.times.forecast(capture);
    const double duration = runtime_.times.microseconds(capture, forecast);
    const auto kept = std::make_shared<const Capture>(std::move(capture));
    runtime_.journal.add_launch(kept, event, duration, runtime_.settings.profile ? forecast.prediction : nullptr);
    if (runtime_.checking()) runtime_.nans.after_launch(runtime_.executor(), *kept, before, event);
    if (std::ranges::any_of(faults, run::never_ends))
      stop_program(runtime_, kExitFindings);  // On a GPU the program would get no further.
    return duration;
  }

  run::RecordOptions options_for_run() const {
    const Settings& settings = runtime_.settings;
    run::RecordOptions options{.fast = settings.fast,
                               .time_plain_kernel = false,
                               .seed = settings.seed,
                               .snapshot_budget = runtime_.journal.snapshot_budget(),
                               .shared_opt_in = kernel_.dynamic_shared_limit.has_value()};
    options.finds_first_nan = false;
    options.keeps_heat = runtime_.journal.may_keep_capture() || open_period();
    options.coverage = settings.coverage;
    options.large_clusters = kernel_.resources.large_clusters;
    options.lists_all_allocations = options.snapshot_budget != 0;
    if (settings.profile && !runtime_.device().simulated) {
      options.time_plain_kernel = true;
      options.snapshot_budget = run::RecordOptions{}.snapshot_budget;
      options.lists_all_allocations = true;
    }
    if (settings.step_budget != 0) options.step_budget = settings.step_budget;
    options.find_rows = [this](Address address) -> std::optional<analysis::PitchedRows> {
      const Allocation* found = runtime_.allocations.find(address);
      if (found == nullptr || !found->pitched) return std::nullopt;
      return analysis::PitchedRows{pitch_for(found->row_bytes), found->row_bytes};
    };
    for (const auto& [handle, texture] : runtime_.textures) {
      const std::uint64_t texels = Array{.format = texture.format, .extent = texture.extent}.bytes();
      if (texture.extent.width == 0 || texels > options.snapshot_budget) continue;  // A surface has no extent here.
      auto bytes = texture.array != 0 ? std::make_shared<Bytes>(texels) : nullptr;
      if (bytes) runtime_.executor().read_array(texture.array, *bytes);
      options.textures.push_back({handle, texture, std::move(bytes)});
    }
    return options;
  }

  /// The cause is often in the launch or in a cudaFree.
  void add_host_side(Finding& finding, const std::vector<Fault>& faults) const {
    const ptx::SourceLine call = runtime_.sites.line(site_);
    if (finding.place.line == 0) {
      finding.place = call;
      return;
    }
    if (finding.kind != FindingKind::UseAfterFree && finding.kind != FindingKind::HostPointer &&
        finding.kind != FindingKind::OutOfBounds && finding.kind != FindingKind::InvalidLaunch)
      return;
    if (call.line == 0) return;
    finding.related.push_back(call);
    finding.advice += fmt::format(" The launch is on {}.", analysis::name_line(call, finding.place));
    for (const Fault& fault : faults) {
      const Allocation* freed =
          fault.kind == Fault::Kind::UseAfterFree ? runtime_.allocations.find_near(fault.address) : nullptr;
      if (finding.kind != FindingKind::UseAfterFree || freed == nullptr || !freed->freed_at) continue;
      const ptx::SourceLine line = runtime_.sites.line(*freed->freed_at);
      if (std::ranges::count(finding.related, line) != 0) continue;
      finding.related.push_back(line);
      finding.advice +=
          fmt::format(" The host frees {} on {}.", freed->label(), analysis::name_line(line, finding.place));
    }
  }

  void note_memory(const Capture& capture, HostEvent& event) const {
    for (const Buffer& buffer : capture.buffers) {
      Allocation* allocation = runtime_.allocations.find(buffer.region.base);
      if (allocation == nullptr) continue;
      const BufferUse* use = capture.totals ? capture.totals->use_of(allocation->base) : nullptr;
      const auto parameter = std::ranges::find(capture.kernel.parameters, buffer.name, &ptx::Parameter::name);
      const bool is_argument = parameter != capture.kernel.parameters.end() && parameter->type == buffer.type;
      if ((is_argument && buffer.type.name != "void") || allocation->is_symbol)
        runtime_.allocations.set_type(*allocation, buffer.type);
      if (is_argument && allocation->name.empty() && scripts_kernel_ && capture.kernel.declared_at.line != 0)
        runtime_.journal.allocation(allocation->index).name = allocation->name = buffer.name;
      if (is_argument || use != nullptr) allocation->last_launch = {site_, capture.shape.threads()};
      const HostSpan whole = allocation->span(allocation->base, allocation->size);
      const bool counted = capture.totals && !capture.totals->buffers.empty();
      const bool is_written = counted ? use != nullptr && use->was_written() : is_argument && !parameter->is_const;
      if (counted ? use != nullptr && use->was_read() : is_argument) event.reads.push_back(whole);
      if (is_written) event.writes.push_back(whole);
      if (use != nullptr) check_peer(*allocation);
      if (counted ? is_written : is_written && capture.checked_blocks)
        runtime_.unwritten.overwrite(allocation->base, allocation->size);
    }
  }

  void check_peer(const Allocation& allocation) const {
    const int owner = static_cast<int>(allocation.device);
    if (!allocation.on_device() || owner == device_ || runtime_.peers.contains({device_, owner})) return;
    runtime_.report(site_, FindingKind::OutOfBounds,
                    fmt::format("{} runs on device {} and uses {}, which is memory of device {}", kernel_.kernel->name,
                                device_, allocation.label(), owner),
                    "Check the cudaSetDevice before the allocation and the launch, or call cudaDeviceEnablePeerAccess.",
                    {runtime_.sites.line(allocation.site)});
    if (!is_watched()) runtime_.sticky_error = Status::IllegalAddress;
  }

  Runtime& runtime_;
  const KernelEntry& kernel_;
  Launch launch_;
  CallSite site_;
  int device_;
  std::shared_ptr<const ptx::Kernel> scripts_kernel_;
};

}  // namespace

Work::Run queue_launch(Runtime& runtime, const KernelEntry& kernel, Launch launch, int device) {
  return QueuedLaunch(runtime, kernel, std::move(launch), device);
}

}  // namespace wg::runtime
