#include "engine/run/record.hpp"

#include <algorithm>
#include <functional>
#include <set>
#include <tuple>

#include "engine/analysis/findings/faults.hpp"
#include "engine/analysis/findings/hints.hpp"
#include "engine/analysis/findings/triton_terms.hpp"
#include "engine/analysis/launch_analysis.hpp"
#include "engine/base/error.hpp"
#include "engine/run/first_nan.hpp"
#include "engine/run/grid_sync.hpp"
#include "engine/run/predict.hpp"
#include "engine/run/reruns.hpp"
#include "engine/run/snapshots.hpp"

namespace wg::run {
namespace {

std::optional<Finding> invalid_launch(Executor& executor, const Capture& capture, const Launch& launch,
                                      const RecordOptions& options) {
  const ptx::Module& module = *capture.program->module;
  KernelResources resources = resources_of(module, *module.find_function(launch.entry));
  resources.shared_opt_in = options.shared_opt_in;
  resources.large_clusters = options.large_clusters;
  resources.registers_per_thread = executor.registers_per_thread(launch.module, launch.entry);
  std::optional<std::string> broken = broken_limit(launch.shape, executor.device(), resources);
  if (!broken) return std::nullopt;
  return Finding{.kind = FindingKind::InvalidLaunch,
                 .place = capture.kernel.declared_at,
                 .message = std::move(*broken),
                 .advice = fmt::format("The device refuses this launch, so {} did not run.", capture.kernel.name)};
}

using FindingsOf = std::function<std::vector<Finding>(const std::vector<Fault>&)>;

/// Has a long launch tell Progress::on_early_finding of each finding once.
void tell_early(LaunchOptions& options, const Capture& capture, FindingsOf findings_of) {
  if (options.progress == nullptr || !options.progress->on_early_finding) return;
  using Told = std::set<std::tuple<FindingKind, std::string, std::uint32_t>>;
  options.on_long_run = [&capture, &tell = options.progress->on_early_finding, findings_of = std::move(findings_of),
                         told = std::make_shared<Told>()](const std::vector<Fault>& faults) {
    std::vector<Finding> findings = findings_of(faults);
    analysis::put_in_triton_terms(analysis::context_of(capture), findings);
    for (Finding& finding : findings) {
      if (finding.place.line == 0 || !told->emplace(finding.kind, finding.place.file, finding.place.line).second)
        continue;
      finding.advice = "The launch is still running. The count and the advice follow when it ends.";
      tell(finding, capture.program->sources);
    }
  };
}

Outcome simulate_with_observers(Executor& executor, const Launch& launch, LaunchOptions options, Capture& capture,
                                const analysis::LaunchContext& context, const RecordOptions& wanted) {
  analysis::LaunchFootprint* footprint = wanted.footprint;
  analysis::LaunchAnalysis analysis(context, {.footprint = footprint != nullptr, .heat = wanted.keeps_heat});
  options.observers = analysis.observers();
  tell_early(options, capture, [&](const std::vector<Fault>& faults) { return analysis.findings_so_far(faults); });
  Outcome outcome = executor.launch(launch, options);
  analysis::Results results = analysis.finish(outcome.faults);
  if (!outcome.checked_blocks) capture.totals = std::move(results.totals);
  capture.findings = std::move(results.findings);
  capture.hints = std::move(results.hints);
  if (footprint != nullptr) *footprint = std::move(results.footprint);
  return outcome;
}

Outcome launch_unobserved(Executor& executor, const Launch& launch, LaunchOptions options, Capture& capture,
                          const analysis::LaunchContext& context, bool may_run_twice) {
  tell_early(options, capture,
             [&](const std::vector<Fault>& faults) { return analysis::describe_faults(context, faults); });
  Outcome outcome = executor.launch(launch, options);
  if (may_run_twice && options.detail == Detail::Checked && ran_out_of_time(outcome, options.progress))
    retry_without_probes(executor, launch, options.progress, capture, outcome);
  capture.findings = analysis::describe_faults(context, outcome.faults);
  capture.totals = std::move(outcome.totals);
  capture.measured_trace = std::move(outcome.trace);
  if (capture.totals) capture.hints = analysis::speed_hints(context, *capture.totals);
  if (ran_out_of_time(outcome, options.progress)) report_time_limit(executor, capture, outcome);
  return outcome;
}

void mark_written(Capture& capture) {
  for (Buffer& buffer : capture.buffers) {
    if (!buffer.before) continue;
    if (const BufferUse* use = capture.totals->use_of(buffer.region.base)) {
      buffer.written = use->written_elements(buffer.type.size);
    }
  }
}

}  // namespace

bool never_ends(const Fault& fault) {
  using enum Fault::Kind;
  return fault.kind == Deadlock || fault.kind == NoProgress || fault.kind == StepBudget;
}

Capture describe_launch(Executor& executor, std::shared_ptr<const ptx::Program> program, const Launch& launch,
                        const RecordOptions& options) {
  Capture capture{.program = std::move(program),
                  .shape = launch.shape,
                  .arguments = launch.arguments,
                  .cooperative = launch.cooperative,
                  .device = executor.device(),
                  .seed = options.seed,
                  .textures = options.textures};
  capture.kernel = options.kernel != nullptr ? *options.kernel : capture.program->kernel(launch.entry);
  capture.buffers = named_buffers(executor, *capture.program, capture.kernel, launch);
  if (std::optional<Finding> refused = invalid_launch(executor, capture, launch, options))
    capture.findings.push_back(std::move(*refused));
  return capture;
}

Capture record(Executor& executor, std::shared_ptr<const ptx::Program> program, const Launch& launch,
               const RecordOptions& options, std::vector<Fault>* faults) {
  Capture capture = describe_launch(executor, std::move(program), launch, options);
  const Coverage coverage = launch.cooperative ? Coverage::All : options.coverage;
  const bool observed = capture.device.simulated && !options.fast && coverage != Coverage::None;
  capture.checks = analysis::kinds_checked(observed);
  const std::size_t named = capture.buffers.size();
  if (options.lists_all_allocations) {
    for (const Region& region : executor.regions()) add_unnamed(capture.buffers, named, region);
  }
  snapshot_before(executor, capture.buffers, options);

  if (!capture.findings.empty()) {
    for (Buffer& buffer : capture.buffers) buffer.after = buffer.before;
    return capture;
  }

  const LaunchOptions how{.detail = options.fast ? Detail::Fast : Detail::Checked,
                          .progress = options.progress,
                          .seed = options.seed,
                          .step_budget = options.step_budget,
                          .as_written = options.tries_debug_build ? capture.program->as_written : nullptr,
                          .coverage = coverage,
                          .trace_block = options.trace_block};
  analysis::LaunchContext context = analysis::context_of(capture, options.find_rows);
  context.stays_narrow = narrow_accesses(capture);
  Outcome outcome = observed ? simulate_with_observers(executor, launch, how, capture, context, options)
                             : launch_unobserved(executor, launch, how, capture, context, options.time_plain_kernel);
  explain_grid_sync(capture);
  capture.hints.insert(capture.hints.begin(), outcome.hints.begin(), outcome.hints.end());
  capture.printed = std::move(outcome.printed);
  capture.checked_blocks = std::move(outcome.checked_blocks);
  capture.stopped = outcome.stopped;
  capture.time_ms = outcome.time_ms;
  if (capture.totals && !options.lists_all_allocations) {
    for (const BufferUse& use : capture.totals->buffers) {
      if (const auto region = executor.region_at(use.base)) add_unnamed(capture.buffers, named, *region);
    }
  }
  if (capture.totals) mark_written(capture);
  snapshot_after(executor, capture.buffers, observed && capture.totals ? &*capture.totals : nullptr);

  if (!capture.device.simulated && options.time_plain_kernel && outcome.faults.empty() && !outcome.stopped) {
    time_plain_kernel(executor, launch, options.progress, capture);
  }
  if (auto hint = options.finds_first_nan ? first_nan_hint(capture, options.progress) : std::nullopt)
    capture.hints.push_back(std::move(*hint));
  for (std::vector<Finding>* list : {&capture.findings, &capture.hints}) analysis::put_in_triton_terms(context, *list);
  analysis::rank_hints(capture.hints);
  if (faults != nullptr) *faults = std::move(outcome.faults);
  if (options.children != nullptr) *options.children = std::move(outcome.children);
  return capture;
}

}  // namespace wg::run
