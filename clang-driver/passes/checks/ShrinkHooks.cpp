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
#include "Passes.h"
#include "omptarget-asan/Hooks.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/OptBisect.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Scalar/SCCP.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"

using namespace llvm;
using namespace omptarget_asan;

namespace {
/// Keeps those passes of the code generator from the hooks that buy speed with
/// size. They ignore optsize.
class HookGate : public OptPassGate {
public:
  bool isEnabled() const override { return true; }

  bool shouldRunPass(StringRef Pass, StringRef Unit) override {
    if (Unit.starts_with(("function (" + Twine(abi::hook::Prefix)).str()) &&
        amdgpu::buysSpeedWithSize(Pass))
      return false;
    OptPassGate &Bisection = getGlobalPassGate();
    return !Bisection.isEnabled() || Bisection.shouldRunPass(Pass, Unit);
  }
};
} // namespace

/// Rebuilds \p Hook for the constants that all its callers pass.
static void specialize(Function &Hook, ModuleAnalysisManager &AM) {
  for (Argument &Arg : Hook.args()) {
    auto OperandOf = [&](User *Call) {
      return Call->getOperand(Arg.getArgNo());
    };
    auto *Common = dyn_cast<ConstantInt>(OperandOf(Hook.user_back()));
    if (Common && all_of(Hook.users(),
                         [&](User *Call) { return OperandOf(Call) == Common; }))
      Arg.replaceAllUsesWith(Common);
  }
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
  for (Function &F : M)
    if (F.getName().starts_with(abi::hook::Prefix) && F.hasLocalLinkage() &&
        !F.use_empty() && !F.hasAddressTaken())
      specialize(F, AM);
  static HookGate Gate;
  M.getContext().setOptPassGate(Gate);
  return PreservedAnalyses::none();
}
