//===- Target.h - The object that an address leads to -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every program carries this code, and branches that lanes may take apart are
// costly on a GPU. So each kind of memory only names the object in question,
// and conditions are joined with & and |. A kernel keeps its own values above
// the vector registers that this takes, so little is kept from one step to the
// next.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_DEVICERTL_TARGET_H
#define OMPTARGET_ASAN_DEVICERTL_TARGET_H

#include "CallStack.h"
#include "omptarget-asan/Heap.h"
#include "omptarget-asan/Image.h"
#include "omptarget-asan/Queue.h"
#include "omptarget-asan/Shadow.h"

namespace omptarget_asan {

struct Target {
  /// A state's lowest bits are the abi::Fault of an access that leaves the
  /// object or is forbidden, and its highest are some of a Region's NameId.
  enum : uint32_t {
    KindMask = 31,
    IsForbidden = 32,
    /// No device code can free or poison the object.
    Lasts = 64,
    NameShift = 7
  };
  static_assert(uint32_t(abi::Fault::Last) <= KindMask);

  abi::Range Object;
  /// With HostPoison there is no object, and host ASan's shadow decides.
  uint32_t State;
  uint64_t Variable = 0;
  /// As in abi::Region.
  uint64_t Poison = 0;
  /// Addresses that differ only in so many lowest bits lead here too.
  uint32_t FreeBits = 0;
};

constexpr uint32_t stateOf(abi::Fault Kind, uint32_t Flags = 0) {
  return uint32_t(Kind) | Flags;
}

inline bool holds(abi::Range R, uint64_t Address, uint64_t Size) {
  return (R.Begin <= Address) & (Address <= R.End - Size) & (Size <= R.End);
}

/// Searches each kind of memory. If the search \p IsShared, all lanes have one
/// address, and it takes scalar registers.
template <bool IsShared> class TargetFinder {
public:
  /// \p Reach is a set of abi::Reach.
  TargetFinder(uint64_t Address, uint64_t Size, abi::AccessInfo Access,
               uint32_t Reach)
      : Address(Address), Size(Size), Access(Access), Reach(Reach) {}

  Target find(const CallStack &Stack) const {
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
      return {abi::AllMemory, stateOf(abi::Fault::Unknown)};
    const abi::Layout &L = layoutAt(P.Layout);
    uint64_t Dynamic = P.Base + L.Size;
    if (!IsPrivate &
        (!L.NumSlots | ((Address >= Dynamic) & (Launch.DynamicLDSSize != 0))))
      return {{Dynamic, Dynamic + Launch.DynamicLDSSize},
              stateOf(abi::Fault::DynamicLDSOverflow, Target::Lasts)};
    return findVariable(L, P.Base);
  }

  Target findGlobal() const {
    const abi::Launch &Launch = gpu::launch();
    // All ones, or zero. A mask takes less code than a choice.
    static_assert(abi::AllMemory.End == UINT64_MAX);
    uint64_t Allowed = isCall() ? 0 : -int32_t(Launch.AllowUnknown);
    Target Found = {{abi::NullPageSize & Allowed, Allowed},
                    stateOf(abi::Fault::Unknown)};
    Found.FreeBits =
        abi::shadow::visit(Launch.Shadow, Address, [&](const abi::Region &R) {
          abi::Region Known = abi::loadInvariant(R);
          if (!isCall() || Known.Kind == abi::RegionKind::Code)
            Found = targetOf(Known);
        });
    if (is(Found, abi::Fault::HeapOverflow))
      Found = findChunk(*abi::objectAt<abi::Heap>(Found.Object.Begin));
    if (!(Reach & abi::ReachesHost) || isCall() ||
        !is(Found, abi::Fault::Unknown) || !gpu::extensions().HostShadow)
      return Found;
    abi::Range Block = abi::shadow::hostBlockNear(Launch.Shadow, Address);
    if (holds(Block, Address, Size))
      return {Block, stateOf(abi::Fault::Unknown, Target::Lasts)};
    Found.Object = {0, 0};
    Found.State = stateOf(abi::Fault::HostPoison);
    return Found;
  }

private:
  /// The address of a Layout, or 0, and that at which it is laid out.
  struct Placement {
    uint64_t Layout;
    uint64_t Base;
  };

  static uint32_t afresh(uint32_t State) {
    return IsShared ? State : abi::afresh(State);
  }

  /// Whether the search has got to \p Kind, with no more to say.
  static bool is(Target &Found, abi::Fault Kind) {
    Found.State = afresh(Found.State);
    return Found.State == stateOf(Kind);
  }

  bool isCall() const {
    return (Reach & abi::ReachesCode) && Access.type() == abi::AccessInfo::Call;
  }

  static Target targetOf(abi::Region Known) {
    uint32_t State =
        stateOf(abi::Fault::Overflow, Known.Poison ? 0 : Target::Lasts);
    if (Known.Kind == abi::RegionKind::Freed)
      State = stateOf(abi::Fault::UseAfterFree, Target::IsForbidden);
    if (Known.Kind == abi::RegionKind::Heap)
      State = stateOf(abi::Fault::HeapOverflow);
    return {Known.Object, afresh(State | Known.NameId << Target::NameShift), 0,
            Known.Poison};
  }

  Target findChunk(abi::Heap &Heap) const {
    uint32_t Own = Heap.findUnit(Address), At = Own;
    // A header is also the end of the previous chunk's redzone.
    if ((Reach & abi::ReachesHeap) && Own)
      At = Heap.nearerUnit(Own, Address, Size);
    // Unit 0 is no chunk, but can be read.
    const abi::Chunk &C = Heap.chunkAt(At);
    uint32_t Status = C.Status.load();
    uint32_t State = stateOf(abi::Fault::HeapOverflow);
    if ((Reach & abi::ReachesHeap) && (Status == abi::Chunk::HoldsVariable ||
                                       (Access.Bits & abi::KeepsHeapBounds)))
      State = stateOf(abi::Fault::HeapOverflow, Target::Lasts);
    if (Status != abi::Chunk::Allocated && Status != abi::Chunk::HoldsVariable)
      State = At == Own
                  ? stateOf(abi::Fault::HeapUseAfterFree, Target::IsForbidden)
                  : stateOf(abi::Fault::HeapOverflow);
    Target Found = {C.object(), State};
    if (!At)
      Found = {{0, 0}, stateOf(abi::Fault::HeapOverflow)};
    if (IsShared)
      Found.Object.End = gpu::scalar(Found.Object.End);
    return Found;
  }

  /// That of an automatic array is on the stack.
  static const abi::Layout &layoutAt(uint64_t Address) {
    return *reinterpret_cast<const abi::Layout *>(Address);
  }

  /// The nearest variable of \p L, which is laid out at \p Base.
  Target findVariable(const abi::Layout &L, uint64_t Base) const {
    uint32_t First = Address - Base, End = First + Size;
    const abi::Layout::Slot *Slot = L.begin();
    for (uint32_t Rest = L.NumSlots; --Rest; ++Slot) {
      int32_t Behind = First - (Slot->Offset + Slot->Size);
      int32_t Ahead = Slot[1].Offset - End;
      if ((Behind < 0) | (Behind <= Ahead))
        break;
    }
    uint64_t Begin = Base + Slot->Offset;
    return {{Begin, Begin + Slot->Size},
            stateOf(abi::Fault::VariableOverflow, Target::Lasts),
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
  abi::AccessInfo Access;
  uint32_t Reach;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_DEVICERTL_TARGET_H
