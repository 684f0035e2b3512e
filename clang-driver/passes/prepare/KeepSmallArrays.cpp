//===- KeepSmallArrays.cpp - Leave them fit for registers -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "KeepSmallArrays.h"
#include "Calls.h"
#include "Labels.h"
#include "Marks.h"
#include "Variables.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Scalar/LoopIdiomRecognize.h"
#include "llvm/Transforms/Vectorize/LoopVectorize.h"

using namespace llvm;
using namespace omptarget_asan;

/// The most that the code generator keeps in registers.
static constexpr uint64_t MaxBytes = 128;

static bool hasSmallArray(const Function &F) {
  return any_of(
      directCallsOf(F.getParent()->getFunction(PinName)), [&](CallInst *Pin) {
        const Value *Object = getUnderlyingObject(Pin->getArgOperand(0));
        return Pin->getFunction() == &F && isa<AllocaInst>(Object) &&
               sizeOfVariable(*Object).value_or(UINT64_MAX) <= MaxBytes;
      });
}

void omptarget_asan::keepSmallArrays(PassInstrumentationCallbacks &Callbacks) {
  Callbacks.registerShouldRunOptionalPassCallback(
      [](StringRef Pass, const Any &Unit) {
        // It runs before inlining shows which array a pointer leads to.
        if (Pass == LoopIdiomRecognizePass::name())
          return !isInstrumented(
              *any_cast<const Loop *>(Unit)->getHeader()->getParent());
        return Pass != LoopVectorizePass::name() ||
               !hasSmallArray(*any_cast<const Function *>(Unit));
      });
}
