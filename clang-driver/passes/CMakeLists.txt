add_library(passes MODULE
  AMDGPU.cpp
  Accesses.cpp
  Calls.cpp
  DebugScopes.cpp
  DeviceRuntime.cpp
  HookCalls.cpp
  Labels.cpp
  LinearAddress.cpp
  Marks.cpp
  Pipeline.cpp
  Plugin.cpp
  PrintAccesses.cpp
  Tables.cpp
  Tracing.cpp
  Variables.cpp
  bounds/AffineRanges.cpp
  bounds/AnchorResults.cpp
  bounds/BoundsCaches.cpp
  bounds/BoundsSource.cpp
  bounds/CheckPlanner.cpp
  bounds/Clusters.cpp
  bounds/ExposeIndices.cpp
  bounds/Fields.cpp
  bounds/FixedBounds.cpp
  bounds/HoistChecks.cpp
  bounds/IndexedBytes.cpp
  bounds/IndexSum.cpp
  bounds/IndexWindows.cpp
  bounds/InsertChecks.cpp
  bounds/KeepLoadsScalar.cpp
  bounds/KeepOffsetsNarrow.cpp
  bounds/LoadArgumentsSingly.cpp
  bounds/MergeChecks.cpp
  bounds/NarrowReach.cpp
  bounds/ProveAccesses.cpp
  bounds/Provenance.cpp
  bounds/SeparateVersions.cpp
  bounds/SumIndices.cpp
  bounds/UnprovenAccesses.cpp
  bounds/Versioning.cpp
  data/DeviceChecks.cpp
  data/DevicePlan.cpp
  data/FillLDS.cpp
  data/FillTest.cpp
  data/FillVariables.cpp
  data/HostBoundary.cpp
  data/HostChecks.cpp
  data/HostWatch.cpp
  data/KernelEffects.cpp
  data/KernelVersions.cpp
  data/MarkUses.cpp
  data/Markers.cpp
  data/SettleUses.cpp
  data/Taint.cpp
  fortran/DescribeDirectives.cpp
  fortran/Designators.cpp
  fortran/NameVariables.cpp
  fortran/NowaitLoops.cpp
  fortran/RequestChecks.cpp
  fortran/RuntimeArrays.cpp
  fortran/RuntimeCalls.cpp
  hooks/AddConstructorKernels.cpp
  hooks/LinkHooks.cpp
  hooks/RelaxOccupancy.cpp
  hooks/ScalarizeHookInputs.cpp
  hooks/ShrinkHooks.cpp
  layout/ChainFrames.cpp
  layout/DescribeImage.cpp
  layout/DynamicFrames.cpp
  layout/LDSLayout.cpp
  layout/LayOutLDS.cpp
  layout/LowerLDSToGlobal.cpp
  layout/PadGlobals.cpp
  prepare/InlineCheckedCalls.cpp
  prepare/KeepBadIndices.cpp
  prepare/KeepHostFrames.cpp
  prepare/KeepLocations.cpp
  prepare/KeepSmallArrays.cpp
  prepare/LocateAccesses.cpp
  prepare/PrepareDeviceCode.cpp
  prepare/PrepareHostCode.cpp
  prepare/PrepareLink.cpp
  prepare/Printf.cpp
  prepare/ReplaceAllocators.cpp
  prepare/RequireDeviceRuntime.cpp
  prepare/ResolveWorkCalls.cpp
  prepare/ScalarizeAddresses.cpp
  prepare/UnifyStdio.cpp
  prepare/UnpinVariables.cpp
  races/Captures.cpp
  races/Disjointness.cpp
  races/Effects.cpp
  races/HostChecks.cpp
  races/Idioms.cpp
  races/InsertChecks.cpp
  races/Intervals.cpp
  races/MarkAccesses.cpp
  races/MarkOrder.cpp
  races/Markers.cpp
  races/PlanChecks.cpp
  repairs/AdmitRecursion.cpp
  repairs/AnchorFunctions.cpp
  repairs/AwaitWriteBacks.cpp
  repairs/DropNoBuiltin.cpp
  repairs/FreezeIndices.cpp
  repairs/GlobalizeVariables.cpp
  repairs/HideFrameIndices.cpp
  repairs/HoistAllocas.cpp
  repairs/KeepQueries.cpp
  repairs/LocateVariantCalls.cpp
  repairs/PinSpillRegisters.cpp
  repairs/PlacePlainLDS.cpp
  repairs/RepairSchedules.cpp
  repairs/Repairs.cpp
  repairs/RescopeLocations.cpp
  repairs/RestoreLoopBarriers.cpp
  repairs/ScaleDynamicAllocas.cpp
  repairs/SupplyLibC.cpp
  repairs/WidenArgumentMemory.cpp
  repairs/WrapParallelRegions.cpp
  stable/CallerRuntime.cpp
  stable/InferImplicitInputs.cpp
  stable/RemoveChecks.cpp
  stable/StableChecks.cpp
  traps/Traps.cpp)
target_include_directories(passes PRIVATE .)
target_compile_definitions(passes PRIVATE PROJECT_VERSION="${PROJECT_VERSION}")
target_link_libraries(passes PRIVATE project-settings device-abi LLVM)
precompile(passes llvm/Analysis/LoopInfo.h llvm/Analysis/OptimizationRemarkEmitter.h
  llvm/Analysis/ValueTracking.h llvm/IR/DebugInfo.h llvm/IR/IRBuilder.h
  llvm/IR/InstIterator.h llvm/IR/Module.h llvm/IR/PassManager.h llvm/IR/PatternMatch.h
  llvm/Support/CommandLine.h llvm/Transforms/Utils/BasicBlockUtils.h
  llvm/Transforms/Utils/Cloning.h llvm/Transforms/Utils/ScalarEvolutionExpander.h)
set_target_properties(passes PROPERTIES
  PREFIX "" CXX_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY "${PRIVATE_LIB_DIR}")
install(TARGETS passes DESTINATION ${PRIVATE_LIB_SUBDIR})
