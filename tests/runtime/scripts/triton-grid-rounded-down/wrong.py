import torch
import triton
import triton.language as tl


@triton.jit
def square(x, out, n, BLOCK: tl.constexpr):
    offsets = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    value = tl.load(x + offsets, mask=offsets < n)
    tl.store(out + offsets, value * value, mask=offsets < n)


n = 1000
x = torch.arange(n, device=triton.runtime.driver.active.get_active_torch_device())
out = torch.empty(1024, dtype=x.dtype, device=x.device)
square[(n // 256,)](x, out, n, BLOCK=256)
print(out.cpu()[:n].sum().item())
