//===- RequireDeviceRuntime.cpp - Refuses a GPU that LLVM lacks -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "DeviceRuntime.h"
#include "Passes.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace omptarget_asan;

PreservedAnalyses RequireDeviceRuntimePass::run(Module &M,
                                                ModuleAnalysisManager &) {
  const Function *Init = M.getFunction(TargetInitName);
  if (Init && Init->isDeclaration() && !Init->use_empty())
    M.getContext().emitError(
        "LLVM " LLVM_VERSION_STRING " has no OpenMP device runtime for '" +
        amdgpu::processorOf(*amdgpu::findProcessorModel(M)) +
        "'; remove it from '--offload-arch'");
  return PreservedAnalyses::all();
}
