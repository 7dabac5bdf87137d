#pragma once

namespace wg::portable {

/// Starts to bring that place into the processor's cache, and does not wait for it.
inline void prefetch(const void* place) { __builtin_prefetch(place); }

}  // namespace wg::portable
