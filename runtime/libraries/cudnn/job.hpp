#pragma once

#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <string>
#include <type_traits>

#include "runtime/libraries/cudnn/nvidia.hpp"

namespace wg::runtime::cudnn {

using library::Arrays;

/// A tensor that a call is given.
struct Array {
  std::string name;
  Tensor tensor;
  std::size_t operand = 0;
  /// A result is alpha times what the call computes, plus beta times the old value.
  double alpha = 1;
  double beta = 0;

  Values load(const Arrays& arrays) const { return tensor.load(arrays.at(operand)); }
  Values load_stretched(const Arrays& arrays, const Array& like) const {
    return tensor.stretched_to(like.tensor.sizes).load(arrays.at(operand));
  }
  void store(const Arrays& arrays, Values values) const;
};

/// A call that computes, while its arguments are read.
class Job {
 public:
  using Compute = std::function<void(const Arrays&)>;

  Job(Call& in_progress, const char* name, cudnnHandle_t handle);

  template <class Descriptor>
  Array reads(const std::string& name, Descriptor desc, const void* data) {
    return add(name, described(call, desc, "descriptor for " + name), data, library::Operand::Use::Reads);
  }
  template <class Descriptor>
  Array writes(const std::string& name, Descriptor desc, void* data, const void* alpha, const void* beta) {
    return add_blended(name, described(call, desc, "descriptor for " + name), data, alpha, beta);
  }
  /// With factors that the caller knows.
  Array writes_with(const std::string& name, cudnnTensorDescriptor_t desc, void* data, double alpha = 1,
                    double beta = 0);
  void uses_workspace(void* data, std::size_t bytes);
  /// A factor such as alpha. It is a double for a tensor of doubles, and otherwise a float.
  double factor(const std::string& name, const void* pointer, const Tensor& tensor);
  /// Keeps the host's value for NVIDIA's library, which reads it later.
  void keep(const void* pointer, std::size_t size);
  void describe(std::string detail, double multiply_adds);

  /// After `compute` come the function that is called and all of its arguments, for NVIDIA's library.
  template <class Function, class... Arguments>
  void submit(Compute compute, Function* function, Arguments... arguments) {
    for (const auto& [message, advice] : doubts_) call.hint(message, advice);
    task_.compute = std::move(compute);
    if (call.has_nvidia()) task_.by_nvidia = nvidia_call(call, name_, function, lasting(arguments)...);
    call.submit(std::move(task_));
  }

  Call& call;

 private:
  Array add(const std::string& name, const Tensor& tensor, const void* data, library::Operand::Use use);
  Array add_blended(const std::string& name, const Tensor& tensor, void* data, const void* alpha, const void* beta);
  Array add_result(const std::string& name, const Tensor& tensor, void* data, double alpha, double beta);

  template <class Argument>
  auto lasting(Argument argument) const {
    if constexpr (std::is_same_v<Argument, const void*>) {
      return kept_.contains(argument) ? kept_.at(argument) : std::shared_ptr<const void>(argument, [](const void*) {});
    } else {
      return argument;
    }
  }

  const char* name_;
  library::Task task_;
  std::map<const void*, std::shared_ptr<const void>> kept_;
  std::map<std::string, std::string> doubts_;  ///< Hints and their advice, for a call that is not refused.
};

cudnnStatus_t run(const char* name, cudnnHandle_t handle, const std::function<void(Job&)>& body);

void require_same_type(const Array& first, const Array& second, cudnnStatus_t status = CUDNN_STATUS_BAD_PARAM);
void require_same_sizes(const Array& first, const Array& second, cudnnStatus_t status = CUDNN_STATUS_BAD_PARAM);
/// The same type and sizes.
void require_alike(std::initializer_list<Array> arrays, cudnnStatus_t status = CUDNN_STATUS_BAD_PARAM);
/// Each of its sizes must be 1, or that of `whole`.
void require_stretchable(const Array& part, const Array& whole);
/// One value for each channel of `whole`.
Sizes per_channel(const Tensor& whole);
void require_sizes(const Array& array, const Sizes& sizes, const std::string& advice = "");

}  // namespace wg::runtime::cudnn
