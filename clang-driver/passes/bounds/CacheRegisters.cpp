//===- CacheRegisters.cpp - Keep caches out of vector registers -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CacheRegisters.h"
#include "AMDGPU.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace omptarget_asan;

static bool mayRecurse(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  if (!Call || Call->isInlineAsm())
    return false;
  const Function *Callee = Call->getCalledFunction();
  return !Callee || (!Callee->isDeclaration() && !Callee->doesNotRecurse());
}

CacheRegisters::CacheRegisters(Function &F, FunctionAnalysisManager &AM)
    : F(F), Dominators(AM.getResult<DominatorTreeAnalysis>(F)),
      Loops(AM.getResult<LoopAnalysis>(F)),
      Uniformity(AM.getResult<UniformityInfoAnalysis>(F)) {
  // A kernel has no registers to save, and may have no stack.
  if (!amdgpu::isKernel(F))
    append_range(RecursiveCalls, make_pointer_range(make_filter_range(
                                     instructions(F), mayRecurse)));
}

/// Has \p Cache hold before each of \p Ends what it held before \p Start.
static void restore(const BoundsSource &Cache, Instruction &Start,
                    ArrayRef<Instruction *> Ends) {
  for (Value *Slot : {Cache.Values.Begin, Cache.Values.End}) {
    IRBuilder<> B(&Start);
    Value *Before = B.CreateLoad(B.getInt64Ty(), Slot);
    for (Instruction *End : Ends)
      IRBuilder<>(End).CreateStore(Before, Slot);
  }
}

bool CacheRegisters::outlasts(const BoundsSource &Cache,
                              const BasicBlock &Block) const {
  const Loop *L = Loops.getLoopFor(&Block);
  return !Cache.IsField || (L && L->getLoopLatch() &&
                            Dominators.dominates(&Block, L->getLoopLatch()));
}

bool CacheRegisters::isForgottenAfter(const BoundsSource &Cache,
                                      const Loop &L) {
  // Those that share out iterations are seldom entered twice.
  constexpr unsigned WorksharingDepth = 2;
  SmallVector<BasicBlock *> Exiting;
  L.getExitingBlocks(Exiting);
  return L.isLoopSimplifyForm() &&
         (Cache.IsField || (L.getLoopDepth() <= WorksharingDepth &&
                            any_of(Exiting, [&](BasicBlock *Block) {
                              return Uniformity.hasDivergentTerminator(*Block);
                            })));
}

/// A value that only some lanes have changed needs vector registers.
void CacheRegisters::keepScalar(const BoundsSource &Cache,
                                ArrayRef<Instruction *> Places) {
  MapVector<BasicBlock *, std::pair<Instruction *, Instruction *>> Spans;
  SetVector<const Loop *> Around;
  for (Instruction *Place : Places) {
    BasicBlock *Block = Place->getParent();
    if (outlasts(Cache, *Block)) {
      for (Loop *L = Loops.getLoopFor(Block); L; L = L->getParentLoop())
        Around.insert(L);
      continue;
    }
    auto &[First, Last] = Spans.insert({Block, {Place, Place}}).first->second;
    First = Place->comesBefore(First) ? Place : First;
    Last = Last->comesBefore(Place) ? Place : Last;
  }
  for (auto [First, Last] : make_second_range(Spans))
    restore(Cache, *First, Last->getNextNode());
  for (const Loop *L : reverse(Around)) {
    if (!isForgottenAfter(Cache, *L))
      continue;
    SmallVector<BasicBlock *> Exits;
    L->getUniqueExitBlocks(Exits);
    restore(Cache, *L->getLoopPreheader()->getTerminator(),
            map_to_vector(Exits, [](BasicBlock *Exit) {
              return &*Exit->getFirstInsertionPt();
            }));
  }
}

/// Only callee-saved registers outlast such a call. The function would save
/// each of those on the stack too, and they lie so far apart that each counts
/// twice.
void CacheRegisters::saveAroundCalls(const BoundsSource &Cache,
                                     ArrayRef<Instruction *> Places) {
  auto Leads = [&](Instruction *From, Instruction *To) {
    return isPotentiallyReachable(From, To, nullptr, &Dominators, &Loops);
  };
  auto *Pair = FixedVectorType::get(Type::getInt64Ty(F.getContext()), 2);
  AllocaInst *Saved = nullptr;
  for (Instruction *Call : RecursiveCalls) {
    if (none_of(Places, [&](Instruction *P) { return Leads(P, Call); }) ||
        none_of(Places, [&](Instruction *P) { return Leads(Call, P); }))
      continue;
    if (!Saved)
      Saved = IRBuilder<>(&F.getEntryBlock().front()).CreateAlloca(Pair);
    IRBuilder<> B(Call);
    Value *Both = PoisonValue::get(Pair);
    Value *Slots[] = {Cache.Values.Begin, Cache.Values.End};
    for (auto [Part, Slot] : enumerate(Slots))
      Both =
          B.CreateInsertElement(Both, B.CreateLoad(B.getInt64Ty(), Slot), Part);
    B.CreateStore(Both, Saved, /*isVolatile=*/true)->setNoSanitizeMetadata();
    B.SetInsertPoint(Call->getNextNode());
    LoadInst *Restored = B.CreateLoad(Pair, Saved, /*isVolatile=*/true);
    Restored->setNoSanitizeMetadata();
    for (auto [Part, Slot] : enumerate(Slots))
      B.CreateStore(B.CreateExtractElement(Restored, Part), Slot);
  }
}

void CacheRegisters::spare(const BoundsSource &Cache,
                           ArrayRef<Instruction *> Places) {
  if (Cache.IsUniform)
    keepScalar(Cache, Places);
  else
    saveAroundCalls(Cache, Places);
}
