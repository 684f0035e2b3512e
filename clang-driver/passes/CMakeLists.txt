add_library(passes MODULE
  AMDGPU.cpp
  Accesses.cpp
  HookCalls.cpp
  Marks.cpp
  Plugin.cpp
  Variables.cpp
  checks/BoundsAtHand.cpp
  checks/Clusters.cpp
  checks/ExposeIndices.cpp
  checks/Fields.cpp
  checks/Forecast.cpp
  checks/HoistChecks.cpp
  checks/IndexSum.cpp
  checks/IndexWindows.cpp
  checks/InsertChecks.cpp
  checks/LinearAddress.cpp
  checks/LinkHooks.cpp
  checks/LocateAccesses.cpp
  checks/MergeChecks.cpp
  checks/NarrowReach.cpp
  checks/ProveAccesses.cpp
  checks/Provenance.cpp
  checks/RelaxOccupancy.cpp
  checks/ShrinkHooks.cpp
  checks/Versioning.cpp
  layout/ChainFrames.cpp
  layout/LayOutLDS.cpp
  layout/LowerLDSToGlobal.cpp
  layout/PadGlobals.cpp
  prepare/InlineCheckedCalls.cpp
  prepare/PrepareDeviceCode.cpp
  prepare/PrepareHostCode.cpp
  prepare/PrepareLink.cpp
  prepare/Printf.cpp
  prepare/ReplaceAllocators.cpp
  repairs/AdmitRecursion.cpp
  repairs/AnchorFunctions.cpp
  repairs/PinSpillRegisters.cpp
  repairs/RepairSchedules.cpp
  repairs/SupplyLibC.cpp
  repairs/WidenArgumentMemory.cpp
  stable/CallerRuntime.cpp
  stable/InferImplicitInputs.cpp
  stable/RemoveChecks.cpp
  stable/StableChecks.cpp)
target_include_directories(passes PRIVATE .)
target_compile_definitions(passes PRIVATE PROJECT_VERSION="${PROJECT_VERSION}")
target_link_libraries(passes PRIVATE project-settings device-abi LLVM)
set_target_properties(passes PROPERTIES
  PREFIX "" CXX_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY "${PRIVATE_LIB_DIR}")
install(TARGETS passes DESTINATION ${PRIVATE_LIB_SUBDIR})
