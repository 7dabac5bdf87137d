#include <algorithm>

#include "engine/compile/toolkit.hpp"
#include "engine/gpu/rewrite/rewrite.hpp"
#include "engine/ptx/parse.hpp"
#include "tests/gpu/rig.hpp"
#include "tests/support/command.hpp"
#include "tests/support/scratch.hpp"

namespace wg::test {
namespace {

class Probes : public ProbedTest {
 protected:
  /// Returns what the probes measured.
  Capture expect_agreement(const std::string& kernel, Shape shape, std::map<std::string, run::Argument> arguments) {
    const run::Request launch = request("probed.cu", kernel, shape, std::move(arguments));
    Capture measured = capture_on(*probed_, launch);
    EXPECT_TRUE(measured.findings.empty()) << measured.findings.front().message;
    EXPECT_EQ(differences(capture_on(*simulator_, launch), measured), "");
    return measured;
  }
};

TEST_P(Probes, TellEvenOddFromBranchingByWarp) {
  const Capture even_odd = expect_agreement("even_odd", {{2}, {64}}, {{"out", "zeros:768"}});
  const Capture by_warp = expect_agreement("by_warp", {{2}, {64}}, {{"out", "zeros:768"}});
  if (mode() == ptx::Mode::AsWritten) {
    EXPECT_EQ(even_odd.totals->counters.divergent_branches, 4);
  }
  EXPECT_EQ(by_warp.totals->counters.divergent_branches, 0);
}

TEST_P(Probes, LeaveTheMasksOfLoopsAndEarlyReturnsAlone) {
  expect_agreement("uneven_loops", {{2, 2}, {10, 4}}, {{"out", "zeros:512"}});
}

TEST_P(Probes, CountRowsOfShortIfs) {
  expect_agreement("edges", {{2, 2}, {12, 5}},
                   {{"in", "iota:189"}, {"out", "zeros:189"}, {"width", "21"}, {"height", "9"}});
}

TEST_P(Probes, CountLoopsFromTheLanesOwnTurns) {
  expect_agreement("turns", {{2}, {50}}, {{"out", "zeros:100"}, {"rounds", "2"}});
}

TEST_P(Probes, KeepEachThreadsLastStore) {
  const Capture measured = expect_agreement("scatter", {{5}, {128}}, {{"out", "zeros:640"}});
  const StoreMap& stores = measured.totals->stores;
  EXPECT_TRUE(stores.complete());
  EXPECT_EQ(stores.find(9, 4), measured.buffers.front().region.base + 4 * (9 * 32 + 25));
  EXPECT_EQ(stores.find(9, 1), std::nullopt);
  EXPECT_EQ(stores.find(10, 4), std::nullopt);
}

TEST_P(Probes, CountSectorsAndMarkWhatWasWritten) {
  expect_agreement("strides", {{3}, {16, 5}}, {{"in", "random:1024"}, {"out", "empty:512"}, {"flags", "zeros:250"}});
}

TEST_P(Probes, CountWavefrontsOfEachWidth) {
  for (const char* stride : {"1", "2", "8"})
    expect_agreement("banks", {{1}, {48}}, {{"out", "zeros:48"}, {"stride", stride}});
}

TEST_P(Probes, FollowGenericPointersIntoEachSpace) {
  expect_agreement("spaces", {{2}, {40}, 160}, {{"in", "iota:64"}, {"out", "zeros:80"}});
}

TEST_P(Probes, FollowRecursiveAndIndirectCalls) {
  const run::Request launch = request("probed.cu", "calls", {{1}, {64}}, {{"out", "zeros:64"}});
  const Capture simulated = capture_on(*simulator_, launch);
  const Capture measured = capture_on(*probed_, launch);
  EXPECT_EQ(*measured.buffers.front().after, *simulated.buffers.front().after);
  // On a GPU, lanes may come back from a recursive call apart, but each still does the same work.
  EXPECT_EQ(measured.totals->counters.active_lanes, simulated.totals->counters.active_lanes);
  if (hardware() == Hardware::Simulator) {
    EXPECT_EQ(differences(simulated, measured), "");
  }
  EXPECT_EQ(std::ranges::count(measured.printed, '\n'), 2);
}

TEST_P(Probes, PassPaddedStructsWhole) { expect_agreement("by_value", {{1}, {32}}, {{"out", "zeros:32"}}); }

TEST_P(Probes, AcceptTheDeviceHeap) {
  const run::Request launch = request("probed.cu", "heap", {{2}, {32}}, {{"out", "zeros:64"}});
  const Capture measured = capture_on(*probed_, launch);
  EXPECT_TRUE(measured.findings.empty()) << measured.findings.front().message;
  EXPECT_EQ(*measured.buffers.front().after, *capture_on(*simulator_, launch).buffers.front().after);
}

TEST_P(Probes, PlaceEveryBlockOnAnSm) {
  if (hardware() != Hardware::Gpu) GTEST_SKIP() << "only a GPU has SMs";
  const Capture measured = capture_on(
      *probed_, request("faulty.cu", "long_loop", {{2000}, {256}}, {{"out", "zeros:256"}, {"turns", "5000"}}));
  const std::vector<BlockPlacement>& placements = measured.totals->placements;
  ASSERT_EQ(placements.size(), 2000);
  std::set<std::uint32_t> used;
  for (const BlockPlacement& placement : placements) {
    used.insert(placement.sm);
    EXPECT_LT(placement.start_ns, placement.end_ns);
  }
  EXPECT_EQ(used.size(), measured.device.sm_count);
}

TEST(Rewrite, MakesLanesWaitOnlyWhereAllOfThemMustCome) {
  const auto joins_in = [](const std::string& body) {
    const auto program = compile_text(
        "__global__ void k(int* a, volatile int* flag) { const int t = threadIdx.x; " + body + " a[t] += 1; }",
        ptx::Mode::AsWritten);
    const std::string text = gpu::rewrite(*program->module, program->kernels[0].entry, gpu::Probes::all()).text;
    int joins = 0;
    for (std::size_t at = 0; (at = text.find("bar.warp.sync %wg_", at + 1)) != std::string::npos;) ++joins;
    return joins;
  };
  EXPECT_EQ(joins_in("if (t & 1) a[t] = 2; for (int k = 0; k < t; ++k) a[k] = t;"), 2);
  EXPECT_EQ(joins_in("if (t == 0) while (*flag == 0) {} if (t < 32) __syncthreads();"), 0);
}

TEST(Rewrite, ANameAloneDoesNotShutOutOlderCards) {
  const auto program = compile_text("__device__ int cluster_group_id; __global__ void tf32() { cluster_group_id = 1; }",
                                    ptx::Mode::AsWritten);
  EXPECT_TRUE(contains(program->module->text, ".target sm_75"));
}

TEST(Rewrite, ProbesAreAcceptedInAnOldVersionOfPtx) {
  const std::string text = R"(.version 6.3
    .target sm_75
    .address_size 64
    .entry k(.param .u64 p) {
      .reg .b64 %d;
      ld.param.u64 %d, [p];
      st.u64 [%d], %d;
      ret;
    })";
  const Scratch scratch;
  scratch.write("old.ptx", gpu::rewrite(ptx::parse(text, [](auto) { return true; }), "k", gpu::Probes::all()).text);
  const CommandResult result = run_command({compile::toolkit().root / "bin/ptxas", "old.ptx"}, scratch.path());
  EXPECT_EQ(result.status, 0) << result.errors;
}

TEST_P(Probes, AreAcceptedForEachGenerationOfGeForce) {
  if (hardware() == Hardware::Gpu || mode() != ptx::Mode::Optimized) GTEST_SKIP() << "once is enough";
  const Scratch scratch;
  const auto program = request("probed.cu", "uneven_loops", {}, {}).program;
  scratch.write("all.ptx",
                gpu::rewrite(*program->module, program->kernel("uneven_loops").entry, gpu::Probes::all()).text);
  for (const char* target : {"sm_75", "sm_86", "sm_89", "sm_120"}) {
    const CommandResult result =
        run_command({compile::toolkit().root / "bin/ptxas", "-arch", target, "all.ptx"}, scratch.path());
    EXPECT_EQ(result.status, 0) << target << ": " << result.errors;
  }
}

WG_ON_ALL_HARDWARE(Probes);

}  // namespace
}  // namespace wg::test
