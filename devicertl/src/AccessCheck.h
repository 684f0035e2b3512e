//===- AccessCheck.h - Decide whether an access is good ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every program carries this code, and branches that lanes may take apart are
// costly on a GPU. So each kind of memory only names the object in question,
// one test at the end decides, and conditions are joined with & and |. A kernel
// keeps its own values above the registers that this takes, so little is kept
// from one step to the next.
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

/// Checks one access, whichever kind of memory it reaches.
class AccessCheck {
public:
  /// \p Reach is a set of abi::Reach.
  AccessCheck(uint64_t Address, uint64_t Size, abi::AccessInfo Access,
              const CallStack &Stack, uint32_t Reach = abi::ReachesAll)
      : Address(Address), Size(Size), Access(Access), Reach(Reach) {
    if (!gpu::checksAreOn())
      return;
    findTarget(Stack);
    // This also catches an overflow that lands in another live buffer.
    abi::Range Allowed = gpu::argument(Access.argument()).Allowed;
    bool Strays = (Access.argument() != 0) & !holdsAccess(Allowed);
    Found = {{abi::afresh(Strays ? Allowed.Begin : Found.Object.Begin),
              abi::afresh(Strays ? Allowed.End : Found.Object.End)},
             Strays ? stateOf(abi::Fault::Overflow) : Found.State,
             Strays ? 0 : Found.Variable};
    Found.State |= holdsAccess(Found.Object) ? 0 : IsForbidden;
  }

  bool allows() const {
    return !Size | !(abi::anew(Found.State) & IsForbidden);
  }

  /// Bounds that the caller may remember.
  abi::Range safeBounds() const {
    bool IsSafe = Found.State & Lasts;
    return {IsSafe ? Found.Object.Begin : abi::NoMemory.Begin,
            IsSafe ? Found.Object.End : abi::NoMemory.End};
  }

  /// What is wrong, if the access is not allowed.
  abi::Finding finding() const {
    uint32_t State = abi::anew(Found.State);
    return {abi::Fault(State & KindMask),
            Access,
            Address,
            Size,
            Found.Object,
            Found.Variable | State >> NameShift,
            0,
            0};
  }

private:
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

  static constexpr uint32_t stateOf(abi::Fault Kind, uint32_t Flags = 0) {
    return uint32_t(Kind) | Flags;
  }

  struct Target {
    abi::Range Object;
    uint32_t State;
    uint64_t Variable = 0;
  };

  /// The address of a Layout, or 0, and that at which it is laid out.
  struct Placement {
    uint64_t Layout;
    uint64_t Base;
  };

  bool holdsAccess(abi::Range R) const {
    return (R.Begin <= Address) & (Address <= R.End) &
           (R.End - Address >= Size);
  }

  /// Whether the search has got to \p Kind, with no more to say.
  bool is(abi::Fault Kind) {
    Found.State = abi::afresh(Found.State);
    return Found.State == stateOf(Kind);
  }

  bool isCall() const {
    return (Reach & abi::ReachesCode) && Access.type() == abi::AccessInfo::Call;
  }

  void findTarget(const CallStack &Stack) {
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
    if (!P.Layout) {
      Found = {abi::AllMemory, stateOf(abi::Fault::Unknown)};
      return;
    }
    const abi::Layout &L = layoutAt(P.Layout);
    uint64_t Dynamic = P.Base + L.Size;
    if (!IsPrivate &
        (!L.NumSlots | ((Address >= Dynamic) & (Launch.DynamicLDSSize != 0))))
      Found = {{Dynamic, Dynamic + Launch.DynamicLDSSize},
               stateOf(abi::Fault::DynamicLDSOverflow, Lasts)};
    else
      Found = findVariable(L, P.Base);
  }

  void findGlobal() {
    const abi::Launch &Launch = gpu::launch();
    // All ones, or zero. A mask takes less code than a choice.
    static_assert(abi::AllMemory.End == UINT64_MAX);
    uint64_t Allowed = isCall() ? 0 : -int32_t(Launch.AllowUnknown);
    Found = {{abi::NullPageSize & Allowed, Allowed},
             stateOf(abi::Fault::Unknown)};
    abi::shadow::visit(Launch.Shadow, Address, [&](abi::Region Known) {
      if (!isCall() || Known.Kind == abi::RegionKind::Code)
        findIn(Known);
    });
    if (is(abi::Fault::HeapOverflow))
      findChunk(*abi::objectAt<abi::Heap>(Found.Object.Begin));
    abi::HostShadow Host(gpu::extensions().HostShadow);
    if ((Reach & abi::ReachesHost) && Host.offset() && !isCall())
      findOnHost(Host);
  }

  void findOnHost(abi::HostShadow Host) {
    if (is(abi::Fault::Unknown))
      if (abi::Range Block =
              abi::shadow::hostBlockNear(gpu::launch().Shadow, Address);
          holdsAccess(Block))
        Found = {Block, stateOf(abi::Fault::Unknown, Lasts)};
    if (!is(abi::Fault::Unknown))
      return;
    uint32_t IsBad =
        !Host.covers(Address) | (Size > abi::HostShadow::Top - Address);
    IsBad = abi::afresh(IsBad);
    if (!IsBad)
      IsBad = Host.isPoisoned(Address, Size);
    if (abi::afresh(IsBad))
      Found = {{0, 0}, stateOf(abi::Fault::HostPoison, IsForbidden)};
  }

  void findIn(abi::Region Known) {
    uint32_t State = stateOf(abi::Fault::Overflow, Known.Poison ? 0 : Lasts);
    if (Known.Kind == abi::RegionKind::Freed)
      State = stateOf(abi::Fault::UseAfterFree, IsForbidden);
    if (Known.Kind == abi::RegionKind::Heap)
      State = stateOf(abi::Fault::HeapOverflow);
    Found = {Known.Object, abi::afresh(State | Known.NameId << NameShift)};
    if (((Known.Poison != 0) & (Size != 0) & holdsAccess(Known.Object)) &&
        abi::PoisonMap(Known.Poison, Known.Object).isPoisoned(Address, Size))
      Found.State ^= stateOf(abi::Fault::Overflow) ^
                     stateOf(abi::Fault::Poisoned, IsForbidden);
  }

  void findChunk(abi::Heap &Heap) {
    uint32_t Own = Heap.findUnit(Address), At = Own;
    // A header is also the end of the previous chunk's redzone.
    if ((Reach & abi::ReachesHeap) && Own)
      At = Heap.nearerUnit(Own, Address, Size);
    // Unit 0 is no chunk, but can be read.
    const abi::Chunk &C = Heap.chunkAt(At);
    uint32_t Status = C.Status.load();
    if ((Reach & abi::ReachesHeap) && (Status == abi::Chunk::HoldsVariable ||
                                       (Access.Bits & abi::KeepsHeapBounds)))
      Found.State = stateOf(abi::Fault::HeapOverflow, Lasts);
    if (Status != abi::Chunk::Allocated && Status != abi::Chunk::HoldsVariable)
      Found.State = At == Own
                        ? stateOf(abi::Fault::HeapUseAfterFree, IsForbidden)
                        : stateOf(abi::Fault::HeapOverflow);
    Found.Object = C.object();
    if (!At)
      Found = {{0, 0}, stateOf(abi::Fault::HeapOverflow)};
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
            stateOf(abi::Fault::VariableOverflow, Lasts),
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
  Target Found = {abi::AllMemory, stateOf(abi::Fault::Unknown)};
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_DEVICERTL_ACCESSCHECK_H
