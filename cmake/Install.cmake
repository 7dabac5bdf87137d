# The program finds its runtime library and its data from its own place, so these folders are fixed.

install(TARGETS warpglass warpglass-compile RUNTIME DESTINATION bin)
if(WARPGLASS_PROCESSES)
  # The second is for a library that is opened by one of its links in warpglass-toolkit.
  set_target_properties(warpglass_runtime warpglass_libraries PROPERTIES INSTALL_RPATH "$ORIGIN;$ORIGIN/..")
  install(TARGETS warpglass_runtime warpglass_libraries LIBRARY DESTINATION lib)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/warpglass-toolkit DESTINATION lib)
endif()
install(DIRECTORY devices kernels shaders talks engine/compile/include engine/compile/toolkit DESTINATION share/warpglass)
install(DIRECTORY python/warpglass DESTINATION share/warpglass/python PATTERN __pycache__ EXCLUDE)
install(FILES python/run_script.py DESTINATION share/warpglass/python)
set(WARPGLASS_WEB_APP ${PROJECT_SOURCE_DIR}/build-web/app_files CACHE PATH "The browser build, installed if it is there")
install(DIRECTORY ${WARPGLASS_WEB_APP}/ DESTINATION share/warpglass/web OPTIONAL)
install(FILES packaging/warpglass.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES LICENSE DESTINATION share/doc/warpglass)

file(GLOB links ${WARPGLASS_DATA_DIR}/fonts/*)
foreach(link IN LISTS links)
  file(REAL_PATH ${link} font)
  install(FILES ${font} DESTINATION share/warpglass/fonts)
endforeach()

# A desktop starts programs without the shell's PATH, so the entry has whole paths. `--prefix` is known only now.
install(CODE "get_filename_component(prefix \"\${CMAKE_INSTALL_PREFIX}\" ABSOLUTE)
              configure_file([[${PROJECT_SOURCE_DIR}/packaging/warpglass.desktop.in]]
                             [[${PROJECT_BINARY_DIR}/warpglass.desktop]] @ONLY)")
install(FILES ${PROJECT_BINARY_DIR}/warpglass.desktop DESTINATION share/applications)
