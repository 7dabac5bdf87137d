import numpy as np
from numba import cuda


@cuda.jit
def ones(a):
    x, y = cuda.grid(2)
    a[y, x] = 1


a = np.zeros((64, 64), np.int32)
ones[(2, 2), (32, 32)](a)
print(a.sum())
