//===- ShrinkHooks.cpp - Make the hooks small -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every program carries the hooks, and a small kernel is smaller than they are.
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "Calls.h"
#include "HookCalls.h"
#include "LLVMVersion.h"
#include "Passes.h"
#include "Tables.h"
#include "omptarget-asan/Hooks.h"
#include "omptarget-asan/Print.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Scalar/SCCP.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"

using namespace llvm;
using namespace omptarget_asan;

/// Whether \p Unit describes a hook that correct programs seldom call.
static bool isRareHook(StringRef Unit) {
  return Unit.consume_front("function (") && Unit.consume_back(")") &&
         is_contained<StringRef>({abi::hook::Check, abi::hook::ScalarCheck,
                                  abi::hook::Report, abi::hook::Fatal,
                                  abi::hook::Allocate, abi::hook::Free,
                                  abi::hook::Print, abi::hook::CheckedPrint},
                                 Unit);
}

namespace {
/// Keeps those passes of the code generator from such hooks that buy speed with
/// size or registers. They ignore optsize.
class HookGate : public PassGate {
public:
  bool isEnabled() const override { return true; }

  bool admits(StringRef Pass, StringRef Unit) const override {
    if (isRareHook(Unit) && amdgpu::buysSpeedWithSize(Pass))
      return false;
    OptPassGate &Bisection = getGlobalPassGate();
    return !Bisection.isEnabled() || Bisection.shouldRunPass(Pass, Unit);
  }
};
} // namespace

/// Whether \p V is known by the time that the image is loaded.
static bool isFixed(const Value *V) {
  const auto *Cast = dyn_cast<PtrToIntOperator>(V);
  return isa<ConstantInt>(V) ||
         (Cast && isa<GlobalVariable>(Cast->getPointerOperand()) &&
          Cast->getPointerAddressSpace() == amdgpu::Global);
}

/// Has \p Hook read \p Params from a table, whose row its calls pass in place
/// of the first.
static void tabulate(Function &Hook, ArrayRef<Argument *> Params) {
  SetVector<Constant *> Rows;
  Argument &RowParam = *Params.front();
  for (CallInst *Call : directCallsOf(&Hook)) {
    SmallVector<Constant *> Fields;
    for (const Argument *Param : Params)
      Fields.push_back(cast<Constant>(Call->getArgOperand(Param->getArgNo())));
    Constant *Row = ConstantStruct::getAnon(Fields);
    Rows.insert(Row);
    Call->setArgOperand(
        RowParam.getArgNo(),
        ConstantInt::get(RowParam.getType(), find(Rows, Row) - Rows.begin()));
  }

  Type *RowType = Rows.front()->getType();
  Value *Table =
      createTable(*Hook.getParent(),
                  ConstantArray::get(ArrayType::get(RowType, Rows.size()),
                                     Rows.getArrayRef()),
                  "asan.calls");
  IRBuilder<> B(&*Hook.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value *Row = B.CreateGEP(RowType, Table, &RowParam);
  for (auto [Field, Param] : enumerate(Params)) {
    LoadInst *Load =
        B.CreateLoad(Param->getType(), B.CreateStructGEP(RowType, Row, Field));
    ConstantRange Values =
        ConstantRange::getEmpty(Param->getType()->getIntegerBitWidth());
    for (Constant *Each : Rows)
      Values =
          Values.unionWith(Each->getAggregateElement(Field)->toConstantRange());
    if (!Values.isFullSet())
      Load->setMetadata(LLVMContext::MD_range,
                        MDBuilder(B.getContext())
                            .createRange(Values.getLower(), Values.getUpper()));
    Param->replaceUsesWithIf(Load, [&](Use &U) { return U.getUser() != Row; });
  }
}

/// Rebuilds \p Hook for the constants that its callers pass. The parameters
/// that this leaves unused are dropped later.
static void specialize(Function &Hook, ModuleAnalysisManager &AM) {
  SmallVector<Argument *> Varying;
  for (Argument &Param : Hook.args()) {
    SmallVector<Value *> Operands;
    for (CallInst *Call : directCallsOf(&Hook))
      Operands.push_back(Call->getArgOperand(Param.getArgNo()));
    if (!all_of(Operands, isFixed))
      continue;
    if (all_equal(Operands))
      Param.replaceAllUsesWith(Operands.front());
    else
      Varying.push_back(&Param);
  }
  // They have the most calls, and seldom run.
  if (is_contained<StringRef>(
          {abi::hook::Check, abi::hook::ScalarCheck, abi::hook::Report},
          Hook.getName()) &&
      Varying.size() > 1)
    tabulate(Hook, Varying);

  FunctionPassManager Passes;
  Passes.addPass(SCCPPass());
  Passes.addPass(SimplifyCFGPass());
  Passes.addPass(InstCombinePass());
  Passes.addPass(SimplifyCFGPass());
  Passes.addPass(ADCEPass());
  Passes.run(Hook,
             AM.getResult<FunctionAnalysisManagerModuleProxy>(*Hook.getParent())
                 .getManager());
}

PreservedAnalyses ShrinkHooksPass::run(Module &M, ModuleAnalysisManager &AM) {
  for (Function *Hook : findLinkedHooks(M))
    specialize(*Hook, AM);
  static HookGate Gate;
  M.getContext().setOptPassGate(Gate);
  return PreservedAnalyses::none();
}
