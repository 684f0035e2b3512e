//===- GlobalizeVariables.cpp - Variables that workers can reach ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "GlobalizeVariables.h"
#include "AMDGPU.h"
#include "DeviceRuntime.h"
#include "Labels.h"
#include "Variables.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace omptarget_asan;

/// Where the code of \p F's main thread begins. A kernel's preamble moves
/// there.
static BasicBlock::iterator isolateMainThread(Function &F) {
  gatherAllocas(F);
  BasicBlock::iterator First = F.front().getFirstNonPHIOrDbgOrAlloca();
  CallInst *Init = findTargetInit(F);
  if (!Init)
    return First;
  BasicBlock *Main = F.front().getTerminator()->getSuccessor(0);
  Main->splice(Main->begin(), &F.front(), First, Init->getIterator());
  return Main->begin();
}

static void replaceWithFlatPointer(Instruction &Old, Value &New) {
  for (Use &U : make_early_inc_range(Old.uses())) {
    auto *User = cast<Instruction>(U.getUser());
    if (User->isLifetimeStartOrEnd()) {
      User->eraseFromParent();
    } else if (isa<AddrSpaceCastInst>(User)) {
      User->replaceAllUsesWith(&New);
      User->eraseFromParent();
    } else if (isa<GetElementPtrInst>(User)) {
      Instruction *Element = User->clone();
      Element->setOperand(0, &New);
      Element->mutateType(New.getType());
      replaceWithFlatPointer(*User, *IRBuilder<>(User).Insert(Element));
    } else {
      U.set(&New);
    }
  }
  Old.eraseFromParent();
}

static bool isPrivatePointer(const Type *Ty) {
  return Ty->isPointerTy() && Ty->getPointerAddressSpace() == amdgpu::Private;
}

/// \p Ty with flat pointers for its private ones.
static Type *flatten(Type *Ty) {
  if (isPrivatePointer(Ty))
    return PointerType::get(Ty->getContext(), amdgpu::Flat);
  auto *Record = dyn_cast<StructType>(Ty);
  if (!Record || !Record->isLiteral())
    return Ty;
  return StructType::get(Ty->getContext(),
                         to_vector(map_range(Record->elements(), flatten)),
                         Record->isPacked());
}

void omptarget_asan::flattenCaptures(Function &F) {
  SmallVector<LoadInst *> Loads;
  for (Instruction &I : instructions(F)) {
    if (auto *Alloca = dyn_cast<AllocaInst>(&I))
      Alloca->setAllocatedType(flatten(Alloca->getAllocatedType()));
    if (auto *GEP = dyn_cast<GetElementPtrInst>(&I)) {
      GEP->setSourceElementType(flatten(GEP->getSourceElementType()));
      GEP->setResultElementType(flatten(GEP->getResultElementType()));
    }
    if (isa<StoreInst>(I) && isPrivatePointer(I.getOperand(0)->getType()))
      I.setOperand(0,
                   IRBuilder<>(&I).CreateAddrSpaceCast(
                       I.getOperand(0), flatten(I.getOperand(0)->getType())));
    if (isa<LoadInst>(I) && isPrivatePointer(I.getType()))
      Loads.push_back(cast<LoadInst>(&I));
  }
  for (LoadInst *Load : Loads)
    replaceWithFlatPointer(
        *Load, *IRBuilder<>(Load).CreateLoad(flatten(Load->getType()),
                                             Load->getPointerOperand()));
}

/// A `teams` region is passed two that only Flang's outliner needs.
static bool isPassedPrivately(const AllocaInst &Alloca) {
  return any_of(Alloca.users(), [](const User *U) {
    return isa<CallBase>(U) && !cast<CallBase>(U)->isLifetimeStartOrEnd();
  });
}

void omptarget_asan::globalizeVariables(Function &F) {
  SmallPtrSet<const Value *, 4> CaptureLists;
  SmallVector<Instruction *> Ends;
  for (Instruction &I : instructions(F))
    if (callsRuntime(I, ParallelName))
      CaptureLists.insert(
          getUnderlyingObject(I.getOperand(parallel::CapturesOperand)));
    else if (amdgpu::isKernel(F) ? callsRuntime(I, "__kmpc_target_deinit")
                                 : isa<ReturnInst>(I))
      Ends.push_back(&I);

  Module &M = *F.getParent();
  Instruction *Start = &*isolateMainThread(F);
  DominatorTree DT(F);
  auto RunsOnce = [&](Instruction &I) {
    return all_of(Ends,
                  [&](Instruction *End) { return DT.dominates(&I, End); }) &&
           none_of(successors(I.getParent()), [&](BasicBlock *Next) {
             return isPotentiallyReachable(Next, I.getParent());
           });
  };
  SmallVector<std::pair<AllocaInst *, CallInst *>> Moved;
  for (Instruction &I : instructions(F)) {
    auto *Alloca = dyn_cast<AllocaInst>(&I);
    if (!Alloca || CaptureLists.contains(&I) || !escapes(I) ||
        isPassedPrivately(*Alloca) || !RunsOnce(I))
      continue;
    IRBuilder<> B(Alloca->isStaticAlloca() ? Start : Alloca);
    Value *Size =
        B.CreateMul(B.CreateZExt(Alloca->getArraySize(), B.getInt64Ty()),
                    B.getInt64(M.getDataLayout().getTypeAllocSize(
                        Alloca->getAllocatedType())));
    Moved.emplace_back(
        Alloca, B.CreateCall(M.getOrInsertFunction(
                                 AllocSharedName, B.getPtrTy(), B.getInt64Ty()),
                             Size));
  }
  for (auto [Alloca, Shared] : reverse(Moved)) {
    Shared->addRetAttr(Attribute::getWithAlignment(M.getContext(), Align(16)));
    SourceVariable Variable = describeVariable(*Alloca);
    Variable.Kind = abi::Storage::Shared;
    setLabel(*Shared, Variable);
    Shared->takeName(Alloca);
    replaceWithFlatPointer(*Alloca, *Shared);
    for (Instruction *End : Ends) {
      IRBuilder<> B(End);
      B.CreateCall(M.getOrInsertFunction(FreeSharedName, B.getVoidTy(),
                                         B.getPtrTy(), B.getInt64Ty()),
                   {Shared, Shared->getArgOperand(0)});
    }
  }
}
