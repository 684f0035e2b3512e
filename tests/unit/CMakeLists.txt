find_package(GTest CONFIG REQUIRED)

# Optimizing assertions takes longer than running them.
add_compile_options(-O0)

# lit runs every executable here whose name ends in "Tests".
function(add_unit_tests name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE
    project-settings GTest::gtest_main ${ARG_LIBRARIES})
  list(LENGTH ARG_SOURCES count)
  if(count GREATER 2)
    precompile(${name} gtest/gtest.h llvm/ADT/StringExtras.h llvm/Support/Error.h random)
  endif()
endfunction()

add_subdirectory(print)
add_subdirectory(sanitizer)
add_subdirectory(simulator)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
