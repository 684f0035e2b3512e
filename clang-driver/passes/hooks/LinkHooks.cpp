//===- LinkHooks.cpp - Adds the hook bitcode ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "HookCalls.h"
#include "Passes.h"
#include "omptarget-asan/Hooks.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/IPO/Internalize.h"

using namespace llvm;
using namespace omptarget_asan;

static cl::opt<std::string> HooksPath("omptarget-asan-hooks",
                                      cl::value_desc("file"),
                                      cl::desc("The hook bitcode to link in"));

bool omptarget_asan::hasHookBitcode() { return !HooksPath.empty(); }

static void link(Module &M, const Function &Model) {
  SMDiagnostic Problem;
  std::unique_ptr<Module> Hooks =
      parseIRFile(HooksPath, Problem, M.getContext());
  if (!Hooks) {
    M.getContext().emitError("cannot read the sanitizer's hooks from '" +
                             HooksPath + "': " + Problem.getMessage());
    return;
  }
  for (Function &F : *Hooks) {
    if (F.isDeclaration())
      continue;
    amdgpu::copyProcessor(F, Model);
    // Its calls say that it writes only what the program cannot see, and this
    // would say the opposite. Both together would make a report dead code.
    F.removeFnAttr(Attribute::Memory);
    // LLVM cannot tell where there is inline assembly, and would make every
    // caller's stack dynamic.
    F.setDoesNotRecurse();
  }
  amdgpu::keepDimensionsOf(M, *Hooks);
  // The program's flags stand, such as the size of wchar_t.
  if (NamedMDNode *Flags = Hooks->getModuleFlagsMetadata())
    Flags->eraseFromParent();

  // Failures arrive as diagnostics.
  Linker::linkModules(M, std::move(Hooks), Linker::LinkOnlyNeeded,
                      [](Module &Linked, const StringSet<> &Added) {
                        internalizeModule(
                            Linked, [&](const GlobalValue &Symbol) {
                              return !Added.contains(Symbol.getName()) ||
                                     Symbol.getName() == abi::HasLaunchName;
                            });
                      });
}

PreservedAnalyses LinkHooksPass::run(Module &M, ModuleAnalysisManager &) {
  if (const Function *Model = amdgpu::findProcessorModel(M))
    link(M, *Model);

  for (Function &F : M) {
    // The code generator takes this attribute for a need of hostcall.
    F.removeFnAttr(Attribute::SanitizeAddress);
    if (!F.isDeclaration())
      amdgpu::resetImplicitInputs(F);
  }
  // LLVM would take their look at an argument's bounds for one at the queue.
  for (Function *Hook : findLinkedHooks(M))
    if (!Hook->doesNotReturn())
      amdgpu::claimNoQueue(*Hook);
  return PreservedAnalyses::none();
}
