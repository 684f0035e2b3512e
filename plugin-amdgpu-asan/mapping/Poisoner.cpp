//===- Poisoner.cpp - Poison, from the host's side ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Poisoner.h"
#include "omptarget-asan/Poison.h"

using namespace llvm;
using namespace omptarget_asan;

static bool lacksPoisonBytes(const Allocation &A) {
  return !A.Poison && !A.IsFreed && A.hasExactBounds() &&
         A.Use != Allocation::Purpose::Runtime;
}

/// A copy, which may be used without the lock.
static std::optional<Allocation> lookUp(MappingModel &Model, uint64_t Address) {
  MappingModel::Access Known = Model.lock();
  const Allocation *A = Known->Map.find(Address);
  return A ? std::optional(*A) : std::nullopt;
}

Error Poisoner::addPoisonBytes(uint64_t Address) {
  std::optional<Allocation> Before = lookUp(Model, Address);
  if (!Before || !lacksPoisonBytes(*Before))
    return Error::success();
  uint64_t Size = abi::PoisonMap::sizeFor(Before->Object.size());
  Expected<uint64_t> Bytes = Before->Owner->allocateInitialized(Size, Size);
  if (!Bytes)
    return Bytes.takeError();

  // Another thread may have freed it meanwhile.
  MappingModel::Access Known = Model.lock();
  Allocation *A = Known->Map.find(Address);
  if (!A || !lacksPoisonBytes(*A) || A->Owner != Before->Owner ||
      A->Object.size() != Before->Object.size())
    return Before->Owner->release(*Bytes, MemoryKind::Device);
  Known->Map.edit(*A, [&](Allocation &Edited) { Edited.Poison = *Bytes; });
  return Error::success();
}

Error Poisoner::letKernelsPoison() {
  Lock Guard(M);
  KernelsPoison = true;
  SmallVector<uint64_t> Addresses;
  {
    MappingModel::Access Known = Model.lock();
    for (const Allocation &A : Known->Map.all())
      if (lacksPoisonBytes(A))
        Addresses.push_back(A.Block.Begin);
  }
  for (uint64_t Address : Addresses)
    if (Error E = addPoisonBytes(Address))
      return E;
  return Error::success();
}

Error Poisoner::prepare(uint64_t Address) {
  if (!KernelsPoison)
    return Error::success();
  Lock Guard(M);
  return addPoisonBytes(Address);
}

Expected<bool> Poisoner::set(Range Bytes, bool Poison) {
  // Most calls are for the host's memory, and must not wait for our copies.
  std::optional<Allocation> A = lookUp(Model, Bytes.Begin);
  if (!A || !A->hasExactBounds())
    return false;

  Lock Guard(M);
  if (Poison)
    if (Error E = addPoisonBytes(Bytes.Begin))
      return E;
  A = lookUp(Model, Bytes.Begin);
  if (!A || !A->Poison)
    return true;
  Bytes = {std::max(Bytes.Begin, A->Object.Begin),
           std::min(Bytes.End, A->Object.End)};
  if (Bytes.Begin >= Bytes.End)
    return true;

  // Kernels change these bytes too, so the device's are the only copy.
  abi::PoisonMap OnDevice(A->Poison, A->Object);
  uint64_t First = OnDevice.offsetOf(Bytes.Begin);
  std::vector<char> Window(OnDevice.offsetOf(Bytes.End - 1) + 1 - First);
  if (Error E = A->Owner->read(A->Poison + First, Window))
    return E;
  abi::PoisonMap Local(reinterpret_cast<uint64_t>(Window.data()) - First,
                       A->Object);
  if (Poison)
    Local.poison(Bytes);
  else
    Local.unpoison(Bytes);
  if (Error E = A->Owner->write(Device::Patch{A->Poison + First, Window}))
    return E;
  return true;
}
