# Locates the inputs that Debian has no suitable package for.

# Unless the user set `variable`, sets it to the path that `script` prints,
# given the remaining arguments.
function(locate_or_fetch variable script witness help)
  set(${variable} "" CACHE PATH "${help}; downloaded if empty")
  set(path "${${variable}}")
  if(NOT path)
    execute_process(COMMAND "${PROJECT_SOURCE_DIR}/scripts/setup/${script}" ${ARGN}
      OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE
      COMMAND_ERROR_IS_FATAL ANY)
  endif()
  if(NOT EXISTS "${path}/${witness}")
    message(FATAL_ERROR "${variable}: '${path}' does not hold ${witness}")
  endif()
  set(${variable} "${path}" PARENT_SCOPE)
endfunction()

locate_or_fetch(LLVM_PROJECT_SOURCE_DIR fetch-llvm-source
  offload/CMakeLists.txt "An llvm-project source tree" ${LLVM_VERSION_MAJOR})
locate_or_fetch(ROCM_DEVICE_LIBS_DIR fetch-device-libs
  ocml.bc "The folder of the ROCm device libraries" "${LLVM_TOOLS_BINARY_DIR}/llvm-dis")

find_path(HSA_INCLUDE_DIR hsa/hsa_ext_amd.h
  HINTS ENV ROCM_PATH /opt/rocm PATH_SUFFIXES include)
if(NOT HSA_INCLUDE_DIR)
  locate_or_fetch(ROCR_DIR fetch-rocr include/hsa/hsa_ext_amd.h "The prefix of an HSA runtime")
  set_property(CACHE HSA_INCLUDE_DIR PROPERTY VALUE "${ROCR_DIR}/include")
endif()
