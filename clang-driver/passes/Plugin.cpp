//===- Plugin.cpp - The plugin's entry point ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LLVMVersion.h"
#include "Passes.h"
#include "Pipeline.h"
#include "data/DataPasses.h"
#include "fortran/FortranPasses.h"
#include "races/RacePasses.h"
#include "stable/StablePasses.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;
using namespace omptarget_asan;

template <typename ManagerT, typename CreateFn>
static void registerPass(PassBuilder &PB, StringRef Name, CreateFn Create) {
  PB.registerPipelineParsingCallback(
      [=](StringRef Wanted, ManagerT &Passes,
          ArrayRef<PassBuilder::PipelineElement>) {
        if (Wanted == Name)
          Passes.addPass(Create());
        return Wanted == Name;
      });
  if (PassInstrumentationCallbacks *Callbacks =
          PB.getPassInstrumentationCallbacks())
    Callbacks->addClassToPassName(decltype(Create())::name(), Name);
}

static void registerCallbacks(PassBuilder &PB) {
#define MODULE_PASS(NAME, PASS)                                                \
  registerPass<ModulePassManager>(PB, NAME, [&] { return PASS; });
#define FUNCTION_PASS(NAME, PASS)                                              \
  registerPass<FunctionPassManager>(PB, NAME, [&] { return PASS; });
#include "Passes.def"
  extendPipelines(PB);
}

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "omptarget-asan", PROJECT_VERSION,
          registerCallbacks};
}
