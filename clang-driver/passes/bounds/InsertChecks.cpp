//===- InsertChecks.cpp - Guard each access with a bounds check -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An access is compared with the bounds that are known, and only a wave with
// a lane outside them takes the slow path:
//
//   if (anyLane(Address < Begin || Address > End - Size))
//     Pointer = check(Address, Size);     // harmless if the access is bad
//   access(Pointer);
//
// The bounds of a variable are certain, so its slow path only reports.
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "BoundsCaches.h"
#include "CheckPlanner.h"
#include "Clusters.h"
#include "Hints.h"
#include "HookCalls.h"
#include "IndexWindows.h"
#include "LinearAddress.h"
#include "Marks.h"
#include "Passes.h"
#include "Tables.h"
#include "Tracing.h"
#include "UnprovenAccesses.h"
#include "Variables.h"
#include "Versioning.h"
#include "omptarget-asan/Hooks.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::bounds;

#define DEBUG_TYPE "asan-gpu-insert-checks"

ALWAYS_ENABLED_STATISTIC(NumVariableChecks, "Checks against a variable's size");
ALWAYS_ENABLED_STATISTIC(NumPointerChecks,
                         "Checks that may call the check hook");
ALWAYS_ENABLED_STATISTIC(NumRangeTests, "Tests of a whole range");

namespace {

class FunctionChecker {
public:
  FunctionChecker(Function &F, FunctionAnalysisManager &AM)
      : F(F), B(F.getContext()), Fixed(F), Loaded(F), Caches(Fixed, Loaded, AM),
        Windows(F, Loaded) {}

  /// \p Uniformity holds only until the first check is placed.
  void run(const UniformityInfo &Uniformity);

private:
  void checkVariable(const Access &A, const BoundsSource &Source);
  void checkPointer(const Site &S, const Reference &Against);
  void checkNode(const Plan &P);
  void checkUpdate(const Plan &P);
  void answer(RangeQuery Query, const Reference &Against);

  Value *createIsOutside(const Reference &Against, Value *Pointer, Value *Size,
                         bool IsRare);
  Value *askHook(const BoundsSource &Source, Value *Address, Value *Size,
                 abi::AccessInfo::Type Type, uint32_t ElementSize,
                 bool Refills = true);
  Value *createOpaqueCopy(Value *Pointer);
  void enterSlowPath(Value *IsOutside);
  unsigned enterIfOutside(const Reference &Against, Value *Pointer, Value *Size,
                          bool IsRare = false);
  Value *leaveSlowPaths(unsigned Depth, Value *Fast, Value *Slow);
  void performOnlyIf(const Access &A, Value *Condition);

  Function &F;
  IRBuilder<> B;
  FixedBounds Fixed;
  Fields Loaded;
  BoundsCaches Caches;
  IndexWindows Windows;
};

} // namespace

Value *FunctionChecker::createIsOutside(const Reference &Against,
                                        Value *Pointer, Value *Size,
                                        bool IsRare) {
  if (Against.Window)
    if (Value *IsOutside = Windows.createIsOutside(B, *Against.Window, IsRare))
      return IsOutside;
  return (IsRare ? Against.Source.fetchAgain(B) : Against.Source)
      .createIsOutside(B, Pointer, Size, Against.Distance);
}

/// Returns the address to use, and remembers the bounds that the hook found.
Value *FunctionChecker::askHook(const BoundsSource &Source, Value *Address,
                                Value *Size, abi::AccessInfo::Type Type,
                                uint32_t ElementSize, bool Refills) {
  abi::AccessInfo Access =
      abi::AccessInfo::get(Type, ElementSize, Source.Argument);
  if (Source.IsForHeap)
    Access.Bits |= abi::KeepsHeapBounds;
  VerdictValues Verdict = createCheckCall(
      B, Address, Size, Access, optimizesChecksOf(F) && !Source.isPerLane());
  if (!Source.IsCache || !Refills)
    return Verdict.Address;
  Bounds Safe = {Verdict.SafeBegin, Verdict.SafeEnd};
  if (Source.IsUniform)
    Safe = {amdgpu::createFirstLane(B, Safe.Begin),
            amdgpu::createFirstLane(B, Safe.End)};
  Source.remember(B, Safe);
  return Verdict.Address;
}

void FunctionChecker::enterSlowPath(Value *IsOutside) {
  DebugLoc Location = B.getCurrentDebugLocation();
  Value *IsNeeded = amdgpu::createAnyLane(B, IsOutside);
  B.SetInsertPoint(SplitBlockAndInsertIfThen(
      IsNeeded, &*B.GetInsertPoint(), /*Unreachable=*/false,
      MDBuilder(F.getContext()).createUnlikelyBranchWeights()));
  B.SetCurrentDebugLocation(Location);
}

/// Enters the code that must ask the hook. Returns how many slow paths, one
/// within the other, that takes.
unsigned FunctionChecker::enterIfOutside(const Reference &Against,
                                         Value *Pointer, Value *Size,
                                         bool IsRare) {
  MissStreak Streak(Against.Source);
  Streak.takeHintIfLong(B, Fixed);
  enterSlowPath(createIsOutside(Against, Pointer, Size, IsRare));
  if (!Against.Source.HintKey)
    return 1;
  takeHint(B, Against.Source, Fixed);
  Streak.extend(B);
  enterSlowPath(createIsOutside(Against, Pointer, Size, IsRare));
  Streak.end(B);
  return 2;
}

/// Returns what is \p Slow after the innermost of \p Depth slow paths, and else
/// \p Fast.
Value *FunctionChecker::leaveSlowPaths(unsigned Depth, Value *Fast,
                                       Value *Slow) {
  for (unsigned Left = 0; Left < Depth; ++Left) {
    BasicBlock *SlowPath = B.GetInsertBlock();
    BasicBlock *Join = SlowPath->getSingleSuccessor();
    assert(Join && Join->hasNPredecessors(2) && "not in a slow path");
    B.SetInsertPoint(&Join->front());
    PHINode *Merged = B.CreatePHI(Fast->getType(), 2);
    for (BasicBlock *From : predecessors(Join))
      Merged->addIncoming(From == SlowPath ? Slow : Fast, From);
    Slow = Merged;
  }
  return Slow;
}

/// Zero; but a compare-and-swap succeeds, or its loop would never end.
static Constant *resultOfSkipping(const Instruction &I) {
  if (const auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I))
    return ConstantStruct::getAnon(
        {Constant::getNullValue(Exchange->getCompareOperand()->getType()),
         ConstantInt::getTrue(I.getContext())});
  return Constant::getNullValue(I.getType());
}

void FunctionChecker::performOnlyIf(const Access &A, Value *Condition) {
  Instruction &I = A.instruction();
  BasicBlock *Head = I.getParent();
  Instruction *Then =
      SplitBlockAndInsertIfThen(Condition, &I, /*Unreachable=*/false);
  if (!I.use_empty()) {
    PHINode *Result = IRBuilder<>(&I).CreatePHI(I.getType(), 2);
    I.replaceAllUsesWith(Result);
    Result->addIncoming(resultOfSkipping(I), Head);
    Result->addIncoming(&I, Then->getParent());
  }
  I.moveBefore(*Then->getParent(), Then->getIterator());
}

void FunctionChecker::checkVariable(const Access &A,
                                    const BoundsSource &Source) {
  ++NumVariableChecks;
  Value *Size = B.CreateZExt(A.Size, B.getInt64Ty());
  Value *IsOutside = Source.createIsOutside(B, A.Pointer->get(), Size);
  if (!isLikelyBad(A.instruction()))
    enterSlowPath(IsOutside);

  // A stack variable may yet move to registers, so its address is nominal.
  constexpr uint32_t NominalAddress = 1 << 20;
  Value &Variable = *Source.Variable;
  Value *Begin = amdgpu::createFlatAddress(
      B, isa<AllocaInst>(Variable)
             ? B.CreateIntToPtr(B.getInt32(NominalAddress), Variable.getType())
             : &Variable);
  createReportCall(B, abi::Fault::VariableOverflow,
                   abi::AccessInfo::get(A.type(), A.ElementSize),
                   B.CreateSExt(Source.Offset, B.getInt64Ty()), Size, Begin,
                   *sizeOfVariable(Variable),
                   getVariableRecord(*F.getParent(), Variable));
  B.SetInsertPoint(&A.instruction());
  performOnlyIf(A, B.CreateNot(IsOutside));
}

/// A copy of \p Pointer for both its test and its access. A loop would else get
/// two induction variables: the pointer, and its address. InstCombine moves a
/// freeze away, but this lasts until the loop is settled.
Value *FunctionChecker::createOpaqueCopy(Value *Pointer) {
  return optimizesChecksOf(F) ? B.CreateStripInvariantGroup(Pointer) : Pointer;
}

void FunctionChecker::checkPointer(const Site &S, const Reference &Against) {
  const Access &A = S.A;
  ++NumPointerChecks;
  Value *Pointer = A.Pointer->get();
  Value *Size = B.CreateZExt(A.Size, B.getInt64Ty());
  bool IsRare = isInFallback(A.instruction());
  if (IsRare || (!Against.Window && canRedirect(A)))
    Pointer = createOpaqueCopy(Pointer);
  Value *Address = amdgpu::createFlatAddress(B, Pointer);
  unsigned Depth = 0;
  if (Against.Window && !IsRare) {
    if (Value *MayBeOutside = Windows.createMayBeOutside(B, *Against.Window)) {
      enterSlowPath(MayBeOutside);
      Depth = 1;
    }
  }
  if (!isLikelyBad(A.instruction()))
    Depth += enterIfOutside(Against, Pointer, Size, IsRare || Depth);

  // A member's offset stays out of registers: it is added only in the access,
  // and here, to a value that cannot be hoisted.
  LinearAddress Place(A.Pointer->get(), F.getDataLayout());
  bool IsMember = S.IsUniform && Against.Source.Argument && canRedirect(A) &&
                  Place.Indices.empty() && !Place.Offset.isZero();
  if (IsMember)
    Address = B.CreateAdd(
        amdgpu::createFirstLane(B, amdgpu::createFlatAddress(B, Place.Base)),
        B.getInt64(Place.Offset.getSExtValue()));
  // The failed test of its range has just refilled its cache.
  Value *Allowed =
      askHook(Against.Source, Address, Size, A.type(), A.ElementSize,
              /*Refills=*/!isLikelyBad(A.instruction()));

  // A load of a mapped scalar can then stay a scalar instruction.
  if (S.IsUniform && A.fixedSize() && !isInFallback(A.instruction()))
    Allowed = amdgpu::createFirstLane(B, Allowed);
  // Or its value would meet that of the other version in vector registers.
  if (auto *Load = dyn_cast<LoadInst>(&A.instruction());
      Load && S.IsUniform && isInFallback(*Load) && Load->isSimple() &&
      !Load->getType()->isVectorTy() && is_contained({4U, 8U}, A.fixedSize()) &&
      Load->getType()->isSingleValueType()) {
    IRBuilder<> After(Load->getNextNode());
    Value *Shared = amdgpu::createFirstLane(After, Load);
    Load->replaceUsesWithIf(Shared,
                            [&](Use &U) { return U.getUser() != Shared; });
  }
  if (!canRedirect(A))
    return performOnlyIf(A, leaveSlowPaths(Depth, B.getTrue(),
                                           B.CreateICmpEQ(Allowed, Address)));
  Value *Safe = B.CreateIntToPtr(Allowed, Pointer->getType());
  if (!IsMember)
    return A.Pointer->set(leaveSlowPaths(Depth, Pointer, Safe));
  Value *Base = leaveSlowPaths(Depth, Place.Base,
                               B.CreatePtrAdd(Safe, B.getInt(-Place.Offset)));
  B.SetInsertPoint(&A.instruction());
  A.Pointer->set(B.CreatePtrAdd(Base, B.getInt(Place.Offset)));
}

/// Tests the fields of a node at once, and moves their common pointer if any is
/// bad. Each bad one is reported, and all read as zero, like the elements of a
/// vector. That costs less than versioning, where the loop is little else.
void FunctionChecker::checkNode(const Plan &P) {
  static_assert(2 * MaxNodeSize <= abi::SinkSize);
  NumPointerChecks += P.Sites.size();
  auto AddressOf = [&](const Site &Field) {
    return LinearAddress(Field.A.Pointer->get(), F.getDataLayout());
  };
  LinearAddress First = AddressOf(P.Sites.front());
  Value *Node = First.Base;
  unsigned Depth = enterIfOutside(
      {P.Against.Source, std::nullopt},
      B.CreatePtrAdd(Node, B.getInt(First.Offset + P.Begin)), P.Size);

  Value *Original = amdgpu::createFlatAddress(B, Node), *Moved = Original;
  for (const Site &Field : P.Sites) {
    B.SetCurrentDebugLocation(Field.Location);
    Value *Address = B.CreateAdd(Original, B.getInt(AddressOf(Field).Offset));
    Value *Allowed = askHook(P.Against.Source, Address, Field.A.Size,
                             Field.A.type(), Field.A.ElementSize);
    Moved = B.CreateSelect(B.CreateICmpEQ(Allowed, Address), Moved, Allowed);
  }
  // It keeps its alignment.
  Moved = B.CreateOr(Moved, B.CreateAnd(Original, MaxNodeSize - 1));
  Value *Safe =
      leaveSlowPaths(Depth, Node, B.CreateIntToPtr(Moved, Node->getType()));
  for (const Site &Field : P.Sites)
    Field.A.Pointer->set(
        B.CreatePtrAdd(Safe, B.getInt(AddressOf(Field).Offset)));
}

/// Tests the bytes once, and still reports both the read and the write.
void FunctionChecker::checkUpdate(const Plan &P) {
  NumPointerChecks += P.Sites.size();
  const BoundsSource &Source = P.Against.Source;
  Value *Pointer = createOpaqueCopy(P.Sites.front().A.Pointer->get());
  Value *Size = B.CreateZExt(P.Size, B.getInt64Ty());
  unsigned Depth = enterIfOutside(P.Against, Pointer, Size);
  Value *Address = amdgpu::createFlatAddress(B, Pointer);
  for (const auto &[A, Location, IsUniform] : P.Sites) {
    B.SetCurrentDebugLocation(Location);
    Value *Safe = B.CreateIntToPtr(
        askHook(Source, Address, Size, A.type(), A.ElementSize),
        Pointer->getType());
    IRBuilderBase::InsertPointGuard StayInSlowPath(B);
    A.Pointer->set(leaveSlowPaths(Depth, Pointer, Safe));
  }
}

void FunctionChecker::answer(RangeQuery Query, const Reference &Against) {
  const BoundsSource &Source = Against.Source;
  ++NumRangeTests;
  B.SetInsertPoint(Query.Call);
  auto Test = [&] {
    return createIsOutside(Against, Query.pointer(), Query.size(),
                           /*IsRare=*/false);
  };
  Value *IsOutside;
  if (Source.IsCache) {
    unsigned Depth = enterIfOutside(Against, Query.pointer(), Query.size());
    askHook(Source, amdgpu::createFlatAddress(B, Query.pointer()),
            B.getInt64(0), abi::AccessInfo::Read, /*ElementSize=*/0);
    IsOutside =
        leaveSlowPaths(Depth, B.getFalse(), amdgpu::createAnyLane(B, Test()));
  } else {
    IsOutside = Test();
  }
  Query.Call->replaceAllUsesWith(IsOutside);
  Query.Call->eraseFromParent();
}

void FunctionChecker::run(const UniformityInfo &Uniformity) {
  // Checks add phis and drop locations, so learn all about the accesses first.
  CheckPlanner Planner(Fixed, Caches, Windows, Uniformity);
  SmallVector<std::pair<RangeQuery, Reference>, 0> Queries;
  for (Instruction &I : instructions(F))
    if (std::optional<RangeQuery> Query = RangeQuery::match(I))
      Queries.emplace_back(*Query, Planner.referenceFor(I, Query->pointer(),
                                                        Query->size(),
                                                        Query->distance()));
  NumRangeTests += Windows.addQueries();
  SmallVector<Plan, 0> Plans = Planner.planChecks();
  if (optimizesChecksOf(F)) {
    Loaded.finish();
    Caches.fill();
  }

  Windows.answerQueries();
  SmallVector<WeakTrackingVH> Asked;
  for (const auto &[Query, Against] : Queries) {
    Asked.push_back(Query.pointer());
    answer(Query, Against);
  }
  for (const Plan &P : Plans) {
    const auto &[A, Location, IsUniform] = P.Sites.front();
    B.SetInsertPoint(&A.instruction());
    B.SetCurrentDebugLocation(Location);
    ASAN_TRACE("against " << P.Against.Source.describe() << ":"
                          << A.instruction());
    if (P.IsUpdate)
      checkUpdate(P);
    else if (P.Sites.size() > 1)
      checkNode(P);
    else if (P.Against.Source.Variable)
      checkVariable(A, P.Against.Source);
    else
      checkPointer(P.Sites.front(), P.Against);
    // Claims about the value, such as nonnull, are false if the access fails.
    for (const Site &S : P.Sites)
      S.A.instruction().dropPoisonGeneratingMetadata();
  }
  Caches.finish();
  Windows.finish();
  // An equal address of the program's own would lose its flags to them.
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Asked);
}

PreservedAnalyses InsertChecksPass::run(Module &M, ModuleAnalysisManager &AM) {
  auto &FAM = AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    gatherAllocas(F);
    if (!isInstrumented(F))
      continue;
    // A phi may lead from good code to a pointer that is derived from itself.
    removeUnreachableBlocks(F);
    FAM.invalidate(F, PreservedAnalyses::none());
    FunctionChecker(F, FAM).run(FAM.getResult<UniformityInfoAnalysis>(F));
    FAM.invalidate(F, PreservedAnalyses::none());
    if (optimizesChecksOf(F))
      amdgpu::simplifyAnyLane(F, FAM.getResult<UniformityInfoAnalysis>(F));
  }
  removeQueryDeclarations(M);
  return PreservedAnalyses::none();
}
