# Gives TARGET the names of NVIDIA's files, as links in the folder warpglass-toolkit beside it.
function(wg_stand_in target)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/warpglass-toolkit)
  foreach(name IN LISTS ARGN)
    file(CREATE_LINK ../lib${target}.so ${PROJECT_BINARY_DIR}/warpglass-toolkit/${name} SYMBOLIC)
  endforeach()
endfunction()

add_subdirectory(host)
add_subdirectory(core)
add_subdirectory(cudart)
add_subdirectory(driver)
add_subdirectory(nvrtc)
add_subdirectory(hooks)
add_subdirectory(scripts)

# What users' programs link to. It exports only CUDA's functions and the hooks, so that the engine's names never meet
# a program's.
# A program may call CUDA from its last destructor, so the library's own statics are never destroyed. The verdict
# comes at exit, so dlclose leaves the library in place.
add_library(warpglass_runtime SHARED)
target_link_libraries(warpglass_runtime PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,wg_runtime_cudart,wg_runtime_driver,wg_runtime_nvrtc,wg_runtime_hooks,wg_runtime_scripts>)
target_link_options(warpglass_runtime PRIVATE
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,--wrap=__cxa_atexit,--no-undefined,-z,nodelete)
# One face calls another, and must reach ours even if the process has NVIDIA's too.
target_link_options(warpglass_runtime PRIVATE LINKER:-Bsymbolic-functions)
target_sources(warpglass_runtime PRIVATE exports.map)
set_target_properties(warpglass_runtime PROPERTIES LINKER_LANGUAGE CXX LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                      LINK_LIBRARY_OVERRIDE_wg_runtime_core WHOLE_ARCHIVE)  # Only the libraries call some of it.
wg_stand_in(warpglass_runtime libcudart.so libcudart.so.13 libcuda.so libcuda.so.1 libnvrtc.so libnvrtc.so.13)

add_subdirectory(libraries)
