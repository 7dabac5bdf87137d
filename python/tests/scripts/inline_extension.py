"""Its kernel lacks a guard, which matters only in the last call."""

import torch
from torch.utils.cpp_extension import load_inline

source = """
#include <c10/cuda/CUDAException.h>

__global__ void square_kernel(const float* x, float* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] = x[i] * x[i];
}

torch::Tensor square(torch::Tensor x) {
  TORCH_CHECK(x.is_cuda(), "x must be a CUDA tensor");
  auto y = torch::empty_like(x);
  square_kernel<<<(x.numel() + 31) / 32, 32>>>(x.data_ptr<float>(), y.data_ptr<float>());
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  return y + 1;
}
"""
module = load_inline("squares", "torch::Tensor square(torch::Tensor x);", source, functions=["square"])
x = torch.arange(64.0, device="cuda")
print(module.square(x)[:4])
for wrong in (x.cpu(), x.double()):
    try:
        module.square(wrong)
    except RuntimeError as error:
        print(error)
module.square(x[:40].clone())
