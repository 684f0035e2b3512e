//===- HostBounds.cpp - Bounds for pointers to host memory ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HostBounds.h"
#include "report/HostMemory.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::unified;

/// How far before its array a pointer may lie, as one that counts from 1 does.
static constexpr uint64_t MaxBias = 256;

HostBounds::HostBounds(AllocationMap &Map)
    : Map(Map), Shadow(findHostShadow()), Hints(Map.shadow()) {
  if (Shadow)
    Clean.emplace(*Shadow);
}

std::optional<Range> HostBounds::findClean(uint64_t Pointer) {
  if (Pointer < abi::NullPageSize)
    return std::nullopt;
  for (uint64_t Limit = Pointer + MaxBias;
       Shadow && Pointer < Limit && isRedzone(poisonAt(*Shadow, Pointer));)
    Pointer = alignTo(Pointer + 1, abi::HostShadow::Granule);
  if (Map.find(Pointer))
    return std::nullopt;
  // Our own allocations have redzones that host ASan does not know.
  Range Unknown = intersect(Map.gapAround(Pointer),
                            {abi::NullPageSize, abi::AllMemory.End});
  if (!Clean)
    return Unknown;
  std::optional<Range> Found = Clean->around(Pointer);
  return Found ? std::optional(intersect(*Found, Unknown)) : std::nullopt;
}

std::optional<Range> HostBounds::safeAround(uint64_t Pointer) {
  std::optional<Range> Safe = findClean(Pointer);
  // Code without our checks poisons unseen, so other bounds may still hold
  // this.
  for (uint64_t Edge :
       {Safe ? Safe->Begin - 1 : Pointer, Safe ? Safe->End : Pointer})
    if (Shadow && poisonAt(*Shadow, Edge) == Poison::User)
      forget({Edge, Edge + 1});
  return Safe;
}

std::optional<abi::ArgumentInfo>
HostBounds::boundsOf(const KernelArgument &Argument) {
  if (!Shadow || Argument.Kind == KernelArgument::Mapped ||
      (Argument.Kind == KernelArgument::Literal &&
       !mayBePointer(Argument.Value)))
    return std::nullopt;
  // A large index would lead past what the hook takes for null.
  if (!Argument.Value)
    return abi::ArgumentInfo{abi::NoMemory, {0, 0}};
  uint64_t First = Argument.Anchor ? Argument.Anchor : Argument.Value;
  std::optional<Range> Safe = safeAround(First);
  if (!Safe)
    return std::nullopt;
  // A pointer may be biased to lie in another object. So it is held only to one
  // that it is the very start of, or that a clause names a section of.
  bool IsOwnObject =
      First == Argument.Value ? First == Safe->Begin : Safe->contains(First);
  bool IsWholeObject = isRedzone(poisonAt(*Shadow, Safe->Begin - 1)) &&
                       isRedzone(poisonAt(*Shadow, Safe->End));
  return abi::ArgumentInfo{
      *Safe, IsOwnObject && IsWholeObject ? *Safe : abi::AllMemory};
}

uint64_t HostBounds::pointerAt(uint64_t Place) const {
  uint64_t Pointer = 0;
  const Allocation *A = Map.find(Place);
  if ((A && A->Kind == MemoryKind::Device) ||
      !readHostMemory(Place,
                      {reinterpret_cast<char *>(&Pointer), sizeof(Pointer)}))
    return 0;
  return Pointer;
}

void HostBounds::publishHints() {
  if (Shadow)
    Hints.publish(*Shadow,
                  [&](uint64_t Pointer) { return findClean(Pointer); });
}

void HostBounds::forget(Range Bytes) {
  if (Clean)
    Clean->forget(Bytes);
  Hints.forget(Bytes);
}
