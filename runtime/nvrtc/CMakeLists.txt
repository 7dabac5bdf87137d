find_package(CUDAToolkit 13 REQUIRED)

wg_library(runtime_nvrtc UNITY USES runtime_core)
target_include_directories(wg_runtime_nvrtc SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
