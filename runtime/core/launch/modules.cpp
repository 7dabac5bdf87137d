#include "runtime/core/launch/modules.hpp"

#include <algorithm>

#include "engine/base/error.hpp"
#include "engine/ptx/reach.hpp"
#include "runtime/host/memory.hpp"

namespace wg::runtime {
namespace {

bool is_allocation(const ptx::Variable& variable) {
  return variable.space != ptx::Space::Shared && !variable.external && !variable.name.starts_with('$');
}

}  // namespace

DeviceCode& Modules::add(compile::Unit unit, bool relocatable) {
  // Code that registers after the first use, from a library or a constructor, is linked apart.
  const bool joins = relocatable && relocatable_ != nullptr && !relocatable_->program;
  DeviceCode& code = joins ? *relocatable_ : codes_.emplace_back();
  if (relocatable) relocatable_ = &code;
  code.units.push_back(std::move(unit));
  return code;
}

const ptx::Program& Modules::program_of(DeviceCode& code) {
  if (!code.program) code.program = compile::assemble(std::exchange(code.units, {}));
  return *code.program;
}

std::vector<const ptx::Module*> Modules::all() {
  std::vector<const ptx::Module*> modules;
  for (DeviceCode& code : codes_) modules.push_back(program_of(code).module.get());
  return modules;
}

KernelEntry& Modules::kernel(const void* stub) {
  const auto found = kernels_.find(stub);
  require(found != kernels_.end(), "is given a function that is no kernel", "Pass the name of a __global__ function.",
          Status::InvalidHandle);
  KernelEntry& entry = found->second;
  if (entry.code->unloaded_at) {
    throw Failure{"is given a kernel whose module was unloaded", "Unload it only after its last use.",
                  Status::InvalidHandle, FindingKind::FailedCall, entry.code->unloaded_at};
  }
  if (entry.kernel == nullptr) {
    const ptx::Program& program = program_of(*entry.code);
    entry.handle = stub;
    entry.kernel = &program.kernel(entry.entry);
    entry.function = program.module->find_function(entry.entry);
    entry.resources = resources_of(*program.module, *entry.function);
  }
  return entry;
}

ModuleId Modules::load(DeviceCode& code, Executor& executor, int device) {
  if (const auto found = code.loaded.find(device); found != code.loaded.end()) return found->second;
  const auto& module = program_of(code).module;
  const ModuleId id = code.loaded[device] = executor.load(module);
  for (const ptx::Variable& variable : module->variables) {
    if (!is_allocation(variable)) continue;
    const Region region = executor.variable(id, variable.name);
    allocations_
        .add({{variable.managed ? Allocation::Kind::Managed : Allocation::Kind::Variable, variable.source.name,
               region.base, region.size, static_cast<std::uint32_t>(device)}})
        .is_symbol = true;
  }
  for (const auto& [pointer, name] : code.managed) {
    if (code.loaded.size() == 1) *pointer = pointer_to(executor.variable(id, name).base);
  }
  return id;
}

Allocation* Modules::variable(const void* shadow, Executor& executor, int device) {
  Address base = address_of(shadow);  // The host has a __managed__ variable's real address.
  if (const auto found = variables_.find(shadow); found != variables_.end()) {
    base = executor.variable(load(*found->second.first, executor, device), found->second.second).base;
  }
  Allocation* allocation = allocations_.find(base);
  return allocation != nullptr && allocation->is_symbol ? allocation : nullptr;
}

void Modules::unload(DeviceCode& code, Executor& executor, CallSite site) {
  for (const auto& [device, id] : std::exchange(code.loaded, {})) {
    for (const ptx::Variable& variable : code.program->module->variables) {
      if (!is_allocation(variable)) continue;
      if (Allocation* found = allocations_.find(executor.variable(id, variable.name).base))
        allocations_.mark_freed(*found, site);
    }
    executor.unload(id);
  }
  code.unloaded_at = site;
}

bool Modules::has_run_a_caller_of(std::string_view function) const {
  return std::ranges::any_of(kernels_, [&](const auto& each) {
    const KernelEntry& kernel = each.second;
    if (kernel.grids_run == 0 || kernel.code->loaded.empty()) return false;
    const ptx::Reach reach = ptx::reach_of(*kernel.code->program->module, *kernel.function);
    return std::ranges::count(reach.functions, function, &ptx::Function::name) != 0;
  });
}

void Modules::unload_all(Executor& executor, int device) {
  for (DeviceCode& code : codes_) {
    // The host's code keeps the addresses of __managed__ variables.
    if (!code.managed.empty()) continue;
    if (const auto node = code.loaded.extract(device)) executor.unload(node.mapped());
  }
}

}  // namespace wg::runtime
