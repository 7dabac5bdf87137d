find_package(OpenBLAS REQUIRED)

wg_nvidia_library(cudnn FILES libcudnn.so libcudnn.so.9 SEES cublas LINKS wg_portable ${OpenBLAS_LIBRARIES})
