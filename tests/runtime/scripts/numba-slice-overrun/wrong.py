import numpy as np
from numba import cuda


@cuda.jit(device=True)
def put(target, i, value):
    target[i] = value


@cuda.jit
def fill(part):
    i = cuda.grid(1)
    if i <= part.size:
        put(part, i, i + 1)


whole = cuda.to_device(np.zeros(12, np.int32))
fill[1, 32](whole[2:8])
print(whole.copy_to_host())
