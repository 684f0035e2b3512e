//===- AddConstructorKernels.cpp - Constructors without hostcall ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The code generator adds the kernels that run constructors and destructors
// when it is too late to say that they need no hostcall buffer. It leaves those
// alone that exist already.
//
//===----------------------------------------------------------------------===//

#include "Passes.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace omptarget_asan;

PreservedAnalyses AddConstructorKernelsPass::run(Module &M,
                                                 ModuleAnalysisManager &AM) {
  PreservedAnalyses Preserved = Lowering.run(M, AM);
  for (StringRef Name : amdgpu::ConstructorKernelNames)
    if (Function *Kernel = M.getFunction(Name))
      amdgpu::claimNoHostcall(*Kernel);
  return Preserved;
}
