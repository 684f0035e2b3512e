//===- LocateVariantCalls.cpp - The line of a variant's call --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Clang 19 gives a call that `declare variant` redirects the line of the
// variant. Every math routine on the device is one, so a bad store in sincos
// would be reported without the line that calls it. The arguments still have
// that line.
//
//===----------------------------------------------------------------------===//

#include "Passes.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace omptarget_asan;

static bool liesOutside(const DILocation *Place, const DISubprogram &Function) {
  return Place->getFile() != Function.getFile() ||
         Place->getLine() < Function.getLine();
}

PreservedAnalyses LocateVariantCallsPass::run(Function &F,
                                              FunctionAnalysisManager &) {
  const DISubprogram *Scope = F.getSubprogram();
  if (!Scope)
    return PreservedAnalyses::all();
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&I);
    const DILocation *Own = I.getDebugLoc();
    if (!Call || !Own || !Own->getLine() || Own->getInlinedAt() ||
        !liesOutside(Own, *Scope))
      continue;
    SmallVector<const DILocation *> Places;
    for (Value *Argument : Call->args())
      if (auto *Def = dyn_cast<Instruction>(Argument);
          Def && Def->getDebugLoc() && Def->getDebugLoc().getLine())
        Places.push_back(Def->getDebugLoc());
    // Code that is included, or initializes a member, lies outside as a whole.
    if (!Places.empty() && none_of(Places, [&](const DILocation *Place) {
          return liesOutside(Place, *Scope);
        }))
      Call->setDebugLoc(Places.front());
  }
  return PreservedAnalyses::all();
}
