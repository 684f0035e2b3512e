//===- Control.h - Branches, barriers and the wave's mode -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_ISA_CONTROL_H
#define SIMULATOR_ISA_CONTROL_H

#include "isa/MicroOp.h"

#include "llvm/ADT/StringRef.h"

namespace amdgpusim {

/// The handler of a branch to the address in Src[0], or null if \p Mnemonic is
/// not a relative branch.
Handler findBranch(llvm::StringRef Mnemonic);

/// Jumps to Src[0], and leaves the address of the next instruction in Dst.
void call(Wave &W, const MicroOp &Op);

/// Puts the wave in the WaveState that Immediate holds.
void enterState(Wave &W, const MicroOp &Op);

/// A barrier has two halves, which only RDNA4 can run apart. The first writes
/// to Dst whether this wave is the first to arrive.
void signalBarrier(Wave &W, const MicroOp &Op);
void waitAtBarrier(Wave &W, const MicroOp &Op);

void trap(Wave &W, const MicroOp &Op);
/// Stops at an instruction that cannot run. Src[0] points to the reason.
void refuse(Wave &W, const MicroOp &Op);

/// These move the bits of MODE that are set in Src[1], shifted by Immediate.
void readMode(Wave &W, const MicroOp &Op);
void writeMode(Wave &W, const MicroOp &Op);

/// Makes the host round as the two MODE bits in Immediate say.
void setHostRounding(Wave &W, const MicroOp &Op);

/// Writes the 64-bit timestamp to Dst.
void readClock(Wave &W, const MicroOp &Op);
/// Writes the bits of the timestamp that are set in Src[0], shifted by
/// Immediate, to Dst.
void readShortClock(Wave &W, const MicroOp &Op);

} // namespace amdgpusim

#endif // SIMULATOR_ISA_CONTROL_H
