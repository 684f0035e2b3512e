//===- PrepareLink.cpp - Before the linked module is optimized ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HookCalls.h"
#include "Marks.h"
#include "Passes.h"
#include "Variables.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace omptarget_asan;

/// Whether \p F lacks sanitize_address only because it is no code of the
/// user's.
static bool isLibraryEntry(const Function &F) {
  return any_of(
      std::array{"__kmpc_", "omp_", "ompx_", "_ZN4ompx", "_omp_", "__llvm_omp_",
                 "llvm_omp_", "__ocml_", "__ockl_", "__assert_fail", "memcmp",
                 "memset"},
      [&](StringRef Prefix) { return F.getName().starts_with(Prefix); });
}

/// LLVM inlines only between functions that agree on sanitize_address.
static void checkLibraryCode(Function &F) {
  if (F.isDeclaration() || F.hasFnAttribute(Attribute::SanitizeAddress))
    return;
  F.addFnAttr(Attribute::SanitizeAddress);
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
                  I->getFunction()->hasFnAttribute(Attribute::SanitizeAddress);
         });
}

/// Drops the runtime's definition, so that its calls last until
/// ReplaceAllocatorsPass and are not inlined into a bare atomic add.
static void hideAllocator(Function *F) {
  if (!F || F->isDeclaration() || F->hasFnAttribute(Attribute::SanitizeAddress))
    return;
  makeOpaque(*F);
}

PreservedAnalyses PrepareLinkPass::run(Module &M, ModuleAnalysisManager &) {
  if (!isChecked(M))
    return PreservedAnalyses::all();
  verifyMarks(M);

  for (Function &F : M) {
    if (F.hasFnAttribute(CheckedAttribute)) {
      F.removeFnAttr(CheckedAttribute);
      F.addFnAttr(Attribute::SanitizeAddress);
    }
  }
  if (!programCallsMalloc(M))
    M.addModuleFlag(Module::Min, NoMallocFlag, 1);
  for (StringRef Name : AllocatorNames)
    hideAllocator(M.getFunction(Name));
  for (Function &F : M)
    if (isLibraryEntry(F))
      checkLibraryCode(F);
  return PreservedAnalyses::none();
}
