# Installs the manual and the licences, and has CPack make a .deb and a tarball.

set(doc_dir share/doc/${PROJECT_NAME})
install(DIRECTORY docs examples DESTINATION ${doc_dir})
install(FILES
  README.md
  LICENSE.TXT
  cmake/packaging/NOTICE.TXT
  cmake/packaging/ROCm-Device-Libs-LICENSE.TXT
  plugin-amdgpu-asan/libomptarget/${LLVM_VERSION_DIR}/hsa.patch
  plugin-amdgpu-asan/libomptarget/${LLVM_VERSION_DIR}/seams.patch
  DESTINATION ${doc_dir})

set(CPACK_PACKAGE_NAME ${PACKAGE_NAME})
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_OWN_PREFIX "${OWN_PREFIX}")
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_LIST_DIR}/packaging/Generators.cmake")
set(CPACK_PACKAGE_CONTACT "The omptarget-asan developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "AddressSanitizer for OpenMP offload on AMD GPUs")
set(CPACK_PACKAGE_DESCRIPTION
  "A Clang driver, a libomptarget and a GPU simulator, in ${OWN_PREFIX}.")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# That finds the libraries that we link, but for libLLVM. The list has the rest.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(n ${LLVM_VERSION_MAJOR})
set(openmp_19 libomp-19-dev)
set(openmp_22 liboffload-22-dev)
set(toolchain
  clang-${n} clang-tools-${n} libclang-rt-${n}-dev libllvm${n} lld-${n} llvm-${n} ${openmp_${n}})
list(TRANSFORM toolchain APPEND " (>= 1:${LLVM_PACKAGE_VERSION})")
list(JOIN toolchain ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
if(OMPTARGET_ASAN_FORTRAN)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS flang-${n})
endif()

include(CPack)
