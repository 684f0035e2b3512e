# The sanitizer's host side. Only libomptarget/ sees libomptarget's headers.

add_library(sanitizer STATIC
  Device.cpp
  FatalSignals.cpp
  ProcessHooks.cpp
  Sanitizer.cpp
  Watchdog.cpp
  data/BadBytes.cpp
  data/Buffer.cpp
  data/Causes.cpp
  data/Coherence.cpp
  data/DataChecker.cpp
  data/Diagnosis.cpp
  data/HostAccesses.cpp
  data/HostEvents.cpp
  data/HostWatch.cpp
  data/Launches.cpp
  data/Replica.cpp
  data/Transfer.cpp
  data/UncheckedCode.cpp
  faults/Backlog.cpp
  faults/FaultCollector.cpp
  faults/LaunchLog.cpp
  launch/ArgumentBounds.cpp
  launch/ArgumentSegment.cpp
  launch/CheckedDevice.cpp
  launch/DeviceShadow.cpp
  launch/KernelFilter.cpp
  launch/LaunchPlanner.cpp
  launch/Windows.cpp
  mapping/CopiedPointers.cpp
  mapping/Mapping.cpp
  mapping/MappingModel.cpp
  mapping/MappingTable.cpp
  mapping/Poisoner.cpp
  memory/AdoptedMemory.cpp
  memory/AllocationMap.cpp
  memory/Allocator.cpp
  memory/BlockPool.cpp
  memory/ImageMemory.cpp
  memory/LockedMemory.cpp
  memory/ShadowTable.cpp
  options/NamePattern.cpp
  options/Options.cpp
  print/Console.cpp
  print/Message.cpp
  print/MessageReader.cpp
  program/Event.cpp
  program/Image.cpp
  program/fortran/ArrayShape.cpp
  program/fortran/Names.cpp
  program/types/DataType.cpp
  program/types/DebugInfo.cpp
  program/types/ItemTypes.cpp
  program/types/TypedObject.cpp
  queue/FaultQueue.cpp
  queue/RingReader.cpp
  races/Causes.cpp
  races/Diagnosis.cpp
  races/Footprint.cpp
  races/LaunchShadow.cpp
  races/RaceChecker.cpp
  races/RegionChecker.cpp
  races/Tables.cpp
  races/TaskGraph.cpp
  races/Workspace.cpp
  report/Causes.cpp
  report/DeviceFaults.cpp
  report/Explanation.cpp
  report/HostFaults.cpp
  report/HostMemory.cpp
  report/JSONFormat.cpp
  report/Log.cpp
  report/MappingConflicts.cpp
  report/Naming.cpp
  report/Objects.cpp
  report/OtherMapping.cpp
  report/Overflows.cpp
  report/Report.cpp
  report/Reporter.cpp
  report/RuntimeFailures.cpp
  report/Suppressions.cpp
  report/Symbolizer.cpp
  report/TextFormat.cpp
  report/pointers/BadPointer.cpp
  report/pointers/PointerOrigin.cpp
  report/pointers/StoredPointers.cpp
  unified/CleanRanges.cpp
  unified/Diagnosis.cpp
  unified/HostBounds.cpp
  unified/HostHints.cpp
  unified/PointerNames.cpp
  unified/XnackAdvice.cpp)
target_include_directories(sanitizer PUBLIC . include)
target_link_libraries(sanitizer
  PRIVATE project-settings ${CMAKE_DL_LIBS} PUBLIC device-abi LLVM)
precompile(sanitizer llvm/ADT/StringExtras.h llvm/DebugInfo/Symbolize/Symbolize.h
  llvm/Object/ELFObjectFile.h llvm/Support/FormatVariadic.h
  condition_variable deque map mutex set thread)

configure_file(include/omptarget-asan.h "${PRIVATE_LIB_DIR}/include/omptarget-asan.h" COPYONLY)
install(FILES include/omptarget-asan.h DESTINATION ${PRIVATE_LIB_SUBDIR}/include)
# For files that do not offload, to which the driver adds nothing.
add_symlink(include/omptarget-asan.h ../${PRIVATE_LIB_SUBDIR}/include/omptarget-asan.h)
if(LLVM_VERSION_MAJOR EQUAL 22)
  configure_file(include/llvm22/asan_interface.h
    "${PRIVATE_LIB_DIR}/include/sanitizer/asan_interface.h" COPYONLY)
  install(FILES include/llvm22/asan_interface.h DESTINATION ${PRIVATE_LIB_SUBDIR}/include/sanitizer)
else()
  configure_file(include/llvm19/stdio.h "${PRIVATE_LIB_DIR}/include/stdio.h" COPYONLY)
  install(FILES include/llvm19/stdio.h DESTINATION ${PRIVATE_LIB_SUBDIR}/include)
endif()

add_subdirectory(libomptarget)
