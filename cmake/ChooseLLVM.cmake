# Finds the LLVM that the toolchain is built on. Sources that differ between its
# versions are in folders named as LLVM_VERSION_DIR is.

set(OMPTARGET_ASAN_LLVM "" CACHE STRING
  "LLVM's major version, 22 or 19. If empty, that of LLVM_DIR, or else 22")
set(supported 22 19)

# A build folder keeps its LLVM, which find_package() would silently replace.
if(LLVM_DIR)
  include("${LLVM_DIR}/LLVMConfigVersion.cmake" OPTIONAL RESULT_VARIABLE exists)
  if(NOT exists)
    message(FATAL_ERROR "LLVM_DIR: '${LLVM_DIR}' does not hold LLVMConfig.cmake")
  endif()
  string(REGEX MATCH "^[0-9]+" major "${PACKAGE_VERSION}")
  if(OMPTARGET_ASAN_LLVM AND NOT OMPTARGET_ASAN_LLVM EQUAL major)
    message(FATAL_ERROR "LLVM ${OMPTARGET_ASAN_LLVM} was asked for, but this build "
      "folder has LLVM ${PACKAGE_VERSION} (LLVM_DIR is ${LLVM_DIR}). Use another folder.")
  endif()
elseif(OMPTARGET_ASAN_LLVM)
  set(major "${OMPTARGET_ASAN_LLVM}")
else()
  list(GET supported 0 major)
endif()
if(NOT major IN_LIST supported)
  message(FATAL_ERROR "There is no toolchain for LLVM '${major}'. Use 22.1 or 19.1.")
endif()

find_package(LLVM ${major}.1 CONFIG QUIET PATH_SUFFIXES lib/llvm-${major})
if(NOT LLVM_FOUND)
  message(FATAL_ERROR "LLVM ${major}.1 was not found. Add its prefix to "
    "CMAKE_PREFIX_PATH, or on Debian 12 run scripts/build, which installs it.")
endif()
if(NOT TARGET LLVM)
  message(FATAL_ERROR "The LLVM of ${LLVM_DIR} has no shared libLLVM, which the "
    "passes and libomptarget need. It must be built with LLVM_LINK_LLVM_DYLIB.")
endif()
set(LLVM_VERSION_DIR llvm${LLVM_VERSION_MAJOR})
