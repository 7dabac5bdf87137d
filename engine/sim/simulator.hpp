#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/trace/byte_source.hpp"
#include "engine/trace/executor.hpp"

namespace wg::sim {

/// Executes PTX on the CPU, a warp at a time.
class Simulator final : public Executor {
 public:
  /// `threads` is how many cores a launch may use; 0 means WARPGLASS_CORES, or all.
  explicit Simulator(Device device = {}, unsigned threads = 0);
  ~Simulator() override;

  const Device& device() const override;
  Address allocate(std::uint64_t size, AllocationKind kind, std::string name) override;
  void free(Address base) override;
  std::vector<Region> regions() const override;
  std::optional<Region> region_at(Address address) const override;
  void write(Address to, std::span<const std::byte> bytes) override;
  void read(Address from, std::span<std::byte> bytes) override;
  void fill(Address to, std::byte value, std::uint64_t size) override;
  void copy(Address to, Address from, std::uint64_t size) override;
  Handle create_array(TexelFormat format, TexelExtent extent) override;
  void write_array(Handle array, std::span<const std::byte> texels) override;
  void read_array(Handle array, std::span<std::byte> texels) override;
  Handle create_texture(const Texture& texture) override;
  Handle create_surface(Handle array) override;
  void destroy(Handle handle) override;
  ModuleId load(std::shared_ptr<const ptx::Module> module) override;
  void unload(ModuleId module) override;
  Region variable(ModuleId module, std::string_view name) override;
  Outcome launch(const Launch& launch, const LaunchOptions& options) override;
  bool map_host_memory(std::span<std::byte> bytes, const std::string& name) override;
  void set_limit(DeviceLimit limit, std::uint64_t bytes) override;
  std::vector<bool> written(Address from, std::uint64_t size) const override;
  bool anything_written(Address base) const override;

  /// Allocates at the address that a capture recorded. The simulator shares the bytes, which count as written, and
  /// copies a page only when a lone block first touches it.
  void adopt_shared(Address base, const std::shared_ptr<const Bytes>& bytes, std::string name);
  /// Gives an allocation its contents in the same way, which then count as written. Only launches see them.
  void fill_on_demand(Address base, ByteSource source);
  /// Likewise for all the memory of `other`, with its textures and one of its modules, whose id here is returned.
  ModuleId mirror(Simulator& other, ModuleId module);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace wg::sim
