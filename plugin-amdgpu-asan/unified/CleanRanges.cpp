//===- CleanRanges.cpp - Host memory without poison -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CleanRanges.h"
#include "report/HostMemory.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::unified;
using abi::HostShadow;

static constexpr uint64_t Granule = HostShadow::Granule;
/// Bounds the scan of memory that is no heap block, such as a huge arena.
static constexpr uint64_t FarDistance = uint64_t(4) << 30;
static constexpr size_t MaxRemembered = 4096;

Poison unified::poisonAt(HostShadow Shadow, uint64_t Address) {
  if (!Shadow.covers(Address) || !Shadow.isPoisoned(Address))
    return Poison::None;
  for (uint64_t At : {Address, Address + Granule})
    if (int8_t Byte = Shadow.covers(At) ? Shadow.byteOf(At) : 0; Byte < 0)
      return Poison(Byte);
  return Poison::User;
}

bool unified::isRedzone(Poison P) {
  return is_contained({Poison::HeapRedzone, Poison::GlobalRedzone,
                       Poison::StackLeft, Poison::StackMiddle,
                       Poison::StackRight, Poison::AllocaLeft,
                       Poison::AllocaRight},
                      P);
}

Range unified::neighbourhoodOf(HostShadow Shadow, uint64_t Address,
                               uint64_t Distance) {
  Range Half = {Shadow.addressOfByte(HostShadow::Top), HostShadow::Top};
  if (Address < Shadow.offset())
    Half = {HostShadow::Bottom, Shadow.offset()};
  return {Address - std::min(Distance, Address - Half.Begin),
          Address + std::min(Distance, Half.End - Address)};
}

Range unified::scanForPoison(HostShadow Shadow, uint64_t Address,
                             Range Limits) {
  // A word of the shadow at a time, where that is possible.
  constexpr uint64_t Line = Granule * sizeof(uint64_t);
  auto IsCleanLine = [&](uint64_t At) {
    return At % Line == 0 && !support::endian::read64le(
                                 abi::objectAt<char>(Shadow.addressOfByte(At)));
  };
  uint64_t Begin = alignDown(Address, Granule), End = Begin;
  while (Begin > Limits.Begin && !Shadow.byteOf(Begin - Granule))
    Begin -= IsCleanLine(Begin - Line) ? Line : Granule;
  while (End < Limits.End && !Shadow.byteOf(End))
    End += IsCleanLine(End) ? Line : Granule;
  if (End < Limits.End)
    End += std::max<int8_t>(Shadow.byteOf(End), 0);
  return {std::max(Begin, Limits.Begin), std::min(End, Limits.End)};
}

CleanRanges::Signature
CleanRanges::signatureOf(Range Clean, std::optional<Range> Block) const {
  auto At = [&](uint64_t Address) {
    return uint64_t(poisonAt(Shadow, Address));
  };
  return {Block ? Block->Begin : 0, Block ? Block->End : 0, At(Clean.Begin - 1),
          At(Clean.Begin),          At(Clean.End - 1),      At(Clean.End)};
}

std::optional<Range> CleanRanges::around(uint64_t Address) {
  if (!Shadow.covers(Address) || Shadow.isPoisoned(Address))
    return std::nullopt;
  Range Limits = neighbourhoodOf(Shadow, Address, NearDistance);
  Range Near = scanForPoison(Shadow, Address, Limits);
  bool HasBegin = Near.Begin != Limits.Begin, HasEnd = Near.End != Limits.End;
  if (HasBegin && HasEnd)
    return Near;

  std::optional<Range> Block = findHeapBlock(Address);
  if (const Scanned *Old = findContaining(Large, &Scanned::Clean, Address);
      Old && Old->Seen == signatureOf(Old->Clean, Block) &&
      (!HasBegin || Old->Clean.Begin >= Near.Begin) &&
      (!HasEnd || Old->Clean.End <= Near.End))
    return Old->Clean;

  if (Block) {
    Limits = *Block;
  } else if (std::optional<Range> Readable = findReadableMemory(Address)) {
    Limits =
        intersect(*Readable, neighbourhoodOf(Shadow, Address, FarDistance));
  } else {
    return std::nullopt;
  }
  Range Clean = scanForPoison(Shadow, Address, Limits);
  forget(Large.size() < MaxRemembered ? Clean : abi::AllMemory);
  Large[Clean.Begin] = {Clean, signatureOf(Clean, Block)};
  return Clean;
}

void CleanRanges::forget(Range Bytes) {
  if (const Scanned *First =
          findContaining(Large, &Scanned::Clean, Bytes.Begin))
    Bytes.Begin = First->Clean.Begin;
  Large.erase(Large.lower_bound(Bytes.Begin), Large.lower_bound(Bytes.End));
}
