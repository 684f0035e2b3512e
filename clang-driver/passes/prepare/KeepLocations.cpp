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
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/ValueHandle.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/GVN.h"
#include "llvm/Transforms/Scalar/LICM.h"
#include "llvm/Transforms/Scalar/MergedLoadStoreMotion.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Vectorize/SLPVectorizer.h"
#include <memory>

using namespace llvm;
using namespace omptarget_asan;

#define DEBUG_TYPE "asan-gpu-keep-locations"

ALWAYS_ENABLED_STATISTIC(NumRestored, "Accesses given back their line");

namespace {

class LocationKeeper {
public:
  void note(const Any &Unit);
  /// Keeps InstCombine from making one load of those that end two branches.
  void fenceBranches();
  /// Keeps the accesses of several lines from becoming one vector.
  void fenceLines();
  void restore(const Any &Unit);

private:
  struct Note {
    /// Null once the pass has deleted it.
    WeakVH Access;
    WeakTrackingVH Pointer;
    WeakTrackingVH Object;
    bool IsStore;
    DebugLoc Location;
  };

  /// Not for a pass that uses MemorySSA, which would keep the fence.
  void fence(Instruction &Before);
  DebugLoc findLocation(const Instruction &I) const;

  SmallVector<Note, 0> Notes;
  SmallVector<WeakVH, 0> Fences;
};

} // namespace

static bool movesAccesses(StringRef Pass) {
  static const StringRef Passes[] = {
      GVNPass::name(),         InstCombinePass::name(),
      LICMPass::name(),        MergedLoadStoreMotionPass::name(),
      SimplifyCFGPass::name(), SLPVectorizerPass::name()};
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
  for (Instruction *I : accessesIn(Unit)) {
    if (!hasLine(*I))
      continue;
    Value *Pointer = getLoadStorePointerOperand(I);
    Notes.push_back({I, Pointer, getUnderlyingObject(Pointer),
                     isa<StoreInst>(I), I->getDebugLoc()});
  }
}

void LocationKeeper::fence(Instruction &Before) {
  Fences.push_back(IRBuilder<>(&Before).CreateFence(AtomicOrdering::Acquire,
                                                    SyncScope::SingleThread));
}

void LocationKeeper::fenceLines() {
  DenseMap<std::pair<Value *, unsigned>, unsigned> LastLines;
  for (const Note &N : Notes) {
    unsigned Line = N.Location.getLine();
    unsigned Last = std::exchange(LastLines[{N.Object, N.IsStore}], Line);
    if (Last && Last != Line && !isa<AllocaInst>(N.Object))
      fence(*cast<Instruction>(N.Access));
  }
}

void LocationKeeper::fenceBranches() {
  // For each join, the last access of each branch, if that is a load.
  DenseMap<BasicBlock *, SmallVector<const Note *, 2>> LastLoads;
  for (auto [Index, N] : enumerate(Notes)) {
    BasicBlock *Block = cast<Instruction>(N.Access)->getParent();
    if (N.IsStore ||
        (Index + 1 < Notes.size() &&
         cast<Instruction>(Notes[Index + 1].Access)->getParent() == Block))
      continue;
    for (BasicBlock *Join : successors(Block))
      LastLoads[Join].push_back(&N);
  }
  for (const auto &[Join, Loads] : LastLoads) {
    if (all_equal(map_range(
            Loads, [](const Note *N) { return N->Location.getLine(); })))
      continue;
    for (const Note *N : Loads)
      fence(*cast<Instruction>(N->Access)->getParent()->getTerminator());
  }
}

DebugLoc LocationKeeper::findLocation(const Instruction &I) const {
  const auto *Own =
      find_if(Notes, [&](const Note &N) { return N.Access == &I; });
  if (Own != Notes.end())
    return Own->Location;
  // It is new, and stands for one that is gone. If it has sunk out of a loop,
  // its pointer is new too.
  const Value *Pointer = getLoadStorePointerOperand(&I);
  DebugLoc OfSameObject;
  for (const Note &N : Notes) {
    if (N.Access || N.IsStore != isa<StoreInst>(I))
      continue;
    if (N.Pointer == Pointer)
      return N.Location;
    if (N.Object == getUnderlyingObject(Pointer))
      OfSameObject = N.Location;
  }
  return OfSameObject;
}

void LocationKeeper::restore(const Any &Unit) {
  if (Notes.empty())
    return;
  for (Value *Fence : std::exchange(Fences, {}))
    if (Fence)
      cast<Instruction>(Fence)->eraseFromParent();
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
        if (Pass == InstCombinePass::name())
          Keeper->fenceBranches();
        if (Pass == SLPVectorizerPass::name())
          Keeper->fenceLines();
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
