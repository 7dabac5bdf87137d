#pragma once

#include "engine/ptx/module.hpp"

namespace wg::ptx {

/// Calls `visit` with each of the operands that is a symbol, also within addresses, vectors and lists.
template <class Operands, class Visit>
void for_each_symbol(Operands& operands, const Visit& visit) {
  for (auto& operand : operands) {
    if (operand.kind == Operand::Kind::Symbol) visit(operand);
    for_each_symbol(operand.parts, visit);
  }
}

}  // namespace wg::ptx
