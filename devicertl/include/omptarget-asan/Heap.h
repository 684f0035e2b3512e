//===- Heap.h - The device heap ---------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The memory of device malloc. No operation waits for another thread, because
// the lanes of a wave share a program counter. None retries on one word either,
// which would cost each of 100,000 threads a turn for every other.
//
//   | Heap | Page ... | FreePool ... | chunk | chunk | ... | not yet carved |
//
//   chunk:  | Chunk (the left redzone) | the object | the right redzone |
//
// Chunks are carved off in size classes and keep their size for good. Each Page
// tells where chunks begin in its part of the heap, which leads from any
// address to its chunk in two loads.
//
// Freed chunks join their class's pool, and the oldest is reused once the pool
// has outgrown the quarantine or nothing is left to carve. A pool is many
// lists, which tickets deal out in turn, so threads seldom meet at one.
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
  /// The next chunk in its list of freed ones, as a unit; 0 for none.
  Atomic<uint32_t> Next;
  Atomic<uint32_t> Status;

  uint64_t address() const { return reinterpret_cast<uint64_t>(this); }
  Range object() const {
    uint64_t Begin = address() + sizeof(Chunk);
    return {Begin, Begin + Size.load()};
  }
};
static_assert(sizeof(Chunk) == 32);

/// Its header starts zeroed, but for the first three fields.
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

  /// First in, first out. Both ends are units, or 0.
  struct FreeList {
    /// Whoever takes it owns that end, and the list seems empty meanwhile.
    Atomic<uint32_t> Head;
    Atomic<uint32_t> Tail;
  };

  struct FreePool {
    static constexpr uint32_t NumLists = 1024;

    /// The chunks that are in its lists, and that no thread has claimed. A
    /// claim that fails takes it below that for a moment.
    Atomic<int32_t> Length;
    /// Tickets.
    Atomic<uint32_t> Pushes;
    Atomic<uint32_t> Pops;
    uint32_t Reserved;
    FreeList Lists[NumLists];

    FreeList &listFor(uint32_t Ticket) { return Lists[Ticket % NumLists]; }
  };

  static constexpr uint64_t PoolBytes = NumClasses * sizeof(FreePool);

  uint64_t Size;
  /// The bytes of freed chunks that each class holds back.
  uint64_t Quarantine;
  /// The offset of the first byte not yet carved. Starts at headerSize().
  Atomic<uint64_t> Carved;
  /// Where code of versions 1 to 3 keeps the chunks that it frees. It shares
  /// the rest, so either may free what the other has allocated.
  uint64_t OldFreeLists[2 * NumClasses];

  static uint64_t headerSize(uint64_t Size) {
    return (offsetOfPools(Size) + PoolBytes + Unit - 1) & -Unit;
  }

  /// Returns null if the heap is exhausted.
  Chunk *allocate(uint64_t Bytes, Chunk::State Status, uint64_t Origin) {
    if (Bytes >= Size)
      return nullptr;
    SizeClass Class = classOf(Bytes);
    uint32_t At = 0;
    // The second round gives up the quarantine.
    for (uint64_t Round = 0; !At && Round < 2; ++Round) {
      At = reuse(Class, Round ? 0 : Quarantine / Unit);
      if (!At)
        At = carve(Class.Units);
    }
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
    recycle(classOf(C.Size.load()), (C.address() - address()) / Unit);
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
    return unitAround((Address - address()) / Unit);
  }

  /// \p At, or the chunk before it if \p Size bytes at \p Address lie in At's
  /// header, and nearer to that chunk's object than to At's.
  uint32_t nearerUnit(uint32_t At, uint64_t Address, uint64_t Size) {
    uint64_t InHeader = Address - chunkAt(At).address();
    if (InHeader >= sizeof(Chunk))
      return At;
    uint32_t Before = unitAround(At - 1);
    if (!Before)
      return At;
    uint64_t Behind = Address - chunkAt(Before).object().End;
    return Behind + Size < sizeof(Chunk) - Address % Unit ? Before : At;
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

  uint32_t unitAround(uint32_t At) {
    Page &P = pageOf(At);
    uint64_t Earlier = P.Starts.load() << (~At % UnitsPerPage);
    uint32_t Inherited = P.Inherited.load();
    return Earlier ? At - __builtin_clzll(Earlier) : Inherited;
  }

  static uint64_t offsetOfPools(uint64_t Size) {
    return sizeof(Heap) + (Size / (Unit * UnitsPerPage) + 1) * sizeof(Page);
  }
  FreePool &poolOf(SizeClass Class) {
    return objectAt<FreePool>(address() + offsetOfPools(Size))[Class.Index];
  }

  uint32_t carve(uint64_t Units) {
    uint64_t Bytes = Units * Unit;
    if (Carved.load() + Bytes > Size)
      return 0;
    uint64_t Offset = Carved.fetchAdd(Bytes);
    if (Offset + Bytes > Size) {
      // Only one thread straddles the end, and all that come after it fail. It
      // takes back their additions with its own.
      if (Offset <= Size)
        Carved.store(Offset);
      return 0;
    }

    uint64_t At = Offset / Unit;
    chunkAt(At).Status.store(Chunk::Unused);
    // Each bit is set once, so adding sets it.
    pageOf(At).Starts.fetchAdd(uint64_t(1) << At % UnitsPerPage);
    for (uint64_t Next = (At | (UnitsPerPage - 1)) + 1; Next < At + Units;
         Next += UnitsPerPage)
      pageOf(Next).Inherited.store(At);
    return At;
  }

  void recycle(SizeClass Class, uint32_t At) {
    FreePool &Pool = poolOf(Class);
    push(Pool.listFor(Pool.Pushes.fetchAdd(1)), At);
    Pool.Length.fetchAdd<__ATOMIC_RELEASE>(1);
  }

  /// Takes an old chunk, if the class has more than \p HeldBack units of them.
  uint32_t reuse(SizeClass Class, int64_t HeldBack) {
    FreePool &Pool = poolOf(Class);
    // Any chunk that could be carved fits, and this makes the products cheap.
    int64_t Units = int32_t(Class.Units);
    if (Pool.Length.load() * Units <= HeldBack)
      return 0;
    if (Pool.Length.fetchAdd<__ATOMIC_ACQUIRE>(-1) * Units > HeldBack) {
      // The list is busy or its chunk is late, at times. Then the nearest ones
      // come first, in an order that keeps the lanes of a wave apart.
      uint32_t Ticket = Pool.Pops.fetchAdd(1);
      for (uint32_t Probe = 0; Probe < FreePool::NumLists; ++Probe)
        if (uint32_t At = pop(Pool.listFor(Ticket ^ Probe)))
          return At;
    }
    Pool.Length.fetchAdd(1);
    return 0;
  }

  // Release and acquire carry a chunk's last use over to its next owner.
  void push(FreeList &List, uint32_t At) {
    chunkAt(At).Next.store(0);
    uint32_t Before = List.Tail.exchange<__ATOMIC_ACQ_REL>(At);
    (Before ? chunkAt(Before).Next : List.Head).store<__ATOMIC_RELEASE>(At);
  }

  uint32_t pop(FreeList &List) {
    uint32_t At = List.Head.exchange<__ATOMIC_ACQUIRE>(0);
    if (!At)
      return 0;
    uint32_t Next = chunkAt(At).Next.load<__ATOMIC_ACQUIRE>();
    if (uint32_t Last = At;
        !Next && List.Tail.replace<__ATOMIC_ACQ_REL>(Last, 0))
      return At;
    // If it is not the last and has no successor yet, a push is about to write
    // to it, so it must stay.
    List.Head.store<__ATOMIC_RELEASE>(Next ? Next : At);
    return Next ? At : 0;
  }
};
static_assert(sizeof(Heap) == 2072, "linked programs find the pages after it");

} // namespace omptarget_asan::abi

#endif // OMPTARGET_ASAN_ABI_HEAP_H
