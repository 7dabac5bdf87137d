#include "runtime/cudart/copy.hpp"

#include "runtime/core/memory/memory_calls.hpp"

namespace wg::runtime::cudart {
namespace {

void require_direction(bool condition, const char* message, const char* advice) {
  if (!condition) throw Failure{message, advice, status_of(cudaErrorInvalidMemcpyDirection), FindingKind::InvalidCopy};
}

std::optional<Direction> direction_of(cudaMemcpyKind kind) {
  require_direction(kind >= cudaMemcpyHostToHost && kind <= cudaMemcpyDefault,
                    "is given a direction that is no cudaMemcpyKind", "Pass one such as cudaMemcpyHostToDevice.");
  if (kind == cudaMemcpyDefault) return std::nullopt;
  return Direction{.from_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice,
                   .to_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice};
}

Endpoint flat(const void* pointer) { return {address_of(pointer)}; }
Endpoint rows(const void* pointer, std::size_t pitch) { return {address_of(pointer), pitch}; }

Endpoint pitched(const cudaPitchedPtr& memory, cudaPos at = {}) {
  return {address_of(memory.ptr) + (at.z * memory.ysize + at.y) * memory.pitch + at.x, memory.pitch, memory.ysize};
}

Endpoint in_array(Runtime& runtime, cudaArray_const_t array, std::size_t x_bytes, std::size_t y) {
  return Endpoint::in_array(runtime.arrays.at(array, FindingKind::InvalidCopy), x_bytes, y);
}

Endpoint in_symbol(Runtime& runtime, const void* symbol, unsigned nth, std::size_t offset) {
  return {symbol_at(runtime, symbol, nth, FindingKind::InvalidCopy).base + offset};
}

cudaError_t copy_flat(const char* name, void* to, const void* from, std::size_t size, cudaMemcpyKind kind,
                      AsyncStream async) {
  return call(name,
              [&](Runtime& runtime) { copy(runtime, {flat(to), flat(from), {size}, direction_of(kind)}, async); });
}

cudaError_t to_symbol(const char* name, const void* symbol, const void* from, std::size_t size, std::size_t offset,
                      cudaMemcpyKind kind, AsyncStream async) {
  return call(name, [&](Runtime& runtime) {
    require_direction(kind != cudaMemcpyHostToHost && kind != cudaMemcpyDeviceToHost,
                      "is told to copy to the host, but a symbol is on the device",
                      "Use cudaMemcpyHostToDevice, or cudaMemcpyFromSymbol to read the symbol.");
    copy(runtime, {in_symbol(runtime, symbol, 0, offset), flat(from), {size}, direction_of(kind)}, async);
  });
}

cudaError_t from_symbol(const char* name, void* to, const void* symbol, std::size_t size, std::size_t offset,
                        cudaMemcpyKind kind, AsyncStream async) {
  return call(name, [&](Runtime& runtime) {
    require_direction(kind != cudaMemcpyHostToHost && kind != cudaMemcpyHostToDevice,
                      "is told to copy from the host, but a symbol is on the device",
                      "Use cudaMemcpyDeviceToHost, or cudaMemcpyToSymbol to write the symbol.");
    copy(runtime, {flat(to), in_symbol(runtime, symbol, 1, offset), {size}, direction_of(kind)}, async);
  });
}

cudaError_t copy_3d(const char* name, const cudaMemcpy3DParms* what, AsyncStream async) {
  return call(name, [&](Runtime& runtime) { copy(runtime, copy_of(runtime, in(what)), async); });
}

cudaError_t copy_3d_to_peer(const char* name, const cudaMemcpy3DPeerParms* given, AsyncStream async) {
  return call(name, [&](Runtime& runtime) {
    const auto& [from_array, from_at, from, from_device, to_array, to_at, to, to_device, extent] = in(given);
    const cudaMemcpy3DParms what{from_array, from_at, from, to_array, to_at, to, extent, cudaMemcpyDeviceToDevice};
    copy_between_devices(runtime, copy_of(runtime, what), to_device, from_device, async);
  });
}

cudaError_t copy_to_peer(const char* name, void* to, int to_device, const void* from, int from_device, std::size_t size,
                         AsyncStream async) {
  return call(name, [&](Runtime& runtime) {
    copy_between_devices(runtime, {flat(to), flat(from), {size}, Direction{true, true}}, to_device, from_device, async);
  });
}

cudaError_t set_bytes(const char* name, const Endpoint& to, Extent extent, int value, AsyncStream async) {
  return call(name, [&](Runtime& runtime) { fill(runtime, to, extent, value, async); });
}

}  // namespace

Copy copy_of(Runtime& runtime, const cudaMemcpy3DParms& what) {
  std::uint64_t unit = 1;  // Where an array takes part, the width counts its texels.
  const auto side = [&](cudaArray_t handle, const cudaPitchedPtr& memory, cudaPos at) {
    if ((handle == nullptr) == (memory.ptr == nullptr)) {
      throw Failure{.message = "needs exactly one of an array and a pointer for each side",
                    .advice = "Clear the parameters with `= {}`, and then set one of the two.",
                    .kind = FindingKind::InvalidCopy};
    }
    if (handle == nullptr) return pitched(memory, at);
    const auto& array = runtime.arrays.at(handle, FindingKind::InvalidCopy);
    unit = array->format.size();
    return Endpoint::in_array(array, at.x * unit, at.y, at.z);
  };
  const Endpoint to = side(what.dstArray, what.dstPtr, what.dstPos);
  const Endpoint from = side(what.srcArray, what.srcPtr, what.srcPos);
  return {to, from, {what.extent.width * unit, what.extent.height, what.extent.depth}, direction_of(what.kind)};
}

extern "C" {

void __warpglassNoteArray(const void* array, size_t size) {
  this_thread().notes.objects.push_back({address_of(array), size});
}

void __warpglassNoteVariable(const void* variable, size_t size, int is_pointer) {
  using enum TypeNotes::Object::Form;
  this_thread().notes.objects.push_back({address_of(variable), size, is_pointer != 0 ? Pointer : Variable});
}

void __warpglassNoteFill(double value, int is_float, size_t element_size) {
  this_thread().notes.fill = {value, is_float != 0, element_size};
}

cudaError_t cudaMemcpy(void* to, const void* from, size_t size, cudaMemcpyKind kind) {
  return copy_flat(__func__, to, from, size, kind, {});
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t size, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_flat(__func__, to, from, size, kind, stream);
}

cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device, size_t size) {
  return copy_to_peer(__func__, to, to_device, from, from_device, size, {});
}

cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device, size_t size,
                                cudaStream_t stream) {
  return copy_to_peer(__func__, to, to_device, from, from_device, size, stream);
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t size, size_t offset, cudaMemcpyKind kind) {
  return to_symbol(__func__, symbol, from, size, offset, kind, {});
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t size, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
  return to_symbol(__func__, symbol, from, size, offset, kind, stream);
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t size, size_t offset, cudaMemcpyKind kind) {
  return from_symbol(__func__, to, symbol, size, offset, kind, {});
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t size, size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
  return from_symbol(__func__, to, symbol, size, offset, kind, stream);
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                         cudaMemcpyKind kind) {
  return call(__func__, [&](Runtime& runtime) {
    copy(runtime, {rows(to, to_pitch), rows(from, from_pitch), {width, height}, direction_of(kind)}, {});
  });
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                              size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return call(__func__, [&](Runtime& runtime) {
    copy(runtime, {rows(to, to_pitch), rows(from, from_pitch), {width, height}, direction_of(kind)}, stream);
  });
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* what) { return copy_3d(__func__, what, {}); }
cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* what, cudaStream_t stream) {
  return copy_3d(__func__, what, stream);
}

cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms* what) { return copy_3d_to_peer(__func__, what, {}); }
cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms* what, cudaStream_t stream) {
  return copy_3d_to_peer(__func__, what, stream);
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t size, cudaMemcpyKind kind) {
  return call(__func__, [&](Runtime& runtime) {
    copy(runtime, {in_array(runtime, to, x, y), flat(from), {size}, direction_of(kind)}, {});
  });
}

cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x, size_t y, size_t size,
                                cudaMemcpyKind kind) {
  return call(__func__, [&](Runtime& runtime) {
    copy(runtime, {flat(to), in_array(runtime, from, x, y), {size}, direction_of(kind)}, {});
  });
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t width,
                                size_t height, cudaMemcpyKind kind) {
  return call(__func__, [&](Runtime& runtime) {
    copy(runtime, {in_array(runtime, to, x, y), rows(from, pitch), {width, height}, direction_of(kind)}, {});
  });
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t width,
                                     size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return call(__func__, [&](Runtime& runtime) {
    copy(runtime, {in_array(runtime, to, x, y), rows(from, pitch), {width, height}, direction_of(kind)}, stream);
  });
}

cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
                                  size_t height, cudaMemcpyKind kind) {
  return call(__func__, [&](Runtime& runtime) {
    copy(runtime, {rows(to, pitch), in_array(runtime, from, x, y), {width, height}, direction_of(kind)}, {});
  });
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
                                       size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return call(__func__, [&](Runtime& runtime) {
    copy(runtime, {rows(to, pitch), in_array(runtime, from, x, y), {width, height}, direction_of(kind)}, stream);
  });
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from, size_t from_x,
                                     size_t from_y, size_t width, size_t height, cudaMemcpyKind kind) {
  return call(__func__, [&](Runtime& runtime) {
    copy(runtime,
         {in_array(runtime, to, to_x, to_y),
          in_array(runtime, from, from_x, from_y),
          {width, height},
          direction_of(kind)},
         {});
  });
}

cudaError_t cudaMemset(void* to, int value, size_t size) { return set_bytes(__func__, flat(to), {size}, value, {}); }

cudaError_t cudaMemsetAsync(void* to, int value, size_t size, cudaStream_t stream) {
  return set_bytes(__func__, flat(to), {size}, value, stream);
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  return set_bytes(__func__, rows(to, pitch), {width, height}, value, {});
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream) {
  return set_bytes(__func__, rows(to, pitch), {width, height}, value, stream);
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
  return set_bytes(__func__, pitched(to), {extent.width, extent.height, extent.depth}, value, {});
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent, cudaStream_t stream) {
  return set_bytes(__func__, pitched(to), {extent.width, extent.height, extent.depth}, value, stream);
}

}  // extern "C"

}  // namespace wg::runtime::cudart
