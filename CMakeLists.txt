cmake_minimum_required(VERSION 3.25)

list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_SOURCE_DIR}/cmake")
include(DefaultCompiler)
project(omptarget-asan VERSION 0.1.0 LANGUAGES C CXX)

option(OMPTARGET_ASAN_WERROR "Treat warnings in this project's code as errors" OFF)
option(OMPTARGET_ASAN_ASSERTIONS "Keep the assertions of this project's code" ON)
option(OMPTARGET_ASAN_TESTS "Build the tests" ON)

include(ChooseLLVM)
include(CMakeDependentOption)
cmake_dependent_option(OMPTARGET_ASAN_FORTRAN "Build the Fortran driver" ON
  "LLVM_VERSION_MAJOR GREATER 19" OFF)
include(BuildSettings)
include(Downloads)
include(Layout)
include(OpenMPSupport)

add_subdirectory(devicertl)
add_subdirectory(clang-driver)
add_subdirectory(plugin-amdgpu-asan)
add_subdirectory(simulator)
add_custom_target(product)
add_dependencies(product driver omptarget amdgpu-sim)
include(Packages)

if(OMPTARGET_ASAN_TESTS)
  add_subdirectory(tests)
endif()
