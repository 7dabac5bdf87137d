import torch
import triton
import triton.language as tl


@triton.jit
def count(values, bins, n, BLOCK: tl.constexpr):
    offsets = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    value = tl.load(values + offsets, mask=offsets < n)
    tl.atomic_add(bins + value, 1, mask=offsets < n)


values = torch.arange(300) % 4
bins = torch.empty(4, dtype=torch.int32)
count[(3,)](values, bins, 300, BLOCK=128)
print(bins.tolist())
