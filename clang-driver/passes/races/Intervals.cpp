//===- Intervals.cpp - Reads between two barriers -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Intervals.h"
#include "AMDGPU.h"
#include "Accesses.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::races;

static bool beginsEpoch(Instruction &I) {
  std::optional<OrderMarker> Order = OrderMarker::match(I);
  return Order && Order->event() <= OrderMarker::Barrier;
}

/// What may run after \p Start, up to and with the next that begins an epoch.
static SmallVector<Instruction *> findInterval(Instruction &Start) {
  SmallVector<Instruction *> Found = {Start.getNextNode()};
  DenseSet<BasicBlock *> Seen;
  for (size_t Next = 0; Next < Found.size(); ++Next) {
    Instruction *I = Found[Next];
    if (I->isTerminator()) {
      for (BasicBlock *Block : successors(I))
        if (Seen.insert(Block).second)
          Found.push_back(&Block->front());
    } else if (!beginsEpoch(*I)) {
      Found.push_back(I->getNextNode());
    }
  }
  return Found;
}

SmallVector<AccessMarker> races::findUndisturbedReads(Function &Kernel) {
  SmallVector<Instruction *> Starts = {&Kernel.front().front()};
  copy_if(make_pointer_range(instructions(Kernel)), std::back_inserter(Starts),
          [](Instruction *I) { return beginsEpoch(*I); });

  DenseSet<Instruction *> Disturbed;
  for (Instruction *Start : Starts) {
    if (Start->isTerminator())
      return {};
    std::optional<OrderMarker> Order = OrderMarker::match(*Start);
    bool IsInRegion = Order ? Order->event() == OrderMarker::Enter ||
                                  Order->event() == OrderMarker::Barrier
                            : Kernel.hasFnAttribute(BareKernelAttribute);
    SmallVector<AccessMarker> Accesses;
    SmallPtrSet<Value *, 4> Written;
    for (Instruction *I : findInterval(*Start)) {
      // The barriers of a nested region are none.
      if (std::optional<OrderMarker> End = OrderMarker::match(*I);
          End && End->event() == OrderMarker::Fork && IsInRegion)
        return {};
      if (std::optional<AccessMarker> Access = AccessMarker::match(*I)) {
        Accesses.push_back(*Access);
        if (abi::races::writes(Access->kind()))
          Written.insert(findRoot(Access->pointer()));
      }
    }
    for (AccessMarker Access : Accesses)
      if (Written.contains(findRoot(Access.pointer())) ||
          Written.contains(nullptr))
        Disturbed.insert(Access.Call);
  }

  SmallVector<AccessMarker> Reads;
  for (AccessMarker Access : AccessMarker::findAll(Kernel))
    if (auto *Root =
            dyn_cast_or_null<GlobalVariable>(findRoot(Access.pointer()));
        Root && Root->getAddressSpace() == amdgpu::LDS &&
        !Root->isDeclaration() && !abi::races::writes(Access.kind()) &&
        !Disturbed.contains(Access.Call))
      Reads.push_back(Access);
  return Reads;
}
