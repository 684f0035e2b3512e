//===- Diagnosis.cpp - The facts of a data race ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Diagnosis.h"
#include "Causes.h"
#include "RegionChecker.h"
#include "report/Objects.h"
#include "report/Symbolizer.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::races;
using abi::races::OtherAccess;

void races::addCause(Report &R, const abi::Record &Fault,
                     const TargetRegion *Region, const ProgramState &Known) {
  const Image *I = Known.Symbols.imageAt(Fault.Frames[0]);
  if (Fault.What.Kind != abi::Fault::DataRace || !I)
    return;
  auto Other = bit_cast<OtherAccess>(Fault.What.FreedAt);
  KernelRace Cause;
  Cause.Own =
      findSite(*I, (Fault.What.Access.Bits >> OtherAccess::OwnSiteShift) / 2);
  Cause.IsOtherTeam = Other.IsOtherTeam;
  if (Other.IsKnown)
    Cause.Other = findSite(*I, Other.Site / 2);
  if (Cause.Other) {
    Cause.OtherStack = Known.Symbols.deviceStack(Cause.Other->stack(), Region);
    Cause.OtherThread =
        Region && Other.Thread == Region->MainThread ? 0 : Other.Thread;
    if (!Other.IsOtherTeam)
      Cause.OtherTeam = Fault.Team;
    else if (Other.IsTeamKnown)
      Cause.OtherTeam = uint32_t(Other.Team);
  }
  R.Why = Cause;
}

static RegionAccess describeAccess(const Footprint &F, uint64_t Address,
                                   uint8_t Kind, const ProgramState &Known) {
  RegionAccess A = {F.Source, F.Item, bool(Kind & Run::WritingKinds), {}};
  if (F.Source == Footprint::Kernel) {
    SmallVector<const Site *> Sites = F.sitesAt(Address, Kind);
    A.Stack = Known.Symbols.deviceStack(
        Sites.empty() ? StackTrace(1) : Sites[0]->stack(), &F.Trace->Region);
  } else if (F.Where) {
    A.Stack = Known.Symbols.hostStack(F.Where);
  } else {
    const SourceLocation &At = F.Item.Directive;
    A.Stack = {{0, "target region", At.File.str(), At.Line, At.Column, "", 0}};
  }
  return A;
}

Report races::diagnoseRegionRace(const RegionRace &Race,
                                 const ProgramState &Known) {
  const Footprint &Earlier = Race.Earlier, &Later = Race.Later;
  Range Bytes = Race.Common.Bytes;
  UnorderedRegion Cause = {
      describeAccess(Earlier, Bytes.Begin, Race.Common.Earlier, Known),
      describeAccess(Later, Bytes.Begin, Race.Common.Later, Known),
      Race.IsLaterDeferred};

  Report R;
  R.Kind = BugKind::DataRace;
  R.Device = Earlier.Device;
  R.Stack = Cause.Later.Stack;
  R.Who = UnknownThread();
  if (Later.Where)
    R.Who =
        HostThread{Later.Where.thread(),
                   Later.Source == Footprint::Release ? "" : Later.Item.Name};

  // On the device, as the later of the two has the object.
  const Footprint &Namer = Later.Storage && !Later.IsOnHost ? Later : Earlier;
  uint64_t Shift = Later.IsOnHost ? 0 : Namer.ToDevice;
  R.What = {Cause.Later.IsWrite ? Access::Write : Access::Read,
            Bytes.Begin + Shift, Bytes.size()};
  if (Later.Source == Footprint::Release || Later.Source == Footprint::HostFree)
    R.What.Kind = Access::Free;
  if (Namer.Storage) {
    MemoryObject Object = describe(*Namer.Storage, Known.Symbols);
    if (Later.IsOnHost && Namer.ToDevice) {
      Object.Kind = MemoryObject::HostCopy;
      Object.Addresses.Begin -= Namer.ToDevice;
      Object.Addresses.End -= Namer.ToDevice;
    }
    if (Object.Addresses.contains(*R.What.Address))
      R.setObject(std::move(Object));
  }
  R.Why = std::move(Cause);
  return R;
}
