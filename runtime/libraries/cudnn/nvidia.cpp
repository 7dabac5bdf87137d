#include "runtime/libraries/cudnn/nvidia.hpp"

#include <string>

namespace wg::runtime::cudnn {
namespace {

#define WG_NVIDIA(function, ...) require_success(call.nvidia<decltype(function)>(#function)(__VA_ARGS__))

template <class Object>
std::shared_ptr<Object> create_twin(Call& call, const std::string& kind) {
  Object* twin = nullptr;
  require_success(call.nvidia<cudnnStatus_t(Object**)>(("cudnnCreate" + kind + "Descriptor").c_str())(&twin));
  return {twin, call.nvidia<cudnnStatus_t(Object*)>(("cudnnDestroy" + kind + "Descriptor").c_str())};
}

int rank_of(const Sizes& sizes) { return static_cast<int>(sizes.size()); }

}  // namespace

void require_success(int status) {
  if (status != 0) refuse("is refused by NVIDIA's library", "", static_cast<cudnnStatus_t>(status));
}

cudnnHandle_t twin_of(Call& call, cudnnHandle_t /*handle*/) {
  cudnnHandle_t& twin = call.state<State>().nvidias;
  if (twin == nullptr) WG_NVIDIA(cudnnCreate, &twin);
  return twin;
}

std::shared_ptr<cudnnTensorStruct> twin_of(Call& call, cudnnTensorDescriptor_t desc) {
  if (desc == nullptr) return nullptr;
  const auto& [type, sizes, strides] = object_of(call, desc);
  auto twin = create_twin<cudnnTensorStruct>(call, "Tensor");
  WG_NVIDIA(cudnnSetTensorNdDescriptor, twin.get(), type, rank_of(sizes), sizes.data(), strides.data());
  return twin;
}

std::shared_ptr<cudnnFilterStruct> twin_of(Call& call, cudnnFilterDescriptor_t desc) {
  const Filter& filter = object_of(call, desc);
  auto twin = create_twin<cudnnFilterStruct>(call, "Filter");
  WG_NVIDIA(cudnnSetFilterNdDescriptor, twin.get(), filter.type, filter.format, rank_of(filter.sizes),
            filter.sizes.data());
  return twin;
}

std::shared_ptr<cudnnConvolutionStruct> twin_of(Call& call, cudnnConvolutionDescriptor_t desc) {
  const auto& [window, mode, type, math, groups] = object_of(call, desc);
  auto twin = create_twin<cudnnConvolutionStruct>(call, "Convolution");
  WG_NVIDIA(cudnnSetConvolutionNdDescriptor, twin.get(), rank_of(window.pads), window.pads.data(),
            window.strides.data(), window.dilations.data(), mode, type);
  WG_NVIDIA(cudnnSetConvolutionMathType, twin.get(), math);
  WG_NVIDIA(cudnnSetConvolutionGroupCount, twin.get(), groups);
  return twin;
}

std::shared_ptr<cudnnPoolingStruct> twin_of(Call& call, cudnnPoolingDescriptor_t desc) {
  const auto& [window, mode, nans] = object_of(call, desc);
  auto twin = create_twin<cudnnPoolingStruct>(call, "Pooling");
  WG_NVIDIA(cudnnSetPoolingNdDescriptor, twin.get(), mode, nans, rank_of(window.sizes), window.sizes.data(),
            window.pads.data(), window.strides.data());
  return twin;
}

std::shared_ptr<cudnnActivationStruct> twin_of(Call& call, cudnnActivationDescriptor_t desc) {
  const auto& [mode, nans, coefficient, swish_beta] = object_of(call, desc);
  auto twin = create_twin<cudnnActivationStruct>(call, "Activation");
  WG_NVIDIA(cudnnSetActivationDescriptor, twin.get(), mode, nans, coefficient);
  WG_NVIDIA(cudnnSetActivationDescriptorSwishBeta, twin.get(), swish_beta);
  return twin;
}

std::shared_ptr<cudnnOpTensorStruct> twin_of(Call& call, cudnnOpTensorDescriptor_t desc) {
  const auto& [op, type, nans] = object_of(call, desc);
  auto twin = create_twin<cudnnOpTensorStruct>(call, "OpTensor");
  WG_NVIDIA(cudnnSetOpTensorDescriptor, twin.get(), op, type, nans);
  return twin;
}

std::shared_ptr<cudnnLRNStruct> twin_of(Call& call, cudnnLRNDescriptor_t desc) {
  const auto& [width, alpha, beta, k] = object_of(call, desc);
  auto twin = create_twin<cudnnLRNStruct>(call, "LRN");
  WG_NVIDIA(cudnnSetLRNDescriptor, twin.get(), width, alpha, beta, k);
  return twin;
}

#undef WG_NVIDIA

}  // namespace wg::runtime::cudnn
