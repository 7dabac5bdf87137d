"""Prints how many multiply-adds a second a matrix product of the given size does, without compiling and copying."""

import sys
import time

import numpy as np
from numba import cuda
from numpy.typing import NDArray


@cuda.jit
def product(c: NDArray[np.float32], a: NDArray[np.float32], b: NDArray[np.float32]) -> None:
    column, row = cuda.grid(2)
    if row < c.shape[0] and column < c.shape[1]:
        total = np.float32(0)
        for k in range(a.shape[1]):
            total += a[row, k] * b[k, column]
        c[row, column] = total


def seconds_for(n: int) -> float:
    a = np.arange(n * n, dtype=np.float32).reshape(n, n) % 5
    operands = cuda.device_array_like(a), cuda.to_device(a), cuda.to_device(a)
    start = time.perf_counter()
    product[(n // 16, n // 16), (16, 16)](*operands)
    cuda.synchronize()
    seconds = time.perf_counter() - start
    assert np.array_equal(operands[0].copy_to_host(), a @ a)
    return seconds


size = int(sys.argv[1])
seconds_for(16)
print("rate", size**3 / seconds_for(size))
