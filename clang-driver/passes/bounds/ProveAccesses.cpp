//===- ProveAccesses.cpp - Elide checks that cannot fail ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An index into a variable is often confined by a mask, a loop, a condition or
// the size of a team.
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "LinearAddress.h"
#include "Passes.h"
#include "Tracing.h"
#include "UnprovenAccesses.h"
#include "Variables.h"
#include "llvm/Analysis/LazyValueInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace omptarget_asan;

#define DEBUG_TYPE "asan-gpu-prove-accesses"

ALWAYS_ENABLED_STATISTIC(NumProved, "Accesses proved to be in bounds");

static bool isProvablyInBounds(const Access &A, LazyValueInfo &Values,
                               ScalarEvolution &SE) {
  Instruction &I = A.instruction();
  LinearAddress Address(A.Pointer->get(), I.getDataLayout());
  std::optional<uint64_t> VariableSize =
      sizeOfVariable(*Address.Base->stripPointerCasts());

  if (A.Kind == Access::Call || !A.fixedSize() || VariableSize < A.fixedSize())
    return false;

  ConstantRange Offsets(Address.Offset);
  for (const auto &[Index, Scale] : Address.Indices) {
    const SCEV *Evolution = SE.getSCEV(Index);
    ConstantRange Range =
        Values.getConstantRange(Index, &I, /*UndefAllowed=*/false)
            .intersectWith(SE.getSignedRange(Evolution))
            .intersectWith(SE.getUnsignedRange(Evolution));
    Offsets =
        Offsets.add(Range.sextOrTrunc(Offsets.getBitWidth()).multiply(Scale));
  }
  ASAN_TRACE("offsets " << Offsets << " in " << *VariableSize
                        << " bytes:" << I);
  return !Offsets.isEmptySet() &&
         Offsets.getUnsignedMax().ule(*VariableSize - *A.fixedSize());
}

PreservedAnalyses ProveAccessesPass::run(Function &F,
                                         FunctionAnalysisManager &AM) {
  if (!optimizesChecksOf(F))
    return PreservedAnalyses::all();
  SmallVector<Access> Candidates = findUnprovenAccesses(F);
  erase_if(Candidates, [](const Access &A) {
    return !isBoundedBySize(*getUnderlyingObject(A.Pointer->get()));
  });
  if (Candidates.empty())
    return PreservedAnalyses::all();

  // A buggy index does overflow, so the analyses must not see that it may not.
  SmallVector<std::pair<Instruction *, PoisonFlags>> Hidden;
  for (Instruction &I : instructions(F)) {
    if (I.hasPoisonGeneratingFlags() && !isa<FPMathOperator>(I)) {
      Hidden.emplace_back(&I, &I);
      I.dropPoisonGeneratingFlags();
    }
  }
  amdgpu::boundThreadNumbers(F);
  AM.invalidate(F, PreservedAnalyses::none());

  for (const Access &A : Candidates) {
    if (isProvablyInBounds(A, AM.getResult<LazyValueAnalysis>(F),
                           AM.getResult<ScalarEvolutionAnalysis>(F))) {
      markInBounds(A);
      ++NumProved;
    }
  }
  for (auto &[I, Flags] : Hidden)
    Flags.apply(I);
  return PreservedAnalyses::none();
}
