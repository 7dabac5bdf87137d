wg_library(runtime_scripts USES runtime_core WITHOUT driver_name.cpp)

# Python's libraries ask the loader for the driver by its name. Once a script has loaded this, it is the answer.
add_library(warpglass_for_python MODULE driver_name.cpp)
target_link_libraries(warpglass_for_python PRIVATE warpglass_runtime)
target_link_options(warpglass_for_python PRIVATE LINKER:-soname,libcuda.so.1,--no-as-needed)
set_target_properties(warpglass_for_python PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/warpglass-toolkit
                      INSTALL_RPATH $ORIGIN/.. BUILD_WITH_INSTALL_RPATH ON)
