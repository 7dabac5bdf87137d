find_package(CUDAToolkit 13 REQUIRED)
include(Tables.cmake)

wg_library(runtime_driver UNITY APART missing.cpp older.cpp USES runtime_cudart OPTIONS -Wno-deprecated-declarations)
target_include_directories(wg_runtime_driver SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS} ${CMAKE_CURRENT_BINARY_DIR})
