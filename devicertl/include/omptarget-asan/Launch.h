//===- Launch.h - What a kernel is told at launch ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A kernel's argument segment, as our plugin fills it:
//
//   | explicit | implicit (256 bytes) | ArgumentInfos | Windows | Fields |
//              0    128      192     256
//                    | Launch |
//
// Launch lies in bytes that the code object ABI reserves and other launchers
// zero, and a zeroed Launch turns the checks off. Print.h uses 208 to 215.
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
