//===- SupplyLibC.cpp - What Debian's runtime expects of a libc -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// On the device, Clang takes memcpy and its like for ordinary functions of a
// GPU C library, which Debian does not ship.
//
//===----------------------------------------------------------------------===//

#include "Calls.h"
#include "DeviceRuntime.h"
#include "Passes.h"
#include "traps/Traps.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace omptarget_asan;

static Function *findMissing(Module &M, StringRef Name,
                             unsigned NumParameters) {
  Function *F = M.getFunction(Name);
  return F && (F->isDeclaration() || isLibCStub(*F)) &&
                 F->arg_size() == NumParameters
             ? F
             : nullptr;
}

/// Intrinsics are checked as one access, at the caller's line.
static void lowerMemoryFunction(Function &F) {
  // The stub of memset returns nothing, so its calls have another type.
  for (User *U : to_vector(F.users())) {
    auto *Call = dyn_cast<CallInst>(U);
    if (!Call || Call->getCalledOperand() != &F ||
        Call->arg_size() != F.arg_size())
      continue;
    IRBuilder<> B(Call);
    Value *To = Call->getArgOperand(0), *From = Call->getArgOperand(1),
          *Size = Call->getArgOperand(2);
    if (F.getName() == "memset")
      B.CreateMemSet(To, B.CreateTrunc(From, B.getInt8Ty()), Size, {});
    else if (F.getName() == "memcpy")
      B.CreateMemCpy(To, {}, From, {}, Size);
    else
      B.CreateMemMove(To, {}, From, {}, Size);
    if (!Call->use_empty())
      Call->replaceAllUsesWith(To);
    Call->eraseFromParent();
  }
}

static void defineAsTrap(Function &F, abi::TrapCause Cause) {
  // The report then begins at the caller's line.
  for (CallInst *Call : directCallsOf(&F)) {
    IRBuilder<> B(Call);
    createTrap(B, Cause);
    if (Call->use_empty())
      Call->eraseFromParent();
  }
  IRBuilder<> B(BasicBlock::Create(F.getContext(), "", &F));
  createTrap(B, Cause);
  B.CreateUnreachable();
  F.setLinkage(Function::InternalLinkage);
}

PreservedAnalyses SupplyLibCPass::run(Module &M, ModuleAnalysisManager &) {
  for (StringRef Name : {"memcpy", "memmove", "memset"})
    if (Function *F = findMissing(M, Name, 3))
      lowerMemoryFunction(*F);
  if (Function *F = findMissing(M, "abort", 0))
    defineAsTrap(*F, abi::TrapCause::Abort);
  if (Function *F = findMissing(M, "__cxa_pure_virtual", 0))
    defineAsTrap(*F, abi::TrapCause::PureVirtualCall);
  return PreservedAnalyses::none();
}
