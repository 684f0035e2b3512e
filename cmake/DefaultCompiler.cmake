# Prefers Clang, which is needed anyway and checks the locking annotations,
# unless the user chose a compiler. Include it before project().

if(NOT CMAKE_CXX_COMPILER AND NOT CMAKE_C_COMPILER
   AND NOT DEFINED ENV{CXX} AND NOT DEFINED ENV{CC})
  find_program(DEFAULT_C_COMPILER NAMES clang-22 clang-19)
  find_program(DEFAULT_CXX_COMPILER NAMES clang++-22 clang++-19)
  if(DEFAULT_C_COMPILER AND DEFAULT_CXX_COMPILER)
    set(CMAKE_C_COMPILER "${DEFAULT_C_COMPILER}")
    set(CMAKE_CXX_COMPILER "${DEFAULT_CXX_COMPILER}")
  endif()
endif()
