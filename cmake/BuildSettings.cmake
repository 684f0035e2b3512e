# Defines `project-settings`, which every host target links.

find_package(Threads REQUIRED)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

if(OMPTARGET_ASAN_ASSERTIONS)
  foreach(config RELEASE RELWITHDEBINFO MINSIZEREL)
    string(REPLACE -DNDEBUG "" CMAKE_CXX_FLAGS_${config} "${CMAKE_CXX_FLAGS_${config}}")
  endforeach()
endif()

add_library(project-settings INTERFACE)
target_include_directories(project-settings SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(project-settings INTERFACE
  -Wall -Wextra -Wno-unused-parameter -fno-exceptions
  $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>
  $<$<CXX_COMPILER_ID:Clang>:-Wthread-safety>
  $<$<BOOL:${OMPTARGET_ASAN_WERROR}>:-Werror>)
target_link_libraries(project-settings INTERFACE Threads::Threads)

# Parsing LLVM's headers takes longer than compiling most of our files. Name them
# as they are included; -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON turns this off.
function(precompile target)
  list(TRANSFORM ARGN REPLACE ".+" "<\\0>")
  target_precompile_headers(${target} PRIVATE ${ARGN})
endfunction()
