//===- LinkHooks.cpp - Adds the hook bitcode ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "Passes.h"
#include "omptarget-asan/Hooks.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/IPO/Internalize.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Scalar/SCCP.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"

using namespace llvm;
using namespace omptarget_asan;

static cl::opt<std::string> HooksPath("omptarget-asan-hooks",
                                      cl::value_desc("file"),
                                      cl::desc("The hook bitcode to link in"));

bool omptarget_asan::hasHookBitcode() { return !HooksPath.empty(); }

/// Rebuilds \p Hook for the constants that all its callers pass, which makes it
/// far smaller, and its calls too.
static void specialize(Function &Hook, ModuleAnalysisManager &AM) {
  for (Argument &Arg : Hook.args()) {
    auto OperandOf = [&](User *Call) {
      return Call->getOperand(Arg.getArgNo());
    };
    auto *Common = dyn_cast<ConstantInt>(OperandOf(Hook.user_back()));
    if (!Common || any_of(Hook.users(), [&](User *Call) {
          return OperandOf(Call) != Common;
        }))
      continue;
    Arg.replaceAllUsesWith(Common);
    Arg.removeAttr(Attribute::NoUndef);
    for (User *Call : Hook.users())
      Call->setOperand(Arg.getArgNo(), PoisonValue::get(Arg.getType()));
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
  }
  // The program's flags stand, such as the size of wchar_t.
  if (NamedMDNode *Flags = Hooks->getModuleFlagsMetadata())
    Flags->eraseFromParent();

  // Failures arrive as diagnostics.
  Linker::linkModules(M, std::move(Hooks), Linker::LinkOnlyNeeded,
                      [](Module &Linked, const StringSet<> &Added) {
                        internalizeModule(
                            Linked, [&](const GlobalValue &Symbol) {
                              return !Added.contains(Symbol.getName());
                            });
                      });
}

PreservedAnalyses LinkHooksPass::run(Module &M, ModuleAnalysisManager &AM) {
  if (const Function *Model = amdgpu::findProcessorModel(M))
    link(M, *Model);
  for (StringRef Name : {abi::hook::Check, abi::hook::Report})
    if (Function *Hook = M.getFunction(Name);
        Hook && Hook->hasLocalLinkage() && !Hook->use_empty())
      specialize(*Hook, AM);

  for (Function &F : M) {
    // The code generator takes this attribute for a need of hostcall.
    F.removeFnAttr(Attribute::SanitizeAddress);
    if (!F.isDeclaration())
      amdgpu::resetImplicitInputs(F);
  }
  return PreservedAnalyses::none();
}
