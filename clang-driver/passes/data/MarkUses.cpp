//===- MarkUses.cpp - Marks where the source uses a value -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A use is arithmetic, a comparison, an address, or a call of unchecked code.
// To store, return or discard a value is none, nor to pass it to a checked
// function.
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "DataPasses.h"
#include "Markers.h"
#include "Taint.h"
#include "fortran/FortranPasses.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace omptarget_asan;
using namespace omptarget_asan::data;

#define DEBUG_TYPE "asan-gpu-data"

ALWAYS_ENABLED_STATISTIC(NumMarked, "Uses of values marked");
ALWAYS_ENABLED_STATISTIC(NumPruned, "Marks dropped from computed values");

/// Whether \p I clears a bit-field, whose neighbours it only copies.
static bool clearsBitField(Instruction &I) {
  Value *Place;
  if (!match(&I, m_OneUse(m_And(m_Load(m_Value(Place)), m_ConstantInt()))))
    return false;
  User *Next = I.user_back();
  if (match(Next, m_OneUse(m_Or(m_Value(), m_Value()))))
    Next = Next->user_back();
  return match(Next, m_Store(m_Value(), m_Specific(Place)));
}

static bool usesArgument(const CallBase &Call, const Use &U) {
  if (Call.isCallee(&U))
    return true;
  if (!Call.isArgOperand(&U) || isAssumeLikeIntrinsic(&Call) ||
      Call.isInlineAsm())
    return false;
  const Function *Callee = Call.getCalledFunction();
  if (Callee &&
      (checksReads(*Callee) || Callee->getName().starts_with("__kmpc_") ||
       Callee->getName().starts_with("__tgt_")))
    return false;
  // The pieces of a struct, which may be padding, lack this attribute. So does
  // all of Flang's code.
  return isa<IntrinsicInst>(Call) ||
         (fortran::isFrontEnd() && Callee &&
          fortran::isRuntimeName(Callee->getName())) ||
         Call.paramHasAttr(Call.getArgOperandNo(&U), Attribute::NoUndef);
}

static bool usesStoredValue(const StoreInst &Store) {
  const auto *Variable =
      dyn_cast<AllocaInst>(getUnderlyingObject(Store.getPointerOperand()));
  if (Variable) {
    const auto *Record = dyn_cast<StructType>(Variable->getAllocatedType());
    return Record && Record->hasName() &&
           Record->getName().starts_with("printf_args");
  }
  // What is converted no longer looks uninitialized. A bool is only copied.
  const auto *Conversion = dyn_cast<CastInst>(Store.getValueOperand());
  return Conversion && !Conversion->isNoopCast(Store.getDataLayout()) &&
         !Conversion->getSrcTy()->isIntegerTy(1);
}

static bool isUse(const Use &U) {
  auto &I = *cast<Instruction>(U.getUser());
  if (const auto *Call = dyn_cast<CallBase>(&I))
    return usesArgument(*Call, U);
  if (const auto *Store = dyn_cast<StoreInst>(&I))
    return U.getOperandNo() == StoreInst::getPointerOperandIndex() ||
           usesStoredValue(*Store);
  if (const auto *Update = dyn_cast<AtomicRMWInst>(&I);
      Update && Update->getOperation() != AtomicRMWInst::Xchg)
    return true;
  if (isa<AtomicRMWInst, AtomicCmpXchgInst, SelectInst>(I))
    return U.getOperandNo() == 0;
  return isa<BinaryOperator, UnaryOperator, CmpInst, GetElementPtrInst,
             LoadInst, BranchInst, SwitchInst>(I) &&
         !clearsBitField(I);
}

/// Whether some bytes of \p V may stem from memory, now or after inlining.
static bool mayBeUninitialized(Value *V) {
  return any_of(findOrigins(V), [](Value *Origin) {
    if (auto *Parameter = dyn_cast<Argument>(Origin))
      return !amdgpu::isKernel(*Parameter->getParent());
    if (auto *Call = dyn_cast<CallBase>(Origin)) {
      const Function *Callee = Call->getCalledFunction();
      return Callee && (Unwritten::match(Call) || checksReads(*Callee) ||
                        (Callee->isDeclaration() && !Callee->isIntrinsic() &&
                         !Callee->getName().starts_with("__")));
    }
    return true;
  });
}

static void markUses(Function &F) {
  for (Instruction &I : instructions(F)) {
    if (I.hasMetadata(LLVMContext::MD_nosanitize))
      continue;
    for (Use &U : I.operands()) {
      Value *V = U.get();
      while (auto *Conversion = dyn_cast<CastInst>(V))
        V = Conversion->getOperand(0);
      auto *Source = dyn_cast<Instruction>(V);
      if (!Source || !isUse(U) || isa<BinaryOperator>(V) ||
          !mayBeUninitialized(V))
        continue;
      IRBuilder<> B(&I);
      if (isa<LoadInst>(Source) && Source->getDebugLoc())
        B.SetCurrentDebugLocation(Source->getDebugLoc());
      NumMarked += UseMarker::create(B, V).has_value();
    }
  }
}

PreservedAnalyses MarkUsesPass::run(Module &M, ModuleAnalysisManager &) {
  if (hasChecks(M))
    return PreservedAnalyses::all();
  markModule(M);
  for (Function &F : M)
    if (!F.isDeclaration() && F.hasFnAttribute(Attribute::SanitizeAddress))
      markFunction(F, IsOptimized);
  for (Function &F : M)
    if (checksReads(F))
      markUses(F);
  return PreservedAnalyses::none();
}

PreservedAnalyses PruneUsesPass::run(Function &F, FunctionAnalysisManager &) {
  if (!hasChecks(*F.getParent()))
    return PreservedAnalyses::all();
  Unwritten::widenSplats(F);
  DenseSet<std::pair<BasicBlock *, Value *>> Marked;
  for (UseMarker Marker : UseMarker::findAll(F)) {
    if (Marked.insert({Marker.Call->getParent(), Marker.value()}).second &&
        mayBeUninitialized(Marker.value()))
      continue;
    Marker.erase();
    ++NumPruned;
  }
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
