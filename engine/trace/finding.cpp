#include "engine/trace/finding.hpp"

#include <fmt/ranges.h>

#include <array>

#include "engine/base/error.hpp"

namespace wg {
namespace {

template <class Enum>
using Named = std::pair<Enum, std::string_view>;

constexpr auto kKinds = std::to_array<Named<FindingKind>>({
    {FindingKind::HostPointer, "host-pointer"},
    {FindingKind::UseAfterFree, "use-after-free"},
    {FindingKind::OutOfBounds, "out-of-bounds"},
    {FindingKind::Misaligned, "misaligned"},
    {FindingKind::Uninitialized, "uninitialized"},
    {FindingKind::Race, "race"},
    {FindingKind::BarrierDivergence, "barrier-divergence"},
    {FindingKind::WarpMask, "warp-mask"},
    {FindingKind::Hang, "hang"},
    {FindingKind::Assertion, "assertion"},
    {FindingKind::Trap, "trap"},
    {FindingKind::StackOverflow, "stack-overflow"},
    {FindingKind::InvalidFree, "invalid-free"},
    {FindingKind::InvalidLaunch, "invalid-launch"},
    {FindingKind::InvalidCopy, "invalid-copy"},
    {FindingKind::FailedCall, "failed-call"},
    {FindingKind::UnwrittenOutput, "unwritten-output"},
    {FindingKind::UnsynchronizedExit, "unsynchronized-exit"},
    {FindingKind::ProgramFailed, "program-failed"},
    {FindingKind::Uncoalesced, "uncoalesced"},
    {FindingKind::BankConflict, "bank-conflict"},
    {FindingKind::ContendedAtomic, "contended-atomic"},
    {FindingKind::IdleLanes, "idle-lanes"},
    {FindingKind::Divergence, "divergence"},
    {FindingKind::ExitBeforeBarrier, "exit-before-barrier"},
    {FindingKind::SameValueStores, "same-value-stores"},
    {FindingKind::MissingFence, "missing-fence"},
    {FindingKind::UnorderedGuess, "unordered-guess"},
    {FindingKind::Unguarded, "unguarded"},
    {FindingKind::AliasedShared, "aliased-shared"},
    {FindingKind::RefusedCall, "refused-call"},
    {FindingKind::MemsetValue, "memset-value"},
    {FindingKind::UnwaitedTiming, "unwaited-timing"},
    {FindingKind::FirstNan, "first-nan"},
    {FindingKind::TimeLimit, "time-limit"},
    {FindingKind::NewerTarget, "newer-target"},
    {FindingKind::ArgumentType, "argument-type"},
});

constexpr auto kViews = std::to_array<Named<HintView>>(
    {{HintView::None, ""}, {HintView::Threads, "threads"}, {HintView::Warps, "warps"}, {HintView::Memory, "memory"}});

constexpr bool is_in_order(const auto& table) {
  for (std::size_t index = 0; index < table.size(); ++index) {
    if (static_cast<std::size_t>(table[index].first) != index) return false;
  }
  return true;
}
static_assert(is_in_order(kKinds) && is_in_order(kViews), "a value is its row's number");

auto find_named(const auto& table, std::string_view name, std::string_view what) {
  std::vector<std::string_view> names;
  for (const auto& [value, its_name] : table) {
    if (its_name == name) return value;
    if (!its_name.empty()) names.push_back(its_name);
  }
  fail("\"{}\" is no {} that this version of Warpglass knows. It knows: {}", name, what, fmt::join(names, ", "));
}

}  // namespace

std::string_view name_of(FindingKind kind) { return kKinds.at(static_cast<std::size_t>(kind)).second; }
std::string_view name_of(HintView view) { return kViews.at(static_cast<std::size_t>(view)).second; }

FindingKind finding_kind_named(std::string_view name) { return find_named(kKinds, name, "kind of finding"); }
HintView hint_view_named(std::string_view name) { return find_named(kViews, name, "view for a hint"); }

}  // namespace wg
