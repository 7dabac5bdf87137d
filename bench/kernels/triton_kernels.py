"""Prints the processor seconds of a vector addition, a softmax and a matrix product, without compiling.

With TRITON_INTERPRET=1, Triton's interpreter runs them.
"""

import time
from collections.abc import Callable

import torch
import triton
import triton.language as tl


@triton.jit
def add(x, y, out, n, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(out + i, tl.load(x + i, mask=i < n) + tl.load(y + i, mask=i < n), mask=i < n)


@triton.jit
def softmax(x, out, columns, BLOCK: tl.constexpr):
    i = tl.arange(0, BLOCK)
    row = tl.load(x + tl.program_id(0) * columns + i, mask=i < columns, other=-float("inf"))
    powers = tl.exp(row - tl.max(row, axis=0))
    tl.store(out + tl.program_id(0) * columns + i, powers / tl.sum(powers, axis=0), mask=i < columns)


@triton.jit
def product(a, b, c, N: tl.constexpr, TILE: tl.constexpr, K: tl.constexpr):
    rows = tl.program_id(0) * TILE + tl.arange(0, TILE)[:, None]
    columns = tl.program_id(1) * TILE + tl.arange(0, TILE)[None, :]
    steps = tl.arange(0, K)
    total = tl.zeros((TILE, TILE), tl.float32)
    for k in range(0, N, K):
        left = tl.load(a + rows * N + k + steps[None, :])
        total = tl.dot(left, tl.load(b + (k + steps[:, None]) * N + columns), total)
    tl.store(c + rows * N + columns, total)


def measure(name: str, launch: Callable[[torch.Tensor], object], expected: torch.Tensor) -> None:
    for _ in range(2):
        out = torch.empty_like(expected)
        start = time.process_time()
        launch(out)
        seconds = time.process_time() - start
    torch.testing.assert_close(out, expected, rtol=1e-3, atol=1e-3)
    print("seconds", name, seconds)


torch.set_num_threads(1)
v, m, h = torch.rand(98432), torch.randn(256, 781), torch.randn(256, 256).half()
measure("addition", lambda out: add[(triton.cdiv(len(v), 1024),)](v, v, out, len(v), BLOCK=1024), v + v)
measure("softmax", lambda out: softmax[(256,)](m, out, 781, BLOCK=1024), m.softmax(1))
measure("product", lambda out: product[(4, 4)](h, h, out, N=256, TILE=64, K=32), h.float() @ h.float())
