find_package(GTest CONFIG REQUIRED)

# lit runs every executable here whose name ends in "Tests".
function(add_unit_tests name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE
    project-settings GTest::gtest_main ${ARG_LIBRARIES})
endfunction()

add_subdirectory(print)
add_subdirectory(sanitizer)
add_subdirectory(simulator)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
