# Each source folder is one library that names the folders it may use.

option(WARPGLASS_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" $ENV{WARPGLASS_WARNINGS_AS_ERRORS})
set(WARPGLASS_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined or thread")

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(WARPGLASS_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()
if(WARPGLASS_SANITIZE)
  add_compile_options(-fsanitize=${WARPGLASS_SANITIZE} -g1 -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${WARPGLASS_SANITIZE})
endif()
include_directories(${PROJECT_SOURCE_DIR})

# wg_library(NAME [HOT] [USES layer...] [LINKS library...] [OPTIONS flag...])
#
# Makes the static library wg_NAME from the current folder's .cpp files, and refuses a file that includes a header of
# a layer which USES does not lead to. HOT code runs for each warp or pixel, and is fully optimised in every build type;
# the rest gets -O1, which halves the time of a first build. Code with sanitizers takes far longer to optimise, and gets a
# level less.
function(wg_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "HOT" "" "USES;LINKS;OPTIONS")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.hpp)
  add_library(wg_${name} STATIC ${sources})
  set_target_properties(wg_${name} PROPERTIES LINKER_LANGUAGE CXX)
  set(level $<IF:$<BOOL:${arg_HOT}>,-O2,$<$<CONFIG:Release>:-O1>>)
  if(WARPGLASS_SANITIZE)
    set(level $<IF:$<BOOL:${arg_HOT}>,-O1,-Og>)
  endif()
  target_compile_options(wg_${name} PRIVATE ${level} ${arg_OPTIONS})
  wg_precompile(wg_${name})

  file(RELATIVE_PATH allowed ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  foreach(layer IN LISTS arg_USES)
    get_target_property(folders wg_${layer} WARPGLASS_FOLDERS)
    list(APPEND allowed ${folders})
    target_link_libraries(wg_${name} PUBLIC wg_${layer})
  endforeach()
  list(REMOVE_DUPLICATES allowed)
  set_target_properties(wg_${name} PROPERTIES WARPGLASS_FOLDERS "${allowed}")
  target_link_libraries(wg_${name} PUBLIC ${arg_LINKS})

  list(JOIN allowed "|" pattern)
  foreach(source IN LISTS sources)
    file(STRINGS ${source} includes REGEX "^#include \"")
    list(FILTER includes EXCLUDE REGEX "^#include \"(${pattern})/")
    if(includes)
      message(SEND_ERROR "${source} may not use that layer: ${includes}")
    endif()
  endforeach()
endfunction()
