import numpy as np
import pycuda.autoinit
import pycuda.driver as cuda

a = np.arange(100, dtype=np.float32)
a_gpu = cuda.mem_alloc(a.size)
cuda.memcpy_htod(a_gpu, a)
back = np.empty_like(a)
cuda.memcpy_dtoh(back, a_gpu)
print(back.sum())
