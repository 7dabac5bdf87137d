import numpy as np
from numba import cuda


@cuda.jit
def add(x, y, out, n):
    i = cuda.grid(1)
    if i < n:
        out[i] = x[i] + y[i]


n = 2000
x = cuda.to_device(np.arange(n, dtype=np.float32))
y = cuda.to_device(np.full(n, 2, dtype=np.float32))
out = cuda.device_array_like(x)
add[(n + 127) // 128, 128](x, y, out, n)
print(out.copy_to_host()[-1])
