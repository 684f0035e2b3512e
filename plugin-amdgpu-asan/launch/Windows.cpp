//===- Windows.cpp - The safe indices of a launch -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Windows.h"

using namespace llvm;
using namespace omptarget_asan;

/// Holds any sum of a few addresses.
using Wide = __int128_t;

static Wide divideDown(Wide Dividend, uint32_t Divisor) {
  return Dividend / Divisor - (Dividend % Divisor < 0);
}

abi::Window<uint64_t>
omptarget_asan::solveWindow(const Image::Window &W,
                            ArrayRef<BoundedPointer> Pointers) {
  Wide NumIndices = Wide(1) << (W.Type == abi::IndexType::Int64 ? 64 : 32);
  Wide First = W.Type == abi::IndexType::UInt32 ? 0 : -NumIndices / 2;
  // A count cannot say all of them.
  Wide Last = First + NumIndices - 2;
  for (const abi::WindowTerm &Term : W.Terms) {
    if (Term.Argument >= Pointers.size())
      return {0, 0};
    auto [Pointer, Safe] = Pointers[Term.Argument];
    // The pointer to a section may have wrapped around below zero.
    Wide Begin = int64_t(Safe.Begin - Pointer), End = Begin + Safe.size();
    if (W.IsNarrow && Term.Stride) {
      Begin = std::max<Wide>(Begin, 0);
      End = std::min<Wide>(End, abi::NarrowReach);
    }
    Wide Least = Begin - Term.Begin, Most = End - Term.End;
    if (Term.Stride) {
      First = std::max(First, -divideDown(-Least, Term.Stride));
      Last = std::min(Last, divideDown(Most, Term.Stride));
    } else if (Least > 0 || Most < 0) {
      return {0, 0};
    }
  }
  return {uint64_t(First), uint64_t(std::max<Wide>(Last + 1 - First, 0))};
}
