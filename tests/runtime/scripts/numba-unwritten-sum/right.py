import numpy as np
from numba import cuda


@cuda.jit
def add_up(total, a):
    cuda.atomic.add(total, 0, a[cuda.grid(1)])


total = cuda.to_device(np.zeros(1))
add_up[2, 32](total, cuda.to_device(np.ones(64)))
print(total.copy_to_host())
