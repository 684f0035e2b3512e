//===- CopiedPointers.cpp - Pointers that the host has sent ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CopiedPointers.h"
#include "unified/HostBounds.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace omptarget_asan;

/// A longer copy is taken for an array, and not read.
static constexpr size_t MaxStructSize = 16 << 10;

void CopiedPointers::noteCopy(uint64_t From, Range To,
                              function_ref<bool(uint64_t)> IsUsable) {
  forget(To);
  // The host may not be able to read what devices can.
  if (To.size() > MaxStructSize || Map.find(From))
    return;
  constexpr uint64_t Size = sizeof(uint64_t);
  for (uint64_t At = -To.Begin % Size; At + Size <= To.size(); At += Size) {
    uint64_t Word = support::endian::read64le(abi::objectAt<char>(From + At));
    // Most numbers are told from a pointer by their top bits.
    if (Word >> abi::shadow::AddressBits || Word <= UINT32_MAX)
      continue;
    if (Map.reachedBy(Word) || (IsUsable && IsUsable(Word)))
      Pointers[To.Begin + At] = Word;
  }
}

void CopiedPointers::forget(Range Place) {
  Pointers.erase(Pointers.lower_bound(Place.Begin),
                 Pointers.lower_bound(std::max(Place.Begin, Place.End)));
}

SmallVector<BoundedPointer, 0>
CopiedPointers::guessBounds(ArrayRef<KernelField> Fields,
                            ArrayRef<KernelArgument> Arguments,
                            unified::HostBounds *Host) {
  SmallVector<uint64_t> Values;
  for (const KernelArgument &Argument : Arguments)
    Values.push_back(Argument.Value);
  SmallVector<BoundedPointer, 0> Guesses;
  for (const auto &[F, Variable] : Fields) {
    uint64_t Struct = F.Source < Values.size() ? Values[F.Source] : Variable;
    uint64_t Pointer = 0;
    if (auto It = Pointers.find(Struct + F.Offset); It != Pointers.end()) {
      Pointer = It->second;
      if (F.IsWritten)
        Pointers.erase(It);
    } else if (Host && Struct) {
      Pointer = Host->pointerAt(Struct + F.Offset);
    }
    Values.push_back(Pointer);

    std::optional<Range> Safe;
    if (const Allocation *A = Pointer ? Map.reachedBy(Pointer) : nullptr)
      Safe = A->safeBounds();
    else if (Host)
      Safe = Host->safeAround(Pointer);
    Guesses.push_back({Pointer, Safe.value_or(abi::UnknownField)});
  }
  return Guesses;
}
