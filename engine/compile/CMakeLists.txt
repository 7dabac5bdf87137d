find_package(nlohmann_json REQUIRED)

wg_optional_sources(unused WARPGLASS_PROCESSES IF_ON nvidia/nvcc.cpp programs/build.cpp programs/link_linux.cpp
                                                     programs/host_hooks_linux.cpp programs/linker_stand_in_linux.cpp
                                                     programs/objects_linux.cpp programs/stand_in_toolkit_linux.cpp
                                               IF_OFF nvidia/nvcc_off.cpp programs/build_off.cpp)
wg_optional_sources(other_toolkit WARPGLASS_TOOLKIT
                    IF_ON toolkit_linux.cpp nvidia/nvrtc.cpp nvidia/nvrtc_12.cpp nvidia/nvidia_compiler.cpp
                    IF_OFF toolkit_off.cpp)
if(NOT WARPGLASS_TOOLKIT)
  list(APPEND unused nvidia/nvcc.cpp)
  list(REMOVE_ITEM unused nvidia/nvcc_off.cpp)
endif()
if(WARPGLASS_PROCESSES AND LINUX)
  list(APPEND unused programs/stand_in_toolkit_off.cpp)
endif()
wg_library(compile UNITY APART nvidia/nvcc.cpp script_code.cpp WITHOUT ${unused} ${other_toolkit}
           USES ptx LINKS ${CMAKE_DL_LIBS})
target_link_libraries(wg_compile PRIVATE nlohmann_json::nlohmann_json)

if(WARPGLASS_TOOLKIT)
  find_package(CUDAToolkit 13 REQUIRED)
  target_include_directories(wg_compile SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  set_source_files_properties(toolkit_linux.cpp PROPERTIES
                              COMPILE_DEFINITIONS WARPGLASS_BUILD_NVCC="${CUDAToolkit_NVCC_EXECUTABLE}")
endif()
if(NOT EMSCRIPTEN)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/include ${WARPGLASS_DATA_DIR}/include SYMBOLIC)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/toolkit ${WARPGLASS_DATA_DIR}/toolkit SYMBOLIC)
endif()
