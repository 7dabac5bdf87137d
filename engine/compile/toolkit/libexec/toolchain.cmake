# CMake reads this in project(), so it overrules a path that the project has set.
set(CMAKE_CUDA_COMPILER @ROOT@/bin/nvcc)
set(CUDAToolkit_ROOT @ROOT@)
