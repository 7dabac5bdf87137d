#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/compile/assemble.hpp"
#include "engine/compile/registers.hpp"
#include "engine/trace/limits.hpp"
#include "runtime/core/memory/allocations.hpp"

namespace wg::runtime {

/// The device code of one source file, or of all the relocatable ones. It is parsed and loaded when first used.
struct DeviceCode {
  std::vector<compile::Unit> units;
  std::shared_ptr<const ptx::Program> program;
  std::map<int, ModuleId> loaded;                       ///< By device.
  std::vector<std::pair<void**, std::string>> managed;  ///< The host's pointers to __managed__ variables.
  std::optional<CallSite> unloaded_at;                  ///< Of code that the program loads and unloads by itself.
};

/// A kernel, which the host knows by the address of its stub.
struct KernelEntry {
  DeviceCode* code = nullptr;
  std::string entry;
  std::optional<std::uint32_t> dynamic_shared_limit;  ///< From cudaFuncSetAttribute.
  // Known once the code is parsed.
  const void* handle = nullptr;
  const ptx::Kernel* kernel = nullptr;
  const ptx::Function* function = nullptr;
  KernelResources resources;
  std::optional<compile::MachineResources> machine;
  bool suits_device = false;  ///< Its target has been looked at.
  mutable std::uint64_t grids_run = 0;
};

/// The program's device code, as its generated host code registers it.
class Modules {
 public:
  explicit Modules(Allocations& allocations) : allocations_(allocations) {}

  DeviceCode& add(compile::Unit unit, bool relocatable);
  DeviceCode& add(std::shared_ptr<const ptx::Program> program) {
    return codes_.emplace_back(DeviceCode{.program = std::move(program)});
  }
  void add_kernel(DeviceCode& code, const void* stub, std::string entry) { kernels_[stub] = {&code, std::move(entry)}; }
  void add_variable(DeviceCode& code, const void* shadow, std::string name) {
    variables_[shadow] = {&code, std::move(name)};
  }

  KernelEntry& kernel(const void* stub);
  ModuleId load(DeviceCode& code, Executor& executor, int device);
  /// The __device__ or __constant__ variable that the host knows by `shadow`, or null.
  Allocation* variable(const void* shadow, Executor& executor, int device);
  bool is_variable(const void* shadow) const { return variables_.contains(shadow); }
  /// From all devices, for good. No launch of it is queued.
  void unload(DeviceCode& code, Executor& executor, CallSite site);
  void unload_all(Executor& executor, int device);
  /// Parses all that has been registered.
  std::vector<const ptx::Module*> all();
  /// Whether a kernel that has run may call that function.
  bool has_run_a_caller_of(std::string_view function) const;

  bool has_noted_target = false;  ///< The user has heard that some code is too new for the default device.

 private:
  static const ptx::Program& program_of(DeviceCode& code);

  Allocations& allocations_;
  std::deque<DeviceCode> codes_;
  DeviceCode* relocatable_ = nullptr;
  std::unordered_map<const void*, KernelEntry> kernels_;
  std::unordered_map<const void*, std::pair<DeviceCode*, std::string>> variables_;
};

}  // namespace wg::runtime
