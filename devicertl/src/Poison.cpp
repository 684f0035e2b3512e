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
  uint64_t Shadow = __omptarget_asan_has_launch ? gpu::launch().Shadow : 0;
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

namespace {
/// LLVM's __asan_global.
struct PaddedGlobal {
  const char *Begin;
  uint64_t Size;
  uint64_t SizeWithRedzone;
  uint64_t Unused[5];
};
} // namespace

static void setRedzones(const PaddedGlobal *Globals, uint64_t Count,
                        bool Poison) {
  for (const PaddedGlobal *G = Globals; G != Globals + Count; ++G)
    setPoison(G->Begin + G->Size, G->SizeWithRedzone - G->Size, Poison);
}

extern "C" {

void __asan_poison_memory_region(const volatile void *Pointer, uint64_t Size) {
  setPoison(Pointer, Size, true);
}

void __asan_unpoison_memory_region(const volatile void *Pointer,
                                   uint64_t Size) {
  setPoison(Pointer, Size, false);
}

void __asan_register_globals(uint64_t Globals, uint64_t Count) {
  setRedzones(abi::objectAt<const PaddedGlobal>(Globals), Count, true);
}

void __asan_unregister_globals(uint64_t Globals, uint64_t Count) {
  setRedzones(abi::objectAt<const PaddedGlobal>(Globals), Count, false);
}

// Clang itself calls the rest, however the checks are placed.

void __asan_poison_intra_object_redzone(uint64_t Address, uint64_t Size) {
  setPoison(reinterpret_cast<void *>(Address), Size, true);
}

void __asan_unpoison_intra_object_redzone(uint64_t Address, uint64_t Size) {
  setPoison(reinterpret_cast<void *>(Address), Size, false);
}

void __asan_poison_cxx_array_cookie(uint64_t *Cookie) {
  setPoison(Cookie, sizeof(*Cookie), true);
}

/// Only delete[] asks, and the memory is then free for other uses.
uint64_t __asan_load_cxx_array_cookie(const uint64_t *Cookie) {
  setPoison(Cookie, sizeof(*Cookie), false);
  return *Cookie;
}

} // extern "C"
