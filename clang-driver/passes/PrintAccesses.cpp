//===- PrintAccesses.cpp - Shows what the collector finds -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Accesses.h"
#include "Passes.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;
using namespace omptarget_asan;

static void print(raw_ostream &OS, const Access &A) {
  constexpr const char *Directions[] = {"read", "write", "read-write", "call"};
  OS << Directions[A.Kind] << ' ';
  A.Size->printAsOperand(OS, /*PrintType=*/false);
  OS << " at ";
  A.Pointer->get()->printAsOperand(OS, /*PrintType=*/false);
  if (A.isAtomic())
    OS << ", " << toIRString(A.Ordering);
  if (A.isExempt())
    OS << ", exempt";
}

static void print(raw_ostream &OS, const LoopRange &Range) {
  OS << ", from " << *Range.Start << " by " << *Range.Stride << " to iteration "
     << *Range.LastIteration;
  if (Range.IsDense)
    OS << ", dense";
  if (!Range.IsUnconditional)
    OS << ", conditional";
}

PreservedAnalyses PrintAccessesPass::run(Function &F,
                                         FunctionAnalysisManager &AM) {
  const LoopInfo &Loops = AM.getResult<LoopAnalysis>(F);
  errs() << "Accesses of '" << F.getName() << "':\n";
  for (const Access &A : collectAccesses(F)) {
    print(errs().indent(2), A);
    if (const Loop *L = Loops.getLoopFor(A.instruction().getParent()))
      if (std::optional<LoopRange> Range =
              A.rangeIn(*L, AM.getResult<ScalarEvolutionAnalysis>(F),
                        AM.getResult<DominatorTreeAnalysis>(F)))
        print(errs(), *Range);
    errs() << '\n';
  }
  return PreservedAnalyses::all();
}
