//===- Hooks.cpp - The slow path of the data checks -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every lane of a wave comes here if one has seen the fill, or if a buffer may
// hold stale bytes. No hook changes what the program reads or writes.
//
//===----------------------------------------------------------------------===//

#include "../AccessCheck.h"
#include "../Report.h"
#include "Place.h"

using namespace omptarget_asan;
using namespace omptarget_asan::data;

static void reportRead(abi::Fault Kind, uint64_t Address, uint64_t Size,
                       uint32_t Flags, uint64_t Variable,
                       const CallStack &Stack) {
  uint32_t Wanted = Kind == abi::Fault::StaleRead
                        ? Launch::ReportsStale
                        : Launch::ReportsUninitialized;
  if ((Flags & IsSilent) || !(findLaunch()->Flags & Wanted))
    return;
  abi::AccessInfo Access = abi::AccessInfo::get(abi::AccessInfo::Read);
  abi::Finding F = {Kind, Access, 0, Size, {0, 0}, 0, 0, 0};
  if (Address >= abi::NullPageSize)
    F = AccessCheck(Address, Size, Access, Stack).finding();
  addHistory(F, F);
  F.Kind = Kind;
  F.Variable = Variable ? Variable : F.Variable;
  report(F, Stack);
}

/// Calls \p Visit with the number of each byte in \p Mask.
template <typename VisitFn>
static void forEachByte(uint64_t Mask, VisitFn Visit) {
  for (; Mask; Mask &= Mask - 1)
    Visit(__builtin_ctzll(Mask));
}

extern "C" {

[[gnu::noinline, gnu::flatten]] uint64_t
__omptarget_asan_data_read(uint64_t Address, uint32_t Size, uint32_t Flags,
                           uint64_t FillMask, uint64_t Variable, uint32_t Frame,
                           uint64_t Caller) {
  const Launch *L = findLaunch();
  if (!L || !(FillMask | L->StaleArguments))
    return 0;
  Place From(*L, Address, Flags);
  uint64_t Uninitialized = 0;
  forEachByte(FillMask, [&](uint32_t Byte) {
    Uninitialized |= uint64_t(From.isUninitialized(Address + Byte)) << Byte;
  });
  bool IsStale = From.isStale({Address, Address + Size});
  bool IsBad = (Flags & IsUsed) && Uninitialized == ~0ULL >> (64 - Size);
  if (IsStale | IsBad)
    reportRead(IsStale ? abi::Fault::StaleRead : abi::Fault::UninitializedRead,
               Address, Size, Flags, Variable,
               {hookReturnAddress(), Frame, Caller});
  return Uninitialized;
}

[[gnu::noinline, gnu::flatten]] void
__omptarget_asan_data_write(uint64_t Address, uint32_t Size, uint32_t Flags,
                            uint64_t FillMask, uint64_t Uninitialized, uint32_t,
                            uint64_t) {
  const Launch *L = findLaunch();
  if (!L || !(FillMask | L->StaleArguments))
    return;
  Place To(*L, Address, Flags);
  To.refresh({Address, Address + Size});
  forEachByte(FillMask, [&](uint32_t Byte) {
    constexpr uint64_t Word = (1 << WordSize) - 1;
    if ((Flags & IsWide) && !To.isByByte() &&
        (FillMask >> (Byte & -WordSize) & Word) != Word)
      return;
    To.noteFill({Address + Byte, Address + Byte + 1},
                !(Uninitialized >> Byte & 1));
  });
}

[[gnu::noinline, gnu::flatten]] void
__omptarget_asan_data_copy(uint64_t Destination, uint32_t ToFlags,
                           uint64_t Source, uint32_t FromFlags, uint64_t Size,
                           uint32_t Frame, uint64_t Caller) {
  const Launch *L = findLaunch();
  if (!L || !Size)
    return;
  Place To(*L, Destination, ToFlags), From(*L, Source, FromFlags);
  if (From.isStale({Source, Source + Size}))
    reportRead(abi::Fault::StaleRead, Source, Size, FromFlags, 0,
               {hookReturnAddress(), Frame, Caller});
  if (!Destination)
    return;
  To.refresh({Destination, Destination + Size});
  if (!Source) {
    if (FromFlags & (IsInitialized | IsUninitialized))
      To.noteFill({Destination, Destination + Size}, FromFlags & IsInitialized);
    return;
  }

  // Mostly only whole words need marks, and the bytes at the ends.
  for (uint64_t At = 0, Step; At < Size; At += Step) {
    bool IsWord = (Destination + At) % WordSize == 0 && Size - At >= WordSize;
    Step = IsWord && !To.isByByte() ? WordSize : 1;
    uint64_t NumFill = 0;
    while (NumFill < Step && byteAt(Source + At + NumFill) == FillByte)
      ++NumFill;
    if (NumFill == Step)
      To.noteFill({Destination + At, Destination + At + Step},
                  (FromFlags & IsInitialized) ||
                      !From.isUninitialized(Source + At));
  }
}

[[gnu::noinline, gnu::flatten]] void
__omptarget_asan_data_use(uint64_t Address, uint32_t Size, uint32_t Flags,
                          uint64_t Variable, uint32_t Frame, uint64_t Caller) {
  if (Size && findLaunch())
    reportRead(abi::Fault::UninitializedRead, Address, Size, Flags, Variable,
               {hookReturnAddress(), Frame, Caller});
}

} // extern "C"
