import cupy as cp

fill = cp.RawKernel('extern "C" __global__ void fill(float* a) { a[blockIdx.x * 32 + threadIdx.x] = 1; }', "fill")
ones = cp.empty(96, cp.float32)
fill((3,), (32,), (ones,))
print(float(ones.sum()))
