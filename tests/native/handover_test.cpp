#include <cstring>
#include <thread>

#include "engine/base/stopwatch.hpp"
#include "engine/compile/compile.hpp"
#include "engine/sim/native/native.hpp"
#include "engine/sim/simulator.hpp"
#include "engine/trace/bytes_of.hpp"
#include "tests/native/both_ways.hpp"
#include "tests/support/scratch.hpp"

namespace wg::test {
namespace {

Trial trial_of(const std::string& kernel, Shape shape, std::size_t out_bytes = 8192) {
  static const auto program = compile::compile(compile::read_source(test_data("native/kernels.cu")));
  return {program->module, program->kernel(kernel).entry, shape, random_bytes(16384, 1), out_bytes};
}

TEST(Memory, RowsOfEachLengthAndStride) {
  unsigned turn = 0;
  for (const Dim3 block : {Dim3{100}, Dim3{16, 5}, Dim3{32, 4}, Dim3{8, 16}, Dim3{5, 20}})
    EXPECT_TRUE(expect_same_both_ways(trial_of("rows", {{2}, block}, 8 * 16384), turn++).faults.empty());
}

TEST(Memory, LanesFarApart) {
  unsigned turn = 0;
  for (const Dim3 block : {Dim3{64}, Dim3{16, 4}, Dim3{8, 8}})
    EXPECT_EQ(expect_same_both_ways(trial_of("far_apart", {{2}, block}), turn++).faults.size(), 1);
}

TEST(Memory, AddressesThatAreNotAsGuessed) {
  EXPECT_TRUE(expect_same_both_ways(trial_of("broken_rows", {{3}, {80}})).faults.empty());
  for (unsigned turn = 0; turn < 3; ++turn)
    EXPECT_TRUE(expect_same_both_ways(trial_of("scattered", {{2}, {128}}), turn).faults.empty());
}

TEST(Memory, EachBadAccessIsFoundAndSkipped) {
  for (unsigned turn = 0; turn < 2; ++turn)
    EXPECT_EQ(expect_same_both_ways(trial_of("overruns", {{2}, {128}}, 1200), turn).faults.size(), 11);
}

TEST(Memory, AtomicsTakeTheirTurnsByLane) {
  EXPECT_EQ(expect_same_both_ways(trial_of("atomics", {{2}, {100}})).faults.size(), 1);
}

TEST(Handover, LanesMeetWhereverTheyAre) { expect_same_both_ways(trial_of("meetings", {{2}, {96}})); }

TEST(Handover, LongLoopsCallsAndBarriers) {
  EXPECT_FALSE(expect_same_both_ways(trial_of("long_loops", {{2}, {64}})).printed.empty());
}

TEST(Handover, ANanIsTheGpusOwnWhereverItsBitsShow) { expect_same_both_ways(trial_of("nans", {{2}, {128}})); }

TEST(Handover, ThreadsThatWaitLetOthersRun) {
  int first = 0;
  std::memcpy(&first, run_trial(trial_of("chain", {{3}, {64}}), "always").out.data(), sizeof first);
  EXPECT_EQ(first, 3 * 64);
}

TEST(Handover, AnUnknownInstructionIsAnError) {
  EXPECT_TRUE(contains(error_from([] { run_trial(trial_of("unknown", {{1}, {32}}), "always"); }), "does not support"));
}

/// Runs a kernel that never ends, and stops it when `until` returns.
template <class Until>
bool is_stopped(const std::string& kernel, Until until) {
  const Trial trial = trial_of(kernel, {{1}, {64}});
  sim::Simulator simulator;
  const Address memory = simulator.allocate(1024, AllocationKind::Device, "memory");
  simulator.fill(memory, {}, 1024);
  Progress progress;
  const std::jthread watcher([&] {
    until();
    progress.stop = true;
  });
  const Launch launch{simulator.load(trial.module), trial.entry, trial.shape, {bytes_of(memory), bytes_of(memory + 4)}};
  return simulator.launch(launch, {.detail = Detail::Fast, .progress = &progress}).stopped;
}

TEST(Handover, StopEndsAnEndlessLoop) {
  const Setting when("WARPGLASS_NATIVE", "always");
  for (const char* kernel : {"endless", "endless_with_barrier"}) {
    EXPECT_TRUE(is_stopped(kernel, [] {
      sleep_seconds(0.05);
      sim::native::wait_for_compiler();
      sleep_seconds(0.05);
    }));
  }
}

TEST(Heat, OnlyAKernelThatRunsLongWithFewCallsIsCompiledAndKept) {
  const Trial small = trial_of("nans", {{1}, {32}});
  const Scratch cache;
  const std::string usual = std::getenv("XDG_CACHE_HOME");
  setenv("XDG_CACHE_HOME", cache.path().c_str(), 1);
  run_trial(small, "");
  EXPECT_TRUE(is_stopped("endless_with_calls", [] { sleep_seconds(0.2); }));
  sim::native::wait_for_compiler();
  EXPECT_TRUE(std::filesystem::is_empty(cache.path()));
  EXPECT_TRUE(is_stopped("endless", [&] {
    for (const Stopwatch waiting; std::filesystem::is_empty(cache.path()) && waiting.seconds() < 60;)
      sleep_seconds(0.01);
  }));
  EXPECT_FALSE(std::filesystem::is_empty(cache.path()));
  setenv("XDG_CACHE_HOME", usual.c_str(), 1);
}

}  // namespace
}  // namespace wg::test
