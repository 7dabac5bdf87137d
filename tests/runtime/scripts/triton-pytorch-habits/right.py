"""What scripts do around their kernels, and code in which Triton makes shared memory, shuffles and idle threads."""

import torch
import triton
import triton.language as tl


@triton.jit
def scale(x, factor, n, stride, BLOCK: tl.constexpr):
    offsets = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    places = x + offsets * stride
    tl.store(places, tl.load(places, mask=offsets < n) * factor, mask=offsets < n)


@triton.autotune([triton.Config({"K": 16}), triton.Config({"K": 32}, num_warps=2)], key=["depth"])
@triton.jit
def product(a, b, c, depth, K: tl.constexpr):
    side, steps = tl.arange(0, 32), tl.arange(0, K)
    total = tl.zeros((32, 32), tl.float32)
    for k in range(0, depth, K):
        left = tl.load(a + side[:, None] * depth + k + steps[None, :])
        total = tl.dot(left, tl.load(b + (k + steps[:, None]) * 32 + side[None, :]), total)
    tl.store(c + side[:, None] * 32 + side[None, :], total)


@triton.jit
def follow_table(table, sums):
    row = tl.load(table + tl.program_id(0)).to(tl.pointer_type(tl.float32))
    place = sums + tl.program_id(0)
    tl.store(place, tl.load(place) + tl.sum(tl.load(row + tl.arange(0, 8))))


class Triple(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        y = x.clone()
        scale[(1,)](y, 3.0, y.numel(), 1, BLOCK=32)
        return y

    @staticmethod
    def backward(ctx, gradient):
        assert gradient.is_cuda
        result = torch.empty(gradient.shape, device=gradient.device).copy_(gradient)
        scale[(1,)](result, 3.0, result.numel(), 1, BLOCK=32)
        return result


device = "cuda" if torch.cuda.is_available() else "cpu"
grid = torch.ones(4, 3).to(device)
scale[(1,)](grid[:, 1], 2.0, 4, grid.stride(0), BLOCK=32)
print(grid[0], grid.cpu().is_cuda, (grid + 1).device, torch.tensor([1], device=0).half().is_cuda)

layer = torch.nn.Linear(4, 2, bias=False).cuda()
Triple.apply(layer(torch.ones(4, device=device))).sum().backward()
print(layer.weight.grad.device, layer.weight.grad[0].tolist())

random = torch.Generator(device=device).manual_seed(1)
a, b = (torch.randint(-3, 4, shape, device=device, generator=random).half() for shape in ((32, 64), (64, 32)))
c = a.new_empty(32, 32, dtype=torch.float32)
start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
start.record()
product[(1,)](a, b, c, 64)
end.record()
torch.cuda.synchronize()
torch.testing.assert_close(c, a.float() @ b.float())
print(0 < triton.testing.do_bench(lambda: product[(1,)](a, b, c, 64)) < start.elapsed_time(end) < 1)

with torch.device(device):
    rows, sums = [torch.full((8,), 1.0), torch.full((8,), 2.0)], torch.ones(2)
    follow_table[(2,)](torch.tensor([row.data_ptr() for row in rows]), sums)
print(sums)
