#include "engine/ptx/index_checks.hpp"
#include "engine/sim/ops/families.hpp"
#include "engine/sim/ops/lanewise.hpp"

namespace wg::sim {
namespace {

using End = Segment::End;
using ptx::Type;

void decode_call(Decoder& d) {
  const ptx::Operand& callee = d.operand(1);
  const bool direct = callee.kind == ptx::Operand::Kind::Symbol && callee.symbol.kind == ptx::Symbol::Kind::Function;
  Segment& segment = d.end_segment(End::Call, direct ? std::vector<Value>{} : std::vector{d.source(callee, Type::U64)});
  if (direct) segment.callee = callee.symbol.index;
  for (const ptx::Operand& result : d.operand(0).parts) segment.results.push_back(d.extent_of(result));
  for (const ptx::Operand& argument : d.operand(2).parts) segment.arguments.push_back(d.extent_of(argument));
}

void give_barrier_result(Warp& warp, const Op& op) {
  using Kind = Segment::BarrierKind;
  const Tally tally = warp.barrier_result;
  const auto kind = static_cast<Kind>(op.modifiers.variant);
  const u32 result = kind == Kind::Count ? tally.yes : kind == Kind::And ? tally.yes == tally.threads : tally.yes != 0;
  for (const unsigned lane : Lanes{warp.active}) warp.set(op.results[0], lane, result);
}

void announce_warp_sync(Warp& warp, const Op& op) {
  if (!warp.block.observers.want(Observer::kSynchronization)) return;
  for (const unsigned lane : Lanes{warp.active}) {
    const LaneMask met = warp.exchange.members[lane] & warp.exchange.present;
    if (*Lanes{met} != lane) continue;  // Each group once, though its lanes may be on several paths.
    warp.block.observers.notify<&Observer::on_warp_sync>(Observer::kSynchronization, warp.event(op.site, met));
  }
}

void decode_barrier(Decoder& d) {
  const ptx::Meaning& meaning = d.meaning();
  if (meaning.sync == ptx::Sync::Warp) {
    const Value members = d.source(0, Type::B32);
    d.end_segment(End::Collective, {members, members});
    d.emit(Handlers(announce_warp_sync).as(Primitive::Nothing), {}, {}, Flow::Own).pure = false;
    return;
  }
  const u8 kind = d.one_of({"sync", "arrive", "popc", "and", "or"});
  const bool votes = meaning.has_result;
  const std::size_t first = votes ? 1 : 0;
  if ((kind >= 2) != votes) throw Unsupported{};
  std::vector operands{d.source(first, Type::U32),
                       meaning.counts_threads ? d.source(first + 1, Type::U32) : d.constant(0, Width::Word)};
  if (votes) operands.push_back(d.source(d.operand_count() - 1, Type::Pred));
  d.end_segment(End::Barrier, operands).barrier = static_cast<Segment::BarrierKind>(kind);
  if (!votes) return;
  Op& op = d.emit(give_barrier_result, {d.result(d.type())}, {});
  op.modifiers.variant = kind;
  op.pure = false;
}

// Ordered accesses are sequentially consistent among workers, so a fence has only to be announced.
void announce_fence(Warp& warp, const Op& op) {
  warp.block.observers.notify<&Observer::on_fence>(Observer::kSynchronization,
                                                   FenceEvent{warp.event(op.site, warp.active), op.modifiers.scope});
}

void decode_fence(Decoder& d) {
  if (d.has("proxy") || d.has("mbarrier_init")) return;  // These order nothing between threads by themselves.
  d.emit(announce_fence, {}, {}, Flow::Own).pure = false;
}

/// A lane that sleeps in a loop is waiting for somebody.
void sleep(Warp& warp, const Op&) { warp.loops.note_poll(0, 16); }

void report_index(Warp& warp, const Op& op, LaneMask outside) {
  const ptx::IndexCheck check = ptx::index_check_of(warp.block.code->module->instructions[op.site.instruction]);
  Fault fault{.kind = Fault::Kind::OutOfBounds,
              .site = warp.site_of(op),
              .access = check.access == 'r'   ? AccessKind::Load
                        : check.access == 'w' ? AccessKind::Store
                                              : AccessKind::Atomic,
              .space = ptx::Space::Generic,
              .text = check.array};
  for (std::size_t nth = 0; nth < op.sources.size(); ++nth) {
    (nth < check.indices ? fault.indices : fault.extents)
        .push_back(static_cast<s64>(warp.get(op.sources[nth], *Lanes{outside})));
  }
  warp.report(std::move(fault), outside);
}

/// As in Python, -1 is the last element.
void check_indices(Warp& warp, const Op& op) {
  LaneMask outside = 0;
  for (std::size_t axis = 0; axis < op.modifiers.variant; ++axis) {
    const u64* index = warp.lanes<u64>(op.sources[axis].slot);
    const u64* extent = warp.lanes<u64>(op.sources[op.modifiers.variant + axis].slot);
    for (unsigned lane = 0; lane < kWarpSize; ++lane)
      outside |= LaneMask{index[lane] + extent[lane] >= 2 * extent[lane]} << lane;
  }
  if ((outside & warp.active) != 0) report_index(warp, op, outside & warp.active);
}

void decode_index_check(Decoder& d) {
  const std::size_t indices = ptx::index_check_of(d.instruction()).indices;
  if (indices == 0) throw Unsupported{};
  std::vector<Value> sources;
  for (std::size_t nth = 0; nth < d.operand_count(); ++nth) sources.push_back(d.source(nth, ptx::Type::S64));
  Op& op = d.emit(check_indices, {}, std::move(sources), Flow::Own);
  op.modifiers.variant = indices;
  op.pure = false;
}

void decode_hint(Decoder&) {}

constexpr auto kRows = std::to_array<Row>({
    {"bra", [](Decoder& d) { d.end_segment(End::Branch); }},
    {"brx", [](Decoder& d) { d.end_segment(End::Switch, {d.source(0, Type::U32)}); }},
    {"ret", [](Decoder& d) { d.end_segment(End::Return); }},
    {"exit", [](Decoder& d) { d.end_segment(End::Exit); }},
    {"trap", [](Decoder& d) { d.end_segment(End::Trap); }},
    {"brkpt", [](Decoder& d) { d.end_segment(End::Trap); }},
    {"call", decode_call},
    {"bar", decode_barrier},
    {"barrier", decode_barrier},
    {"membar", decode_fence},
    {"fence", decode_fence},
    {"nanosleep", [](Decoder& d) { d.emit(sleep, {}, {}, Flow::Own).pure = false; }},
    {"index", decode_index_check},
    {"prefetch", decode_hint},
    {"prefetchu", decode_hint},
    {"pmevent", decode_hint},
    {"applypriority", decode_hint},
    {"discard", decode_hint},
    {"setmaxnreg", decode_hint},
    {"griddepcontrol", decode_hint},  // A launch starts only when the one before it has ended.
    {"createpolicy", [](Decoder& d) { d.copy(d.result(Type::B64), d.constant(0, Width::Wide)); }},
});

}  // namespace

Rows control_rows() { return kRows; }

}  // namespace wg::sim
