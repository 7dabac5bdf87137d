# Each source folder is one library that names the folders it may use.

include(${CMAKE_CURRENT_LIST_DIR}/Unity.cmake)

option(WARPGLASS_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" $ENV{WARPGLASS_WARNINGS_AS_ERRORS})
set(WARPGLASS_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined or thread")

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(WARPGLASS_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()
if(WARPGLASS_SANITIZE)
  add_compile_options(-fsanitize=${WARPGLASS_SANITIZE} -fno-sanitize-recover=all -g1 -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${WARPGLASS_SANITIZE})
endif()
# Arm's compilers fuse a multiplication with an addition unless told not to, and the last digit then differs.
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES x86)
  add_compile_options(-ffp-contract=off)
endif()
include_directories(${PROJECT_SOURCE_DIR})

# For a file that is long to optimise and gains nothing by it. A browser would have more to download.
set(WARPGLASS_QUICKEST $<$<NOT:$<PLATFORM_ID:Emscripten>>:-O0>)

# What only engine/portable may use, since some compiler or platform of ours lacks it.
set(WARPGLASS_UNPORTABLE "long double" fesetround <cfenv> "intrin[.]h>" __builtin_ __u?int128 _Float16 __attribute__
                         "gnu::(target|vector_size)")

# Keeps the files of this platform in the list VARIABLE. NAME_SYSTEM.cpp is for that system alone, and NAME_posix.cpp for
# all but Windows. The system's own file takes the place of NAME_posix.cpp and of NAME.cpp.
function(wg_keep_platform_sources variable)
  set(sources ${${variable}})
  set(others linux macos web windows)
  if(EMSCRIPTEN)
    set(own web)
  elseif(WIN32)
    set(own windows)
    list(APPEND others posix)
  elseif(APPLE)
    set(own macos)
  else()
    set(own linux)
  endif()
  set(replaced ${sources})
  list(FILTER replaced INCLUDE REGEX "_${own}[.]cpp$")
  foreach(ending .cpp _posix.cpp)
    list(TRANSFORM replaced REPLACE "_${own}[.]cpp$" ${ending} OUTPUT_VARIABLE general)
    list(REMOVE_ITEM sources ${general})
  endforeach()
  list(REMOVE_ITEM others ${own})
  list(JOIN others "|" others)
  list(FILTER sources EXCLUDE REGEX "_(${others})[.]cpp$")
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# wg_library(NAME [HOT] [UNITY] [APART file...] [WITHOUT file...] [USES layer...] [SEES layer...]
#            [FORBIDS regex...] [LINKS library...] [OPTIONS flag...])
#
# Makes the static library wg_NAME from the .cpp files in and below the current folder, but for those that it is
# WITHOUT. The build fails if a file includes a header of a layer which USES does not lead to, or has code that matches
# FORBIDS. It may also include a layer that it SEES, which is not linked, being in another shared library.
#
# HOT code runs for each warp or pixel, and is fully optimised in every build type; the rest gets -O1, which halves the
# time of a first build. Code with sanitizers takes far longer to optimise, and gets a level less.
# Unity.cmake explains UNITY and APART.
function(wg_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "HOT;UNITY" "" "APART;WITHOUT;USES;SEES;LINKS;OPTIONS;FORBIDS")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.hpp)
  list(TRANSFORM arg_WITHOUT PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
  list(REMOVE_ITEM sources ${arg_WITHOUT})
  wg_keep_platform_sources(sources)
  add_library(wg_${name} STATIC ${sources})
  set_target_properties(wg_${name} PROPERTIES LINKER_LANGUAGE CXX)
  set(level $<IF:$<BOOL:${arg_HOT}>,-O2,$<$<CONFIG:Release>:-O1>>)
  if(WARPGLASS_SANITIZE)
    set(level $<IF:$<BOOL:${arg_HOT}>,-O1,-Og>)
  endif()
  target_compile_options(wg_${name} PRIVATE ${level} ${arg_OPTIONS})
  if(arg_HOT AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # With -fPIC, GCC otherwise inlines no function that another library could replace.
    target_compile_options(wg_${name} PRIVATE -fno-semantic-interposition)
  endif()
  wg_precompile(wg_${name})
  if(arg_UNITY)
    wg_unity(wg_${name} ${arg_APART})
  endif()

  file(RELATIVE_PATH own_folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  set(folders ${own_folder})
  foreach(layer IN LISTS arg_USES arg_SEES)
    get_target_property(reached wg_${layer} WARPGLASS_FOLDERS)
    list(APPEND folders ${reached})
  endforeach()
  foreach(layer IN LISTS arg_USES)
    target_link_libraries(wg_${name} PUBLIC wg_${layer})
  endforeach()
  list(REMOVE_DUPLICATES folders)
  set_target_properties(wg_${name} PROPERTIES WARPGLASS_FOLDERS "${folders}")
  target_link_libraries(wg_${name} PUBLIC ${arg_LINKS})

  set(unportable ${WARPGLASS_UNPORTABLE})
  if(own_folder STREQUAL "engine/portable")
    set(unportable "")
  endif()
  wg_check_layer(wg_${name} "${sources}" "${folders}" "${arg_FORBIDS}" "${unportable}")
endfunction()

# Runs CheckLayer.cmake before the target is compiled, whenever one of its files or rules has changed.
function(wg_check_layer target sources folders forbidden unportable)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/CheckLayer.cmake)
  set(rules ${CMAKE_CURRENT_BINARY_DIR}/${target}.rules.cmake)
  set(stamp ${CMAKE_CURRENT_BINARY_DIR}/${target}.checked)
  file(CONFIGURE OUTPUT ${rules} @ONLY CONTENT "
    set(sources [=[@sources@]=])
    set(folders [=[@folders@]=])
    set(forbidden [=[@forbidden@]=])
    set(unportable [=[@unportable@]=])")
  add_custom_command(OUTPUT ${stamp} DEPENDS ${script} ${rules} ${sources} COMMENT "Checking the layer ${target}" VERBATIM
    COMMAND ${CMAKE_COMMAND} -D ROOT=${PROJECT_SOURCE_DIR} -D RULES=${rules} -P ${script}
    COMMAND ${CMAKE_COMMAND} -E touch ${stamp})
  target_sources(${target} PRIVATE ${stamp})
endfunction()
