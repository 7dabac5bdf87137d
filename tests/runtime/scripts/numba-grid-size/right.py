import numpy as np
from numba import cuda


@cuda.jit
def square(out):
    i = cuda.grid(1)
    if i < out.size:
        out[i] = i * i


n = 1000
squares = cuda.device_array(n, np.int64)
square[(n + 255) // 256, 256](squares)
print(squares.copy_to_host()[-1])
