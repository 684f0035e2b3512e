//===- CallerRuntime.cpp - Links in a caller's hooks ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every checked file gets a whole copy, with weak symbols. Any linker then
// takes all of them from one copy, so the runtime's state exists once, and its
// static variables too.
//
//===----------------------------------------------------------------------===//

#include "CallerRuntime.h"
#include "AMDGPU.h"
#include "RemoveChecks.h"
#include "StablePasses.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace omptarget_asan;

/// Makes \p Runtime a part of the program that \p Model is a function of.
static void adapt(Module &Runtime, const Function &Model) {
  const Module &Program = *Model.getParent();
  Runtime.setTargetTriple(Program.getTargetTriple());
  Runtime.setDataLayout(Program.getDataLayout());
  if (!getDebugMetadataVersionFromModule(Program))
    StripDebugInfo(Runtime);
  // The program's flags stand. A newer LLVM would take the runtime's
  // nosanitize_address for the program's.
  if (NamedMDNode *Flags = Runtime.getModuleFlagsMetadata())
    Flags->eraseFromParent();

  for (Function &F : Runtime) {
    F.removeFnAttr(Attribute::SanitizeAddress);
    if (F.isDeclaration())
      continue;
    amdgpu::copyProcessor(F, Model);
    // The program may have a checked copy of an inline function.
    if (F.hasLinkOnceLinkage() && !isStableHook(F)) {
      F.setLinkage(GlobalValue::InternalLinkage);
      F.setComdat(nullptr);
    }
  }
  for (GlobalValue &Symbol : Runtime.global_values()) {
    if (Symbol.isDeclaration()) {
      // A hidden reference would hide the program's variable from its launcher.
      Symbol.setVisibility(GlobalValue::DefaultVisibility);
      Symbol.setDSOLocal(false);
    } else if (Symbol.hasExternalLinkage()) {
      Symbol.setLinkage(GlobalValue::WeakODRLinkage);
    }
  }
}

/// It serves to unpoison the stack, which LLVM does not poison on a GPU.
static void dropUnwantedNoReturnHook(Module &M) {
  Function *Hook = M.getFunction("__asan_handle_no_return");
  if (!Hook || !Hook->isDeclaration())
    return;
  for (User *U : make_early_inc_range(Hook->users()))
    if (auto *Call = dyn_cast<CallInst>(U))
      Call->eraseFromParent();
}

static void diagnoseMissingHooks(Module &M, StringRef Path) {
  SmallVector<StringRef> Names;
  for (const Function &F : make_filter_range(M, isMissingHook))
    Names.push_back(F.getName());
  sort(Names);
  if (!Names.empty())
    M.getContext().emitError("the GPU sanitizer runtime '" + Path +
                             "' does not define '" + join(Names, "', '") + "'");
}

void omptarget_asan::linkCallerRuntime(Module &M, StringRef Path,
                                       ModuleAnalysisManager &AM) {
  const Function *Model = amdgpu::findProcessorModel(M);
  if (!Model)
    return;
  SMDiagnostic Problem;
  std::unique_ptr<Module> Runtime = parseIRFile(Path, Problem, M.getContext());
  if (!Runtime) {
    M.getContext().emitError(
        "cannot use '" + Path +
        "' as the GPU sanitizer runtime: " + Problem.getMessage());
    return;
  }
  removeChecks(
      *Runtime,
      AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager());
  adapt(*Runtime, *Model);

  // Failures arrive as diagnostics.
  if (Linker::linkModules(M, std::move(Runtime)))
    return;
  dropUnwantedNoReturnHook(M);
  diagnoseMissingHooks(M, Path);
}
