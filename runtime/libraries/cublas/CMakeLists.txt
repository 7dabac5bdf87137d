find_package(OpenBLAS REQUIRED)

wg_nvidia_library(cublas FILES libcublas.so libcublas.so.13 libcublasLt.so libcublasLt.so.13 LINKS ${OpenBLAS_LIBRARIES})
