#pragma once

#include "runtime/core/runtime.hpp"

// Findings are worded for the runtime API. A program that never calls it gets the words that it does know.

namespace wg::runtime::driver {

void speak_of_driver_api(Runtime& runtime);

/// If GCC made the program of OpenACC, it names each kernel by its function and line, and advice speaks of
/// directives.
void notice_directives(Runtime& runtime, ptx::Program& program);

}  // namespace wg::runtime::driver
