extern "C" __global__ void fill(float* out, int n) {
  if (threadIdx.x < n) out[threadIdx.x] = 2;
}
