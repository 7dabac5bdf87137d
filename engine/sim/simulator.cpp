#include "engine/sim/simulator.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <iterator>
#include <thread>

#include "engine/base/error.hpp"
#include "engine/base/stopwatch.hpp"
#include "engine/portable/vectors.hpp"
#include "engine/sim/exec/scheduler.hpp"
#include "engine/sim/loaded_module.hpp"
#include "engine/sim/trial.hpp"
#include "engine/trace/limits.hpp"

namespace wg::sim {
namespace {

bool uses_wide_vectors() {
  const char* limit = std::getenv("WARPGLASS_VECTOR_BITS");
  return (limit == nullptr || std::string_view(limit) != "128") && portable::has_wide_vectors();
}

Cores cores_for(unsigned threads) {
  constexpr unsigned kMostCores = 256;
  const char* asked = std::getenv("WARPGLASS_CORES");
  if (threads == 0 && asked != nullptr && *asked != 0) {
    const char* end = asked + std::strlen(asked);
    if (std::from_chars(asked, end, threads).ptr != end || threads == 0 || threads > kMostCores)
      fail("WARPGLASS_CORES takes a whole number from 1 to {}, not \"{}\"", kMostCores, asked);
  }
  return {threads != 0 ? threads : std::clamp(std::thread::hardware_concurrency(), 1U, kMostCores),
          std::getenv("WARPGLASS_EAGER_CORES") != nullptr};
}

}  // namespace

struct Simulator::State {
  Device device;
  Cores cores;
  GlobalMemory memory{device.memory_bytes};
  Textures textures;
  std::map<ModuleId, LoadedModule> modules;
  ModuleId next_module = 0;
  bool has_unfetched = false;  ///< See adopt_shared.

  LoadedModule& module(ModuleId id) {
    if (!modules.contains(id)) fail("module {} is not loaded", id);
    return modules.at(id);
  }

  Bytes& texels(Handle array, std::size_t size) {
    if (!textures.arrays.contains(array)) fail("{} is not a live array", array);
    Bytes& found = textures.arrays.at(array).texels;
    if (found.size() != size) fail("the array has {} bytes, not {}", found.size(), size);
    return found;
  }

  /// Where the host may write those bytes, which then count as written.
  std::byte* for_writing(Address address, std::uint64_t size) {
    Storage& storage = memory.holding(address, size);
    storage.definedness.define(address - storage.region.base, size);
    return storage.bytes + (address - storage.region.base);
  }
};

Simulator::Simulator(Device device, unsigned threads) : state_(new State{std::move(device), cores_for(threads)}) {}

Simulator::~Simulator() = default;

const Device& Simulator::device() const { return state_->device; }

Address Simulator::allocate(std::uint64_t size, AllocationKind kind, std::string name) {
  return state_->memory.allocate(size, kind, std::move(name)).region.base;
}

bool Simulator::map_host_memory(std::span<std::byte> bytes, const std::string& name) {
  state_->memory.adopt(reinterpret_cast<std::uintptr_t>(bytes.data()), bytes, AllocationKind::Pinned, name);
  return true;
}

void Simulator::adopt_shared(Address base, const std::shared_ptr<const Bytes>& bytes, std::string name) {
  state_->memory.adopt(base, bytes, std::move(name));
  state_->has_unfetched = true;
}

void Simulator::fill_on_demand(Address base, ByteSource source) {
  Storage& storage = state_->memory.holding(base, 0);
  storage.original = std::move(source);
  storage.definedness.define_all();
  state_->has_unfetched = true;
}

ModuleId Simulator::mirror(Simulator& other, ModuleId module) {
  state_->memory.mirror(other.state_->memory);
  state_->has_unfetched = true;
  state_->textures = other.state_->textures;
  const LoadedModule& twin = other.state_->module(module);
  state_->modules.try_emplace(state_->next_module, twin.module(), state_->memory, &twin);
  return state_->next_module++;
}

void Simulator::free(Address base) { state_->memory.free(base); }

void Simulator::set_limit(DeviceLimit limit, std::uint64_t bytes) {
  if (limit == DeviceLimit::MallocHeapSize) state_->memory.set_heap_limit(bytes);
  if (limit == DeviceLimit::StackSize) state_->memory.set_stack_limit(bytes);
}

std::vector<Region> Simulator::regions() const {
  std::vector<Region> regions;
  for (const Storage* storage : state_->memory.live()) {
    if (storage->region.kind != AllocationKind::Heap) regions.push_back(storage->region);
  }
  return regions;
}

std::optional<Region> Simulator::region_at(Address address) const {
  const Storage* storage = state_->memory.nearest(address);
  if (storage == nullptr || storage->freed || storage->region.kind == AllocationKind::Heap ||
      !storage->region.contains(address))
    return std::nullopt;
  return storage->region;
}

void Simulator::write(Address to, std::span<const std::byte> bytes) {
  if (!bytes.empty()) std::memmove(state_->for_writing(to, bytes.size()), bytes.data(), bytes.size());
}

void Simulator::fill(Address to, std::byte value, std::uint64_t size) {
  if (size != 0) std::fill_n(state_->for_writing(to, size), size, value);
}

void Simulator::read(Address from, std::span<std::byte> bytes) {
  if (bytes.empty()) return;
  const Storage& storage = state_->memory.holding(from, bytes.size());
  std::memmove(bytes.data(), storage.bytes + (from - storage.region.base), bytes.size());
}

void Simulator::copy(Address to, Address from, std::uint64_t size) {
  if (size == 0) return;
  const Storage& source = state_->memory.holding(from, size);
  Storage& target = state_->memory.holding(to, size);
  to -= target.region.base;
  from -= source.region.base;
  std::memmove(target.bytes + to, source.bytes + from, size);
  if (!is_host_visible(target.region.kind)) target.definedness.copy(to, source.definedness, from, size);
  if (!target.definedness.all_defined()) state_->memory.note_undefined();
}

std::vector<bool> Simulator::written(Address from, std::uint64_t size) const {
  std::vector<bool> written(size, true);
  if (size == 0) return written;
  const Storage& storage = state_->memory.holding(from, size);
  const std::uint64_t start = from - storage.region.base;
  if (storage.definedness.defined(start, size)) return written;
  for (std::uint64_t i = 0; i < size; ++i) written[i] = storage.definedness.at(start + i) == Definedness::kDefined;
  return written;
}

bool Simulator::anything_written(Address base) const {
  return !state_->memory.holding(base, 0).definedness.none_defined();
}

Handle Simulator::create_array(TexelFormat format, TexelExtent extent) {
  const std::uint64_t texels = std::uint64_t{extent.width} * std::max(extent.height, 1U) * std::max(extent.depth, 1U);
  if (texels == 0 || format.size() == 0) fail("an array needs at least one texel");
  if (texels > Bytes().max_size() / format.size()) fail("out of memory: an array of {} texels does not fit", texels);
  state_->textures.arrays[state_->textures.next] = {format, extent, Bytes(texels * format.size())};
  return state_->textures.next++;
}

void Simulator::write_array(Handle array, std::span<const std::byte> texels) {
  std::ranges::copy(texels, state_->texels(array, texels.size()).begin());
}

void Simulator::read_array(Handle array, std::span<std::byte> texels) {
  std::ranges::copy(state_->texels(array, texels.size()), texels.begin());
}

Handle Simulator::create_texture(const Texture& texture) {
  state_->textures.textures[state_->textures.next] = texture;
  return state_->textures.next++;
}

Handle Simulator::create_surface(Handle array) {
  state_->textures.surfaces[state_->textures.next] = array;
  return state_->textures.next++;
}

void Simulator::destroy(Handle handle) {
  state_->textures.arrays.erase(handle);
  state_->textures.textures.erase(handle);
  state_->textures.surfaces.erase(handle);
}

ModuleId Simulator::load(std::shared_ptr<const ptx::Module> module) {
  state_->modules.try_emplace(state_->next_module, std::move(module), state_->memory);
  return state_->next_module++;
}

void Simulator::unload(ModuleId module) { state_->modules.erase(module); }

Region Simulator::variable(ModuleId module, std::string_view name) {
  return state_->memory.nearest(state_->module(module).address_of(name))->region;
}

Outcome Simulator::launch(const Launch& launch, const LaunchOptions& options) {
  const Shape& shape = launch.shape;
  if (shape.threads() == 0 || shape.warps_per_block() > kWarpSize) fail("no device can launch that shape");
  if (const auto why = broken_cluster_rule(shape, {.large_clusters = true})) throw Error(*why);
  const Stopwatch running;
  const bool checked = options.detail == Detail::Checked;
  LoadedModule& module = state_->module(launch.module);
  DecodeOptions decoding{
      .wide_vectors = uses_wide_vectors(), .checked = checked, .interleaved = checked && options.seed != 0};
  const KernelCode& plain = module.code(launch.entry, decoding);
  const auto code = [&](bool stepped) -> const KernelCode& {
    DecodeOptions with_steps = decoding;
    with_steps.stepped = true;
    return stepped ? module.code(launch.entry, with_steps) : plain;
  };

  if (!(options.only_block && checked) && std::exchange(state_->has_unfetched, false)) {
    for (Storage* storage : state_->memory.live()) storage->fetch(0, storage->region.size);
  }
  if (checked) {
    state_->memory.note_undefined();
  } else {
    state_->memory.define_all();
  }
  state_->memory.sweep_heap();
  std::vector<Fault> hidden;
  if (checked && options.as_written && !options.only_block && options.coverage != Coverage::None)
    hidden = try_debug_build(options.as_written, launch, {state_->device, module, state_->memory, state_->textures},
                             decoding);
  Grid grid(launch, options, state_->device, state_->memory, state_->textures, code);
  bool finished = false;
  std::optional<std::vector<BlockRange>> checked_blocks;
  std::vector<Launch> children;
  if (checked && options.coverage != Coverage::All && !launch.cooperative) {
    const LaunchOptions quickly{
        .detail = Detail::Fast, .progress = options.progress, .on_long_run = options.on_long_run};
    const KernelCode& fast_code = module.code(launch.entry, {.wide_vectors = decoding.wide_vectors});
    Grid fast(launch, quickly, state_->device, state_->memory, state_->textures,
              [&](bool) -> const KernelCode& { return fast_code; });
    finished = run_sampled(grid, fast, state_->cores, checked_blocks);
    children = fast.children.take();
  } else {
    finished = run_blocks(grid, state_->cores);
  }
  Outcome outcome = grid.take_outcome();
  outcome.checked_blocks = std::move(checked_blocks);
  std::erase_if(hidden,
                [&](const Fault& fault) { return std::ranges::count(outcome.faults, fault.kind, &Fault::kind) != 0; });
  outcome.faults.insert(outcome.faults.end(), hidden.begin(), hidden.end());
  outcome.children = grid.children.take();
  std::ranges::move(children, std::back_inserter(outcome.children));
  outcome.stopped = !finished && grid.stop_requested();
  outcome.time_ms = running.seconds() * 1000;
  return outcome;
}

}  // namespace wg::sim
