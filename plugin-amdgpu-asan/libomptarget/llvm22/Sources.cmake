set(library_folder libomptarget)
set(more_library_sources KernelLanguage/API.cpp)
set(more_plugin_sources src/OffloadError.cpp)
# It declares an entry point with other types than the headers do.
set_source_files_properties("${offload}/libomptarget/KernelLanguage/API.cpp"
  PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

# The RPC server is libc's.
target_include_directories(offload-headers SYSTEM INTERFACE "${LLVM_PROJECT_SOURCE_DIR}/libc")

# Two headers come from TableGen files, through one of offload-tblgen's back ends.
set(tblgen "${LLVM_PROJECT_SOURCE_DIR}/offload/tools/offload-tblgen")
add_executable(offload-generate-header llvm22/GenerateHeader.cpp "${tblgen}/MiscGen.cpp")
target_include_directories(offload-generate-header SYSTEM PRIVATE "${tblgen}" ${LLVM_INCLUDE_DIRS})
target_compile_options(offload-generate-header PRIVATE -O0 -w)
# As a file, since the target would bring a second copy of libLLVM's Support.
target_link_libraries(offload-generate-header PRIVATE $<TARGET_FILE:LLVMTableGen> LLVM)

set(api "${LLVM_PROJECT_SOURCE_DIR}/offload/liboffload/API")
file(GLOB definitions "${api}/*.td")
set(generate offload-generate-header "-I${api}" "${api}/OffloadAPI.td")
add_custom_command(OUTPUT include/OffloadErrcodes.inc include/OffloadInfo.inc
  COMMAND ${generate} -o include/OffloadErrcodes.inc
  COMMAND ${generate} -o include/OffloadInfo.inc -gen-info
  DEPENDS offload-generate-header ${definitions} VERBATIM)
add_custom_target(offload-generated-headers
  DEPENDS include/OffloadErrcodes.inc include/OffloadInfo.inc)
add_dependencies(offload-headers offload-generated-headers)
