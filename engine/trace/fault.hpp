#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/trace/events.hpp"
#include "engine/trace/memory.hpp"

namespace wg {

/// A mistake that an executor met, before it is put into words. There is one for each kind, line and region.
struct Fault {
  enum class Kind : std::uint8_t {
    OutOfBounds,
    HostPointer,
    UseAfterFree,
    Misaligned,
    Uninitialized,      ///< `related` holds the read that fetched the bytes, which the access fields describe.
    BarrierDivergence,  ///< `related` holds the other barriers, or where the missing threads are.
    LaneNotInMask,      ///< A lane runs a _sync operation whose `mask` leaves it out.
    SourceLaneAbsent,  ///< A lane uses a value shuffled from `source_lane`, which took no part. `related`: the shuffle.
    Deadlock,          ///< No thread can go on. `related` holds where the others wait.
    NoProgress,        ///< A loop came round with nothing changed, and nobody else can change anything.
    StepBudget,        ///< One warp has passed LaunchOptions::step_budget.
    Assertion,         ///< `text` is CUDA's message.
    Trap,
    StackOverflow,
    InvalidFree,   ///< free in device code, of `address`, which malloc did not return.
    PartialWarp,   ///< Only the lanes of `mask` reach an instruction that needs the whole warp.
    EarlyResult,   ///< An accumulator is used before the wait for its wgmma, which is in `related`.
    BadCopy,       ///< An asynchronous copy breaks a rule, which `text` names.
    BadMbarrier,   ///< Likewise a use of the mbarrier at `address`.
    EndlessPhase,  ///< Nothing completes the phase that a thread waits for there. `text` says what is missing.
  };
  Kind kind = Kind::OutOfBounds;
  Site site;
  std::vector<Site> related;
  ThreadId example;
  std::uint64_t threads = 1;  ///< How many threads do this.

  AccessKind access = AccessKind::Load;
  ptx::Space space = ptx::Space::Global;
  Address address = 0;
  std::uint32_t size = 0;
  std::uint32_t alignment = 0;   ///< What a misaligned access needs, if that is not its size.
  std::optional<Region> region;  ///< The one that holds `address`, or the nearest.

  LaneMask mask = 0;
  std::uint32_t source_lane = 0;
  std::string text;

  /// Uninitialized: how many bytes from the start of a global `region` had been written, up to `address`.
  std::uint64_t written = 0;
  /// BarrierDivergence at one barrier: the call by which these threads came, and the others' call.
  std::vector<ptx::Caller> calls;
  /// OutOfBounds, where a kernel in Python has its indices checked: those that were given, and the array's shape.
  /// `text` is the array's name.
  std::vector<std::int64_t> indices;
  std::vector<std::int64_t> extents;
  bool in_trial = false;  ///< Only the trial of LaunchOptions::as_written met it, and the sites are that module's.
};

}  // namespace wg
