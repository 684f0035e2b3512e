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

static bool marks(Instruction &I, OrderMarker::Event What) {
  std::optional<OrderMarker> Order = OrderMarker::match(I);
  return Order && Order->event() == What;
}

/// What may run after \p Start, up to and with the next that \p Ends.
static SmallVector<Instruction *>
findInterval(Instruction &Start, function_ref<bool(Instruction &)> Ends) {
  SmallVector<Instruction *> Found = {Start.getNextNode()};
  DenseSet<BasicBlock *> Seen;
  for (size_t Next = 0; Next < Found.size(); ++Next) {
    Instruction *I = Found[Next];
    if (I->isTerminator()) {
      for (BasicBlock *Block : successors(I))
        if (Seen.insert(Block).second)
          Found.push_back(&Block->front());
    } else if (!Ends(*I)) {
      Found.push_back(I->getNextNode());
    }
  }
  return Found;
}

/// Whether the region that begins at \p Start holds another.
static bool nests(Instruction &Start) {
  return any_of(
      findInterval(Start,
                   [](Instruction &I) { return marks(I, OrderMarker::Leave); }),
      [](Instruction *I) { return marks(*I, OrderMarker::Fork); });
}

SmallVector<AccessMarker> races::findUndisturbedReads(Function &Kernel) {
  SmallVector<Instruction *> Starts = {&Kernel.front().front()};
  copy_if(make_pointer_range(instructions(Kernel)), std::back_inserter(Starts),
          [](Instruction *I) { return beginsEpoch(*I); });

  DenseSet<Instruction *> Disturbed;
  for (Instruction *Start : Starts) {
    if (Start->isTerminator())
      return {};
    bool BeginsRegion =
        marks(*Start, OrderMarker::Enter) ||
        (Start == Starts.front() && Kernel.hasFnAttribute(BareKernelAttribute));
    // The barriers of a nested region are none.
    if (BeginsRegion && nests(*Start))
      return {};
    SmallVector<AccessMarker> Accesses;
    SmallPtrSet<Value *, 4> Written;
    for (Instruction *I : findInterval(*Start, beginsEpoch)) {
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
