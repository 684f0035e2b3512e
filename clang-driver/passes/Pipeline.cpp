//===- Pipeline.cpp - The order of the passes -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Checks are placed at the end of the device link. By then openmp-opt has done
// its work undisturbed, and inlining shows which kernel argument or variable a
// pointer comes from. The earlier passes only keep what that step needs.
//
// Each rule of order stands beside the pass that it binds.
//
//===----------------------------------------------------------------------===//

#include "Pipeline.h"
#include "AMDGPU.h"
#include "DeviceRuntime.h"
#include "Marks.h"
#include "Passes.h"
#include "data/DataPasses.h"
#include "fortran/FortranPasses.h"
#include "prepare/KeepBadIndices.h"
#include "prepare/KeepLocations.h"
#include "prepare/KeepSmallArrays.h"
#include "races/RacePasses.h"
#include "repairs/Repairs.h"
#include "stable/StablePasses.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/IPO/AlwaysInliner.h"
#include "llvm/Transforms/IPO/DeadArgumentElimination.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/IPO/GlobalOpt.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Instrumentation/AddressSanitizer.h"
#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/InferAddressSpaces.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"

using namespace llvm;
using namespace omptarget_asan;

namespace {

/// Runs passes on those modules that satisfy a condition.
class ConditionalPasses : public RequiredPass<ConditionalPasses> {
public:
  using Condition = bool (*)(const Module &);

  template <typename... PassTs>
  explicit ConditionalPasses(Condition Applies, PassTs... Each)
      : Applies(Applies) {
    (Passes.addPass(std::move(Each)), ...);
  }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &AM) {
    return Applies(M) ? Passes.run(M, AM) : PreservedAnalyses::all();
  }

private:
  Condition Applies;
  ModulePassManager Passes;
};

} // namespace

template <typename... PassTs>
static ModuleToFunctionPassAdaptor forEachFunction(PassTs... Each) {
  FunctionPassManager Passes;
  (Passes.addPass(std::move(Each)), ...);
  return createModuleToFunctionPassAdaptor(std::move(Passes));
}

static bool isDeviceCode(const Module &M) { return amdgpu::isTargetOf(M); }
static bool isHostCode(const Module &M) { return !isDeviceCode(M); }

static bool isPlainDeviceCode(const Module &M) {
  return isDeviceCode(M) && !isChecked(M);
}

static bool isNotOpenMP(const Module &M) { return !isOpenMPDeviceCode(M); }

static bool hasAnyChecks(const Module &M) {
  return isChecked(M) || isCheckedPerFile(M);
}

static bool isPlainAndPrints(const Module &M) {
  return isPlainDeviceCode(M) && LowerPrintfPass::isNeeded(M);
}

static ModulePassManager buildChecks(PassBuilder &PB, OptimizationLevel Level) {
  bool Optimizes = Level != OptimizationLevel::O0;
  ModulePassManager Passes;

  // Settle which accesses there are, and in which function.
  if (Optimizes) {
    Passes.addPass(ResolveWorkCallsPass());
    Passes.addPass(InlineCheckedCallsPass());
    Passes.addPass(GlobalDCEPass());
    Passes.addPass(forEachFunction(ReleasePinsPass()));
  }
  // The pins still keep in memory what may overflow.
  Passes.addPass(
      ConditionalPasses(data::hasChecks, data::PromoteVariablesPass()));
  // No pass may delete an access from here until it has its checks.
  Passes.addPass(UnpinVariablesPass());
  Passes.addPass(ReplaceAllocatorsPass());
  Passes.addPass(LowerPrintfPass());
  Passes.addPass(ReportTrapsPass());
  // Lines are settled before any code is copied.
  if (Optimizes)
    Passes.addPass(forEachFunction(ScalarizeAddressesPass(),
                                   InferAddressSpacesPass(),
                                   LocateAccessesPass(), LoopSimplifyPass()));

  // The markers have delayed openmp-opt, which leaves state that nothing reads.
  if (Optimizes)
    Passes.addPass(ConditionalPasses(races::hasChecks, GlobalOptPass()));
  // Bounds checks would hide where pointers come from.
  Passes.addPass(ConditionalPasses(races::hasChecks,
                                   forEachFunction(races::PruneMarkersPass()),
                                   races::PlanChecksPass()));
  Passes.addPass(ConditionalPasses(data::hasChecks, data::SettleUsesPass(),
                                   data::PlanDeviceChecksPass()));

  // Bounds, cheapest proof first. These leave marks and range queries that only
  // InsertChecksPass understands, so none of LLVM's passes may come between.
  if (Optimizes)
    Passes.addPass(forEachFunction(ProveAccessesPass(), ExposeIndicesPass(),
                                   SumIndicesPass(), GatherMembersPass(),
                                   HoistChecksPass(), MergeChecksPass()));
  Passes.addPass(InsertChecksPass());
  // They see only what is performed, and would keep loops from being versioned.
  Passes.addPass(
      ConditionalPasses(data::hasChecks, data::InsertDeviceChecksPass()));
  // What they add is not for the other checks to see.
  Passes.addPass(
      ConditionalPasses(races::hasChecks, races::InsertChecksPass()));
  // The anchors must hold against InstCombine too.
  if (Optimizes)
    Passes.addPass(forEachFunction(
        SROAPass(SROAOptions::ModifyCFG), EarlyCSEPass(/*UseMemorySSA=*/true),
        AnchorResultsPass(), InstCombinePass(), SimplifyCFGPass(), ADCEPass(),
        KeepLoadsScalarPass(), KeepOffsetsNarrowPass(),
        RecomputeAddressesPass(), SeparateVersionsPass(),
        LoadArgumentsSinglyPass()));
  // It must see which variables escape, before ChainFramesPass merges them.
  Passes.addPass(NarrowReachPass());

  // Layout hides each variable's size, so it follows all checks. Every hook
  // call must exist by now, to be given its call stack.
  Passes.addPass(ChainFramesPass());
  // It publishes the stack reserve that ChainFramesPass has found.
  Passes.addPass(LayOutLDSPass());
  Passes.addPass(DescribeImagePass());

  // The hooks come last, so that they are never checked, chained or padded.
  Passes.addPass(LinkHooksPass());
  Passes.addPass(GlobalDCEPass());
  Passes.addPass(ShrinkHooksPass());
  Passes.addPass(DeadArgumentEliminationPass());
  if (Optimizes)
    Passes.addPass(ScalarizeHookInputsPass());
  Passes.addPass(forEachFunction(DetachHookArgumentsPass()));
  Passes.addPass(amdgpu::TargetPass::attributor(PB));
  // The attributor is what sets the occupancy.
  Passes.addPass(RelaxOccupancyPass());
  return Passes;
}

static void addLinkStart(ModulePassManager &Passes) {
  // Only the link of OpenMP code is given the hooks.
  if (hasHookBitcode())
    Passes.addPass(ConditionalPasses(isDeviceCode, RequireDeviceRuntimePass()));
  // The runtime's functions are still as it was shipped.
  if (needs(Repair::RepairSchedules))
    Passes.addPass(ConditionalPasses(isChecked, RepairSchedulesPass()));
  Passes.addPass(ConditionalPasses(isChecked, MarkRuntimeTrapsPass()));
  if (needs(Repair::DropNoBuiltin))
    Passes.addPass(ConditionalPasses(isDeviceCode, DropNoBuiltinPass()));
  if (needs(Repair::AdmitNesting))
    Passes.addPass(ConditionalPasses(isDeviceCode, AdmitNestingPass()));
  if (needs(Repair::HoistAllocas))
    Passes.addPass(
        ConditionalPasses(isDeviceCode, forEachFunction(HoistAllocasPass())));
  Passes.addPass(ConditionalPasses(isDeviceCode, fortran::BufferOutputPass()));
  if (needs(Repair::RestoreLoopBarriers))
    Passes.addPass(ConditionalPasses(isDeviceCode, RestoreLoopBarriersPass()));
  if (needs(Repair::NestBarrierLoops))
    Passes.addPass(ConditionalPasses(isDeviceCode, NestBarrierLoopsPass()));
  // It must see every barrier.
  Passes.addPass(ConditionalPasses(races::hasChecks, races::MarkOrderPass()));
  // The first may mark the module as checked, and the last acts on that, for
  // the functions that the others have added too.
  Passes.addPass(ConditionalPasses(isDeviceCode, ResolveStableHooksPass(),
                                   UnifyStdioPass(), PreparePrintfPass(),
                                   SupplyLibCPass(), PrepareLinkPass()));
}

static void addLinkEnd(PassBuilder &PB, ModulePassManager &Passes,
                       OptimizationLevel Level) {
  // Below -O2 nothing has been inlined or removed yet. The first round makes
  // calls direct that the second inlines.
  Passes.addPass(ConditionalPasses(
      isDeviceCode, GlobalDCEPass(), AlwaysInlinerPass(), AlwaysInlinerPass(),
      GlobalDCEPass(), fortran::RefuseUnsupportedPass()));
  // Again, for the headers that the link has merged.
  if (needs(Repair::NestBarrierLoops))
    Passes.addPass(ConditionalPasses(isDeviceCode, NestBarrierLoopsPass()));
  Passes.addPass(ConditionalPasses(isChecked, buildChecks(PB, Level)));
  Passes.addPass(ConditionalPasses(isPlainAndPrints, LowerPrintfPass(),
                                   LinkHooksPass(),
                                   amdgpu::TargetPass::attributor(PB)));
  if (needs(Repair::PlacePlainLDS))
    Passes.addPass(ConditionalPasses(isPlainDeviceCode, PlacePlainLDSPass()));
  // After the layout, for which their indirect calls would mean a deep stack.
  Passes.addPass(
      ConditionalPasses(hasAnyChecks, AddConstructorKernelsPass(PB)));
  Passes.addPass(InferImplicitInputsPass(PB));

  // The repairs of the code generator must see the final set of functions.
  if (needs(Repair::PinSpillRegisters) && Level != OptimizationLevel::O0)
    Passes.addPass(ConditionalPasses(isDeviceCode, PinSpillRegistersPass()));
  if (needs(Repair::AwaitWriteBacks))
    Passes.addPass(ConditionalPasses(isDeviceCode,
                                     forEachFunction(AwaitWriteBacksPass())));
  if (needs(Repair::FreezeIndices))
    Passes.addPass(
        ConditionalPasses(isChecked, forEachFunction(FreezeIndicesPass())));
  if (needs(Repair::HideFrameIndices))
    Passes.addPass(ConditionalPasses(isDeviceCode,
                                     forEachFunction(HideFrameIndicesPass())));
  if (needs(Repair::ScaleDynamicAllocas))
    Passes.addPass(ConditionalPasses(
        isDeviceCode, forEachFunction(ScaleDynamicAllocasPass())));
  // Again, for the internal copies that openmp-opt has made.
  if (needs(Repair::DropNoBuiltin))
    Passes.addPass(ConditionalPasses(isDeviceCode, DropNoBuiltinPass()));
  if (needs(Repair::AdmitRecursion))
    Passes.addPass(ConditionalPasses(isDeviceCode, AdmitRecursionPass()));
  if (needs(Repair::AnchorFunctions))
    Passes.addPass(ConditionalPasses(isDeviceCode, AnchorFunctionsPass()));
  Passes.addPass(PrintStatisticsPass());
}

/// The driver loads us into the compiler only for a checked compilation.
static void extendCompilation(PassBuilder &PB) {
  // Before the optimizer dissolves variables and speculates loads.
  PB.registerPipelineStartEPCallback([](ModulePassManager &Passes,
                                        OptimizationLevel Level) {
    Passes.addPass(ConditionalPasses(isDeviceCode, PrepareDeviceCodePass(),
                                     KeepTrapsPass()));
    if (needs(Repair::LocateVariantCalls))
      Passes.addPass(ConditionalPasses(
          isDeviceCode, forEachFunction(LocateVariantCallsPass())));
    Passes.addPass(
        ConditionalPasses(isHostCode, forEachFunction(KeepHostFramesPass())));
    // The variables have their labels by now.
    if (data::isRequested()) {
      Passes.addPass(data::MarkUsesPass(Level != OptimizationLevel::O0 &&
                                        !fortran::isUnoptimized()));
      Passes.addPass(
          ConditionalPasses(isDeviceCode, data::FillVariablesPass()));
    }
    // A variable in a register needs no marker, and shows what counts a loop.
    if (races::isRequested() && Level != OptimizationLevel::O0)
      Passes.addPass(ConditionalPasses(
          isDeviceCode, forEachFunction(SROAPass(SROAOptions::PreserveCFG))));
    if (races::isRequested())
      Passes.addPass(
          ConditionalPasses(isDeviceCode, races::MarkAccessesPass()));
  });
  // Clang registers LLVM's ASan pass after this, so these precede it.
  PB.registerOptimizerLastEPCallback([](ModulePassManager &Passes, auto...) {
    Passes.addPass(ConditionalPasses(isChecked, HideFromStockPass()));
    // First, so that it sees the program's own calls of free.
    if (data::isRequested())
      Passes.addPass(ConditionalPasses(isHostCode, data::SettleUsesPass(),
                                       data::InsertHostChecksPass()));
    if (races::isRequested())
      Passes.addPass(
          ConditionalPasses(isHostCode, races::InsertHostChecksPass()));
    Passes.addPass(ConditionalPasses(isHostCode, PrepareHostCodePass()));
    Passes.addPass(ConditionalPasses(isDeviceCode, PrintStatisticsPass()));
  });
}

/// It loads us into every device link.
static void extendLink(PassBuilder &PB) {
  PB.registerFullLinkTimeOptimizationEarlyEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel) {
        addLinkStart(Passes);
      });
  // Between openmp-opt and the passes that delete calls.
  if (hasHookBitcode() && needs(Repair::WidenArgumentMemory))
    PB.registerPeepholeEPCallback(
        [](FunctionPassManager &Passes, OptimizationLevel) {
          Passes.addPass(WidenArgumentMemoryPass());
        });
  PB.registerFullLinkTimeOptimizationLastEPCallback(
      [&PB](ModulePassManager &Passes, OptimizationLevel Level) {
        addLinkEnd(PB, Passes, Level);
      });

  // The target would merge LDS variables before LayOutLDSPass sees them. The
  // code generator still does so for those that we leave.
  if (PassInstrumentationCallbacks *Callbacks =
          PB.getPassInstrumentationCallbacks())
    Callbacks->registerShouldRunOptionalPassCallback(
        [](StringRef Pass, const Any &) {
          return !is_contained(amdgpu::LowerLDSPassNames, Pass);
        });
}

/// Surrounds LLVM's own ASan pass.
static void extendPerFileChecks(PassBuilder &PB) {
  PB.registerOptimizerLastEPCallback([](ModulePassManager &Passes, auto...) {
    Passes.addPass(ExemptDispatchLoadsPass());
  });
  PB.registerPipelineStartEPCallback(
      [&PB](ModulePassManager &Passes, OptimizationLevel) {
        Passes.addPass(PrepareIRInputPass());
        // Clang has registered LLVM's ASan pass by now, so these follow it.
        PB.registerOptimizerLastEPCallback(
            [&PB](ModulePassManager &Passes, auto...) {
              Passes.addPass(FinishStableChecksPass());
              // OpenMP code has yet to be linked, and gets these then.
              Passes.addPass(ConditionalPasses(isNotOpenMP,
                                               AddConstructorKernelsPass(PB)));
              if (needs(Repair::AwaitWriteBacks))
                Passes.addPass(ConditionalPasses(
                    isNotOpenMP, forEachFunction(AwaitWriteBacksPass())));
              if (needs(Repair::DropNoBuiltin))
                Passes.addPass(DropNoBuiltinPass());
              Passes.addPass(InferImplicitInputsPass(PB));
            });
      });
}

static void extendForChecks(PassBuilder &PB) {
  if (checksPerFile())
    return extendPerFileChecks(PB);
  // In both, after each round of inlining and forwarding.
  PB.registerPeepholeEPCallback(
      [](FunctionPassManager &Passes, OptimizationLevel) {
        Passes.addPass(data::PruneUsesPass());
        Passes.addPass(races::PruneMarkersPass());
      });
  extendCompilation(PB);
  extendLink(PB);
  if (PassInstrumentationCallbacks *Callbacks =
          PB.getPassInstrumentationCallbacks()) {
    keepLocationsOfAccesses(*Callbacks);
    keepBadIndices(*Callbacks);
    keepSmallArrays(*Callbacks);
    if (needs(Repair::RescopeLocations))
      RescopeLocationsPass::runFirst(*Callbacks);
    if (needs(Repair::KeepQueries))
      keepQueries(*Callbacks);
  }
}

/// Does what Clang has done before any of our other passes runs.
static void prepareFortran(ModulePassManager &Passes, OptimizationLevel) {
  Passes.addPass(
      ConditionalPasses(isHostCode, fortran::DescribeDirectivesPass()));
  Passes.addPass(fortran::MarkNowaitLoopsPass());
  Passes.addPass(forEachFunction(HoistAllocasPass()));
  if (fortran::isSanitized()) {
    Passes.addPass(fortran::RequestChecksPass());
    Passes.addPass(
        ConditionalPasses(isDeviceCode, fortran::NameVariablesPass(),
                          forEachFunction(fortran::CheckRuntimeArraysPass())));
  }
  // The variables that it moves have their names by now.
  if (needs(Repair::WrapParallelRegions))
    Passes.addPass(ConditionalPasses(isDeviceCode, WrapParallelRegionsPass()));
}

void omptarget_asan::extendPipelines(PassBuilder &PB) {
  if (fortran::isUnoptimized())
    PB.getPassInstrumentationCallbacks()->registerShouldRunOptionalPassCallback(
        [](StringRef, const Any &) { return false; });
  if (fortran::isFrontEnd())
    PB.registerPipelineStartEPCallback(prepareFortran);
  if (fortran::isOnlyRepaired())
    return;
  extendForChecks(PB);
  // At the place where Clang has it.
  if (fortran::isSanitized())
    PB.registerOptimizerLastEPCallback([](ModulePassManager &Passes, auto...) {
      Passes.addPass(AddressSanitizerPass({}, /*UseGlobalGC=*/false));
    });
}
