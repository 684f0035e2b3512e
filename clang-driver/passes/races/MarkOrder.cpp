//===- MarkOrder.cpp - Mark what orders threads ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Order is what OpenMP promises. The barriers and atomics that the runtime uses
// for its own ends give none.
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "Calls.h"
#include "DeviceRuntime.h"
#include "Idioms.h"
#include "Markers.h"
#include "Marks.h"
#include "RacePasses.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::races;

static bool callsAny(const Instruction &I, ArrayRef<StringRef> Prefixes) {
  return any_of(Prefixes,
                [&](StringRef Prefix) { return callsRuntime(I, Prefix); });
}

static bool isBarrier(const Instruction &I) {
  return amdgpu::isBarrier(I) ||
         callsAny(I, {"__kmpc_barrier", "__kmpc_cancel_barrier",
                      "ompx_sync_block", ParallelReductionName});
}

static AtomicOrdering orderingOf(Instruction &I) {
  if (callsAny(I, {"__kmpc_critical", "__kmpc_ordered", "omp_set_lock",
                   "omp_test_lock", TeamsReductionName}))
    return AtomicOrdering::Acquire;
  if (callsAny(I,
               {"__kmpc_end_critical", "__kmpc_end_ordered", "omp_unset_lock"}))
    return AtomicOrdering::Release;
  // The last four order the lanes of a wave.
  if (callsAny(I, {"__kmpc_flush", "ompx_ballot_sync", "ompx_shfl_",
                   "llvm.amdgcn.wave.barrier", "llvm.amdgcn.ballot"}))
    return AtomicOrdering::AcquireRelease;
  if (auto *Fence = dyn_cast<FenceInst>(&I))
    return Fence->getOrdering();
  SmallVector<Access, 2> Accesses = accessesOf(I);
  return Accesses.empty() ? AtomicOrdering::NotAtomic : Accesses[0].Ordering;
}

/// The entries of the runtime and of the device libraries, and all they call.
static SetVector<const Function *> findLibraryCode(Module &M) {
  SetVector<const Function *> Library;
  for (Function &F : M)
    if (isLibraryEntry(F) && !isInstrumented(F))
      Library.insert(&F);
  for (size_t Next = 0; Next < Library.size(); ++Next)
    for (const Instruction &I : instructions(Library[Next]))
      if (const auto *Call = dyn_cast<CallBase>(&I))
        if (const Function *Callee = Call->getCalledFunction();
            Callee && !isInstrumented(*Callee))
          Library.insert(Callee);
  return Library;
}

static void markBefore(Instruction &I, OrderMarker::Event What) {
  IRBuilder<> B(&I);
  OrderMarker::create(B, What);
}

static void markRegion(Function &Body) {
  markBefore(*Body.front().getFirstNonPHIOrDbgOrAlloca(), OrderMarker::Enter);
  for (BasicBlock &Block : Body)
    if (isa<ReturnInst>(Block.getTerminator()))
      markBefore(*Block.getTerminator(), OrderMarker::Leave);
}

PreservedAnalyses MarkOrderPass::run(Module &M, ModuleAnalysisManager &) {
  // Of the call that starts a region. Workers in generic mode call the wrapper,
  // into which the body may have been inlined.
  CallGraph Graph(M);
  for (Function &F : M)
    if (amdgpu::isKernel(F) && !findReachableFunctions(Graph, F).contains(
                                   M.getFunction(TargetInitName)))
      F.addFnAttr(BareKernelAttribute);

  SetVector<const Function *> Library = findLibraryCode(M);
  SetVector<Function *> Bodies;
  for (Function &F : M) {
    if (Library.contains(&F) || servesReduction(F))
      continue;
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      if (I.isTerminator())
        continue;
      Instruction &Next = *I.getNextNode();
      if (callsRuntime(I, ParallelName)) {
        IRBuilder<> B(&I);
        OrderMarker::create(
            B, OrderMarker::Fork,
            B.CreateIsNotNull(I.getOperand(parallel::IfOperand)));
        markBefore(Next, OrderMarker::Join);
        for (unsigned Operand :
             {parallel::BodyOperand, parallel::WrapperOperand})
          if (auto *Body = dyn_cast<Function>(
                  I.getOperand(Operand)->stripPointerCasts());
              Body && !Body->isDeclaration())
            Bodies.insert(Body);
      }
      if (isBarrier(I))
        markBefore(Next, OrderMarker::Barrier);
      if (isReleaseOrStronger(orderingOf(I)))
        markBefore(I, OrderMarker::Release);
      if (isAcquireOrStronger(orderingOf(I)))
        markBefore(Next, OrderMarker::Acquire);
    }
  }
  for (Function *Body : Bodies)
    markRegion(*Body);
  return PreservedAnalyses::none();
}
