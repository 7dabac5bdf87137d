#include "engine/base/nvidia_driver.hpp"

namespace wg {

SharedLibrary open_nvidia_driver() { return SharedLibrary(SharedLibrary::name_here("libcuda.so.1", "nvcuda.dll")); }

}  // namespace wg
