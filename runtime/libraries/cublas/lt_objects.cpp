#include "runtime/libraries/cublas/lt_objects.hpp"

#include "engine/base/error.hpp"

namespace wg::runtime::cublas {
namespace {

using Attribute = LtObject::Attribute;

constexpr Attribute word(std::int64_t value) { return {static_cast<std::uint64_t>(value), 4}; }
constexpr Attribute long_word(std::uint64_t value) { return {value, 8}; }

template <class Handle>
cublasStatus_t create(const char* name, Handles<LtObject> State::* kind, Handle* result,
                      std::map<int, Attribute> attributes) {
  return call(name, [&](Call& call) {
    out(call, result) =
        static_cast<Handle>((call.state<State>().*kind).add(std::make_shared<LtObject>(std::move(attributes))));
  });
}

Attribute& attribute_of(LtObject& object, int number, std::size_t size, const char* name) {
  const auto found = object.attributes.find(number);
  if (found == object.attributes.end()) fail("{} is given attribute {}, which Warpglass doesn't have", name, number);
  if (size == found->second.size || size == 0) return found->second;
  throw Refusal{CUBLAS_STATUS_INVALID_VALUE,
                fmt::format("is given a value of {} bytes for an attribute that has {}", size, found->second.size)};
}

void set_attribute(Call& call, LtObject& object, int number, const void* value, std::size_t size, const char* name) {
  call.require_host_pointer(value, "the value", CUBLAS_STATUS_INVALID_VALUE);
  std::memcpy(&attribute_of(object, number, size, name).value, value, size);
}

/// With a size of 0 it tells only the size.
void get_attribute(Call& call, LtObject& object, int number, void* value, std::size_t size, std::size_t* written,
                   const char* name) {
  const Attribute& attribute = attribute_of(object, number, size, name);
  if (written != nullptr) out(call, written) = attribute.size;
  if (size == 0) return;
  call.require_host_pointer(value, "the value", CUBLAS_STATUS_INVALID_VALUE);
  std::memcpy(value, &attribute.value, size);
}

}  // namespace

extern "C" {

cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) {
  return cublasCreate(reinterpret_cast<cublasHandle_t*>(handle));
}

cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) {
  return cublasDestroy(reinterpret_cast<cublasHandle_t>(handle));
}

size_t cublasLtGetVersion() { return CUBLAS_VERSION; }

const char* cublasLtGetStatusName(cublasStatus_t status) { return cublasGetStatusName(status); }

const char* cublasLtGetStatusString(cublasStatus_t status) { return cublasGetStatusString(status); }

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t* description, cublasComputeType_t compute,
                                        cudaDataType scalars) {
  return create(__func__, &State::MatmulDesc, description,
                {{CUBLASLT_MATMUL_DESC_COMPUTE_TYPE, word(compute)},
                 {CUBLASLT_MATMUL_DESC_SCALE_TYPE, word(scalars)},
                 {CUBLASLT_MATMUL_DESC_POINTER_MODE, word(CUBLASLT_POINTER_MODE_HOST)},
                 {CUBLASLT_MATMUL_DESC_TRANSA, word(CUBLAS_OP_N)},
                 {CUBLASLT_MATMUL_DESC_TRANSB, word(CUBLAS_OP_N)},
                 {CUBLASLT_MATMUL_DESC_EPILOGUE, word(CUBLASLT_EPILOGUE_DEFAULT)},
                 {CUBLASLT_MATMUL_DESC_BIAS_POINTER, long_word(0)},
                 {CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, word(-1)},
                 {CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, long_word(0)},
                 {CUBLASLT_MATMUL_DESC_B_SCALE_POINTER, long_word(0)},
                 {CUBLASLT_MATMUL_DESC_SM_COUNT_TARGET, word(0)},
                 {CUBLASLT_MATMUL_DESC_FAST_ACCUM, {0, 1}}});
}

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t* layout, cudaDataType type, uint64_t rows,
                                          uint64_t columns, int64_t ld) {
  return create(__func__, &State::MatrixLayout, layout,
                {{CUBLASLT_MATRIX_LAYOUT_TYPE, word(type)},
                 {CUBLASLT_MATRIX_LAYOUT_ORDER, word(CUBLASLT_ORDER_COL)},
                 {CUBLASLT_MATRIX_LAYOUT_ROWS, long_word(rows)},
                 {CUBLASLT_MATRIX_LAYOUT_COLS, long_word(columns)},
                 {CUBLASLT_MATRIX_LAYOUT_LD, long_word(ld)},
                 {CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, word(1)},
                 {CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, long_word(0)}});
}

cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t* preference) {
  std::map<int, Attribute> attributes{{CUBLASLT_MATMUL_PREF_SEARCH_MODE, word(0)},
                                      {CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, long_word(0)},
                                      {CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, word(7)},
                                      {CUBLASLT_MATMUL_PREF_MAX_WAVES_COUNT, word(0)}};
  for (int alignment = CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES;
       alignment <= CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES; ++alignment)
    attributes[alignment] = word(256);
  return create(__func__, &State::MatmulPreference, preference, std::move(attributes));
}

#define WG_LT_OBJECT(NAME, ATTRIBUTE)                                                                            \
  cublasStatus_t cublasLt##NAME##Destroy(cublasLt##NAME##_t object) {                                            \
    return call(__func__, [&](Call& call) {                                                                      \
      if (object != nullptr) call.state<State>().NAME.remove(object, call.site());                               \
    });                                                                                                          \
  }                                                                                                              \
  cublasStatus_t cublasLt##NAME##SetAttribute(cublasLt##NAME##_t object, ATTRIBUTE attribute, const void* value, \
                                              size_t size) {                                                     \
    return call(__func__, [&, name = __func__](Call& call) {                                                     \
      set_attribute(call, *call.state<State>().NAME.at(object), attribute, value, size, name);                   \
    });                                                                                                          \
  }                                                                                                              \
  cublasStatus_t cublasLt##NAME##GetAttribute(cublasLt##NAME##_t object, ATTRIBUTE attribute, void* value,       \
                                              size_t size, size_t* written) {                                    \
    return call(__func__, [&, name = __func__](Call& call) {                                                     \
      get_attribute(call, *call.state<State>().NAME.at(object), attribute, value, size, written, name);          \
    });                                                                                                          \
  }
WARPGLASS_LT_OBJECTS(WG_LT_OBJECT)

}  // extern "C"

}  // namespace wg::runtime::cublas
