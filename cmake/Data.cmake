# The files that the program reads at run time. The build folder links to them, in the layout of an installation.

set(WARPGLASS_DATA_DIR ${PROJECT_BINARY_DIR}/share/warpglass)
file(MAKE_DIRECTORY ${WARPGLASS_DATA_DIR})
foreach(folder bench devices kernels python shaders talks tests)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${WARPGLASS_DATA_DIR}/${folder} SYMBOLIC)
endforeach()
