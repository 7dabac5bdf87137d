import cupy as cp
from cupyx import jit


@jit.rawkernel()
def row_sums(sums, a):
    row, column = jit.blockIdx.x, jit.threadIdx.x
    jit.atomic_add(sums, row, a[row, column])


a = cp.arange(128, dtype=cp.int32).reshape(2, 64)
sums = cp.zeros(2, cp.int32)
row_sums[2, 64](sums, a)
print(sums.get())
