find_library(CLANG_LIBRARY clang-cpp PATHS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH REQUIRED)

add_executable(driver
  CallerRuntime.cpp
  CommandLine.cpp
  ConfigFiles.cpp
  Flags.cpp
  Installation.cpp
  JobEditor.cpp
  Main.cpp)
target_compile_definitions(driver PRIVATE
  PRIVATE_LIB_SUBDIR="${PRIVATE_LIB_SUBDIR}"
  PROJECT_VERSION="${PROJECT_VERSION}"
  STOCK_CLANG="${LLVM_TOOLS_BINARY_DIR}/clang")
target_link_libraries(driver PRIVATE project-settings "${CLANG_LIBRARY}" LLVM)
set_target_properties(driver PROPERTIES
  OUTPUT_NAME clang RUNTIME_OUTPUT_DIRECTORY "${BIN_DIR}")
add_dependencies(driver passes devicertl)

file(MAKE_DIRECTORY "${BIN_DIR}")
file(CREATE_LINK clang "${BIN_DIR}/clang++" SYMBOLIC)
file(COPY "${ROCM_DEVICE_LIBS_DIR}/" DESTINATION "${PRIVATE_LIB_DIR}/amdgcn/bitcode"
  FOLLOW_SYMLINK_CHAIN FILES_MATCHING PATTERN "*.bc")
