import torch
import triton
import triton.language as tl


@triton.jit
def total(x, result, n, BLOCK: tl.constexpr):
    offsets = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    part = tl.sum(tl.load(x + offsets, mask=offsets < n, other=0))
    tl.store(result, tl.load(result) + part)


x = torch.arange(1000, dtype=torch.int32, device="cuda")
result = torch.zeros(1, dtype=torch.int32, device="cuda")
total[(triton.cdiv(1000, 256),)](x, result, 1000, BLOCK=256)
print(result.item())
