#include "engine/run/engine.hpp"

#include <algorithm>
#include <list>

#include "engine/gpu/gpu.hpp"
#include "engine/run/snapshots.hpp"
#include "engine/run/staging.hpp"
#include "engine/run/targets.hpp"

namespace wg::run {
namespace {

/// An executor with the modules that it used last, since loading one takes a GPU's driver a tenth of a second.
class WarmExecutor {
 public:
  WarmExecutor(Target target, OpenTarget open) : target_(std::move(target)), open_(std::move(open)) {}

  const Target& target() const { return target_; }

  Capture launch(const Request& request, Progress* progress) {
    const ptx::Kernel& kernel = request.program->kernel(request.kernel);
    Staging staging(*open_.executor, load(request.program->module));
    staging.stage(request, kernel);
    RecordOptions& options = staging.options();
    options.fast = request.fast;
    options.time_plain_kernel = request.time_plain_kernel;
    options.seed = request.seed;
    options.step_budget = request.step_budget;
    options.trace_block = request.trace_block;
    options.snapshot_budget = UINT64_MAX;  // The results are what was asked for.
    options.progress = progress;
    Capture capture = record(*open_.executor, request.program, staging.launch(), options);
    capture.why_simulated = open_.why_simulated;
    return capture;
  }

 private:
  struct Loaded {
    std::shared_ptr<const ptx::Module> module;
    ModuleId id = 0;
    std::vector<std::pair<Address, Bytes>> variables;  ///< As they were when it was loaded.
  };

  /// Every launch finds the module's variables as the source initialises them.
  ModuleId load(const std::shared_ptr<const ptx::Module>& module) {
    constexpr std::size_t kMaxLoaded = 8;
    Executor& executor = *open_.executor;
    const auto found = std::ranges::find_if(
        loaded_, [&](const Loaded& loaded) { return loaded.module == module || loaded.module->text == module->text; });
    if (found != loaded_.end()) {
      loaded_.splice(loaded_.begin(), loaded_, found);
      for (const auto& [base, bytes] : found->variables) executor.write(base, bytes);
      return found->id;
    }
    if (loaded_.size() == kMaxLoaded) {
      executor.unload(loaded_.back().id);
      loaded_.pop_back();
    }
    Loaded& loaded = loaded_.emplace_front(Loaded{module, executor.load(module)});
    for (const ptx::Variable& variable : module->variables) {
      if (!is_users_variable(variable)) continue;
      const Region region = executor.variable(loaded.id, variable.name);
      executor.read(region.base, loaded.variables.emplace_back(region.base, Bytes(region.size)).second);
    }
    return loaded.id;
  }

  Target target_;
  OpenTarget open_;
  std::list<Loaded> loaded_;  ///< The latest first.
};

}  // namespace

struct Engine::State {
  std::list<WarmExecutor> executors;
};

Engine::Engine() : state_(std::make_unique<State>()) {}
Engine::~Engine() = default;

Capture Engine::launch(const Request& request, Progress* progress) {
  std::list<WarmExecutor>& executors = state_->executors;
  auto warm = std::ranges::find(executors, request.target, &WarmExecutor::target);
  if (warm == executors.end()) warm = executors.emplace(warm, request.target, open_target(request.target));
  try {
    return warm->launch(request, progress);
  } catch (const gpu::DeviceLost& lost) {
    executors.erase(warm);
    if (demands_gpu(request.target)) throw;
    OpenTarget simulator{open_executor({.backend = Backend::Cpu}), lost.what()};
    return executors.emplace_back(request.target, std::move(simulator)).launch(request, progress);
  }
}

}  // namespace wg::run
