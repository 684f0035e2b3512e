//===- PrepareLink.cpp - Before the linked module is optimized ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DeviceRuntime.h"
#include "HookCalls.h"
#include "KeepLocations.h"
#include "Marks.h"
#include "Passes.h"
#include "Tables.h"
#include "omptarget-asan/Hooks.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace omptarget_asan;

/// With sanitize_address LLVM speculates no load, and it inlines only between
/// functions that agree on that attribute.
static void instrument(Function &F) {
  markInstrumented(F);
  F.addFnAttr(Attribute::SanitizeAddress);
}

static void checkLibraryCode(Function &F) {
  if (F.isDeclaration() || F.hasFnAttribute(Attribute::SanitizeAddress))
    return;
  instrument(F);
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I))
      if (Function *Callee = Call->getCalledFunction())
        checkLibraryCode(*Callee);
}

static bool programCallsMalloc(const Module &M) {
  const Function *Malloc = M.getFunction("malloc");
  return Malloc && any_of(Malloc->users(), [](const User *U) {
           const auto *I = dyn_cast<Instruction>(U);
           return !I || !isLibraryEntry(*I->getFunction()) ||
                  isInstrumented(*I->getFunction());
         });
}

/// Drops the runtime's definition, so that its calls last until
/// ReplaceAllocatorsPass and are not inlined into a bare atomic add.
static void hideAllocator(Function *F) {
  if (!F || F->isDeclaration() || isInstrumented(*F))
    return;
  makeOpaque(*F);
}

/// Overrides the weak definition that comes with the hooks.
static void promiseLaunch(Module &M) {
  IntegerType *Bool = Type::getInt8Ty(M.getContext());
  GlobalVariable *HasLaunch = M.getNamedGlobal(abi::HasLaunchName);
  if (!HasLaunch)
    HasLaunch = createTable(M, ConstantInt::get(Bool, 0), abi::HasLaunchName);
  HasLaunch->setInitializer(ConstantInt::get(Bool, 1));
  HasLaunch->setConstant(true);
  HasLaunch->setLinkage(GlobalValue::ExternalLinkage);
  HasLaunch->setVisibility(GlobalValue::HiddenVisibility);
}

PreservedAnalyses PrepareLinkPass::run(Module &M, ModuleAnalysisManager &) {
  if (!isChecked(M))
    return PreservedAnalyses::all();
  verifyMarks(M);
  promiseLaunch(M);
  keepBranchesApart();

  // Linking takes this from our markers. Without it, openmp-opt gives up on the
  // runtime's state.
  for (Function &F : M)
    if (F.isDeclaration() && F.hasNoSync() &&
        F.getName().starts_with(abi::hook::Prefix))
      F.addFnAttr(Attribute::NoCallback);
  // A file of the stock compiler asks for checks with LLVM's attribute alone.
  for (Function &F : M)
    if (isInstrumented(F) || F.hasFnAttribute(Attribute::SanitizeAddress))
      instrument(F);
  if (!programCallsMalloc(M))
    M.addModuleFlag(Module::Min, NoMallocFlag, 1);
  for (StringRef Name : AllocatorNames)
    hideAllocator(M.getFunction(Name));
  for (Function &F : M)
    if (isLibraryEntry(F))
      checkLibraryCode(F);
  return PreservedAnalyses::none();
}
