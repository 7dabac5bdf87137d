#include "engine/analysis/launch_analysis.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <optional>

#include "engine/analysis/counters/totals_observers.hpp"
#include "engine/analysis/findings/aliased_shared.hpp"
#include "engine/analysis/findings/faults.hpp"
#include "engine/analysis/findings/hints.hpp"
#include "engine/analysis/global_log.hpp"
#include "engine/analysis/races/race_detector.hpp"
#include "engine/analysis/races/unneeded_reads.hpp"
#include "engine/analysis/spares.hpp"

namespace wg::analysis {
namespace {

void append(std::vector<Finding>& to, std::vector<Finding> more) { std::ranges::move(more, std::back_inserter(to)); }

}  // namespace

/// Hears each event once and hands it on, so that the observers share the work of finding an access's shape.
///
/// A fork counts and checks all that stays within a block, and logs the accesses to global memory.
class LaunchAnalysis::State final : public Observer {
 public:
  /// With a log it is a fork, for that many blocks.
  State(const LaunchContext& context, Analyses wanted, std::uint64_t blocks, std::unique_ptr<GlobalLog> log = nullptr)
      : context_(context),
        wanted_(wanted),
        log_(std::move(log)),
        shapes_(context.module().instructions.size()),
        barriers_(context) {
    if (!log_) buffers_ = trackers_.give_back(trackers_.take(context.shape, wanted.heat));
    if (wanted.totals) totals_.emplace(context, blocks);
    if (wanted.races) races_.emplace(context, shapes_.sites(), log_ ? 0 : blocks);
  }

  unsigned interests(std::uint64_t /*block*/) const override {
    return kAccesses | kSynchronization | (totals_ ? kRuns | kBranches | kPrivateAccesses : 0);
  }

  void on_block_begin(std::uint64_t block, std::uint32_t slot) override {
    if (slot >= alive_.size()) alive_.resize(slot + 1);
    alive_[slot] = block;
    if (log_) log_->on_block_begin(block);
    if (races_) races_->on_block_begin(block, slot);
    if (totals_) totals_->stores.on_block_begin(slot);
  }

  void on_block_end(std::uint64_t block, std::uint32_t slot) override {
    alive_[slot].reset();
    if (races_) races_->on_block_end(slot);
    if (!totals_) return;
    totals_->runs.on_block_end(slot);
    totals_->stores.on_block_end(row_of(block), slot);
  }

  void on_run(const RunEvent& event) override {
    totals_->runs.on_run(event);
    totals_->cost_of(row_of(event.block)).instructions += event.count;
  }

  void on_branch(const BranchEvent& event) override { totals_->branches.on_branch(event, row_of(event.block)); }

  void on_access(const AccessEvent& event) override {
    if (event.mask == 0) return;
    const ptx::Space space = event.region->space;
    space == ptx::Space::Global   ? on_global_access(event)
    : space == ptx::Space::Shared ? on_shared_access(event)
                                  : on_private_access(event);
  }

  void on_use(const UseEvent& event) override {
    const auto read = unneeded_.release(event);
    if (!read) return;
    const Access access = shapes_.resolve(*read);
    log_ && read->region->space != ptx::Space::Shared ? log_->on_access(access, GlobalLog::kRaces)
                                                      : races_->on_access(access);
  }

  void on_barrier_arrive(const WarpEvent& event) override { barriers_.on_arrive(event); }

  void on_barrier_release(std::uint64_t /*block*/, std::uint32_t slot, std::uint32_t /*warps*/) override {
    barriers_.on_release(slot);
    if (races_) races_->on_barrier(slot);
    if (log_) log_->on_barrier();
  }

  void on_warp_sync(const WarpEvent& event) override {
    if (races_) races_->on_warp_sync(event);
    if (log_) log_->on_warp_sync(event);
  }

  void on_fence(const FenceEvent& event) override {
    if (races_) races_->on_fence(event);
  }

  void on_phase(const PhaseEvent& event) override {
    if (races_) races_->on_phase(event);
  }

  void on_async(const AsyncEvent& event) override {
    if (races_) races_->on_async(event);
  }

  void on_landing(const AccessEvent& event) override {
    if (races_ && event.region->space == ptx::Space::Shared) races_->on_landing(shapes_.resolve(event));
  }

  void on_blocks_skipped() override {
    has_skipped_ = true;
    if (races_) races_->on_blocks_skipped();
  }

  std::unique_ptr<Observer> fork(std::uint64_t blocks) const override {
    return std::make_unique<State>(context_, wanted_, blocks, spare_logs_.take());
  }

  void merge(Observer& forked) override {
    const auto& other = static_cast<State&>(forked);
    const std::vector<std::uint32_t> sites = shapes_.adopt_sites(other.shapes_);
    barriers_.merge(other.barriers_);
    if (totals_) totals_->merge(*other.totals_, other.log_->blocks(), sites);
    if (!races_) return;
    races_->merge(*other.races_);
    other.log_->tell(*races_, shapes_, sites);
  }

  void absorb(Observer& forked) override {
    std::unique_ptr<GlobalLog> log = std::move(static_cast<State&>(forked).log_);
    std::unique_ptr<BufferTracker> buffers = trackers_.take(context_.shape, wanted_.heat);
    log->tell(*buffers);
    trackers_.give_back(std::move(buffers));
    log->clear();
    spare_logs_.give_back(std::move(log));
  }

  std::vector<Finding> findings_so_far(const std::vector<Fault>& faults) const {
    std::vector<Finding> findings = describe_faults(context_, faults);
    std::vector<Finding> hints;
    if (races_) races_->describe(findings, hints);
    return findings;
  }

  Results finish(const std::vector<Fault>& faults) {
    if (races_) races_->on_launch_end();
    for (std::uint32_t slot = 0; slot < alive_.size(); ++slot) {
      if (alive_[slot]) on_block_end(*alive_[slot], slot);
    }
    Results results{.findings = describe_faults(context_, faults)};
    if (std::ranges::count(faults, Fault::Kind::BarrierDivergence, &Fault::kind) == 0)
      results.hints = barriers_.hints();
    if (totals_ && !has_skipped_) {
      results.totals = take_totals();
      append(results.hints, aliased_shared_hints(context_, shapes_.sites(), totals_->traffic.traffic()));
      append(results.hints,
             speed_hints(context_, results.totals, totals_->branches, shapes_.sites(), totals_->traffic.traffic()));
    }
    if (races_) {
      races_->describe(results.findings, results.hints);
      results.totals.reads_other_blocks = races_->reads_other_blocks();
      if (wanted_.footprint) results.footprint = races_->footprint();
    }
    return results;
  }

 private:
  std::uint64_t row_of(std::uint64_t block) const { return log_ ? log_->blocks().size() - 1 : block; }

  /// Whether the race detector is to hear of it now.
  bool is_for_races(const AccessEvent& event) {
    if (races_ && event.may_go_unused) [[unlikely]] {
      unneeded_.hold(event);
      return false;
    }
    return races_.has_value();
  }

  [[gnu::noinline]] void on_global_access(const AccessEvent& event) {
    const Access access = shapes_.resolve(event, false);
    if (log_) {
      log_->on_access(access, (is_for_races(event) ? GlobalLog::kRaces : 0) | (totals_ ? GlobalLog::kBuffers : 0));
    } else if (is_for_races(event)) {
      races_->on_access(access, false);
    }
    if (!totals_) return;
    const unsigned sectors = totals_->traffic.on_global(access);
    BlockCost& cost = totals_->cost_of(row_of(event.block));
    cost.global_requests += !event.continues;
    cost.global_sectors += sectors;
    if (event.kind == AccessKind::Store) totals_->stores.on_store(event);
    if (!log_) track_in_buffer(access);
  }

  [[gnu::noinline]] void on_shared_access(const AccessEvent& event) {
    const Access access = shapes_.resolve(event, true);
    if (is_for_races(event)) races_->on_access(access, true);
    if (totals_ && event.mover != Mover::Engine) totals_->traffic.on_shared(access);
  }

  [[gnu::noinline]] void on_private_access(const AccessEvent& event) {
    totals_->traffic.on_private(event);
    if (event.region->space != ptx::Space::Const) return;
    const Access access = shapes_.resolve(event);
    log_ ? log_->on_access(access, GlobalLog::kBuffers) : track_in_buffer(access);
  }

  [[gnu::always_inline]] void track_in_buffer(const Access& access) {
    const AccessEvent& event = access.event;
    if (access.shape_lasts)
      return buffers_->on_access(event.block, event.kind, *event.region, access.shape, access.offset);
    buffers_->count(event.block, event.kind, *event.region, access.shape, std::array{access.offset});
  }

  Totals take_totals() {
    buffers_->settle();
    for (const auto& other : trackers_.all()) {
      if (other.get() != buffers_) buffers_->merge(*other);
    }
    Totals totals{.lines = std::vector<Counters>(context_.module().lines.size() + 1),
                  .reach = totals_->runs.reach(),
                  .divergence = totals_->branches.take_map(),
                  .stores = totals_->stores.take(),
                  .buffers = buffers_->take(),
                  .costs = std::move(totals_->costs)};
    totals_->runs.add_to(totals.lines);
    totals_->branches.add_to(totals.lines);
    totals_->traffic.add_to(totals.lines, shapes_.sites());
    barriers_.add_to(totals.lines);
    for (const Counters& line : totals.lines) totals.counters += line;
    totals.lines.pop_back();
    totals.costs.pop_back();
    return totals;
  }

  const LaunchContext& context_;
  const Analyses wanted_;
  std::unique_ptr<GlobalLog> log_;
  ShapeCache shapes_;
  BarrierCounter barriers_;
  Spares<BufferTracker> trackers_;
  BufferTracker* buffers_ = nullptr;  ///< One of those, for the blocks that run while no fork does.
  mutable Spares<GlobalLog> spare_logs_;
  std::optional<TotalsObservers> totals_;
  std::optional<RaceDetector> races_;
  UnneededReads unneeded_;
  bool has_skipped_ = false;
  std::vector<std::optional<std::uint64_t>> alive_;  ///< By slot.
};

LaunchAnalysis::LaunchAnalysis(LaunchContext context, Analyses wanted)
    : context_(std::move(context)), state_(std::make_unique<State>(context_, wanted, context_.shape.grid.count())) {}

LaunchAnalysis::~LaunchAnalysis() = default;

std::vector<Observer*> LaunchAnalysis::observers() { return {state_.get()}; }

std::vector<Finding> LaunchAnalysis::findings_so_far(const std::vector<Fault>& faults) const {
  return state_->findings_so_far(faults);
}

Results LaunchAnalysis::finish(const std::vector<Fault>& faults) { return state_->finish(faults); }

std::vector<FindingKind> kinds_checked(bool checked) {
  std::vector<FindingKind> kinds{FindingKind::HostPointer,   FindingKind::UseAfterFree, FindingKind::OutOfBounds,
                                 FindingKind::Misaligned,    FindingKind::Assertion,    FindingKind::Trap,
                                 FindingKind::StackOverflow, FindingKind::InvalidFree,  FindingKind::InvalidLaunch};
  if (checked)
    kinds.insert(kinds.end(), {FindingKind::Uninitialized, FindingKind::Race, FindingKind::BarrierDivergence,
                               FindingKind::WarpMask, FindingKind::Hang});
  return kinds;
}

}  // namespace wg::analysis
