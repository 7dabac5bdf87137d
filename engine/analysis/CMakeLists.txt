# For `#pragma omp simd` alone: -O2 does not vectorise a loop of unknown length unless asked.
wg_library(analysis HOT UNITY USES trace OPTIONS -fopenmp-simd -fno-stack-protector)
