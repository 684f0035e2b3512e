//===- MergeChecks.cpp - One check for neighbouring accesses --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Accesses at fixed distances are all in bounds if the outermost two are, and
// accesses through arguments and fields are if their index is in its window.
// The code between them is versioned on that, which also leaves its loads free
// to be combined and overlapped, and lets them use 32-bit offsets.
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "Clusters.h"
#include "IndexSum.h"
#include "Passes.h"
#include "Progressions.h"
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
static constexpr unsigned MaxCopiedPerBranch = 16;
/// The most tests that a stretch grows for. Each keeps an index in registers.
static constexpr unsigned MaxTests = 4;

static Instruction &firstOf(const Cluster &C) {
  return C.Members.front()->instruction();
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
/// Even one access with a window gains by its offset.
static bool gainsAlone(const Cluster &C) {
  const Value *Root = findRoot(C.Members.front()->Pointer->get());
  std::optional<IndexedBytes> Bytes = C.asIndexed();
  return (Root && isBoundedBySize(*Root)) || isCombinablePair(C) ||
         (Bytes && Bytes->Index) || C.Members.size() > (Bytes ? 1 : 2);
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

/// Bytes without an index can share any.
static bool shareWindow(const Cluster &C, const Cluster &Other) {
  std::optional<IndexedBytes> X = C.asIndexed(), Y = Other.asIndexed();
  return X && Y && (X->Index == Y->Index || !X->Index || !Y->Index);
}

/// Whether \p I gives the same result at the earlier \p Place, and does no harm
/// there. A load does if it needs no check.
static bool canMoveUp(Instruction &I, Instruction &Place) {
  auto *Load = dyn_cast<LoadInst>(&I);
  if (!Load)
    return !I.mayReadOrWriteMemory() && isSafeToSpeculativelyExecute(&I);
  auto IsInTheWay = [&](Instruction &Other) {
    auto *Store = dyn_cast<StoreInst>(&Other);
    // Arrays that will go to registers are still on the stack.
    return Store && Store->getPointerAddressSpace() == amdgpu::Private
               ? Load->getPointerAddressSpace() != amdgpu::Global
               : Other.mayHaveSideEffects();
  };
  return Load->isSimple() && isMarkedInBounds(accessesOf(I).front()) &&
         std::none_of(Place.getIterator(), I.getIterator(), IsInTheWay);
}

/// Adds to \p Needed what must move before \p Place for \p V to be known there.
/// Returns false if something cannot.
static bool findDependencies(Value *V, Instruction &Place,
                             SetVector<Instruction *> &Needed) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || I->getParent() != Place.getParent() || I->comesBefore(&Place) ||
      Needed.contains(I))
    return true;
  if (!canMoveUp(*I, Place) ||
      !all_of(I->operand_values(), [&](Value *Operand) {
        return findDependencies(Operand, Place, Needed);
      }))
    return false;
  Needed.insert(I);
  return true;
}

/// The same for all that the test of \p C needs.
static bool findDependencies(const Cluster &C, Instruction &Place,
                             SetVector<Instruction *> &Needed) {
  std::optional<IndexedBytes> Bytes = C.asIndexed();
  if (!Bytes)
    return findDependencies(C.Members.front()->Pointer->get(), Place, Needed);
  return findDependencies(Bytes->Base, Place, Needed) &&
         (!Bytes->Index || findDependencies(Bytes->Index, Place, Needed));
}

/// Spares unchecked code the extension of each member's index.
static void simplifyAddresses(const Cluster &C) {
  IRBuilder<> B(&firstOf(C));
  if (C.asIndexed())
    C.addressFrom(C.createNarrowPointer());
  else if (!C.NarrowIndices.empty())
    C.addressFrom(C.createLowestPointer(B));
}

/// Has the code after \p Stretch compute again the indices that it shares with
/// it. As phis of two versions they would hide their distances and their bases.
static void recomputeIndicesAfter(BasicBlock &Stretch) {
  SmallSetVector<Instruction *, 16> Indices;
  for (Instruction &I : Stretch)
    if (isIndexArithmetic(I) && all_of(I.operand_values(), [&](Value *V) {
          auto *Input = dyn_cast<Instruction>(V);
          return !Input || Input->getParent() != &Stretch ||
                 isa<LoadInst>(Input) || Indices.contains(Input);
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

namespace {
/// Straight code that is to be versioned on one test.
class Stretch {
public:
  /// It begins with \p Leader, which is one of \p All.
  Stretch(const Cluster &Leader, ArrayRef<Cluster> All);

  /// All that it holds, whether the test covers them or not.
  ArrayRef<Access> accesses() const { return {First, Last + 1}; }
  bool gains() const { return Covered.size() > 1 || gainsAlone(Covered[0]); }
  bool isWorthCopying() const;
  void version();

private:
  Instruction &start() const { return First->instruction(); }
  Value *createTest(IRBuilderBase &B, ArrayRef<const Cluster *> Ends) const;

  const Access *First, *Last;
  /// The clusters whose addresses are known at the start, and the look-ups
  /// whose tables are.
  SmallVector<Cluster, 2> Covered, LookUps;
  /// What would have to move before the start for that.
  SetVector<Instruction *> Addressing;
  Progressions Tested;
  /// How many instructions the saved checks justify.
  size_t MaxCopied = 1;
  unsigned NumTests = 0;
};
} // namespace

Stretch::Stretch(const Cluster &Leader, ArrayRef<Cluster> All)
    : First(Leader.Members.front()), Last(Leader.Members.back()) {
  for (const Cluster &C : make_range(&Leader, All.end())) {
    bool IsShared =
        Tested.continues(C) || any_of(Covered, [&](const Cluster &Other) {
          return shareWindow(C, Other);
        });
    // One that would begin the next stretch had better join this.
    bool IsBeyond = C.Members.front() > Last;
    if (IsBeyond && !(isNear(*Last, C) &&
                      (IsShared || (gainsAlone(C) && NumTests < MaxTests))))
      return;
    size_t NumNeeded = Addressing.size();
    if (findDependencies(C, start(), Addressing)) {
      MaxCopied += (C.Members.size() - 1) * MaxCopiedPerCheck;
      if (!Covered.empty() && (IsShared || gainsAlone(C)))
        MaxCopied += MaxCopiedPerBranch;
      NumTests += !IsShared;
      Covered.push_back(C);
      Tested.add(C);
      Last = std::max(Last, C.Members.back());
      continue;
    }
    while (Addressing.size() > NumNeeded)
      Addressing.pop_back();
    if (IsBeyond)
      return;
    if (C.table() && findDependencies(C.table(), start(), Addressing)) {
      LookUps.push_back(C);
      MaxCopied += MaxCopiedPerBranch;
      Last = std::max(Last, C.Members.back());
    }
  }
}

bool Stretch::isWorthCopying() const {
  size_t NumUncovered = accesses().size();
  for (const Cluster &C : concat<const Cluster>(Covered, LookUps))
    NumUncovered -= C.Members.size();
  size_t Length = std::count_if(
      start().getIterator(), std::next(Last->instruction().getIterator()),
      [&](Instruction &I) { return !Addressing.contains(&I); });
  // An access that is not covered has its check in both copies. One cancels a
  // check that is saved; many cancel half as many.
  return Length +
             (NumUncovered ? NumUncovered + 1 : 0) * MaxCopiedPerCheck / 2 <=
         MaxCopied;
}

Value *Stretch::createTest(IRBuilderBase &B,
                           ArrayRef<const Cluster *> Ends) const {
  Value *IsUnsafe = Tested.createWraps(B);
  for (const Cluster &C : make_pointee_range(Ends)) {
    std::optional<IndexedBytes> Bytes = C.asIndexed();
    Value *Leaves = Bytes ? WindowQuery::create(B, *Bytes)
                          : RangeQuery::create(B, C.createLowestPointer(B),
                                               C.End - C.Begin);
    IsUnsafe = B.CreateOr({Leaves, C.createWraps(B), IsUnsafe});
  }
  for (const Cluster &C : LookUps)
    IsUnsafe = B.CreateOr(C.createMayLeaveTable(B), IsUnsafe);
  return IsUnsafe;
}

void Stretch::version() {
  ++NumStretches;
  BasicBlock &Guard = *start().getParent();
  // The other indices would only wait in registers.
  SmallVector<const Cluster *> Ends = Tested.ends();
  SetVector<Instruction *> ForTest;
  for (const Cluster *C : Ends)
    findDependencies(*C, start(), ForTest);
  for (const Cluster &C : LookUps)
    findDependencies(C.table(), start(), ForTest);
  for (Instruction *I : ForTest)
    I->moveBefore(Guard, start().getIterator());
  IRBuilder<> B(&start());
  Value *IsUnsafe = createTest(B, Ends);
  // A table may be shorter, and the host's guess at a field may be wrong.
  bool IsExact = LookUps.empty() && none_of(Covered, [](const Cluster &C) {
                   return C.asIndexed() && !C.asIndexed()->argument();
                 });
  append_range(Covered, LookUps);

  BasicBlock *Block = Guard.splitBasicBlock(&start());
  Block->splitBasicBlock(Last->instruction().getNextNode());
  recomputeIndicesAfter(*Block);
  versionRegion(Guard, Block, IsUnsafe, Covered, IsExact);
  for (const Cluster &C : Covered) {
    ASAN_TRACE(C.Members.size() << " accesses in bytes [" << C.Begin << ", "
                                << C.End << ") from:" << firstOf(C));
    NumMerged += C.Members.size();
    simplifyAddresses(C);
  }
}

static void mergeChecks(ArrayRef<Access> Accesses);

/// Versions the first stretch of \p Run that gains by it. Returns the number of
/// accesses that are done with.
static size_t mergeFirstStretch(ArrayRef<Access> Run) {
  SmallVector<Cluster, 2> Clusters =
      clusterAccesses(Run, Distances::UnlessWrapping);
  std::optional<Stretch> Code;
  for (const Cluster &Leader : Clusters) {
    std::optional<IndexedBytes> Bytes = Leader.asIndexed();
    if ((gainsAlone(Leader) || (Bytes && Bytes->argument())) &&
        Code.emplace(Leader, Clusters).gains())
      break;
  }
  if (!Code || !Code->gains())
    return Run.size();
  size_t Begin = Code->accesses().begin() - Run.begin();
  size_t Size = Code->accesses().size();
  // A single access always is.
  if (!Code->isWorthCopying())
    return Begin + mergeFirstStretch(Run.slice(Begin, Size / 2));

  Code->version();
  // Their indices may come from loads that now need no check.
  SmallVector<Access> Uncovered(Code->accesses());
  erase_if(Uncovered, isMarkedInBounds);
  mergeChecks(Uncovered);
  return Begin + Size;
}

/// Whether all from \p From to \p To is straight code that may be copied.
static bool areInOneRun(const Access &From, const Access &To) {
  Instruction &First = From.instruction(), &Last = To.instruction();
  return First.getParent() == Last.getParent() &&
         std::all_of(First.getIterator(), std::next(Last.getIterator()),
                     canVersion);
}

static void mergeChecks(ArrayRef<Access> Accesses) {
  // Bounds the time that a huge block takes.
  constexpr size_t MaxRun = 256;
  for (ArrayRef<Access> Rest = Accesses; !Rest.empty();) {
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
    Rest = Rest.drop_front(mergeFirstStretch(Rest.take_front(Length)));
  }
}

PreservedAnalyses MergeChecksPass::run(Function &F, FunctionAnalysisManager &) {
  if (!optimizesChecksOf(F))
    return PreservedAnalyses::all();
  gatherAllocas(F);
  SmallVector<Access> Accesses = findUnprovenAccesses(F);
  erase_if(Accesses,
           [](const Access &A) { return !canVersion(A.instruction()); });
  mergeChecks(Accesses);
  return PreservedAnalyses::none();
}
