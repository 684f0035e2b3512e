//===- SettleUses.cpp - Moves the mark of a use to its load ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Nearly every load is sure to reach a use, and can then report by itself. Only
// the marks that remain need a value's state to be carried to them at run time.
// Nothing carries it into or out of a call, so a mark that cannot be moved
// across one is lost.
//
//===----------------------------------------------------------------------===//

#include "DataPasses.h"
#include "Markers.h"
#include "Taint.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::data;

#define DEBUG_TYPE "asan-gpu-data"

ALWAYS_ENABLED_STATISTIC(NumSureLoads, "Loads whose value is sure to be used");

namespace {

class Settler {
public:
  explicit Settler(FunctionAnalysisManager &AM) : AM(AM) {}

  void run(Module &M);

private:
  bool isSureToFollow(Instruction &Later, Instruction &Earlier);
  void mark(Value *V, Instruction &Before, const DebugLoc &Location);
  bool moveToPredecessors(PHINode &Phi, const DebugLoc &Location);
  void moveToCallers(Argument &Parameter);
  void moveToCallee(CallBase &Call);
  bool settle(UseMarker Marker);

  FunctionAnalysisManager &AM;
  SmallVector<UseMarker, 0> Pending;
  /// The phis, parameters and calls that are sure to be used.
  SmallPtrSet<Value *, 32> Used;
};

} // namespace

/// Whether \p Later runs after each run of \p Earlier, which dominates it.
bool Settler::isSureToFollow(Instruction &Later, Instruction &Earlier) {
  BasicBlock *To = Later.getParent(), *From = Earlier.getParent();
  Function &F = *To->getParent();
  if (To == From)
    return true;
  if (!AM.getResult<PostDominatorTreeAnalysis>(F).dominates(To, From))
    return false;
  const Loop *L = AM.getResult<LoopAnalysis>(F).getLoopFor(From);
  SmallVector<BasicBlock *> Latches;
  if (L)
    L->getLoopLatches(Latches);
  return all_of(Latches, [&](BasicBlock *Latch) {
    return L->contains(To) &&
           AM.getResult<DominatorTreeAnalysis>(F).dominates(To, Latch);
  });
}

void Settler::mark(Value *V, Instruction &Before, const DebugLoc &Location) {
  IRBuilder<> B(&Before);
  if (Location)
    B.SetCurrentDebugLocation(Location);
  if (std::optional<UseMarker> Marker = UseMarker::create(B, V))
    Pending.push_back(*Marker);
}

/// This takes the mark of a running sum out of its loop.
bool Settler::moveToPredecessors(PHINode &Phi, const DebugLoc &Location) {
  if (Used.contains(&Phi))
    return true;
  SmallVector<Use *, 2> Suspects;
  for (Use &Incoming : Phi.incoming_values()) {
    if (findOrigins(Incoming).empty())
      continue;
    if (!Phi.getIncomingBlock(Incoming)->getSingleSuccessor())
      return false;
    Suspects.push_back(&Incoming);
  }
  Used.insert(&Phi);
  for (Use *Incoming : Suspects)
    mark(*Incoming, *Phi.getIncomingBlock(*Incoming)->getTerminator(),
         Location);
  return true;
}

void Settler::moveToCallers(Argument &Parameter) {
  Function &F = *Parameter.getParent();
  if (F.isInterposable() || !Used.insert(&Parameter).second)
    return;
  for (User *U : F.users())
    if (auto *Call = dyn_cast<CallBase>(U); Call &&
                                            Call->getCalledFunction() == &F &&
                                            checksReads(*Call->getCaller()))
      mark(Call->getArgOperand(Parameter.getArgNo()), *Call, {});
}

void Settler::moveToCallee(CallBase &Call) {
  Function *Callee = Call.getCalledFunction();
  if (!Callee || !checksReads(*Callee) || !Used.insert(&Call).second ||
      !Callee->isDiscardableIfUnused() ||
      !all_of(Callee->users(), [&](User *U) { return Used.contains(U); }))
    return;
  for (BasicBlock &Block : *Callee)
    if (auto *Return = dyn_cast<ReturnInst>(Block.getTerminator()))
      mark(Return->getReturnValue(), *Return, {});
}

/// The parameter that unoptimized code has put where \p V is loaded from.
static Argument *findSpilledParameter(Value *V) {
  auto *Load = dyn_cast<LoadInst>(V);
  auto *Slot = Load ? dyn_cast<AllocaInst>(Load->getPointerOperand()) : nullptr;
  if (!Slot || !isAllocaPromotable(Slot) ||
      count_if(Slot->users(), IsaPred<StoreInst>) != 1)
    return nullptr;
  return dyn_cast<Argument>(
      find_if(Slot->users(), IsaPred<StoreInst>)->getOperand(0));
}

/// Returns whether \p Marker is no longer needed.
bool Settler::settle(UseMarker Marker) {
  Value *V = Marker.value();
  if (Argument *Parameter = findSpilledParameter(V))
    V = Parameter;
  Instruction &Place = *Marker.Call;
  if (auto *Parameter = dyn_cast<Argument>(V)) {
    if (isSureToFollow(Place, Place.getFunction()->front().front()))
      moveToCallers(*Parameter);
    return true;
  }

  auto *Source = dyn_cast<Instruction>(V);
  if (!Source || findOrigins(V).empty())
    return true;
  if (isSureToBeUsed(*Source) || Used.contains(Source))
    return true;
  if (Unwritten::match(V) || !isSureToFollow(Place, *Source))
    return false;
  if (auto *Phi = dyn_cast<PHINode>(Source))
    return moveToPredecessors(*Phi, Place.getDebugLoc());
  if (auto *Call = dyn_cast<CallBase>(Source)) {
    moveToCallee(*Call);
    return true;
  }
  if (!isa<LoadInst>(Source))
    return false;
  setSureToBeUsed(*Source);
  // A load that was hoisted has lost its line.
  if (!Source->getDebugLoc() || !Source->getDebugLoc().getLine())
    Source->setDebugLoc(Place.getDebugLoc());
  ++NumSureLoads;
  return true;
}

void Settler::run(Module &M) {
  for (Function &F : M) {
    Unwritten::widenSplats(F);
    append_range(Pending, UseMarker::findAll(F));
  }
  for (size_t Next = 0; Next < Pending.size(); ++Next)
    if (UseMarker Marker = Pending[Next];
        !checksReads(*Marker.Call->getFunction()) || settle(Marker))
      Marker.erase();
}

PreservedAnalyses SettleUsesPass::run(Module &M, ModuleAnalysisManager &AM) {
  Settler(AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager())
      .run(M);
  return PreservedAnalyses::none();
}

PreservedAnalyses PromoteVariablesPass::run(Module &M,
                                            ModuleAnalysisManager &AM) {
  auto &Analyses =
      AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  // Directly, since a pass manager would skip these functions.
  for (Function &F : M)
    if (F.hasOptNone() && checksReads(F))
      Analyses.invalidate(F,
                          SROAPass(SROAOptions::PreserveCFG).run(F, Analyses));
  return PreservedAnalyses::none();
}
