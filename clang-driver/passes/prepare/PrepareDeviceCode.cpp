//===- PrepareDeviceCode.cpp - Before a file is optimized -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "DeviceRuntime.h"
#include "KeepLocations.h"
#include "Labels.h"
#include "Marks.h"
#include "Passes.h"
#include "Tracing.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace omptarget_asan;

#define DEBUG_TYPE "asan-gpu-prepare-device-code"

ALWAYS_ENABLED_STATISTIC(NumPinned,
                         "Arrays kept in memory until they are checked");

/// Clang calls a variable dereferenceable even if only a part of it is mapped.
/// Loads would be speculated outside that part, and reported.
static void forbidSpeculation(Function &F) {
  AttributeMask Claims;
  Claims.addAttribute(Attribute::Dereferenceable)
      .addAttribute(Attribute::DereferenceableOrNull);
  auto Withdraw = [&](auto &FunctionOrCall) {
    FunctionOrCall.removeRetAttrs(Claims);
    for (unsigned I = 0; I < FunctionOrCall.arg_size(); ++I)
      FunctionOrCall.removeParamAttrs(I, Claims);
  };
  Withdraw(F);
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I); Call && !isa<IntrinsicInst>(Call))
      Withdraw(*Call);
}

static bool containsArray(const Type *Ty) {
  return Ty->isArrayTy() || any_of(Ty->subtypes(), containsArray);
}

/// Whether \p V is a call that starts a parallel region within a few calls.
static bool leadsToParallelRegion(const Value *V, unsigned Depth = 3) {
  if (callsRuntime(*V, ParallelName))
    return true;
  const auto *Call = dyn_cast<CallBase>(V);
  const Function *Callee = Call && Depth ? Call->getCalledFunction() : nullptr;
  return Callee && any_of(instructions(Callee), [&](const Instruction &I) {
           return leadsToParallelRegion(&I, Depth - 1);
         });
}

namespace {

/// How a function uses one of its variables.
struct Usage {
  explicit Usage(Value &Object) { visit(Object); }

  /// Its accesses are not all plainly in bounds.
  bool MayOverflow = false;
  bool IsIndexed = false;
  /// It is given to a parallel region, or to a function that has one.
  bool IsShared = false;
  SmallVector<Instruction *, 2> Ends;

private:
  void visit(Value &Pointer) {
    for (User *U : Pointer.users()) {
      if (auto *GEP = dyn_cast<GetElementPtrInst>(U)) {
        IsIndexed |= containsArray(GEP->getSourceElementType()) ||
                     GEP->getNumIndices() == 1;
        MayOverflow |= !staysInside(*GEP);
        visit(*GEP);
      } else if (isa<AddrSpaceCastInst>(U)) {
        visit(*U);
      } else if (auto *Store = dyn_cast<StoreInst>(U)) {
        if (Store->getValueOperand() == &Pointer)
          visitEscape(*getUnderlyingObject(Store->getPointerOperand()));
      } else if (callsRuntime(*U, "llvm.lifetime.end") ||
                 callsRuntime(*U, FreeSharedName)) {
        Ends.push_back(cast<Instruction>(U));
      } else if (!isa<LoadInst>(U) && !callsRuntime(*U, "llvm.lifetime.") &&
                 !callsRuntime(*U, "__kmpc_") &&
                 !callsRuntime(*U, "__llvm_omp_")) {
        MayOverflow = true;
        IsShared = IsShared || leadsToParallelRegion(U);
      }
    }
  }

  void visitEscape(const Value &Destination) {
    MayOverflow = true;
    IsShared |= Destination.getName().starts_with("captured_vars_addrs");
  }

  static bool staysInside(const GetElementPtrInst &GEP) {
    if (!GEP.hasAllConstantIndices() ||
        !cast<ConstantInt>(GEP.getOperand(1))->isZero())
      return false;
    Type *Ty = GEP.getSourceElementType();
    for (Value *Index : drop_begin(GEP.indices())) {
      if (Ty->isArrayTy() &&
          cast<ConstantInt>(Index)->uge(Ty->getArrayNumElements()))
        return false;
      Ty = GetElementPtrInst::getTypeAtIndex(Ty, Index);
    }
    return true;
  }
};

} // namespace

static bool mayBeArray(Instruction &Object, const Usage &Uses) {
  if (auto *Alloca = dyn_cast<AllocaInst>(&Object))
    return Alloca->isArrayAllocation() ||
           containsArray(Alloca->getAllocatedType());
  // A globalized variable has a size, but no type.
  auto *Size = dyn_cast<ConstantInt>(cast<CallBase>(Object).getArgOperand(0));
  return Uses.IsIndexed || !Size || Size->uge(17);
}

/// Clang rounds a globalized variable-length array up to its alignment, which
/// would hide a small overflow.
static void undoRounding(Instruction &Object) {
  using namespace PatternMatch;
  Value *Exact;
  if (callsRuntime(Object, AllocSharedName) &&
      match(
          Object.getOperand(0),
          m_Mul(m_UDiv(m_Add(m_Value(Exact), m_ConstantInt()), m_ConstantInt()),
                m_ConstantInt())))
    Object.setOperand(0, Exact);
}

static void labelAndPin(Instruction &Object, const DominatorTree &DT) {
  // Clang's own temporaries, such as the lists of a reduction.
  if (Object.getName().starts_with(".omp"))
    return;
  Usage Uses(Object);
  if (!Uses.MayOverflow)
    return;
  SourceVariable Variable = describeVariable(Object);
  if (Uses.IsShared)
    Variable.Kind = abi::Storage::Shared;
  setLabel(Object, Variable);
  if (!mayBeArray(Object, Uses))
    return;

  ASAN_TRACE("pinned " << Variable.Name);
  ++NumPinned;
  // A pin at its birth keeps the loads, and one at its death the stores.
  SmallVector<Instruction *> Places = {
      &*Object.getParent()->getFirstNonPHIOrDbgOrAlloca()};
  if (!Object.comesBefore(Places[0]))
    Places[0] = Object.getNextNode();
  for (User *U : Object.users())
    if (callsRuntime(*U, "llvm.lifetime.start"))
      Places[0] = cast<Instruction>(U)->getNextNode();
  append_range(Places, Uses.Ends);
  if (Uses.Ends.empty())
    for (BasicBlock &Block : *Object.getFunction())
      if (isa<ReturnInst>(Block.getTerminator()) &&
          DT.dominates(Object.getParent(), &Block))
        Places.push_back(Block.getTerminator());
  for (Instruction *Place : Places) {
    IRBuilder<> B(Place);
    createPin(B, Object);
  }
}

static bool isUserGlobal(const GlobalVariable &Global) {
  StringRef Name = Global.getName();
  if (Global.isDeclaration() || Name.empty() ||
      Name.ends_with("_decl_tgt_ref_ptr") ||
      (Global.hasSanitizerMetadata() &&
       Global.getSanitizerMetadata().NoAddress))
    return false;
  return none_of(std::array{"llvm.", "__omp_", ".omp", ".gomp", "__ocl",
                            "__ocml", "_ZT", "_ZGV"},
                 [&](StringRef Prefix) { return Name.starts_with(Prefix); });
}

/// A report names malloc's caller, which must not be just operator new.
static bool isAllocationOperator(const Function &F) {
  return any_of(
      std::array{"_Znw", "_Zna", "_Zdl", "_Zda"},
      [&](StringRef Prefix) { return F.getName().starts_with(Prefix); });
}

PreservedAnalyses PrepareDeviceCodePass::run(Module &M,
                                             ModuleAnalysisManager &AM) {
  if (isChecked(M))
    return PreservedAnalyses::all();
  markChecked(M);
  keepBranchesApart();

  for (GlobalVariable &Global : M.globals())
    if (isUserGlobal(Global))
      setLabel(Global, describeVariable(Global));

  auto &Analyses =
      AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  for (Function &F : M) {
    if (F.isIntrinsic())
      continue;
    forbidSpeculation(F);
    if (!F.hasFnAttribute(Attribute::SanitizeAddress))
      continue;
    markInstrumented(F);
    if (isAllocationOperator(F) && !F.isDeclaration()) {
      F.removeFnAttr(Attribute::OptimizeNone);
      F.removeFnAttr(Attribute::NoInline);
      F.addFnAttr(Attribute::AlwaysInline);
    }
    SmallVector<Instruction *> Objects;
    for (Instruction &I : instructions(F))
      if (isa<AllocaInst>(I) || callsRuntime(I, AllocSharedName))
        Objects.push_back(&I);
    for (Instruction *Object : Objects) {
      undoRounding(*Object);
      labelAndPin(*Object, Analyses.getResult<DominatorTreeAnalysis>(F));
    }
  }
  return PreservedAnalyses::none();
}

PreservedAnalyses HideFromStockPass::run(Module &M, ModuleAnalysisManager &) {
  for (Function &F : M)
    F.removeFnAttr(Attribute::SanitizeAddress);
  return PreservedAnalyses::none();
}
