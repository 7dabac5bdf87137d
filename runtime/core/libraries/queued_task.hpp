#pragma once

#include "runtime/core/libraries/library_call.hpp"
#include "runtime/core/runtime.hpp"

namespace wg::runtime::library {

/// What the call in progress does when its turn comes: it checks the operands, and computes.
Work::Run queue_task(Runtime& runtime, const Library& library, std::shared_ptr<const Task> task);

}  // namespace wg::runtime::library
