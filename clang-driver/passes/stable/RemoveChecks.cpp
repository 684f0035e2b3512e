//===- RemoveChecks.cpp - Undoes LLVM's ASan pass -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "RemoveChecks.h"
#include "AMDGPU.h"
#include "StablePasses.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace omptarget_asan;

static bool isConstructor(const Value &V) {
  return V.getName().starts_with("asan.module_");
}

/// Tells the pass's calls from those of the source, whose arguments Clang
/// marks noundef.
static bool isCheck(const CallInst &Call) {
  const auto *Callee = dyn_cast<Function>(Call.getCalledOperand());
  return Callee && isStableHook(*Callee) &&
         (Call.arg_empty()
              ? Callee->getName() == "__asan_handle_no_return"
              : !Call.getAttributes().hasParamAttr(0, Attribute::NoUndef));
}

/// Does what \p Check does besides checking.
static void restoreMemIntrinsic(CallInst &Check) {
  IRBuilder<> B(&Check);
  StringRef Name = Check.getCalledOperand()->getName();
  SmallVector<Value *, 3> Args(Check.args());
  if (Name == "__asan_memcpy")
    B.CreateMemCpy(Args[0], Align(), Args[1], Align(), Args[2]);
  else if (Name == "__asan_memmove")
    B.CreateMemMove(Args[0], Align(), Args[1], Align(), Args[2]);
  else if (Name == "__asan_memset")
    B.CreateMemSet(Args[0], B.CreateTrunc(Args[1], B.getInt8Ty()), Args[2],
                   Align());
}

static void removeChecks(Function &F, FunctionAnalysisManager &FAM) {
  SmallVector<CallInst *> Checks;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I);
        Call && Call->use_empty() &&
        (isCheck(*Call) || amdgpu::endsLaneAfterReport(*Call)))
      Checks.push_back(Call);
  if (Checks.empty())
    return;
  for (CallInst *Check : Checks) {
    restoreMemIntrinsic(*Check);
    Check->eraseFromParent();
  }

  // The loads of the shadow, and the branches on them, are dead now.
  ADCEPass().run(F, FAM);
  FAM.clear(F, F.getName());
  SimplifyCFGPass().run(F, FAM);
  FAM.clear(F, F.getName());
}

/// The __asan_global records, each of which begins with a padded address.
static SmallVector<Constant *> findDescriptors(Module &M) {
  SmallVector<Constant *> Descriptors;
  for (GlobalVariable &Global : M.globals())
    if (Global.getSection() == "asan_globals")
      Descriptors.push_back(Global.getInitializer());

  // Without dead stripping, the constructor passes an array of them.
  if (Function *Constructor = M.getFunction("asan.module_ctor"))
    for (Instruction &I : instructions(*Constructor))
      if (auto *Call = dyn_cast<CallInst>(&I);
          Call &&
          Call->getCalledOperand()->getName() == "__asan_register_globals")
        for (Value *Descriptor :
             cast<GlobalVariable>(
                 cast<Operator>(Call->getArgOperand(0))->getOperand(0))
                 ->getInitializer()
                 ->operand_values())
          Descriptors.push_back(cast<Constant>(Descriptor));
  return Descriptors;
}

/// \p Padded holds the variable and then its redzone.
static void unpad(GlobalVariable &Padded) {
  Constant *Contents = Padded.getInitializer()->getAggregateElement(0U);
  auto *Exact = new GlobalVariable(
      *Padded.getParent(), Contents->getType(), Padded.isConstant(),
      Padded.getLinkage(), Contents, "", &Padded, Padded.getThreadLocalMode(),
      Padded.getAddressSpace());
  Exact->copyAttributesFrom(&Padded);
  Exact->copyMetadata(&Padded, 0);
  Exact->takeName(&Padded);
  Padded.replaceAllUsesWith(Exact);
  Padded.eraseFromParent();
}

/// Removes the pass's entries from llvm.global_ctors or llvm.global_dtors.
static void unlistConstructors(Module &M, StringRef ListName) {
  GlobalVariable *List = M.getNamedGlobal(ListName);
  if (!List)
    return;
  SmallVector<Constant *> Kept;
  for (Value *Entry : List->getInitializer()->operand_values())
    if (!isConstructor(*cast<Constant>(Entry)->getAggregateElement(1)))
      Kept.push_back(cast<Constant>(Entry));
  if (!Kept.empty()) {
    auto *Ty = ArrayType::get(Kept[0]->getType(), Kept.size());
    (new GlobalVariable(M, Ty, false, List->getLinkage(),
                        ConstantArray::get(Ty, Kept)))
        ->takeName(List);
  }
  List->eraseFromParent();
}

static bool isBookkeeping(const Value &V) {
  return any_of(
      std::array{"asan.module_", "__asan_global_", "___asan_",
                 "__odr_asan_gen_", "__start_asan_", "__stop_asan_"},
      [&](StringRef Prefix) { return V.getName().starts_with(Prefix); });
}

static void removeBookkeeping(Module &M) {
  unlistConstructors(M, "llvm.global_ctors");
  unlistConstructors(M, "llvm.global_dtors");
  removeFromUsedLists(M, [](Constant *C) { return isBookkeeping(*C); });
  // The linker leaves behind what is private and has no user.
  for (GlobalObject &Object : M.global_objects()) {
    if (isBookkeeping(Object) && !Object.isDeclaration()) {
      Object.setLinkage(GlobalValue::PrivateLinkage);
      Object.setComdat(nullptr);
    }
  }
}

void omptarget_asan::removeChecks(Module &M, FunctionAnalysisManager &FAM) {
  if (none_of(M, isConstructor) && !isCheckedPerFile(M))
    return;

  SmallVector<GlobalVariable *> Padded;
  for (Constant *Descriptor : findDescriptors(M))
    Padded.push_back(
        cast<GlobalVariable>(cast<Operator>(Descriptor->getOperand(0))
                                 ->getOperand(0)
                                 ->stripPointerCastsAndAliases()));
  for (GlobalVariable *Global : Padded)
    unpad(*Global);
  removeBookkeeping(M);

  // The pass leaves the hooks themselves alone.
  for (Function &F : M)
    if (!isStableHook(F) && !isConstructor(F))
      ::removeChecks(F, FAM);
}
