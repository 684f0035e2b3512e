//===- PrepareHostCode.cpp - The host half of a file ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Passes.h"
#include "omptarget-asan/Hooks.h"
#include "omptarget-asan/Version.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace omptarget_asan;

static constexpr StringLiteral ReferenceName = "omptarget_asan.witness";

/// The dynamic linker resolves a reference from data before the program starts.
static void requireOurRuntime(Module &M) {
  Constant *Witness = M.getOrInsertGlobal(abi::RuntimeWitnessName,
                                          Type::getInt8Ty(M.getContext()));
  appendToUsed(M, new GlobalVariable(M, Witness->getType(), /*isConstant=*/true,
                                     GlobalValue::InternalLinkage, Witness,
                                     ReferenceName));
}

static SmallVector<CallInst *> callsTo(Module &M, ArrayRef<StringRef> Names) {
  SmallVector<CallInst *> Calls;
  for (StringRef Name : Names)
    if (Function *F = M.getFunction(Name))
      for (User *U : F->users())
        if (auto *Call = dyn_cast<CallInst>(U);
            Call && Call->getCalledFunction() == F && !Call->arg_empty())
          Calls.push_back(Call);
  return Calls;
}

/// Calls a hook ahead of \p Before and returns its result, or \p Otherwise. The
/// hook is weak, since a file without target regions needs no libomptarget.
static Value *createHookCall(Instruction &Before, StringRef Name,
                             ArrayRef<Value *> Args, Value *Otherwise) {
  SmallVector<Type *, 3> Params(
      map_range(Args, [](Value *Arg) { return Arg->getType(); }));
  FunctionCallee Hook = Before.getModule()->getOrInsertFunction(
      Name, FunctionType::get(Otherwise->getType(), Params, false));
  cast<Function>(Hook.getCallee())
      ->setLinkage(GlobalValue::ExternalWeakLinkage);

  IRBuilder<> B(&Before);
  BasicBlock *Head = Before.getParent();
  Instruction *Then = SplitBlockAndInsertIfThen(
      B.CreateIsNotNull(Hook.getCallee()), &Before, false);
  B.SetInsertPoint(Then);
  Value *Answer = B.CreateCall(Hook, Args);
  B.SetInsertPoint(&Before);
  PHINode *Result = B.CreatePHI(Otherwise->getType(), 2);
  Result->addIncoming(Otherwise, Head);
  Result->addIncoming(Answer, Then->getParent());
  return Result;
}

static void filterFrees(Module &M) {
  for (CallInst *Call :
       callsTo(M, {"free", "_ZdlPv", "_ZdlPvm", "_ZdaPv", "_ZdaPvm"})) {
    Value *Pointer = Call->getArgOperand(0);
    if (!Pointer->getType()->isPointerTy())
      continue;
    Call->setArgOperand(
        0, createHookCall(*Call, abi::host_hook::FilterFree, Pointer, Pointer));
    Call->removeParamAttr(0, Attribute::NonNull);
  }
}

static void forwardPoisoning(Module &M, StringRef Name, bool Poison) {
  for (CallInst *Call : callsTo(M, Name)) {
    IRBuilder<> B(Call);
    Value *IsDeviceMemory = createHookCall(
        *Call, abi::host_hook::SetPoison,
        {Call->getArgOperand(0), Call->getArgOperand(1), B.getInt32(Poison)},
        B.getInt32(0));
    // Without host ASan, nothing defines the function itself.
    Function *Original = Call->getCalledFunction();
    if (Original->isDeclaration())
      Original->setLinkage(GlobalValue::ExternalWeakLinkage);
    B.SetInsertPoint(Call);
    Value *IsForHost = B.CreateAnd(B.CreateIsNull(IsDeviceMemory),
                                   B.CreateIsNotNull(Original));
    Instruction *Then = SplitBlockAndInsertIfThen(IsForHost, Call, false);
    Call->moveBefore(*Then->getParent(), Then->getIterator());
  }
}

PreservedAnalyses PrepareHostCodePass::run(Module &M, ModuleAnalysisManager &) {
  if (M.getNamedGlobal(ReferenceName) ||
      M.getFunction(abi::host_hook::FilterFree) ||
      M.getFunction(abi::host_hook::SetPoison))
    return PreservedAnalyses::all();
  if (any_of(M, [](const Function &F) {
        return F.getName().starts_with("__tgt_");
      }))
    requireOurRuntime(M);
  filterFrees(M);
  forwardPoisoning(M, "__asan_poison_memory_region", true);
  forwardPoisoning(M, "__asan_unpoison_memory_region", false);
  return PreservedAnalyses::none();
}
