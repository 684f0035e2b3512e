//===- Checks.cpp - What Flang's runtime is given -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The runtime's own accesses have no checks, which would take minutes to link.
// Checked code has its arrays checked here instead, ahead of each call.
//
//===----------------------------------------------------------------------===//

#include "omptarget-asan/Descriptor.h"

using namespace omptarget_asan;

extern "C" {

void __asan_loadN(uint64_t Address, uint64_t Size);
void __asan_storeN(uint64_t Address, uint64_t Size);

/// Inlined, since those hooks report the line of their call.
[[gnu::always_inline]] void _FortranACheckArray(const abi::Descriptor &Array,
                                                abi::ArrayUse Use) {
  // The elements of a valid array lie in one object, with all between them.
  uint64_t Begin = Array.Data, Size = Array.ElementSize;
  for (const abi::Descriptor::Dimension &Each : Array) {
    if (Each.Extent <= 0)
      return;
    int64_t Span = (Each.Extent - 1) * Each.Stride;
    Begin += Span < 0 ? Span : 0;
    Size += Span < 0 ? -Span : Span;
  }
  if (!Array.Data || !Size)
    return;
  if (Use == abi::ArrayUse::Write)
    __asan_storeN(Begin, Size);
  else
    __asan_loadN(Begin, Size);
}

} // extern "C"
