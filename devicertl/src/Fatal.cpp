//===- Fatal.cpp - The hook that precedes a trap --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A trap kills every wave of its queue, also one that is still publishing a
// record. So only the wave that reports goes on to trap, and the others just
// end.
//
//===----------------------------------------------------------------------===//

#include "Report.h"

using namespace omptarget_asan;

/// Relaxed, as it orders nothing. A trap ends the process, so it is never
/// reset.
static abi::Atomic<uint32_t> NumFailedThreads;

extern "C" [[noreturn, gnu::noinline, gnu::flatten]] void
__omptarget_asan_fatal(abi::Fault Kind, uint64_t Address, uint32_t Frame,
                       uint64_t Caller) {
  bool IsFirst = !NumFailedThreads.fetchAdd(1);
  if (IsFirst)
    report({Kind, {}, Address, 0, {0, 0}, 0, 0, 0},
           {hookReturnAddress(), Frame, Caller});
  if (gpu::anyLane(IsFirst))
    __builtin_trap();
  gpu::endWave();
}
