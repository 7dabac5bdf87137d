import numpy as np
import pycuda.autoinit
import pycuda.driver as cuda
from pycuda.compiler import SourceModule
from pycuda import gpuarray

leaders = SourceModule("""
__global__ void leaders(int* a) {
    extern __shared__ int copy[];
    copy[threadIdx.x] = a[threadIdx.x];
    __syncthreads();
    a[threadIdx.x] = copy[threadIdx.x / 16 * 16];
}""").get_function("leaders")
a = gpuarray.to_gpu(np.arange(32, dtype=np.int32))
leaders(a, block=(32, 1, 1), shared=32)
print(a.get()[14:18])
