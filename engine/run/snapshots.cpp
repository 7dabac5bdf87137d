#include "engine/run/snapshots.hpp"

#include <algorithm>
#include <cstring>

#include "engine/run/engine.hpp"

namespace wg::run {
namespace {

using ptx::Type;

const ptx::ValueType kByte{"unsigned char", 1, Type::U8};

bool is_in_device_memory(const ptx::Variable& variable) {
  return (variable.space == ptx::Space::Global || variable.space == ptx::Space::Const) && variable.size != 0;
}

std::shared_ptr<const Bytes> contents_of(Executor& executor, const Region& region) {
  auto bytes = std::make_shared<Bytes>(region.size);
  executor.read(region.base, *bytes);
  return bytes;
}

bool is_among(std::span<const Buffer> buffers, const Region& region) {
  return std::ranges::any_of(buffers, [&](const Buffer& buffer) { return buffer.region.base == region.base; });
}

}  // namespace

bool is_users_variable(const ptx::Variable& variable) {
  const bool is_the_compilers = variable.name.starts_with('$') || variable.name.starts_with("__");
  return is_in_device_memory(variable) && !variable.external && !is_the_compilers;
}

ptx::ValueType element_type(const ptx::Variable& variable) {
  if (variable.source.is_pointer) return {"pointer", sizeof(Address), Type::U64};
  return variable.source.type.size != 0 ? variable.source.type : kByte;
}

const ptx::Variable* find_variable(const ptx::Module& module, std::string_view name) {
  const auto found = std::ranges::find_if(module.variables, [&](const ptx::Variable& variable) {
    return is_in_device_memory(variable) && variable.source.name == name;
  });
  return found == module.variables.end() ? nullptr : &*found;
}

std::vector<Buffer> named_buffers(Executor& executor, const ptx::Program& program, const ptx::Kernel& kernel,
                                  const Launch& launch) {
  std::vector<Buffer> buffers;
  const auto take = [&](Address address, const std::string& name, const ptx::ValueType& type) {
    const std::optional<Region> found = executor.region_at(address);
    if (!found || is_among(buffers, *found)) return;
    buffers.push_back(
        {.name = name, .type = type.size != 0 && type.size <= found->size ? type : kByte, .region = *found});
  };
  for (std::size_t n = 0; n < kernel.parameters.size() && n < launch.arguments.size(); ++n) {
    const ptx::Parameter& parameter = kernel.parameters[n];
    Address address = 0;
    if (!parameter.is_pointer || launch.arguments[n].size() < sizeof address) continue;
    std::memcpy(&address, launch.arguments[n].data(), sizeof address);
    take(address, parameter.name, parameter.type);
  }
  for (const ptx::Variable& variable : program.module->variables) {
    if (!is_users_variable(variable)) continue;
    take(executor.variable(launch.module, variable.name).base, variable.source.name, element_type(variable));
  }
  return buffers;
}

void add_unnamed(std::vector<Buffer>& buffers, std::size_t named, const Region& region) {
  if (region.kind == AllocationKind::Variable || region.size == 0 || is_among(std::span(buffers).first(named), region))
    return;
  buffers.push_back({.name = region.name, .type = kByte, .region = region});
}

void snapshot_before(Executor& executor, std::vector<Buffer>& buffers, const RecordOptions& options) {
  std::uint64_t left = options.snapshot_budget;
  for (Buffer& buffer : buffers) {
    if (buffer.region.size > left) continue;
    left -= buffer.region.size;
    if (const auto known = options.known_contents.find(buffer.region.base); known != options.known_contents.end()) {
      buffer.before = known->second;
    } else {
      buffer.before = contents_of(executor, buffer.region);
    }
    buffer.initialized = executor.anything_written(buffer.region.base);
  }
}

void snapshot_after(Executor& executor, std::vector<Buffer>& buffers, const Totals* totals) {
  if (std::ranges::none_of(buffers, [](const Buffer& buffer) { return buffer.before != nullptr; })) return;
  const std::vector<Region> live = executor.regions();  // A kernel can free what an earlier one took from the heap.
  for (Buffer& buffer : buffers) {
    buffer.after = buffer.before;
    if (!buffer.before || std::ranges::find(live, buffer.region.base, &Region::base) == live.end()) continue;
    if (totals != nullptr) {
      const BufferUse* use = totals->use_of(buffer.region.base);
      if (use == nullptr || use->written.words.empty()) continue;
    }
    auto after = contents_of(executor, buffer.region);
    if (std::memcmp(after->data(), buffer.before->data(), after->size()) != 0) buffer.after = std::move(after);
  }
}

}  // namespace wg::run
