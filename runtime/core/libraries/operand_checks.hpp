#pragma once

#include "runtime/core/libraries/operand.hpp"
#include "runtime/core/runtime.hpp"

namespace wg::runtime::library {

/// The checks of one library call's operands, in its turn.
class OperandChecks {
 public:
  OperandChecks(Runtime& runtime, const std::string& call, CallSite site, const StreamOrder& order)
      : runtime_(runtime), call_(call), site_(site), order_(order), early_(runtime.early_accesses.take(order)) {}

  /// Reports what is wrong with the operand. Returns false if a device could not use it at all.
  bool check(const Operand& operand);

 private:
  bool check_place(const Operand& operand);
  void check_written(const Operand& operand, const Allocation& allocation);
  void check_races(const Operand& operand);
  void report(FindingKind kind, const Operand& operand, const std::string& problem, const std::string& advice,
              std::optional<CallSite> related = {});

  Runtime& runtime_;
  const std::string& call_;
  CallSite site_;
  const StreamOrder& order_;
  std::vector<EarlyAccesses::Access> early_;
};

}  // namespace wg::runtime::library
