# What OpenMP programs need besides Clang and libomptarget. LLVM 19's packages
# have it all. For 22 no package has the device runtime, and Debian's omp.h cannot
# be installed beside 19's, so both are made from source, in OPENMP_SUPPORT_DIR.

set(OPENMP_SUPPORT_DIR "${PRIVATE_LIB_DIR}/openmp")
find_library(OPENMP_LIBRARY NAMES omp libomp.so.5 NAMES_PER_DIR REQUIRED
  HINTS "${LLVM_LIBRARY_DIR}" PATH_SUFFIXES "${LLVM_HOST_TRIPLE}")
add_custom_target(openmp-support ALL)
if(LLVM_VERSION_MAJOR EQUAL 19)
  set(OPENMP_INCLUDE_DIR "${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include")
  return()
endif()

set(openmp "${LLVM_PROJECT_SOURCE_DIR}/openmp")
set(OPENMP_INCLUDE_DIR "${OPENMP_SUPPORT_DIR}/include")
block()
  # As openmp/runtime sets them.
  set(LIBOMP_VERSION_MAJOR 5)
  set(LIBOMP_VERSION_MINOR 0)
  set(LIBOMP_VERSION_BUILD 20140926)
  set(LIBOMP_BUILD_DATE No_Timestamp)
  foreach(header omp.h ompx.h omp-tools.h)
    configure_file("${openmp}/runtime/src/include/${header}.var"
      "${OPENMP_INCLUDE_DIR}/${header}" @ONLY)
  endforeach()
endblock()
install(DIRECTORY "${OPENMP_INCLUDE_DIR}" DESTINATION ${PRIVATE_LIB_SUBDIR}/openmp)
add_symlink(${PRIVATE_LIB_SUBDIR}/openmp/lib/libomp.so "${OPENMP_LIBRARY}")

# One device runtime serves every GPU. The flags are those of openmp/device.
set(patched "${PROJECT_BINARY_DIR}/openmp/source")
include(PatchedCopy)
make_patched_copy("${openmp}" "${patched}"
  FOLDERS device PATCHES devicertl/llvm22/openmp-device.patch)
file(GLOB sources "${patched}/device/src/*.cpp")
list(FILTER sources EXCLUDE REGEX "/Stub\\.cpp$")
set(modules)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_custom_command(OUTPUT openmp/${name}.o
    COMMAND "${LLVM_TOOLS_BINARY_DIR}/clang++" --no-default-config
            --target=amdgcn-amd-amdhsa -std=c++17 -O3 -DNDEBUG -w -flto
            -fvisibility=hidden -nogpulib -nostdlibinc -fno-rtti -fno-exceptions
            -fconvergent-functions -mllvm -vectorize-slp=false
            -Xclang -mcode-object-version=none -DSHARED_SCRATCHPAD_SIZE=512
            "-ffile-prefix-map=${patched}=openmp"
            "-I${patched}/device/include" "-I${LLVM_PROJECT_SOURCE_DIR}/libc"
            "-I${LLVM_PROJECT_SOURCE_DIR}/offload/include"
            -c "${source}" -o openmp/${name}.o
    DEPENDS "${source}" VERBATIM)
  list(APPEND modules openmp/${name}.o)
endforeach()

set(library "${OPENMP_SUPPORT_DIR}/lib/libompdevice.a")
add_custom_command(OUTPUT "${library}"
  COMMAND "${LLVM_TOOLS_BINARY_DIR}/clang++" --no-default-config
          --target=amdgcn-amd-amdhsa -O3 -flto -r -nostdlib
          -Wl,--lto-emit-llvm ${modules} -o openmp/libomptarget-amdgpu.bc
  COMMAND "${LLVM_TOOLS_BINARY_DIR}/llvm-ar" rcs "${library}" openmp/libomptarget-amdgpu.bc
  DEPENDS ${modules} VERBATIM)
add_custom_target(openmp-device-runtime DEPENDS "${library}")
add_dependencies(openmp-support openmp-device-runtime)
install(FILES "${library}" DESTINATION ${PRIVATE_LIB_SUBDIR}/openmp/lib)
install(FILES devicertl/llvm22/openmp-device.patch DESTINATION share/doc/${PROJECT_NAME})
