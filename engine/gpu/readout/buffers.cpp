#include <algorithm>

#include "engine/gpu/readout/readout.hpp"

namespace wg::gpu {
namespace {

/// With few threads, warps are looked at roughly in order. So where not all patterns fit, the first warps keep theirs.
constexpr std::uint32_t kPatternBlocks = 256;

ByteSet read_marks(const Readout& from, const RegionEntry& entry) {
  const std::uint32_t shift = from.probed.code.mark_shift;
  const std::uint64_t words = mark_words(entry.size, shift);
  const Address bits = from.workspace.packed_marks;
  from.summarise("pack_marks", blocks_for(words * 64),
                 MarkPacking{.marks = entry.marks + (entry.base % 16 >> shift), .bits = bits, .words = 2 * words});
  return {shift, from.read<std::uint64_t>(bits, words)};
}

/// Empty if all of them are.
std::vector<ByteRange> pick_ranges(const std::vector<BlockRanges>& ranges,
                                   std::uint64_t BlockRanges::* begin_complement, std::uint64_t BlockRanges::* end) {
  if (std::ranges::none_of(ranges, [&](const BlockRanges& range) { return range.*end != 0; })) return {};
  std::vector<ByteRange> picked;
  picked.reserve(ranges.size());
  for (const BlockRanges& range : ranges) picked.push_back({~(range.*begin_complement), range.*end});
  return picked;
}

BufferUse read_use(const Readout& from, const RegionEntry& entry, const Region& region) {
  const std::uint64_t blocks = from.probed.launch.shape.grid.count();
  BufferUse use = BufferUse::for_region(region, blocks);
  const auto ranges = from.read<BlockRanges>(entry.ranges, use.ranges(blocks));
  use.block_reads = pick_ranges(ranges, &BlockRanges::read_begin_complement, &BlockRanges::read_end);
  use.block_writes = pick_ranges(ranges, &BlockRanges::write_begin_complement, &BlockRanges::write_end);
  if (!use.block_reads.empty()) use.read_heat = from.read<std::uint32_t>(entry.heat, use.heat_cells());
  if (!use.block_writes.empty()) {
    use.write_heat = from.read<std::uint32_t>(entry.heat + entry.write_heat, use.heat_cells());
    use.written = read_marks(from, entry);
  }
  return use;
}

}  // namespace

std::vector<BufferUse> read_buffer_uses(const Readout& from) {
  const auto entries = from.read<RegionEntry>(from.workspace.data.regions, from.workspace.entries.size());
  std::vector<BufferUse> uses;
  for (std::size_t index = 0; index < entries.size(); ++index) {
    if (!entries[index].touched || entries[index].heat == 0) continue;
    BufferUse use = read_use(from, entries[index], *from.workspace.regions[index]);
    if (!use.block_reads.empty() || !use.block_writes.empty()) uses.push_back(std::move(use));
  }
  return uses;
}

StoreMap read_last_stores(const Readout& from) {
  const StorePatterns& job = from.workspace.patterns;
  StoreMap map;
  std::uint32_t found = 0;
  if (job.warps > 0) {
    from.summarise("find_store_patterns", {std::min(blocks_for(job.warps).x, kPatternBlocks)}, job);
    from.summarise("number_store_patterns", blocks_for(job.warps), job);
    found = from.read<std::uint32_t>(job.count, 1).front();
    map = StoreMap::from_examples(from.read<StoreMap::Row>(job.examples, std::min(found, job.most_examples)),
                                  from.read<std::uint16_t>(job.example_of, job.warps),
                                  from.read<Address>(job.bases, job.warps));
  }
  if (job.warps < from.probed.launch.shape.warps() || found > job.most_examples) map.mark_incomplete();
  return map;
}

}  // namespace wg::gpu
