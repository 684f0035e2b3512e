//===- Judge.h - Decide whether an access is good ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every program carries this code, and branches that lanes may take apart are
// costly on a GPU. So each kind of memory only names the object in question,
// and one test at the end decides.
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

/// Tells in \p F where \p C comes from.
inline void addHistory(abi::Finding &F, const abi::Chunk &C) {
  uint32_t Status = C.Status.load();
  bool IsVariable = Status == abi::Chunk::HoldsVariable ||
                    Status == abi::Chunk::FreedVariable;
  uint64_t Origin = C.Origin.load();
  F.Variable = IsVariable ? Origin : 0;
  F.AllocatedAt = IsVariable ? 0 : Origin;
  F.FreedAt = C.FreedAt.load();
}

/// Judges one access, whichever kind of memory it reaches.
class Judge {
public:
  /// \p Reach is a set of abi::Reach.
  Judge(uint64_t Address, uint64_t Size, abi::AccessInfo Access,
        const CallStack &Stack, uint32_t Reach = abi::ReachesAll)
      : Address(Address), Size(Size), Access(Access), Reach(Reach),
        Found(holdToArgument(findTarget(Stack))) {}

  bool allows() const {
    return !Size || (Found.Use != Never && holdsAccess(Found.Object));
  }

  /// Bounds that the caller may remember.
  abi::Range safeBounds() const {
    bool IsSafe = Found.Use == Always;
    return {IsSafe ? Found.Object.Begin : abi::NoMemory.Begin,
            IsSafe ? Found.Object.End : abi::NoMemory.End};
  }

  /// What is wrong, if the access is not allowed.
  abi::Finding finding() const {
    abi::Finding F = {Found.Kind,   Access,         Address, Size,
                      Found.Object, Found.Variable, 0,       0};
    bool IsOnHeap = F.Kind == abi::Fault::HeapOverflow ||
                    F.Kind == abi::Fault::HeapUseAfterFree;
    if (IsOnHeap && F.Object.Begin)
      addHistory(F, abi::objectAt<const abi::Chunk>(F.Object.Begin)[-1]);
    return F;
  }

private:
  /// When the bytes of an object may be used.
  enum Permission : uint32_t {
    Never,
    /// Device code may yet free or poison them.
    Now,
    Always
  };

  struct Target {
    abi::Range Object;
    Permission Use;
    /// What it is to leave the object, or to use it without permission.
    abi::Fault Kind;
    uint64_t Variable = 0;
  };

  static Target unchecked() {
    return {
        {abi::AllMemory.Begin, abi::AllMemory.End}, Now, abi::Fault::Unknown};
  }
  static Target nothing() { return {{0, 0}, Now, abi::Fault::Unknown}; }

  bool holdsAccess(abi::Range R) const { return R.contains(Address, Size); }

  bool isCall() const {
    return (Reach & abi::ReachesCode) && Access.type() == abi::AccessInfo::Call;
  }

  /// This also catches an overflow that lands in another live buffer.
  Target holdToArgument(Target T) const {
    if (uint32_t Argument = Access.argument()) {
      abi::Range Allowed = gpu::argument(Argument - 1).Allowed;
      if (!holdsAccess(Allowed))
        return {Allowed, Never, abi::Fault::Overflow};
    }
    return T;
  }

  Target findTarget(const CallStack &Stack) const {
    const abi::Launch &Launch = gpu::launch();
    if (!Launch.Shadow)
      return {abi::AllMemory, Always, abi::Fault::Unknown};
    if (!(Reach & abi::ReachesVariables) || isCall())
      return findGlobal();

    uint64_t Window = Address >> 32 << 32;
    if (gpu::isPrivate(Address))
      return findPrivate(Window, Stack);
    uint64_t TeamMemory =
        Launch.TeamMemory + uint64_t(gpu::team()) * Launch.TeamMemorySize;
    bool IsInLDS = gpu::isLDS(Address);
    if (IsInLDS || Address - TeamMemory < Launch.TeamMemorySize)
      return findShared(IsInLDS ? Window : TeamMemory);
    return findGlobal();
  }

  static const abi::Region *regionOf(uint64_t At) {
    return abi::shadow::lookup(gpu::launch().Shadow, At);
  }

  Target findGlobal() const {
    const abi::Region *R = regionOf(Address);
    if (isCall() && !(R && R->Kind == abi::RegionKind::Code))
      return nothing();
    if (!R) {
      bool IsAllowed =
          gpu::launch().AllowUnknown && Address >= abi::NullPageSize;
      return {
          {0, IsAllowed ? abi::AllMemory.End : 0}, Now, abi::Fault::Unknown};
    }

    abi::Region Known = *R;
    Target T = {Known.Object, Known.Poison ? Now : Always,
                abi::Fault::Overflow};
    if (Known.Kind == abi::RegionKind::Freed)
      T = {Known.Object, Never, abi::Fault::UseAfterFree};
    bool IsInside = holdsAccess(Known.Object);
    if (T.Use == Now && IsInside &&
        abi::PoisonMap(Known.Poison, Known.Object)
            .isPoisoned({Address, Address + Size}))
      T = {Known.Object, Never, abi::Fault::Poisoned};
    if (Known.Kind == abi::RegionKind::Opaque && !IsInside &&
        endsInOpaqueMemory())
      T = unchecked();
    if (Known.Kind == abi::RegionKind::Heap)
      T = findChunk(*abi::objectAt<abi::Heap>(Known.Object.Begin));
    return T;
  }

  bool endsInOpaqueMemory() const {
    const abi::Region *Last = regionOf(Address + Size - 1);
    return Last && Last->Kind == abi::RegionKind::Opaque;
  }

  Target findChunk(abi::Heap &Heap) const {
    const abi::Chunk *C = Heap.find(Address);
    if (!C)
      return {{0, 0}, Never, abi::Fault::HeapOverflow};
    abi::Range Object = C->object();
    uint32_t Status = C->Status.load();

    // A header is also the end of the previous chunk's redzone.
    if ((Reach & abi::ReachesHeap) && Address < Object.Begin)
      if (const abi::Chunk *Before = Heap.find(C->address() - 1))
        if (abi::Range Other = Before->object();
            Other.distanceTo(Address, Size) < Object.distanceTo(Address, Size))
          return {Other, Never, abi::Fault::HeapOverflow};

    Permission Use = Status == abi::Chunk::HoldsVariable ? Always : Never;
    if (Status == abi::Chunk::Allocated)
      Use = (Reach & abi::ReachesHeap) && (Access.Bits & abi::NeverFrees)
                ? Always
                : Now;
    return {Object, Use,
            Use == Never && Object.contains(Address)
                ? abi::Fault::HeapUseAfterFree
                : abi::Fault::HeapOverflow};
  }

  /// The nearest variable of \p L, which is laid out at \p Base.
  Target findVariable(const abi::Layout &L, uint64_t Base) const {
    int64_t Offset = Address - Base;
    const abi::Layout::Slot *Slot = L.begin();
    for (; Slot + 1 < L.end(); ++Slot) {
      int64_t Behind = Offset - (Slot->Offset + Slot->Size);
      int64_t Ahead = Slot[1].Offset - Offset - int64_t(Size);
      if (Behind < 0 || Behind <= Ahead)
        break;
    }
    return {{Base + Slot->Offset, Base + Slot->Offset + Slot->Size},
            Always,
            abi::Fault::VariableOverflow,
            Slot->Variable};
  }

  Target findShared(uint64_t Base) const {
    const abi::Launch &Launch = gpu::launch();
    if (!Launch.LDSLayout)
      return unchecked();
    const auto &L = *abi::objectAt<const abi::Layout>(Launch.LDSLayout);
    uint64_t Dynamic = Base + L.Size;
    if (!L.NumSlots || (Address >= Dynamic && Launch.DynamicLDSSize))
      return {{Dynamic, Dynamic + Launch.DynamicLDSSize},
              Always,
              abi::Fault::DynamicLDSOverflow};
    return findVariable(L, Base);
  }

  Target findPrivate(uint64_t Base, const CallStack &Stack) const {
    uint32_t Offset = Address;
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
      return unchecked();
    // Between frames lie what has no redzones, such as variadic arguments.
    const auto &L = *abi::objectAt<const abi::Layout>(Layout);
    if (Offset - FrameOffset >= L.Size && Offset < gpu::launch().StackSize)
      return unchecked();
    return findVariable(L, Base + FrameOffset);
  }

  uint64_t Address;
  uint64_t Size;
  abi::AccessInfo Access;
  uint32_t Reach;
  Target Found;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_DEVICERTL_JUDGE_H
