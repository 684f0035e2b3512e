//===- RegionChecker.cpp - Races with deferred regions --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "RegionChecker.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::races;
using abi::host_data::WatchReads;
using abi::host_data::WatchWrites;

static constexpr uint64_t Granule = data::HostWatch::Granule;

static Range extentOf(const Footprint &F) {
  return {alignDown(F.Runs.front().Bytes.Begin, Granule),
          alignTo(F.Runs.back().Bytes.End, Granule)};
}

RegionChecker::RegionChecker()
    : Tasks([this](TaskId Task) UNCHECKED_LOCKING { forget(Task); }) {}

abi::host_data::WatchTable RegionChecker::attachHost() {
  Lock Guard(M);
  return Watch.reserve();
}

bool RegionChecker::watches(Range Bytes, AccessKind Kind) const {
  return HasPending &&
         Watch.any(Bytes, abi::races::writes(Kind) ? WatchWrites : WatchReads);
}

void RegionChecker::editTasks(function_ref<void(TaskGraph &)> Edit) {
  Lock Guard(M);
  Edit(Tasks);
  HasPending = !Tasks.isEmpty();
  Changed.notify_all();
}

bool RegionChecker::await(TaskId Task, std::chrono::seconds Patience) {
  Lock Guard(M);
  return Changed.wait_for(
      M, Patience, [&]() UNCHECKED_LOCKING { return !Tasks.isUnderWay(Task); });
}

void RegionChecker::setWatch(Range Bytes, uint8_t Bits) {
  constexpr uint64_t MaxGranules = 1 << 16;
  for (uint64_t At = alignDown(Bytes.Begin, Granule); At < Bytes.End;
       At += MaxGranules * Granule)
    Watch.set(
        At,
        std::vector<uint8_t>(
            std::min(divideCeil(Bytes.End - At, Granule), MaxGranules), Bits));
}

void RegionChecker::renewWatch(Range Bytes) {
  if (!Watch.exists())
    return;
  // What is written comes last, since it must be watched for both.
  for (bool Written : {false, true})
    for (const std::vector<Footprint> &Prints : make_second_range(Pending))
      for (const Footprint &F : Prints)
        for (Run R : ArrayRef(F.Runs).take_front(F.IsOnHost ? SIZE_MAX : 0))
          if (bool(R.Kinds & Run::WritingKinds) == Written &&
              R.Bytes.Begin < Bytes.End && Bytes.Begin < R.Bytes.End)
            setWatch({std::max(R.Bytes.Begin, Bytes.Begin),
                      std::min(R.Bytes.End, Bytes.End)},
                     Written ? WatchReads | WatchWrites : WatchWrites);
}

void RegionChecker::forget(TaskId Task) {
  auto Entry = Pending.extract(Task);
  if (!Entry || !Watch.exists())
    return;
  for (const Footprint &F : Entry.mapped()) {
    if (!F.IsOnHost)
      continue;
    setWatch(extentOf(F), 0);
    renewWatch(extentOf(F));
  }
}

std::optional<RegionRace> RegionChecker::add(TaskId Task, Footprint F) {
  Lock Guard(M);
  bool IsDeferred = Tasks.isPending(Task);
  // A flag that a kernel has set may tell the host that its work is done.
  bool Acquires = F.Source == Footprint::HostAccess &&
                  F.Runs[0].Kinds == Run::bitOf(abi::races::AtomicRead);
  SmallVector<TaskId> Heard;
  std::optional<RegionRace> Found;
  for (const auto &[Other, Prints] : Pending) {
    for (const Footprint &Earlier : Prints) {
      if (Acquires && Earlier.IsOnHost && Earlier.Source == Footprint::Kernel &&
          extentOf(Earlier).contains(F.Runs[0].Bytes.Begin))
        Heard.push_back(Other);
      else if (std::optional<Overlap> Common =
                   Found ? std::nullopt : findOverlap(Earlier, F);
               Common && !Tasks.areOrdered(Other, Task))
        Found = {Earlier, F, *Common, IsDeferred};
    }
  }
  for (TaskId Other : Heard)
    Tasks.retire(Other);

  if (IsDeferred && F.Source < Footprint::HostAccess) {
    const Footprint &Kept = Pending[Task].emplace_back(std::move(F));
    if (Kept.IsOnHost)
      renewWatch(extentOf(Kept));
  }
  return Found;
}
