import torch
import triton
import triton.language as tl


@triton.jit
def add(x, y, out, n,
        B: tl.constexpr):
    i = tl.program_id(0) * B
    i += tl.arange(0, B)
    mask = i < n
    a = tl.load(x + i, mask)
    b = tl.load(y + i, mask)
    c = a + b
    tl.store(out + i, c, mask)


n = 2000
x = torch.arange(n, dtype=torch.float32, device="cuda")
y = torch.full_like(x, 2)
out = torch.empty_like(x)
add[(triton.cdiv(n, 512),)](x, y, out, n, B=512)
print(out[-1].item())
