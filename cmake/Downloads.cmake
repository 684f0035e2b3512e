# Locates the two inputs that Debian has no binary package for.

# Unless the user set `variable`, sets it to the path that `script` prints.
function(locate_or_fetch variable script witness help)
  set(${variable} "" CACHE PATH "${help}; downloaded if empty")
  set(path "${${variable}}")
  if(NOT path)
    execute_process(COMMAND "${PROJECT_SOURCE_DIR}/scripts/setup/${script}"
      OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE
      COMMAND_ERROR_IS_FATAL ANY)
  endif()
  if(NOT EXISTS "${path}/${witness}")
    message(FATAL_ERROR "${variable}: '${path}' does not hold ${witness}")
  endif()
  set(${variable} "${path}" PARENT_SCOPE)
endfunction()

locate_or_fetch(LLVM_PROJECT_SOURCE_DIR fetch-llvm-source
  offload/src/omptarget.cpp "An llvm-project 19 source tree")
locate_or_fetch(ROCM_DEVICE_LIBS_DIR fetch-device-libs
  ocml.bc "The folder of the ROCm device libraries")
