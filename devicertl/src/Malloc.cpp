//===- Malloc.cpp - Device malloc and free, with checks -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "AccessCheck.h"
#include "Report.h"

using namespace omptarget_asan;

static abi::Heap &heap() {
  return *abi::objectAt<abi::Heap>(gpu::launch().Heap);
}

extern "C" {

[[gnu::noinline, gnu::flatten]] void *
__omptarget_asan_allocate(uint64_t Size, uint64_t Variable, uint32_t Frame,
                          uint64_t Caller) {
  uint64_t PC = hookReturnAddress();
  if (abi::Chunk *C = heap().allocate(
          Size, Variable ? abi::Chunk::HoldsVariable : abi::Chunk::Allocated,
          Variable ? Variable : PC))
    return C + 1;
  report({abi::Fault::OutOfMemory, {}, 0, Size, {0, 0}, Variable, 0, 0},
         {PC, Frame, Caller});
  return nullptr;
}

[[gnu::noinline, gnu::flatten]] void
__omptarget_asan_free(uint64_t Address, uint32_t Frame, uint64_t Caller) {
  if (!Address)
    return;
  uint64_t PC = hookReturnAddress();
  abi::Finding F = {abi::Fault::BadFree, {}, Address, 0, {0, 0}, 0, 0, 0};
  if (abi::Chunk *C = heap().find(Address)) {
    if (C->object().Begin == Address) {
      if (heap().free(*C, PC))
        return;
      F.Kind = abi::Fault::DoubleFree;
    }
    F.Object = C->object();
  }
  report(F, {PC, Frame, Caller});
}

} // extern "C"
