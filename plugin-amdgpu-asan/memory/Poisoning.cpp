//===- Poisoning.cpp - Poison, from the host's side -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Poisoning.h"
#include "omptarget-asan/Poison.h"

using namespace llvm;
using namespace omptarget_asan;

Error omptarget_asan::makePoisonable(AllocationMap &Map, Allocation &A) {
  if (A.Poison || A.IsFreed || !A.hasExactBounds() ||
      A.Use == Allocation::Purpose::Runtime)
    return Error::success();
  uint64_t Size = abi::PoisonMap::sizeFor(A.Object.size());
  Expected<uint64_t> Bytes = A.Owner->allocateInitialized(Size, Size);
  if (!Bytes)
    return Bytes.takeError();
  Map.edit(A, [&](Allocation &Edited) { Edited.Poison = *Bytes; });
  return Error::success();
}

Error omptarget_asan::setPoison(AllocationMap &Map, Allocation &A, Range Bytes,
                                bool Poison) {
  Bytes = {std::max(Bytes.Begin, A.Object.Begin),
           std::min(Bytes.End, A.Object.End)};
  if (Poison)
    if (Error E = makePoisonable(Map, A))
      return E;
  if (!A.Poison || Bytes.Begin >= Bytes.End)
    return Error::success();

  // Kernels change these bytes too, so the device's are the only copy.
  abi::PoisonMap OnDevice(A.Poison, A.Object);
  uint64_t First = OnDevice.offsetOf(Bytes.Begin);
  std::vector<char> Window(OnDevice.offsetOf(Bytes.End - 1) + 1 - First);
  if (Error E = A.Owner->read(A.Poison + First, Window))
    return E;
  abi::PoisonMap Local(reinterpret_cast<uint64_t>(Window.data()) - First,
                       A.Object);
  if (Poison)
    Local.poison(Bytes);
  else
    Local.unpoison(Bytes);
  return A.Owner->write(Device::Patch{A.Poison + First, Window});
}
