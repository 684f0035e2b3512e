//===- CopiedPointers.cpp - Pointers that the host has sent ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CopiedPointers.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace omptarget_asan;

/// A longer copy is taken for an array, and not read.
static constexpr size_t MaxStructSize = 1024;

void CopiedPointers::noteCopy(uint64_t From, Range To) {
  forget(To);
  // The host may not be able to read what devices can.
  if (To.size() > MaxStructSize || Map.find(From))
    return;
  constexpr uint64_t Size = sizeof(uint64_t);
  for (uint64_t At = -To.Begin % Size; At + Size <= To.size(); At += Size) {
    uint64_t Word = support::endian::read64le(abi::objectAt<char>(From + At));
    if (Map.reachedBy(Word))
      Pointers[To.Begin + At] = Word;
  }
}

void CopiedPointers::forget(Range Place) {
  Pointers.erase(Pointers.lower_bound(Place.Begin),
                 Pointers.lower_bound(std::max(Place.Begin, Place.End)));
}

SmallVector<Range, 0>
CopiedPointers::guessBounds(ArrayRef<abi::Field> Fields,
                            ArrayRef<KernelArgument> Arguments) {
  SmallVector<uint64_t> Values;
  for (const KernelArgument &Argument : Arguments)
    Values.push_back(Argument.Value);
  SmallVector<Range, 0> Guesses;
  for (const abi::Field &F : Fields) {
    auto It = F.Source < Values.size()
                  ? Pointers.find(Values[F.Source] + F.Offset)
                  : Pointers.end();
    bool IsKnown = It != Pointers.end();
    Values.push_back(IsKnown ? It->second : 0);
    const Allocation *A = IsKnown ? Map.reachedBy(It->second) : nullptr;
    Guesses.push_back(A ? A->safeBounds() : abi::UnknownField);
    if (IsKnown && F.IsWritten)
      Pointers.erase(It);
  }
  return Guesses;
}
