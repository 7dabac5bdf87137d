#include <algorithm>
#include <bit>

#include "engine/base/error.hpp"
#include "runtime/core/memory/memory_calls.hpp"
#include "runtime/cudart/calls.hpp"

namespace wg::runtime::cudart {
namespace {

constexpr std::size_t kMaxExtent = 1 << 17;

TexelFormat format_of(const cudaChannelFormatDesc& channels) {
  const std::uint32_t count = 1 + (channels.y != 0) + (channels.z != 0) + (channels.w != 0);
  const int bits = channels.x;
  const Status invalid = status_of(cudaErrorInvalidChannelDescriptor);
  require(count != 3, "is given texels of three channels", "A texel has 1, 2 or 4: add a fourth, as in float4.",
          invalid);
  require((bits == 8 || bits == 16 || bits == 32) &&
              channels.y + channels.z + channels.w == static_cast<int>(count - 1) * bits,
          "is given channels that do not all have 8, all 16 or all 32 bits",
          "Use cudaCreateChannelDesc<T>() with a type such as float or uchar4.", invalid);
  if (channels.f == cudaChannelFormatKindFloat && bits != 8)
    return {bits == 16 ? ptx::Type::F16 : ptx::Type::F32, count};
  require(channels.f == cudaChannelFormatKindSigned || channels.f == cudaChannelFormatKindUnsigned,
          "is given channels that are neither integers nor floats of 16 or 32 bits", "", invalid);
  const ptx::Type smallest = channels.f == cudaChannelFormatKindSigned ? ptx::Type::S8 : ptx::Type::U8;
  return {static_cast<ptx::Type>(static_cast<int>(smallest) + std::countr_zero(bits / 8U)), count};
}

cudaChannelFormatDesc channels_of(TexelFormat format) {
  const auto bits = [&](std::uint32_t nth) {
    return nth < format.channels ? static_cast<int>(8 * format.size() / format.channels) : 0;
  };
  const auto kind = ptx::is_float(format.scalar)    ? cudaChannelFormatKindFloat
                    : ptx::is_signed(format.scalar) ? cudaChannelFormatKindSigned
                                                    : cudaChannelFormatKindUnsigned;
  return {bits(0), bits(1), bits(2), bits(3), kind};
}

cudaError_t create_array(const char* name, cudaArray_t* result, const cudaChannelFormatDesc* channels,
                         cudaExtent extent, unsigned flags) {
  return call(name, [&](Runtime& runtime) {
    if ((flags & cudaArrayCubemap) != 0) {
      if (!runtime.device().simulated) fail("cubemap arrays need the simulator: give --backend cpu");
      require(extent.width == extent.height && extent.depth != 0 &&
                  ((flags & cudaArrayLayered) != 0 ? extent.depth % 6 == 0 : extent.depth == 6),
              "is given a cubemap that does not have six square faces",
              "Make the width and height equal, and the depth 6 for each layer.");
    }
    require(extent.width != 0, "is given a width of 0");
    require(std::max({extent.width, extent.height, extent.depth}) <= kMaxExtent,
            "is given a side that is longer than the device allows");
    const TexelExtent texels{static_cast<std::uint32_t>(extent.width), static_cast<std::uint32_t>(extent.height),
                             static_cast<std::uint32_t>(extent.depth), (flags & cudaArrayLayered) != 0};
    const TexelFormat format = format_of(in(channels));
    out(result) = static_cast<cudaArray_t>(allocate_array(runtime, format, texels, first_variable(runtime, name)));
    runtime.arrays.at(*result)->flags = flags;
  });
}

Texture texels_of(Runtime& runtime, const cudaResourceDesc& resource) {
  if (resource.resType == cudaResourceTypeMipmappedArray) fail("mipmapped arrays are not supported");
  if (resource.resType == cudaResourceTypeArray) {
    const Array& array = *runtime.arrays.at(resource.res.array.array);
    return {.array = array.handle, .format = array.format, .extent = array.extent};
  }
  Texture texture;
  std::uint64_t bytes = 0;
  if (resource.resType == cudaResourceTypeLinear) {
    const auto& linear = resource.res.linear;
    texture = {.address = address_of(linear.devPtr), .format = format_of(linear.desc)};
    texture.extent.width = linear.sizeInBytes / texture.format.size();
    bytes = linear.sizeInBytes;
  } else {
    const auto& rows = resource.res.pitch2D;
    texture = {.address = address_of(rows.devPtr),
               .pitch = rows.pitchInBytes,
               .format = format_of(rows.desc),
               .extent = {static_cast<std::uint32_t>(rows.width), static_cast<std::uint32_t>(rows.height)}};
    require(rows.height != 0, "is given a height of 0");
    require(rows.width * texture.format.size() <= rows.pitchInBytes, "is given rows that are wider than their pitch",
            "The width counts texels, and the pitch counts bytes.");
    bytes = (rows.height - 1) * rows.pitchInBytes + rows.width * texture.format.size();
  }
  const Allocation* allocation = runtime.allocations.find(texture.address);
  require(allocation != nullptr, "is given a pointer that is in no live CUDA allocation",
          "Pass the pointer from cudaMalloc or cudaMallocPitch.");
  allocation->require_room(texture.address, bytes);
  return texture;
}

cudaError_t destroy_object(const char* name, Handle handle) {
  return call(name, [&](Runtime& runtime) {
    if (handle != 0) destroy_texture(runtime, handle);
  });
}

}  // namespace

extern "C" {

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaMallocArray(cudaArray_t* result, const cudaChannelFormatDesc* channels, size_t width, size_t height,
                            unsigned flags) {
  return create_array(__func__, result, channels, {width, height, 0}, flags);
}

cudaError_t cudaMalloc3DArray(cudaArray_t* result, const cudaChannelFormatDesc* channels, cudaExtent extent,
                              unsigned flags) {
  return create_array(__func__, result, channels, extent, flags);
}

cudaError_t cudaFreeArray(cudaArray_t handle) {
  return call(__func__, [&](Runtime& runtime) {
    if (handle != nullptr) free_array(runtime, handle);
  });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* result, cudaArray_const_t handle) {
  return call(__func__, [&](Runtime& runtime) { out(result) = channels_of(runtime.arrays.at(handle)->format); });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* channels, cudaExtent* extent, unsigned* flags, cudaArray_t handle) {
  return call(__func__, [&](Runtime& runtime) {
    const Array& array = *runtime.arrays.at(handle);
    if (channels != nullptr) *channels = channels_of(array.format);
    if (extent != nullptr) *extent = {array.extent.width, array.extent.height, array.extent.depth};
    if (flags != nullptr) *flags = array.flags;
  });
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* result, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* given, const cudaResourceViewDesc* view) {
  return call(__func__, [&](Runtime& runtime) {
    if (view != nullptr) fail("resource views of textures are not supported");
    const cudaTextureDesc& sampling = in(given);
    Texture texture = texels_of(runtime, in(resource));
    for (std::size_t axis = 0; axis < 3; ++axis) {
      texture.address_mode[axis] = static_cast<Texture::AddressMode>(sampling.addressMode[axis] & 3);
    }
    std::ranges::copy(sampling.borderColor, texture.border.begin());
    const bool is_integer = !ptx::is_float(texture.format.scalar);
    texture.linear_filter = sampling.filterMode == cudaFilterModeLinear && resource->resType != cudaResourceTypeLinear;
    texture.normalized_coordinates = sampling.normalizedCoords != 0;
    texture.read_as_normalized_float = is_integer && sampling.readMode == cudaReadModeNormalizedFloat;
    require(!texture.linear_filter || !is_integer || texture.read_as_normalized_float,
            "asks for linear filtering of integers",
            "Use cudaFilterModePoint, or read them as floats with cudaReadModeNormalizedFloat.",
            status_of(cudaErrorInvalidFilterSetting));
    out(result) = create_texture(runtime, texture);
  });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* result, const cudaResourceDesc* resource) {
  return call(__func__, [&](Runtime& runtime) {
    require(in(resource).resType == cudaResourceTypeArray, "is given a resource that is no array",
            "A surface needs an array from cudaMallocArray.");
    out(result) = create_surface(runtime, *runtime.arrays.at(resource->res.array.array));
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) { return destroy_object(__func__, texture); }
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) { return destroy_object(__func__, surface); }

}  // extern "C"

}  // namespace wg::runtime::cudart
