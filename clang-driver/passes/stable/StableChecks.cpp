//===- StableChecks.cpp - Runs around LLVM's ASan pass --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "CallerRuntime.h"
#include "LLVMOptions.h"
#include "Marks.h"
#include "StablePasses.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace omptarget_asan;

static constexpr StringLiteral PerFileFlag = "omptarget-asan-per-file";

static cl::opt<bool> PerFile("omptarget-asan-per-file",
                             cl::desc("Check with LLVM's own pass"));
static cl::opt<bool> IsIRInput("omptarget-asan-ir-input",
                               cl::desc("The source file is LLVM IR"));
static cl::opt<std::string>
    RuntimePath("omptarget-asan-runtime", cl::value_desc("file"),
                cl::desc("The caller's bitcode, to link in instead of ours"));

bool omptarget_asan::checksPerFile() { return PerFile; }

bool omptarget_asan::isCheckedPerFile(const Module &M) {
  return M.getModuleFlag(PerFileFlag);
}

bool omptarget_asan::isStableHook(const Function &F) {
  return F.getName().starts_with("__asan_");
}

bool omptarget_asan::isMissingHook(const Function &F) {
  return isStableHook(F) && F.isDeclaration() && !F.use_empty();
}

static void markCheckedPerFile(Module &M) {
  if (!isCheckedPerFile(M))
    M.addModuleFlag(Module::Max, PerFileFlag, 1);
  // What the optimizer learnt of a function's effects left out the hooks'.
  for (Function &F : M)
    if (!F.isDeclaration())
      F.removeFnAttr(Attribute::Memory);
}

PreservedAnalyses PrepareIRInputPass::run(Module &M, ModuleAnalysisManager &) {
  if (!IsIRInput)
    return PreservedAnalyses::all();

  if (isCheckedPerFile(M)) {
    if (LLVM_VERSION_MAJOR > 19)
      setLLVMOption("ignore-redundant-instrumentation", "true");
    // Its functions no longer ask for checks, but globals need not ask.
    GlobalValue::SanitizerMetadata Exempt;
    Exempt.NoAddress = true;
    for (GlobalVariable &Global : M.globals())
      Global.setSanitizerMetadata(Exempt);
  } else if (none_of(M, [](const Function &F) {
               return F.hasFnAttribute(Attribute::SanitizeAddress);
             })) {
    // Its front end knew nothing of the sanitizer.
    for (Function &F : M)
      if (!F.isDeclaration())
        F.addFnAttr(Attribute::SanitizeAddress);
  }
  return PreservedAnalyses::none();
}

static bool isFromDispatch(const Value *Root) {
  const auto *Arg = dyn_cast<Argument>(Root);
  return Arg ? Arg->hasByRefAttr() && amdgpu::isKernel(*Arg->getParent())
             : amdgpu::isDispatchPointer(Root);
}

PreservedAnalyses ExemptDispatchLoadsPass::run(Module &M,
                                               ModuleAnalysisManager &) {
  for (Function &F : M) {
    for (Instruction &I : instructions(F)) {
      auto *Load = dyn_cast<LoadInst>(&I);
      if (!Load)
        continue;
      SmallVector<const Value *, 2> Roots;
      getUnderlyingObjects(Load->getPointerOperand(), Roots);
      if (all_of(Roots, isFromDispatch))
        Load->setNoSanitizeMetadata();
    }
  }
  return PreservedAnalyses::all();
}

PreservedAnalyses FinishStableChecksPass::run(Module &M,
                                              ModuleAnalysisManager &AM) {
  markCheckedPerFile(M);
  for (Function &F : make_early_inc_range(M)) {
    // The target takes this attribute for a need of hostcall.
    F.removeFnAttr(Attribute::SanitizeAddress);
    // LLVM's pass declares every hook that it knows.
    if (F.isDeclaration() && F.use_empty())
      F.eraseFromParent();
  }

  if (!RuntimePath.empty())
    linkCallerRuntime(M, RuntimePath, AM);
  else if (hasHookBitcode())
    LinkHooksPass().run(M, AM);
  return PreservedAnalyses::none();
}

PreservedAnalyses ResolveStableHooksPass::run(Module &M,
                                              ModuleAnalysisManager &AM) {
  if (isChecked(M)) {
    if (!RuntimePath.empty())
      M.getContext().emitError(
          "an input was compiled for the default GPU sanitizer runtime; "
          "recompile it with '-fsanitize-address-gpu-runtime-lib=" +
          RuntimePath + "'");
    return PreservedAnalyses::all();
  }
  if (none_of(M, isMissingHook))
    return PreservedAnalyses::all();

  if (!RuntimePath.empty()) {
    markCheckedPerFile(M);
    linkCallerRuntime(M, RuntimePath, AM);
  } else if (hasHookBitcode()) {
    // Our hooks work only in an image that the plugin knows to be checked.
    markChecked(M);
  }
  return PreservedAnalyses::none();
}
