// A PyTorch extension that uses much of what such files do.
#include <ATen/AccumulateType.h>
#include <ATen/cuda/Atomic.cuh>
#include <ATen/cuda/CUDAContext.h>
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/extension.h>

#define CHECK_CUDA(x) TORCH_CHECK(x.is_cuda(), #x " must be a CUDA tensor")

template <typename scalar_t>
__global__ void leaky(const scalar_t* x, scalar_t* y, float slope, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = x[i] > 0 ? x[i] : static_cast<scalar_t>(x[i] * slope);
}

template <typename scalar_t>
__global__ void row_sums(const torch::PackedTensorAccessor32<scalar_t, 2, torch::RestrictPtrTraits> rows, scalar_t* sums) {
  at::acc_type<scalar_t, true> sum = 0;
  for (int column = threadIdx.x; column < rows.size(1); column += blockDim.x) sum += rows[blockIdx.x][column];
  gpuAtomicAdd(&sums[blockIdx.x], std::min(sum, std::numeric_limits<decltype(sum)>::max()));
}

torch::Tensor leaky_relu(const torch::Tensor& input, double slope) {
  CHECK_CUDA(input);
  const at::cuda::OptionalCUDAGuard guard(device_of(input));
  const auto x = input.contiguous();
  auto y = torch::empty_like(x);
  const int n = x.numel();
  AT_DISPATCH_FLOATING_TYPES_AND2(at::ScalarType::Half, at::kBFloat16, x.scalar_type(), "leaky_relu", ([&] {
    leaky<scalar_t><<<at::ceil_div(n, 64), 64, 0, at::cuda::getCurrentCUDAStream()>>>(
        x.data_ptr<scalar_t>(), y.data_ptr<scalar_t>(), slope, n);
  }));
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  return y;
}

std::vector<torch::Tensor> sums_and_order(torch::Tensor rows, c10::optional<torch::Tensor> bias) {
  auto sums = torch::zeros({rows.size(0)}, torch::dtype(rows.dtype()).device(torch::kCUDA));
  AT_DISPATCH_FLOATING_TYPES_AND_HALF(rows.type(), "row_sums", [&] {
    row_sums<<<rows.size(0), 32>>>(rows.packed_accessor32<scalar_t, 2, torch::RestrictPtrTraits>(), sums.data_ptr<scalar_t>());
  });
  if (bias.has_value()) sums += *bias;
  using namespace torch::indexing;
  const auto order = std::get<1>(sums.sort(/*stable=*/true, /*dim=*/0, /*descending=*/true));
  return {sums.view({-1, 1}) * 2, order.index({Slice(None, 2)}).to(torch::kInt32)};
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
  m.doc() = "Activations";
  m.def("leaky_relu", &leaky_relu, "Leaky ReLU", py::arg("input"), py::arg("slope") = 0.5);
  m.def("sums_and_order", sums_and_order);
  m.def("largest", [](torch::Tensor x) { return x.max().item<float>(); });
}

TORCH_LIBRARY(activations, m) { m.def("leaky_relu(Tensor input, float slope) -> Tensor"); }
TORCH_LIBRARY_IMPL(activations, CUDA, m) { m.impl("leaky_relu", &leaky_relu); }
