// One element for each thread, as in the Numba kernel.
__global__ void add(
    const float* x, const float* y, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    out[i] = x[i] + y[i];
  }
}

// Four neighbours for each thread, as Triton's compiler
// arranges it.
__global__ void add_four(
    const float* x, const float* y, float* out, int n) {
  int i = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
  if (i < n) {
    float4 a = *(const float4*)&x[i];
    float4 b = *(const float4*)&y[i];
    *(float4*)&out[i] = {
        a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
  }
}
