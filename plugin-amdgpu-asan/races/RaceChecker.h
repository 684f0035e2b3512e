//===- RaceChecker.h - The host's side of the race checks -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_RACES_RACECHECKER_H
#define OMPTARGET_ASAN_RACES_RACECHECKER_H

#include "faults/FaultCollector.h"
#include "races/LaunchShadow.h"
#include "races/RegionChecker.h"

namespace omptarget_asan::races {

/// Has the kernel of \p Region skip its race checks, if it has any.
void turnChecksOff(const Image &I, const TargetRegion &Region,
                   LaunchPlan &Plan);

/// Gives each launch its shadow, and reports races with deferred regions. Its
/// locks are held for a moment, and it takes no other under them.
class RaceChecker {
public:
  RaceChecker(MappingModel &Model, FaultCollector &Faults)
      : Model(Model), Faults(Faults) {}

  RegionChecker &regions() { return Regions; }

  /// \p Plan has its Id. \p Task is the one that runs \p Launcher.
  llvm::Error beginLaunch(Device &D, const Image &I,
                          const LaunchRequest &Request,
                          llvm::function_ref<MapItem()> Launcher, TaskId Task,
                          LaunchPlan &Plan);
  void endLaunch(Device &D, uint32_t Id);

  /// Reports if \p F, which \p Task has done, races with a pending task.
  /// Then returns false.
  bool check(TaskId Task, Footprint F);

  /// Frees the shadow that no launch on \p D is using. Returns false if there
  /// is none.
  llvm::Expected<bool> releaseShadow(Device &D);

private:
  struct RunningLaunch {
    uint32_t Id;
    TaskId Task;
    LaunchShadow Shadow;
    Workspace Space;
  };

  Workspace takeWorkspace(Device &D);

  MappingModel &Model;
  FaultCollector &Faults;
  RegionChecker Regions;
  Mutex M;
  std::list<RunningLaunch> Running GUARDED_BY(M);
  std::list<Workspace> Idle GUARDED_BY(M);
};

} // namespace omptarget_asan::races

#endif // OMPTARGET_ASAN_RACES_RACECHECKER_H
