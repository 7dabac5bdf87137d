// Arrays, and the textures and surfaces over them.

#include <algorithm>
#include <array>

#include "engine/base/error.hpp"
#include "runtime/driver/calls.hpp"

namespace wg::runtime::driver {
namespace {

struct ArrayFormat {
  CUarray_format format;
  cudaChannelFormatKind kind;
  int bits;
};

constexpr std::array kArrayFormats{
    ArrayFormat{CU_AD_FORMAT_UNSIGNED_INT8, cudaChannelFormatKindUnsigned, 8},
    ArrayFormat{CU_AD_FORMAT_UNSIGNED_INT16, cudaChannelFormatKindUnsigned, 16},
    ArrayFormat{CU_AD_FORMAT_UNSIGNED_INT32, cudaChannelFormatKindUnsigned, 32},
    ArrayFormat{CU_AD_FORMAT_SIGNED_INT8, cudaChannelFormatKindSigned, 8},
    ArrayFormat{CU_AD_FORMAT_SIGNED_INT16, cudaChannelFormatKindSigned, 16},
    ArrayFormat{CU_AD_FORMAT_SIGNED_INT32, cudaChannelFormatKindSigned, 32},
    ArrayFormat{CU_AD_FORMAT_HALF, cudaChannelFormatKindFloat, 16},
    ArrayFormat{CU_AD_FORMAT_FLOAT, cudaChannelFormatKindFloat, 32},
};

cudaChannelFormatDesc channels_for(CUarray_format format, unsigned count) {
  require(format != 0, "is given no format for the texels", "Set one such as CU_AD_FORMAT_FLOAT.");
  require(count == 1 || count == 2 || count == 4, "is given a number of channels that is not 1, 2 or 4");
  const auto* row = std::ranges::find(kArrayFormats, format, &ArrayFormat::format);
  if (row == kArrayFormats.end()) fail("the format {:#x} of texels is not supported", static_cast<unsigned>(format));
  return {row->bits, count > 1 ? row->bits : 0, count > 2 ? row->bits : 0, count > 2 ? row->bits : 0, row->kind};
}

cudaArray_t runtime_form(CUarray array) { return reinterpret_cast<cudaArray_t>(array); }

void make_array(Runtime& runtime, CUarray* result, const CUDA_ARRAY3D_DESCRIPTOR& wanted) {
  const cudaChannelFormatDesc channels = channels_for(wanted.Format, wanted.NumChannels);
  borrow(runtime, cudaMalloc3DArray, reinterpret_cast<cudaArray_t*>(result), &channels,
         cudaExtent{wanted.Width, wanted.Height, wanted.Depth}, wanted.Flags);
}

CUDA_ARRAY3D_DESCRIPTOR describe_array(Runtime& runtime, CUarray handle) {
  cudaChannelFormatDesc channels{};
  borrow(runtime, cudaGetChannelDesc, &channels, runtime_form(handle));
  const auto* row = std::ranges::find_if(
      kArrayFormats, [&](const ArrayFormat& each) { return each.kind == channels.f && each.bits == channels.x; });
  const Array& array = *runtime.arrays.at(handle);
  const auto [width, height, depth, is_layered] = array.extent;
  return {width, height, depth, row->format, array.format.channels, is_layered ? CUDA_ARRAY3D_LAYERED : 0U};
}

cudaResourceDesc runtime_form(const CUDA_RESOURCE_DESC& given) {
  cudaResourceDesc resource{static_cast<cudaResourceType>(given.resType)};
  if (given.resType == CU_RESOURCE_TYPE_ARRAY) resource.res.array = {runtime_form(given.res.array.hArray)};
  if (const auto& it = given.res.linear; given.resType == CU_RESOURCE_TYPE_LINEAR)
    resource.res.linear = {pointer_to(it.devPtr), channels_for(it.format, it.numChannels), it.sizeInBytes};
  if (const auto& it = given.res.pitch2D; given.resType == CU_RESOURCE_TYPE_PITCH2D)
    resource.res.pitch2D = {pointer_to(it.devPtr), channels_for(it.format, it.numChannels), it.width, it.height,
                            it.pitchInBytes};
  return resource;
}

/// Integers of 32 bits are never read as floats.
bool has_short_channels(Runtime& runtime, const cudaResourceDesc& resource) {
  cudaChannelFormatDesc channels = resource.res.linear.desc;
  if (resource.resType == cudaResourceTypePitch2D) channels = resource.res.pitch2D.desc;
  if (resource.resType == cudaResourceTypeArray)
    borrow(runtime, cudaGetChannelDesc, &channels, resource.res.array.array);
  return channels.x < 32;
}

}  // namespace

extern "C" {

CUresult cuArrayCreate(CUarray* result, const CUDA_ARRAY_DESCRIPTOR* wanted) {
  return call(__func__, [&](Runtime& runtime) {
    const CUDA_ARRAY_DESCRIPTOR& flat = in(wanted);
    make_array(runtime, result, {flat.Width, flat.Height, 0, flat.Format, flat.NumChannels});
  });
}

CUresult cuArray3DCreate(CUarray* result, const CUDA_ARRAY3D_DESCRIPTOR* wanted) {
  return call(__func__, [&](Runtime& runtime) { make_array(runtime, result, in(wanted)); });
}

CUresult cuArrayGetDescriptor(CUDA_ARRAY_DESCRIPTOR* result, CUarray array) {
  return call(__func__, [&](Runtime& runtime) {
    const CUDA_ARRAY3D_DESCRIPTOR all = describe_array(runtime, array);
    out(result) = {all.Width, all.Height, all.Format, all.NumChannels};
  });
}

CUresult cuArray3DGetDescriptor(CUDA_ARRAY3D_DESCRIPTOR* result, CUarray array) {
  return call(__func__, [&](Runtime& runtime) { out(result) = describe_array(runtime, array); });
}

CUresult cuArrayDestroy(CUarray array) { return same_as(__func__, cudaFreeArray, runtime_form(array)); }

CUresult cuTexObjectCreate(CUtexObject* result, const CUDA_RESOURCE_DESC* texels, const CUDA_TEXTURE_DESC* given,
                           const CUDA_RESOURCE_VIEW_DESC* view) {
  return call(__func__, [&](Runtime& runtime) {
    const cudaResourceDesc resource = runtime_form(in(texels));
    const bool as_floats = (in(given).flags & CU_TRSF_READ_AS_INTEGER) == 0 && has_short_channels(runtime, resource);
    cudaTextureDesc sampling{.filterMode = static_cast<cudaTextureFilterMode>(given->filterMode),
                             .readMode = as_floats ? cudaReadModeNormalizedFloat : cudaReadModeElementType,
                             .normalizedCoords = (given->flags & CU_TRSF_NORMALIZED_COORDINATES) != 0 ? 1 : 0};
    std::ranges::transform(given->addressMode, sampling.addressMode,
                           [](CUaddress_mode mode) { return static_cast<cudaTextureAddressMode>(mode); });
    std::ranges::copy(given->borderColor, sampling.borderColor);
    borrow(runtime, cudaCreateTextureObject, result, &resource, &sampling,
           reinterpret_cast<const cudaResourceViewDesc*>(view));
  });
}

CUresult cuSurfObjectCreate(CUsurfObject* result, const CUDA_RESOURCE_DESC* texels) {
  return call(__func__, [&](Runtime& runtime) {
    const cudaResourceDesc resource = runtime_form(in(texels));
    borrow(runtime, cudaCreateSurfaceObject, result, &resource);
  });
}

CUresult cuTexObjectDestroy(CUtexObject texture) { return same_as(__func__, cudaDestroyTextureObject, texture); }
CUresult cuSurfObjectDestroy(CUsurfObject surface) { return same_as(__func__, cudaDestroySurfaceObject, surface); }

}  // extern "C"

}  // namespace wg::runtime::driver
