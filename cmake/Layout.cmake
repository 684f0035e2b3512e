# The build tree has the layout of an installation. Libraries go in a folder of
# their own, so that they never shadow the system's.

set(PRIVATE_LIB_SUBDIR lib/omptarget-asan)
set(BIN_DIR "${PROJECT_BINARY_DIR}/bin")
set(PRIVATE_LIB_DIR "${PROJECT_BINARY_DIR}/${PRIVATE_LIB_SUBDIR}")

# Released programs look for the LLVM 19 toolchain under the plain name.
set(PACKAGE_NAME ${PROJECT_NAME})
if(NOT LLVM_VERSION_MAJOR EQUAL 19)
  string(APPEND PACKAGE_NAME -${LLVM_VERSION_MAJOR})
endif()
# Under /usr/local, our clang would hide the system's.
set(OWN_PREFIX /opt/${PACKAGE_NAME})
if(CMAKE_INSTALL_PREFIX_INITIALIZED_TO_DEFAULT)
  set_property(CACHE CMAKE_INSTALL_PREFIX PROPERTY VALUE "${OWN_PREFIX}")
endif()
set(CMAKE_INSTALL_RPATH "${LLVM_LIBRARY_DIR}")
set(CMAKE_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
install(SCRIPT "${CMAKE_CURRENT_LIST_DIR}/packaging/SpareOtherClang.cmake")

# Makes `path` a symbolic link to `target`, in the build tree and once installed.
function(add_symlink path target)
  cmake_path(GET path PARENT_PATH folder)
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}")
  file(CREATE_LINK "${target}" "${PROJECT_BINARY_DIR}/${path}" SYMBOLIC)
  install(FILES "${PROJECT_BINARY_DIR}/${path}" DESTINATION "${folder}")
endfunction()
