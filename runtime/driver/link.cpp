// Reading the images of device code that a program gives, and linking them.

#include <algorithm>
#include <filesystem>

#include "engine/base/files.hpp"
#include "engine/base/paths.hpp"
#include "engine/compile/images.hpp"
#include "engine/ptx/names.hpp"
#include "engine/ptx/symbols.hpp"
#include "runtime/driver/modules.hpp"

namespace wg::runtime::driver {
namespace {

struct LinkState {
  JitOptions options;
  std::vector<compile::Unit> units;
  std::string image;
};

Handles<LinkState>& link_states() {
  static Handles<LinkState> states{"a link", "cuLinkCreate"};
  return states;
}

CUresult add_to_link(const char* symbol, CUlinkState handle, CUjitInputType type,
                     const std::function<std::vector<compile::Unit>(Runtime&, const JitOptions&)>& read) {
  return call(symbol, [&](Runtime& runtime) {
    LinkState& state = *link_states().at(handle);
    if (type == CU_JIT_INPUT_OBJECT || type == CU_JIT_INPUT_LIBRARY || type == CU_JIT_INPUT_NVVM)
      fail("{} takes PTX, cubins and fatbins here, but no object, library or LTO code", runtime.call_name());
    for (compile::Unit& unit : read(runtime, state.options)) state.units.push_back(std::move(unit));
  });
}

bool is_built_in(std::string_view name) {
  return name == "vprintf" || name == "malloc" || name == "free" || name.starts_with("__") || name.starts_with("cuda");
}

/// A call in any other function than a kernel may never be needed.
void require_called_functions(const ptx::Module& module) {
  for (const ptx::Function& kernel : module.functions) {
    for (ptx::InstructionId id = kernel.first; kernel.is_kernel && id < kernel.end; ++id) {
      ptx::for_each_symbol(module.instructions[id].operands, [&](const ptx::Operand& operand) {
        if (operand.symbol.kind != ptx::Symbol::Kind::Function) return;
        const ptx::Function& called = module.functions[operand.symbol.index];
        if (!called.defined && !is_built_in(called.name))
          fail("{} calls {}, which is defined nowhere in it", ptx::function_name(kernel.name),
               ptx::function_name(called.name));
      });
    }
  }
}

/// Programs add NVIDIA's library for launches from kernels, which the executors have built in.
bool is_device_runtime(const char* path) { return path != nullptr && to_path(path).filename() == "libcudadevrt.a"; }

}  // namespace

JitOptions::JitOptions(unsigned count, const CUjit_option* options, void** values) {
  require(count == 0 || (options != nullptr && values != nullptr), "is given a null pointer for its options");
  const auto value_of = [&](CUjit_option wanted) -> void* {
    const auto* found = std::find(options, options + count, wanted);
    return found != options + count ? values[found - options] : nullptr;
  };
  error_log_ = static_cast<char*>(value_of(CU_JIT_ERROR_LOG_BUFFER));
  error_log_size_ = static_cast<unsigned>(address_of(value_of(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES)));
  give_text(error_log_, error_log_size_, "");
  give_text(static_cast<char*>(value_of(CU_JIT_INFO_LOG_BUFFER)),
            static_cast<unsigned>(address_of(value_of(CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES))), "");
}

void JitOptions::refuse(CUresult result, const std::string& why, const std::string& advice) const {
  give_text(error_log_, error_log_size_, why);
  throw Failure{"cannot load the code: " + why, advice, status_of(result)};
}

std::vector<compile::Unit> units_in(Runtime& runtime, const JitOptions& options, const void* image,
                                    const std::string& name, std::size_t size) {
  require(image != nullptr, "is given a null pointer for the code");
  const Device& device = runtime.device();
  try {
    return compile::read_image(image, name, 10 * device.major + device.minor, size);
  } catch (const compile::NoPtx& error) {
    options.refuse(CUDA_ERROR_NO_BINARY_FOR_GPU, error.what(),
                   "Warpglass runs PTX. Load the PTX, or make this file with `warpglass nvcc`.");
  } catch (const Error& error) {
    options.refuse(CUDA_ERROR_INVALID_IMAGE, error.what());
  }
}

std::vector<compile::Unit> units_in_file(Runtime& runtime, const JitOptions& options, const char* path) {
  require(path != nullptr, "is given a null pointer for the file's name");
  std::string image;
  try {
    image = read_file(to_path(path));
  } catch (const Error& error) {
    throw Failure{fmt::format("fails: {}", error.what()),
                  "A relative path starts from the folder in which the program runs.",
                  status_of(CUDA_ERROR_FILE_NOT_FOUND)};
  }
  return units_in(runtime, options, image.data(), path, image.size());
}

std::shared_ptr<ptx::Program> link_units(const JitOptions& options, const std::vector<compile::Unit>& units) {
  try {
    auto program = compile::program_of(units);
    require_called_functions(*program->module);
    return program;
  } catch (const Error& error) {
    options.refuse(CUDA_ERROR_INVALID_PTX, error.what());
  }
}

extern "C" {

CUresult cuLinkCreate(unsigned count, CUjit_option* options, void** values, CUlinkState* result) {
  return call(__func__, [&](Runtime&) {
    out(result) =
        static_cast<CUlinkState>(link_states().add(std::make_shared<LinkState>(JitOptions(count, options, values))));
  });
}

CUresult cuLinkAddData(CUlinkState state, CUjitInputType type, void* image, size_t size, const char* name,
                       unsigned /*count*/, CUjit_option* /*options*/, void** /*values*/) {
  return add_to_link(__func__, state, type, [&](Runtime& runtime, const JitOptions& options) {
    return units_in(runtime, options, image, name != nullptr && *name != '\0' ? name : "linked.ptx", size);
  });
}

CUresult cuLinkAddFile(CUlinkState state, CUjitInputType type, const char* path, unsigned /*count*/,
                       CUjit_option* /*options*/, void** /*values*/) {
  if (is_device_runtime(path)) return accept(__func__);
  return add_to_link(__func__, state, type, [&](Runtime& runtime, const JitOptions& options) {
    return units_in_file(runtime, options, path);
  });
}

CUresult cuLinkComplete(CUlinkState handle, void** image, size_t* size) {
  return call(__func__, [&](Runtime&) {
    LinkState& state = *link_states().at(handle);
    require(!state.units.empty(), "has no code to link", "Add some first, with cuLinkAddData or cuLinkAddFile.");
    link_units(state.options, state.units);
    state.image = compile::fatbin_image(state.units);
    out(image) = state.image.data();
    give(size, state.image.size());
  });
}

CUresult cuLinkDestroy(CUlinkState state) {
  return call(__func__, [&](Runtime& runtime) { link_states().remove(state, runtime.call_site()); }, Needs::Init);
}

}  // extern "C"

}  // namespace wg::runtime::driver
