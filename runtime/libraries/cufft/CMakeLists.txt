find_package(Eigen3 REQUIRED)

wg_nvidia_library(cufft FILES libcufft.so libcufft.so.12 LINKS wg_portable Eigen3::Eigen)
target_compile_options(wg_cufft PRIVATE -O2)
