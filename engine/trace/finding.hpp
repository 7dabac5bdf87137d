#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/ptx/module.hpp"
#include "engine/trace/shape.hpp"

namespace wg {

/// A thread at an instruction: enough to take the timeline there.
struct Witness {
  ThreadId thread;
  ptx::InstructionId instruction = 0;
  std::optional<std::uint64_t> address;  ///< Picks the right turn of a loop.
  std::optional<std::uint64_t> step;     ///< Likewise where there is no address: the block's steps before this one.
  bool operator==(const Witness&) const = default;
};

/// Files hold the name of a kind, not its number. A new one needs a row in finding.cpp.
enum class FindingKind : std::uint8_t {
  // Mistakes in a kernel.
  HostPointer,
  UseAfterFree,
  OutOfBounds,
  Misaligned,
  Uninitialized,
  Race,
  BarrierDivergence,
  WarpMask,
  Hang,
  Assertion,
  Trap,
  StackOverflow,
  InvalidFree,
  // Mistakes in host code.
  InvalidLaunch,
  InvalidCopy,
  FailedCall,
  UnwrittenOutput,
  UnsynchronizedExit,
  ProgramFailed,
  // Hints.
  Uncoalesced,
  BankConflict,
  ContendedAtomic,
  IdleLanes,
  Divergence,
  ExitBeforeBarrier,
  SameValueStores,
  MissingFence,
  UnorderedGuess,
  Unguarded,
  AliasedShared,
  RefusedCall,
  MemsetValue,
  UnwaitedTiming,
  FirstNan,
  TimeLimit,
  NewerTarget,
  ArgumentType,
};

/// Where a hint can be seen.
enum class HintView : std::uint8_t { None, Threads, Warps, Memory };

/// As in reports, captures and lessons: "out-of-bounds", "memory". HintView::None has an empty name.
std::string_view name_of(FindingKind kind);
std::string_view name_of(HintView view);
/// These throw Error for any other name, and list those that there are.
FindingKind finding_kind_named(std::string_view name);
HintView hint_view_named(std::string_view name);

/// A mistake or a hint, in the learner's words.
struct Finding {
  FindingKind kind = FindingKind::OutOfBounds;
  ptx::SourceLine place;
  std::uint32_t column = 0;  ///< From 1; 0 if unknown.
  std::vector<ptx::SourceLine> related;
  std::string message;             ///< What one example thread does.
  std::string advice;              ///< How many others do, and what to try.
  std::vector<Witness> witnesses;  ///< The example; for a race, both parties.
  HintView view = HintView::None;
  double cost = 0;  ///< Of a hint on speed: the cycles that it wastes, summed over the SMs. Modelled.
};

}  // namespace wg
