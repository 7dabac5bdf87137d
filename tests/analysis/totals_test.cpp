#include <random>
#include <set>

#include "engine/analysis/counters/access_shape.hpp"
#include "engine/analysis/counters/buffer_tracker.hpp"
#include "tests/analysis/launching.hpp"

namespace wg::test {
namespace {

ptx::LineId id_of_line(const Capture& capture, std::string_view text) {
  const auto& lines = capture.program->module->lines;
  return std::ranges::find(lines, line_with(capture, text), &ptx::SourceLine::line) - lines.begin();
}

Capture add_1000(ptx::Mode mode) {
  return simulate("add", {{5}, {256}}, {{"a", "iota:1000"}, {"b", "ones:1000"}, {"sum", "empty:1024"}, {"n", "1000"}},
                  mode);
}

TEST(Totals, CountAGuardedAddAsAnExamWould) {
  const Capture capture = add_1000(ptx::Mode::AsWritten);
  const Totals& totals = *capture.totals;
  EXPECT_EQ(totals.counters.flops, 1000U);
  EXPECT_EQ(totals.counters.branches, 40U);
  EXPECT_EQ(totals.counters.divergent_branches, 1U);
  EXPECT_EQ(totals.divergence.buckets[31].divergent, 1U);
  EXPECT_EQ(totals.reach[id_of_line(capture, "const int i")], (LineReach{1280, 40, 0}));
  const ptx::LineId body = id_of_line(capture, "sum[i] =");
  EXPECT_EQ(totals.reach[body], (LineReach{1000, 32, 1}));
  EXPECT_EQ(totals.lines[body].global_load_requests, 64U);
  EXPECT_EQ(totals.lines[body].global_load_sectors, 250U);
  EXPECT_EQ(totals.lines[body].global_store_lines, 32U);
  EXPECT_EQ(totals.lines[body].global_store_bytes, 4000U);
}

TEST(Totals, TieThreadsAndBlocksToTheirElements) {
  const Capture capture = add_1000(ptx::Mode::Optimized);
  const Totals& totals = *capture.totals;
  const Address sum = capture.buffers[buffer_named(capture, "sum")].region.base;
  EXPECT_EQ(totals.stores.find(31, 7), sum + 999 * 4);
  EXPECT_EQ(totals.stores.find(31, 8), std::nullopt);
  EXPECT_EQ(totals.stores.warps_storing_to(sum + 260 * 4, sum + 261 * 4), std::vector<std::uint64_t>{8});

  const BufferUse& use = *totals.use_of(sum);
  EXPECT_EQ(use.block_writes[3], (ByteRange{768 * 4, 4000}));
  EXPECT_TRUE(use.block_writes[4].empty() && use.block_reads.empty());
  std::vector<bool> written(1000, true);
  written.resize(1024);
  EXPECT_EQ(use.written_elements(4), written);
  EXPECT_FALSE(totals.may_depend_on_others(2));
  EXPECT_EQ(totals.costs[0].global_requests, 24U);
  EXPECT_EQ(totals.costs[4].global_requests, 0U);
}

TEST(Totals, HeatCountsEveryThreadsRead) {
  // The second size makes a cell of heat wider than an element.
  for (const std::uint32_t elements : {100U, 300'000U}) {
    std::mt19937 random(elements);
    std::vector<int> index(256);
    for (std::size_t i = 0; i < index.size(); ++i) index[i] = i < 128 ? 5 + i / 2 : random() % elements;
    const auto* bytes = reinterpret_cast<const std::byte*>(index.data());
    const Capture capture = simulate("gather", {{2}, {128}},
                                     {{"index", std::make_shared<const Bytes>(bytes, bytes + 4 * index.size())},
                                      {"in", "zeros:" + std::to_string(elements)},
                                      {"out", "zeros:256"}});
    const BufferUse& use = *capture.totals->use_of(capture.buffers[buffer_named(capture, "in")].region.base);
    std::vector<std::uint32_t> expected(use.heat_cells());
    for (const int element : index) ++expected[element * 4 >> use.heat_shift];
    EXPECT_TRUE(use.read_heat == expected);
    EXPECT_EQ(use.reads_in({0, use.size}), 256);
  }
}

TEST(BufferTrackers, CountSeriesOfAccessesLikeSingleOnes) {
  std::mt19937 random(3);
  const Region region{.base = 1 << 24, .size = 5 << 20};
  constexpr std::uint32_t kBlocks = 40;
  analysis::ShapeCache cache(1);
  analysis::BufferTracker tracker({{kBlocks}, {32}}, true);
  BufferUse expected = BufferUse::for_region(region, kBlocks);
  expected.read_heat.resize(expected.heat_cells());
  expected.block_reads.resize(kBlocks);
  for (std::uint32_t block = 0; block < kBlocks; ++block) {
    std::array<Address, kWarpSize> addresses{};
    AccessEvent event{.size = 1U << block % 5, .region = &region, .addresses = addresses.data()};
    event.mask = block % 3 != 0 ? kAllLanes : random() | 1U;
    const unsigned stride = 1 + block % 2;
    for (int access = 0; access < 150; ++access) {
      const std::uint64_t first = random() % 5000;
      for (const unsigned lane : Lanes{event.mask}) {
        const std::uint64_t offset = (first + lane / (1 + block % 4 / 2) * stride) * event.size;
        addresses[lane] = region.base + offset;
        ++expected.read_heat[offset >> expected.heat_shift];
        expected.block_reads[block].include({offset, offset + event.size});
      }
      const analysis::Access resolved = cache.resolve(event);
      tracker.on_access(block, AccessKind::Load, region, resolved.shape, resolved.offset);
    }
  }
  tracker.settle();
  const BufferUse use = tracker.take().front();
  EXPECT_TRUE(use.read_heat == expected.read_heat);
  EXPECT_EQ(use.block_reads, expected.block_reads);
}

TEST(AccessShapes, CountLikeThePlainRulesWhereverTheyAreMoved) {
  std::mt19937 random(1);
  const Region region{.base = 1 << 20, .size = 1 << 20};
  analysis::ShapeCache cache(1);
  for (int pattern = 0; pattern < 300; ++pattern) {
    std::array<Address, kWarpSize> addresses{};
    AccessEvent event{.size = 1U << random() % 5, .region = &region, .addresses = addresses.data()};
    event.mask = random() % 2 ? kAllLanes : random() | 1U << random() % 32;
    const unsigned spread = 1 << random() % 9;
    for (Address& address : addresses) address = region.base + random() % spread * event.size;
    for (int move = 0; move < 4; ++move) {
      const Address by = random() % 100 * event.size;
      std::set<Address> sectors, lines;
      for (unsigned lane : Lanes{event.mask}) {
        addresses[lane] += by;
        sectors.insert(addresses[lane] / 32);
        lines.insert(addresses[lane] / 128);
      }
      const analysis::Access access = cache.resolve(event);
      const GlobalTraffic traffic = access.shape.traffic(region.base + access.offset);
      ASSERT_EQ(traffic.sectors, sectors.size());
      ASSERT_EQ(traffic.lines, lines.size());
      ASSERT_EQ(global_traffic(event.mask, event.addresses, event.size).lines, lines.size());
      ASSERT_EQ(access.shape.wavefronts(event).actual,
                shared_wavefronts(event.kind, event.mask, event.addresses, event.size));
    }
  }
}

TEST(ByteSets, StayExactAsTheirBitsGetFiner) {
  std::mt19937 random(2);
  ByteSet set;
  std::vector<bool> bytes(4096);
  for (const unsigned unit : {16, 8, 4, 1}) {
    for (int range = 0; range < 10; ++range) {
      const std::uint64_t begin = random() % (3000 / unit) * unit;
      const std::uint64_t end = begin + (1 + random() % 20) * unit;
      set.insert({begin, end});
      std::fill(bytes.begin() + begin, bytes.begin() + end, true);
    }
    EXPECT_EQ((BufferUse{.size = bytes.size(), .written = set}.written_elements(1)), bytes);
    for (std::uint64_t byte = 0; byte < bytes.size(); ++byte) ASSERT_EQ(set.intersects({byte, byte + 1}), bytes[byte]);
  }
}

TEST(StoreMaps, SayWhenScatteredStoresNoLongerFit) {
  StoreMap map;
  for (std::uint64_t warp = 0; warp < StoreMap::kMaxPatterns; ++warp) {
    EXPECT_TRUE(map.complete());
    const std::array<Address, kWarpSize> addresses{100 + warp, 64};
    map.set(warp, 3, addresses.data());
  }
  EXPECT_FALSE(map.complete());
  EXPECT_EQ(map.find(7, 0), 107U);
  EXPECT_EQ(map.find(StoreMap::kMaxPatterns - 1, 0), std::nullopt);
}

}  // namespace
}  // namespace wg::test
