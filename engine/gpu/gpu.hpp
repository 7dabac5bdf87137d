#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "engine/gpu/rewrite/rewrite.hpp"
#include "engine/trace/executor.hpp"

namespace wg::gpu {

class Driver;

/// What the driver's compiler made of a kernel without probes.
struct KernelAttributes {
  std::uint32_t registers = 0;  ///< For each thread.
  std::uint32_t static_shared_bytes = 0;
  std::uint32_t local_bytes = 0;
  std::uint32_t max_threads_per_block = 0;
};

/// How much of what the probes recorded is brought to the host.
enum class Reading : std::uint8_t {
  Counters,    ///< Faults and counters, by line.
  Everything,  ///< Also the maps by warp, block and buffer, which come to megabytes.
};

/// Executes PTX on an NVIDIA GPU, in its primary context and on its default stream.
class Gpu final : public Executor {
 public:
  /// Throws Error that says why that GPU cannot be used.
  explicit Gpu(int index = 0);
  ~Gpu() override;

  const Device& device() const override;
  Address allocate(std::uint64_t size, AllocationKind kind, std::string name) override;
  void free(Address base) override;
  std::vector<Region> regions() const override;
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
  std::uint32_t registers_per_thread(ModuleId module, const std::string& entry) override;
  Bytes encode_tensor_map(const TensorMap& map) override;
  void set_limit(DeviceLimit limit, std::uint64_t bytes) override;

  /// A launch with just these guards and probes, whatever `options.detail` says.
  Outcome launch_with(Probes probes, const Launch& launch, const LaunchOptions& options,
                      Reading reading = Reading::Everything);

  /// Allocations of this many bytes in all will succeed, and leave room to launch.
  std::uint64_t free_bytes() const;
  /// Infinite, unless the system limits it. A plain launch must be known to end sooner. Others run in slices, and are
  /// stopped if one of those takes this long.
  double seconds_for_one_launch() const;

  KernelAttributes resources(ModuleId module, const std::string& entry);
  /// The driver's own answer to how many blocks of the plain kernel one SM holds.
  std::uint32_t resident_blocks(ModuleId module, const std::string& entry, std::uint32_t threads,
                                std::uint32_t shared_bytes);

  /// For calls of one's own: makes this GPU's context current in the calling thread.
  const Driver& enter() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace wg::gpu
