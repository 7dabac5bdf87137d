wg_nvidia_library(curand FILES libcurand.so libcurand.so.10)
