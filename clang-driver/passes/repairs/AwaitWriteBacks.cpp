//===- AwaitWriteBacks.cpp - Completes each release -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A release writes the L2 cache back, and must wait for that to finish. LLVM 19
// does not count the write-back as pending, so it drops the wait wherever no
// other access is, and a flag may then overtake the data that it announces. A
// wait that the IR asks for is kept. LLVM's pull request 178316 fixes this.
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "Accesses.h"
#include "Passes.h"
#include "Tracing.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace omptarget_asan;

#define DEBUG_TYPE "asan-gpu-await-write-backs"

ALWAYS_ENABLED_STATISTIC(NumWaits, "Releases that wait for their write-back");

static AtomicOrdering orderingOf(Instruction &I) {
  if (auto *Fence = dyn_cast<FenceInst>(&I))
    return Fence->getOrdering();
  SmallVector<Access, 2> Accesses = accessesOf(I);
  // LDS and private memory lie behind no cache.
  if (Accesses.empty() || !Accesses[0].writes() ||
      is_contained(
          {amdgpu::LDS, amdgpu::Private},
          Accesses[0].Pointer->get()->getType()->getPointerAddressSpace()))
    return AtomicOrdering::NotAtomic;
  return Accesses[0].Ordering;
}

/// The target makes the same code for seq_cst as for acq_rel, except in a load.
static void dropRelease(Instruction &I, AtomicOrdering Ordering) {
  bool Acquires = isAcquireOrStronger(Ordering);
  AtomicOrdering Rest =
      Acquires ? AtomicOrdering::Acquire : AtomicOrdering::Monotonic;
  if (auto *Store = dyn_cast<StoreInst>(&I)) {
    Store->setOrdering(AtomicOrdering::Monotonic);
  } else if (auto *Update = dyn_cast<AtomicRMWInst>(&I)) {
    Update->setOrdering(Rest);
  } else if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I)) {
    Exchange->setSuccessOrdering(Rest);
    Exchange->setFailureOrdering(Rest);
  } else if (Acquires) {
    cast<FenceInst>(I).setOrdering(Rest);
  } else {
    I.eraseFromParent();
  }
}

static bool isAwaited(const Instruction &I) {
  return isa<FenceInst>(I) && amdgpu::isMemoryWait(*I.getNextNode()) &&
         cast<FenceInst>(I).getOrdering() == AtomicOrdering::Release;
}

PreservedAnalyses AwaitWriteBacksPass::run(Function &F,
                                           FunctionAnalysisManager &) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    std::optional<SyncScope::ID> Scope = getAtomicSyncScopeID(&I);
    if (!Scope || !amdgpu::writesBackCache(F, *Scope) || isAwaited(I))
      continue;
    AtomicOrdering Ordering = orderingOf(I);
    if (!isReleaseOrStronger(Ordering))
      continue;
    IRBuilder<> B(&I);
    B.CreateFence(AtomicOrdering::Release, *Scope);
    amdgpu::createMemoryWait(B);
    ++NumWaits;
    dropRelease(I, Ordering);
  }
  return PreservedAnalyses::none();
}
