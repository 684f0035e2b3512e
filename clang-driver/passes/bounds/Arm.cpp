//===- Arm.cpp - One side of a branch -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arm.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace omptarget_asan;

Instruction *omptarget_asan::placeOf(const Use &U) {
  auto *User = cast<Instruction>(U.getUser());
  auto *Phi = dyn_cast<PHINode>(User);
  return Phi ? Phi->getIncomingBlock(U)->getTerminator() : User;
}

Arm::Arm(BasicBlock &Guard, BasicBlock *Entry, const DominatorTree &DT)
    : Guard(&Guard), Entry(Entry) {
  if (!DT.dominates(BasicBlockEdge(&Guard, Entry), Entry))
    return;
  SmallVector<BasicBlock *> Dominated;
  DT.getDescendants(Entry, Dominated);
  Blocks.insert(Dominated.begin(), Dominated.end());
  for (BasicBlock *Block : Blocks)
    for (BasicBlock *Next : successors(Block))
      if (!Blocks.contains(Next))
        Exits.insert(Next);
}
