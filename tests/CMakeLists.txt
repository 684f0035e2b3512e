add_subdirectory(unit)
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  add_subdirectory(fuzz)
endif()

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
configure_file(upstream/lit.site.cfg.py.in upstream/lit.site.cfg.py @ONLY)
