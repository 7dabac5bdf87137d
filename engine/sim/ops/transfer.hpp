#pragma once

#include "engine/sim/decode/decoder.hpp"

namespace wg::sim {

/// The handlers of an ld or st of `size` bytes, for addresses of that width. A size of 0 gives the one that takes no
/// shortcuts.
Handlers load_handlers(Width address, unsigned size, bool checked);
Handlers store_handlers(Width address, unsigned size, bool checked);

/// Gives an ld or st of shared memory its Op::planner and Op::planned, where its size has them.
void offer_plan(Op& op, bool store, const DecodeOptions& options);
/// Puts a quicker handler for the usual case before that of a checked load. `size` is as above.
void take_shortcut(Op& op, unsigned size, const DecodeOptions& options);

}  // namespace wg::sim
