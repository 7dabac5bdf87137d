// OpenACC, for GCC. With no argument all is correct. An argument names a mistake, whose line ends in that name.
#include <math.h>
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 1000, ROWS = 24, COLUMNS = 200 };
float x[N], y[N], grid[ROWS][COLUMNS], sums[ROWS];
int bins[8];
const char* mistake = "";

int makes(const char* name) { return strcmp(mistake, name) == 0; }

#pragma acc routine seq
float length(float a, float b) { return sqrtf(a * a + b * b) + expf(0 * a) - 1; }

void shift(const float* from, int n) {
#pragma acc data copyin(from[0:N])
#pragma acc parallel loop present(from[0:N]) copyout(y)
  for (int i = 0; i < N; ++i)
    y[i] = i < n ? from[i + 10] : 0;  // overrun
}

void histogram(void) {
#pragma acc parallel loop copy(bins)
  for (int i = 0; i < N; ++i) {
#pragma acc atomic update
    bins[i % 8]++;
  }
}

void careless_histogram(void) {
#pragma acc parallel loop copy(bins)
  for (int i = 0; i < N; ++i)
    bins[i % 8]++;  // race
}

void double_without_copying(void) {
#pragma acc parallel loop create(x) copyout(y)
  for (int i = 0; i < N; ++i)
    y[i] = x[i] > 0 ? 2 * x[i] : 1;  // create
}

double total(void) {
  double sum = 0;
#pragma acc parallel loop reduction(+ : sum) copyin(y)
  for (int i = 0; i < N; ++i) sum += y[i];
  return sum;
}

void row_sums(void) {
#pragma acc data create(grid) copyout(sums)
  {
#pragma acc parallel loop collapse(2)
    for (int r = 0; r < ROWS; ++r)
      for (int c = 0; c < COLUMNS; ++c) grid[r][c] = r + c;
#pragma acc parallel loop gang num_workers(4)
    for (int r = 0; r < ROWS; ++r) {
      float sum = 0;
#pragma acc loop worker vector reduction(+ : sum)
      for (int c = 0; c < COLUMNS; ++c) sum += grid[r][c];
      sums[r] = sum;
    }
#pragma acc parallel loop gang vector_length(128)
    for (int r = 0; r < ROWS; ++r) {
      float most = 0;
#pragma acc loop vector reduction(max : most)
      for (int c = 0; c < COLUMNS; ++c) most = fmaxf(most, grid[r][c]);
      sums[r] += most;
    }
  }
}

void in_two_queues(int waits) {
#pragma acc enter data copyin(x)
#pragma acc parallel loop async(1) present(x)
  for (int i = 0; i < N; ++i)
    x[i] = 3;  // queues
  if (waits) acc_wait_async(1, 2);
#pragma acc parallel loop async(2) present(x)
  for (int i = 0; i < N; ++i) x[i] = length(x[i], 4);
#pragma acc wait
#pragma acc exit data copyout(x)
}

int main(int count, char** arguments) {
  if (count > 1) mistake = arguments[1];
  for (int i = 0; i < N; ++i) x[i] = i;
  shift(x, makes("overrun") ? N : N - 10);
  makes("race") ? careless_histogram() : histogram();
  if (makes("create")) double_without_copying();
  row_sums();
  in_two_queues(!makes("queues"));
  printf("%g %d %g %g\n", total(), bins[7], sums[ROWS - 1], x[N - 1]);
  fflush(stdout);
#pragma acc serial
  printf("on the device: %d\n", acc_on_device(acc_device_nvidia));
}
