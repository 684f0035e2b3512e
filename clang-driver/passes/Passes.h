//===- Passes.h - The passes that Pipeline.cpp puts in order ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PASSES_PASSES_H
#define OMPTARGET_ASAN_PASSES_PASSES_H

#include "AMDGPU.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/IR/PassManager.h"

namespace omptarget_asan {

/// Runs even on optnone code.
template <typename Derived> // NOLINTNEXTLINE(bugprone-crtp-*): as LLVM's own.
struct RequiredPass : llvm::PassInfoMixin<Derived> {
  static bool isRequired() { return true; }
};

// When a file is compiled.

/// Marks the module as checked, names its variables, and stops the optimizer
/// from inventing accesses or hiding bad ones.
struct PrepareDeviceCodePass : RequiredPass<PrepareDeviceCodePass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Traps where the source says unreachable, and keeps each trap's line.
struct KeepTrapsPass : RequiredPass<KeepTrapsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Gives each instruction a location in its own function.
struct RescopeLocationsPass : RequiredPass<RescopeLocationsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &);
  /// Also in Clang's first job for the host, which has no pipeline to extend.
  static void runFirst(llvm::PassInstrumentationCallbacks &Callbacks);
};

/// Keeps openmp-opt from asking for a region's thread numbers outside it.
void keepQueries(llvm::PassInstrumentationCallbacks &Callbacks);

/// Parts a loop that has a barrier from an inner one that shares its header.
struct NestBarrierLoopsPass : RequiredPass<NestBarrierLoopsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Ends Fortran's worksharing loops with the barrier that they imply.
struct RestoreLoopBarriersPass : RequiredPass<RestoreLoopBarriersPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Lets the workers of a generic-mode kernel run Fortran's parallel regions.
struct WrapParallelRegionsPass : RequiredPass<WrapParallelRegionsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Moves the allocas that run at most once to the entry block.
struct HoistAllocasPass : RequiredPass<HoistAllocasPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &);
};

/// Gives the calls of math routines and other variants their own line.
struct LocateVariantCallsPass : RequiredPass<LocateVariantCallsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &);
};

/// Leaves LLVM's own AddressSanitizer pass no function to instrument.
struct HideFromStockPass : RequiredPass<HideFromStockPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Keeps the function that calls libomptarget in the host's stacks.
struct KeepHostFramesPass : RequiredPass<KeepHostFramesPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &);
};

/// Ties host code to our libomptarget, and shows it free and poisoning calls.
struct PrepareHostCodePass : RequiredPass<PrepareHostCodePass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

// At the start of the device link.

/// Says so if LLVM has no OpenMP runtime for the GPU.
struct RequireDeviceRuntimePass : RequiredPass<RequireDeviceRuntimePass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Turns printf, fprintf, puts and their like into calls of the print hook.
struct UnifyStdioPass : RequiredPass<UnifyStdioPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Drops the device runtime's printf, and its calls too unless the program
/// prints. For checked and plain modules alike.
struct PreparePrintfPass : RequiredPass<PreparePrintfPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Lets checked and plain programs call memcpy, memmove, memset and abort, and
/// have pure virtual functions.
struct SupplyLibCPass : RequiredPass<SupplyLibCPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Fixes races in the device runtime's dynamic schedules, which checks would
/// otherwise report.
struct RepairSchedulesPass : RequiredPass<RepairSchedulesPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Tells the traps of the device runtime from the program's.
struct MarkRuntimeTrapsPass : RequiredPass<MarkRuntimeTrapsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Undoes HideFromStockPass, and readies the device runtime for checking.
struct PrepareLinkPass : RequiredPass<PrepareLinkPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

// In its middle.

/// Keeps openmp-opt from deleting calls, in checked and plain modules alike.
struct WidenArgumentMemoryPass : llvm::PassInfoMixin<WidenArgumentMemoryPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &);
};

// At its end.

/// Has the workers of a generic-mode kernel call their regions directly.
struct ResolveWorkCallsPass : llvm::PassInfoMixin<ResolveWorkCallsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Computes each element of a vector of addresses by itself.
struct ScalarizeAddressesPass : llvm::PassInfoMixin<ScalarizeAddressesPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &);
};

/// Inlines small functions that have accesses to check.
struct InlineCheckedCallsPass : llvm::PassInfoMixin<InlineCheckedCallsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Moves to registers the variables that hold pointers and cannot overflow.
struct ReleasePinsPass : llvm::PassInfoMixin<ReleasePinsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &AM);
};

/// Lets go of the variables that PrepareDeviceCodePass pinned in memory.
struct UnpinVariablesPass : RequiredPass<UnpinVariablesPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Sends malloc, free and globalized variables to the checked device heap.
struct ReplaceAllocatorsPass : RequiredPass<ReplaceAllocatorsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Tells the plugin if the module prints, and has checked code's strings
/// checked.
struct LowerPrintfPass : RequiredPass<LowerPrintfPass> {
  static bool isNeeded(const llvm::Module &M);
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Has each trap report itself first, unless it ends a failed assert.
struct ReportTrapsPass : RequiredPass<ReportTrapsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Settles the line of each access, so that copying code cannot change it.
struct LocateAccessesPass : llvm::PassInfoMixin<LocateAccessesPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &);
};

/// Elides the checks of accesses whose indices cannot leave their variable.
struct ProveAccessesPass : llvm::PassInfoMixin<ProveAccessesPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &AM);
};

/// Writes extended 32-bit indices as casts again, for the passes that follow.
struct ExposeIndicesPass : llvm::PassInfoMixin<ExposeIndicesPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &);
};

/// Gives an address with several indices a single one, which can have a window.
struct SumIndicesPass : llvm::PassInfoMixin<SumIndicesPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &);
};

/// Moves the loads of a struct's members next to each other.
struct GatherMembersPass : llvm::PassInfoMixin<GatherMembersPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &AM);
};

/// Tests a loop's whole range before it, and runs it unchecked if that passes.
struct HoistChecksPass : llvm::PassInfoMixin<HoistChecksPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &AM);
};

/// Does the same for neighbouring accesses in straight code.
struct MergeChecksPass : llvm::PassInfoMixin<MergeChecksPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &);
};

/// Guards every other access with an inlined bounds check.
struct InsertChecksPass : RequiredPass<InsertChecksPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Tells the check hook what abi::Reach the module's pointers have, and which
/// kernels never free. Calls its scalar version where that will do.
struct NarrowReachPass : RequiredPass<NarrowReachPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Puts redzones around stack variables and links each function's frame to its
/// caller's, for the hooks to walk. Also checks for stack overflow.
struct ChainFramesPass : RequiredPass<ChainFramesPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// ChainFramesPass leaves a kernel's KernelInfo::StackReserve in this
/// attribute.
constexpr llvm::StringLiteral StackReserveAttribute =
    "omptarget-asan-stack-reserve";

/// Places LDS variables, with redzones, and emits each kernel's KernelInfo.
struct LayOutLDSPass : RequiredPass<LayOutLDSPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Puts redzones around global variables, and emits the ImageInfo.
struct DescribeImagePass : RequiredPass<DescribeImagePass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Links in the hooks that the module calls.
struct LinkHooksPass : RequiredPass<LinkHooksPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Whether the driver has named a file for LinkHooksPass.
bool hasHookBitcode();

/// Rebuilds each hook for its callers, and has it compiled for size.
struct ShrinkHooksPass : RequiredPass<ShrinkHooksPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);
};

/// Keeps LLVM from sinking arithmetic past the checks.
struct AnchorResultsPass : RequiredPass<AnchorResultsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &);
};

/// Keeps the hooks' calls from making vector loads of scalar ones.
struct KeepLoadsScalarPass : RequiredPass<KeepLoadsScalarPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &AM);
};

/// Puts each 32-bit offset where the code generator can use it as such.
struct KeepOffsetsNarrowPass : RequiredPass<KeepOffsetsNarrowPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &AM);
};

/// Makes a spill of a kernel's argument cheap, where there are many.
struct LoadArgumentsSinglyPass : RequiredPass<LoadArgumentsSinglyPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &AM);
};

/// Moves into the slow paths the addresses that only they need.
struct RecomputeAddressesPass : RequiredPass<RecomputeAddressesPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &AM);
};

/// Lays out versioned code so that its checked copy costs the other nothing.
struct SeparateVersionsPass : RequiredPass<SeparateVersionsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &AM);
};

/// Hides from the code generator where the hooks' arguments come from.
struct DetachHookArgumentsPass : llvm::PassInfoMixin<DetachHookArgumentsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &);
};

/// Has the hooks keep in scalar registers the inputs that all lanes share.
struct ScalarizeHookInputsPass : RequiredPass<ScalarizeHookInputsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Adds the kernels that run constructors and destructors, with no hostcall
/// buffer. InferImplicitInputsPass may give it back.
class AddConstructorKernelsPass
    : public RequiredPass<AddConstructorKernelsPass> {
public:
  explicit AddConstructorKernelsPass(llvm::PassBuilder &PB)
      : Lowering(amdgpu::TargetPass::constructorLowering(PB)) {}

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);

private:
  amdgpu::TargetPass Lowering;
};

/// Checks cost registers, so the occupancy that LLVM has inferred for a kernel
/// may be out of reach. This spares the user its warning, and has a hook's call
/// spill scalar registers before they would cost a wave.
struct RelaxOccupancyPass : RequiredPass<RelaxOccupancyPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Keeps the code generator from assuming that a checked index does not wrap.
struct FreezeIndicesPass : RequiredPass<FreezeIndicesPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &);
};

/// Corrects the address or the size of each dynamic alloca, for its GPU.
struct ScaleDynamicAllocasPass : RequiredPass<ScaleDynamicAllocasPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &);
};

/// Keeps the code generator from folding a negative offset into a flat address.
struct HideFrameIndicesPass : RequiredPass<HideFrameIndicesPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &);
};

/// Places those LDS variables of a plain module that LLVM would get wrong.
struct PlacePlainLDSPass : RequiredPass<PlacePlainLDSPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Keeps the wait that must follow the write-back of a cache.
struct AwaitWriteBacksPass : RequiredPass<AwaitWriteBacksPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &);
};

/// Takes norecurse from the parallel regions that hold others, before anything
/// is concluded from it.
struct AdmitNestingPass : RequiredPass<AdmitNestingPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Takes norecurse from functions that do recurse, checked or plain.
struct AdmitRecursionPass : RequiredPass<AdmitRecursionPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Takes from internal functions a mark that hides their bodies from LLVM.
struct DropNoBuiltinPass : RequiredPass<DropNoBuiltinPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Avoids a miscompilation of code that is short of registers.
struct PinSpillRegistersPass : RequiredPass<PinSpillRegistersPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Keeps every internal function called, in checked and plain modules alike.
struct AnchorFunctionsPass : RequiredPass<AnchorFunctionsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

// Only on request.

/// Prints the statistics so far, if -omptarget-asan-stats is given.
struct PrintStatisticsPass : RequiredPass<PrintStatisticsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Prints what collectAccesses() finds.
struct PrintAccessesPass : RequiredPass<PrintAccessesPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &AM);
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_PASSES_PASSES_H
