// cuFFT. cufft.out is what NVIDIA's library printed.
#include <cuda_fp16.h>
#include <cufftXt.h>

#include "numerics.h"

using std::string;
using std::to_string;
using Sizes = std::vector<int>;

void execute(cufftHandle plan, cufftType type, void* in, void* out, int direction = CUFFT_FORWARD) {
  if (type == CUFFT_C2C) OK(cufftExecC2C(plan, (cufftComplex*)in, (cufftComplex*)out, direction));
  if (type == CUFFT_R2C) OK(cufftExecR2C(plan, (cufftReal*)in, (cufftComplex*)out));
  if (type == CUFFT_C2R) OK(cufftExecC2R(plan, (cufftComplex*)in, (cufftReal*)out));
  if (type == CUFFT_Z2Z) OK(cufftExecZ2Z(plan, (cufftDoubleComplex*)in, (cufftDoubleComplex*)out, direction));
  if (type == CUFFT_D2Z) OK(cufftExecD2Z(plan, (cufftDoubleReal*)in, (cufftDoubleComplex*)out));
  if (type == CUFFT_Z2D) OK(cufftExecZ2D(plan, (cufftDoubleComplex*)in, (cufftDoubleReal*)out));
}

cufftHandle plan_for(Sizes n, cufftType type, int batch) {
  cufftHandle plan;
  if (n.size() == 1) {
    OK(cufftPlan1d(&plan, n[0], type, batch));
  } else if (batch > 1) {
    OK(cufftPlanMany(&plan, n.size(), n.data(), nullptr, 5, 7, nullptr, 5, 7, type, batch));
  } else {
    OK(n.size() == 2 ? cufftPlan2d(&plan, n[0], n[1], type) : cufftPlan3d(&plan, n[0], n[1], n[2], type));
  }
  return plan;
}

template <class T>
void packed(Sizes n, int batch, cufftType c2c, cufftType r2c, cufftType c2r) {
  string name = to_string(sizeof(T)) + " bytes, " + to_string(batch) + " of";
  size_t rows = batch;
  for (int each : n) name += " " + to_string(each), rows *= each;
  const size_t width = n.back(), padded = 2 * (width / 2 + 1);
  rows /= width;
  const cufftHandle both = plan_for(n, c2c, batch), there = plan_for(n, r2c, batch), back = plan_for(n, c2r, batch);
  Buffer<T> in(2 * rows * width, 1), out(in.size), real(rows * width, 2), half(rows * padded), result(real.size);
  execute(both, c2c, in, out);
  show(name + " forward", out);
  execute(both, c2c, in, in, CUFFT_INVERSE);
  show(name + " inverse in place", in);
  execute(there, r2c, real, half);
  show(name + " from real", half);
  execute(back, c2r, half, result);
  show(name + " to real", result);

  Buffer<T> place(rows * padded, 3);
  execute(there, r2c, place, place);
  show(name + " from real in place", place);
  execute(back, c2r, place, place);
  std::vector<T> values = place.download();
  for (size_t i = 0; i < values.size(); ++i) values[i] = i % padded < width ? values[i] : 0;
  show(name + " to real in place", values);
  for (cufftHandle plan : {both, there, back}) OK(cufftDestroy(plan));
}

struct Side {
  Sizes embed;
  int stride, distance;
};

// What lies between the elements keeps its values.
void strided(const char* label, Sizes n, Side from, Side to, cufftType type, int batch) {
  cufftHandle plan;
  size_t size;
  Buffer<float> in(4000, 4), out(4000, 5);
  OK(cufftCreate(&plan));
  OK(cufftMakePlanMany(plan, n.size(), n.data(), from.embed.data(), from.stride, from.distance, to.embed.data(),
                       to.stride, to.distance, type, batch, &size));
  execute(plan, type, in, out);
  show(label, out);
  OK(cufftDestroy(plan));
  if (type != CUFFT_R2C) return;
  OK(cufftPlanMany(&plan, n.size(), n.data(), to.embed.data(), to.stride, to.distance, from.embed.data(), from.stride,
                   from.distance, CUFFT_C2R, batch));
  execute(plan, CUFFT_C2R, out, in);
  show(string(label) + " and back", in);
  OK(cufftDestroy(plan));
}

template <class T>
void extended(const char* label, cudaDataType from, cudaDataType to, cudaDataType execution) {
  cufftHandle plan;
  cudaStream_t stream;
  long long n = 64;
  size_t size = 0;
  Buffer<T> in(256, 6), out(256);
  cudaStreamCreate(&stream);
  OK(cufftCreate(&plan));
  OK(cufftSetAutoAllocation(plan, 0));
  OK(cufftXtMakePlanMany(plan, 1, &n, nullptr, 1, 1, from, nullptr, 1, 1, to, 2, &size, execution));
  OK(cufftGetSize(plan, &size));
  Buffer<char> work(size + 1);
  OK(cufftSetWorkArea(plan, work));
  OK(cufftSetStream(plan, stream));
  OK(cufftXtExec(plan, in, out, CUFFT_FORWARD));
  show(label, out);
  OK(cufftDestroy(plan));
}

void sizes() {
  cufftHandle plan;
  size_t size;
  int n[] = {8, 8}, version, major;
  long long wide[] = {8, 8};
  OK(cufftCreate(&plan));
  STATUS(cufftEstimate1d(64, CUFFT_C2C, 2, &size));
  STATUS(cufftEstimate2d(8, 8, CUFFT_R2C, &size));
  STATUS(cufftEstimate3d(8, 8, 8, CUFFT_Z2Z, &size));
  STATUS(cufftEstimateMany(2, n, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 2, &size));
  STATUS(cufftGetSize1d(plan, 64, CUFFT_C2C, 2, &size));
  STATUS(cufftGetSize2d(plan, 8, 8, CUFFT_C2C, &size));
  STATUS(cufftGetSize3d(plan, 8, 8, 8, CUFFT_C2C, &size));
  STATUS(cufftGetSizeMany(plan, 2, n, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 2, &size));
  STATUS(cufftMakePlanMany64(plan, 2, wide, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 2, &size));
  OK(cufftDestroy(plan));
  OK(cufftGetVersion(&version));
  OK(cufftGetProperty(MAJOR_VERSION, &major));
  printf("version: %d %d\n", version / 1000, major);
}

void mistakes() {
  cufftHandle plan, empty, c2c = plan_for({16}, CUFFT_C2C, 1), r2c = plan_for({16}, CUFFT_R2C, 1);
  Buffer<float> floats(256);
  cufftComplex *in = (cufftComplex*)floats.data, *out = in + 64;
  int n[] = {8, 8, 8, 8}, small[] = {8, 4};
  long long odd = 12;
  size_t size;
  STATUS(cufftPlan1d(&plan, 0, CUFFT_C2C, 1));                                  // failed-call: size of 0
  STATUS(cufftPlan1d(&plan, 8, CUFFT_C2C, 0));                                  // failed-call: batch of 0
  STATUS(cufftPlan1d(&plan, 8, CUFFT_C2C, -1));                                 // failed-call: batch of -1
  STATUS(cufftPlan1d(&plan, 8, (cufftType)1, 1));                               // failed-call: no type of transform
  STATUS(cufftPlanMany(&plan, 4, n, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 1));  // failed-call: 1, 2 or 3
  STATUS(cufftPlanMany(&plan, 0, n, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 1));  // failed-call: 1, 2 or 3
  STATUS(cufftPlanMany(&plan, 2, n, small, 1, 64, n, 1, 64, CUFFT_C2C, 2));  // refused-call: inembed\[1\] = 4
  STATUS(cufftPlanMany(&plan, 2, n, n, 1, 64, small, 1, 64, CUFFT_R2C, 2));  // refused-call: onembed\[1\] = 4.* 5
  STATUS(cufftPlanMany(&plan, 1, n, n, 0, 8, n, 1, 8, CUFFT_C2C, 2));           // failed-call: istride
  STATUS(cufftPlanMany(&plan, 1, n, n, 1, 8, n, -1, 8, CUFFT_C2C, 2));          // failed-call: ostride
  STATUS(cufftPlanMany(&plan, 1, n, n, 1, 0, n, 1, 0, CUFFT_C2C, 1));  // failed-call: idist = 0
  STATUS(cufftPlanMany(&plan, 1, n, n, 1, 0, n, 1, 8, CUFFT_C2C, 2));  // failed-call: idist = 0
  STATUS(cufftPlanMany(&plan, 1, n, n, 1, 8, n, 1, 0, CUFFT_C2C, 2));  // failed-call: odist = 0
  STATUS(cufftPlanMany(&plan, 1, n, n, 1, -8, n, 1, 8, CUFFT_C2C, 2));  // failed-call: idist
  OK(cufftCreate(&empty));
  STATUS(cufftExecC2C(empty, in, out, CUFFT_FORWARD));    // failed-call: cufftMakePlan
  STATUS(cufftGetSize(empty, &size));                     // failed-call: cufftMakePlan
  STATUS(cufftMakePlan1d(c2c, 16, CUFFT_C2C, 1, &size));  // failed-call: already
  c2c = plan_for({16}, CUFFT_C2C, 1);
  STATUS(cufftXtMakePlanMany(empty, 1, &odd, 0, 1, 1, CUDA_C_16F, 0, 1, 1, CUDA_C_16F, 1, &size, CUDA_C_16F));  // failed-call: power of 2
  OK(cufftCreate(&empty));
  STATUS(cufftXtMakePlanMany(empty, 1, &odd, 0, 1, 1, CUDA_C_32F, 0, 1, 1, CUDA_C_64F, 1, &size, CUDA_C_32F));  // failed-call: precision
  OK(cufftCreate(&empty));
  STATUS(cufftXtMakePlanMany(empty, 1, &odd, 0, 1, 1, CUDA_R_32F, 0, 1, 1, CUDA_R_32F, 1, &size, CUDA_C_32F));  // failed-call: complex
  STATUS(cufftExecC2C(c2c, in, out, 0));                  // failed-call: direction
  STATUS(cufftExecC2C(c2c, in, out, 2));                  // failed-call: direction
  STATUS(cufftExecR2C(r2c, floats + 1, out));              // failed-call: multiple of 8
  STATUS(cufftExecC2C(r2c, in, out, CUFFT_FORWARD));  // refused-call: plan for CUFFT_R2C
  STATUS(cufftExecC2R(r2c, out, floats));                  // failed-call: plan for CUFFT_R2C
  STATUS(cufftExecR2C(c2c, floats, out));  // refused-call: plan for CUFFT_C2C
  STATUS(cufftExecZ2Z(c2c, (cufftDoubleComplex*)in, (cufftDoubleComplex*)out, CUFFT_FORWARD));  // refused-call: plan for CUFFT_C2C
  STATUS(cufftExecC2C(12345, in, out, CUFFT_FORWARD));     // failed-call: never created
  OK(cufftDestroy(c2c));
  STATUS(cufftExecC2C(c2c, in, out, CUFFT_FORWARD));  // failed-call: destroyed
  STATUS(cufftDestroy(c2c));                          // failed-call: destroyed
  STATUS(cufftPlan1d(nullptr, 8, CUFFT_C2C, 1));      // failed-call: null pointer
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  const std::pair<Sizes, int> shapes[] = {{{1}, 2},     {{2}, 1},      {{256}, 1},     {{30}, 3},     {{45}, 2},
                                          {{10007}, 1}, {{16, 12}, 1}, {{7, 9}, 3},    {{131, 1}, 1}, {{4, 6, 8}, 1},
                                          {{3, 5, 7}, 2}};
  for (const auto& [n, batch] : shapes) {
    packed<float>(n, batch, CUFFT_C2C, CUFFT_R2C, CUFFT_C2R);
    packed<double>(n, batch, CUFFT_Z2Z, CUFFT_D2Z, CUFFT_Z2D);
  }
  strided("columns", {16}, {{16}, 10, 1}, {{16}, 10, 1}, CUFFT_C2C, 10);
  strided("columns to rows", {16}, {{0}, 10, 1}, {{0}, 1, 20}, CUFFT_C2C, 10);
  strided("overlapping windows", {32}, {{32}, 1, 8}, {{32}, 1, 32}, CUFFT_C2C, 5);
  strided("tiles", {6, 8}, {{7, 11}, 2, 200}, {{6, 9}, 3, 170}, CUFFT_C2C, 3);
  strided("real tiles", {6, 8}, {{6, 10}, 2, 130}, {{6, 7}, 1, 50}, CUFFT_R2C, 3);
  strided("real boxes", {3, 4, 5}, {{3, 5, 6}, 1, 100}, {{3, 4, 4}, 2, 100}, CUFFT_R2C, 2);
  extended<float>("Xt single", CUDA_C_32F, CUDA_C_32F, CUDA_C_32F);
  extended<double>("Xt double from real", CUDA_R_64F, CUDA_C_64F, CUDA_C_64F);
  extended<__half>("Xt half", CUDA_C_16F, CUDA_C_16F, CUDA_C_16F);
  extended<__half>("Xt half from real", CUDA_R_16F, CUDA_C_16F, CUDA_C_16F);
  sizes();
  mistakes();
}
