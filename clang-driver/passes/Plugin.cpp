//===- Plugin.cpp - Puts the passes into LLVM's pipelines -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "Marks.h"
#include "Passes.h"
#include "stable/StablePasses.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/PassPlugin.h"

using namespace llvm;
using namespace omptarget_asan;

namespace {

/// Runs a pipeline on those modules that satisfy a condition.
class ConditionalPipeline : public RequiredPass<ConditionalPipeline> {
public:
  using Condition = bool (*)(const Module &);

  ConditionalPipeline(PassBuilder &PB, Condition Applies, std::string Pipeline)
      : PB(PB), Applies(Applies), Pipeline(std::move(Pipeline)) {}

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &AM) {
    if (!Applies(M))
      return PreservedAnalyses::all();
    // Only now is it certain that the target's own passes are known.
    ModulePassManager Passes;
    if (Error E = PB.parsePassPipeline(Passes, Pipeline))
      report_fatal_error(std::move(E));
    return Passes.run(M, AM);
  }

private:
  PassBuilder &PB;
  Condition Applies;
  std::string Pipeline;
};

} // namespace

template <typename PassT, typename ManagerT = ModulePassManager>
static void registerPass(PassBuilder &PB, StringRef Name) {
  PB.registerPipelineParsingCallback(
      [Name](StringRef Wanted, ManagerT &Passes,
             ArrayRef<PassBuilder::PipelineElement>) {
        if (Wanted == Name)
          Passes.addPass(PassT());
        return Wanted == Name;
      });
}

static bool isHostCode(const Module &M) { return !amdgpu::isTargetOf(M); }

static bool isPlainDeviceCode(const Module &M) {
  return amdgpu::isTargetOf(M) && !isChecked(M);
}

static bool isPlainAndPrints(const Module &M) {
  return isPlainDeviceCode(M) && LowerPrintfPass::isNeeded(M);
}

static std::string checkingPipeline(OptimizationLevel Level) {
  auto IfOptimizing = [&](const char *Passes) {
    return std::string(Level == OptimizationLevel::O0 ? "" : Passes);
  };
  return IfOptimizing("asan-gpu-inline-checked-calls,globaldce,") +
         "asan-gpu-unpin-variables,asan-gpu-replace-allocators,"
         "asan-gpu-lower-printf," +
         IfOptimizing("function(infer-address-spaces,"
                      "asan-gpu-locate-accesses,"
                      "loop-simplify,asan-gpu-prove-accesses,"
                      "asan-gpu-expose-indices,"
                      "asan-gpu-hoist-checks,asan-gpu-merge-checks),") +
         "asan-gpu-insert-checks," +
         IfOptimizing(
             "function(sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,"
             "simplifycfg,adce),") +
         "asan-gpu-narrow-reach,asan-gpu-chain-frames,asan-gpu-lay-out-lds,"
         "asan-gpu-pad-globals,asan-gpu-link-hooks,globaldce,"
         "asan-gpu-shrink-hooks,deadargelim,amdgpu-attributor,"
         "asan-gpu-relax-occupancy";
}

static InferImplicitInputsPass createInferImplicitInputs(PassBuilder &PB) {
  ModulePassManager Attributor;
  Attributor.addPass(
      ConditionalPipeline(PB, amdgpu::isTargetOf, "amdgpu-attributor"));
  return InferImplicitInputsPass(std::move(Attributor));
}

static void registerPerFileCallbacks(PassBuilder &PB) {
  PB.registerOptimizerLastEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel) {
        Passes.addPass(ExemptDispatchLoadsPass());
      });
  PB.registerPipelineStartEPCallback(
      [&PB](ModulePassManager &Passes, OptimizationLevel) {
        Passes.addPass(PrepareIRInputPass());
        // Clang has registered LLVM's ASan pass by now, so these follow it.
        PB.registerOptimizerLastEPCallback(
            [&PB](ModulePassManager &Passes, OptimizationLevel) {
              Passes.addPass(FinishStableChecksPass());
              Passes.addPass(createInferImplicitInputs(PB));
            });
      });
}

static void registerCallbacks(PassBuilder &PB) {
  registerPass<PrepareDeviceCodePass>(PB, "asan-gpu-prepare-device-code");
  registerPass<HideFromStockPass>(PB, "asan-gpu-hide-from-stock");
  registerPass<PrepareHostCodePass>(PB, "asan-gpu-prepare-host-code");
  registerPass<SupplyLibCPass>(PB, "asan-gpu-supply-libc");
  registerPass<PreparePrintfPass>(PB, "asan-gpu-prepare-printf");
  registerPass<RepairSchedulesPass>(PB, "asan-gpu-repair-schedules");
  registerPass<PrepareLinkPass>(PB, "asan-gpu-prepare-link");
  registerPass<UnpinVariablesPass>(PB, "asan-gpu-unpin-variables");
  registerPass<ReplaceAllocatorsPass>(PB, "asan-gpu-replace-allocators");
  registerPass<LowerPrintfPass>(PB, "asan-gpu-lower-printf");
  registerPass<InlineCheckedCallsPass>(PB, "asan-gpu-inline-checked-calls");
  registerPass<LocateAccessesPass, FunctionPassManager>(
      PB, "asan-gpu-locate-accesses");
  registerPass<ProveAccessesPass, FunctionPassManager>(
      PB, "asan-gpu-prove-accesses");
  registerPass<ExposeIndicesPass, FunctionPassManager>(
      PB, "asan-gpu-expose-indices");
  registerPass<HoistChecksPass, FunctionPassManager>(PB,
                                                     "asan-gpu-hoist-checks");
  registerPass<MergeChecksPass, FunctionPassManager>(PB,
                                                     "asan-gpu-merge-checks");
  registerPass<InsertChecksPass>(PB, "asan-gpu-insert-checks");
  registerPass<NarrowReachPass>(PB, "asan-gpu-narrow-reach");
  registerPass<ChainFramesPass>(PB, "asan-gpu-chain-frames");
  registerPass<LayOutLDSPass>(PB, "asan-gpu-lay-out-lds");
  registerPass<PadGlobalsPass>(PB, "asan-gpu-pad-globals");
  registerPass<LinkHooksPass>(PB, "asan-gpu-link-hooks");
  registerPass<ShrinkHooksPass>(PB, "asan-gpu-shrink-hooks");
  registerPass<RelaxOccupancyPass>(PB, "asan-gpu-relax-occupancy");
  registerPass<AdmitRecursionPass>(PB, "asan-gpu-admit-recursion");
  registerPass<PinSpillRegistersPass>(PB, "asan-gpu-pin-spill-registers");
  registerPass<AnchorFunctionsPass>(PB, "asan-gpu-anchor-functions");
  registerPass<ResolveStableHooksPass>(PB, "asan-gpu-resolve-stable-hooks");

  if (checksPerFile())
    return registerPerFileCallbacks(PB);

  // The driver loads us into the compiler only for a checked compilation.
  PB.registerPipelineStartEPCallback(
      [&PB](ModulePassManager &Passes, OptimizationLevel) {
        Passes.addPass(ConditionalPipeline(PB, amdgpu::isTargetOf,
                                           "asan-gpu-prepare-device-code"));
      });
  PB.registerOptimizerLastEPCallback(
      [&PB](ModulePassManager &Passes, OptimizationLevel) {
        Passes.addPass(
            ConditionalPipeline(PB, isChecked, "asan-gpu-hide-from-stock"));
        Passes.addPass(
            ConditionalPipeline(PB, isHostCode, "asan-gpu-prepare-host-code"));
      });

  // It loads us into every device link.
  PB.registerFullLinkTimeOptimizationEarlyEPCallback(
      [&PB](ModulePassManager &Passes, OptimizationLevel) {
        Passes.addPass(
            ConditionalPipeline(PB, isChecked, "asan-gpu-repair-schedules"));
        Passes.addPass(ConditionalPipeline(
            PB, amdgpu::isTargetOf,
            "asan-gpu-resolve-stable-hooks,asan-gpu-prepare-printf,"
            "asan-gpu-supply-libc,asan-gpu-prepare-link"));
      });
  if (hasHookBitcode())
    PB.registerPeepholeEPCallback(
        [](FunctionPassManager &Passes, OptimizationLevel) {
          Passes.addPass(WidenArgumentMemoryPass());
        });
  PB.registerFullLinkTimeOptimizationLastEPCallback(
      [&PB](ModulePassManager &Passes, OptimizationLevel Level) {
        // Below -O2 nothing has been inlined or removed yet. The first round
        // makes calls direct that the second inlines.
        Passes.addPass(ConditionalPipeline(
            PB, amdgpu::isTargetOf,
            "globaldce,always-inline,always-inline,globaldce"));
        Passes.addPass(
            ConditionalPipeline(PB, isChecked, checkingPipeline(Level)));
        Passes.addPass(ConditionalPipeline(
            PB, isPlainAndPrints,
            "asan-gpu-lower-printf,asan-gpu-link-hooks,amdgpu-attributor"));
        Passes.addPass(
            ConditionalPipeline(PB, isPlainDeviceCode, "asan-gpu-lay-out-lds"));
        Passes.addPass(createInferImplicitInputs(PB));
        if (Level != OptimizationLevel::O0)
          Passes.addPass(ConditionalPipeline(PB, amdgpu::isTargetOf,
                                             "asan-gpu-pin-spill-registers"));
        Passes.addPass(ConditionalPipeline(
            PB, amdgpu::isTargetOf,
            "asan-gpu-admit-recursion,asan-gpu-anchor-functions"));
      });

  // The target would merge LDS variables before LayOutLDSPass sees them. The
  // code generator still does so for those that we leave.
  if (PassInstrumentationCallbacks *Callbacks =
          PB.getPassInstrumentationCallbacks())
    Callbacks->registerShouldRunOptionalPassCallback(
        [](StringRef Pass, const Any &) {
          return Pass != amdgpu::LowerLDSPassName;
        });
}

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "omptarget-asan", PROJECT_VERSION,
          registerCallbacks};
}
