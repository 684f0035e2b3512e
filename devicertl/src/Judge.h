//===- Judge.h - Decides whether an access is good --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_DEVICERTL_JUDGE_H
#define OMPTARGET_ASAN_DEVICERTL_JUDGE_H

#include "CallStack.h"
#include "omptarget-asan/Heap.h"
#include "omptarget-asan/Image.h"
#include "omptarget-asan/Poison.h"
#include "omptarget-asan/Queue.h"
#include "omptarget-asan/Shadow.h"

namespace omptarget_asan {

/// Makes \p C the object of \p F.
inline void blame(abi::Finding &F, const abi::Chunk &C) {
  uint32_t Status = C.Status.load();
  bool IsVariable = Status == abi::Chunk::HoldsVariable ||
                    Status == abi::Chunk::FreedVariable;
  uint64_t Origin = C.Origin.load();
  F.Object = C.object();
  F.Variable = IsVariable ? Origin : 0;
  F.AllocatedAt = IsVariable ? 0 : Origin;
  F.FreedAt = C.FreedAt.load();
}

/// Judges one access, whichever kind of memory it reaches.
class Judge {
public:
  Judge(uint64_t Address, uint64_t Size, abi::AccessInfo Access)
      : F{abi::Fault::Unknown, Access, Address, Size, {0, 0}, 0, 0, 0} {}

  bool allows(const CallStack &Stack) {
    const abi::Launch &Launch = gpu::launch();
    if (!Launch.Shadow) {
      Safe = abi::AllMemory;
      return true;
    }
    if (!F.Size)
      return true;

    // This also catches an overflow that lands in another live buffer.
    if (uint32_t Argument = F.Access.argument())
      if (!allowsWithin(gpu::argument(Argument - 1).Allowed,
                        abi::Fault::Overflow))
        return false;

    if (F.Access.type() == abi::AccessInfo::Call)
      return allowsCall();
    uint64_t Window = F.Address >> 32 << 32;
    if (gpu::isPrivate(F.Address))
      return allowsPrivate(Window, Stack);
    if (gpu::isLDS(F.Address))
      return allowsLDS(Window);
    uint64_t TeamMemory =
        Launch.TeamMemory + uint64_t(gpu::team()) * Launch.TeamMemorySize;
    if (F.Address - TeamMemory < Launch.TeamMemorySize)
      return allowsLDS(TeamMemory);
    return allowsGlobal();
  }

  /// Valid if the access was refused.
  const abi::Finding &finding() const { return F; }
  /// Valid if it was allowed: bounds that the caller may remember.
  abi::Range safeBounds() const { return Safe; }

private:
  bool allowsWithin(abi::Range Object, abi::Fault Otherwise) {
    if (Object.contains(F.Address, F.Size))
      return true;
    F.Kind = Otherwise;
    F.Object = Object;
    return false;
  }

  /// For objects that cannot be freed or poisoned by device code.
  bool allowsLasting(abi::Range Object, abi::Fault Otherwise) {
    Safe = Object;
    return allowsWithin(Object, Otherwise);
  }

  const abi::Region *regionOf(uint64_t Address) const {
    return abi::shadow::lookup(gpu::launch().Shadow, Address);
  }

  bool allowsCall() {
    const abi::Region *R = regionOf(F.Address);
    return R && R->Kind == abi::RegionKind::Code &&
           allowsLasting(R->Object, abi::Fault::Unknown);
  }

  bool allowsGlobal() {
    const abi::Region *R = regionOf(F.Address);
    if (!R)
      return gpu::launch().AllowUnknown && F.Address >= abi::NullPageSize;

    abi::Range Object = R->Object;
    switch (R->Kind) {
    case abi::RegionKind::Heap:
      return allowsHeap(*abi::objectAt<abi::Heap>(Object.Begin));
    case abi::RegionKind::Freed:
      F.Kind = abi::Fault::UseAfterFree;
      F.Object = Object;
      return false;
    case abi::RegionKind::Opaque:
      if (!Object.contains(F.Address, F.Size))
        if (const abi::Region *Last = regionOf(F.Address + F.Size - 1))
          if (Last->Kind == abi::RegionKind::Opaque)
            return true;
      break;
    case abi::RegionKind::Live:
    case abi::RegionKind::Code:
      break;
    }
    if (!R->Poison)
      return allowsLasting(Object, abi::Fault::Overflow);
    return allowsWithin(Object, abi::Fault::Overflow) &&
           allowsPoisonable(abi::PoisonMap(R->Poison, Object), Object);
  }

  bool allowsPoisonable(abi::PoisonMap Poison, abi::Range Object) {
    abi::Range Bytes = {F.Address, F.Address + F.Size};
    F.Kind = abi::Fault::Poisoned;
    F.Object = Object;
    return Poison.findPoison(Bytes) == Bytes.End;
  }

  bool allowsHeap(abi::Heap &Heap) {
    const abi::Chunk *C = Heap.find(F.Address);
    F.Kind = abi::Fault::HeapOverflow;
    if (!C)
      return false;
    uint32_t Status = C->Status.load();
    bool InUse =
        Status == abi::Chunk::Allocated || Status == abi::Chunk::HoldsVariable;
    if (InUse && C->object().contains(F.Address, F.Size)) {
      if (Status == abi::Chunk::HoldsVariable)
        Safe = C->object();
      return true;
    }

    if (!InUse && C->object().contains(F.Address)) {
      F.Kind = abi::Fault::HeapUseAfterFree;
    } else if (F.Address < C->object().Begin) {
      // A header is also the end of the previous chunk's redzone.
      const abi::Chunk *Before = Heap.find(C->address() - 1);
      if (Before && Before->object().distanceTo(F.Address, F.Size) <
                        C->object().distanceTo(F.Address, F.Size))
        C = Before;
    }
    blame(F, *C);
    return false;
  }

  /// Judges against the nearest variable of \p L, which is laid out at \p Base.
  bool allowsVariable(const abi::Layout &L, uint64_t Base) {
    uint64_t Least = UINT64_MAX;
    abi::Range Nearest = {0, 0};
    for (const abi::Layout::Slot &Slot : L) {
      abi::Range Object = {Base + Slot.Offset, Base + Slot.Offset + Slot.Size};
      uint64_t Distance = Object.contains(F.Address)
                              ? 0
                              : Object.distanceTo(F.Address, F.Size) + 1;
      if (Distance < Least) {
        Least = Distance;
        Nearest = Object;
        F.Variable = Slot.Variable;
      }
    }
    return allowsLasting(Nearest, abi::Fault::VariableOverflow);
  }

  bool allowsLDS(uint64_t Base) {
    const abi::Launch &Launch = gpu::launch();
    if (!Launch.LDSLayout)
      return true;
    const auto &L = *abi::objectAt<const abi::Layout>(Launch.LDSLayout);
    uint64_t Dynamic = Base + L.Size;
    if (!L.NumSlots || (F.Address >= Dynamic && Launch.DynamicLDSSize))
      return allowsLasting({Dynamic, Dynamic + Launch.DynamicLDSSize},
                           abi::Fault::DynamicLDSOverflow);
    return allowsVariable(L, Base);
  }

  bool allowsPrivate(uint64_t Base, const CallStack &Stack) {
    uint32_t Offset = F.Address;
    uint64_t Layout = 0;
    uint32_t FrameOffset = 0;
    Stack.forEachFrame([&](auto Frame, uint32_t At) {
      if (Frame->Layout) {
        Layout = Frame->Layout;
        FrameOffset = At;
      }
      return !Layout || Offset < FrameOffset;
    });
    if (!Layout)
      return true;
    // Between frames lie what has no redzones, such as variadic arguments.
    const auto &L = *abi::objectAt<const abi::Layout>(Layout);
    if (Offset - FrameOffset >= L.Size && Offset < gpu::launch().StackSize)
      return true;
    return allowsVariable(L, Base + FrameOffset);
  }

  abi::Finding F;
  abi::Range Safe = abi::NoMemory;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_DEVICERTL_JUDGE_H
