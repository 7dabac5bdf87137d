import numpy as np
import pycuda.autoinit
from pycuda import gpuarray
from pycuda.elementwise import ElementwiseKernel

shift = ElementwiseKernel("float* out, float* x", "out[i] = x[(i + 1) % n]", "shift")
x = gpuarray.to_gpu(np.arange(100, dtype=np.float32))
out = gpuarray.empty_like(x)
shift(out, x)
print(out.get()[-2:], gpuarray.sum(out).get())
