#pragma once

#include <fmt/format.h>

#include <functional>
#include <initializer_list>
#include <string>

#include "runtime/core/handles.hpp"
#include "runtime/core/libraries/library_call.hpp"
#include "runtime/libraries/cudnn/tensor.hpp"
#include "runtime/libraries/cudnn/window.hpp"

// What cuDNN's handles stand for, and what all of its calls share.

namespace wg::runtime::cudnn {

using library::Call;
using library::Refusal;

struct Context {
  cudaStream_t stream = nullptr;

  static bool is_set() { return true; }
};

struct Convolution {
  Window window;  ///< With no sizes, which are the filter's.
  cudnnConvolutionMode_t mode = CUDNN_CROSS_CORRELATION;
  cudnnDataType_t type = CUDNN_DATA_FLOAT;
  cudnnMathType_t math = CUDNN_DEFAULT_MATH;
  int groups = 1;

  bool is_set() const { return !window.pads.empty(); }
};

struct Pooling {
  Window window;
  cudnnPoolingMode_t mode = CUDNN_POOLING_MAX;
  cudnnNanPropagation_t nans = CUDNN_NOT_PROPAGATE_NAN;

  bool is_set() const { return !window.sizes.empty(); }
};

struct Activation {
  cudnnActivationMode_t mode = CUDNN_ACTIVATION_SIGMOID;
  cudnnNanPropagation_t nans = CUDNN_NOT_PROPAGATE_NAN;
  double coefficient = 0;
  double swish_beta = 1;

  static bool is_set() { return true; }
};

struct Operation {
  cudnnOpTensorOp_t op = CUDNN_OP_TENSOR_ADD;
  cudnnDataType_t type = CUDNN_DATA_FLOAT;
  cudnnNanPropagation_t nans = CUDNN_NOT_PROPAGATE_NAN;

  static bool is_set() { return true; }
};

/// Local response normalisation, with cuDNN's defaults.
struct Lrn {
  unsigned width = 5;
  double alpha = 1e-4;
  double beta = 0.75;
  double k = 2;

  static bool is_set() { return true; }
};

/// The name in cuDNN's functions, and our type.
#define WG_CUDNN_DESCRIPTORS(X) \
  X(Tensor, Tensor)             \
  X(Filter, Filter)             \
  X(Convolution, Convolution) X(Pooling, Pooling) X(Activation, Activation) X(OpTensor, Operation) X(LRN, Lrn)

struct State {
  Handles<Context> contexts{"a cuDNN handle", "cudnnCreate"};
  Handles<Context>& table(cudnnHandle_t /*handle*/) { return contexts; }

#define WG_TABLE(Name, Type)                                                    \
  Handles<Type> Name##_table{"a descriptor", "cudnnCreate" #Name "Descriptor"}; \
  Handles<Type>& table(cudnn##Name##Descriptor_t /*handle*/) { return Name##_table; }
  WG_CUDNN_DESCRIPTORS(WG_TABLE)
#undef WG_TABLE

  cudnnHandle_t nvidias = nullptr;  ///< One of NVIDIA's serves all of ours, since work runs one piece at a time.
};

cudnnStatus_t call(const char* name, const std::function<void(Call&)>& body);

[[noreturn]] void refuse(std::string message, std::string advice = "", cudnnStatus_t status = CUDNN_STATUS_BAD_PARAM);

/// For a call that sets it.
template <class Handle>
auto& object_of(Call& call, Handle handle) {
  return *call.state<State>().table(handle).at(handle);
}

/// For a call that uses it.
template <class Handle>
auto described(Call& call, Handle handle, const std::string& name = "descriptor") {
  const auto& object = object_of(call, handle);
  if (!object.is_set())
    refuse(fmt::format("is given a {} that was created but never set", name), "Call its cudnnSet function first.");
  return object;
}

/// Where a call puts a result in the host's memory.
template <class T>
T& out(Call& call, T* pointer) {
  return call.result(pointer, CUDNN_STATUS_BAD_PARAM);
}

/// Gives the first `room` sizes, to an array or to a variable for each.
void give(Call& call, const Sizes& sizes, int room, int* array);
void give(Call& call, const Sizes& sizes, std::initializer_list<int*> variables);

/// `highest` is the last value of its enumeration, which starts at 0.
void require_choice(int value, int highest, const char* name);

}  // namespace wg::runtime::cudnn
