# The part of Flang's runtime that device code calls. No package has it. Like
# the hooks, it names no processor, and a link takes only the members it needs.

set(patched "${CMAKE_CURRENT_BINARY_DIR}/flang-rt")
include(PatchedCopy)
make_patched_copy("${LLVM_PROJECT_SOURCE_DIR}/flang-rt" "${patched}"
  FOLDERS include lib PATCHES flang-rt.patch)
set(flang_headers "${LLVM_PROJECT_SOURCE_DIR}/flang/include")

# Most of a file's time goes to its headers, so each member has several. Reductions
# such as sum and maxval are in none: they would take minutes to compile, and the
# driver has Flang expand them.
set(core ISO_Fortran_binding allocatable allocator-registry array-constructor assign
  copy derived descriptor environment inquiry memory pointer stat support
  temporary-stack terminator tools type-code type-info work-queue)
set(intrinsics character numeric transformational)
set(derived derived-api)
set(members)
foreach(name core intrinsics derived)
  set(source "${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp")
  list(TRANSFORM ${name} REPLACE ".+" "#include \"flang-rt/lib/runtime/\\0.cpp\"")
  list(JOIN ${name} "\n" lines)
  file(CONFIGURE OUTPUT "${source}" CONTENT "${lines}\n")
  # Only OpenMP's mode lets a GPU use the host's C++ headers, and it insists on
  # some GPU.
  add_custom_command(OUTPUT ${name}.bc
    COMMAND "${LLVM_TOOLS_BINARY_DIR}/clang++" --no-default-config -fopenmp
            --offload-arch=gfx900 --offload-device-only
            "--rocm-device-lib-path=${ROCM_DEVICE_LIBS_DIR}"
            -Xclang -target-cpu -Xclang "" -Xclang -mcode-object-version=none
            -fopenmp-cuda-mode -std=c++17 -Os -w -fno-exceptions -fno-rtti
            -fvisibility=hidden -DNDEBUG -DOMP_OFFLOAD_BUILD -U_FORTIFY_SOURCE
            "-ffile-prefix-map=${CMAKE_CURRENT_BINARY_DIR}/="
            "-ffile-prefix-map=${LLVM_PROJECT_SOURCE_DIR}/="
            "-I${patched}/include" "-I${flang_headers}" "-I${OPENMP_INCLUDE_DIR}"
            -emit-llvm -c "${source}" -o ${name}.bc
    DEPENDS "${source}" flang-rt.patch VERBATIM)
  list(APPEND members ${name}.bc)
endforeach()

list(APPEND device_flags -isystem "${flang_headers}")
foreach(name Checks Print)
  compile_for_device(${name} "${CMAKE_CURRENT_SOURCE_DIR}/${name}.cpp")
  list(APPEND members ${name}.bc)
endforeach()
write_compile_flags()

set(library "${PRIVATE_LIB_DIR}/libflang_rt.device.a")
add_custom_command(OUTPUT "${library}"
  COMMAND "${CMAKE_COMMAND}" -E rm -f "${library}"
  COMMAND "${LLVM_TOOLS_BINARY_DIR}/llvm-ar" rcs "${library}" ${members}
  DEPENDS ${members} VERBATIM)
add_custom_target(fortran-device-runtime ALL DEPENDS "${library}")
install(FILES "${library}" DESTINATION ${PRIVATE_LIB_SUBDIR})
install(FILES flang-rt.patch DESTINATION share/doc/${PROJECT_NAME})
