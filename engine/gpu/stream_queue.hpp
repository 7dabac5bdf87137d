#pragma once

#include <optional>

#include "engine/gpu/code.hpp"
#include "engine/gpu/queue.hpp"

namespace wg::gpu {

/// A GPU's default stream.
class StreamQueue final : public Queue {
 public:
  explicit StreamQueue(const Context& context) : context_(context) {}

  Address replace_workspace(std::uint64_t bytes) override;
  void write(Address to, std::span<const std::byte> bytes) override;
  void clear(Address to, std::uint64_t bytes) override;
  void summarise(const char* kernel, Dim3 grid, Bytes argument) override;
  void read(Address from, std::span<std::byte> bytes) override;

 private:
  const Context& context_;
  Owned<CUdeviceptr> workspace_;
  std::optional<Code> summaries_;  ///< Compiled when first needed.
};

}  // namespace wg::gpu
