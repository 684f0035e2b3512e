//===- AccessCheck.h - Decide whether an access is good ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every program carries this code, and branches that lanes may take apart are
// costly on a GPU. So each kind of memory only names the object in question,
// one test at the end decides, and conditions are joined with & and |.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_DEVICERTL_ACCESSCHECK_H
#define OMPTARGET_ASAN_DEVICERTL_ACCESSCHECK_H

#include "CallStack.h"
#include "omptarget-asan/Heap.h"
#include "omptarget-asan/HostShadow.h"
#include "omptarget-asan/Image.h"
#include "omptarget-asan/Poison.h"
#include "omptarget-asan/Queue.h"
#include "omptarget-asan/Shadow.h"

namespace omptarget_asan {

/// Tells in \p F where \p C comes from.
inline void addHistory(abi::Finding &F, const abi::Chunk &C) {
  F.Origin = C.Origin.load();
  F.FreedAt = C.FreedAt.load();
}

/// Checks one access, whichever kind of memory it reaches.
class AccessCheck {
public:
  /// \p Reach is a set of abi::Reach.
  AccessCheck(uint64_t Address, uint64_t Size, abi::AccessInfo Access,
              const CallStack &Stack, uint32_t Reach = abi::ReachesAll)
      : Address(Address), Size(Size),
        // Only a size with its top bit set can wrap around from a known
        // address.
        Last((Address + Size - 1) | int64_t(Size) >> 63), Access(Access),
        Reach(Reach), Found{gpu::argument(Access.argument()).Allowed, Never,
                            abi::Fault::Overflow} {
    // This also catches an overflow that lands in another live buffer.
    if (gpu::checksAreOn() & (!Access.argument() | holdsAccess(Found.Object)))
      Found = findTarget(Stack);
  }

  bool allows() const {
    return !gpu::checksAreOn() | !Size |
           ((Found.Use != Never) & holdsAccess(Found.Object));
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
    if ((F.Kind >= abi::Fault::HeapOverflow) & (F.Object.Begin != 0))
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

  /// The address of a Layout, or 0, and that at which it is laid out.
  struct Placement {
    uint64_t Layout;
    uint64_t Base;
  };

  bool holdsAccess(abi::Range R) const {
    return (R.Begin <= Address) & (Last < R.End);
  }

  bool isCall() const {
    return (Reach & abi::ReachesCode) && Access.type() == abi::AccessInfo::Call;
  }

  Target findTarget(const CallStack &Stack) const {
    const abi::Launch &Launch = gpu::launch();
    uint64_t TeamMemory =
        Launch.TeamMemory + uint64_t(gpu::team()) * Launch.TeamMemorySize;
    bool IsInLDS = gpu::isLDS(Address), IsPrivate = gpu::isPrivate(Address);
    bool IsVariable =
        IsInLDS | IsPrivate | (Address - TeamMemory < Launch.TeamMemorySize);
    if (!(Reach & abi::ReachesVariables) | isCall() | !IsVariable)
      return findGlobal();

    uint64_t Window = Address >> 32 << 32;
    Placement P = {Launch.LDSLayout, IsInLDS ? Window : TeamMemory};
    if (IsPrivate)
      P = findFrame(Window, Stack);
    if (!P.Layout)
      return {abi::AllMemory, Now, abi::Fault::Unknown};
    const abi::Layout &L = layoutAt(P.Layout);
    uint64_t Dynamic = P.Base + L.Size;
    if (!IsPrivate &
        (!L.NumSlots | ((Address >= Dynamic) & (Launch.DynamicLDSSize != 0))))
      return {{Dynamic, Dynamic + Launch.DynamicLDSSize},
              Always,
              abi::Fault::DynamicLDSOverflow};
    return findVariable(L, P.Base);
  }

  Target findGlobal() const {
    const abi::Launch &Launch = gpu::launch();
    // All ones, or zero. A mask takes less code than a choice.
    static_assert(abi::AllMemory.End == UINT64_MAX);
    uint64_t Allowed = isCall() ? 0 : -int32_t(Launch.AllowUnknown);
    Target T = {
        {abi::NullPageSize & Allowed, Allowed}, Now, abi::Fault::Unknown};
    abi::shadow::visit(Launch.Shadow, Address, [&](abi::Region Known) {
      if (!isCall() || Known.Kind == abi::RegionKind::Code)
        T = findIn(Known);
    });
    abi::HostShadow Host(gpu::extensions().HostShadow);
    if ((Reach & abi::ReachesHost) && Host.offset() && !isCall() &&
        T.Kind == abi::Fault::Unknown)
      checkOnHost(Host, T);
    return T;
  }

  void checkOnHost(abi::HostShadow Host, Target &T) const {
    abi::Range Block =
        abi::shadow::hostBlockNear(gpu::launch().Shadow, Address);
    bool IsWild = !Host.covers(Address) | (Last >= abi::HostShadow::Top);
    if (holdsAccess(Block))
      T = {Block, Always, abi::Fault::Unknown};
    else if (IsWild || Host.isPoisoned(Address, Last))
      T = {{0, 0}, Never, abi::Fault::HostPoison};
  }

  Target findIn(abi::Region Known) const {
    Target T = {Known.Object, Known.Poison ? Now : Always,
                abi::Fault::Overflow};
    if (Known.Kind == abi::RegionKind::Freed)
      T = {Known.Object, Never, abi::Fault::UseAfterFree};
    if (((Known.Poison != 0) & (Size != 0) & holdsAccess(Known.Object)) &&
        abi::PoisonMap(Known.Poison, Known.Object)
            .isPoisoned({Address, Last + 1}))
      T = {Known.Object, Never, abi::Fault::Poisoned};
    if (Known.Kind == abi::RegionKind::Heap)
      T = findChunk(*abi::objectAt<abi::Heap>(Known.Object.Begin));
    T.Variable = Known.NameId;
    return T;
  }

  Target findChunk(abi::Heap &Heap) const {
    uint32_t At = Heap.findUnit(Address);
    if (!At)
      return {{0, 0}, Never, abi::Fault::HeapOverflow};
    const abi::Chunk &C = Heap.chunkAt(At);
    abi::Range Object = C.object();
    uint32_t Status = C.Status.load();

    // A header is also the end of the previous chunk's redzone.
    if ((Reach & abi::ReachesHeap) && Address < Object.Begin)
      if (uint32_t Before = Heap.findUnit(C.address() - 1))
        if (abi::Range Other = Heap.chunkAt(Before).object();
            Address - Other.End + Size < Object.Begin - Address)
          return {Other, Never, abi::Fault::HeapOverflow};

    if (Status != abi::Chunk::Allocated && Status != abi::Chunk::HoldsVariable)
      return {Object, Never, abi::Fault::HeapUseAfterFree};
    bool Lasts =
        (Reach & abi::ReachesHeap) && (Status == abi::Chunk::HoldsVariable ||
                                       (Access.Bits & abi::KeepsHeapBounds));
    return {Object, Lasts ? Always : Now, abi::Fault::HeapOverflow};
  }

  /// That of an automatic array is on the stack.
  static const abi::Layout &layoutAt(uint64_t Address) {
    return *reinterpret_cast<const abi::Layout *>(Address);
  }

  /// The nearest variable of \p L, which is laid out at \p Base.
  Target findVariable(const abi::Layout &L, uint64_t Base) const {
    uint32_t First = Address - Base, End = Last + 1 - Base;
    const abi::Layout::Slot *Slot = L.begin();
    for (uint32_t Rest = L.NumSlots; --Rest; ++Slot) {
      int32_t Behind = First - (Slot->Offset + Slot->Size);
      int32_t Ahead = Slot[1].Offset - End;
      if ((Behind < 0) | (Behind <= Ahead))
        break;
    }
    uint64_t Begin = Base + Slot->Offset;
    return {{Begin, Begin + Slot->Size},
            Always,
            abi::Fault::VariableOverflow,
            Slot->Variable};
  }

  Placement findFrame(uint64_t Window, const CallStack &Stack) const {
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
    // Between frames lie what has no redzones, such as variadic arguments.
    if (Layout && Offset - FrameOffset >= layoutAt(Layout).Size &&
        Offset < gpu::launch().StackSize)
      Layout = 0;
    return {Layout, Window + FrameOffset};
  }

  uint64_t Address;
  uint64_t Size;
  /// The address of the last byte.
  uint64_t Last;
  abi::AccessInfo Access;
  uint32_t Reach;
  Target Found;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_DEVICERTL_ACCESSCHECK_H
