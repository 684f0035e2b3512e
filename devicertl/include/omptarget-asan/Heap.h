//===- Heap.h - The device heap ---------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The memory of device malloc. No operation waits for another thread, because
// the lanes of a wave share a program counter.
//
//   | Heap | Page ... | chunk | chunk | ...                 | not yet carved |
//
//   chunk:  | Chunk (the left redzone) | the object | the right redzone |
//
// Chunks are carved off in size classes and keep their size for good. Each Page
// tells where chunks begin in its part of the heap, which leads from any
// address to its chunk in two loads.
//
// Freed chunks join their class's queue, and the oldest is reused once the
// queue has outgrown the quarantine or nothing is left to carve.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_ABI_HEAP_H
#define OMPTARGET_ASAN_ABI_HEAP_H

#include "omptarget-asan/Memory.h"

namespace omptarget_asan::abi {

/// Its atomics are relaxed unless noted: the program must itself synchronize
/// the threads that share an object.
struct Chunk {
  enum State : uint32_t {
    Unused,
    Allocated,
    HoldsVariable,
    Freed,
    FreedVariable
  };

  Atomic<uint64_t> Size;
  /// The return address of malloc, or the address of the Variable that it
  /// holds.
  Atomic<uint64_t> Origin;
  Atomic<uint64_t> FreedAt;
  /// The next chunk in the queue of freed ones, as a unit; 0 for none.
  Atomic<uint32_t> Next;
  Atomic<uint32_t> Status;

  uint64_t address() const { return reinterpret_cast<uint64_t>(this); }
  Range object() const {
    uint64_t Begin = address() + sizeof(Chunk);
    return {Begin, Begin + Size.load()};
  }
};
static_assert(sizeof(Chunk) == 32);

/// Starts zeroed, with its pages, but for the first three fields.
struct Heap {
  /// Chunks are located by their offset from the Heap, in these units.
  static constexpr uint64_t Unit = 32;
  static constexpr uint64_t UnitsPerPage = 64;
  static constexpr uint64_t MaxSize = Unit << 31;
  static constexpr uint64_t MinRedzone = 16;
  static constexpr uint32_t NumClasses = 128;

  struct Page {
    /// Bit N is set if a chunk begins at this page's unit N.
    Atomic<uint64_t> Starts;
    /// The chunk that runs into this page from an earlier one.
    Atomic<uint32_t> Inherited;
    uint32_t Reserved;
  };

  /// Never gives up its last chunk, so that its two ends never interfere.
  struct FreeQueue {
    /// A unit, and above it a count of changes that defeats ABA.
    Atomic<uint64_t> Head;
    Atomic<uint32_t> Tail;
    Atomic<uint32_t> Length;
  };

  uint64_t Size;
  /// The bytes of freed chunks that each class holds back.
  uint64_t Quarantine;
  /// The offset of the first byte not yet carved. Starts at headerSize().
  Atomic<uint64_t> Carved;
  FreeQueue Queues[NumClasses];

  static uint64_t headerSize(uint64_t Size) {
    uint64_t NumPages = Size / (Unit * UnitsPerPage) + 1;
    return (sizeof(Heap) + NumPages * sizeof(Page) + Unit - 1) & -Unit;
  }

  /// Returns null if the heap is exhausted.
  Chunk *allocate(uint64_t Bytes, Chunk::State Status, uint64_t Origin) {
    if (Bytes >= Size)
      return nullptr;
    SizeClass Class = classOf(Bytes);
    FreeQueue &Q = Queues[Class.Index];
    uint32_t At = 0;
    if (Q.Length.load() * Class.Units * Unit > Quarantine)
      At = pop(Q);
    if (!At)
      At = carve(Class.Units);
    if (!At)
      At = pop(Q);
    if (!At)
      return nullptr;
    Chunk &C = chunkAt(At);
    C.Size.store(Bytes);
    C.Origin.store(Origin);
    C.FreedAt.store(0);
    C.Status.store(Status);
    return &C;
  }

  /// Returns false if \p C was not in use.
  bool free(Chunk &C, uint64_t FreedAt) {
    uint32_t Status = C.Status.load();
    if (Status != Chunk::Allocated && Status != Chunk::HoldsVariable)
      return false;
    if (!C.Status.replace(Status, Status == Chunk::Allocated
                                      ? Chunk::Freed
                                      : Chunk::FreedVariable))
      return false;
    C.FreedAt.store(FreedAt);
    push(Queues[classOf(C.Size.load()).Index],
         (C.address() - address()) / Unit);
    return true;
  }

  /// The chunk that holds \p Address, or for uncarved memory one that ends in
  /// its page. Null if there is none.
  Chunk *find(uint64_t Address) {
    uint32_t At = Address - address() < Size ? findUnit(Address) : 0;
    return At ? &chunkAt(At) : nullptr;
  }

  /// The unit of that chunk, or 0, for an address that is in the heap.
  uint32_t findUnit(uint64_t Address) {
    uint32_t At = (Address - address()) / Unit;
    Page &P = pageOf(At);
    uint64_t Earlier = P.Starts.load() << (~At % UnitsPerPage);
    uint32_t Inherited = P.Inherited.load();
    return Earlier ? At - __builtin_clzll(Earlier) : Inherited;
  }

  Chunk &chunkAt(uint64_t At) {
    return *objectAt<Chunk>(address() + At * Unit);
  }

private:
  struct SizeClass {
    uint32_t Index;
    uint64_t Units;
  };

  /// There are four classes to each doubling, so under a fifth is wasted.
  static SizeClass classOf(uint64_t Bytes) {
    uint64_t Last = (sizeof(Chunk) + Bytes + MinRedzone - 1) / Unit;
    uint32_t Shift = 61 - __builtin_clzll(Last | 4);
    uint32_t Steps = Last >> Shift;
    return {Shift * 4 + Steps, uint64_t(Steps + 1) << Shift};
  }

  uint64_t address() const { return reinterpret_cast<uint64_t>(this); }
  Page &pageOf(uint64_t At) {
    return objectAt<Page>(address() + sizeof(Heap))[At / UnitsPerPage];
  }

  uint32_t carve(uint64_t Units) {
    uint64_t Offset = Carved.load();
    do {
      if (Units * Unit > Size - Offset)
        return 0;
    } while (!Carved.replace(Offset, Offset + Units * Unit));

    uint64_t At = Offset / Unit;
    chunkAt(At).Status.store(Chunk::Unused);
    // Each bit is set once, so adding sets it.
    pageOf(At).Starts.fetchAdd(uint64_t(1) << At % UnitsPerPage);
    for (uint64_t Next = (At | (UnitsPerPage - 1)) + 1; Next < At + Units;
         Next += UnitsPerPage)
      pageOf(Next).Inherited.store(At);
    return At;
  }

  // Release and acquire carry a chunk's last use over to its next owner.
  void push(FreeQueue &Q, uint32_t At) {
    chunkAt(At).Next.store(0);
    Q.Length.fetchAdd(1);
    if (uint32_t Before = Q.Tail.exchange<__ATOMIC_ACQ_REL>(At))
      chunkAt(Before).Next.store<__ATOMIC_RELEASE>(At);
    else
      Q.Head.store<__ATOMIC_RELEASE>(At);
  }

  uint32_t pop(FreeQueue &Q) {
    uint64_t Head = Q.Head.load<__ATOMIC_ACQUIRE>();
    while (uint32_t At = Head) {
      uint32_t Next = chunkAt(At).Next.load<__ATOMIC_ACQUIRE>();
      // With no successor, this changes nothing but proves that Head is
      // current.
      uint64_t New = Next ? ((Head >> 32) + 1) << 32 | Next : Head;
      if (!Q.Head.replace<__ATOMIC_ACQ_REL>(Head, New))
        continue;
      if (!Next)
        break;
      Q.Length.fetchAdd(-1);
      return At;
    }
    return 0;
  }
};

} // namespace omptarget_asan::abi

#endif // OMPTARGET_ASAN_ABI_HEAP_H
