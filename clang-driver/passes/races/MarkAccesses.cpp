//===- MarkAccesses.cpp - Mark what threads may share ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "Calls.h"
#include "Captures.h"
#include "DeviceRuntime.h"
#include "Idioms.h"
#include "Labels.h"
#include "Marks.h"
#include "RacePasses.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::races;
using namespace abi::races;

#define DEBUG_TYPE "asan-gpu-races"

ALWAYS_ENABLED_STATISTIC(NumMarked, "Accesses marked for the race checks");
ALWAYS_ENABLED_STATISTIC(NumPruned, "Markers of private accesses dropped");

/// A longer copy is not told by its value from another.
static constexpr uint64_t MaxCopyByValue = 64;

/// No thread can reach another's stack, and none writes a constant.
static bool mayBeShared(const Value *Pointer) {
  SmallVector<const Value *, 2> Roots;
  getUnderlyingObjects(Pointer, Roots, nullptr, /*MaxLookup=*/0);
  return any_of(Roots, [](const Value *Root) {
    const auto *Global = dyn_cast<GlobalVariable>(Root);
    return !isa<ConstantData>(Root) && !(Global && Global->isConstant()) &&
           !is_contained({amdgpu::Private, amdgpu::Constant},
                         Root->getType()->getPointerAddressSpace());
  });
}

/// The bytes of \p V in 64 bits, or null if they do not fit.
static Value *createWord(IRBuilderBase &B, Value *V) {
  const DataLayout &DL = B.GetInsertBlock()->getDataLayout();
  Type *Ty = V->getType();
  if (Ty->isAggregateType() || DL.getTypeSizeInBits(Ty) > 64 ||
      (Ty->isVectorTy() && Ty->isPtrOrPtrVectorTy()))
    return nullptr;
  V = B.CreateBitOrPointerCast(V, B.getIntNTy(DL.getTypeSizeInBits(Ty)));
  return B.CreateZExt(isa<ConstantInt>(V) ? V : B.CreateFreeze(V),
                      B.getInt64Ty());
}

/// Marks the write of a short copy in pieces, each with its value.
static bool markCopy(IRBuilderBase &B, MemTransferInst &Copy,
                     SourceFacts Facts) {
  auto *Length = dyn_cast<ConstantInt>(Copy.getLength());
  if (!Length || Length->getValue().ugt(MaxCopyByValue) || Copy.isVolatile() ||
      Length->getZExtValue() % 4)
    return false;
  uint64_t Step = MinAlign(Length->getZExtValue(), 8);
  Facts.Flags |= WriteValue;
  Facts.Alignment = commonAlignment(Facts.Alignment, Step);
  for (uint64_t At = 0; At < Length->getZExtValue(); At += Step) {
    Value *Piece = B.CreateAlignedLoad(
        B.getIntNTy(8 * Step), B.CreatePtrAdd(Copy.getSource(), B.getInt64(At)),
        commonAlignment(Copy.getSourceAlign().valueOrOne(), At));
    AccessMarker::create(B, B.CreatePtrAdd(Copy.getDest(), B.getInt64(At)),
                         B.getInt64(Step), createWord(B, Piece), Facts);
  }
  return true;
}

/// \p IsUpdate is for a store that also stands for the load before it.
static void mark(const Access &A, SourceFacts Facts, bool IsUpdate) {
  ++NumMarked;
  Instruction &I = A.instruction();
  IRBuilder<> B(&I);
  B.SetCurrentDebugLocation(A.location());
  Facts.Alignment = A.Alignment;

  Value *Word = nullptr;
  if (!A.writes() || A.isAtomic() || IsUpdate) {
    Facts.Flags |=
        (A.writes() ? Write : Read) | (A.isAtomic() ? AtomicRead : 0U);
  } else {
    auto *Copy = dyn_cast<MemTransferInst>(&I);
    if (Copy && markCopy(B, *Copy, Facts))
      return;
    if (auto *Store = dyn_cast<StoreInst>(&I))
      Word = createWord(B, Store->getValueOperand());
    else if (auto *Set = dyn_cast<MemSetInst>(&I))
      Word = B.CreateMul(createWord(B, Set->getValue()),
                         B.getInt64(0x0101010101010101));
    Facts.Flags |= Word ? WriteValue : WriteAny;
  }
  AccessMarker::create(B, A.Pointer->get(),
                       B.CreateZExt(A.Size, B.getInt64Ty()),
                       Word ? Word : B.getInt64(0), Facts);
}

/// The load of the bytes that \p I stores, if it comes just before.
static const LoadInst *findLoadBefore(const Instruction &I) {
  const auto *Store = dyn_cast<StoreInst>(&I);
  if (!Store || !Store->isSimple())
    return nullptr;
  for (const Instruction *Before = I.getPrevNode();
       Before && !Before->mayWriteToMemory(); Before = Before->getPrevNode())
    if (const auto *Load = dyn_cast<LoadInst>(Before);
        Load && Load->getPointerOperand() == Store->getPointerOperand() &&
        Load->getType() == Store->getValueOperand()->getType())
      return Load;
  return nullptr;
}

/// Whether \p I only runs in the thread to which the call \p Reduction has
/// given the result.
static bool takesResult(const Instruction &I, const Instruction &Reduction,
                        const DominatorTree &DT) {
  for (const User *Test : Reduction.users())
    for (const User *U : Test->users())
      if (const auto *Branch = dyn_cast<BranchInst>(U);
          Branch && DT.dominates({Branch->getParent(), Branch->getSuccessor(0)},
                                 I.getParent()))
        return true;
  return false;
}

static void markAccesses(Function &F, const NowaitConstructs &Nowaits,
                         const SmallPtrSetImpl<const Instruction *> &Ordered) {
  SmallVector<Access> Accesses = collectAccesses(F);
  erase_if(Accesses, [&](const Access &A) {
    return A.Kind == Access::Call || Ordered.contains(&A.instruction()) ||
           A.isExempt() || !mayBeShared(*A.Pointer);
  });
  SmallVector<Instruction *> Reductions;
  for (Instruction &I : instructions(F))
    if (callsRuntime(I, ParallelReductionName) ||
        callsRuntime(I, TeamsReductionName))
      Reductions.push_back(&I);

  DominatorTree DT(F);
  DenseMap<const Instruction *, Idiom> Idioms = findIdioms(Accesses, DT);
  // The load and the store of an update share a marker.
  SmallPtrSet<const Instruction *, 16> Updates;
  for (const Access &A : Accesses)
    if (const LoadInst *Load = findLoadBefore(A.instruction())) {
      Updates.insert(Load);
      Updates.insert(&A.instruction());
    }
  for (const Access &A : Accesses) {
    bool IsUpdate = Updates.contains(&A.instruction());
    if (IsUpdate && !A.writes())
      continue;
    SourceFacts Facts;
    Facts.Context = Idioms.lookup(&A.instruction());
    Nowaits.describe(A.instruction(), Facts);
    for (Instruction *Reduction : Reductions) {
      if (!takesResult(A.instruction(), *Reduction, DT))
        continue;
      Facts.Flags |= Combines;
      if (callsRuntime(*Reduction, TeamsReductionName))
        Facts.Flags |= IsLast;
    }
    mark(A, Facts, IsUpdate);
  }
}

/// The counter of the loop that the call \p Init shares out, if it is a team's
/// chunk of a larger one. The loops of one team alone begin at 0.
static PHINode *findChunkCounter(CallBase &Init) {
  constexpr unsigned LowerBoundOperand = 4;
  Value *Bound = Init.getArgOperand(LowerBoundOperand)->stripPointerCasts();
  bool IsChunk = false;
  PHINode *Counter = nullptr;
  for (Instruction &I : instructions(Init.getFunction())) {
    Value *Pointer = getLoadStorePointerOperand(&I);
    if (!Pointer || Pointer->stripPointerCasts() != Bound)
      continue;
    if (isa<LoadInst>(I) && I.hasOneUse())
      Counter = dyn_cast<PHINode>(I.user_back());
    else if (isa<StoreInst>(I) && I.getParent() == Init.getParent())
      IsChunk |= I.comesBefore(&Init) && !isa<Constant>(I.getOperand(0));
  }
  return IsChunk ? Counter : nullptr;
}

static void markIterations(Function &F) {
  for (Instruction &I : instructions(F)) {
    Value *Counter = nullptr;
    BasicBlock *Body = nullptr;
    if (callsRuntime(I, "__kmpc_for_static_init")) {
      PHINode *Phi = findChunkCounter(cast<CallBase>(I));
      auto *Test = Phi ? dyn_cast<BranchInst>(Phi->getParent()->getTerminator())
                       : nullptr;
      Counter = Phi;
      Body = Test ? Test->getSuccessor(0) : nullptr;
    } else if (callsRuntime(I, "__kmpc_distribute_for_static_loop")) {
      auto *Callee = dyn_cast<Function>(I.getOperand(1));
      if (Callee && !Callee->isDeclaration()) {
        Counter = Callee->getArg(0);
        Body = &Callee->front();
      }
    }
    if (!Body)
      continue;
    IRBuilder<> B(Body, Body->getFirstNonPHIOrDbgOrAlloca());
    IterationMarker::create(B, Counter,
                            xxh3_64bits(Body->getParent()->getName()));
  }
}

/// A pin keeps the name of a scalar that openmp-opt moves to LDS. One that
/// cannot race needs none, and its value may then be forwarded.
static void
pinSharedVariables(Module &M,
                   const SmallPtrSetImpl<const Instruction *> &Ordered) {
  for (CallInst *Object : directCallsOf(M.getFunction(AllocSharedName))) {
    if (Ordered.contains(Object) ||
        describeVariable(*Object).Kind != abi::Storage::Shared)
      continue;
    IRBuilder<> B(Object->getNextNode());
    createPin(B, *Object);
  }
}

PreservedAnalyses MarkAccessesPass::run(Module &M, ModuleAnalysisManager &) {
  if (hasChecks(M))
    return PreservedAnalyses::all();
  markModule(M);
  NowaitConstructs Nowaits(M);
  SmallPtrSet<const Instruction *, 16> Ordered = findOrderedCaptures(M);
  for (Function &F : M) {
    if (!isInstrumented(F) || servesReduction(F))
      continue;
    markAccesses(F, Nowaits, Ordered);
    markIterations(F);
  }
  pinSharedVariables(M, Ordered);
  return PreservedAnalyses::none();
}

PreservedAnalyses PruneMarkersPass::run(Function &F,
                                        FunctionAnalysisManager &) {
  if (!hasChecks(*F.getParent()))
    return PreservedAnalyses::all();
  for (AccessMarker Marker : AccessMarker::findAll(F)) {
    if (mayBeShared(Marker.pointer()))
      continue;
    Marker.Call->eraseFromParent();
    ++NumPruned;
  }
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
