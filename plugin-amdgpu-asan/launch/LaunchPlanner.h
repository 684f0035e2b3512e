//===- LaunchPlanner.h - Prepares devices for checked kernels ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_LAUNCH_LAUNCHPLANNER_H
#define OMPTARGET_ASAN_LAUNCH_LAUNCHPLANNER_H

#include "Mutex.h"
#include "launch/CheckedDevice.h"
#include "mapping/MappingModel.h"
#include <list>

namespace omptarget_asan {

class FaultCollector;

/// Works out what each launch is told, and brings its device up to date first.
class LaunchPlanner {
public:
  LaunchPlanner(MappingModel &Model, FaultCollector &Faults)
      : Model(Model), Faults(Faults) {}

  void attach(Device &D);
  void detach(Device &D);

  /// Keeps \p I, which is loaded on \p D, and enters its memory into the model.
  llvm::Error addImage(Device &D, std::unique_ptr<Image> I, HeapSizes Heap);

  /// For a kernel of a checked image. The caller owns the header's team memory,
  /// and gives the launch its Id.
  llvm::Expected<LaunchPlan> plan(Device &D, const Image &I,
                                  const LaunchRequest &Request, bool IsChecked);

private:
  struct DeviceState {
    explicit DeviceState(Device &D) : D(D), Resources(D) {}

    Device &D;
    /// Held across copies, which may wait for a kernel that never ends.
    Mutex UploadMutex;
    CheckedDevice Resources GUARDED_BY(UploadMutex);
    /// The address of its abi::Queue, or 0.
    uint64_t Queue GUARDED_BY(UploadMutex) = 0;
    /// The pages of the shadow that it lacks. The planner's M guards them.
    llvm::BitVector StalePages;
  };

  DeviceState &stateOf(Device &D);
  llvm::BitVector takeStalePages(DeviceState &State, ShadowTable &Table);
  llvm::Error enableChecks(LaunchPlan &Plan, DeviceState &State, const Image &I,
                           const LaunchRequest &Request)
      REQUIRES(State.UploadMutex);

  MappingModel &Model;
  FaultCollector &Faults;
  Mutex M;
  std::list<DeviceState> Devices GUARDED_BY(M);
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_LAUNCH_LAUNCHPLANNER_H
