cmake_minimum_required(VERSION 3.24)
set(CMAKE_CUDA_COMPILER /usr/local/cuda-10.2/bin/nvcc)
project(homework LANGUAGES CXX CUDA)
find_package(CUDAToolkit REQUIRED)

add_library(kernels STATIC kernels.cu)
set_target_properties(kernels PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_ARCHITECTURES native)
add_executable(homework main.cpp)
target_link_libraries(homework kernels CUDA::cudart CUDA::cublas CUDA::cusparse)
