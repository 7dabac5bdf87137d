import torch
import triton
import triton.language as tl


@triton.jit
def transpose(source, target, rows, columns, source_stride, target_stride, BLOCK: tl.constexpr):
    row = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)[:, None]
    column = tl.program_id(1) * BLOCK + tl.arange(0, BLOCK)[None, :]
    inside = (row < rows) & (column < columns)
    tile = tl.load(source + row * source_stride + column, mask=inside)
    tl.store(target + column * target_stride + row, tile, mask=inside)


a = torch.arange(40 * 64, dtype=torch.float32).reshape(40, 64).cuda()[:, 3:53]
b = torch.empty(50, 40, device=a.device)
transpose[(2, 2)](a, b, 40, 50, a.stride(0), b.stride(0), BLOCK=32)
torch.cuda.synchronize()
print(torch.equal(b, a.T))
