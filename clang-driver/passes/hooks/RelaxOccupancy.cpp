//===- RelaxOccupancy.cpp - Let checks have their registers ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "Passes.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace omptarget_asan;

PreservedAnalyses RelaxOccupancyPass::run(Module &M, ModuleAnalysisManager &) {
  for (Function &F : M)
    if (amdgpu::isKernel(F)) {
      amdgpu::dropOccupancyTarget(F);
      amdgpu::limitScalarRegisters(F);
    }
  return PreservedAnalyses::all();
}
