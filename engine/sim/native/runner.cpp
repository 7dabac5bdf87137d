#include <algorithm>
#include <array>
#include <bit>
#include <exception>
#include <span>
#include <utility>

#include "engine/base/stopwatch.hpp"
#include "engine/sim/exec/warp.hpp"
#include "engine/sim/native/hot_kernel.hpp"

// Hands warps from the interpreter to generated code, and back.
namespace wg::sim::native {

class Handover final : public Runner, Context {
  using Reason = Exit::Reason;

 public:
  Handover(HotKernel& kernel, Block& block) : kernel_(kernel), block_(block) {
    const Progress* progress = block.grid.options.progress;
    serve = serve_request;
    windows = block.windows.data();
    stop = progress != nullptr ? &progress->stop : &never_;
    look_for_code(0);
  }
  Handover(const Handover&) = delete;
  Handover& operator=(const Handover&) = delete;
  ~Handover() override {
    if (!has_code && would_gain())
      kernel_.note_time(block_.grid.launch.shape.block, running_.seconds() - told_seconds_);
  }

  void run_block() override {
    if (!has_code) measure();
    if (!has_code || block_.barriers_in_use_ != 0) return;
    for (const unsigned number : Lanes{block_.live_}) {
      Warp& warp = *block_.warps_[number];
      const PlaceId door = warp.parked_.size() == 1 ? admit(warp, warp.parked_.front(), {}) : kGone;
      if (door == kGone) return;
      exits_[number] = Exit(Reason::Interpret, door, warp.alive);
    }
    block_index = {block_.position.x, block_.position.y, block_.position.z};
    while (run_to_barrier() && block_.live_ != 0 && !block_.grid.halted()) {
      for (const unsigned number : Lanes{block_.live_})
        exits_[number] = Exit(Reason::Interpret, after_barrier_[exits_[number].place()], exits_[number].lanes());
    }
    for (const unsigned number : Lanes{block_.live_}) {
      Warp& warp = *block_.warps_[number];
      warp.parked_.clear();
      give_back(warp, exits_[number], number == last_warp_);
    }
  }

  bool run_path(Warp& warp, Path& path) override {
    const PlaceId door = admit(warp, path, warp.parked_);
    if (door == kGone) return false;
    for (const Path& other : warp.parked_) {
      if (!only_exits(*other.at)) waiting[place_of(other)] = other.mask;
    }
    warp.parked_.clear();
    block_index = {block_.position.x, block_.position.y, block_.position.z};
    const Exit exit = enter(warp, door, path.mask);
    for (const PlaceId other : plan().facts[door].waiting) {
      if (!hands_over_all(exit) || !plan().facts[exit.place()].waiting.contains(other)) waiting[other] = 0;
    }
    give_back(warp, exit, true);
    if (exit.reason() == Reason::Paused) warp.steps_ = std::max(warp.steps_, warp.pause_at_);
    if (exit.reason() != Reason::Interpret) return true;
    path = warp.parked_.back();
    warp.parked_.pop_back();
    warp.overtaken_at_ = warp.parked_.empty() ? UINT64_MAX : warp.parked_.front().rank;
    return false;
  }

 private:
  const Plan& plan() const { return compiled_->plan; }
  static bool hands_over_all(Exit exit) { return exit.reason() != Reason::Ended && exit.reason() != Reason::AtBarrier; }

  void look_for_code(double foreseen_seconds) {
    compiled_ = kernel_.code_for(block_.grid.launch.shape.block, foreseen_seconds);
    has_code = compiled_ != nullptr;
    if (!has_code) return;
    masks_.resize(plan().places.size());
    waiting = masks_.data();
    for (const Place& place : plan().places) after_barrier_.push_back(place.successors.front());
  }

  /// Each call takes the warp out of generated code and back, which costs about as much as some instructions gain.
  bool would_gain() const {
    constexpr std::uint64_t kStepsForEachCall = 32;
    return steps >= kStepsForEachCall * calls;
  }

  void measure() {
    constexpr double kSecondsBetweenLooks = 0.002;
    blocks_ += std::exchange(last_block_, block_.index) != block_.index;
    const double seconds = running_.seconds();
    if (seconds < told_seconds_ + kSecondsBetweenLooks || !would_gain()) return;
    const auto all_blocks = static_cast<double>(block_.grid.launch.shape.grid.count());
    kernel_.note_time(block_.grid.launch.shape.block, seconds - std::exchange(told_seconds_, seconds));
    look_for_code(seconds * all_blocks / static_cast<double>(blocks_));
  }

  PlaceId place_of(const Path& path) const {
    return std::ranges::lower_bound(plan().places, path.rank, {}, &Place::rank) - plan().places.begin();
  }

  /// The door for that path, or kGone unless the warp is in a state that the code was written for. The interpreter can
  /// reach others, since it lets lanes yield and wait.
  PlaceId admit(const Warp& warp, const Path& path, std::span<const Path> others) const {
    const auto is_ready = [](const Path& any) {
      return any.frame->caller == nullptr && any.state == Path::State::Ready;
    };
    if (!is_ready(path)) return kGone;
    const PlaceId door = path.rank == 0 ? 0 : place_of(path);
    if (door == plan().places.size() || plan().places[door].rank != path.rank || !plan().facts[door].is_door)
      return kGone;
    for (const Path& other : others) {
      if (!is_ready(other)) return kGone;
      if (!only_exits(*other.at) && !plan().facts[door].waiting.contains(place_of(other))) return kGone;
    }
    for (const Value value : compiled_->uniform[door]) {
      const auto readers = [&](const Path& any) {
        return !only_exits(*any.at) && plan().places[place_of(any)].live.contains(value.slot) ? any.mask : 0;
      };
      LaneMask lanes = readers(path);
      for (const Path& other : others) lanes |= readers(other);
      if (lanes != 0 && !gather_in_lane_0(warp.frames_.front()->registers() + value.slot, value.width, lanes))
        return kGone;
    }
    return door;
  }

  /// False if the lanes differ.
  static bool gather_in_lane_0(std::byte* cells, Width width, LaneMask lanes) {
    const auto gather = [&]<class T>(T* values) {
      const T first = values[std::countr_zero(lanes)];
      for (const unsigned lane : Lanes{lanes}) {
        if (values[lane] != first) return false;
      }
      values[0] = first;
      return true;
    };
    if (width == Width::Word) return gather(reinterpret_cast<std::uint32_t*>(cells));
    if (width == Width::Wide) return gather(reinterpret_cast<std::uint64_t*>(cells));
    LaneMask& mask = *reinterpret_cast<LaneMask*>(cells);
    const LaneMask set = mask & lanes;
    if (set != 0 && set != lanes) return false;
    mask = set != 0 ? kAllLanes : 0;
    return true;
  }

  Exit enter(Warp& warp, PlaceId door, LaneMask lanes) {
    Frame& frame = *warp.frames_.front();
    warp_ = &warp;
    locals = frame.locals.bytes;
    local_stride = frame.locals.lane_stride;
    const Exit exit(compiled_->code.function(this, frame.registers(), door, lanes));
    if (exit.reason() == Reason::Failed) std::rethrow_exception(error_);
    return exit;
  }

  /// Runs each warp in turn. False as soon as one needs the interpreter.
  bool run_to_barrier() {
    if (++rounds_ % 64 == 0) block_.grid.tell_if_long();
    for (const unsigned number : Lanes{block_.live_}) {
      Warp& warp = *block_.warps_[number];
      const Exit exit = exits_[number] = enter(warp, exits_[number].place(), exits_[number].lanes());
      last_warp_ = number;
      if (exit.reason() == Reason::AtBarrier) continue;
      if (exit.reason() != Reason::Ended) return false;
      warp.alive = 0;
      warp.parked_.clear();
      block_.live_ &= ~(1U << number);
      block_.note_progress();
      ++block_.changes;
    }
    return true;
  }

  /// Parks the other lanes by rank, and then the first. Only the warp that ran last can have lanes in `waiting`.
  void give_back(Warp& warp, Exit exit, bool ran_last) {
    Frame& frame = *warp.frames_.front();
    const auto path_at = [&](PlaceId id, LaneMask lanes) {
      return Path{plan().places[id].segment, &frame, plan().places[id].rank, lanes};
    };
    Path first = path_at(exit.place(), exit.lanes());
    LaneMask remaining = first.mask;
    if (ran_last && hands_over_all(exit)) {
      for (const PlaceId other : plan().facts[exit.place()].waiting) {
        if (waiting[other] != 0) warp.park(path_at(other, waiting[other]));
        remaining |= std::exchange(waiting[other], 0);
      }
    }
    warp.enter(first);
    if (warp.alive != remaining) warp.exit_lanes(warp.alive & ~remaining);
    if (exit.reason() == Reason::AtBarrier) warp.reach_barrier(first);
    if (exit.reason() == Reason::Yielded) first.state = Path::State::Yielded;
    if (hands_over_all(exit)) warp.park(first);
  }

  /// The handler of an atomic has no use for one.
  void open_window(const Op& op, LaneMask active) {
    if (op.modifiers.space != ptx::Space::Shared) return;
    const std::uint32_t address = warp_->lanes<std::uint32_t>(op.a)[std::countr_zero(active)] + op.immediate;
    if (Storage* array = block_.shared_near(address))
      block_.windows[op.cache] = {array->region.base, array->region.size, array->bytes, array};
  }

  static bool serve_request(Context& context, std::uint32_t number, LaneMask active) {
    auto& self = static_cast<Handover&>(context);
    const Request& request = self.compiled_->requests[number];
    Warp& warp = *self.warp_;
    const Path path{.frame = warp.frames_.front().get(), .mask = active};
    if (request.kind == Request::Kind::Turn) return !warp.loops.on_turn(path, {}, self.block_.changes, 1);
    warp.enter(path);
    try {  // Nothing can be thrown through generated code.
      if (request.kind == Request::Kind::RunOp) {
        if (request.op->semantics.what == Primitive::Atomic) self.open_window(*request.op, active);
        request.op->run(warp, *request.op);
      } else {
        warp.offer(*request.segment);
        warp.exchange.present = active;
        warp.execute(request.segment->finish);
      }
      return true;
    } catch (...) {
      self.error_ = std::current_exception();
      return false;
    }
  }

  HotKernel& kernel_;
  Block& block_;
  const Compiled* compiled_ = nullptr;
  std::vector<LaneMask> masks_;  ///< All zero between calls.
  std::vector<PlaceId> after_barrier_;
  std::array<Exit, kWarpSize> exits_;  ///< By warp.
  unsigned last_warp_ = 0;
  unsigned rounds_ = 0;
  Warp* warp_ = nullptr;
  std::exception_ptr error_;
  const std::atomic<bool> never_ = false;

  Stopwatch running_;
  double told_seconds_ = 0;
  std::uint64_t blocks_ = 0;
  std::uint64_t last_block_ = UINT64_MAX;
};

std::unique_ptr<Runner> make_runner(HotKernel& kernel, Block& block) {
  return std::make_unique<Handover>(kernel, block);
}

}  // namespace wg::sim::native
