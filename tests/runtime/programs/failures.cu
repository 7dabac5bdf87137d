// Calls that go wrong, among others that don't. Each line that must be reported ends in `// KIND: PATTERN`.
#include <cstdlib>
#include <vector>

__constant__ int table[4];
__device__ double total;
__global__ void set(int* data) { data[threadIdx.x] = 1; }

int* device_ints(int count = 64) {
  int* data;
  cudaMalloc(&data, count * sizeof(int));
  cudaMemset(data, 0, count * sizeof(int));
  return data;
}

void frees() {
  int *d_data = device_ints(), *pinned, *managed, *pooled, *plain = (int*)malloc(256);
  cudaMallocHost(&pinned, 256);
  cudaMallocManaged(&managed, 256);
  cudaFree(nullptr);
  cudaFreeHost(nullptr);
  cudaFree(d_data + 2);  // invalid-free: points to byte 8 of
  cudaFree(&d_data);     // invalid-free: without `&`
  cudaFreeHost(d_data);  // invalid-free: Use cudaFree\.
  cudaFree(pinned);      // invalid-free: Use cudaFreeHost
  cudaFree(plain);       // invalid-free: free or delete
  cudaFree(table);       // invalid-free: variable of the device code
  cudaFree(d_data);
  cudaFree(d_data);  // invalid-free: d_data, which was already freed on line
  cudaFreeHost(pinned);
  cudaFreeHost(pinned);                                 // invalid-free: already freed
  for (int n = 0; n < 2; ++n) cudaFree(managed);        // invalid-free: runs twice
  cudaHostUnregister(plain);                            // invalid-free: not registered
  cudaHostRegister(plain, 256, 0);
  cudaHostRegister(plain, 256, 0);  // refused-call: already registered
  cudaFreeHost(plain);              // invalid-free: Use cudaHostUnregister
  cudaHostUnregister(plain);
  cudaMallocAsync(&pooled, 256, 0);
  cudaFreeAsync(pooled, 0);
  cudaFreeAsync(pooled, 0);    // invalid-free: already freed
  cudaMemset(pooled, 0, 256);  // invalid-copy: freed before
  cudaDeviceSynchronize();
}

void symbols() {
  int values[4] = {}, few[2] = {}, *d_data = device_ints();
  float narrow = 0;
  double wide = 0;
  void* address = nullptr;
  cudaMemcpyToSymbol(table, values, sizeof values);
  cudaMemcpyToSymbol((const void*)table, &values, sizeof values);
  cudaMemcpyFromSymbol(&wide, total, sizeof wide);
  cudaMemcpyToSymbol(&total, &wide, sizeof wide);                   // invalid-copy: total.*without `&`
  cudaMemcpyToSymbol("table", values, sizeof values);               // invalid-copy: quotation marks
  cudaMemcpyToSymbol(d_data, values, sizeof values);                // invalid-copy: with cudaMemcpy\.
  cudaMemcpyToSymbol(values, table, sizeof values);                 // invalid-copy: values, which is no __device__
  cudaMemcpyToSymbol(table, values, 4, 0, cudaMemcpyDeviceToHost);  // invalid-copy: cudaErrorInvalidMemcpyDirection
  cudaMemcpyToSymbol(table, few, sizeof values);                    // invalid-copy: 16 bytes of few, but it has 8
  cudaMemcpyFromSymbol(&narrow, total, sizeof(double));             // invalid-copy: 8 bytes of narrow, but it has 4
  cudaGetSymbolAddress(&address, values);                           // failed-call: cudaErrorInvalidSymbol
}

void download_from(int& first, const int* d_data) { cudaMemcpy(&first, d_data, 16, cudaMemcpyDeviceToHost); }

void sizes(int four) {
  int *d_data = device_ints(), *d_bytes, *d_unset = nullptr, count = 0, row[64] = {}, varying[four];
  int* inside = row;
  struct {
    int x, y;
  } pair;
  cudaMemcpy(&count, d_data, sizeof count, cudaMemcpyDeviceToHost);
  cudaMemcpy(&row[0], d_data, sizeof row, cudaMemcpyDeviceToHost);
  cudaMemcpy(row + 1, d_data, 16, cudaMemcpyDeviceToHost);
  cudaMemcpy(&pair.x, d_data, sizeof pair, cudaMemcpyDeviceToHost);
  cudaMemcpy(varying, d_data + 1, 16, cudaMemcpyDeviceToHost);
  download_from(row[0], d_data);
  struct __attribute__((packed)) {
    char tag;
    int* data;
  } packed{0, d_data};
  cudaMemcpy(packed.data, row, sizeof row, cudaMemcpyHostToDevice);
  cudaMemcpy(&count, d_data, sizeof(long), cudaMemcpyDeviceToHost);  // invalid-copy: writes 8 bytes of count, but it has 4
  cudaMemcpyAsync(d_data, &count, 8, cudaMemcpyHostToDevice);        // invalid-copy: reads 8 bytes of count
  cudaMemcpy(&inside, d_data, 16, cudaMemcpyDeviceToHost);           // invalid-copy: inside itself.*without `&`
  cudaMalloc(&d_bytes, 64);
  cudaMemcpy(d_bytes, row, sizeof row, cudaMemcpyHostToDevice);     // invalid-copy: may lack `\* sizeof
  cudaMemset(d_data, 0, 4 * sizeof row);                            // invalid-copy: fails with \w+\.$
  cudaMemset(d_data, 0, sizeof row + 4);                            // invalid-copy: fails with \w+\.$
  cudaMemcpy(d_data + 1, row, sizeof row, cudaMemcpyHostToDevice);  // invalid-copy: subtract the offset
  cudaMalloc((void**)d_unset, 64);                                  // failed-call: address of a variable
  cudaMemset(d_unset, 0, 64);                                       // invalid-copy: null pointer It.*Allocate
  cudaMalloc(&d_unset, size_t(1) << 50);                            // refused-call: cudaErrorMemoryAllocation
  cudaMemset(d_unset, 0, 64);                                       // invalid-copy: ran out of memory on line
}

void pitches() {
  std::vector<int> cells(40 * 8);
  int* d_cells;
  size_t pitch;
  cudaMallocPitch(&d_cells, &pitch, 160, 8);
  cudaMemcpy2D(d_cells, pitch, cells.data(), 160, 160, 8, cudaMemcpyHostToDevice);
  cudaMemcpy2D(d_cells, 40, cells.data(), 160, 160, 8, cudaMemcpyHostToDevice);         // invalid-copy: allocation is 512
  cudaMemcpy2D(d_cells, pitch, cells.data(), 40, 160, 8, cudaMemcpyHostToDevice);       // invalid-copy: at least the width
  cudaMemcpy2D(d_cells, pitch, cells.data(), pitch, 160, 8, cudaMemcpyHostToDevice);    // invalid-copy: their width, 160
  cudaMemcpy2D(d_cells, 4 * pitch, cells.data(), 160, 160, 8, cudaMemcpyHostToDevice);  // invalid-copy: allocation is 512
  cudaMemset2D(d_cells, 40, 0, 160, 8);                                                 // invalid-copy: pitch of d_cells
}

void fills() {
  int* d_ints = device_ints();
  float *d_floats = (float*)d_ints, half = 0.5f;
  cudaMemset(d_floats, 0.0f, 256);
  cudaMemset(d_ints, -1, 256);
  cudaMemset(d_ints, 0xff, 256);
  cudaMemset(d_ints, 0x3f, 256);
  cudaMemset((char*)d_ints, 7, 256);
  cudaMemset(d_floats, 2.0f, 256);       // memset-value: 0x02020202
  cudaMemsetAsync(d_floats, half, 256);  // memset-value: given 0.5, and sets each byte of d_floats to 0
  cudaMemset(d_ints, 1, 256);            // memset-value: 0x01010101
  cudaMemset((void*)d_ints, 1000, 256);  // memset-value: to 232
}

void streams_and_events() {
  int* d_data = device_ints();
  float time;
  cudaStream_t stream;
  cudaEvent_t start, stop, untimed, unmade = nullptr;
  cudaStreamCreateWithFlags(&stream, 6);  // failed-call: flags 0x6
  cudaStreamCreate(&stream);
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);
  cudaEventRecord(unmade);  // failed-call: never created.*cudaEventCreate
  cudaEventRecord(start, stream);
  cudaEventRecord(untimed, stream);
  cudaEventQuery(stop);
  cudaStreamWaitEvent(stream, stop);
  cudaEventElapsedTime(&time, start, stop);     // failed-call: stop, which was never recorded
  cudaEventElapsedTime(&time, untimed, start);  // failed-call: cudaEventDisableTiming
  set<<<1, 64, 0, stream>>>(d_data);
  cudaEventRecord(stop, stream);
  cudaEventElapsedTime(&time, start, stop);  // failed-call: cudaEventSynchronize
  while (cudaStreamQuery(stream) == cudaErrorNotReady) continue;

  cudaGraph_t graph;
  cudaStreamEndCapture(stream, &graph);                    // failed-call: not being captured
  cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal);  // failed-call: default stream
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaStreamSynchronize(stream);  // failed-call: cudaErrorStreamCaptureUnsupported
  set<<<1, 64>>>(d_data);         // failed-call: cudaErrorStreamCaptureImplicit
  cudaStreamEndCapture(stream, &graph);  // failed-call: cudaErrorStreamCaptureInvalidated

  cudaStreamDestroy(stream);
  cudaStreamDestroy(stream);          // failed-call: stream that was destroyed on line
  set<<<1, 64, 0, stream>>>(d_data);  // failed-call: the launch is given a stream that was destroyed
  cudaEventDestroy(stop);
  cudaEventSynchronize(stop);  // failed-call: event that was destroyed
  cudaSetDevice(1);
  cudaEventRecord(start);  // failed-call: event of device 0 and a stream of device 1
  cudaSetDevice(0);
}

void others() {
  int *d_data = device_ints(), *managed;
  cudaMallocManaged(&managed, 256);
  cudaMemPrefetchAsync(managed, 256, 0);
  cudaMemPrefetchAsync(managed, 256, cudaCpuDeviceId);
  cudaMemAdvise(managed, 256, cudaMemAdviseSetReadMostly, 9);
  cudaMemPrefetchAsync(managed, 512, 0);  // failed-call: 512 bytes of managed, but there are 256
  cudaMemPrefetchAsync(managed, 256, 9);  // failed-call: cudaErrorInvalidDevice
  cudaMemPrefetchAsync(d_data, 256, 0);   // failed-call: not managed
  cudaArray_t array;
  const cudaChannelFormatDesc three = {32, 32, 32, 0, cudaChannelFormatKindFloat}, one = cudaCreateChannelDesc<int>();
  cudaMallocArray(&array, &three, 4, 4);  // failed-call: three channels
  cudaMallocArray(&array, &one, 4, 4);
  cudaFree(array);  // invalid-free: cudaFreeArray
  cudaFreeArray(array);
  cudaFreeArray(array);                                  // invalid-free: array that was destroyed
  cudaLaunchKernel((void*)others, 1, 1, nullptr);        // failed-call: no kernel
  cudaLaunchKernel((void*)set, 1, 1, nullptr);   // failed-call: address of each argument

  cudaSetDevice(2);  // refused-call: the program has 2 devices
  cudaDeviceEnablePeerAccess(1, 0);
  cudaDeviceEnablePeerAccess(1, 0);  // refused-call: already enabled
  cudaFuncSetAttribute(set, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20);  // refused-call: the device allows

  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaDeviceReset();
  cudaFree(d_data);           // invalid-free: cudaDeviceReset has already freed
  cudaStreamDestroy(stream);  // failed-call: destroyed on line
}

int main() {
  frees();
  symbols();
  sizes(4);
  pitches();
  fills();
  streams_and_events();
  others();
}
