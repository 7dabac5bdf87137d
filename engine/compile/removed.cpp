#include "engine/compile/removed.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <string_view>

namespace wg::compile {
namespace {

struct Removal {
  std::string_view names;  ///< With a | between two.
  std::string_view advice;
};

// What still works is in include/warpglass_removed.h.
constexpr auto kRemovals = std::to_array<Removal>({
    {"texture is not a template|textureReference|cudaBindTexture|cudaBindTexture2D|cudaBindTextureToArray|"
     "cudaBindTextureToMipmappedArray|cudaUnbindTexture|cudaGetTextureReference|cudaGetTextureAlignmentOffset|"
     "cuda_texture_types.h|texture_fetch_functions.h",
     "CUDA 12 removed texture references. Make a cudaTextureObject_t with cudaCreateTextureObject, and pass it to the "
     "kernel."},
    {"surface is not a template|surfaceReference|cudaBindSurfaceToArray|cudaGetSurfaceReference|cuda_surface_types.h|"
     "surface_functions.h",
     "CUDA 12 removed surface references. Make a cudaSurfaceObject_t with cudaCreateSurfaceObject, and pass it to the "
     "kernel."},
    {"cudaConfigureCall|cudaSetupArgument|cudaLaunch",
     "CUDA 10 removed cudaConfigureCall, cudaSetupArgument and cudaLaunch. Write kernel<<<grid, block>>>(arguments), "
     "or "
     "call cudaLaunchKernel."},
    {"cudaLaunchCooperativeKernelMultiDevice|cudaLaunchParams|this_multi_grid|multi_grid_group|"
     "cooperativeMultiDeviceLaunch|cudaDevAttrCooperativeMultiDeviceLaunch",
     "CUDA 13 removed grids that span several devices. Launch a kernel on each device, and order them with events."},
    {"memoryType|isManaged",
     "CUDA 11 removed memoryType and isManaged from cudaPointerAttributes. Use its field `type`, which may be "
     "cudaMemoryTypeManaged."},
    {"cudaSetDoubleForDevice|cudaSetDoubleForHost",
     "CUDA 13 removed cudaSetDoubleForDevice and cudaSetDoubleForHost. Every device has doubles: delete the call."},
    {"cudaProfilerInitialize",
     "CUDA 12 removed cudaProfilerInitialize. Delete the call: cudaProfilerStart and cudaProfilerStop need no setup."},
    {"int2float|uint2float|float2int|float2uint|int_as_float|float_as_int|uint_as_float|float_as_uint|mulhi|mul24|"
     "umul24|saturate",
     "CUDA has removed the old names of some device functions. Use those that begin with two underscores, such as "
     "__int2float_rn, __float_as_int, __mulhi and __saturatef."},
    {"cutil.h|cutil_inline.h|cutil_math.h|CUDA_SAFE_CALL|cutilSafeCall",
     "CUDA 5 removed cutil. NVIDIA's samples have helper_cuda.h with checkCudaErrors, and helper_math.h, in its "
     "place."},
    {R"(__host__ function("cudaDeviceSynchronize") from a)",
     "CUDA 12 removed cudaDeviceSynchronize from device code. Put the work that needs a child's results in another "
     "kernel, and launch that in the stream cudaStreamTailLaunch."},
});

bool has_whole(std::string_view text, std::string_view name) {
  const auto is_in_name = [&](std::size_t at) {
    return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
  };
  for (std::size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
    if (!is_in_name(at - 1) && !is_in_name(at + name.size())) return true;
  }
  return false;
}

bool names_any(const Diagnostic& diagnostic, std::string_view names) {
  for (std::size_t from = 0; diagnostic.is_error && from < names.size();) {
    const std::size_t end = std::min(names.find('|', from), names.size());
    if (has_whole(diagnostic.message, names.substr(from, end - from))) return true;
    from = end + 1;
  }
  return false;
}

}  // namespace

std::string advice_on_removed(const std::vector<Diagnostic>& diagnostics) {
  std::string text;
  for (const Removal& removal : kRemovals) {
    if (std::ranges::any_of(diagnostics, [&](const Diagnostic& it) { return names_any(it, removal.names); }))
      text.append("\n").append(removal.advice);
  }
  return text;
}

}  // namespace wg::compile
