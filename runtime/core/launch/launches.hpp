#pragma once

#include "runtime/core/runtime.hpp"

namespace wg::runtime {

struct LaunchCall {
  Shape shape;
  const void* stream = nullptr;  ///< Its handle.
  void** arguments = nullptr;    ///< A pointer to each.
  bool cooperative = false;
};

/// The parameters of a kernel's node, with its own copy of the arguments.
struct KeptLaunch {
  const void* function = nullptr;  ///< As the program knows the kernel.
  LaunchCall call;
  std::vector<Bytes> arguments;
  std::vector<void*> pointers;
};

/// Checks the launch against the device's limits and queues it.
void launch(Runtime& runtime, KernelEntry& kernel, const LaunchCall& call);

/// What the kernel needs as machine code for the device.
compile::MachineResources machine_needs(Runtime& runtime, KernelEntry& kernel);
/// How many of its blocks one SM holds.
std::uint32_t resident_blocks(Runtime& runtime, KernelEntry& kernel, std::uint64_t threads, std::uint64_t shared_bytes);
std::uint32_t dynamic_shared_limit(Runtime& runtime, const KernelEntry& kernel);

}  // namespace wg::runtime
