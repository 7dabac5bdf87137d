#include "engine/trace/tensor_map.hpp"

#include <cstring>

#include "engine/base/error.hpp"
#include "runtime/driver/calls.hpp"
#include "runtime/host/memory.hpp"

namespace wg::runtime::driver {

extern "C" {

CUresult cuTensorMapEncodeTiled(CUtensorMap* result, CUtensorMapDataType type, cuuint32_t rank, void* address,
                                const cuuint64_t* sizes, const cuuint64_t* strides, const cuuint32_t* box,
                                const cuuint32_t* steps, CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill) {
  const auto body = [&](Runtime& runtime) {
    if (type > CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ || interleave != CU_TENSOR_MAP_INTERLEAVE_NONE ||
        swizzle > CU_TENSOR_MAP_SWIZZLE_128B)
      fail("tensor maps with interleaving, or with Blackwell's types and swizzles, are not supported");
    require(rank >= 1 && rank <= 5, "is given a rank that is not from 1 to 5");
    require(sizes != nullptr && box != nullptr && steps != nullptr && (strides != nullptr || rank == 1),
            "is given a null pointer for an array that it needs");
    TensorMap map{.address = address_of(address),
                  .element = static_cast<TensorMap::Element>(type),
                  .swizzle = 16U << swizzle,
                  .promotion = promotion,
                  .fills_with_nan = fill != CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE};
    for (cuuint32_t axis = 0; axis < rank; ++axis)
      map.axes.push_back({sizes[axis], axis == 0 ? 0 : strides[axis - 1], box[axis], steps[axis]});
    if (const auto why = map.broken_rule()) throw Failure{"is refused: " + *why};
    Bytes bytes = runtime.executor().encode_tensor_map(map);
    if (bytes.empty()) bytes = map.encode();
    std::memcpy(&out(result), bytes.data(), TensorMap::kBytes);
  };
  return call(__func__, body, Needs::Nothing);
}

}  // extern "C"

}  // namespace wg::runtime::driver
