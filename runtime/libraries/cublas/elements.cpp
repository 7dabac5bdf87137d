#include "runtime/libraries/cublas/elements.hpp"

#include <cuda_fp8.h>

#include <algorithm>
#include <array>
#include <limits>

#include "runtime/libraries/cublas/context.hpp"

namespace wg::runtime::cublas {
namespace {

template <class T>
constexpr ElementType real_type(cudaDataType type, const char* name) {
  using Wide = std::conditional_t<std::is_integral_v<T> || sizeof(T) == 8, double, float>;
  return {type,
          name,
          sizeof(T),
          sizeof(Wide) == 8 ? CUDA_R_64F : CUDA_R_32F,
          [](const void* elements, std::size_t index) -> double {
            return static_cast<Wide>(static_cast<const T*>(elements)[index]);
          },
          [](void* elements, std::size_t index, double value) {
            if constexpr (std::is_integral_v<T>)
              value = std::clamp<double>(value, std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
            static_cast<T*>(elements)[index] = static_cast<T>(static_cast<Wide>(value));
          }};
}

constexpr std::array kTypes{
    real_type<float>(CUDA_R_32F, "CUDA_R_32F"),
    real_type<double>(CUDA_R_64F, "CUDA_R_64F"),
    real_type<__half>(CUDA_R_16F, "CUDA_R_16F"),
    real_type<__nv_bfloat16>(CUDA_R_16BF, "CUDA_R_16BF"),
    real_type<__nv_fp8_e4m3>(CUDA_R_8F_E4M3, "CUDA_R_8F_E4M3"),
    real_type<__nv_fp8_e5m2>(CUDA_R_8F_E5M2, "CUDA_R_8F_E5M2"),
    real_type<std::int8_t>(CUDA_R_8I, "CUDA_R_8I"),
    real_type<std::int32_t>(CUDA_R_32I, "CUDA_R_32I"),
    ElementType{CUDA_C_32F, "CUDA_C_32F", 8, CUDA_C_32F, nullptr, nullptr},
    ElementType{CUDA_C_64F, "CUDA_C_64F", 16, CUDA_C_64F, nullptr, nullptr},
};

}  // namespace

const ElementType& element_type(cudaDataType type) {
  const auto* found = std::ranges::find(kTypes, type, &ElementType::type);
  if (found != kTypes.end()) return *found;
  throw Refusal{CUBLAS_STATUS_NOT_SUPPORTED,
                fmt::format("is given the data type {}, which no product takes", static_cast<int>(type))};
}

}  // namespace wg::runtime::cublas
