//===- FillVariables.cpp - Makes new variables uninitialized --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The fill is an ordinary store or memset. So it dissolves with its variable,
// and is dropped wherever the optimizer can prove that the program overwrites
// it.
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "DataPasses.h"
#include "DeviceRuntime.h"
#include "Labels.h"
#include "Markers.h"
#include "Tables.h"
#include "Taint.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::data;

#define DEBUG_TYPE "asan-gpu-data"

ALWAYS_ENABLED_STATISTIC(NumFilled, "Variables filled as uninitialized");

static bool calls(const Value &V, StringRef Name) {
  const auto *Call = dyn_cast<CallInst>(&V);
  return Call && Call->getCalledOperand()->getName() == Name;
}

/// Clang's own temporaries mostly have names that no source could.
static bool isSourceVariable(const Instruction &Object) {
  StringRef Name = Object.getName();
  return (isa<AllocaInst>(Object) || calls(Object, AllocSharedName)) &&
         !Name.empty() && !Name.contains('.') &&
         !is_contained<StringRef>({"retval", "coerce", "captured_vars_addrs"},
                                  Name.rtrim("0123456789"));
}

static Value *createSize(IRBuilderBase &B, Instruction &Object) {
  auto *Alloca = dyn_cast<AllocaInst>(&Object);
  if (!Alloca)
    return Object.getOperand(0);
  return B.CreateMul(B.CreateZExt(Alloca->getArraySize(), B.getInt64Ty()),
                     B.getInt64(Object.getDataLayout().getTypeAllocSize(
                         Alloca->getAllocatedType())));
}

static SmallVector<Use *> usesOf(Instruction &Object) {
  SmallVector<Use *> Uses;
  for (Use &U : Object.uses())
    if (auto *Cast = dyn_cast<AddrSpaceCastInst>(U.getUser()))
      append_range(Uses, usesOf(*Cast));
    else
      Uses.push_back(&U);
  return Uses;
}

/// The type in which \p U loads or stores all \p Size bytes, or null.
static Type *wholeTypeOf(const Use &U, const Value *Size) {
  auto *I = cast<Instruction>(U.getUser());
  const auto *Bytes = dyn_cast<ConstantInt>(Size);
  if (!Bytes || getLoadStorePointerOperand(I) != U.get())
    return nullptr;
  Type *Ty = getLoadStoreType(I);
  const DataLayout &DL = I->getDataLayout();
  return canFollow(Ty, DL) && Bytes->equalsInt(DL.getTypeStoreSize(Ty))
             ? Ty
             : nullptr;
}

static void fillVariable(Instruction &Object, const DominatorTree &DT) {
  SmallVector<Use *> Uses = usesOf(Object);
  Instruction *Birth =
      isa<AllocaInst>(Object) && cast<AllocaInst>(Object).isStaticAlloca()
          ? &*Object.getParent()->getFirstNonPHIOrDbgOrAlloca()
          : Object.getNextNode();
  if (!Object.comesBefore(Birth))
    Birth = Object.getNextNode();
  for (Use *U : Uses)
    if (auto *Start = dyn_cast<IntrinsicInst>(U->getUser());
        Start && Start->getIntrinsicID() == Intrinsic::lifetime_start)
      Birth = Start->getNextNode();
  erase_if(Uses, [](Use *U) {
    auto &I = *cast<Instruction>(U->getUser());
    return I.isLifetimeStartOrEnd() || calls(I, FreeSharedName) ||
           calls(I, PinName);
  });

  IRBuilder<> B(Birth);
  Value *Size = createSize(B, Object);
  Type *Scalar = nullptr;
  for (Use *U : Uses) {
    Type *Whole = wholeTypeOf(*U, Size);
    Scalar = Scalar ? Scalar : Whole;
    if (Whole && isa<StoreInst>(U->getUser()) && all_of(Uses, [&](Use *Other) {
          return Other == U || DT.dominates(U->getUser(), *Other);
        }))
      return;
  }

  Value *Variable = getVariableRecord(*Object.getModule(), Object);
  Align Alignment = Object.getPointerAlignment(Object.getDataLayout());
  if (Scalar)
    B.CreateAlignedStore(Unwritten::create(B, Scalar, Variable), &Object,
                         Alignment);
  else
    B.CreateMemSet(&Object, Unwritten::create(B, B.getInt8Ty(), Variable), Size,
                   Alignment);
  ++NumFilled;
}

static void fillAllocation(CallInst &Malloc) {
  IRBuilder<> B(Malloc.getNextNode());
  B.SetCurrentDebugLocation(Malloc.getDebugLoc());
  Value *Size = Malloc.getArgOperand(0);
  B.CreateMemSet(&Malloc, Unwritten::create(B, B.getInt8Ty(), B.getInt64(0)),
                 B.CreateSelect(B.CreateIsNull(&Malloc),
                                Constant::getNullValue(Size->getType()), Size),
                 Align(16));
}

PreservedAnalyses FillVariablesPass::run(Module &M, ModuleAnalysisManager &AM) {
  // Each kernel fills these when it starts. Until then, the optimizer must not
  // take them to hold undef.
  for (GlobalVariable &Global : M.globals())
    if (Global.getAddressSpace() == amdgpu::LDS && hasLabel(Global) &&
        isa<UndefValue>(Global.getInitializer()))
      Global.setExternallyInitialized(true);

  auto &Analyses =
      AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  for (Function &F : M) {
    if (!checksReads(F))
      continue;
    for (Instruction *I : to_vector(make_pointer_range(instructions(F)))) {
      if (isSourceVariable(*I))
        fillVariable(*I, Analyses.getResult<DominatorTreeAnalysis>(F));
      else if (calls(*I, "malloc"))
        fillAllocation(*cast<CallInst>(I));
    }
  }
  return PreservedAnalyses::none();
}
