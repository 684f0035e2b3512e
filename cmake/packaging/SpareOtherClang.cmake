# Runs before anything is installed. Our driver is called clang too.

set(prefix "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")
if((EXISTS "${prefix}/bin/clang" OR EXISTS "${prefix}/bin/llvm-ar")
   AND NOT EXISTS "${prefix}/lib/omptarget-asan")
  message(FATAL_ERROR "Installing would replace the tools of another LLVM in "
                      "${prefix}/bin. Choose a prefix that has none.")
endif()
