//===- KeepBadIndices.cpp - No proof from an access -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "KeepBadIndices.h"
#include "LLVMVersion.h"
#include "Marks.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Scalar/ConstraintElimination.h"

using namespace llvm;

void omptarget_asan::keepBadIndices(PassInstrumentationCallbacks &Callbacks) {
  Callbacks.registerBeforeNonSkippedPassCallback(
      [](StringRef Pass, const Any &Unit) {
        if (Pass != ConstraintEliminationPass::name())
          return;
        auto &F = const_cast<Function &>(*any_cast<const Function *>(Unit));
        if (!isInstrumented(F))
          return;
        for (Instruction &I : instructions(F))
          if (auto *GEP = dyn_cast<GetElementPtrInst>(&I);
              GEP && !GEP->hasAllConstantIndices() &&
              !isa<Argument, LoadInst>(getUnderlyingObject(GEP)))
            GEP->setNoWrapFlags(GEP->getNoWrapFlags().withoutNoUnsignedWrap());
      });
}
