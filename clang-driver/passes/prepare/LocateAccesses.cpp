//===- LocateAccesses.cpp - Give each access a line -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Accesses.h"
#include "DebugScopes.h"
#include "Passes.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace omptarget_asan;

/// A function of the runtime has no debug information, and so would lose the
/// lines of a parallel region that has been inlined into it.
static void adoptInlinedCode(Function &F) {
  auto Inlined = find_if(instructions(F), [](const Instruction &I) {
    return bool(I.getDebugLoc());
  });
  if (F.getSubprogram() || Inlined == inst_end(F))
    return;
  DILocation *Call = createArtificialScope(
      F, *Inlined->getDebugLoc()->getScope()->getSubprogram());
  DenseMap<const MDNode *, MDNode *> Chains;
  for (Instruction &I : instructions(F)) {
    I.dropDbgRecords();
    I.setMetadata(LLVMContext::MD_loop, nullptr);
    const DebugLoc &Place = I.getDebugLoc();
    I.setDebugLoc(Place
                      ? DILocation::get(F.getContext(), Place.getLine(),
                                        Place.getCol(), Place.getScope(),
                                        DebugLoc::appendInlinedAt(
                                            Place, Call, F.getContext(), Chains)
                                            .get())
                      : Call);
  }
}

PreservedAnalyses LocateAccessesPass::run(Function &F,
                                          FunctionAnalysisManager &) {
  adoptInlinedCode(F);
  // All are found first, so that none borrows a line that is itself borrowed.
  SmallVector<std::pair<Instruction *, DebugLoc>, 0> Locations;
  for (const Access &A : collectAccesses(F))
    Locations.emplace_back(&A.instruction(), A.location());
  for (const auto &[I, Location] : Locations)
    I->setDebugLoc(Location);
  return PreservedAnalyses::all();
}
