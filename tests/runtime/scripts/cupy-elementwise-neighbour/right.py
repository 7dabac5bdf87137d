import cupy as cp

difference = cp.ElementwiseKernel(
    "raw float32 x, int32 n",
    "float32 step",
    "step = i + 1 < n ? x[i + 1] - x[i] : 0",
    "difference",
)
x = cp.arange(6, dtype=cp.float32)
print(difference(x, 6, size=6).get())
