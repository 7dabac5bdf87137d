#include <fmt/format.h>
#include "engine/gpu/rewrite/passes.hpp"
#include "engine/gpu/rewrite/snippets.hpp"

namespace wg::gpu {
namespace {

const Helper& assertion_helper(Helpers& helpers) {
  const Helper helper{"__wg_assert",
                      {{"b64", "message"},
                       {"b64", "file"},
                       {"b32", "file_line"},
                       {"b64", "function"},
                       {"b64", "character_size"},
                       {"b32", "instruction"},
                       {"b32", "line"}}};
  return helpers.define(helper, [&] {
    return report(helpers, {1,
                            code_of(Cause::Assertion),
                            "%file_line",
                            "%instruction",
                            "%line",
                            {"%message", "%file", "%function"}}) +
           "exit;\n";
  });
}

/// The heap is guarded as one region: the span of all that malloc has returned.
const Helper& malloc_helper(Helpers& helpers) {
  const Helper helper{"__wg_malloc", {{"b64", "size"}, {"b32", "instruction"}, {"b32", "line"}}, {"b64", "address"}};
  return helpers.define(helper, [] {
    return Helper{"malloc", {{"b64", "size"}}, {"b64", "address"}}.call({"%size"}, "%address") + expand(R"(
      .reg .pred %got;
      .reg .b64 %control, %bound;
      setp.ne.u64 %got, %address, 0;
      ld.const.u64 %control, $(launch.control);
      not.b64 %bound, %address;
      @%got red.global.max.u64 [%control+$(control.heap_begin_complement)], %bound;
      add.u64 %bound, %address, %size;
      @%got red.global.max.u64 [%control+$(control.heap_end)], %bound;)");
  });
}

const Helper& free_helper(Helpers& helpers) {
  const Helper helper{"__wg_free", {{"b64", "address"}, {"b32", "instruction"}, {"b32", "line"}}};
  return helpers.define(helper, [&] {
    return expand(R"(.reg .pred %bad;
      .reg .b64 %control, %bound;
      ld.const.u64 %control, $(launch.control);
      ld.global.L1::no_allocate.u64 %bound, [%control+$(control.heap_begin_complement)];
      not.b64 %bound, %bound;
      setp.lt.u64 %bad, %address, %bound;
      ld.global.L1::no_allocate.u64 %bound, [%control+$(control.heap_end)];
      setp.gt.or.u64 %bad, %address, %bound, %bad;
      setp.ne.and.u64 %bad, %address, 0, %bad;
      $(skip)$(report)release:
      selp.u64 %address, 0, %address, %bad;)",
                  {{"skip", skip_unless_any("%bad", "release")},
                   {"report",
                    report(helpers,
                           {"%bad", code_of(Cause::InvalidFree), 0, "%instruction", "%line", {"%address", 0, 0}})}}) +
           Helper{"free", {{"b64", "address"}}}.call({"%address"});
  });
}

/// Calls the helper instead, with the place as two more arguments.
void redirect(FunctionEdit& edit, ptx::InstructionId id, const Helper& helper) {
  edit.before(id) += expand(R"(.param .b32 wg_instruction_$(id);
    st.param.b32 [wg_instruction_$(id)], $(id);
    .param .b32 wg_line_$(id);
    st.param.b32 [wg_line_$(id)], $(line);)",
                            {{"id", id}, {"line", edit.line_of(id)}});
  ptx::Instruction& call = edit.change(id);
  call.operands[1] = verbatim(helper.name);
  call.operands[2].parts.push_back(verbatim("wg_instruction_" + std::to_string(id)));
  call.operands[2].parts.push_back(verbatim("wg_line_" + std::to_string(id)));
}

/// Reports the lanes where %wg_p0 holds.
std::string report_here(FunctionEdit& edit, Cause cause, ptx::InstructionId id) {
  return edit.if_any("%wg_p0", report(edit.whole.helpers, {"%wg_p0", code_of(cause), 0, id, edit.line_of(id)}));
}

}  // namespace

void guard_traps(FunctionEdit& edit) {
  if (edit.whole.calls.recursive && !edit.function.is_kernel) {
    edit.prologue += expand(R"(sub.u64 %wg_d0, %wg_stack_end, %wg_stack_begin;
      ld.const.u64 %wg_d1, $(launch.stack_budget);
      setp.gt.u64 %wg_p0, %wg_d0, %wg_d1;)");
    edit.prologue += report_here(edit, Cause::StackOverflow, edit.function.first) + "@%wg_p0 exit;\n";
  }
  for (ptx::InstructionId id = edit.function.first; id < edit.function.end; ++id) {
    const ptx::Instruction& instruction = edit.module.instructions[id];
    if (instruction.opcode == "trap" || instruction.opcode == "brkpt") {
      edit.before(id) += edit.copy_guard(id, "%wg_p0") + report_here(edit, Cause::Trap, id);
      edit.change(id).opcode = "exit";
    }
    if (instruction.opcode != "call" || instruction.operands[1].kind != ptx::Operand::Kind::Symbol) continue;
    const ptx::Function& callee = edit.module.functions[instruction.operands[1].symbol.index];
    if (callee.defined) continue;
    if (callee.name == "__assertfail") redirect(edit, id, assertion_helper(edit.whole.helpers));
    if (callee.name == "malloc") redirect(edit, id, malloc_helper(edit.whole.helpers));
    if (callee.name == "free") redirect(edit, id, free_helper(edit.whole.helpers));
  }
}

namespace {

/// A surface that is not in the table was made elsewhere, and goes unchecked.
const Helper& surface_helper(Helpers& helpers) {
  const Helper helper{"__wg_surface",
                      {{"pred", "on"},
                       {"b64", "handle"},
                       {"b32", "x"},
                       {"b32", "y"},
                       {"b32", "z"},
                       {"b32", "size"},
                       {"b32", "instruction"},
                       {"b32", "line"}},
                      {"pred", "ok"}};
  return helpers.define(helper, [&] {
    return expand(
        R"(.reg .pred %bad, %p;
      .reg .b32 %limit;
      .reg .b64 %entry, %listed, %x64, %y64, %z64;
      ld.const.u64 %entry, $(launch.surfaces);
      mov.pred %bad, 0;
    next:
      ld.global.u32 %limit, [%entry+$(surface.row_bytes)];
      setp.ge.u32 %p, %x, %limit;
      sub.u32 %limit, %limit, %x;
      setp.lt.or.u32 %p, %limit, %size, %p;
      rem.u32 %limit, %x, %size;
      setp.ne.or.u32 %p, %limit, 0, %p;
      ld.global.u32 %limit, [%entry+$(surface.rows)];
      setp.ge.or.u32 %p, %y, %limit, %p;
      ld.global.u32 %limit, [%entry+$(surface.planes)];
      setp.ge.or.u32 %p, %z, %limit, %p;
      ld.global.u64 %listed, [%entry];
      setp.eq.and.u64 %p, %listed, %handle, %p;
      or.pred %bad, %bad, %p;
      add.u64 %entry, %entry, $(surface.bytes);
      setp.ne.u64 %p, %listed, 0;
      @%p bra.uni next;
      and.pred %bad, %bad, %on;
      xor.pred %ok, %bad, %on;
      $(skip)cvt.s64.s32 %x64, %x;
      cvt.s64.s32 %y64, %y;
      cvt.s64.s32 %z64, %z;
      $(report)done:)",
        {{"skip", skip_unless_any("%bad", "done")},
         {"report",
          report(helpers,
                 {"%bad", code_of(Cause::OutsideSurface), 0, "%instruction", "%line", {"%x64", "%y64", "%z64"}})}});
  });
}

}  // namespace

void guard_surfaces(FunctionEdit& edit) {
  for (ptx::InstructionId id = edit.function.first; id < edit.function.end; ++id) {
    const ptx::Instruction& instruction = edit.module.instructions[id];
    const bool is_load = instruction.opcode == "suld";
    if ((!is_load && instruction.opcode != "sust") || !instruction.has("trap") || !instruction.has("b")) continue;
    const std::vector<ptx::Operand>& place = instruction.operands.at(is_load ? 1 : 0).parts;
    const std::vector<ptx::Operand> given = place.at(1).parts.empty() ? std::vector{place[1]} : place[1].parts;
    const auto coordinate = [&](std::size_t n) { return print(given.at(n)); };

    const bool is_layered = instruction.has("a1d") || instruction.has("a2d");
    const bool has_rows = !instruction.has("1d") && !instruction.has("a1d");
    const std::string x = coordinate(is_layered);
    const std::string y = has_rows ? coordinate(is_layered + 1) : "0";
    const std::string z = is_layered ? coordinate(0) : instruction.has("3d") ? coordinate(2) : "0";
    const unsigned size = ptx::size_of(instruction.type()) * instruction.vector_length();
    edit.before(id) += edit.copy_guard(id, "%wg_p0");
    edit.before(id) += surface_helper(edit.whole.helpers)
                           .call({"%wg_p0", print(place[0]), x, y, z, size, id, edit.line_of(id)}, "%wg_p0");
    edit.change(id).guard = verbatim("%wg_p0");
  }
}

}  // namespace wg::gpu
