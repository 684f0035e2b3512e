//===- RaceChecker.cpp - The host's side of the checks --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "RaceChecker.h"
#include "Diagnosis.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::races;

void races::turnChecksOff(const Image &I, const TargetRegion &Region,
                          LaunchPlan &Plan) {
  if (effectsOf(I, Region.KernelName))
    Plan.Blocks[size_t(abi::Family::Races)].resize(
        sizeof(abi::races::Launch) +
        Region.Arguments.size() * sizeof(abi::races::Buffer));
}

Workspace RaceChecker::takeWorkspace(Device &D) {
  Lock Guard(M);
  auto It = find_if(Idle, [&](Workspace &W) { return &W.device() == &D; });
  if (It == Idle.end())
    return Workspace(D);
  Workspace Taken = *It;
  Idle.erase(It);
  return Taken;
}

Error RaceChecker::beginLaunch(Device &D, const Image &I,
                               const LaunchRequest &Request,
                               function_ref<MapItem()> Launcher, TaskId Task,
                               LaunchPlan &Plan) {
  std::optional<KernelEffects> Effects =
      effectsOf(I, Request.Region.KernelName);
  if (!Effects)
    return Error::success();

  std::list<RunningLaunch> New;
  New.push_back({Plan.Header.Id, Task,
                 LaunchShadow(I, *Effects, Request, Launcher(),
                              /*IsFollowed=*/Regions.hasPendingTasks()),
                 takeWorkspace(D)});
  RunningLaunch &Launch = New.front();
  Launch.Shadow.findBuffers(D, Plan, *Model.lock());
  Error E = Launch.Shadow.place(Launch.Space, Plan, [&](const Twine &Text) {
    Faults.warnOnce(Text.str());
  });
  Lock Guard(M);
  Running.splice(Running.end(), New);
  return E;
}

void RaceChecker::endLaunch(Device &D, uint32_t Id) {
  std::list<RunningLaunch> Ended;
  {
    Lock Guard(M);
    auto It = find_if(Running, [&](RunningLaunch &Each) {
      return &Each.Space.device() == &D && Each.Id == Id;
    });
    if (It == Running.end())
      return;
    Ended.splice(Ended.end(), Running, It);
  }
  RunningLaunch &Launch = Ended.front();
  Expected<std::vector<Footprint>> Prints = Launch.Shadow.readFootprints(D);
  if (!Prints)
    Reporter::fail(Prints.takeError());
  for (Footprint &F : *Prints)
    check(Launch.Task, std::move(F));
  Lock Guard(M);
  Idle.push_front(Launch.Space);
}

bool RaceChecker::check(TaskId Task, Footprint F) {
  std::optional<RegionRace> Race = Regions.add(Task, std::move(F));
  if (!Race)
    return true;
  if (Race->Later.Source >= Footprint::HostAccess)
    Race->Later.Where = Event::capture();
  Faults.report([&](const ProgramState &Known) {
    return diagnoseRegionRace(*Race, Known);
  });
  return false;
}

Expected<bool> RaceChecker::releaseShadow(Device &D) {
  std::list<Workspace> Unused;
  {
    Lock Guard(M);
    copy_if(Idle, std::back_inserter(Unused),
            [&](Workspace &W) { return &W.device() == &D; });
    Idle.remove_if([&](Workspace &W) { return &W.device() == &D; });
  }
  for (Workspace &W : Unused)
    if (Error E = W.release())
      return E;
  return !Unused.empty();
}
