//===- KeepLocations.cpp - Lines for the accesses that LLVM moves ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "KeepLocations.h"
#include "LLVMOptions.h"
#include "Marks.h"
#include "Tracing.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/ValueHandle.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/GVN.h"
#include "llvm/Transforms/Scalar/LICM.h"
#include "llvm/Transforms/Scalar/MergedLoadStoreMotion.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include <memory>

using namespace llvm;
using namespace omptarget_asan;

#define DEBUG_TYPE "asan-gpu-keep-locations"

ALWAYS_ENABLED_STATISTIC(NumRestored, "Accesses given back their line");

namespace {

class LocationKeeper {
public:
  void note(const Any &Unit);
  void restore(const Any &Unit);

private:
  struct Note {
    /// Null once the pass has deleted it.
    WeakVH Access;
    WeakTrackingVH Pointer;
    bool IsStore;
    DebugLoc Location;
  };

  DebugLoc findLocation(const Instruction &I) const;

  SmallVector<Note, 0> Notes;
};

} // namespace

static bool movesAccesses(StringRef Pass) {
  static const StringRef Passes[] = {
      GVNPass::name(), InstCombinePass::name(), LICMPass::name(),
      MergedLoadStoreMotionPass::name(), SimplifyCFGPass::name()};
  return is_contained(Passes, Pass);
}

static bool hasLine(const Instruction &I) {
  return I.getDebugLoc() && I.getDebugLoc().getLine();
}

/// The loads and stores that a pass over \p Unit, a function or a loop, may
/// move or make.
static SmallVector<Instruction *> accessesIn(const Any &Unit) {
  SmallVector<BasicBlock *> Blocks;
  if (const auto *F = any_cast<const Function *>(&Unit)) {
    append_range(Blocks, make_pointer_range(const_cast<Function &>(**F)));
  } else if (const auto *L = any_cast<const Loop *>(&Unit)) {
    (*L)->getUniqueExitBlocks(Blocks);
    append_range(Blocks, (*L)->blocks());
    if (BasicBlock *Preheader = (*L)->getLoopPreheader())
      Blocks.push_back(Preheader);
  }
  SmallVector<Instruction *> Accesses;
  if (!Blocks.empty() && isInstrumented(*Blocks.front()->getParent()))
    for (BasicBlock *Block : Blocks)
      copy_if(make_pointer_range(*Block), std::back_inserter(Accesses),
              IsaPred<LoadInst, StoreInst>);
  return Accesses;
}

void LocationKeeper::note(const Any &Unit) {
  Notes.clear();
  for (Instruction *I : accessesIn(Unit))
    if (hasLine(*I))
      Notes.push_back({I, getLoadStorePointerOperand(I), isa<StoreInst>(I),
                       I->getDebugLoc()});
}

DebugLoc LocationKeeper::findLocation(const Instruction &I) const {
  const auto *Own =
      find_if(Notes, [&](const Note &N) { return N.Access == &I; });
  if (Own != Notes.end())
    return Own->Location;
  // It is new, and stands for some that are gone.
  const auto *Replaced = find_if(Notes, [&](const Note &N) {
    return !N.Access && N.Pointer == getLoadStorePointerOperand(&I) &&
           N.IsStore == isa<StoreInst>(I);
  });
  if (Replaced != Notes.end())
    return Replaced->Location;
  // It stands for those of two branches, with different pointers. Either line
  // might mislead, so it takes that of the condition.
  for (const BasicBlock *Branch : predecessors(I.getParent()))
    if (const BasicBlock *Head = Branch->getSinglePredecessor();
        Head && I.getDebugLoc() && hasLine(*Head->getTerminator()))
      return Head->getTerminator()->getDebugLoc();
  return {};
}

void LocationKeeper::restore(const Any &Unit) {
  if (Notes.empty())
    return;
  for (Instruction *I : accessesIn(Unit)) {
    if (DebugLoc Location = hasLine(*I) ? DebugLoc() : findLocation(*I)) {
      I->setDebugLoc(Location);
      ++NumRestored;
    }
  }
  Notes.clear();
}

void omptarget_asan::keepLocationsOfAccesses(
    PassInstrumentationCallbacks &Callbacks) {
  auto Keeper = std::make_shared<LocationKeeper>();
  Callbacks.registerBeforeNonSkippedPassCallback(
      [Keeper](StringRef Pass, const Any &Unit) {
        if (movesAccesses(Pass))
          Keeper->note(Unit);
      });
  Callbacks.registerAfterPassCallback(
      [Keeper](StringRef Pass, const Any &Unit, const PreservedAnalyses &) {
        if (movesAccesses(Pass))
          Keeper->restore(Unit);
      });
}

void omptarget_asan::keepBranchesApart() {
  setLLVMOption("simplifycfg-sink-common", "false");
}
