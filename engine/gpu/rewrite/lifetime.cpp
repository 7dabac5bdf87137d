#include <fmt/format.h>

#include <set>

#include "engine/gpu/rewrite/passes.hpp"
#include "engine/gpu/rewrite/snippets.hpp"
#include "engine/trace/totals.hpp"

namespace wg::gpu {
namespace {

/// So many blocks of a kernel without loops or calls end within milliseconds. Waiting for the flag would double that.
constexpr std::uint64_t kBriefBlocks = 1 << 16;

/// The flag is kept out of L1, which would hold on to an old value.
std::string exit_if_stopped() {
  return expand(R"(mov.u32 %wg_r0, %ctaid.x;
    and.b32 %wg_r0, %wg_r0, $(flag_mask);
    ld.const.u64 %wg_d0, $(launch.stop_flags);
    mad.wide.u32 %wg_d0, %wg_r0, $(stride), %wg_d0;
    mov.u32 %wg_r0, 0;
    @%wg_p0 ld.global.L1::no_allocate.u32 %wg_r0, [%wg_d0];
    setp.ne.u32 %wg_p0, %wg_r0, 0;
    @%wg_p0 exit;)",
                {{"flag_mask", kStopFlags - 1}, {"stride", kStopFlagStride}});
}

std::string now_and_then_exit_if_stopped(const std::string& turns) {
  return expand(R"(add.u32 $(turns), $(turns), 1;
    and.b32 %wg_r0, $(turns), $(period);
    setp.eq.u32 %wg_p0, %wg_r0, 0;)",
                {{"turns", turns}, {"period", kTurnsBetweenStops - 1}}) +
         exit_if_stopped();
}

}  // namespace

void add_stops(FunctionEdit& edit) {
  std::set<ptx::InstructionId> headers;
  for (const ptx::BasicBlock& block : edit.flow.blocks) {
    for (const ptx::Edge& edge : block.successors) {
      if (edge.closes_loop) headers.insert(edit.flow.blocks[edge.block].first);
    }
  }
  if (edit.function.is_kernel) {
    const bool is_brief = headers.empty() && edit.whole.calls.reached.size() == 1;
    edit.prologue += is_brief ? find_block("%wg_d0") + fmt::format("setp.ge.u64 %wg_p0, %wg_d0, {};\n", kBriefBlocks)
                              : "mov.pred %wg_p0, 1;\n";
    edit.prologue += exit_if_stopped();
    edit.epilogue += find_thread_in_block("%wg_r0") + expand(R"(setp.eq.and.u32 %wg_p0, %wg_r0, 0, %wg_leaving;
      ld.const.u64 %wg_d0, $(launch.control);
      @%wg_p0 red.global.add.u64 [%wg_d0+$(control.blocks_done)], 1;)");
  }
  for (CountedLoop& loop : edit.loops) {
    headers.erase(loop.shape.header);
    loop.now_and_then += "mov.pred %wg_p0, 1;\n" + exit_if_stopped();
  }

  const auto index = static_cast<std::uint32_t>(&edit.function - edit.module.functions.data());
  const bool may_recurse = edit.whole.calls.recursive && edit.whole.calls.callers.contains(index);
  if (headers.empty() && !may_recurse) return;

  // A callee may be entered very often for a few turns each, so it starts counting at a number that is as good as
  // random.
  const std::string turns = edit.add_register("b32", edit.function.is_kernel ? "0" : "%clock");
  if (may_recurse)
    edit.prologue += expand("shr.u32 $(turns), $(turns), 4;", {{"turns", turns}}) + now_and_then_exit_if_stopped(turns);
  for (const ptx::InstructionId header : headers) edit.before(header) += now_and_then_exit_if_stopped(turns);
}

void probe_placement(FunctionEdit& edit) {
  if (!edit.function.is_kernel) return;
  // Keeps %wg_p0 only in blocks that have an entry, and leaves its address in %wg_d0 and the time in %wg_d1.
  const std::string find_entry = find_block("%wg_d0") + expand(R"(setp.lt.and.u64 %wg_p0, %wg_d0, $(most), %wg_p0;
    ld.const.u64 %wg_d1, $(launch.placements);
    mad.lo.u64 %wg_d0, %wg_d0, $(placement.bytes), %wg_d1;
    mov.u64 %wg_d1, %globaltimer;)",
                                                               {{"most", Totals::kMaxBlocks}});

  edit.prologue += find_thread_in_block("%wg_r0") + "setp.eq.u32 %wg_p0, %wg_r0, 0;\n" + find_entry +
                   expand(R"(mov.u32 %wg_r0, %smid;
    @%wg_p0 st.global.u32 [%wg_d0], %wg_r0;
    @%wg_p0 st.global.u64 [%wg_d0+$(placement.start_ns)], %wg_d1;)");

  edit.epilogue += "activemask.b32 %wg_r0;\nvote.sync.ballot.b32 %wg_r0, %wg_leaving, %wg_r0;\n" +
                   find_leader("%wg_r0", "%wg_p0") + "and.pred %wg_p0, %wg_p0, %wg_leaving;\n" + find_entry +
                   expand("@%wg_p0 red.global.max.u64 [%wg_d0+$(placement.end_ns)], %wg_d1;");
}

}  // namespace wg::gpu
