#include "runtime/libraries/cudnn/job.hpp"

#include <cmath>
#include <cstring>
#include <utility>

namespace wg::runtime::cudnn {

using library::Operand;

void Array::store(const Arrays& arrays, Values values) const {
  for (double& value : values) value *= alpha;
  if (beta != 0) {
    const Values old = load(arrays);
    for (std::size_t nth = 0; nth < values.size(); ++nth) values[nth] += beta * old[nth];
  }
  tensor.store(values, arrays.at(operand));
}

Job::Job(Call& in_progress, const char* name, cudnnHandle_t handle) : call(in_progress), name_(name) {
  task_.stream = object_of(call, handle).stream;
}

Array Job::add(const std::string& name, const Tensor& tensor, const void* data, Operand::Use use) {
  if (data == nullptr) refuse("is given a null pointer for " + name, "Allocate it with cudaMalloc first.");
  Operand operand{.name = name,
                  .pointer = data,
                  .element_size = tensor.element_size(),
                  .use = use,
                  .shape = fmt::format("a {} tensor of {}", text_of(tensor.sizes), name_of(tensor.type))};
  for (std::size_t nth = 0; nth < tensor.sizes.size(); ++nth)
    operand.axes.push_back(
        {static_cast<std::uint64_t>(tensor.sizes[nth]), static_cast<std::uint64_t>(tensor.strides[nth])});
  if (task_.operands.empty()) describe(text_of(tensor.sizes), static_cast<double>(tensor.count()));
  if (tensor.type == CUDNN_DATA_DOUBLE) task_.unit = library::Task::Unit::Double;
  task_.operands.push_back(std::move(operand));
  return {name, tensor, task_.operands.size() - 1};
}

Array Job::add_result(const std::string& name, const Tensor& tensor, void* data, double alpha, double beta) {
  Array array = add(name, tensor, data, beta == 0 ? Operand::Use::Writes : Operand::Use::Updates);
  array.alpha = alpha;
  array.beta = beta;
  return array;
}

Array Job::add_blended(const std::string& name, const Tensor& tensor, void* data, const void* alpha, const void* beta) {
  const double of_new = factor("alpha", alpha, tensor);
  const double of_old = factor("beta", beta, tensor);
  // What a float makes of the first bytes of a double or an int that is 1.
  if (std::abs(of_new) < 0x1p-126 && (of_new != 0 || of_old == 0)) {
    doubts_.emplace(fmt::format("reads alpha as {:g}, so it puts nothing of what it computes in {}", of_new, name),
                    fmt::format("For a tensor of {}, alpha and beta must be of type {}.", name_of(tensor.type),
                                tensor.type == CUDNN_DATA_DOUBLE ? "double" : "float"));
  }
  return add_result(name, tensor, data, of_new, of_old);
}

Array Job::writes_with(const std::string& name, cudnnTensorDescriptor_t desc, void* data, double alpha, double beta) {
  return add_result(name, described(call, desc, "descriptor for " + name), data, alpha, beta);
}

void Job::uses_workspace(void* data, std::size_t bytes) {
  task_.operands.push_back(
      {.name = "its workspace", .pointer = data, .element_size = 1, .use = Operand::Use::Scratch, .axes = {{bytes}}});
}

double Job::factor(const std::string& name, const void* pointer, const Tensor& tensor) {
  if (pointer == nullptr) refuse("is given a null pointer for " + name, "Pass the address of a variable, with `&`.");
  call.require_host_pointer(pointer, name, CUDNN_STATUS_BAD_PARAM);
  const Tensor one = Tensor::packed(tensor.type == CUDNN_DATA_DOUBLE ? tensor.type : CUDNN_DATA_FLOAT, {1});
  keep(pointer, one.bytes());
  return one.load(pointer)[0];
}

void Job::keep(const void* pointer, std::size_t size) {
  const auto copy = std::make_shared<double>();
  std::memcpy(copy.get(), pointer, size);
  kept_[pointer] = copy;
}

void Job::describe(std::string detail, double multiply_adds) {
  task_.detail = std::move(detail);
  task_.multiply_adds = multiply_adds;
}

cudnnStatus_t run(const char* name, cudnnHandle_t handle, const std::function<void(Job&)>& body) {
  return call(name, [&](Call& call) {
    Job job(call, name, handle);
    body(job);
  });
}

void require_same_type(const Array& first, const Array& second, cudnnStatus_t status) {
  if (first.tensor.type == second.tensor.type) return;
  refuse(fmt::format("is given different data types: {} for {}, and {} for {}", name_of(first.tensor.type), first.name,
                     name_of(second.tensor.type), second.name),
         "", status);
}

void require_same_sizes(const Array& first, const Array& second, cudnnStatus_t status) {
  if (first.tensor.sizes == second.tensor.sizes) return;
  refuse(fmt::format("needs the same sizes for {} and {}, but they are {} and {}", first.name, second.name,
                     text_of(first.tensor.sizes), text_of(second.tensor.sizes)),
         "", status);
}

void require_alike(std::initializer_list<Array> arrays, cudnnStatus_t status) {
  for (const Array& array : arrays) {
    require_same_type(*arrays.begin(), array);
    require_same_sizes(*arrays.begin(), array, status);
  }
}

void require_stretchable(const Array& part, const Array& whole) {
  const Sizes& sizes = part.tensor.sizes;
  bool fits = sizes.size() == whole.tensor.sizes.size();
  for (std::size_t nth = 0; fits && nth < sizes.size(); ++nth)
    fits = sizes[nth] == 1 || sizes[nth] == whole.tensor.sizes[nth];
  if (fits) return;
  refuse(fmt::format("cannot repeat {}, which is {}, to fill {}, which is {}", part.name, text_of(sizes), whole.name,
                     text_of(whole.tensor.sizes)),
         fmt::format("Each size of {} must be 1 or that of {}. A bias for each channel is {}.", part.name, whole.name,
                     text_of(per_channel(whole.tensor))));
}

Sizes per_channel(const Tensor& whole) {
  Sizes sizes(whole.sizes.size(), 1);
  if (sizes.size() > 1) sizes[1] = whole.sizes[1];
  return sizes;
}

void require_sizes(const Array& array, const Sizes& sizes, const std::string& advice) {
  if (array.tensor.sizes == sizes) return;
  refuse(fmt::format("is given {} as {}, but it must be {}", array.name, text_of(array.tensor.sizes), text_of(sizes)),
         advice);
}

}  // namespace wg::runtime::cudnn
