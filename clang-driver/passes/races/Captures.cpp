//===- Captures.cpp - Variables that regions only read --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Captures.h"
#include "Calls.h"
#include "DeviceRuntime.h"
#include "Idioms.h"
#include "Labels.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::races;

/// The parameter of a region's body that receives what \p Store puts into the
/// list of its captures, or null.
static const Argument *findReceiver(const StoreInst &Store) {
  // The body takes two thread numbers first.
  constexpr unsigned FirstCapture = 2;
  int64_t Offset;
  const Value *List = GetPointerBaseWithConstantOffset(
      Store.getPointerOperand(), Offset, Store.getDataLayout());
  for (const Instruction *I = &Store; I; I = I->getNextNode()) {
    if (!callsRuntime(*I, ParallelName))
      continue;
    const auto *Body = dyn_cast<Function>(I->getOperand(parallel::BodyOperand));
    uint64_t Number = FirstCapture + Offset / 8;
    return Body && Number < Body->arg_size() &&
                   I->getOperand(parallel::CapturesOperand)
                           ->stripPointerCasts() == List->stripPointerCasts()
               ? Body->getArg(Number)
               : nullptr;
  }
  return nullptr;
}

/// Returns false if \p Pointer may lead to a write in a region, or out of
/// sight.
static bool collect(const Value &Pointer, bool IsInRegion,
                    SmallVectorImpl<const Instruction *> &Found) {
  return all_of(Pointer.uses(), [&](const Use &U) {
    const auto &I = *cast<Instruction>(U.getUser());
    if (isa<GetElementPtrInst, AddrSpaceCastInst>(I))
      return collect(I, IsInRegion, Found);
    const auto *Store = dyn_cast<StoreInst>(&I);
    if (Store && U.getOperandNo() != StoreInst::getPointerOperandIndex()) {
      const Argument *Receiver = findReceiver(*Store);
      return Receiver && collect(*Receiver, /*IsInRegion=*/true, Found);
    }
    if (isa<LoadInst, StoreInst>(I)) {
      Found.push_back(&I);
      return !Store || !IsInRegion;
    }
    if (callsRuntime(I, FreeSharedName) || callsRuntime(I, PinName))
      return true;
    const auto *Call = dyn_cast<CallBase>(&I);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    return Callee && Callee->hasLocalLinkage() && Callee->hasOneUse() &&
           Callee != I.getFunction() && U.getOperandNo() < Callee->arg_size() &&
           collect(*Callee->getArg(U.getOperandNo()), IsInRegion, Found);
  });
}

SmallPtrSet<const Instruction *, 16> races::findOrderedCaptures(Module &M) {
  SmallPtrSet<const Instruction *, 16> Ordered;
  for (CallInst *Variable : directCallsOf(M.getFunction(AllocSharedName)))
    if (SmallVector<const Instruction *> Accesses = {Variable};
        collect(*Variable, /*IsInRegion=*/false, Accesses))
      Ordered.insert(Accesses.begin(), Accesses.end());
  return Ordered;
}
