#include <array>
#include <cstring>

#include "engine/run/staging.hpp"
#include "engine/sim/simulator.hpp"
#include "tests/analysis/launching.hpp"

namespace wg::test {
namespace {

struct AsyncTwins {
  const char* kernel;
  const char* kind;
  const char* says;  ///< With the first schedule.
};

constexpr auto kAsyncTwins = std::to_array<AsyncTwins>({
    {"no_wait", "race", "must wait with `__pipeline_wait_prior`"},
    {"wait_leaves_too_many", "race", "make that smaller"},
    {"no_commit", "race", "covers only closed groups"},
    {"barrier_before_the_wait", "race", "may still be writing"},
    {"copy_over_readers", "race", "tile["},
    {"wrong_parity", "race", "its parity"},
    {"too_few_bytes", "race", "expects all the bytes"},
    {"too_many_bytes", "hang", "expects 512 bytes more than the copies bring"},
    {"too_few_arrivals", "hang", "only 128 of 129 arrivals"},
    {"write_after_arriving", "race", "without synchronization"},
    {"use_before_setting_up", "race", "sets up on line"},
    {"stage_reused_early", "race", "tile["},
    {"source_of_a_store_reused", "race", "may still be reading"},
    {"size_of_a_bulk_copy", "invalid-copy", "of 500 bytes"},
    {"barrier_of_other_warps", "race", "without synchronization"},
    {"misaligned_rows", "misaligned", "no multiple of 16"},
    {"part_of_a_warp", "warp-mask", "with only 31 of them"},
    {"unset_rows", "uninitialized", "which nothing has written"},
    {"accumulator_used_early", "race", "uses an accumulator"},
    {"tile_of_a_product_reused", "race", "which the `wgmma` on line"},
    {"block_barrier_in_a_cluster", "race", "cluster.sync()"},
    {"exit_while_read", "race", "may have exited by then"},
    {"atomic_beyond_its_cluster", "race", "scope"},
});

class Asynchrony : public testing::TestWithParam<ptx::Mode> {
 protected:
  Capture run(const std::string& kernel, bool guilty, std::uint64_t seed = 0) const {
    return simulate(program_, kernel, {{4}, {128}},
                    {{"in", "iota:128"}, {"out", "zeros:512"}, {"guilty", guilty ? "1" : "0"}}, seed);
  }

  static std::vector<int> out_of(const Capture& capture) {
    std::vector<int> values(512);
    std::memcpy(values.data(), capture.buffers[buffer_named(capture, "out")].after->data(),
                sizeof(int) * values.size());
    return values;
  }

 private:
  std::shared_ptr<const ptx::Program> program_ = program_from("async.cu", GetParam());
};

TEST_P(Asynchrony, OnlyTheGuiltyTwinHasAFinding) {
  std::vector<int> mirrored(512);
  for (int at = 0; at < 512; ++at) mirrored[at] = 127 - at % 128;
  for (const auto& [kernel, kind, says] : kAsyncTwins) {
    SCOPED_TRACE(kernel);
    // A debug build keeps accumulators in local memory, which makes the assembler wait for each wgmma.
    if (GetParam() == ptx::Mode::AsWritten && std::string_view(kernel) == "accumulator_used_early") continue;
    std::string words;
    for (const Finding& finding : run(kernel, true).findings) {
      if (name_of(finding.kind) == kind) words += finding.message + ". " + finding.advice + "\n";
    }
    EXPECT_TRUE(contains(words, says));
    for (const std::uint64_t seed : {0, 1, 2}) {
      EXPECT_FALSE(run(kernel, true, seed).findings.empty()) << seed;
      const Capture innocent = run(kernel, false, seed);
      for (const Finding& finding : innocent.findings) ADD_FAILURE() << seed << ": " << finding.message;
      EXPECT_EQ(out_of(innocent), mirrored) << seed;
    }
  }
}

TEST_P(Asynchrony, AWaitThatFallsShortGivesStaleDataAndIsNamed) {
  const Capture capture = run("wait_leaves_too_many", true);
  EXPECT_EQ(out_of(capture)[0], 0);
  ASSERT_EQ(capture.findings.size(), 1);
  EXPECT_EQ(capture.findings[0].related.back().line, line_with(capture, "the short wait"));
}

TEST_P(Asynchrony, ABlockOfAClusterCanBeReplayed) {
  const BlockTrace trace = run::replay_block(run("exit_while_read", false), 2);
  const TracedAccess& store = trace.accesses.back();
  ASSERT_EQ(store.kind, AccessKind::Store);
  std::array<int, kWarpSize> stored{};
  std::memcpy(stored.data(), &trace.data[store.data], sizeof stored);
  EXPECT_EQ(stored[0], 31);  // The last warp's.
}

TEST(Cores, ShareBlocksThatCopyMultiplyOrFormClusters) {
  const auto program = program_from("async.cu", ptx::Mode::Optimized);
  std::vector<int> mirrored(64 * 128);
  for (std::size_t at = 0; at < mirrored.size(); ++at) mirrored[at] = 127 - static_cast<int>(at % 128);
  sim::Simulator simulator(run::open_executor({run::Backend::Cpu, "h100"})->device(), 3);
  const ModuleId module = simulator.load(program->module);
  for (const AsyncTwins& twins : kAsyncTwins) {
    for (const bool fast : {true, false}) {
      run::Staging staging(simulator, module);
      staging.stage({.program = program,
                     .shape = {{64}, {128}},
                     .arguments = {{"in", "iota:128"}, {"out", "zeros:8192"}, {"guilty", "0"}}},
                    program->kernel(twins.kernel));
      const Capture capture = run::record(simulator, program, staging.launch(), {.fast = fast});
      const Bytes& out = *capture.buffers[buffer_named(capture, "out")].after;
      EXPECT_TRUE(capture.findings.empty() && std::memcmp(out.data(), mirrored.data(), out.size()) == 0)
          << twins.kernel << (fast ? ", fast" : ", checked");
    }
  }
}

TEST(Targets, OnlyADeviceThatWasNamedRefusesCodeForAnotherCard) {
  const auto launch_on = [](const std::string& device) {
    return run::Engine().launch({.program = program_from("async.cu", ptx::Mode::Optimized),
                                 .kernel = "no_wait",
                                 .shape = {{1}, {128}},
                                 .arguments = {{"in", "iota:128"}, {"out", "zeros:128"}, {"guilty", "0"}},
                                 .target = {run::Backend::Cpu, device}});
  };
  EXPECT_EQ(std::ranges::count(kinds_of(launch_on("").hints), "newer-target"), 1);
  EXPECT_EQ(std::ranges::count(kinds_of(launch_on("h100").hints), "newer-target"), 0);
  const std::string refusal = error_from([&] { launch_on("a100"); });
  EXPECT_TRUE(contains(refusal, "cudaErrorNoKernelImageForDevice"));
  EXPECT_TRUE(contains(refusal, "--device h100"));
}

INSTANTIATE_TEST_SUITE_P(Modes, Asynchrony, testing::Values(ptx::Mode::Optimized, ptx::Mode::AsWritten));

}  // namespace
}  // namespace wg::test
