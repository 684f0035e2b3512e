add_library(passes MODULE
  AMDGPU.cpp
  Accesses.cpp
  AdmitRecursion.cpp
  AnchorFunctions.cpp
  BoundsAtHand.cpp
  CallerRuntime.cpp
  ChainFrames.cpp
  Forecast.cpp
  HoistChecks.cpp
  HookCalls.cpp
  InferImplicitInputs.cpp
  InlineCheckedCalls.cpp
  InsertChecks.cpp
  LayOutLDS.cpp
  LinearAddress.cpp
  LinkHooks.cpp
  LowerLDSToGlobal.cpp
  Marks.cpp
  MergeChecks.cpp
  PadGlobals.cpp
  Plugin.cpp
  PrepareDeviceCode.cpp
  PrepareHostCode.cpp
  PrepareLink.cpp
  Printf.cpp
  ProveAccesses.cpp
  Provenance.cpp
  RelaxOccupancy.cpp
  RemoveChecks.cpp
  RepairSchedules.cpp
  ReplaceAllocators.cpp
  StableChecks.cpp
  SupplyLibC.cpp
  Variables.cpp
  Versioning.cpp
  WidenArgumentMemory.cpp)
target_compile_definitions(passes PRIVATE PROJECT_VERSION="${PROJECT_VERSION}")
target_link_libraries(passes PRIVATE project-settings device-abi LLVM)
set_target_properties(passes PROPERTIES
  PREFIX "" CXX_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY "${PRIVATE_LIB_DIR}")
install(TARGETS passes DESTINATION ${PRIVATE_LIB_SUBDIR})
