# The kernel driver that "amdgpu-sim --rocm" puts beneath AMD's own runtime.

include(CheckCXXSourceCompiles)

find_path(LIBDRM_INCLUDE_DIR amdgpu.h PATH_SUFFIXES libdrm)
check_cxx_source_compiles([[
  #include <linux/version.h>
  static_assert(LINUX_VERSION_CODE >= KERNEL_VERSION(6, 0, 0));
  int main() {}]] HAS_LINUX_6_HEADERS)
if(NOT LIBDRM_INCLUDE_DIR OR NOT HAS_LINUX_6_HEADERS)
  message(NOTICE "amdgpu-sim will lack --rocm, which needs the headers of libdrm and Linux 6")
  return()
endif()

# Linux's kfd_ioctl.h includes <drm/drm.h>, and Debian 12 has only libdrm's.
set(headers "${CMAKE_CURRENT_BINARY_DIR}/include")
file(MAKE_DIRECTORY "${headers}")
file(CREATE_LINK "${LIBDRM_INCLUDE_DIR}" "${headers}/drm" SYMBOLIC)

add_library(simulator-kfd OBJECT
  Buffers.cpp
  ComputeQueue.cpp
  CopyQueue.cpp
  DeviceFiles.cpp
  Driver.cpp
  Events.cpp
  InstructionCache.cpp
  Queues.cpp
  SvmCall.cpp
  Topology.cpp)
target_include_directories(simulator-kfd SYSTEM PUBLIC
  "${LIBDRM_INCLUDE_DIR}" "${headers}")
target_link_libraries(simulator-kfd PUBLIC simulator-gpu)
precompile(simulator-kfd ${common_headers})

add_library(simulator-driver MODULE)
target_link_libraries(simulator-driver PRIVATE simulator-kfd)
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/Exports.map")
target_link_options(simulator-driver PRIVATE
  "LINKER:--version-script=${exports}" LINKER:-z,defs)
set_target_properties(simulator-driver PROPERTIES
  OUTPUT_NAME amdgpu-sim-driver
  LINK_DEPENDS "${exports}")

add_library(simulator-preload MODULE Preload.cpp)
target_include_directories(simulator-preload PRIVATE ..)
target_include_directories(simulator-preload SYSTEM PRIVATE "${LIBDRM_INCLUDE_DIR}")
target_compile_definitions(simulator-preload PRIVATE
  AMDGPU_SIM_DRIVER="$<TARGET_FILE_NAME:simulator-driver>")
target_link_libraries(simulator-preload PRIVATE project-settings)
target_link_options(simulator-preload PRIVATE LINKER:--as-needed LINKER:-z,defs)
set_target_properties(simulator-preload PROPERTIES OUTPUT_NAME amdgpu-sim-preload)
add_dependencies(amdgpu-sim simulator-driver simulator-preload)

set_target_properties(simulator-driver simulator-preload PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${PRIVATE_LIB_DIR}/simulator")
install(TARGETS simulator-driver simulator-preload
  DESTINATION ${PRIVATE_LIB_SUBDIR}/simulator)
