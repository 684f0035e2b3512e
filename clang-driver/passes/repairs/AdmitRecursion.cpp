//===- AdmitRecursion.cpp - Nested regions are recursion ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Nested parallel regions call the runtime's entry from within itself, yet
// Clang marks every region norecurse, and LLVM concludes that the entry is too.
// openmp-opt then overlooks what the inner region writes to the outer one's
// variables. The code generator sizes the stack as if the cycle were cut, and
// the kernel overruns it.
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "Calls.h"
#include "DeviceRuntime.h"
#include "Passes.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace omptarget_asan;

PreservedAnalyses AdmitNestingPass::run(Module &M, ModuleAnalysisManager &) {
  CallGraph Graph(M);
  for (Function &Region : M) {
    if (Region.isDeclaration() || !Region.doesNotRecurse() ||
        amdgpu::isKernel(Region) || !Region.hasAddressTaken())
      continue;
    SmallPtrSet<const Function *, 16> Reached =
        findReachableFunctions(Graph, Region);
    if (!Reached.contains(M.getFunction(ParallelName)))
      continue;
    for (Function &F : M)
      if (Reached.contains(&F) && !isLibraryEntry(F))
        F.removeFnAttr(Attribute::NoRecurse);
  }
  return PreservedAnalyses::none();
}

PreservedAnalyses AdmitRecursionPass::run(Module &M, ModuleAnalysisManager &) {
  for (Function *F : findRecursiveFunctions(M))
    F->removeFnAttr(Attribute::NoRecurse);
  return PreservedAnalyses::none();
}
