// Modules and libraries, which are the same thing here. A CUfunction and a CUkernel are the address of a ptx::Kernel.

#include "runtime/driver/modules.hpp"

#include <algorithm>
#include <map>

#include "engine/base/error.hpp"
#include "runtime/driver/wording.hpp"

namespace wg::runtime::driver {
namespace {

struct LoadedModules {
  Handles<DeviceCode*> codes{"a module", "cuModuleLoad"};
  std::map<const DeviceCode*, void*> handles;
};

LoadedModules& loaded_modules() {
  static LoadedModules modules;
  return modules;
}

DeviceCode& code_in(const void* module) { return **loaded_modules().codes.at(module); }

void* load_image(Runtime& runtime, const JitOptions& options, const std::vector<compile::Unit>& units) {
  const std::shared_ptr<ptx::Program> program = link_units(options, units);
  notice_directives(runtime, *program);
  DeviceCode& code = runtime.modules.add(program);
  for (const ptx::Kernel& kernel : code.program->kernels) runtime.modules.add_kernel(code, &kernel, kernel.entry);
  return loaded_modules().handles[&code] = loaded_modules().codes.add(std::make_shared<DeviceCode*>(&code));
}

template <class Handle>
void load_data(Runtime& runtime, Handle* result, const void* image, const JitOptions& options) {
  const std::string name = fmt::format("module{}.ptx", loaded_modules().handles.size() + 1);
  out(result) = static_cast<Handle>(load_image(runtime, options, units_in(runtime, options, image, name)));
}

template <class Handle>
void load_file(Runtime& runtime, Handle* result, const char* path, const JitOptions& options) {
  out(result) = static_cast<Handle>(load_image(runtime, options, units_in_file(runtime, options, path)));
}

void unload_module(Runtime& runtime, const void* module) {
  DeviceCode& code = code_in(module);
  runtime.streams.drain();
  runtime.modules.unload(code, runtime.executor(), runtime.call_site());
  loaded_modules().codes.remove(module, runtime.call_site());
}

template <class Handle>
Handle handle_of(const ptx::Kernel& kernel) {
  return reinterpret_cast<Handle>(const_cast<ptx::Kernel*>(&kernel));
}

template <class Handle>
void find_kernel(Handle* result, const void* module, const char* name) {
  require(name != nullptr, "is given a null pointer for the name");
  const std::vector<ptx::Kernel>& kernels = code_in(module).program->kernels;
  const auto found = std::ranges::find(kernels, name, &ptx::Kernel::entry);
  if (found != kernels.end()) {
    out(result) = handle_of<Handle>(*found);
    return;
  }
  const auto in_source = std::ranges::find(kernels, name, &ptx::Kernel::name);
  if (in_source != kernels.end()) {
    throw Failure{fmt::format("finds no kernel {}, because C++ has given it the name {}", name, in_source->entry),
                  "Declare the kernel `extern \"C\"`, or ask for that name.", status_of(CUDA_ERROR_NOT_FOUND)};
  }
  decline(status_of(CUDA_ERROR_NOT_FOUND), fmt::format("finds no kernel {} in the module", name));
}

template <class Handle>
void list_kernels(Handle* results, unsigned most, const void* module) {
  const std::vector<ptx::Kernel>& kernels = code_in(module).program->kernels;
  for (std::size_t nth = 0; nth < std::min<std::size_t>(most, kernels.size()); ++nth)
    (&out(results))[nth] = handle_of<Handle>(kernels[nth]);
}

void find_variable(Runtime& runtime, CUdeviceptr* address, size_t* size, const void* module, const char* name) {
  require(name != nullptr, "is given a null pointer for the name");
  DeviceCode& code = code_in(module);
  const auto is_it = [&](const ptx::Variable& variable) {
    return variable.name == name && variable.space != ptx::Space::Shared && !variable.external;
  };
  if (std::ranges::none_of(code.program->module->variables, is_it))
    decline(status_of(CUDA_ERROR_NOT_FOUND), fmt::format("finds no variable {} in the module", name));
  Executor& executor = runtime.executor();
  const Region region = executor.variable(runtime.modules.load(code, executor, runtime.current_device()), name);
  give(address, region.base);
  give(size, region.size);
}

template <class Handle>
void find_module(Runtime& runtime, Handle* result, const void* kernel) {
  const auto found = loaded_modules().handles.find(runtime.modules.kernel(kernel).code);
  if (found == loaded_modules().handles.end())
    fail("{} is not supported for a kernel that is compiled into the program", runtime.call_name());
  out(result) = static_cast<Handle>(found->second);
}

/// A library belongs to no context.
CUresult library_call(const char* symbol, const CallBody& body) { return call(symbol, body, Needs::Init); }

}  // namespace

extern "C" {

CUresult cuModuleLoad(CUmodule* result, const char* path) {
  return call(__func__, [&](Runtime& runtime) { load_file(runtime, result, path, {}); });
}

CUresult cuModuleLoadData(CUmodule* result, const void* image) {
  return call(__func__, [&](Runtime& runtime) { load_data(runtime, result, image, {}); });
}

CUresult cuModuleLoadDataEx(CUmodule* result, const void* image, unsigned count, CUjit_option* options, void** values) {
  return call(__func__, [&](Runtime& runtime) { load_data(runtime, result, image, {count, options, values}); });
}

CUresult cuModuleLoadFatBinary(CUmodule* result, const void* image) {
  return call(__func__, [&](Runtime& runtime) { load_data(runtime, result, image, {}); });
}

CUresult cuModuleUnload(CUmodule module) {
  return call(__func__, [&](Runtime& runtime) { unload_module(runtime, module); }, Needs::Init);
}

CUresult cuModuleGetFunction(CUfunction* result, CUmodule module, const char* name) {
  return call(__func__, [&](Runtime&) { find_kernel(result, module, name); });
}

CUresult cuModuleGetFunctionCount(unsigned* count, CUmodule module) {
  return call(__func__, [&](Runtime&) { out(count) = code_in(module).program->kernels.size(); });
}

CUresult cuModuleEnumerateFunctions(CUfunction* results, unsigned most, CUmodule module) {
  return call(__func__, [&](Runtime&) { list_kernels(results, most, module); });
}

CUresult cuModuleGetGlobal(CUdeviceptr* address, size_t* size, CUmodule module, const char* name) {
  return call(__func__, [&](Runtime& runtime) { find_variable(runtime, address, size, module, name); });
}

CUresult cuModuleGetLoadingMode(CUmoduleLoadingMode* mode) {
  return library_call(__func__, [&](Runtime&) { out(mode) = CU_MODULE_LAZY_LOADING; });
}

CUresult cuFuncGetModule(CUmodule* result, CUfunction kernel) {
  return call(__func__, [&](Runtime& runtime) { find_module(runtime, result, kernel); });
}

CUresult cuLibraryLoadData(CUlibrary* result, const void* image, CUjit_option* options, void** values, unsigned count,
                           CUlibraryOption* /*wishes*/, void** /*wished*/, unsigned /*wish_count*/) {
  return library_call(__func__, [&](Runtime& runtime) { load_data(runtime, result, image, {count, options, values}); });
}

CUresult cuLibraryLoadFromFile(CUlibrary* result, const char* path, CUjit_option* options, void** values,
                               unsigned count, CUlibraryOption* /*wishes*/, void** /*wished*/,
                               unsigned /*wish_count*/) {
  return library_call(__func__, [&](Runtime& runtime) { load_file(runtime, result, path, {count, options, values}); });
}

CUresult cuLibraryUnload(CUlibrary library) {
  return library_call(__func__, [&](Runtime& runtime) { unload_module(runtime, library); });
}

CUresult cuLibraryGetKernel(CUkernel* result, CUlibrary library, const char* name) {
  return library_call(__func__, [&](Runtime&) { find_kernel(result, library, name); });
}

CUresult cuLibraryGetKernelCount(unsigned* count, CUlibrary library) {
  return library_call(__func__, [&](Runtime&) { out(count) = code_in(library).program->kernels.size(); });
}

CUresult cuLibraryEnumerateKernels(CUkernel* results, unsigned most, CUlibrary library) {
  return library_call(__func__, [&](Runtime&) { list_kernels(results, most, library); });
}

CUresult cuLibraryGetModule(CUmodule* result, CUlibrary library) {
  return call(__func__, [&](Runtime&) {
    code_in(library);
    out(result) = reinterpret_cast<CUmodule>(library);
  });
}

CUresult cuLibraryGetGlobal(CUdeviceptr* address, size_t* size, CUlibrary library, const char* name) {
  return call(__func__, [&](Runtime& runtime) { find_variable(runtime, address, size, library, name); });
}

CUresult cuLibraryGetManaged(CUdeviceptr* address, size_t* size, CUlibrary library, const char* name) {
  return library_call(__func__, [&](Runtime& runtime) { find_variable(runtime, address, size, library, name); });
}

CUresult cuKernelGetLibrary(CUlibrary* result, CUkernel kernel) {
  return library_call(__func__, [&](Runtime& runtime) { find_module(runtime, result, kernel); });
}

// The runtime API has libraries too.

cudaError_t cudaLibraryLoadData(cudaLibrary_t* result, const void* image, cudaJitOption* options, void** values,
                                unsigned count, cudaLibraryOption* /*wishes*/, void** /*wished*/,
                                unsigned /*wish_count*/) {
  return cudart::call(__func__, [&](Runtime& runtime) {
    load_data(runtime, result, image, {count, reinterpret_cast<CUjit_option*>(options), values});
  });
}

cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t* result, const char* path, cudaJitOption* options, void** values,
                                    unsigned count, cudaLibraryOption* /*wishes*/, void** /*wished*/,
                                    unsigned /*wish_count*/) {
  return cudart::call(__func__, [&](Runtime& runtime) {
    load_file(runtime, result, path, {count, reinterpret_cast<CUjit_option*>(options), values});
  });
}

cudaError_t cudaLibraryUnload(cudaLibrary_t library) {
  return cudart::call(__func__, [&](Runtime& runtime) { unload_module(runtime, library); });
}

cudaError_t cudaLibraryGetKernel(cudaKernel_t* result, cudaLibrary_t library, const char* name) {
  return cudart::call(__func__, [&](Runtime&) { find_kernel(result, library, name); });
}

cudaError_t cudaLibraryGetGlobal(void** address, size_t* size, cudaLibrary_t library, const char* name) {
  return cudart::call(__func__, [&](Runtime& runtime) {
    find_variable(runtime, reinterpret_cast<CUdeviceptr*>(address), size, library, name);
  });
}

}  // extern "C"

}  // namespace wg::runtime::driver
