//===- MergeChecks.cpp - One check for neighbouring accesses --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Accesses at fixed distances are all in bounds if the outermost two are, and
// accesses to several arguments are if their common index is in its window. The
// code between them is versioned on that, which also leaves its loads free to
// be combined and overlapped.
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "Clusters.h"
#include "IndexSum.h"
#include "IndexWindows.h"
#include "Passes.h"
#include "Tracing.h"
#include "UnprovenAccesses.h"
#include "Variables.h"
#include "Versioning.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;
using namespace omptarget_asan;

#define DEBUG_TYPE "asan-gpu-merge-checks"

ALWAYS_ENABLED_STATISTIC(NumMerged,
                         "Checks that share a test with their neighbours");
ALWAYS_ENABLED_STATISTIC(NumStretches, "Stretches of straight code versioned");

/// The most instructions that are copied to save one check.
static constexpr unsigned MaxCopiedPerCheck = 32;
/// The same for one that shares a window, and so costs no more than a branch.
static constexpr unsigned MaxCopiedPerBranch = 12;

static Instruction &firstOf(const Cluster &C) {
  return C.Members.front()->instruction();
}

static std::optional<IndexedBytes> asIndexed(const Cluster &C) {
  return IndexedBytes::match(C.Members.front()->Pointer->get(),
                             C.End - C.Begin);
}

/// Whether \p C is two loads or two stores that one instruction can do, such as
/// of a complex number, unless a check comes between them.
static bool isCombinablePair(const Cluster &C) {
  constexpr int64_t MaxSize = 16;
  const Access &First = *C.Members.front(), &Last = *C.Members.back();
  int64_t Size = C.End - C.Begin;
  return C.Members.size() == 2 && First.Kind == Last.Kind && Size <= MaxSize &&
         uint64_t(Size) == *First.fixedSize() + *Last.fixedSize();
}

/// With remembered bounds, choosing a version costs as much as a second check.
/// A variable has no harmless address, and so its check must mask the lanes.
static bool gainsAlone(const Cluster &C) {
  const Value *Root = findRoot(C.Members.front()->Pointer->get());
  return (Root && isBoundedBySize(*Root)) || isCombinablePair(C) ||
         C.Members.size() > (asIndexed(C) ? 1 : 2);
}

/// Whether the code from \p A to the later \p C is worth copying to save a
/// branch.
static bool isNear(const Access &A, const Cluster &C) {
  Instruction *Limit = &A.instruction();
  for (unsigned Step = 0; Step < MaxCopiedPerBranch && Limit->getNextNode();
       ++Step)
    Limit = Limit->getNextNode();
  return !Limit->comesBefore(&firstOf(C));
}

/// The first cluster after \p C that shares its window, if one is near. Bytes
/// without an index can share any.
static const Cluster *findPartner(const Cluster &C, ArrayRef<Cluster> All) {
  std::optional<IndexedBytes> Own = asIndexed(C);
  if (!Own)
    return nullptr;
  for (const Cluster &Other : make_range(&C + 1, All.end())) {
    if (!isNear(*C.Members.back(), Other))
      break;
    if (std::optional<IndexedBytes> Bytes = asIndexed(Other);
        Bytes && (Bytes->Index == Own->Index || !Bytes->Index || !Own->Index))
      return &Other;
  }
  return nullptr;
}

/// Adds to \p Needed what must move before \p Place for \p V to be known there.
/// Returns false if something cannot.
static bool findDependencies(Value *V, Instruction &Place,
                             SetVector<Instruction *> &Needed) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || I->getParent() != Place.getParent() || I->comesBefore(&Place) ||
      Needed.contains(I))
    return true;
  if (I->mayReadOrWriteMemory() || !isSafeToSpeculativelyExecute(I) ||
      !all_of(I->operand_values(), [&](Value *Operand) {
        return findDependencies(Operand, Place, Needed);
      }))
    return false;
  Needed.insert(I);
  return true;
}

/// Spares unchecked code the extension of each member's index.
static void addressFromFirst(const Cluster &C) {
  if (C.NarrowIndices.empty())
    return;
  Value *First = C.Members.front()->Pointer->get();
  for (auto [A, Offset] : drop_begin(zip_equal(C.Members, C.Offsets))) {
    IRBuilder<> B(&A->instruction());
    A->Pointer->set(B.CreatePtrAdd(First, B.getInt64(Offset)));
  }
}

/// Has the code after \p Stretch compute again the indices that it shares with
/// it. As phis of two versions they would hide their distances.
static void recomputeIndicesAfter(BasicBlock &Stretch) {
  SmallSetVector<Instruction *, 16> Indices;
  for (Instruction &I : Stretch)
    if (isIndexArithmetic(I) && all_of(I.operand_values(), [&](Value *V) {
          auto *Input = dyn_cast<Instruction>(V);
          return !Input || Input->getParent() != &Stretch ||
                 Indices.contains(Input);
        }))
      Indices.insert(&I);
  BasicBlock *After = Stretch.getSingleSuccessor();
  for (Instruction *I : reverse(Indices)) {
    if (!I->isUsedOutsideOfBlock(&Stretch))
      continue;
    Instruction *Copy = I->clone();
    Copy->insertInto(After, After->getFirstInsertionPt());
    I->replaceUsesOutsideBlock(Copy, &Stretch);
  }
}

/// Versions the first stretch of \p Accesses that gains by it. Returns the
/// number of accesses up to its end, or 0 if there is none.
static size_t mergeFirstStretch(ArrayRef<Access> Accesses) {
  SmallVector<Cluster, 2> Clusters =
      clusterAccesses(Accesses, Distances::UnlessWrapping);
  const Cluster *Leader = find_if(Clusters, [&](const Cluster &C) {
    return gainsAlone(C) || findPartner(C, Clusters);
  });
  if (Leader == Clusters.end())
    return 0;

  Instruction &Start = firstOf(*Leader);
  const Access *Last = Leader->Members.back();
  SmallVector<Cluster, 2> Covered, LookUps;
  SetVector<Instruction *> Addressing;
  unsigned MaxCopied = 1;
  for (const Cluster &C : make_range<const Cluster *>(Leader, Clusters.end())) {
    // One that would begin the next stretch had better join this.
    if (SetVector<Instruction *> Unused;
        C.Members.front() > Last &&
        !(gainsAlone(C) && isNear(*Last, C) &&
          findDependencies(C.Members.front()->Pointer->get(), Start, Unused)))
      break;
    if (!findDependencies(C.Members.front()->Pointer->get(), Start,
                          Addressing)) {
      if (C.isTableLookUp()) {
        LookUps.push_back(C);
        MaxCopied += MaxCopiedPerBranch;
        Last = std::max(Last, C.Members.back());
      }
      continue;
    }
    Covered.push_back(C);
    MaxCopied += (C.Members.size() - 1) * MaxCopiedPerCheck;
    Last = std::max(Last, C.Members.back());
    if (const Cluster *Partner = findPartner(C, Clusters)) {
      MaxCopied += MaxCopiedPerBranch;
      Last = std::max(Last, Partner->Members.front());
    }
  }
  Instruction *After = Last->instruction().getNextNode();
  // An access that is not covered has its check in both copies. One cancels a
  // check that is saved; many cancel half as many.
  size_t NumUncovered = Last - Leader->Members.front() + 1;
  for (const Cluster &C : concat<Cluster>(Covered, LookUps))
    NumUncovered -= C.Members.size();
  if (std::distance(Start.getIterator(), After->getIterator()) +
          (NumUncovered ? NumUncovered + 1 : 0) * MaxCopiedPerCheck / 2 >
      MaxCopied)
    return Leader->Members.front() - Accesses.begin() + 1;

  for (Instruction *I : Addressing)
    I->moveBefore(*Start.getParent(), Start.getIterator());
  IRBuilder<> B(&Start);
  Value *IsUnsafe = B.getFalse();
  for (const Cluster &C : Covered)
    IsUnsafe = B.CreateOr(
        {RangeQuery::create(B,
                            B.CreatePtrAdd(C.Members.front()->Pointer->get(),
                                           B.getInt64(C.Begin)),
                            C.End - C.Begin),
         C.createWraps(B), IsUnsafe});
  for (const Cluster &C : LookUps)
    IsUnsafe = B.CreateOr(C.createMayLeaveTable(B), IsUnsafe);
  append_range(Covered, LookUps);

  BasicBlock &Guard = *Start.getParent();
  BasicBlock *Stretch = Guard.splitBasicBlock(&Start);
  Stretch->splitBasicBlock(After);
  recomputeIndicesAfter(*Stretch);
  versionRegion(Guard, Stretch, IsUnsafe, Covered,
                /*IsExact=*/LookUps.empty());
  ++NumStretches;
  for (const Cluster &C : Covered) {
    ASAN_TRACE(C.Members.size() << " accesses in bytes [" << C.Begin << ", "
                                << C.End << ") from:" << firstOf(C));
    NumMerged += C.Members.size();
    addressFromFirst(C);
  }
  return Last - Accesses.begin() + 1;
}

/// Whether all from \p From to \p To is straight code that may be copied.
static bool areInOneRun(const Access &From, const Access &To) {
  Instruction &First = From.instruction(), &Last = To.instruction();
  return First.getParent() == Last.getParent() &&
         std::all_of(First.getIterator(), std::next(Last.getIterator()),
                     canVersion);
}

PreservedAnalyses MergeChecksPass::run(Function &F, FunctionAnalysisManager &) {
  if (!optimizesChecksOf(F))
    return PreservedAnalyses::all();
  gatherAllocas(F);
  // Bounds the time that a huge block takes.
  constexpr size_t MaxRun = 256;
  SmallVector<Access> All = findUnprovenAccesses(F);
  for (ArrayRef<Access> Rest = All; !Rest.empty();) {
    // InsertChecksPass has a way with these that is cheaper in a tight loop.
    if (size_t Count = countNodeLoads(Rest)) {
      Rest = Rest.drop_front(Count);
      continue;
    }
    size_t Length = 1;
    while (Length < std::min(Rest.size(), MaxRun) &&
           areInOneRun(Rest[Length - 1], Rest[Length]) &&
           !countNodeLoads(Rest.drop_front(Length)))
      ++Length;
    size_t Done = mergeFirstStretch(Rest.take_front(Length));
    Rest = Rest.drop_front(Done ? Done : Length);
  }
  return PreservedAnalyses::none();
}
