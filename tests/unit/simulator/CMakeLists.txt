# One of each family.
set(architectures gfx908 gfx90a gfx942 gfx1030 gfx1100 gfx1201)
if(LLVM_VERSION_MAJOR GREATER_EQUAL 22)
  list(APPEND architectures gfx950)
  set(newer_tests llvm22/InstructionTest.cpp)
endif()

# The same kernels, as a code object for each architecture. Internalizing drops
# the callable copy that Clang 22 makes of each, where "s" operands cannot be had.
foreach(arch IN LISTS architectures)
  set(object "${CMAKE_CURRENT_BINARY_DIR}/Kernels.${arch}.hsaco")
  add_custom_command(OUTPUT "${object}"
    COMMAND "${LLVM_TOOLS_BINARY_DIR}/clang" --target=amdgcn-amd-amdhsa
            -mcpu=${arch} -nogpulib -cl-std=CL2.0 -cl-no-stdinc -O2
            -mllvm -amdgpu-internalize-symbols
            "${CMAKE_CURRENT_SOURCE_DIR}/hsa/Kernels.cl" -o "${object}"
    DEPENDS hsa/Kernels.cl
    VERBATIM)
  list(APPEND kernels "${object}")
endforeach()
add_custom_target(simulator-test-kernels DEPENDS ${kernels})

add_library(simulator-test-settings INTERFACE)
target_link_libraries(simulator-test-settings INTERFACE
  simulator-common GTest::gtest)
target_compile_definitions(simulator-test-settings INTERFACE
  KERNELS_DIR="${CMAKE_CURRENT_BINARY_DIR}"
  LLVM_MC="${LLVM_TOOLS_BINARY_DIR}/llvm-mc")
add_dependencies(simulator-test-settings simulator-test-kernels)

add_unit_tests(SimulatorTests
  SOURCES
    AllocatorTest.cpp
    AluTest.cpp
    ImageTest.cpp
    MemoryInstructionTest.cpp
    OneWave.cpp
    Rdna4Test.cpp
    ${newer_tests}
  LIBRARIES simulator-test-settings simulator-gpu)

# A process has one architecture, so these tests are linked once for each.
add_library(simulator-hsa-tests OBJECT
  hsa/HsaFixture.cpp
  hsa/MemoryTest.cpp
  hsa/QueueTest.cpp)
target_link_libraries(simulator-hsa-tests PUBLIC
  simulator-test-settings simulator-hsa)
foreach(arch IN LISTS architectures)
  add_unit_tests(SimulatorHsa-${arch}-Tests
    SOURCES hsa/Architecture.cpp
    LIBRARIES simulator-hsa-tests)
  target_compile_definitions(SimulatorHsa-${arch}-Tests PRIVATE ARCH="${arch}")
endforeach()
