find_package(CUDAToolkit 13 REQUIRED)

# Each of NVIDIA's libraries is a folder. They reach the core only through libwarpglass_runtime.so, by the headers of
# runtime/core/libraries. A program that calls none of them does not load their arithmetic.
add_library(warpglass_libraries SHARED exports.map)
target_link_options(warpglass_libraries PRIVATE
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,--no-undefined,-z,nodelete)
set_target_properties(warpglass_libraries PROPERTIES LINKER_LANGUAGE CXX LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# wg_nvidia_library(NAME FILES file... [SEES layer...] [LINKS library...]) makes the current folder a part, under those
# files' names.
function(wg_nvidia_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FILES;SEES;LINKS")
  wg_library(${name} UNITY SEES runtime_core ${arg_SEES} LINKS warpglass_runtime fmt::fmt ${arg_LINKS})
  target_include_directories(wg_${name} SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  target_link_libraries(warpglass_libraries PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,wg_${name}>)
  wg_stand_in(warpglass_libraries ${arg_FILES})
endfunction()

add_subdirectory(cublas)
add_subdirectory(cudnn)
add_subdirectory(cufft)
add_subdirectory(curand)
