#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "engine/trace/block_trace.hpp"
#include "engine/trace/capture.hpp"

namespace wg::app {

/// One load, store or atomic of the source, as all the warps of a block run it once. A Triton `tl.load` is often
/// several instructions in each warp.
struct BlockTransfer {
  struct Holder {
    std::uint64_t element = 0;
    std::uint32_t thread = 0;
    auto operator<=>(const Holder&) const = default;
  };

  Site site;  ///< Of its first instruction.
  AccessKind kind = AccessKind::Load;
  std::size_t buffer = 0;
  std::vector<Holder> holders;  ///< Sorted, each once. Several threads may have the same element.
  std::uint32_t widest = 0;     ///< The most elements that a thread moves with one instruction.
};

/// Those that reach the capture's buffers, in the order in which they began.
std::vector<BlockTransfer> transfers_of(const Capture& capture, const BlockTrace& trace);

}  // namespace wg::app
