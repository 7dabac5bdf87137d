import numpy as np
from numba import cuda, float32


@cuda.jit
def transpose(out, a):
    tile = cuda.shared.array((16, 17), float32)
    x, y = cuda.threadIdx.x, cuda.threadIdx.y
    tile[y, x] = a[y, x]
    cuda.syncthreads()
    out[y, x] = tile[x, y]


a = np.arange(256, dtype=np.float32).reshape(16, 16)
out = np.zeros_like(a)
transpose[1, (16, 16)](out, a)
print(np.array_equal(out, a.T))
