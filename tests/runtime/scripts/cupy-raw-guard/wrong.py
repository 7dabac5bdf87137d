import cupy as cp

add = cp.RawKernel(
    r"""
extern "C" __global__ void add(const float* a, const float* b, float* sum, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    sum[i] = a[i] + b[i];
}""",
    "add",
)
a = cp.arange(1000, dtype=cp.float32)
b = cp.arange(1024, dtype=cp.float32)
out = cp.empty(1024, cp.float32)
add((4,), (256,), (a, b, out, 1000))
print(out.get()[:1000].sum())
