import numpy as np
from numba import cuda


@cuda.jit
def brighten(out, a):
    row, column = cuda.grid(2)
    if row < out.shape[0] and column < out.shape[1]:
        out[row, column] = a[row, min(column + 1, a.shape[1] - 1)] + 1


a = np.arange(28, dtype=np.float32).reshape(4, 7)
out = np.zeros((3, 7), np.float32)
brighten[(1, 1), (4, 8)](out, a)
print(out[2])
