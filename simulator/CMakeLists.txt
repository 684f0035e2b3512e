include(CheckCXXSourceRuns)

# Lanes run several times faster with AVX2, FMA and F16C.
check_cxx_source_runs([[
  int main() {
    return !(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
             __builtin_cpu_supports("bmi2"));
  }]] HOST_HAS_AVX2)
option(AMDGPU_SIM_AVX2 "Build the simulator for x86-64-v3" ${HOST_HAS_AVX2})

add_library(simulator-settings INTERFACE)
target_include_directories(simulator-settings INTERFACE .)
target_include_directories(simulator-settings SYSTEM INTERFACE ${HSA_INCLUDE_DIR})
target_link_libraries(simulator-settings INTERFACE project-settings LLVM)
set(common_headers llvm/ADT/DenseMap.h llvm/ADT/StringExtras.h llvm/Support/Error.h
  llvm/Support/FormatVariadic.h condition_variable deque functional map mutex thread)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

add_library(simulator-common STATIC
  common/Architecture.cpp
  common/Config.cpp
  common/Messages.cpp
  common/Statistics.cpp)
target_link_libraries(simulator-common PUBLIC simulator-settings)

# The GPU: its memory, its instructions, and what runs them.
add_library(simulator-gpu STATIC
  aql/PacketProcessor.cpp
  decode/BlockBuilder.cpp
  decode/CodeCache.cpp
  decode/Disassembler.cpp
  decode/Instruction.cpp
  decode/LowerMemory.cpp
  decode/LowerScalar.cpp
  decode/LowerVector.cpp
  execute/InitialState.cpp
  execute/Scheduler.cpp
  execute/Workgroup.cpp
  isa/Atomics.cpp
  isa/Comparisons.cpp
  isa/Control.cpp
  isa/Conversions.cpp
  isa/CrossLane.cpp
  isa/FloatOps.cpp
  isa/FloatOrdering.cpp
  isa/IntegerOps.cpp
  isa/ScalarOps.cpp
  isa/Semantics.cpp
  isa/Transfers.cpp
  loader/EmbeddedImages.cpp
  loader/Image.cpp
  loader/Startup.cpp
  memory/Allocator.cpp
  memory/FreeRanges.cpp
  memory/PageTable.cpp
  memory/Pages.cpp
  memory/SvmRanges.cpp)
target_link_libraries(simulator-gpu PUBLIC simulator-common)
precompile(simulator-gpu ${common_headers})
# LLVM's containers would check each index of each lane.
target_compile_definitions(simulator-gpu PRIVATE $<$<NOT:$<CONFIG:Debug>>:NDEBUG>)
# An instruction rounds where the GPU does, and nowhere else.
target_compile_options(simulator-gpu PRIVATE
  -ffp-contract=off -fno-math-errno
  $<$<BOOL:${AMDGPU_SIM_AVX2}>:-march=x86-64-v3>)

add_library(simulator-hsa SHARED
  hsa/CopyApi.cpp
  hsa/CopyRing.cpp
  hsa/ExecutableApi.cpp
  hsa/MemoryApi.cpp
  hsa/Queue.cpp
  hsa/QueueApi.cpp
  hsa/Runtime.cpp
  hsa/Signal.cpp
  hsa/SignalApi.cpp
  hsa/SvmApi.cpp
  hsa/SystemApi.cpp
  hsa/TaskThread.cpp)
target_link_libraries(simulator-hsa PRIVATE simulator-gpu)
precompile(simulator-hsa ${common_headers})
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/hsa/Exports.map")
target_link_options(simulator-hsa PRIVATE
  "LINKER:--version-script=${exports}" LINKER:-z,defs)
set_target_properties(simulator-hsa PROPERTIES
  OUTPUT_NAME hsa-runtime64
  SOVERSION 1
  LINK_DEPENDS "${exports}"
  LIBRARY_OUTPUT_DIRECTORY "${PRIVATE_LIB_DIR}/simulator")
install(TARGETS simulator-hsa DESTINATION ${PRIVATE_LIB_SUBDIR}/simulator)

add_executable(amdgpu-sim launcher/Main.cpp)
target_link_libraries(amdgpu-sim PRIVATE simulator-common)
target_compile_definitions(amdgpu-sim PRIVATE
  PROJECT_VERSION="${PROJECT_VERSION}"
  AMDGPU_SIM_RUNTIME_DIR="../${PRIVATE_LIB_SUBDIR}/simulator"
  AMDGPU_SIM_AVX2=$<BOOL:${AMDGPU_SIM_AVX2}>)
set_target_properties(amdgpu-sim PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${BIN_DIR}")
add_dependencies(amdgpu-sim simulator-hsa)
install(TARGETS amdgpu-sim DESTINATION bin)

add_subdirectory(kfd)
