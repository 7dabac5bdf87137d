find_package(OpenBLAS REQUIRED)

wg_nvidia_library(cudnn FILES libcudnn.so libcudnn.so.9 LINKS wg_portable ${OpenBLAS_LIBRARIES})
