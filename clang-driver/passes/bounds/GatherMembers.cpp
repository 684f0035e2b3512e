//===- GatherMembers.cpp - Load the members of a struct together ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A lambda or a descriptor is read member by member, between the accesses that
// its pointers lead to. One test can stand for all the members, and then one
// for those accesses, but only if the members come first.
//
//===----------------------------------------------------------------------===//

#include "IndexedBytes.h"
#include "Passes.h"
#include "Tracing.h"
#include "UnprovenAccesses.h"
#include "llvm/Analysis/AliasAnalysis.h"

using namespace llvm;
using namespace omptarget_asan;

#define DEBUG_TYPE "asan-gpu-gather-members"

ALWAYS_ENABLED_STATISTIC(NumGathered, "Loads moved to those of their struct");

/// Whether \p Load would give the same before \p I, and be as sure to run.
static bool canPrecede(LoadInst &Load, Instruction &I, AAResults &AA) {
  auto *Store = dyn_cast<StoreInst>(&I);
  if (!Store)
    return !I.mayHaveSideEffects();
  return Store->isSimple() &&
         isNoModRef(AA.getModRefInfo(Store, MemoryLocation::get(&Load)));
}

PreservedAnalyses GatherMembersPass::run(Function &F,
                                         FunctionAnalysisManager &AM) {
  if (!optimizesChecksOf(F))
    return PreservedAnalyses::all();
  AAResults &AA = AM.getResult<AAManager>(F);
  DenseMap<std::pair<BasicBlock *, Value *>, LoadInst *> LastLoads;
  for (const Access &A : findUnprovenAccesses(F)) {
    auto *Load = dyn_cast<LoadInst>(&A.instruction());
    std::optional<IndexedBytes> Member =
        Load && Load->isSimple() ? IndexedBytes::match(A.Pointer->get(), 0, 0)
                                 : std::nullopt;
    if (!Member || Member->Index)
      continue;
    LoadInst *Earlier =
        std::exchange(LastLoads[{Load->getParent(), Member->Base}], Load);
    if (!Earlier ||
        !std::all_of(Earlier->getIterator(), Load->getIterator(),
                     [&](Instruction &I) { return canPrecede(*Load, I, AA); }))
      continue;
    Load->moveAfter(Earlier);
    IRBuilder<> B(Load);
    A.Pointer->set(B.CreatePtrAdd(Member->Base, B.getInt64(Member->Begin)));
    ++NumGathered;
  }
  return PreservedAnalyses::none();
}
