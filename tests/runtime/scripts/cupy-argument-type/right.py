import cupy as cp

twice = cp.RawKernel('extern "C" __global__ void twice(float* a) { a[threadIdx.x] *= 2; }', "twice")
a = cp.ones(4, dtype=cp.float32)
twice((1,), (4,), (a,))
print(a.get())
