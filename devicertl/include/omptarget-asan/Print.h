//===- Print.h - The buffer of device printf --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Any number of device threads produce messages, and one host thread at a time
// consumes them. The device waits neither for the host nor for another thread.
//
// PrintRing is pinned host memory, where the device only loads and stores.
// Printer is device memory, and holds all that device threads contend for.
//
//   ring:     | PrintRing | uint32_t Sizes[NumSlots] | slots |
//   message:  | format, 0 | uint32_t size | arguments | each %s, 0 |
//
// A message takes consecutive slots, and may wrap around. A producer
//   1. reserves room, or counts a drop if there is none;
//   2. claims that many tickets, each of which names a slot;
//   3. fills the slots, and publishes them by storing the message's size in the
//      first one's entry of Sizes.
//
// The consumer takes published messages and zeroes their Sizes, even past a
// gap, since a producer may stall or die before step 3. It then advances
// PrintRing::Consumed up to the first gap.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_ABI_PRINT_H
#define OMPTARGET_ASAN_ABI_PRINT_H

#include "omptarget-asan/Format.h"
#include "omptarget-asan/Memory.h"

namespace omptarget_asan::abi {

/// Only an image that can print exports this. It holds the ABI's Version.
constexpr char PrintMarkName[] = "__omptarget_asan_prints";

/// Set in the size of a call's arguments if it does not print to stdout.
constexpr uint32_t ToStandardError = 1U << 31;

/// The stack space in which a Fortran print statement gathers its items.
constexpr uint32_t FortranLineSize = 384;

namespace hook {
/// i32 (ptr Format, ptr Arguments, u32 Size), as Clang 19 calls it for printf.
constexpr char Print[] = "__llvm_omp_vprintf";
/// The same, but checks the strings; see Hooks.h for its last two parameters.
constexpr char CheckedPrint[] = "__omptarget_asan_print";
} // namespace hook

/// Yields the strings that a call reads: its format, then each %s.
class PrintedStrings {
public:
  PrintedStrings(const char *Format, const char *Arguments, uint32_t Size)
      : Parser(Format, Arguments, Size & ~ToStandardError), Text(Format) {}

  /// Only this reads the format, so it can be checked first.
  bool advance() {
    for (Conversion C; Parser.parse(C);) {
      if (C.Type == Conversion::String && C.value<const char *>()) {
        Text = C.value<const char *>();
        Limit = C.Precision;
        return true;
      }
    }
    return false;
  }

  const char *text() const { return Text; }
  /// The string ends here even without a terminator.
  uint32_t limit() const { return Limit; }

  uint32_t length() const {
    uint32_t Length = 0;
    while (Length < Limit && Text[Length])
      ++Length;
    return Length;
  }

private:
  FormatParser Parser;
  const char *Text;
  uint32_t Limit = UINT32_MAX;
};

/// Starts zeroed, as do the Sizes.
struct PrintRing {
  static constexpr uint32_t SlotSize = 64;
  using SizeEntry = Atomic<uint32_t, Scope::System>;

  static constexpr uint64_t slotsFor(uint64_t Size) {
    return (Size + SlotSize - 1) / SlotSize;
  }
  static constexpr uint64_t headerSize(uint64_t NumSlots) {
    return sizeof(PrintRing) + NumSlots * sizeof(SizeEntry);
  }

  SizeEntry *sizes() { return reinterpret_cast<SizeEntry *>(this + 1); }
  uint64_t *words(uint64_t NumSlots) {
    return reinterpret_cast<uint64_t *>(sizes() + NumSlots);
  }

  /// The slot of every ticket below this is free. Only the host writes it.
  Atomic<uint64_t, Scope::System> Consumed;
  /// Some recent value of Printer::Dropped, for when the device is dead.
  Atomic<uint64_t, Scope::System> Dropped;
  /// Set after each message, so that an idle ring is not searched.
  Atomic<uint64_t, Scope::System> HasNews;
};
static_assert(sizeof(PrintRing) == 24);

/// Stores whole words, as each store crosses the link, and never too many, as
/// another thread may change a string after it was measured.
class MessageWriter {
public:
  MessageWriter(uint64_t *Words, uint64_t NumSlots, uint64_t Ticket,
                uint32_t Size)
      : Words(Words), Mask(NumSlots * PrintRing::SlotSize - 1),
        At(Ticket * PrintRing::SlotSize), Left(Size) {}

  void append(const char *Bytes, uint32_t Count) {
    for (uint32_t I = 0; I < Count; ++I)
      append(Bytes[I]);
  }

  void append(uint8_t Byte) {
    if (!Left)
      return;
    Word |= uint64_t(Byte) << At % 8 * 8;
    if (--Left == 0 || At % 8 == 7) {
      Words[(At & Mask) / 8] = Word;
      Word = 0;
    }
    ++At;
  }

  void finish() {
    while (Left)
      append(0);
  }

private:
  uint64_t *Words;
  uint64_t Mask;
  uint64_t At;
  uint32_t Left;
  uint64_t Word = 0;
};

/// Starts zeroed, but for its first two fields.
struct Printer {
  /// Where the implicit arguments hold its address. Other launchers leave 0.
  static constexpr uint32_t Offset = 208;

  uint64_t RingAddress;
  /// A power of two.
  uint64_t NumSlots;
  /// The slots ever granted, and those that are being asked for.
  Atomic<uint64_t> Reserved;
  Atomic<uint64_t> Claimed;
  /// Messages that found no room.
  Atomic<uint64_t> Dropped;

  /// Returns false if the message was dropped.
  bool print(const char *Format, const char *Arguments,
             uint32_t SizeAndStream) {
    uint32_t ArgumentSize = SizeAndStream & ~ToStandardError;
    uint64_t Size = sizeof(ArgumentSize) + ArgumentSize;
    PrintedStrings Measured(Format, Arguments, ArgumentSize);
    do
      Size += Measured.length() + 1;
    while (Measured.advance());

    PrintRing &Ring = *objectAt<PrintRing>(RingAddress);
    uint64_t Ticket;
    if (!claim(Ring, PrintRing::slotsFor(Size), Ticket)) {
      Ring.Dropped.store(Dropped.fetchAdd(1) + 1);
      return false;
    }

    MessageWriter Writer(Ring.words(NumSlots), NumSlots, Ticket, Size);
    PrintedStrings Copied(Format, Arguments, ArgumentSize);
    bool IsFormat = true;
    do {
      Writer.append(Copied.text(), Copied.length());
      Writer.append(0);
      if (IsFormat) {
        for (uint32_t Shift = 0; Shift < 32; Shift += 8)
          Writer.append(SizeAndStream >> Shift);
        Writer.append(Arguments, ArgumentSize);
      }
      IsFormat = false;
    } while (Copied.advance());
    Writer.finish();

    // Release: the host sees the message whole, and finds it if told to look.
    Ring.sizes()[Ticket & (NumSlots - 1)].store<__ATOMIC_RELEASE>(Size);
    Ring.HasNews.store<__ATOMIC_RELEASE>(1);
    return true;
  }

private:
  /// Two additions, where a loop that compares and swaps would keep every
  /// thread of the GPU retrying.
  bool claim(const PrintRing &Ring, uint64_t Count, uint64_t &Ticket) {
    if (Count > NumSlots)
      return false;
    // Acquire: the host is done with a slot before we overwrite it.
    uint64_t Limit = Ring.Consumed.load<__ATOMIC_ACQUIRE>() + NumSlots;
    if (Reserved.fetchAdd(Count) + Count > Limit) {
      Reserved.fetchAdd(-Count);
      return false;
    }
    // A thread that reserved after us may claim before us. Our slots are then
    // free by the limit that it saw, so its acquire must reach us.
    Ticket = Claimed.fetchAdd<__ATOMIC_ACQ_REL>(Count);
    return true;
  }
};
static_assert(sizeof(Printer) == 40);

} // namespace omptarget_asan::abi

#endif // OMPTARGET_ASAN_ABI_PRINT_H
