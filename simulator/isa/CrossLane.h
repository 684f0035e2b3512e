//===- CrossLane.h - Operations that move data between lanes ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_ISA_CROSSLANE_H
#define SIMULATOR_ISA_CROSSLANE_H

#include "isa/MicroOp.h"

namespace amdgpusim {

/// Which lane a DPP instruction reads. A row is 16 lanes.
enum class DppPattern : uint8_t {
  QuadPermute,
  RowShiftLeft,
  RowShiftRight,
  RowRotateRight,
  WaveShiftLeft,
  WaveShiftRight,
  WaveRotateLeft,
  WaveRotateRight,
  RowMirror,
  RowHalfMirror,
  RowBroadcast,
  RowShare,
  RowXor,
  Permute8
};

struct DppControl {
  DppPattern Pattern;
  /// Four bits for the rows and four for the banks that are written.
  uint8_t RowAndBankMask;
  /// A lane that has no source reads zero instead of being disabled.
  bool ReadsZero;
  bool ReadsInactive;
  /// The distance, or the packed lane selectors.
  uint32_t Argument;
};

/// Permutes Src[0] into Dst as the DppControl in Src[1] says, and writes the
/// lanes that are to execute the instruction to FlagDst.
void gatherForDpp(Wave &W, const MicroOp &Op);

/// Dst = Src[1] of the lane whose byte address is Src[0] + Immediate. An
/// inactive lane gives zero, unless Src[2] is 1.
void permuteBackward(Wave &W, const MicroOp &Op);
/// Sends Src[1] to Dst of the lane whose byte address is Src[0] + Immediate.
void permuteForward(Wave &W, const MicroOp &Op);
/// Permutes Src[0] by the ds_swizzle pattern in Immediate.
void swizzle(Wave &W, const MicroOp &Op);

/// Src[0] permuted within rows, or between pairs of them, by the selectors in
/// Src[1] and Src[2], or by each lane's own if Src[1] is a vector. Immediate
/// holds PermuteRowsFlags.
void permuteRows(Wave &W, const MicroOp &Op);
enum PermuteRowsFlags { RowsReadInactive = 1, RowsReadZero = 2, RowsCross = 4 };

/// Swaps the odd runs of Immediate lanes in Dst with the even ones in Src[0].
void swapRows(Wave &W, const MicroOp &Op);

} // namespace amdgpusim

#endif // SIMULATOR_ISA_CROSSLANE_H
