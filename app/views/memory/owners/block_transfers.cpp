#include "app/views/memory/owners/block_transfers.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "engine/run/replay_blocks.hpp"

namespace wg::app {
namespace {

/// The first instruction of a transfer, and how often a warp has come to it. All warps agree on that.
using Turn = std::pair<Site, std::uint32_t>;

bool may_reach_buffers(const ptx::Instruction& instruction) {
  return std::ranges::any_of(instruction.meaning.accesses, [](const ptx::Access& access) {
    return access.space == ptx::Space::Global || access.space == ptx::Space::Generic;
  });
}

/// By step. Steps count even where a mask turns off all lanes, so that the warps' turns stay in line.
std::vector<Turn> turns_of(const ptx::Module& module, const BlockTrace& trace) {
  struct Warp {
    std::optional<Site> last;  ///< Of the transfer that may go on.
    Turn turn;
    std::map<Site, std::uint32_t> visits;
  };
  std::map<std::uint16_t, Warp> warps;
  std::vector<Turn> turns(trace.steps.size());
  for (std::size_t index = 0; index < turns.size(); ++index) {
    const Site site = trace.steps[index].site;
    const ptx::Instruction& instruction = module.instructions[site.instruction];
    Warp& warp = warps[trace.steps[index].warp];
    if (instruction.meaning.sync == ptx::Sync::AsyncGroup || instruction.meaning.ends_block()) warp.last.reset();
    if (!may_reach_buffers(instruction)) continue;
    const bool goes_on = warp.last && warp.last->line == site.line &&
                         module.instructions[warp.last->instruction].column == instruction.column;
    if (!goes_on) warp.turn = {site, warp.visits[site]++};
    warp.last = site;
    turns[index] = warp.turn;
  }
  return turns;
}

}  // namespace

std::vector<BlockTransfer> transfers_of(const Capture& capture, const BlockTrace& trace) {
  const std::vector<Turn> turns = turns_of(*capture.program->module, trace);
  std::vector<BlockTransfer> transfers;
  std::map<std::tuple<Turn, std::size_t, AccessKind>, std::size_t> places;
  for (const TracedAccess& access : trace.accesses) {
    const Region& region = trace.regions[access.region];
    const auto index = region.space == ptx::Space::Global ? run::replayed_buffer(capture, region) : std::nullopt;
    if (!index) continue;
    const auto [place, is_new] = places.try_emplace({turns[access.step], *index, access.kind}, transfers.size());
    if (is_new) transfers.push_back({trace.steps[access.step].site, access.kind, *index});
    BlockTransfer& transfer = transfers[place->second];
    const Buffer& buffer = capture.buffers[*index];
    transfer.widest = std::max({transfer.widest, access.size / buffer.type.size, 1U});
    for (const unsigned lane : Lanes{access.mask}) {
      const std::uint64_t offset = access.addresses[lane] - region.base;
      const std::uint64_t end = std::min((offset + access.size - 1) / buffer.type.size + 1, buffer.elements());
      for (std::uint64_t element = offset / buffer.type.size; element < end; ++element)
        transfer.holders.push_back({element, trace.steps[access.step].warp * kWarpSize + lane});
    }
  }
  for (BlockTransfer& transfer : transfers) {
    std::ranges::sort(transfer.holders);
    transfer.holders.erase(std::ranges::unique(transfer.holders).begin(), transfer.holders.end());
  }
  std::erase_if(transfers, [](const BlockTransfer& transfer) { return transfer.holders.empty(); });
  return transfers;
}

}  // namespace wg::app
