//===- ArgumentBounds.cpp - Bounds for a kernel's pointers ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ArgumentBounds.h"

using namespace omptarget_asan;

abi::ArgumentInfo omptarget_asan::boundsOf(const KernelArgument &Argument,
                                           const AllocationMap &Map,
                                           bool AllowUnknown) {
  abi::ArgumentInfo Info = {abi::NoMemory, abi::AllMemory};
  bool IsMapped = Argument.Kind == KernelArgument::Mapped;
  const Allocation *A = Map.find(IsMapped ? Argument.Anchor : Argument.Value);
  if (!A) {
    Range Gap = Map.gapAround(Argument.Value);
    Gap.Begin = std::max(Gap.Begin, abi::NullPageSize);
    if (AllowUnknown && Gap.contains(Argument.Value))
      Info.Safe = Gap;
    return Info;
  }
  Info.Safe = A->safeBounds();
  // A pointer of the user's may be biased to lie outside its object, and even
  // in another. So it is held only to an object that it is the very start of.
  bool IsOwnObject = IsMapped || (Argument.Value == A->Object.Begin &&
                                  !Map.isSectionBase(Argument.Value));
  if (IsOwnObject && A->isOneObject() && !A->IsFreed)
    Info.Allowed = A->Object;
  // With no redzone between them, that start is also its neighbour's end.
  if (const Allocation *Before =
          A->IsAdopted ? Map.find(A->Object.Begin - 1) : nullptr;
      Before && Before->Use == Allocation::Purpose::Foreign)
    Info.Allowed.Begin = std::min(Info.Allowed.Begin, Before->Object.Begin);
  return Info;
}
