//===- Place.h - What is known of the data at an address --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_DEVICERTL_PLACE_H
#define OMPTARGET_ASAN_DEVICERTL_PLACE_H

#include "../AMDGPU.h"
#include "omptarget-asan/Data.h"
#include "omptarget-asan/Shadow.h"

namespace omptarget_asan::data {

using namespace abi::data;

/// Null if the launch has no data checks.
inline const Launch *findLaunch() {
  uint32_t Offset = gpu::implicitArgument<uint32_t>(
      abi::Extensions::offsetOfEntry(abi::Family::Data));
  return Offset ? &gpu::implicitArgument<Launch>(Offset) : nullptr;
}

inline uint8_t byteAt(uint64_t Address) {
  return *reinterpret_cast<const uint8_t *>(Address);
}

/// The memory that an access begins in: a buffer, local memory or the heap, or
/// else one whose bytes all count as initialized and current.
class Place {
public:
  Place(const Launch &L, uint64_t Address, uint32_t Flags)
      : L(L), NeedsWholeWords(!(Flags & IsExact)) {
    const abi::Launch &Bounds = gpu::launch();
    auto &Local = *abi::objectAt<LocalMarks>(L.Marks);
    uint64_t TeamMemory =
        Bounds.TeamMemory + uint64_t(gpu::team()) * Bounds.TeamMemorySize;
    if ((Flags & IsLocal) | gpu::isLDS(Address) | gpu::isPrivate(Address) |
        (Address - TeamMemory < Bounds.TeamMemorySize)) {
      Mark = &Local.Launches[Bounds.Id % LocalMarks::NumLaunches];
      MarkValue = Bounds.Id + 1;
    } else if (const abi::Region *Buffer =
                   abi::shadow::lookup(L.Buffers, Address)) {
      Object = Buffer->Object;
      State = *abi::objectAt<const BufferState>(Buffer->Poison);
      Marks = Buffer->Poison + sizeof(BufferState);
    } else if (const abi::Region *Other =
                   gpu::checksAreOn()
                       ? abi::shadow::lookup(Bounds.Shadow, Address)
                       : nullptr;
               Other && Other->Kind == abi::RegionKind::Heap) {
      Mark = &Local.Heap;
    }
  }

  bool isByByte() const { return State.Grain == BufferState::ByByte; }

  bool isStale(abi::Range Bytes) const {
    return State.Stale && Bitmap(State.Stale).any(offsetsOf(Bytes));
  }
  void refresh(abi::Range Bytes) const {
    if (State.Stale)
      Bitmap(State.Stale).assign(offsetsOf(Bytes), false);
  }

  /// The byte at \p Address must hold the fill.
  bool isUninitialized(uint64_t Address) const {
    abi::Range Bytes = {Address, Address + 1};
    if (Mark ? Mark->load() == MarkValue
             : (State.Grain == BufferState::None) | !Object.contains(Address))
      return false;
    if (NeedsWholeWords & !isByByte()) {
      uint64_t Word = Address & -uint64_t(WordSize);
      Bytes = {Word, Word + WordSize};
      abi::Range Own = Mark ? Bytes : clamp(Bytes);
      for (uint64_t At = Own.Begin; At < Own.End; ++At)
        if (byteAt(At) != FillByte)
          return false;
    }
    return Mark || !Bitmap(Marks).any(offsetsOf(Bytes));
  }

  /// \p Bytes get the fill, either as data or as a copy of what nobody wrote.
  void noteFill(abi::Range Bytes, bool IsData) const {
    if (Mark && IsData)
      Mark->store(MarkValue);
    if (State.Grain == BufferState::None)
      return;
    Bitmap(Marks).assign(offsetsOf(Bytes), IsData);
    if (!IsData)
      abi::objectAt<abi::Atomic<uint32_t, abi::Scope::System>>(L.Spread)->store(
          1);
  }

private:
  abi::Range clamp(abi::Range Bytes) const {
    uint64_t Begin = Bytes.Begin < Object.Begin ? Object.Begin : Bytes.Begin;
    uint64_t End = Bytes.End < Object.End ? Bytes.End : Object.End;
    return {Begin, End < Begin ? Begin : End};
  }
  abi::Range offsetsOf(abi::Range Bytes) const {
    abi::Range Own = clamp(Bytes);
    return {Own.Begin - Object.Begin, Own.End - Object.Begin};
  }

  const Launch &L;
  bool NeedsWholeWords;

  // For a buffer.
  abi::Range Object = {0, 0};
  BufferState State = {0, BufferState::None, 0};
  uint64_t Marks = 0;

  // For memory that has one mark for all of its bytes.
  abi::Atomic<uint32_t> *Mark = nullptr;
  uint32_t MarkValue = 1;
};

} // namespace omptarget_asan::data

#endif // OMPTARGET_ASAN_DEVICERTL_PLACE_H
