__global__ void number(int* out) { out[threadIdx.x] = threadIdx.x; }

void launch(int* out, int threads) { number<<<1, threads>>>(out); }
