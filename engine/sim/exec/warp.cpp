#include "engine/sim/exec/warp.hpp"

#include <algorithm>
#include <bit>

#include "engine/base/error.hpp"
#include "engine/base/give_way.hpp"
#include "engine/sim/cores/claims.hpp"

namespace wg::sim {

Warp::Warp(Block& of, std::uint32_t number) : block(of), index(number) {
  free_frame(block.code->functions[block.code->entry]).reset(false);
}

void Warp::start() {
  Frame& kernel = *frames_.front();
  alive = kernel.lanes = block.grid.launch.shape.lanes_of(index);
  parked_.clear();
  parked_.emplace_back(kernel.code.segments.data(), &kernel, 0, alive);
  steps_ = 0;
  reported_.clear();
  loops.start(block.grid.checked);
  if (!block.grid.checked) return;
  kernel.reset(true);
  taints.clear();
  budget.start();
  carry = 0;
}

void Warp::park(const Path& path) {
  for (Path& other : parked_) {
    const bool alike = other.waits() || path.waits() ? other.state == path.state : other.rank == path.rank;
    if (other.at != path.at || other.frame != path.frame || !alike) continue;
    other.mask |= path.mask;
    other.state = std::min(other.state, path.state);
    return;
  }
  parked_.emplace_back().become(path);
}

// Calls finish before their callers go on, and within a function the lowest rank goes first.
inline bool Warp::select(Path& path) {
  const auto before = [](const Path& a, const Path& b) {
    return a.frame->depth != b.frame->depth ? a.frame->depth > b.frame->depth : a.rank < b.rank;
  };
  Path* best = nullptr;
  for (Path& candidate : parked_) {
    if (candidate.state == Path::State::Ready && (best == nullptr || before(candidate, *best))) best = &candidate;
  }
  if (best == nullptr) return false;
  path.become(*best);
  if (best != &parked_.back()) best->become(parked_.back());
  parked_.pop_back();
  overtaken_at_ = UINT64_MAX;
  for (const Path& other : parked_) {
    if (other.frame == path.frame && !other.waits()) overtaken_at_ = std::min(overtaken_at_, other.rank);
  }
  return true;
}

Warp::Status Warp::run(std::uint64_t quantum, unsigned patience) {
  pause_at_ = steps_ + (budget.is_watching() ? std::min(quantum, StepBudget::kReviewEvery) : quantum);
  slice_ends_ = std::min(pause_at_, steps_ + Block::kSlice);
  outermost_loop_.reset();
  for (Path path; select(path);) {
    const std::uint64_t steps_before = steps_;
    if (!has_native_code() || !block.native->run_path(*this, path)) run_path(path, patience);
    if (block.native && path.frame->caller == nullptr) block.native->steps += steps_ - steps_before;
    if (!can_run()) break;
    if (!must_pause()) continue;
    if (block.grid.checked && budget.is_spent(block.grid.options.step_budget, steps_, alive)) report_step_budget();
    return Status::Paused;
  }
  if (alive == 0) return Status::Exited;
  if (block.grid.checked && outermost_loop_ && budget.is_spent(block.grid.options.step_budget, steps_, alive))
    report_step_budget();
  if (!can_run()) return Status::Waiting;
  for (Path& path : parked_) {
    if (path.state == Path::State::Yielded) path.state = Path::State::Ready;
  }
  return Status::Spinning;
}

// True if the turn ends too. Otherwise the schedule is as if there were no slices.
bool Warp::end_slice() {
  if (steps_ >= pause_at_) return true;
  give_way();
  if (block.grid.stop_requested()) pause_at_ = steps_;
  slice_ends_ = std::min(pause_at_, steps_ + Block::kSlice);
  return steps_ >= pause_at_;
}

inline LaneMask Warp::pass_guard(const Segment& segment) {
  const LaneMask passed = (predicate(segment.guard->slot) ^ (segment.guard_negated ? kAllLanes : 0)) & active;
  if (!block.grid.checked) return passed;
  if (!taints.empty()) Taints::use(*this, *segment.guard, segment.last);
  const bool is_branch =
      segment.end == Segment::End::Branch || segment.end == Segment::End::Return || segment.end == Segment::End::Exit;
  if (is_branch && block.observers.want(Observer::kBranches)) {
    block.observers.notify<&Observer::on_branch>(Observer::kBranches, BranchEvent{event(segment.last, active), passed});
  }
  return passed;
}

inline void Warp::run_path(Path& path, unsigned patience) {
  enter(path);
  const bool announce_runs = block.observers.want(Observer::kRuns);
  while (true) {
    const Segment& segment = *path.at;
    if (announce_runs) {
      block.observers.notify<&Observer::on_run>(
          Observer::kRuns, RunEvent{event(segment.first, active), segment.count, frame->caller_line});
    }
    execute(segment.ops);
    steps_ += segment.count;

    const Edge* edge = &segment.next;
    const LaneMask passed = segment.guard ? pass_guard(segment) : path.mask;
    if (passed != 0 && passed != path.mask) {
      park({edge->to, frame, edge->rank, path.mask & ~passed});
      overtaken_at_ = std::min(overtaken_at_, edge->rank);
      activate(path.mask = passed);
    }
    if (passed != 0 && segment.end == Segment::End::Branch) {
      edge = segment.targets.data();
    } else if (passed != 0 && segment.end != Segment::End::Next && !finish_segment(path)) {
      return;
    }

    path.at = edge->to;
    path.rank = edge->rank;
    if (edge->closes_loop) {
      const Site branch = frame->site_of(segment.last);
      const std::uint64_t outwardness = (std::uint64_t{UINT16_MAX - frame->depth} << 32) + (edge->rank >> 32);
      if (!outermost_loop_ || outwardness > outermost_loop_->first) outermost_loop_ = {outwardness, branch};
      if (loops.on_turn(path, branch, block.changes, patience)) {
        if (block.grid.changes != nullptr) throw NeedsOrder{};
        path.state = Path::State::Yielded;
        break;
      }
      if (has_native_code()) break;
    }
    if (path.rank >= overtaken_at_ || must_pause()) break;
  }
  park(path);
}

// True if the path goes straight on. Otherwise its lanes have been parked, or have exited.
bool Warp::finish_segment(Path& path) {
  switch (path.at->end) {
    case Segment::End::Barrier:
      return reach_barrier(path);
    case Segment::End::Collective:
      return reach_collective(path);
    case Segment::End::Switch:
      switch_on(path);
      break;
    case Segment::End::Call:
      call(path);
      break;
    case Segment::End::Return:
      return_from(path);
      break;
    case Segment::End::Trap:
      report({.kind = Fault::Kind::Trap, .site = frame->site_of(path.at->last)}, path.mask);
      block.grid.halt();
      [[fallthrough]];
    default:
      exit_lanes(path.mask);
  }
  return false;
}

void Warp::switch_on(const Path& path) {
  const Segment& segment = *path.at;
  if (!taints.empty()) Taints::use(*this, segment.operands[0], segment.last);
  LaneMask with_first = 0;
  const Segment* first = nullptr;
  for (const unsigned lane : Lanes{path.mask}) {
    const std::uint64_t choice = get(segment.operands[0], lane);
    if (choice >= segment.targets.size()) fail_at(segment.last, "an indexed branch goes past its table");
    const Edge& edge = segment.targets[choice];
    if (first == nullptr) first = edge.to;
    if (edge.to == first) with_first |= lane_bit(lane);
    park({edge.to, frame, edge.rank, lane_bit(lane)});
  }
  block.observers.notify<&Observer::on_branch>(Observer::kBranches,
                                               BranchEvent{event(segment.last, active), with_first});
}

void Warp::exit_lanes(LaneMask mask) {
  alive &= ~mask;
  for (Frame* inside = frame; inside != nullptr; inside = inside->caller) inside->lanes &= ~mask;
  ++block.changes;
  if (waiting_ == 0) return;
  resolve_collectives(false);
  arrive_if_complete();
}

void Warp::report_step_budget() {
  const Path& path = parked_.back();
  const Site site = outermost_loop_ ? outermost_loop_->second : path.frame->site_of(path.at->first);
  report({.kind = Fault::Kind::StepBudget, .site = site}, path.mask);
  block.grid.halt();
}

void Warp::report(Fault fault, LaneMask lanes, std::optional<ThreadId> example) {
  fault.example = example.value_or(thread(std::countr_zero(lanes)));
  block.grid.report(std::move(fault), [&](std::size_t number) -> std::uint64_t {
    reported_.resize(std::max(reported_.size(), number + 1));
    return std::popcount(lanes & ~std::exchange(reported_[number], reported_[number] | lanes));
  });
}

void Warp::fail_at(Site site, const std::string& message) const {
  const ptx::LineId line = frame->site_of(site).line;
  if (line == ptx::kNoLine) throw Error(message);
  const ptx::SourceLine& place = block.code->module->lines[line];
  fail("{}:{}: {}", place.file, place.line, message);
}

std::uint64_t Warp::get(Value value, unsigned lane) const {
  if (value.width == Width::Predicate) return predicate(value.slot) >> lane & 1;
  return value.width == Width::Word ? lanes<std::uint32_t>(value.slot)[lane] : lanes<std::uint64_t>(value.slot)[lane];
}

void Warp::set(Value value, unsigned lane, std::uint64_t bits) const {
  if (value.width == Width::Predicate) {
    predicate(value.slot) = (predicate(value.slot) & ~lane_bit(lane)) | (bits & 1) << lane;
  } else if (value.width == Width::Word) {
    lanes<std::uint32_t>(value.slot)[lane] = static_cast<std::uint32_t>(bits);
  } else {
    lanes<std::uint64_t>(value.slot)[lane] = bits;
  }
}

}  // namespace wg::sim
