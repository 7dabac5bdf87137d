#pragma once

#include <cstdint>
#include <memory>

// Generated code for the kernels that fast launches spend their time in. This is all that the interpreter sees of it.
namespace wg::sim {

class Block;
class Warp;
struct KernelCode;
struct Path;

namespace native {

class Handover;

/// Runs one Block's warps in generated code wherever that is possible. The interpreter can go on from any state that
/// it leaves.
class Runner {
 public:
  virtual ~Runner() = default;

  /// Before each of the block's rounds. It takes the warps from barrier to barrier for as long as it can.
  virtual void run_block() = 0;
  /// For the path that the warp has selected. If false, the interpreter is to run `path`, which may now be another.
  virtual bool run_path(Warp& warp, Path& path) = 0;

  bool has_code = false;
  // What the interpreter has done in the kernel itself, without the functions that it calls.
  std::uint64_t steps = 0;
  std::uint64_t calls = 0;
};

/// Measures the time spent in a kernel, and has it compiled in the background once that will pay.
class Kernel {
 public:
  virtual ~Kernel() = default;
  /// Null if the kernel is not to be compiled.
  virtual std::unique_ptr<Runner> runner_for(Block& block) = 0;
};

/// Null where there is no generator.
std::shared_ptr<Kernel> watch(const KernelCode& code);

/// Returns when nothing is being compiled.
void wait_for_compiler();

}  // namespace native
}  // namespace wg::sim
