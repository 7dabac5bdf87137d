#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/analysis/findings/launch_context.hpp"
#include "engine/analysis/races/launch_footprint.hpp"
#include "engine/trace/capture.hpp"
#include "engine/trace/executor.hpp"
#include "engine/trace/limits.hpp"

namespace wg::run {

struct RecordOptions {
  bool fast = false;  ///< Results only: no counters, and no checks beyond memory safety.
  /// On a GPU, follow a clean run with the plain kernel on restored buffers, for its time. Otherwise the kernel runs
  /// once.
  bool time_plain_kernel = true;
  std::uint64_t seed = 0;
  std::uint64_t step_budget = LaunchOptions{}.step_budget;
  std::optional<std::uint64_t> trace_block;  ///< On a GPU, the block whose steps the probes bring back.
  /// Contents are kept of as many buffers as fit in this, the arguments' first. With 0 the capture has only their names
  /// and bounds, which is all that findings need.
  std::uint64_t snapshot_budget = std::uint64_t{4} << 30;
  /// Otherwise the capture lists an allocation that the launch doesn't name only if it is seen to use it, so that a
  /// launch takes no longer among many allocations.
  bool lists_all_allocations = true;
  /// Contents that the caller knows to be current, by base address. The capture shares them instead of copying.
  std::map<Address, std::shared_ptr<const Bytes>> known_contents;
  bool shared_opt_in = false;             ///< See KernelResources.
  bool large_clusters = false;            ///< Likewise.
  std::vector<CapturedTexture> textures;  ///< Those among the arguments, so that the launch can be replayed.
  Progress* progress = nullptr;
  /// Receives the bytes that a checked simulation touched, for races between streams.
  analysis::LaunchFootprint* footprint = nullptr;
  std::vector<Launch>* children = nullptr;  ///< Receives Outcome::children.
  analysis::FindRows find_rows;
  const ptx::Kernel* kernel = nullptr;  ///< As a script describes it for this launch. Null for the program's own.
  bool tries_debug_build = true;        ///< See LaunchOptions::as_written.
  bool finds_first_nan = true;          ///< A whole program follows such values from launch to launch by itself.
  bool keeps_heat = true;  ///< Only views need it, and it costs even a tiny launch a megabyte for each buffer.
  Coverage coverage = Coverage::All;
};

/// Whether the launch would hang on a GPU.
bool never_ends(const Fault& fault);

/// What is known before a launch runs: the buffers that it names, and an invalid-launch finding if the device refuses
/// it.
Capture describe_launch(Executor& executor, std::shared_ptr<const ptx::Program> program, const Launch& launch,
                        const RecordOptions& options);

/// Runs one launch on an executor whose memory is already filled, and returns all that is known of it: buffers before
/// and after, totals, and findings in words. `launch.module` is `program->module` as the executor loaded it. An illegal
/// shape runs nothing and gives an invalid-launch finding. `faults`, if given, receives what the executor met.
Capture record(Executor& executor, std::shared_ptr<const ptx::Program> program, const Launch& launch,
               const RecordOptions& options, std::vector<Fault>* faults = nullptr);

}  // namespace wg::run
