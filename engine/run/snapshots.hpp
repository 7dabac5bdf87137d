#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/run/record.hpp"

namespace wg::run {

/// A __device__ or __constant__ variable, and none of the strings and tables that the compiler made, which never
/// change.
bool is_users_variable(const ptx::Variable& variable);

/// What a launch can reach, as yet without contents: its pointer arguments' allocations in their order, then its
/// module's variables, then all other allocations, which it could reach through pointers in memory.
std::vector<Buffer> reachable_buffers(Executor& executor, const ptx::Program& program, const ptx::Kernel& kernel,
                                      const Launch& launch);

/// Sets `before` and `initialized` for as many buffers as fit in the budget.
void snapshot_before(Executor& executor, std::vector<Buffer>& buffers, const RecordOptions& options);

/// Sets `after` for those that have a `before`. Buffers that `totals` shows to be untouched are not read again.
void snapshot_after(Executor& executor, std::vector<Buffer>& buffers, const Totals* totals);

}  // namespace wg::run
