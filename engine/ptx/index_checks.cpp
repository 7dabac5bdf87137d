#include "engine/ptx/index_checks.hpp"

#include <charconv>
#include <string_view>
#include <utility>
#include <vector>

namespace wg::ptx {
namespace {

constexpr std::string_view kIndexCheck = "__warpglass_index_";

}  // namespace

void recognize_index_check(const Module& module, Instruction& call) {
  const Operand& callee = call.operands[1];
  if (callee.kind != Operand::Kind::Symbol || callee.symbol.kind != Symbol::Kind::Function) return;
  const std::string& name = module.functions[callee.symbol.index].name;
  if (!name.starts_with(kIndexCheck)) return;
  call.opcode = "index";
  call.modifiers = {name.substr(kIndexCheck.size())};
  std::vector<Operand> arguments = std::move(call.operands[2].parts);
  call.operands = std::move(arguments);
}

IndexCheck index_check_of(const Instruction& instruction) {
  if (instruction.modifiers.empty() || instruction.modifiers[0].size() < 4) return {};
  const std::string& form = instruction.modifiers[0];
  const char* end = form.data() + form.size();
  IndexCheck check{form[0]};
  const char* at = std::from_chars(form.data() + 2, end, check.indices).ptr;
  if (check.indices > instruction.operands.size() / 2 || at == end) return {};
  for (++at; end - at >= 2 && *at != '_'; at += 2) {
    unsigned byte = 0;
    std::from_chars(at, at + 2, byte, 16);
    check.array += static_cast<char>(byte);
  }
  return check;
}

}  // namespace wg::ptx
