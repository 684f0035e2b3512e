add_unit_tests(SanitizerTests
  SOURCES AllocatorTest.cpp ArgumentSegmentTest.cpp CopiedPointersTest.cpp
          DeviceHeapTest.cpp FaultQueueTest.cpp HostShadowTest.cpp MappingTableTest.cpp
          OptionsTest.cpp PoisonTest.cpp RaceHistoryTest.cpp ShadowTest.cpp WindowTest.cpp
  LIBRARIES sanitizer)

if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  add_unit_tests(ThreadSanitizedTests
    SOURCES ConcurrencyTest.cpp "${PROJECT_SOURCE_DIR}/plugin-amdgpu-asan/queue/RingReader.cpp"
    LIBRARIES device-abi LLVM)
  target_include_directories(ThreadSanitizedTests PRIVATE "${PROJECT_SOURCE_DIR}/plugin-amdgpu-asan")
  target_compile_options(ThreadSanitizedTests PRIVATE -fsanitize=thread -g)
  target_link_options(ThreadSanitizedTests PRIVATE -fsanitize=thread)
endif()
