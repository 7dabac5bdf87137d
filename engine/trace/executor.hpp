#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/error.hpp"
#include "engine/ptx/module.hpp"
#include "engine/ptx/program.hpp"
#include "engine/trace/block_trace.hpp"
#include "engine/trace/device.hpp"
#include "engine/trace/events.hpp"
#include "engine/trace/fault.hpp"
#include "engine/trace/finding.hpp"
#include "engine/trace/texture.hpp"
#include "engine/trace/totals.hpp"

namespace wg {

struct TensorMap;

/// A module that an executor has loaded, with its own copy of the module's variables.
using ModuleId = std::uint32_t;

struct Launch {
  ModuleId module = 0;
  std::string entry;  ///< The kernel's name in PTX.
  Shape shape;
  std::vector<Bytes> arguments;  ///< The bytes of each parameter.
  bool cooperative = false;      ///< All blocks are resident together, so the grid can synchronise.
};

/// Shared between a running launch and the thread that watches it.
struct Progress {
  std::atomic<bool> stop = false;
  std::atomic<std::uint64_t> blocks_done = 0;
  /// Hears of a long launch's findings before it ends, without their counts. One of the launch's threads calls it.
  std::function<void(const Finding&, const std::vector<ptx::SourceFile>&)> on_early_finding;
};

enum class Detail : std::uint8_t {
  Plain,    ///< On a GPU, the kernel as it is: only for one that has run clean. On the simulator, the same as Fast.
  Fast,     ///< Results, with memory safety and Stop. The simulator uses all cores.
  Checked,  ///< On a GPU, all probes. On the simulator, every check, observers, and an order fixed by the seed.
};

/// Which blocks of a Checked launch the simulator checks. The others run as in a Fast one, and the allocations that the
/// launch stores to then count as written.
enum class Coverage : std::uint8_t {
  All,
  Sample,  ///< Of a long launch, the first, the last, some at the grid's edges and some that the seed picks.
  None,
};

struct LaunchOptions {
  Detail detail = Detail::Checked;
  Progress* progress = nullptr;

  // The simulator's.
  std::uint64_t seed = 0;                   ///< 0 runs blocks and warps in rising order.
  std::uint64_t step_budget = 250'000'000;  ///< Instructions for one warp of a Checked launch.
  std::vector<Observer*> observers;
  std::optional<std::uint64_t> only_block;  ///< Runs this block alone, for replay.
  /// Program::as_written. A checked launch begins with a short trial of it, for mistakes that the optimizer hides.
  std::shared_ptr<const ptx::Module> as_written;
  Coverage coverage = Coverage::All;
  /// Gets the faults so far about once a second, at a moment when the observers are between two events.
  std::function<void(const std::vector<Fault>&)> on_long_run;

  // The GPU's.
  std::optional<std::uint64_t> trace_block;
};

struct Outcome {
  std::vector<Fault> faults;
  std::string printed;   ///< By device printf.
  bool stopped = false;  ///< Progress::stop ended it early.
  /// On a GPU, the time between events around the kernel, with whatever probes it had. Otherwise the simulator's own.
  double time_ms = 0;
  std::optional<Totals> totals;     ///< From a GPU's probes.
  std::optional<BlockTrace> trace;  ///< Likewise, of LaunchOptions::trace_block.
  std::vector<Finding> hints;       ///< What only the executor can tell, such as a line that a GPU ran with no guard.
  /// What the kernel's threads launched on the simulator, for the caller to run in this order: each with all its own
  /// children, before the next.
  std::vector<Launch> children;
  std::optional<std::vector<BlockRange>> checked_blocks;  ///< If LaunchOptions::coverage has left any out.
};

/// A thread's stack, the buffer of printf, and what malloc in device code may hand out. Numbered as in CUDA's APIs.
enum class DeviceLimit : std::uint8_t { StackSize, PrintfFifoSize, MallocHeapSize };

/// A GPU's driver has failed for the rest of this process. Whoever catches this goes on with the simulator.
class DeviceLost : public Error {
 public:
  using Error::Error;
};

/// A device with its memory: the simulator, or a GPU. Calls return when their work is done. One thread uses an
/// executor at a time, but it need not always be the same one. Failures are thrown as Error.
class Executor {
 public:
  virtual ~Executor() = default;
  virtual const Device& device() const = 0;

  /// Uninitialised, aligned to 256 bytes, with a gap on both sides.
  virtual Address allocate(std::uint64_t size, AllocationKind kind, std::string name) = 0;
  virtual void free(Address base) = 0;
  /// The live allocations and module variables, by address.
  virtual std::vector<Region> regions() const = 0;
  /// The one of those that holds the address.
  virtual std::optional<Region> region_at(Address address) const {
    for (Region& region : regions()) {
      if (region.contains(address)) return std::move(region);
    }
    return std::nullopt;
  }
  virtual void write(Address to, std::span<const std::byte> bytes) = 0;
  virtual void read(Address from, std::span<std::byte> bytes) = 0;
  virtual void fill(Address to, std::byte value, std::uint64_t size) = 0;
  virtual void copy(Address to, Address from, std::uint64_t size) = 0;

  /// An array's texels are read and written whole, row after row with no padding.
  virtual Handle create_array(TexelFormat format, TexelExtent extent) = 0;
  virtual void write_array(Handle array, std::span<const std::byte> texels) = 0;
  virtual void read_array(Handle array, std::span<std::byte> texels) = 0;
  virtual Handle create_texture(const Texture& texture) = 0;
  virtual Handle create_surface(Handle array) = 0;
  virtual void destroy(Handle handle) = 0;

  virtual ModuleId load(std::shared_ptr<const ptx::Module> module) = 0;
  virtual void unload(ModuleId module) = 0;
  /// A __device__ or __constant__ variable, by its name in PTX. write and read take its address.
  virtual Region variable(ModuleId module, std::string_view name) = 0;

  /// The shape must be legal for the device. A mistake in the kernel is a Fault in the outcome; an instruction that the
  /// executor lacks is an Error with its place.
  virtual Outcome launch(const Launch& launch, const LaunchOptions& options) = 0;

  // Not every executor can do these. The defaults are the answers of one that cannot.

  /// What the kernel's machine code needs; 0 if there is none.
  virtual std::uint32_t registers_per_thread(ModuleId /*module*/, const std::string& /*entry*/) { return 0; }
  /// Makes the caller's memory an allocation at its own address, until free(). False if kernels cannot reach it.
  virtual bool map_host_memory(std::span<std::byte> /*bytes*/, const std::string& /*name*/) { return false; }
  /// The 128 bytes that describe a tensor to the device's copies. Empty if they are as TensorMap::encode makes them.
  virtual Bytes encode_tensor_map(const TensorMap& /*map*/) { return {}; }
  virtual void set_limit(DeviceLimit /*limit*/, std::uint64_t /*bytes*/) {}
  /// For each byte, false if it is known that nothing has written it. That is never known of pinned or managed memory,
  /// nor of what a Fast launch could have written.
  virtual std::vector<bool> written(Address /*from*/, std::uint64_t size) const { return std::vector(size, true); }
  /// Whether that is true of any byte of the allocation.
  virtual bool anything_written(Address /*base*/) const { return true; }
};

}  // namespace wg
