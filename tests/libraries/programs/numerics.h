// What the programs of cuRAND, cuFFT and cuDNN print. A line with `~TOLERANCE:` is compared by its numbers, relative to
// the largest of them. Any other must be just as it was recorded.
#pragma once
#include <cuda_runtime.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#define STATUS(call) printf("%s = %d\n", #call, (int)(call))
#define OK(call) \
  if (int status = (call)) printf("%s = %d\n", #call, status)

/// Multiples of 1/16 between -2 and 2, which half precision and TF32 hold exactly.
inline double sample(size_t index, unsigned seed) {
  unsigned bits = (unsigned)index * 2654435761u + seed * 40503u;
  bits = (bits ^ bits >> 15) * 2246822519u;
  return ((int)(bits >> 26) - 32) / 16.0;
}

template <class T>
struct Buffer {
  explicit Buffer(size_t count, unsigned seed = 0, double shift = 0) : size(count) {
    std::vector<T> values(size);
    for (size_t i = 0; i < size; ++i) values[i] = (T)(std::is_unsigned<T>() ? 0 : sample(i, seed) + shift);
    cudaMalloc(&data, size * sizeof(T));
    cudaMemcpy(data, values.data(), size * sizeof(T), cudaMemcpyHostToDevice);
  }
  Buffer(const Buffer&) = delete;
  ~Buffer() { cudaFree(data); }
  operator T*() const { return data; }

  std::vector<T> download() const {
    std::vector<T> values(size);
    cudaMemcpy(values.data(), data, size * sizeof(T), cudaMemcpyDeviceToHost);
    return values;
  }

  T* data = nullptr;
  size_t size;
};

/// The first element, the root mean square, and two sums that change with the value and the place of each element.
template <class T>
void show(const std::string& label, const std::vector<T>& values, double tolerance = 0) {
  if (tolerance == 0) tolerance = sizeof(T) == 8 ? 1e-11 : sizeof(T) == 4 ? 2e-5 : 5e-3;
  double squares = 0, sums[2] = {};
  for (size_t i = 0; i < values.size(); ++i) {
    squares += (double)values[i] * (double)values[i];
    for (int k = 0; k < 2; ++k) sums[k] += (double)values[i] * (sample(i, 100 + k) + 1 / 32.0);
  }
  const double root = sqrt((double)values.size());
  printf("%s ~%g:", label.c_str(), tolerance);
  for (double each : {(double)values[0], sqrt(squares) / root, sums[0] / root, sums[1] / root})
    printf(" %.*g", sizeof(T) == 8 ? 14 : 7, each);
  printf("\n");
}

template <class T>
void show(const std::string& label, const Buffer<T>& buffer, double tolerance = 0) {
  show(label, buffer.download(), tolerance);
}

/// FNV-1a of all the bytes.
template <class T>
void show_exactly(const std::string& label, const std::vector<T>& values) {
  unsigned hash = 2166136261u;
  for (size_t i = 0; i < values.size() * sizeof(T); ++i) hash = (hash ^ ((unsigned char*)values.data())[i]) * 16777619u;
  printf("%s: %.9g, hash %08x\n", label.c_str(), (double)values[0], hash);
}
