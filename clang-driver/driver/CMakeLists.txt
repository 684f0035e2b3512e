find_library(CLANG_LIBRARY PATHS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH REQUIRED
  NAMES clang-cpp libclang-cpp.so.${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR})

add_executable(driver
  CallerRuntime.cpp
  CommandLine.cpp
  ConfigFiles.cpp
  Flags.cpp
  Flang.cpp
  FlangCommand.cpp
  Installation.cpp
  JobEditor.cpp
  LinkInputs.cpp
  Main.cpp
  OffloadLink.cpp
  ${LLVM_VERSION_DIR}/DeviceLink.cpp)
target_include_directories(driver PRIVATE .)
target_compile_definitions(driver PRIVATE
  PRIVATE_LIB_SUBDIR="${PRIVATE_LIB_SUBDIR}"
  PROJECT_VERSION="${PROJECT_VERSION}"
  STOCK_CLANG="${LLVM_TOOLS_BINARY_DIR}/clang"
  STOCK_FLANG="${LLVM_TOOLS_BINARY_DIR}/flang"
  STOCK_LIBRARY_DIR="${LLVM_LIBRARY_DIR}")
target_link_libraries(driver PRIVATE project-settings "${CLANG_LIBRARY}" LLVM)
precompile(driver clang/Driver/Compilation.h clang/Driver/Driver.h clang/Frontend/CompilerInvocation.h
  clang/Driver/ToolChain.h llvm/IR/Module.h llvm/Support/CommandLine.h)
set_target_properties(driver PROPERTIES
  OUTPUT_NAME clang RUNTIME_OUTPUT_DIRECTORY "${BIN_DIR}")
add_dependencies(driver passes devicertl openmp-support)
install(TARGETS driver DESTINATION bin)
add_symlink(bin/clang++ clang)
if(OMPTARGET_ASAN_FORTRAN)
  add_symlink(bin/flang clang)
  add_dependencies(driver fortran-device-runtime)
endif()

# CMake looks for these beside the compiler, and else takes those of any LLVM.
foreach(tool clang-scan-deps llvm-ar llvm-nm llvm-ranlib)
  add_symlink(bin/${tool} "${LLVM_TOOLS_BINARY_DIR}/${tool}")
endforeach()
configure_file(tools.cfg.in "${BIN_DIR}/${LLVM_HOST_TRIPLE}.cfg" @ONLY)
install(FILES "${BIN_DIR}/${LLVM_HOST_TRIPLE}.cfg" DESTINATION bin)

file(COPY "${ROCM_DEVICE_LIBS_DIR}/" DESTINATION "${PRIVATE_LIB_DIR}/amdgcn/bitcode"
  FOLLOW_SYMLINK_CHAIN FILES_MATCHING PATTERN "*.bc")
install(DIRECTORY "${PRIVATE_LIB_DIR}/amdgcn" DESTINATION ${PRIVATE_LIB_SUBDIR})
