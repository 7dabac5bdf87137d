#include "engine/gpu/driver.hpp"

#include "engine/base/error.hpp"
#include "engine/base/nvidia_driver.hpp"
#include "engine/trace/executor.hpp"

namespace wg::gpu {
namespace {

constexpr int kOldestVersion = 12000;

/// After these, CUDA refuses every call in the process.
bool is_final(CUresult result) {
  switch (result) {
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_LAUNCH_TIMEOUT:
    case CUDA_ERROR_ASSERT:
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    case CUDA_ERROR_MISALIGNED_ADDRESS:
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
    case CUDA_ERROR_INVALID_PC:
    case CUDA_ERROR_LAUNCH_FAILED:
    case CUDA_ERROR_TENSOR_MEMORY_LEAK:
    case CUDA_ERROR_CONTAINED:
    case CUDA_ERROR_MPS_CLIENT_TERMINATED:
    case CUDA_ERROR_EXTERNAL_DEVICE:
    case CUDA_ERROR_ECC_UNCORRECTABLE:
    case CUDA_ERROR_DEINITIALIZED:
    case CUDA_ERROR_UNKNOWN:
      return true;
    default:
      return false;
  }
}

}  // namespace

Driver::Driver() {
  if (find<decltype(cuDriverGetVersion)>("cuDriverGetVersion")(&version) != CUDA_SUCCESS)
    fail("no NVIDIA driver is installed");
  if (version < kOldestVersion)
    fail("the NVIDIA driver is too old: it is for CUDA {}.{}, and Warpglass needs one for CUDA 12 or later",
         version / 1000, version % 1000 / 10);

#define WG_QUOTE(name) #name
#define WG_FIND(name) name = find<decltype(::name)>(WG_QUOTE(name));  // NOLINT(bugprone-macro-parentheses)
  WG_DRIVER_FUNCTIONS(WG_FIND)
#undef WG_FIND
#undef WG_QUOTE
  elapsed_time = find<decltype(cuEventElapsedTime)>("cuEventElapsedTime");

  const CUresult started = cuInit(0);
  if (started == CUDA_ERROR_NO_DEVICE) fail("the NVIDIA driver sees no GPU");
  if (started != CUDA_SUCCESS) fail("the NVIDIA driver did not start: {}", describe(started));
}

void* Driver::symbol(const char* name) {
  const SharedLibrary library = open_nvidia_driver();
  if (!library) fail("no NVIDIA driver is installed");
  void* found = library.symbol(name);
  if (!found) fail("the NVIDIA driver lacks {}", name);
  return found;
}

std::string Driver::describe(CUresult result) const {
  const char* name = nullptr;
  const char* text = nullptr;
  if (cuGetErrorName(result, &name) != CUDA_SUCCESS || cuGetErrorString(result, &text) != CUDA_SUCCESS)
    return fmt::format("error {}", static_cast<int>(result));
  return fmt::format("{} ({})", text, name);
}

void Driver::check(CUresult result, std::string_view action) const {
  if (result == CUDA_SUCCESS) return;
  if (result == CUDA_ERROR_LAUNCH_TIMEOUT)
    throw DeviceLost(
        "the system has reset the GPU, because a kernel kept it from drawing the screen for too long. It stays out of "
        "use until Warpglass is started again. The simulator has no such limit, and finds a kernel that never ends");
  if (is_final(result))
    throw DeviceLost(fmt::format("the GPU could not {}: {}. It stays out of use until Warpglass is started again",
                                 action, describe(result)));
  fail("the GPU could not {}: {}", action, describe(result));
}

}  // namespace wg::gpu
