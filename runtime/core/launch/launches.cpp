#include "runtime/core/launch/launches.hpp"

#include <algorithm>
#include <cstring>

#include "engine/base/error.hpp"
#include "engine/run/targets.hpp"
#include "engine/timing/occupancy.hpp"
#include "runtime/core/graphs/capture.hpp"
#include "runtime/core/launch/queued_launch.hpp"
#include "runtime/core/ordering/host_races.hpp"

namespace wg::runtime {
namespace {

[[noreturn]] void refuse_launch(Runtime& runtime, const KernelEntry& kernel, const Shape& shape, Status status,
                                const std::string& why, const std::string& advice = "") {
  HostEvent& event = runtime.journal.event(runtime.log_call(HostEvent::Kind::Launch));
  event.name = kernel.kernel->name;
  event.shape = shape;
  event.error = runtime.name_status(status);
  const bool has_no_result = std::string_view(runtime.call_name()) == "the launch";
  throw Failure{"is refused: " + why,
                fmt::format("{}The kernel {} does not run.{}", advice, kernel.kernel->name,
                            has_no_result ? " Only a cudaGetLastError() after the launch would tell." : ""),
                status, FindingKind::InvalidLaunch};
}

void check_target(Runtime& runtime, KernelEntry& kernel, const Shape& shape) {
  const ptx::Program& program = *kernel.code->program;
  if (kernel.suits_device) return;
  const auto mismatch = run::mismatch_of(*program.module, runtime.device(), runtime.settings.target);
  if (mismatch && mismatch->outcome != run::Mismatch::Outcome::Accepted)
    refuse_launch(runtime, kernel, shape, Status::NoKernelImageForDevice, mismatch->why, mismatch->advice + " ");
  kernel.suits_device = true;
  if (mismatch && !std::exchange(runtime.modules.has_noted_target, true))
    runtime.journal.hint(mismatch->note(*kernel.kernel), program.sources);
}

void check_limits(Runtime& runtime, KernelEntry& kernel, const Shape& shape, bool cooperative) {
  const Device& device = runtime.device();
  KernelResources needs = kernel.resources;
  needs.shared_opt_in = kernel.dynamic_shared_limit.has_value();
  if (const auto why = broken_cluster_rule(shape, needs))
    refuse_launch(runtime, kernel, shape, Status::InvalidClusterSize, *why);
  if (const auto why = broken_limit(shape, device, needs))
    refuse_launch(runtime, kernel, shape, Status::InvalidValue, *why);
  if (shape.shared_bytes > dynamic_shared_limit(runtime, kernel)) {
    refuse_launch(
        runtime, kernel, shape, Status::InvalidValue,
        fmt::format("a block asks for {} bytes of dynamic shared memory, but cudaFuncSetAttribute has allowed {}",
                    shape.shared_bytes, dynamic_shared_limit(runtime, kernel)));
  }
  // No thread has more than 255 registers, so small blocks always fit, and ptxas need not be asked.
  if (shape.block.count() * 256 > device.registers_per_block &&
      kernel.function->registers.size() > device.registers_per_block / shape.block.count() &&
      kernel.code->program->mode == ptx::Mode::Optimized) {
    needs.registers_per_thread = machine_needs(runtime, kernel).registers;
    if (const auto why = broken_limit(shape, device, needs))
      refuse_launch(runtime, kernel, shape, Status::LaunchOutOfResources, *why);
  }
  if (!cooperative) return;
  const std::uint64_t room =
      std::uint64_t{device.sm_count} * resident_blocks(runtime, kernel, shape.block.count(), shape.shared_bytes);
  if (shape.grid.count() > room) {
    refuse_launch(
        runtime, kernel, shape, Status::CooperativeLaunchTooLarge,
        fmt::format("a cooperative launch needs all its {} blocks on the device at once, and there is room for {}",
                    shape.grid.count(), room));
  }
}

std::span<const std::byte> argument_bytes(const KernelEntry& kernel, void** arguments, std::size_t nth) {
  require(arguments != nullptr && arguments[nth] != nullptr, "is given a null pointer for the kernel's arguments",
          "Pass an array that holds the address of each argument.");
  return {static_cast<const std::byte*>(arguments[nth]),
          kernel.function->variables[kernel.function->parameters[nth]].size};
}

/// Any eight bytes of an argument may be a pointer, as in a struct.
void watch_arguments(Runtime& runtime, const KernelEntry& kernel, const std::vector<Bytes>& arguments,
                     const StreamOrder& order) {
  const std::vector<ptx::Parameter>& parameters = kernel.kernel->parameters;
  for (std::size_t nth = 0; nth < arguments.size(); ++nth) {
    const Bytes& bytes = arguments[nth];
    const bool only_reads = nth < parameters.size() && parameters[nth].is_pointer && parameters[nth].is_const;
    for (std::size_t at = 0; at + sizeof(Address) <= bytes.size(); at += sizeof(Address)) {
      Address address = 0;
      std::memcpy(&address, bytes.data() + at, sizeof address);
      watch_host_access(runtime, order, address, !only_reads);
    }
  }
  for (const auto& [pointer, name] : kernel.code->managed)
    watch_host_access(runtime, order, address_of(*pointer), true);
}

std::shared_ptr<KeptLaunch> keep(const KernelEntry& kernel, const LaunchCall& call,
                                 const std::vector<Bytes>& arguments) {
  auto kept = std::make_shared<KeptLaunch>(kernel.handle, call, arguments);
  for (Bytes& argument : kept->arguments) kept->pointers.push_back(argument.data());
  kept->call.arguments = kept->pointers.data();
  return kept;
}

void launch_in(Runtime& runtime, KernelEntry& kernel, const LaunchCall& call, Stream& stream) {
  const Shape shape = with_cluster_of(*kernel.function, call.shape);
  if (stream.device != runtime.current_device()) {
    refuse_launch(runtime, kernel, shape, Status::InvalidHandle,
                  fmt::format("the stream belongs to device {}, but device {} is the current one", stream.device,
                              runtime.current_device()));
  }
  check_target(runtime, kernel, shape);
  check_limits(runtime, kernel, shape, call.cooperative);

  Launch what{
      runtime.modules.load(*kernel.code, runtime.executor(), stream.device), kernel.entry, shape, {}, call.cooperative};
  for (std::size_t nth = 0; nth < kernel.function->parameters.size(); ++nth) {
    const std::span<const std::byte> bytes = argument_bytes(kernel, call.arguments, nth);
    what.arguments.emplace_back(bytes.begin(), bytes.end());
  }
  const std::shared_ptr<KeptLaunch> kept = keep(kernel, call, what.arguments);
  Work work = runtime.work(HostEvent::Kind::Launch, DeviceEngine::Compute,
                           queue_launch(runtime, kernel, std::move(what), stream.device));
  work.event.name = kernel.kernel->name;
  work.event.shape = shape;
  work.parameters = kept;
  work.on_queued = [&runtime, &kernel, kept](const StreamOrder& order) {
    watch_arguments(runtime, kernel, kept->arguments, order);
  };
  if (!runtime.streams.enqueue(stream, std::move(work))) return;
  if (auto& timed = runtime.thread().timed_launches) timed->insert(runtime.call_site());
}

}  // namespace

void launch(Runtime& runtime, KernelEntry& kernel, const LaunchCall& call) {
  Stream& stream = runtime.stream(call.stream);
  try {
    launch_in(runtime, kernel, call, stream);
  } catch (const Failure&) {
    if (stream.capture) stream.capture->invalidate(runtime.call_site());
    throw;
  }
}

compile::MachineResources machine_needs(Runtime& runtime, KernelEntry& kernel) {
  const Device& device = runtime.device();
  if (!kernel.machine)
    kernel.machine =
        compile::machine_resources(*kernel.code->program->module, kernel.entry, device.major, device.minor);
  return *kernel.machine;
}

std::uint32_t dynamic_shared_limit(Runtime& runtime, const KernelEntry& kernel) {
  const std::uint64_t standard = runtime.device().shared_per_block;
  return kernel.dynamic_shared_limit.value_or(standard - std::min(standard, kernel.resources.static_shared_bytes));
}

std::uint32_t resident_blocks(Runtime& runtime, KernelEntry& kernel, std::uint64_t threads,
                              std::uint64_t shared_bytes) {
  if (threads > runtime.device().max_threads_per_block || shared_bytes > dynamic_shared_limit(runtime, kernel))
    return 0;
  const compile::MachineResources needs = machine_needs(runtime, kernel);
  return analysis::occupancy(runtime.device(), {static_cast<std::uint32_t>(threads), needs.registers,
                                                static_cast<std::uint32_t>(needs.static_shared_bytes + shared_bytes)})
      .blocks;
}

}  // namespace wg::runtime
