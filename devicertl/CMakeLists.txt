# The host/device ABI, and the hook bitcode.

add_library(device-abi INTERFACE)
target_include_directories(device-abi INTERFACE include)

# One bitcode file serves every GPU: it names no processor and no code object
# version, and takes the kernel's when it is linked in.
set(device_flags --target=amdgcn-amd-amdhsa -nogpulib -std=c++17 -Os
  -ffreestanding -fno-exceptions -fno-rtti -fvisibility=hidden
  -fno-unroll-loops -fconstexpr-steps=10000000 -Xclang -mcode-object-version=none -Wall -Wextra
  -Wno-bitwise-instead-of-logical
  "-I${CMAKE_CURRENT_SOURCE_DIR}/include")
if(OMPTARGET_ASAN_WERROR)
  list(APPEND device_flags -Werror)
endif()

# For clang-tidy, since custom commands are not in compile_commands.json.
function(write_compile_flags)
  list(JOIN device_flags "\n" flag_lines)
  file(CONFIGURE OUTPUT compile_flags.txt CONTENT "${flag_lines}\n")
endfunction()
write_compile_flags()

function(compile_for_device name source)
  add_custom_command(OUTPUT ${name}.bc
    COMMAND "${LLVM_TOOLS_BINARY_DIR}/clang++" ${device_flags} -emit-llvm -c
            -MD -MF ${name}.d "${source}" -o ${name}.bc
    DEPENDS "${source}" DEPFILE ${name}.d VERBATIM)
endfunction()

set(modules)
foreach(path Check Fatal Malloc Poison Print Stable data/Hooks races/RaceHooks)
  cmake_path(GET path FILENAME name)
  compile_for_device(${name} "${CMAKE_CURRENT_SOURCE_DIR}/src/${path}.cpp")
  list(APPEND modules ${name}.bc)
endforeach()

set(bitcode "${PRIVATE_LIB_DIR}/devicertl.bc")
add_custom_command(OUTPUT "${bitcode}"
  COMMAND "${CMAKE_COMMAND}" -E make_directory "${PRIVATE_LIB_DIR}"
  COMMAND "${LLVM_TOOLS_BINARY_DIR}/llvm-link" ${modules} -o "${bitcode}"
  DEPENDS ${modules} VERBATIM)
add_custom_target(devicertl ALL DEPENDS "${bitcode}")
install(FILES "${bitcode}" DESTINATION ${PRIVATE_LIB_SUBDIR})

if(OMPTARGET_ASAN_FORTRAN)
  add_subdirectory(fortran)
endif()
