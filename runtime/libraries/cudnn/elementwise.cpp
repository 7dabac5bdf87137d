// Calls that copy, add, multiply and fill tensors.

#include <algorithm>
#include <cmath>

#include "runtime/libraries/cudnn/job.hpp"

namespace wg::runtime::cudnn {
namespace {

double combine(const Operation& operation, double a, double b) {
  const bool gives_nan = operation.nans == CUDNN_PROPAGATE_NAN && std::isunordered(a, b);
  switch (operation.op) {
    case CUDNN_OP_TENSOR_MUL:
      return a * b;
    case CUDNN_OP_TENSOR_MIN:
      return gives_nan ? a + b : std::fmin(a, b);
    case CUDNN_OP_TENSOR_MAX:
      return gives_nan ? a + b : std::fmax(a, b);
    case CUDNN_OP_TENSOR_SQRT:
      return std::sqrt(a);
    case CUDNN_OP_TENSOR_NOT:
      return 1 - a;
    default:
      return a + b;
  }
}

}  // namespace

extern "C" {

cudnnStatus_t cudnnTransformTensor(cudnnHandle_t handle, const void* alpha, cudnnTensorDescriptor_t x_desc,
                                   const void* x, const void* beta, cudnnTensorDescriptor_t y_desc, void* y) {
  return run(__func__, handle, [&](Job& job) {
    const Array input = job.reads("x", x_desc, x);
    const Array output = job.writes("y", y_desc, y, alpha, beta);
    require_same_sizes(input, output);
    job.submit([=](const Arrays& arrays) { output.store(arrays, input.load(arrays)); }, cudnnTransformTensor, handle,
               alpha, x_desc, x, beta, y_desc, y);
  });
}

cudnnStatus_t cudnnAddTensor(cudnnHandle_t handle, const void* alpha, cudnnTensorDescriptor_t a_desc, const void* a,
                             const void* beta, cudnnTensorDescriptor_t c_desc, void* c) {
  return run(__func__, handle, [&](Job& job) {
    const Array sum = job.writes("C", c_desc, c, alpha, beta);
    const Array added = job.reads("A", a_desc, a);
    require_same_type(added, sum);
    require_stretchable(added, sum);
    job.submit([=](const Arrays& arrays) { sum.store(arrays, added.load_stretched(arrays, sum)); }, cudnnAddTensor,
               handle, alpha, a_desc, a, beta, c_desc, c);
  });
}

cudnnStatus_t cudnnSetTensor(cudnnHandle_t handle, cudnnTensorDescriptor_t y_desc, void* y, const void* value) {
  return run(__func__, handle, [&](Job& job) {
    const Array output = job.writes_with("y", y_desc, y);
    job.call.require_host_pointer(value, "the value", CUDNN_STATUS_BAD_PARAM);
    job.keep(value, output.tensor.element_size());
    const double each = Tensor::packed(output.tensor.type, {1}).load(value)[0];
    job.submit([=](const Arrays& arrays) { output.store(arrays, Values(output.tensor.count(), each)); }, cudnnSetTensor,
               handle, y_desc, y, value);
  });
}

cudnnStatus_t cudnnScaleTensor(cudnnHandle_t handle, cudnnTensorDescriptor_t y_desc, void* y, const void* alpha) {
  return run(__func__, handle, [&](Job& job) {
    const Array output = job.writes_with("y", y_desc, y, 0, job.factor("alpha", alpha, described(job.call, y_desc)));
    job.submit([=](const Arrays& arrays) { output.store(arrays, Values(output.tensor.count())); }, cudnnScaleTensor,
               handle, y_desc, y, alpha);
  });
}

cudnnStatus_t cudnnSetOpTensorDescriptor(cudnnOpTensorDescriptor_t desc, cudnnOpTensorOp_t op, cudnnDataType_t type,
                                         cudnnNanPropagation_t nans) {
  return call(__func__, [&](Call& call) {
    require_choice(op, CUDNN_OP_TENSOR_NOT, "operation");
    object_of(call, desc) = {op, type, nans};
  });
}

cudnnStatus_t cudnnOpTensor(cudnnHandle_t handle, cudnnOpTensorDescriptor_t desc, const void* alpha1,
                            cudnnTensorDescriptor_t a_desc, const void* a, const void* alpha2,
                            cudnnTensorDescriptor_t b_desc, const void* b, const void* beta,
                            cudnnTensorDescriptor_t c_desc, void* c) {
  return run(__func__, handle, [&](Job& job) {
    const Operation operation = described(job.call, desc);
    const Array first = job.reads("A", a_desc, a);
    const Array second = operation.op < CUDNN_OP_TENSOR_SQRT ? job.reads("B", b_desc, b) : first;
    const double of_first = job.factor("alpha1", alpha1, first.tensor);
    const double of_second = job.factor("alpha2", alpha2, first.tensor);
    const Array output = job.writes_with("C", c_desc, c, 1, job.factor("beta", beta, first.tensor));
    require_same_sizes(first, output);
    require_stretchable(second, output);
    const auto compute = [=](const Arrays& arrays) {
      Values values = first.load(arrays);
      std::ranges::transform(values, second.load_stretched(arrays, output), values.begin(),
                             [&](double x, double y) { return combine(operation, of_first * x, of_second * y); });
      output.store(arrays, std::move(values));
    };
    job.submit(compute, cudnnOpTensor, handle, desc, alpha1, a_desc, a, alpha2, b_desc, b, beta, c_desc, c);
  });
}

}  // extern "C"

}  // namespace wg::runtime::cudnn
