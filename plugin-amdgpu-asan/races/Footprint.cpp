//===- Footprint.cpp - What an operation does -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Footprint.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::races;

SmallVector<const Site *> Footprint::sitesAt(uint64_t Address,
                                             uint8_t Kinds) const {
  SmallVector<const Site *> Found;
  if (Source == Kernel)
    for (const auto &[S, Reached] : Trace->Sites)
      if (Reached.contains(Address + ToDevice) &&
          (Run::bitOf(AccessKind(S.Kind)) & Kinds))
        Found.push_back(&S);
  return Found;
}

/// Whether the result is the same, whichever of the two comes first.
static bool commute(const Footprint &Earlier, const Footprint &Later) {
  if (Earlier.IsOnHost != Later.IsOnHost)
    return true;
  if (Earlier.Device != Later.Device)
    // Memory that is not mapped has one address for all devices.
    return !Earlier.IsOnHost && Earlier.ToDevice && Later.ToDevice;
  // Two such copies move the same values.
  if (Earlier.Direction && Earlier.Direction == Later.Direction)
    return true;
  // The reference count lets only the first copy in, and only the last out.
  if (Earlier.IsOnHost)
    return Earlier.Source == Footprint::MapCopy &&
           Later.Source == Footprint::MapCopy;
  // It also keeps a mapping for as long as the kernel's directive needs it.
  return Earlier.OwnsMapping && (Later.Source == Footprint::MapCopy ||
                                 Later.Source == Footprint::Release);
}

/// The kinds of \p A and \p B that conflict, of which a write is preferred.
static std::optional<std::pair<uint8_t, uint8_t>> findConflict(uint8_t A,
                                                               uint8_t B) {
  using namespace abi::races;
  constexpr AccessKind Kinds[] = {Write, AtomicWrite, Read, AtomicRead};
  for (AccessKind X : Kinds)
    for (AccessKind Y : Kinds)
      if ((A & Run::bitOf(X)) && (B & Run::bitOf(Y)) &&
          conflict(X, Y, /*ValuesDiffer=*/true))
        return std::pair(Run::bitOf(X), Run::bitOf(Y));
  return std::nullopt;
}

/// Whether two kernels do nothing to \p Address but write one constant.
static bool writeAlike(const Footprint &A, const Footprint &B, uint64_t Address,
                       uint8_t Kinds) {
  if (Kinds != Run::bitOf(abi::races::Write) || !A.Trace || !B.Trace)
    return false;
  SmallVector<const Site *> Sites = A.sitesAt(Address, Kinds);
  append_range(Sites, B.sitesAt(Address, Kinds));
  return all_of(Sites, [&](const Site *S) {
    return S->Kind == abi::races::WriteValue && S->Value == Sites[0]->Value;
  });
}

std::optional<Overlap> races::findOverlap(const Footprint &Earlier,
                                          const Footprint &Later) {
  if (commute(Earlier, Later))
    return std::nullopt;
  auto A = partition_point(Earlier.Runs, [&](const Run &R) {
    return R.Bytes.End <= Later.Runs.front().Bytes.Begin;
  });
  auto B = Later.Runs.begin();
  while (A != Earlier.Runs.end() && B != Later.Runs.end()) {
    Range Common = {std::max(A->Bytes.Begin, B->Bytes.Begin),
                    std::min(A->Bytes.End, B->Bytes.End)};
    if (Common.Begin < Common.End)
      if (auto Kinds = findConflict(A->Kinds, B->Kinds);
          Kinds &&
          !writeAlike(Earlier, Later, Common.Begin, A->Kinds | B->Kinds))
        return Overlap{Common, Kinds->first, Kinds->second};
    ++(A->Bytes.End < B->Bytes.End ? A : B);
  }
  return std::nullopt;
}
