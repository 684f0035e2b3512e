# LLVM's libomptarget, rebuilt from a patched copy of its source.

set(offload "${CMAKE_CURRENT_BINARY_DIR}/offload")
add_library(offload-headers INTERFACE)
# Sets library_folder, and adds the sources and headers that only this version has.
include(${LLVM_VERSION_DIR}/Sources.cmake)
include(PatchedCopy)
make_patched_copy("${LLVM_PROJECT_SOURCE_DIR}/offload" "${offload}"
  FOLDERS include plugins-nextgen ${library_folder}
  PATCHES ${LLVM_VERSION_DIR}/seams.patch ${LLVM_VERSION_DIR}/hsa.patch)

set(plugins "${offload}/plugins-nextgen")
file(CONFIGURE OUTPUT include/Shared/Targets.def CONTENT
  "PLUGIN_TARGET(amdgpu)\nPLUGIN_TARGET(cuda)\nPLUGIN_TARGET(host)\n#undef PLUGIN_TARGET\n")
# Only this header: the rest of Clang's folder would shadow another compiler's.
configure_file("${OPENMP_INCLUDE_DIR}/omp-tools.h" include/omp-tools.h COPYONLY)
# libomptarget opens it by this name to reach OMPT tools. Under the host's ASan,
# dlopen searches the program's run path and not the library's.
add_symlink(${PRIVATE_LIB_SUBDIR}/libomp.so "${OPENMP_LIBRARY}")

# As Debian builds it.
add_compile_definitions($<$<NOT:$<CONFIG:Debug>>:NDEBUG>)

target_include_directories(offload-headers SYSTEM INTERFACE
  "${offload}/include" "${plugins}/common/include" "${plugins}/common/OMPT"
  "${CMAKE_CURRENT_BINARY_DIR}/include" ${LLVM_INCLUDE_DIRS})
target_include_directories(offload-headers INTERFACE .)
target_compile_definitions(offload-headers INTERFACE OMPT_SUPPORT=1)
target_compile_options(offload-headers INTERFACE -fno-exceptions)

add_library(omptarget SHARED ConstructSeams.cpp DataSeams.cpp Exports.cpp
  FailureSeams.cpp FortranSeams.cpp HsaSeams.cpp LibrarySeams.cpp
  MappingSeams.cpp MemorySeams.cpp PluginDevice.cpp PluginSeams.cpp
  LeakRoots.cpp RaceSeams.cpp SharedVirtualMemory.cpp TaskTool.cpp
  ${LLVM_VERSION_DIR}/Differences.cpp)
target_include_directories(omptarget SYSTEM PRIVATE "${plugins}/amdgpu/dynamic_hsa")
target_compile_definitions(omptarget PRIVATE TARGET_NAME=omptarget DEBUG_PREFIX="omptarget")
precompile(omptarget PluginManager.h)

# One part of upstream's library, under the name that its messages carry.
function(add_offload_part name prefix folder)
  cmake_parse_arguments(ARG "QUOTED" "" "SOURCES;INCLUDES" ${ARGN})
  set(label ${name})
  if(ARG_QUOTED)
    set(label "\"${name}\"")
  endif()
  list(TRANSFORM ARG_SOURCES PREPEND "${folder}/")
  list(TRANSFORM ARG_INCLUDES PREPEND "${folder}/")
  add_library(offload-${name} OBJECT ${ARG_SOURCES})
  target_include_directories(offload-${name} PRIVATE ${ARG_INCLUDES})
  target_compile_definitions(offload-${name} PRIVATE TARGET_NAME=${label} DEBUG_PREFIX="${prefix}")
  target_compile_options(offload-${name} PRIVATE -w)
  target_link_libraries(offload-${name} PRIVATE offload-headers)
  target_link_libraries(omptarget PRIVATE offload-${name})
endfunction()

add_offload_part(omptarget omptarget "${offload}/${library_folder}" SOURCES
  DeviceImage.cpp LegacyAPI.cpp OffloadRTL.cpp PluginManager.cpp device.cpp
  interface.cpp omptarget.cpp OpenMP/API.cpp OpenMP/InteropAPI.cpp
  OpenMP/Mapping.cpp OpenMP/OMPT/Callback.cpp ${more_library_sources})
precompile(offload-omptarget PluginManager.h)
# Upstream's messages show this name in quotes, and its tests expect them.
add_offload_part(PluginInterface PluginInterface "${plugins}/common" QUOTED SOURCES
  src/GlobalHandler.cpp src/JIT.cpp
  src/PluginInterface.cpp src/RPC.cpp src/Utils/ELF.cpp ${more_plugin_sources})
precompile(offload-PluginInterface PluginInterface.h)
target_compile_definitions(offload-PluginInterface PRIVATE
  LIBOMPTARGET_JIT_AMDGPU LIBOMPTARGET_JIT_NVPTX)
add_offload_part(AMDGPU "TARGET AMDGPU RTL" "${plugins}/amdgpu"
  SOURCES src/rtl.cpp dynamic_hsa/hsa.cpp INCLUDES dynamic_hsa utils)
# Unchanged, for programs that also hold code for other devices.
add_offload_part(CUDA "TARGET CUDA RTL" "${plugins}/cuda"
  SOURCES src/rtl.cpp dynamic_cuda/cuda.cpp INCLUDES dynamic_cuda)
add_offload_part(x86_64 "TARGET x86_64 RTL" "${plugins}/host"
  SOURCES src/rtl.cpp dynamic_ffi/ffi.cpp INCLUDES dynamic_ffi)
target_compile_definitions(offload-x86_64 PRIVATE
  TARGET_ELF_ID=EM_X86_64 LIBOMPTARGET_NEXTGEN_GENERIC_PLUGIN_TRIPLE="x86_64")

set(version_scripts "${offload}/${library_folder}/exports"
  "${CMAKE_CURRENT_SOURCE_DIR}/Exports.map")
set_target_properties(omptarget PROPERTIES
  SOVERSION ${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR}
  LIBRARY_OUTPUT_DIRECTORY "${PRIVATE_LIB_DIR}"
  LINK_DEPENDS "${version_scripts}")
list(TRANSFORM version_scripts PREPEND "LINKER:--version-script=")
# nodelete: the exit status is set when the library is finalized.
target_link_options(omptarget PRIVATE ${version_scripts} LINKER:-z,defs,-z,nodelete
  LINKER:--wrap=hsa_amd_memory_lock)
target_link_libraries(omptarget PRIVATE
  project-settings offload-headers sanitizer "${OPENMP_LIBRARY}")
install(TARGETS omptarget DESTINATION ${PRIVATE_LIB_SUBDIR})

# What programs are linked against. For the library itself, GNU ld would read all of
# libLLVM, which takes as long as the rest of a small program's build.
add_custom_command(OUTPUT Stub.cpp
  COMMAND "${CMAKE_COMMAND}" "-DNM=${LLVM_TOOLS_BINARY_DIR}/llvm-nm"
          "-DLIBRARY=$<TARGET_FILE:omptarget>" -DOUTPUT=Stub.cpp
          -P "${CMAKE_CURRENT_SOURCE_DIR}/WriteStub.cmake"
  DEPENDS omptarget WriteStub.cmake VERBATIM)
add_library(omptarget-stub MODULE "${CMAKE_CURRENT_BINARY_DIR}/Stub.cpp")
set_target_properties(omptarget-stub PROPERTIES
  OUTPUT_NAME omptarget LIBRARY_OUTPUT_DIRECTORY "${PRIVATE_LIB_DIR}/stubs")
target_link_options(omptarget-stub PRIVATE ${version_scripts} -nostdlib
  "LINKER:-soname,$<TARGET_SONAME_FILE_NAME:omptarget>")
install(TARGETS omptarget-stub DESTINATION ${PRIVATE_LIB_SUBDIR}/stubs)
