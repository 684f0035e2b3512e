//===- Data.h - Uninitialized and stale data --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Memory that nobody has written holds the fill byte. So a load needs only to
// compare its value, copies carry the state along wherever they go, and a write
// by unchecked code counts as a write.
//
// A match is a suspicion, since the program may use that value too. Every store
// compares its value as well, and leaves a mark if it writes the fill as data:
// one bit for each byte of a buffer, and one flag for all of the other memory.
//
// A store of four bytes or more is marked only where a whole word is the fill,
// or nearly every wave would have to mark something. So a single byte can be
// told to be uninitialized only in a buffer that has had no such store.
//
// Staleness is the host's finding. It sets a bit for each byte whose host copy
// is newer and differs, and a store on the device clears it.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_ABI_DATA_H
#define OMPTARGET_ASAN_ABI_DATA_H

#include "omptarget-asan/Memory.h"

namespace omptarget_asan::abi::data {

/// As a float it is -6.5e35, as a pointer not canonical, and UTF-8 never has
/// it.
constexpr uint8_t FillByte = 0xfa;
constexpr uint32_t FillWord = 0x01010101U * FillByte;
constexpr uint32_t WordSize = sizeof(FillWord);

/// One bit for each byte of a buffer. Its atomics are relaxed: whatever orders
/// two accesses to a byte also orders those to its bit.
class Bitmap {
public:
  explicit Bitmap(uint64_t Address) : Address(Address) {}

  static constexpr uint64_t sizeFor(uint64_t NumBits) {
    return (NumBits + 31) / 32 * sizeof(uint32_t);
  }

  bool any(Range Bits) const {
    uint32_t Found = 0;
    forEachWord(
        Bits, [&](auto &Word, uint32_t Mask) { Found |= Word.load() & Mask; });
    return Found;
  }
  void assign(Range Bits, bool Value) const {
    forEachWord(Bits, [&](auto &Word, uint32_t Mask) {
      uint32_t Wrong = (Value ? ~Word.load() : Word.load()) & Mask;
      if (Wrong)
        Value ? Word.fetchOr(Wrong) : Word.fetchAnd(~Wrong);
    });
  }

private:
  template <typename VisitFn>
  void forEachWord(Range Bits, VisitFn Visit) const {
    for (uint64_t At = Bits.Begin; At < Bits.End; At = (At | 31) + 1) {
      uint64_t Rest = Bits.End - At;
      uint32_t Mask = (Rest < 32 ? (1U << Rest) - 1 : ~0U) << At % 32;
      Visit(objectAt<Atomic<uint32_t>>(Address)[At / 32], Mask);
    }
  }

  uint64_t Address;
};

/// What a device keeps of a buffer. The marks follow: a Bitmap in which the
/// bit of a byte that holds the fill tells whether it was written.
///
///   | BufferState | marks ... |
struct BufferState {
  enum Tracking : uint32_t {
    /// It was initialized when it was loaded, and has no marks.
    None,
    ByWord,
    ByByte,
  };

  /// The address of the Bitmap of stale bytes, or 0.
  uint64_t Stale;
  Tracking Grain;
  uint32_t Reserved;
};
static_assert(sizeof(BufferState) == 16);

/// Whether the fill was ever stored as data in the memory that has no marks.
struct LocalMarks {
  static constexpr uint32_t NumLaunches = 1023;

  Atomic<uint32_t> Heap;
  /// For LDS and stacks, which last one launch: its Id, plus 1.
  Atomic<uint32_t> Launches[NumLaunches];
};

/// What a launch must check in buffers. A kernel has a version of its code for
/// each, so that a time step over valid data pays for none.
enum class Doubt : uint32_t {
  /// All that it reaches is valid, and all that it writes is marked already.
  None,
  /// It writes a buffer that has uninitialized bytes.
  Stores,
  /// It reads one, or reaches stale bytes.
  All,
};
/// Where the launch's Doubt is among the implicit arguments. Every wave reads
/// it, and so it is not behind the offset of the block.
constexpr uint32_t DoubtOffset = 252;

/// The launch's block of Family::Data.
struct Launch {
  enum Flag : uint32_t {
    ReportsUninitialized = 1,
    ReportsStale = 2,
  };

  /// The bit of StaleArguments for \p Argument, which counts from 1. Other
  /// pointers, for which it is 0, may lead to any buffer.
  static constexpr uint64_t bitOf(uint32_t Argument) {
    return uint64_t(1) << (Argument < 64 ? Argument : 0);
  }

  /// A shadow (see Shadow.h) in which Region::Poison is a BufferState.
  uint64_t Buffers;
  uint64_t Marks;
  /// A word of host memory, set when uninitialized data is copied to a buffer.
  uint64_t Spread;
  /// Where there is no block this is read from the implicit arguments
  /// themselves, whose bytes 24 to 31 are zero.
  uint64_t StaleArguments;
  uint32_t Flags;
  uint32_t Reserved;
};
static_assert(sizeof(Launch) == 40);

/// What a kernel may do to the memory behind a pointer.
enum Effect : uint8_t {
  Reads = 1,
  /// With stores of fewer than four bytes, or such as never write the fill.
  WritesBytes = 2,
  WritesWords = 4,
  /// With atomics, which leave marks only under Doubt::All.
  Updates = 8,
  Writes = WritesBytes | WritesWords | Updates,
};

/// Each kernel of an image with data checks has one, named as the kernel with
/// this suffix. A set of Effects follows for each argument.
struct KernelEffects {
  static constexpr char Suffix[] = ".asan.data";

  uint16_t NumArguments;
  /// On `declare target` variables, by their names.
  uint8_t OnGlobals;
  /// Through pointers of unknown origin.
  uint8_t OnAnything;
};
static_assert(sizeof(KernelEffects) == 4);

/// The most bytes that one call of the Read or Write hook can stand for.
constexpr uint32_t MaxAccessSize = 64;

/// What the compiler tells a hook about one side of an access.
enum AccessFlag : uint32_t {
  /// It is to LDS or a stack, and its address may be nominal.
  IsLocal = 1,
  /// No neighbouring bytes need be looked at.
  IsExact = 2,
  /// The value is sure to be used, so that a load reports at once.
  IsUsed = 4,
  /// The code that makes it is unchecked, and reports nothing.
  IsSilent = 8,
  /// For Copy: the bytes are all initialized, or none is.
  IsInitialized = 16,
  IsUninitialized = 32,
  /// For Write: it is of whole words, though its mask may tell of single bytes.
  IsWide = 64,
};

/// In a mask, bit N stands for byte N of the access. Hooks.h tells of the last
/// two parameters, which these hooks have too.
namespace hook {
/// u64 (u64 Address, u32 Size, u32 Flags, u64 FillMask, u64 Variable): returns
/// the mask of uninitialized bytes.
constexpr char Read[] = "__omptarget_asan_data_read";
/// void (u64 Address, u32 Size, u32 Flags, u64 FillMask, u64 Uninitialized)
constexpr char Write[] = "__omptarget_asan_data_write";
/// void (u64 To, u32 ToFlags, u64 From, u32 FromFlags, u64 Size): comes before
/// the copy. A To of 0 needs no marks, and a From of 0 is the fill.
constexpr char Copy[] = "__omptarget_asan_data_copy";
/// void (u64 Address, u32 Size, u32 Flags, u64 Variable): reports that what was
/// read there is used, unless Size is 0.
constexpr char Use[] = "__omptarget_asan_data_use";
} // namespace hook

} // namespace omptarget_asan::abi::data

#endif // OMPTARGET_ASAN_ABI_DATA_H
