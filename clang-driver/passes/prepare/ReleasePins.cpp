//===- ReleasePins.cpp - Unpin what cannot overflow after all -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A variable is pinned before inlining and unrolling, which may then show that
// all its accesses lie at fixed places inside it. That is the rule for a
// firstprivate lambda. Left in memory, it would hide where its pointers come
// from, and each of its loads would need a data check.
//
//===----------------------------------------------------------------------===//

#include "Labels.h"
#include "Passes.h"
#include "Tracing.h"
#include "Variables.h"
#include "bounds/UnprovenAccesses.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/PtrUseVisitor.h"
#include "llvm/Transforms/Scalar/SROA.h"

using namespace llvm;
using namespace omptarget_asan;

#define DEBUG_TYPE "asan-gpu-release-pins"

ALWAYS_ENABLED_STATISTIC(NumReleased, "Variables that needed no pin after all");

namespace {
/// Gives up at any use that is not plainly in bounds.
struct PinFinder : PtrUseVisitor<PinFinder> {
  PinFinder(const DataLayout &DL, uint64_t Size)
      : PtrUseVisitor(DL), Size(Size) {}

  void visitBytes(Instruction &I, uint64_t Count) {
    if (!IsOffsetKnown || Offset.ugt(Size) ||
        Count > Size - Offset.getZExtValue())
      PI.setAborted(&I);
  }
  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): as visitors do.
  void visitLoadInst(LoadInst &Load) {
    HoldsPointer |= Load.getType()->isPointerTy();
    visitBytes(Load, DL.getTypeStoreSize(Load.getType()));
  }
  void visitStoreInst(StoreInst &Store) {
    PtrUseVisitor::visitStoreInst(Store);
    visitBytes(Store, DL.getTypeStoreSize(Store.getValueOperand()->getType()));
  }
  void visitMemIntrinsic(MemIntrinsic &Call) {
    IsCopied |= isa<MemTransferInst>(Call);
    auto *Count = dyn_cast<ConstantInt>(Call.getLength());
    visitBytes(Call, Count ? Count->getZExtValue() : UINT64_MAX);
  }
  void visitCallBase(CallBase &Call) {
    if (Call.getCalledOperand()->getName() == PinName)
      Pins.push_back(&Call);
    else
      PI.setAborted(&Call);
  }
  void visitInstruction(Instruction &I) { PI.setAborted(&I); }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

  uint64_t Size;
  bool HoldsPointer = false, IsCopied = false;
  SmallVector<CallBase *, 2> Pins;
};
} // namespace

/// Returns whether it has released any.
static bool releasePins(Function &F) {
  SmallVector<CallBase *> Needless;
  SmallVector<Instruction *> MayOverflow;
  for (Instruction &I : F.getEntryBlock()) {
    std::optional<uint64_t> Size = sizeOfVariable(I);
    if (!Size)
      continue;
    PinFinder Finder(F.getDataLayout(), *Size);
    auto Uses = Finder.visitPtr(I);
    if (Uses.isAborted() || Uses.isEscaped()) {
      MayOverflow.push_back(&I);
      continue;
    }
    // Numbers are better copied whole, with one check.
    if ((Finder.IsCopied && !Finder.HoldsPointer) || Finder.Pins.empty())
      continue;
    append_range(Needless, Finder.Pins);
    ++NumReleased;
  }
  if (Needless.empty())
    return false;
  for (CallBase *Pin : Needless)
    Pin->eraseFromParent();
  // SROA would drop an access beyond a scalar, which has had no pin so far.
  for (Instruction *Variable : MayOverflow) {
    IRBuilder<> B(Variable->getNextNode());
    createPin(B, *Variable);
  }
  return true;
}

/// SROA leaves cycles of them. ADCE would take unused loads too, unchecked.
static void dropDeadPhis(Function &F) {
  SmallVector<PHINode *> Phis;
  SetVector<PHINode *> Live;
  for (BasicBlock &Block : F)
    for (PHINode &Phi : Block.phis()) {
      Phis.push_back(&Phi);
      if (!all_of(Phi.users(), IsaPred<PHINode>))
        Live.insert(&Phi);
    }
  for (size_t At = 0; At < Live.size(); ++At)
    for (Value *Incoming : Live[At]->incoming_values())
      if (auto *Phi = dyn_cast<PHINode>(Incoming))
        Live.insert(Phi);
  for (PHINode *Phi : Phis)
    if (!Live.contains(Phi)) {
      Phi->replaceAllUsesWith(PoisonValue::get(Phi->getType()));
      Phi->eraseFromParent();
    }
}

PreservedAnalyses ReleasePinsPass::run(Function &F,
                                       FunctionAnalysisManager &AM) {
  if (!optimizesChecksOf(F))
    return PreservedAnalyses::all();
  // One variable may be a copy of another, or hold a pointer to it.
  while (releasePins(F)) {
    SROAPass(SROAOptions::PreserveCFG).run(F, AM);
    dropDeadPhis(F);
    AM.invalidate(F, PreservedAnalyses::none());
  }
  return PreservedAnalyses::none();
}
