//===- Poison.cpp - The poisoning interface, on the device ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "omptarget-asan/Poison.h"
#include "AMDGPU.h"
#include "omptarget-asan/Shadow.h"

using namespace omptarget_asan;

/// Does nothing to memory that the host did not allocate.
static void setPoison(const volatile void *Pointer, uint64_t Size,
                      bool Poison) {
  uint64_t Shadow = gpu::launch().Shadow;
  auto Address = reinterpret_cast<uint64_t>(Pointer);
  const abi::Region *R =
      Shadow ? abi::shadow::lookup(Shadow, Address) : nullptr;
  if (!R || !R->Poison || !Size || !R->Object.contains(Address))
    return;
  abi::Range Bytes = {Address, R->Object.contains(Address, Size)
                                   ? Address + Size
                                   : R->Object.End};
  abi::PoisonMap Map(R->Poison, R->Object);
  if (Poison)
    Map.poison(Bytes);
  else
    Map.unpoison(Bytes);
}

extern "C" {

void __asan_poison_memory_region(const volatile void *Pointer, uint64_t Size) {
  setPoison(Pointer, Size, true);
}

void __asan_unpoison_memory_region(const volatile void *Pointer,
                                   uint64_t Size) {
  setPoison(Pointer, Size, false);
}

} // extern "C"
