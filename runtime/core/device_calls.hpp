#pragma once

#include "runtime/core/runtime.hpp"

// What a program can do to the current device as a whole.

namespace wg::runtime {

/// Waits for its work, clears the sticky error, and frees all that the program has on it.
void reset_device(Runtime& runtime);
std::size_t limit_value(Runtime& runtime, Limit limit);
void set_limit(Runtime& runtime, Limit limit, std::size_t value);
void enable_peer_access(Runtime& runtime, int peer);
void disable_peer_access(Runtime& runtime, int peer);

}  // namespace wg::runtime
