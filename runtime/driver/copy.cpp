#include "runtime/core/memory/copies.hpp"
#include "runtime/driver/contexts.hpp"

namespace wg::runtime::driver {
namespace {

/// One side of a CUDA_MEMCPY2D or CUDA_MEMCPY3D.
struct CopySide {
  CUmemorytype type;
  const void* host;
  CUdeviceptr device;
  CUarray array;
  std::uint64_t x_bytes;
  std::uint64_t y;
  std::uint64_t pitch;
  std::uint64_t z = 0;
  std::uint64_t rows_in_slice = 0;

  Endpoint endpoint(Runtime& runtime, Extent extent) const {
    if (type < CU_MEMORYTYPE_HOST || type > CU_MEMORYTYPE_UNIFIED) {
      throw Failure{.message = "is given a side whose memory type is not set",
                    .advice = "Set srcMemoryType and dstMemoryType, to values such as CU_MEMORYTYPE_HOST.",
                    .kind = FindingKind::InvalidCopy};
    }
    if (type == CU_MEMORYTYPE_ARRAY)
      return Endpoint::in_array(runtime.arrays.at(array, FindingKind::InvalidCopy), x_bytes, y, z);
    const std::uint64_t step = pitch != 0 ? pitch : extent.width;
    const std::uint64_t rows = rows_in_slice != 0 ? rows_in_slice : extent.height;
    return {(type == CU_MEMORYTYPE_HOST ? address_of(host) : device) + (z * rows + y) * step + x_bytes, step, rows};
  }
};

template <class Description>
CUresult copy_box(const char* symbol, const Description* given, AsyncStream async) {
  return call(symbol, [&](Runtime& runtime) {
    const Description& it = in(given);
    CopySide to{it.dstMemoryType, it.dstHost, it.dstDevice, it.dstArray, it.dstXInBytes, it.dstY, it.dstPitch};
    CopySide from{it.srcMemoryType, it.srcHost, it.srcDevice, it.srcArray, it.srcXInBytes, it.srcY, it.srcPitch};
    Extent extent{it.WidthInBytes, it.Height};
    if constexpr (requires { it.Depth; }) {
      extent.depth = it.Depth;
      to.z = it.dstZ;
      to.rows_in_slice = it.dstHeight;
      from.z = it.srcZ;
      from.rows_in_slice = it.srcHeight;
    }
    std::optional<Direction> direction;
    if (to.type != CU_MEMORYTYPE_UNIFIED && from.type != CU_MEMORYTYPE_UNIFIED)
      direction = {.from_device = from.type != CU_MEMORYTYPE_HOST, .to_device = to.type != CU_MEMORYTYPE_HOST};
    copy(runtime, {to.endpoint(runtime, extent), from.endpoint(runtime, extent), extent, direction}, async);
  });
}

Endpoint at_offset(Runtime& runtime, CUarray array, size_t offset) {
  return Endpoint::in_array(runtime.arrays.at(array, FindingKind::InvalidCopy), offset, 0);
}

CUresult copy_to_array(const char* symbol, CUarray to, size_t offset, Address from, size_t size, AsyncStream async) {
  return call(symbol,
              [&](Runtime& runtime) { copy(runtime, {at_offset(runtime, to, offset), {from}, {size}}, async); });
}

CUresult copy_from_array(const char* symbol, Address to, CUarray from, size_t offset, size_t size, AsyncStream async) {
  return call(symbol,
              [&](Runtime& runtime) { copy(runtime, {{to}, at_offset(runtime, from, offset), {size}}, async); });
}

CUresult copy_between_contexts(const char* symbol, CUdeviceptr to, CUcontext to_context, CUdeviceptr from,
                               CUcontext from_context, size_t size, AsyncStream async) {
  return call(symbol, [&](Runtime& runtime) {
    copy_between_devices(runtime, {{to}, {from}, {size}, Direction{true, true}}, contexts().at(to_context).device,
                         contexts().at(from_context).device, async);
  });
}

/// The extent's width counts elements.
template <class Element>
CUresult set_elements(const char* symbol, const Endpoint& to, Element value, Extent extent, AsyncStream async) {
  return call(symbol, [&](Runtime& runtime) {
    require((to.address | to.pitch) % sizeof value == 0,
            "is given an address or a pitch that is no multiple of the element's size");
    extent.width *= sizeof value;
    runtime.thread().notes.fill = TypeNotes::FillValue{};  // The call's name says what the value fills.
    fill(runtime, to, extent, static_cast<int>(value), async, sizeof value);
  });
}

}  // namespace

extern "C" {

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t size) {
  return same_as(__func__, cudaMemcpy, pointer_to(to), pointer_to(from), size, cudaMemcpyDefault);
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream) {
  return same_as(__func__, cudaMemcpyAsync, pointer_to(to), pointer_to(from), size, cudaMemcpyDefault, stream);
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t size) {
  return same_as(__func__, cudaMemcpy, pointer_to(to), from, size, cudaMemcpyHostToDevice);
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t size, CUstream stream) {
  return same_as(__func__, cudaMemcpyAsync, pointer_to(to), from, size, cudaMemcpyHostToDevice, stream);
}

CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t size) {
  return same_as(__func__, cudaMemcpy, to, pointer_to(from), size, cudaMemcpyDeviceToHost);
}

CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, size_t size, CUstream stream) {
  return same_as(__func__, cudaMemcpyAsync, to, pointer_to(from), size, cudaMemcpyDeviceToHost, stream);
}

CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t size) {
  return same_as(__func__, cudaMemcpy, pointer_to(to), pointer_to(from), size, cudaMemcpyDeviceToDevice);
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream) {
  return same_as(__func__, cudaMemcpyAsync, pointer_to(to), pointer_to(from), size, cudaMemcpyDeviceToDevice, stream);
}

CUresult cuMemcpyPeer(CUdeviceptr to, CUcontext to_context, CUdeviceptr from, CUcontext from_context, size_t size) {
  return copy_between_contexts(__func__, to, to_context, from, from_context, size, {});
}

CUresult cuMemcpyPeerAsync(CUdeviceptr to, CUcontext to_context, CUdeviceptr from, CUcontext from_context, size_t size,
                           CUstream stream) {
  return copy_between_contexts(__func__, to, to_context, from, from_context, size, stream);
}

CUresult cuMemcpy2D(const CUDA_MEMCPY2D* what) { return copy_box(__func__, what, {}); }
CUresult cuMemcpy2DUnaligned(const CUDA_MEMCPY2D* what) { return copy_box(__func__, what, {}); }
CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D* what, CUstream stream) { return copy_box(__func__, what, stream); }
CUresult cuMemcpy3D(const CUDA_MEMCPY3D* what) { return copy_box(__func__, what, {}); }
CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D* what, CUstream stream) { return copy_box(__func__, what, stream); }

CUresult cuMemcpyHtoA(CUarray to, size_t offset, const void* from, size_t size) {
  return copy_to_array(__func__, to, offset, address_of(from), size, {});
}

CUresult cuMemcpyHtoAAsync(CUarray to, size_t offset, const void* from, size_t size, CUstream stream) {
  return copy_to_array(__func__, to, offset, address_of(from), size, stream);
}

CUresult cuMemcpyDtoA(CUarray to, size_t offset, CUdeviceptr from, size_t size) {
  return copy_to_array(__func__, to, offset, from, size, {});
}

CUresult cuMemcpyAtoH(void* to, CUarray from, size_t offset, size_t size) {
  return copy_from_array(__func__, address_of(to), from, offset, size, {});
}

CUresult cuMemcpyAtoHAsync(void* to, CUarray from, size_t offset, size_t size, CUstream stream) {
  return copy_from_array(__func__, address_of(to), from, offset, size, stream);
}

CUresult cuMemcpyAtoD(CUdeviceptr to, CUarray from, size_t offset, size_t size) {
  return copy_from_array(__func__, to, from, offset, size, {});
}

CUresult cuMemsetD8(CUdeviceptr to, unsigned char value, size_t count) {
  return set_elements(__func__, {to}, value, {count}, {});
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t count, CUstream stream) {
  return set_elements(__func__, {to}, value, {count}, stream);
}

CUresult cuMemsetD2D8(CUdeviceptr to, size_t pitch, unsigned char value, size_t width, size_t height) {
  return set_elements(__func__, {to, pitch}, value, {width, height}, {});
}

CUresult cuMemsetD2D8Async(CUdeviceptr to, size_t pitch, unsigned char value, size_t width, size_t height,
                           CUstream stream) {
  return set_elements(__func__, {to, pitch}, value, {width, height}, stream);
}

CUresult cuMemsetD16(CUdeviceptr to, unsigned short value, size_t count) {
  return set_elements(__func__, {to}, value, {count}, {});
}

CUresult cuMemsetD16Async(CUdeviceptr to, unsigned short value, size_t count, CUstream stream) {
  return set_elements(__func__, {to}, value, {count}, stream);
}

CUresult cuMemsetD2D16(CUdeviceptr to, size_t pitch, unsigned short value, size_t width, size_t height) {
  return set_elements(__func__, {to, pitch}, value, {width, height}, {});
}

CUresult cuMemsetD2D16Async(CUdeviceptr to, size_t pitch, unsigned short value, size_t width, size_t height,
                            CUstream stream) {
  return set_elements(__func__, {to, pitch}, value, {width, height}, stream);
}

CUresult cuMemsetD32(CUdeviceptr to, unsigned value, size_t count) {
  return set_elements(__func__, {to}, value, {count}, {});
}

CUresult cuMemsetD32Async(CUdeviceptr to, unsigned value, size_t count, CUstream stream) {
  return set_elements(__func__, {to}, value, {count}, stream);
}

CUresult cuMemsetD2D32(CUdeviceptr to, size_t pitch, unsigned value, size_t width, size_t height) {
  return set_elements(__func__, {to, pitch}, value, {width, height}, {});
}

CUresult cuMemsetD2D32Async(CUdeviceptr to, size_t pitch, unsigned value, size_t width, size_t height,
                            CUstream stream) {
  return set_elements(__func__, {to, pitch}, value, {width, height}, stream);
}

}  // extern "C"

}  // namespace wg::runtime::driver
