//===- LaunchLog.cpp - The launches of one device -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LaunchLog.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace omptarget_asan;

static constexpr size_t EndedToRemember = 4096;

uint32_t LaunchLog::begin(TargetRegion Region) {
  LastId = LastId % UINT32_MAX + 1;
  InFlight[LastId] = std::move(Region);
  return LastId;
}

void LaunchLog::end(uint32_t Id) {
  auto Launch = InFlight.extract(Id);
  assert(Launch && "not in flight");
  if (Ended.size() == EndedToRemember)
    Ended.pop_back();
  Ended.emplace_front(Id, std::move(Launch.mapped()));
}

const TargetRegion *LaunchLog::find(uint32_t Id) const {
  if (auto It = InFlight.find(Id); It != InFlight.end())
    return &It->second;
  auto It = find_if(Ended, [&](const auto &Each) { return Each.first == Id; });
  return It == Ended.end() ? nullptr : &It->second;
}

SmallVector<const TargetRegion *> LaunchLog::inFlight() const {
  SmallVector<const TargetRegion *> Regions;
  for (const auto &[Id, Region] : InFlight)
    Regions.push_back(&Region);
  return Regions;
}
