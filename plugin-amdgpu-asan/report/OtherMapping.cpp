//===- OtherMapping.cpp - A device copy that was not used -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OtherMapping.h"
#include "mapping/MappingTable.h"
#include "report/Explanation.h"
#include "report/Objects.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace omptarget_asan;

std::optional<OtherMapping> OtherMapping::find(uint64_t Address,
                                               const omptarget_asan::Device &D,
                                               const ProgramState &State) {
  auto Found = [&](Relation Kind, const Mapping &M) {
    return OtherMapping{Kind, M.Owner->number(),
                        omptarget_asan::describe(M, State), M.RemovedBy.Kind};
  };
  if (const Mapping *M = State.Mappings.findByHost(D, Address))
    return Found(OnSameDevice, *M);
  if (auto Others = State.Mappings.overlapping({Address, Address + 1});
      !Others.empty())
    return Found(OnOtherDevice, *Others.front());
  if (const Mapping *M = State.Mappings.findRemovedByHost(Address, &D))
    return Found(Removed, *M);
  return std::nullopt;
}

static StringRef endOf(DirectiveKind Kind) {
  switch (Kind) {
  case DirectiveKind::Target:
    return "lasted only for an earlier target region";
  case DirectiveKind::EndOfTargetData:
    return "ended with its 'target data' region";
  case DirectiveKind::ExitData:
    return "an 'exit data' removed";
  default:
    return "has been removed";
  }
}

void OtherMapping::describe(Explanation &Out) const {
  std::string Noun = nounFor(Copy);
  if (Kind == OnSameDevice)
    Out.note("the device has that data at another address, in the " + Noun);
  else if (Kind == OnOtherDevice)
    Out.note(formatv(
        "that data is mapped on device {0}, not on device {1}, in the {2}",
        Device, Out.report().Device, Noun));
  else
    Out.note("that address was last mapped in the " + Noun + ", which " +
             endOf(RemovedBy));
  Out.describeHistory(Copy);
}

std::string OtherMapping::remedy() const {
  if (Kind == OnOtherDevice)
    return formatv("give this directive device({0}), or ", Device);
  if (Kind == Removed && RemovedBy == DirectiveKind::ExitData)
    return "move the 'exit data' after the last use of the data, or ";
  if (Kind == Removed && RemovedBy == DirectiveKind::EndOfTargetData)
    return "extend the 'target data' region over this use, or ";
  return "";
}
