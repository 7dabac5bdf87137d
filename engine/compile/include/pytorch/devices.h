/* PyTorch's helpers for CUDA. There is one device, and its default stream. */
#pragma once

namespace c10 {

struct DeviceGuard {
  DeviceGuard() {}
  template <class T>
  explicit DeviceGuard(const T& /*device*/) {}
  ~DeviceGuard() {}
};
using OptionalDeviceGuard = DeviceGuard;

namespace cuda {

struct CUDAStream {
  cudaStream_t stream() const { return nullptr; }
  operator cudaStream_t() const { return nullptr; }
  void synchronize() const { cudaStreamSynchronize(nullptr); }
};
inline CUDAStream getCurrentCUDAStream(DeviceIndex = -1) { return {}; }
inline CUDAStream getDefaultCUDAStream(DeviceIndex = -1) { return {}; }
inline DeviceIndex current_device() { return 0; }
inline void device_synchronize() { cudaDeviceSynchronize(); }

using CUDAGuard = DeviceGuard;
using OptionalCUDAGuard = DeviceGuard;
using CUDAStreamGuard = DeviceGuard;

inline void check(cudaError_t status) { TORCH_CHECK(status == cudaSuccess, "CUDA error: ", cudaGetErrorString(status)); }

}  // namespace cuda
}  // namespace c10

namespace at::cuda {

using namespace c10::cuda;

inline cudaDeviceProp* getDeviceProperties(DeviceIndex index) {
  static cudaDeviceProp properties;
  check(cudaGetDeviceProperties(&properties, index));
  return &properties;
}
inline cudaDeviceProp* getCurrentDeviceProperties() { return getDeviceProperties(0); }
inline int warp_size() { return 32; }

}  // namespace at::cuda

namespace torch::cuda {
inline bool is_available() { return true; }
inline void synchronize() { c10::cuda::device_synchronize(); }
}  // namespace torch::cuda

#define C10_CUDA_CHECK(call) c10::cuda::check(call)
#define AT_CUDA_CHECK C10_CUDA_CHECK
#define C10_CUDA_KERNEL_LAUNCH_CHECK() C10_CUDA_CHECK(cudaGetLastError())
#define CUDA_KERNEL_ASSERT(condition) assert(condition)
#define C10_WARP_SIZE 32
#define C10_LAUNCH_BOUNDS_1(threads) __launch_bounds__(threads)
#define C10_LAUNCH_BOUNDS_2(threads, blocks) __launch_bounds__(threads, blocks)
#define CUDA_KERNEL_LOOP_TYPE(i, n, type) \
  for (type i = type(blockIdx.x) * blockDim.x + threadIdx.x; i < (n); i += type(blockDim.x) * gridDim.x)
#define CUDA_KERNEL_LOOP(i, n) CUDA_KERNEL_LOOP_TYPE(i, n, int)

#ifdef __CUDACC__
template <class T>
__device__ T atomicAdd(T* address, c10::IfSmallFloat<T> value) {
  return atomicAdd(&address->bits, value.bits);
}
template <class T>
__device__ T gpuAtomicAdd(T* address, std::common_type_t<T> value) {
  if constexpr (std::is_same_v<T, int64_t>) {
    return atomicAdd(reinterpret_cast<unsigned long long*>(address), value);
  } else {
    return atomicAdd(address, value);
  }
}
#define gpuAtomicAddNoReturn gpuAtomicAdd

template <class T>
__device__ c10::IfSmallFloat<T> __ldg(const T* address) { return __ldg(&address->bits); }

#define WARPGLASS_SMALL_SHUFFLE(name)                                                            \
  template <class T>                                                                       \
  __device__ c10::IfSmallFloat<T> name(unsigned mask, T value, int lane, int width = 32) { \
    return name(mask, value.bits, lane, width);                                            \
  }
WARPGLASS_SMALL_SHUFFLE(__shfl_sync) WARPGLASS_SMALL_SHUFFLE(__shfl_up_sync) WARPGLASS_SMALL_SHUFFLE(__shfl_down_sync)
WARPGLASS_SMALL_SHUFFLE(__shfl_xor_sync)
#endif
