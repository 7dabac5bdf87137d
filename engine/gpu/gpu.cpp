#include "engine/gpu/gpu.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <optional>

#include "engine/gpu/devices.hpp"
#include "engine/gpu/guarded_run.hpp"
#include "engine/gpu/launcher.hpp"
#include "engine/gpu/loaded_module.hpp"
#include "engine/gpu/output_capture.hpp"
#include "engine/gpu/prober.hpp"
#include "engine/gpu/stream_queue.hpp"
#include "engine/gpu/textures.hpp"

namespace wg::gpu {
namespace {

/// Kept free on a full card, for the guards' and probes' records and their code.
constexpr std::uint64_t kReservedBytes = 64 << 20;

/// Probes must not cost so many registers that the launch no longer fits. The limit has few values, as each needs
/// compiling: enough for the largest block, or for a full SM. A cooperative launch needs that, and a small kernel with
/// guards alone is faster so, as the code that is then short of registers seldom runs.
unsigned register_limit(const Device& device, const Launch& launch, Probes probes, unsigned plain_registers) {
  const unsigned for_full_sm = device.registers_per_sm / device.max_threads_per_sm / 8 * 8;
  const bool is_small = probes == Probes{.guards = true} && plain_registers <= for_full_sm / 2;
  const unsigned usual =
      launch.cooperative || is_small ? for_full_sm : device.registers_per_block / device.max_threads_per_block;
  if (plain_registers <= usual) return usual;
  // The accumulators of a wgmma cannot be spilled, so a kernel that needs more gets what its own block allows.
  constexpr std::uint64_t kMostRegisters = 255;
  const std::uint64_t threads = (launch.shape.warps_per_block() + 3) / 4 * 4 * kWarpSize;
  return launch.cooperative ? usual : std::min(device.registers_per_block / threads / 8 * 8, kMostRegisters);
}

}  // namespace

struct Gpu::State {
  explicit State(int index) : context(index), time_limit(gpu::time_limit(context.enter(), index)) {}

  LoadedModule& find(ModuleId id) {
    const auto found = modules.find(id);
    if (found == modules.end()) fail("module {} is not loaded", id);
    return found->second;
  }

  Outcome with_printed_text(const Launch& launch, const std::function<Outcome()>& run) {
    std::optional<OutputCapture> output;
    if (find(launch.module).module().find_function("vprintf")) output.emplace();
    Outcome outcome = run();
    if (output) outcome.printed = output->text();
    return outcome;
  }

  /// The probes' memory is kept only to save time, so it gives way.
  template <class Allocate>
  std::uint64_t with_room(const Allocate& allocate) {
    try {
      return allocate();
    } catch (const Error&) {
      if (prober.kept_bytes() == 0) throw;
      prober.free_kept_bytes();
      return allocate();
    }
  }

  void grow_stack(std::size_t bytes) const {
    if (bytes == 0) return;
    const Driver& driver = context.enter();
    const Turn turn;
    std::size_t now = 0;
    driver.check(driver.cuCtxGetLimit(&now, CU_LIMIT_STACK_SIZE), "launch the kernel");
    if (now < bytes)
      driver.check(driver.cuCtxSetLimit(CU_LIMIT_STACK_SIZE, bytes), "give each thread a stack for its calls");
  }

  Context context;
  double time_limit;
  Allocations allocations{context};
  Textures textures{context};
  Launcher launcher{context};
  StreamQueue queue{context};
  Prober prober{queue};
  std::map<ModuleId, LoadedModule> modules;
  ModuleId next_module = 0;
  std::uint64_t stack_limit = 0;  ///< The program's. It comes on top of what our own code needs.
};

Gpu::Gpu(int index) : state_(std::make_unique<State>(index)) {}
Gpu::~Gpu() = default;

const Device& Gpu::device() const { return state_->context.device(); }
double Gpu::seconds_for_one_launch() const { return state_->time_limit * kUsableShare; }
const Driver& Gpu::enter() const { return state_->context.enter(); }

Address Gpu::allocate(std::uint64_t size, AllocationKind kind, std::string name) {
  return state_->with_room([&] { return state_->allocations.allocate(size, kind, name); });
}

std::uint64_t Gpu::free_bytes() const {
  const Driver& driver = enter();
  std::size_t unused = 0;
  std::size_t total = 0;
  driver.check(driver.cuMemGetInfo(&unused, &total), "tell its free memory");
  const std::uint64_t ours = unused + state_->prober.kept_bytes();
  return ours - std::min(ours, kReservedBytes + state_->allocations.bytes_left_for_gaps());
}

void Gpu::free(Address base) { state_->allocations.free(base); }

std::vector<Region> Gpu::regions() const { return state_->allocations.live(); }

void Gpu::write(Address to, std::span<const std::byte> bytes) {
  state_->allocations.require(to, bytes.size());
  const Driver& driver = enter();
  const Turn turn;
  if (!bytes.empty()) driver.check(driver.cuMemcpyHtoD(to, bytes.data(), bytes.size()), "write to memory");
  driver.check(driver.cuStreamSynchronize(nullptr), "write to memory");
}

void Gpu::read(Address from, std::span<std::byte> bytes) {
  state_->allocations.require(from, bytes.size());
  const Driver& driver = enter();
  const Turn turn;
  if (!bytes.empty()) driver.check(driver.cuMemcpyDtoH(bytes.data(), from, bytes.size()), "read memory");
}

void Gpu::fill(Address to, std::byte value, std::uint64_t size) {
  if (size == 0) return;
  const AllocationKind kind = state_->allocations.holding(to, size).kind;
  const Driver& driver = enter();
  const Turn turn;
  driver.check(driver.cuMemsetD8(to, static_cast<unsigned char>(value), size), "fill memory");
  // The host reaches device memory only through later work on the same stream, so it can go on meanwhile.
  if (kind != AllocationKind::Device) driver.check(driver.cuStreamSynchronize(nullptr), "fill memory");
}

void Gpu::copy(Address to, Address from, std::uint64_t size) {
  state_->allocations.require(to, size);
  state_->allocations.require(from, size);
  const Driver& driver = enter();
  const Turn turn;
  if (size > 0) driver.check(driver.cuMemcpy(to, from, size), "copy memory");
  driver.check(driver.cuStreamSynchronize(nullptr), "copy memory");
}

Handle Gpu::create_array(TexelFormat format, TexelExtent extent) {
  return state_->with_room([&] { return state_->textures.create_array(format, extent); });
}
void Gpu::write_array(Handle array, std::span<const std::byte> texels) { state_->textures.write_array(array, texels); }
void Gpu::read_array(Handle array, std::span<std::byte> texels) { state_->textures.read_array(array, texels); }
Handle Gpu::create_texture(const Texture& texture) { return state_->textures.create_texture(texture); }
Handle Gpu::create_surface(Handle array) { return state_->textures.create_surface(array); }
void Gpu::destroy(Handle handle) { state_->textures.destroy(handle); }

ModuleId Gpu::load(std::shared_ptr<const ptx::Module> module) {
  state_->modules.try_emplace(state_->next_module, state_->context, state_->allocations, std::move(module));
  return state_->next_module++;
}

void Gpu::unload(ModuleId module) { state_->modules.erase(module); }

Region Gpu::variable(ModuleId module, std::string_view name) {
  for (const Region& region : state_->find(module).variables())
    if (region.name == name) return region;
  fail("the module has no variable {}", name);
}

void Gpu::set_limit(DeviceLimit limit, std::uint64_t bytes) {
  if (limit == DeviceLimit::StackSize) {
    state_->grow_stack(bytes);
    state_->stack_limit = bytes;
    return;
  }
  const Driver& driver = state_->context.enter();
  const Turn turn;
  driver.check(driver.cuCtxSetLimit(static_cast<CUlimit>(limit), bytes), "set the limit");
}

Outcome Gpu::launch(const Launch& launch, const LaunchOptions& options) {
  if (options.detail == Detail::Plain) {
    CUfunction kernel = state_->find(launch.module).plain().kernel(launch.entry);
    return state_->with_printed_text(launch, [&] { return Outcome{.time_ms = state_->launcher.run(kernel, launch)}; });
  }
  return launch_with(options.detail == Detail::Fast ? Probes{.guards = true} : Probes::all(), launch, options);
}

Outcome Gpu::launch_with(Probes probes, const Launch& launch, const LaunchOptions& options, Reading reading) {
  LoadedModule& loaded = state_->find(launch.module);
  const unsigned registers =
      register_limit(device(), launch, probes, registers_per_thread(launch.module, launch.entry));
  const auto& variant = loaded.variant(launch.entry, probes, registers);
  if (variant.rewritten.stack_bytes != 0) state_->grow_stack(variant.rewritten.stack_bytes + state_->stack_limit);
  const ProbedLaunch probed{loaded.module(),
                            variant.rewritten,
                            launch,
                            options.trace_block,
                            regions(),
                            state_->allocations.freed(),
                            state_->textures.surfaces(),
                            reading,
                            std::isfinite(state_->time_limit),
                            device().clock_khz};
  Outcome outcome = state_->prober.run(probed, [&](LaunchData data) {
    data.stack_budget += state_->stack_limit;
    state_->queue.write(variant.launch_data, std::as_bytes(std::span(&data, 1)));
    GuardedRun guarded(state_->launcher, state_->queue, data, options.progress, state_->time_limit);
    return state_->with_printed_text(launch, [&] { return guarded.run(variant.kernel, launch); });
  });
  // The window has other executors, and the screen needs memory too.
  if (state_->prober.kept_bytes() > device().memory_bytes / 32) state_->prober.free_kept_bytes();
  return outcome;
}

std::uint32_t Gpu::registers_per_thread(ModuleId module, const std::string& entry) {
  return resources(module, entry).registers;
}

KernelAttributes Gpu::resources(ModuleId module, const std::string& entry) {
  const Driver& driver = enter();
  const auto get = [&, kernel = state_->find(module).plain().kernel(entry)](CUfunction_attribute attribute) {
    int value = 0;
    driver.check(driver.cuFuncGetAttribute(&value, attribute, kernel), "describe the kernel");
    return static_cast<std::uint32_t>(value);
  };
  return {get(CU_FUNC_ATTRIBUTE_NUM_REGS), get(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES),
          get(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES), get(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK)};
}

std::uint32_t Gpu::resident_blocks(ModuleId module, const std::string& entry, std::uint32_t threads,
                                   std::uint32_t shared_bytes) {
  const Driver& driver = enter();
  CUfunction kernel = state_->find(module).plain().kernel(entry);
  const std::uint32_t most = device().shared_per_block_opt_in - resources(module, entry).static_shared_bytes;
  driver.check(
      driver.cuFuncSetAttribute(kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, static_cast<int>(most)),
      "work out the occupancy");
  int blocks = 0;
  driver.check(
      driver.cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, static_cast<int>(threads), shared_bytes),
      "work out the occupancy");
  return static_cast<std::uint32_t>(blocks);
}

}  // namespace wg::gpu
