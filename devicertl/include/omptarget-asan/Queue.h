//===- Queue.h - The report queue -------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Any number of device threads produce records, and one host thread at a time
// consumes them. The device never waits for the host.
//
// Ring is pinned host memory. The device only loads and stores there, because
// the link may lack atomics. Queue is device memory, and holds all that device
// threads contend for.
//
// A producer
//   1. counts its fault at its Site, and stops unless the fault is the site's
//      first or lies nearer to its object than any before;
//   2. claims a ticket from Queue::Claimed, or counts a drop if the ticket's
//      slot is not yet consumed;
//   3. fills the slot, and publishes it by storing ticket + 1 as its sequence.
//
// The consumer reads published slots in any order, since a producer may stall
// or die before step 3, and advances Ring::Consumed over those it has read.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_ABI_QUEUE_H
#define OMPTARGET_ASAN_ABI_QUEUE_H

#include "omptarget-asan/Memory.h"

namespace omptarget_asan::abi {

enum class Fault : uint32_t {
  /// No allocation holds the address.
  Unknown,
  // The object is an allocation of the host's.
  Overflow,
  UseAfterFree,
  Poisoned,
  /// The object is Record::Variable.
  VariableOverflow,
  /// An LDS address near no variable; the object is the dynamic LDS.
  DynamicLDSOverflow,
  // The object is on the device heap.
  HeapOverflow,
  /// The access may also lie beside the freed object.
  HeapUseAfterFree,
  DoubleFree,
  BadFree,
  OutOfMemory,
  StackOverflow,
  /// The kernel is about to trap. The address is a TrapCause.
  Trap,
  // The data checks'. The address is 0 for a variable that has none.
  UninitializedRead,
  StaleRead,
  /// Host ASan forbids it, or the host has no such address. There is no object.
  HostPoison,
  /// See OtherAccess in Races.h.
  DataRace,
  Last = DataRace,
};

enum class TrapCause : uint32_t {
  /// __builtin_trap, or a trap that Clang has put in.
  Builtin,
  Abort,
  /// __builtin_unreachable, or the end of a C++ function that owes a value.
  Unreachable,
  PureVirtualCall,
  /// The OpenMP runtime has given up, as it does on what it does not support.
  Runtime,
};

/// What the compiler knows of an access, in one constant.
class AccessInfo {
public:
  enum Type : uint32_t { Read, Write, Call };

  /// \p ElementSize is 0 if unknown. \p Argument counts from 1; 0 is none.
  static constexpr AccessInfo get(Type T, uint32_t ElementSize = 0,
                                  uint32_t Argument = 0) {
    return {T | (ElementSize & 0xff) << 8 | Argument << 16};
  }

  Type type() const { return Type(Bits & 3); }
  uint32_t elementSize() const { return Bits >> 8 & 0xff; }
  /// The kernel argument that the address was derived from.
  uint32_t argument() const { return Bits >> 16; }

  uint32_t Bits;
};

/// What went wrong, without where.
struct Finding {
  Fault Kind;
  AccessInfo Access;
  uint64_t Address;
  uint64_t Size;
  Range Object;
  /// The address of the object's Variable (see Image.h), or the NameId of its
  /// Region (see Shadow.h), or 0.
  uint64_t Variable;
  /// For the device heap: those of the Chunk (see Heap.h), or 0.
  uint64_t Origin;
  uint64_t FreedAt;
};

struct Record {
  static constexpr uint32_t MaxFrames = 14;
  static constexpr uint32_t NoSite = UINT32_MAX;

  Finding What;
  uint32_t Launch;
  uint32_t Team;
  uint32_t Thread;
  /// An index into Queue::Sites, or NoSite if that table is full.
  uint32_t Site;
  /// Return addresses, innermost first, up to the first 0.
  uint64_t Frames[MaxFrames];
};
static_assert(sizeof(Record) == 192);

struct Ring {
  static constexpr uint32_t Capacity = 4096;

  Record Slots[Capacity];
  /// Apart from the slots, so that the host scans them quickly.
  Atomic<uint32_t, Scope::System> Sequences[Capacity];
  /// Every ticket below this has been read. Only the host writes it.
  Atomic<uint32_t, Scope::System> Consumed;

  /// Whether the oldest slot that is not consumed has been published.
  bool hasUnread() const {
    uint32_t Ticket = Consumed.load<__ATOMIC_ACQUIRE>();
    return Sequences[Ticket % Capacity].load() == Ticket + 1;
  }
};
static_assert((Ring::Capacity & (Ring::Capacity - 1)) == 0,
              "a ticket must keep its slot when it wraps around");

/// How near \p F lies to its object, from 1 to 65. The access next to an object
/// explains an overflow better than one far beyond it, which may even lie just
/// before the next object.
inline uint32_t proximityOf(const Finding &F) {
  uint64_t Distance = F.Address < F.Object.End ? 0 : F.Address - F.Object.End;
  if (F.Address < F.Object.Begin)
    Distance = F.Object.Begin - F.Address;
  return (Distance ? __builtin_clzll(Distance) : 64) + 1;
}

/// What tells one site from another, and is never 0. With a \p Salt of 0 a site
/// is the instruction at \p PC. A suppression may cover only some of its
/// faults, so any other salt gives it a site for each kind, object and set of
/// callers.
/// \p Callers is the sum of hashCaller() over those.
inline uint32_t siteKey(uint64_t PC, const Finding &F, uint32_t Callers,
                        uint32_t Salt) {
  uint32_t Hash = uint32_t(F.Kind) + F.Variable + F.Origin + Callers + 1;
  return (PC + Hash * Salt) | 1;
}
/// A sum of these ignores the order, of which recursion has too many.
inline uint32_t hashCaller(uint32_t ReturnAddress) {
  return ReturnAddress * ReturnAddress;
}

/// Its atomics are relaxed, because each field stands alone.
struct Site {
  Atomic<uint32_t> Key;
  /// Until version 4, a key had these bits too.
  uint32_t OldKey;
  Atomic<uint64_t> Count;
  /// The highest proximity so far.
  Atomic<uint32_t> Proximity;
  uint32_t Reserved;
};
static_assert(sizeof(Site) == 24);

/// Starts zeroed, but for RingAddress.
struct Queue {
  static constexpr uint32_t NumSites = 8192;
  static constexpr uint32_t MaxProbes = 32;

  uint64_t RingAddress;
  Atomic<uint32_t> Claimed;
  /// Records that were a site's first, and found the ring full.
  Atomic<uint32_t> Dropped;
  /// The last takes what has found no site, which spares a branch.
  Site Sites[NumSites + 1];

  /// The index of the site that has \p Key, or Record::NoSite.
  uint32_t findSite(uint32_t Key) {
    uint32_t Probe = 0, Found;
    do {
      uint32_t Index = ((Key * 0x9e3779b1U >> 16) + Probe) % NumSites;
      uint32_t Owner = siteAt(Index).Key.replaceIf(0, Key);
      Found = afresh(!Owner || Owner == Key ? Index : Record::NoSite);
    } while (++Probe < MaxProbes && Found == Record::NoSite);
    return afresh(Found);
  }

  /// Counts a fault at the site \p Index. If it needs a record, \p Fill
  /// receives one to write whole.
  template <typename FillFn>
  void push(uint32_t Index, uint32_t Proximity, FillFn Fill) {
    Site &Own = siteAt(Index < NumSites ? Index : NumSites);
    Own.Count.fetchAdd(1);
    uint32_t Before = Own.Proximity.fetchMax(Proximity);
    Before = afresh(Index < NumSites ? Before : 0);
    if (Before >= Proximity)
      return;

    Ring &R = *objectAt<Ring>(loadInvariant(RingAddress));
    uint32_t Ticket;
    bool HasSlot = claim(R, /*IsFirst=*/!Before, Ticket);
    Dropped.fetchAdd(!Before & !HasSlot);
    if (!HasSlot)
      return;
    Fill(partOf(R, R.Slots[Ticket % Ring::Capacity]));
    // Release: the host sees the slot whole.
    partOf(R, R.Sequences[anew(Ticket) % Ring::Capacity])
        .store<__ATOMIC_RELEASE>(Ticket + 1);
  }

private:
  Site &siteAt(uint32_t Index) { return partOf(Sites, Sites[Index]); }

  /// Half of the ring is kept for a record that \p IsFirst at its site.
  bool claim(Ring &R, bool IsFirst, uint32_t &Ticket) {
    // The exchange renews a stale ticket, such as this first guess. If there is
    // no room, it changes nothing but proves that the ticket is current.
    uint32_t Current = 0, Next;
    do {
      Ticket = Current;
      // Acquire: the host is done with a slot before we overwrite it.
      uint32_t Unread = Ticket - partOf(R, R.Consumed).load<__ATOMIC_ACQUIRE>();
      // A limit that is chosen before the loop would take a register.
      uint32_t Halved = afresh(Unread / 2);
      Next = Ticket + ((IsFirst ? Halved : Unread) < Ring::Capacity / 2);
      Current = afresh(Claimed.replaceIf(Ticket, Next));
    } while (Current != Ticket);
    return afresh(Next) != Ticket;
  }
};

} // namespace omptarget_asan::abi

#endif // OMPTARGET_ASAN_ABI_QUEUE_H
