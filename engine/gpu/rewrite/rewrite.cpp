#include "engine/gpu/rewrite/rewrite.hpp"

#include <algorithm>
#include <charconv>

#include "engine/base/error.hpp"
#include "engine/gpu/rewrite/layout.hpp"
#include "engine/gpu/rewrite/passes.hpp"
#include "engine/trace/counters.hpp"

namespace wg::gpu {
namespace {

/// The line that starts with a directive of the module's head, such as ".version".
std::string_view head_line(const ptx::Module& module, std::string_view directive) {
  const std::string_view text = module.text;
  const std::size_t begin = text.find(directive);
  if (begin == std::string_view::npos) fail("the PTX has no {} directive", directive);
  return text.substr(begin, text.find('\n', begin) - begin);
}

/// The probes need a later PTX than some compilers ask for. Every driver for CUDA 12 knows this one.
std::string_view version_line(const ptx::Module& module) {
  const std::string_view own = head_line(module, ".version");
  const std::size_t number = std::min(own.find_first_of("0123456789"), own.size());
  int major = 0;
  std::from_chars(own.data() + number, own.data() + own.size(), major);
  return major < 8 ? ".version 8.0" : own;
}

std::string declare_variables(const ModuleEdit& edit) {
  std::string text = fmt::format(".visible .const .align 16 .b8 {}[{}];\n.visible .const .align 8 .u64 {}[{}];\n",
                                 kLaunchVariable, sizeof(LaunchData), kAddressesVariable, address_count(edit.module));
  for (const auto& [variable, name] : edit.shared) {
    text += fmt::format("{}.shared .align {} .b8 {}[{}];\n", variable->size == 0 ? ".extern " : "", variable->alignment,
                        name, variable->size == 0 ? "" : std::to_string(variable->size));
  }
  return text;
}

/// Probes need registers of their own, so no warp gives any away.
void keep_registers(FunctionEdit& edit) {
  for (ptx::InstructionId id = edit.function.first; id < edit.function.end; ++id) {
    if (edit.module.instructions[id].opcode != "setmaxnreg") continue;
    ptx::Instruction& nothing = edit.change(id);
    nothing.opcode = "mov";
    nothing.modifiers = {"u32"};
    nothing.operands = {verbatim("%wg_r0"), verbatim("0")};
  }
}

std::string rewrite_function(ModuleEdit& whole, const ptx::Function& function) {
  const Probes probes = whole.result.probes;
  FunctionEdit edit(whole, function);
  open_frame(edit);
  open_loops(edit);
  if (probes.guards) add_stops(edit);
  if (probes.placement) probe_placement(edit);
  if (probes.instructions) probe_runs(edit);
  if (probes.divergence) probe_branches(edit);
  close_loops(edit);
  if (probes.instructions || probes.memory) join_lanes(edit);
  relocate_symbols(edit);
  keep_registers(edit);
  if (probes.guards) {
    guard_accesses(edit);
    guard_surfaces(edit);
    guard_traps(edit);
  }
  rewrite_calls(edit);
  close_frame(edit);
  gather_parameter_stores(edit);

  if (!function.is_kernel) return fmt::format(".func {}\n{}\n\n", signature(function), edit.body());
  return fmt::format(".visible .entry {}{}{}\n\n", function.name,
                     whole.module.text_of({function.parameter_list.begin, function.body.begin}), edit.body());
}

bool counts_for_caller(const ptx::Module& module, const ptx::Instruction& instruction) {
  return instruction.line == ptx::kNoLine && !module.functions[instruction.function].is_kernel;
}

/// The driver cannot tell how deep such calls go. Beyond the variables there is room for some dozens of frames.
void plan_stack(ModuleEdit& edit) {
  if (!edit.calls.recursive && !edit.calls.has_indirect_calls) return;
  constexpr std::uint32_t kForFrames = 8192;
  std::uint32_t variables = 1024;
  for (const std::uint32_t index : edit.calls.reached) {
    for (const ptx::Variable& variable : edit.module.functions[index].variables) {
      if (variable.space == ptx::Space::Local) variables += variable.size;
    }
  }
  edit.result.stack_budget = variables + kForFrames;
  edit.result.stack_bytes = edit.result.stack_budget + variables;
}

}  // namespace

std::uint64_t Rewritten::run_offset(std::size_t run) const {
  return (lines + 1) * sizeof(Counters) + run * sizeof(RunCounts);
}
std::uint64_t Rewritten::stripe_bytes() const { return run_offset(runs.size()); }

Rewritten rewrite(const ptx::Module& module, const std::string& entry, Probes probes) {
  const ptx::Function* kernel = module.find_function(entry);
  if (!kernel || !kernel->is_kernel || !kernel->defined) fail("the module has no kernel {}", entry);
  ModuleEdit edit{module, CallGraph(module, static_cast<std::uint32_t>(kernel - module.functions.data()))};
  probes.guards |= probes.memory;
  edit.result.probes = probes;
  edit.result.lines = static_cast<std::uint32_t>(module.lines.size());
  edit.result.unoptimized = head_line(module, ".target").find("debug") != std::string_view::npos;
  edit.result.mark_shift = find_mark_shift(edit);
  if (edit.any(counts_for_caller)) edit.result.caller_slots = edit.result.lines + 1;
  if (probes.guards) edit.result.unguarded = find_unguarded(edit);
  plan_stack(edit);
  collect_shared_variables(edit);

  std::string declarations;
  std::string functions;
  for (const std::uint32_t index : edit.calls.reached) {
    const ptx::Function& function = module.functions[index];
    if (!function.is_kernel)
      declarations += fmt::format("{}.func {};\n", function.defined ? "" : ".extern ", signature(function));
    if (function.defined) functions += rewrite_function(edit, function);
  }
  const std::string_view target = head_line(module, ".target");
  edit.result.text =
      fmt::format("{}\n{}\n.address_size 64\n\n{}{}\n{}{}", version_line(module), target.substr(0, target.find(',')),
                  declare_variables(edit), declarations, edit.helpers.text(), functions);
  return std::move(edit.result);
}

}  // namespace wg::gpu
