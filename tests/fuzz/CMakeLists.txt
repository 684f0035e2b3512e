# libFuzzer targets. Each compiles the code that it tests, to get its coverage.

set(plugin "${PROJECT_SOURCE_DIR}/plugin-amdgpu-asan")

function(add_fuzzer name source)
  list(TRANSFORM ARGN PREPEND "${plugin}/")
  add_executable(${name} ${source} ${ARGN})
  target_compile_options(${name} PRIVATE -O1 -fsanitize=fuzzer,address)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer,address)
  target_link_libraries(${name} PRIVATE project-settings sanitizer)
endfunction()

add_fuzzer(fuzz-options OptionsFuzzer.cpp options/Options.cpp)
add_fuzzer(fuzz-suppressions SuppressionsFuzzer.cpp options/NamePattern.cpp
  report/Suppressions.cpp)
add_fuzzer(fuzz-records RecordsFuzzer.cpp queue/RingReader.cpp report/DeviceFaults.cpp)
