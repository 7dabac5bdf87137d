"""Holds an extension's results against PyTorch's own."""

from pathlib import Path

import torch
from torch.nn.functional import leaky_relu
from torch.utils.cpp_extension import load

source = Path(__file__).parents[3] / "tests/compile/extensions/activations.cu"
module = load("activations", [str(source)], extra_cuda_cflags=["-G", "-U__CUDA_NO_HALF_OPERATORS__"])

for dtype in (torch.float64, torch.float16, torch.bfloat16):
    x = torch.randn(10, 7, device="cuda").to(dtype).t()
    assert torch.equal(module.leaky_relu(x), leaky_relu(x, 0.5))
    assert torch.equal(module.leaky_relu(slope=0.25, input=x), leaky_relu(x, 0.25))
    assert torch.equal(torch.ops.activations.leaky_relu(x, 0.25), leaky_relu(x, 0.25))

rows = torch.tensor([[1.0, 2], [5, 6], [3, 4]], device="cuda")
sums, order = module.sums_and_order(rows, torch.tensor([10.0, 0, 0], device="cuda"))
assert sums.is_cuda and sums.tolist() == [[26], [22], [14]]
assert order.dtype == torch.int32 and order.tolist() == [0, 1]
assert module.sums_and_order(rows, None)[1].tolist() == [1, 2]
assert module.largest(rows) == 6
print("right")
