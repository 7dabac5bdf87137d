import cupy as cp

SIZE = 64
source = f"""
template <class T>
__global__ void reverse(T* values) {{
    __shared__ T tile[{SIZE}];
    tile[threadIdx.x] = 0;
    __syncthreads();
    tile[threadIdx.x] = values[threadIdx.x];
    __syncthreads();
    values[threadIdx.x] = tile[{SIZE - 1} - threadIdx.x];
}}
"""
module = cp.RawModule(code=source, name_expressions=["reverse<int>"])
values = cp.arange(SIZE, dtype=cp.int32)
module.get_function("reverse<int>")((1,), (SIZE,), (values,))
print(values.get()[:3])
