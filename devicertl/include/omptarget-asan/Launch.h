//===- Launch.h - What a kernel is told at launch ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A kernel's argument segment, as our plugin fills it:
//
// | explicit | implicit | ArgumentInfos | Windows | Fields | guesses | blocks |
//            0          256
//
//   implicit:  | ...  | Launch | ... | Print.h's | Extensions | Data.h's |
//              0      128      192   208         216          252        256
//
// Ours are bytes that the code object ABI reserves and libomptarget zeroes, and
// a zeroed Launch turns the checks off.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_ABI_LAUNCH_H
#define OMPTARGET_ASAN_ABI_LAUNCH_H

#include "omptarget-asan/Memory.h"

namespace omptarget_asan::abi {

struct Launch {
  static constexpr uint32_t Offset = 128;

  /// Addresses of the shadow, the Queue and the Heap.
  uint64_t Shadow;
  uint64_t Queue;
  uint64_t Heap;
  /// The address of the Layout of this kernel's LDS.
  uint64_t LDSLayout;
  /// Where LDS is lowered to global memory: team 0's block, and a block's size.
  uint64_t TeamMemory;
  uint32_t TeamMemorySize;
  uint32_t DynamicLDSSize;
  /// The bytes of private memory that each thread has.
  uint32_t StackSize;
  /// A function whose frame ends above this has overflowed the stack.
  uint32_t StackLimit;
  uint32_t Id;
  /// Whether addresses that the shadow does not know may be used.
  uint32_t AllowUnknown;
};
static_assert(sizeof(Launch) == 64);

/// A family of checks beyond bounds. A new one takes the next number.
enum class Family : uint32_t {
  Data,
  Races,
  /// Its block holds nothing. With one, a kernel runs the version of its code
  /// that leaves out no race check.
  AllRaces,
};

/// Since version 4, each family may have a block in the argument segment, which
/// it lays out as it likes. Scalar loads read it, and kernels that do not use
/// it pay nothing.
struct Extensions {
  static constexpr uint32_t Version = 4;
  static constexpr uint32_t Offset = 216;
  static constexpr uint32_t MaxFamilies = 7;
  static constexpr uint32_t Alignment = 16;

  /// The room that all blocks share. Only the host depends on it.
  static constexpr uint64_t maxSize(uint64_t NumArguments) {
    return 256 + 128 * NumArguments;
  }

  /// Where a family's entry of Blocks lies among the implicit arguments.
  static constexpr uint32_t offsetOfEntry(Family F) {
    return Offset + uint32_t(F) * sizeof(uint32_t);
  }

  /// Each block's offset from the implicit arguments, or 0 if there is none.
  uint32_t Blocks[MaxFamilies];
  /// The offset of the HostShadow that unknown addresses are checked against,
  /// or 0.
  uint32_t HostShadow;
  /// For siteKey() in Queue.h.
  uint32_t SiteSalt;
};
static_assert(Extensions::Offset + sizeof(Extensions) <= 252);

/// Addresses below this are bad even where unknown ones are allowed.
constexpr uint64_t NullPageSize = 4096;

/// There is one for each explicit argument.
struct ArgumentInfo {
  static constexpr uint32_t Offset = 256;

  static constexpr uint64_t endOffset(uint64_t NumArguments) {
    return Offset + NumArguments * sizeof(ArgumentInfo);
  }

  /// Accesses inside it need no further check.
  Range Safe;
  /// Accesses through this argument must stay inside it.
  Range Allowed;
};
static_assert(sizeof(ArgumentInfo) == 32);

/// What version 2 has in place of the windows, for each argument: how many
/// bytes are Safe from where it points.
struct Extent {
  static constexpr uint32_t Version = 2;
  /// It leaves room to add an offset or a stride.
  static constexpr uint32_t Max = UINT32_MAX - (1 << 26);

  static Extent of(uint64_t Pointer, Range Safe) {
    uint64_t Rest = Safe.contains(Pointer) ? Safe.End - Pointer : 0;
    return {Rest < Max ? uint32_t(Rest) : Max};
  }

  uint32_t Bytes;
};
static_assert(sizeof(Extent) == 4);

} // namespace omptarget_asan::abi

#endif // OMPTARGET_ASAN_ABI_LAUNCH_H
