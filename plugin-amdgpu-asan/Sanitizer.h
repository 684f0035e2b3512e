//===- Sanitizer.h - The sanitizer's host side ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// libomptarget/ tells this one object what the program does. Its parts each
// have a lock, and a thread takes them in this order, after any of
// libomptarget's:
//
//   1. a device's UploadMutex in the LaunchPlanner, or the Poisoner's lock;
//   2. the FaultCollector's;
//   3. the MappingModel's;
//   4. the DataChecker's;
//   5. those that are held for a moment: the LaunchPlanner's own, and others.
//
// Only the first are held across a copy that may wait for a kernel, and no
// report needs them. So a kernel that never ends is still reported.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PLUGIN_SANITIZER_H
#define OMPTARGET_ASAN_PLUGIN_SANITIZER_H

#include "data/DataChecker.h"
#include "faults/FaultCollector.h"
#include "launch/KernelFilter.h"
#include "launch/LaunchPlanner.h"
#include "mapping/MappingModel.h"
#include "mapping/Poisoner.h"
#include "options/Options.h"
#include "races/RaceChecker.h"
#include "report/HostFaults.h"
#include <atomic>

namespace omptarget_asan {

class Sanitizer {
public:
  /// It is never destroyed, since kernels may run until the process ends.
  static Sanitizer &get();

  /// Memory is recorded before the checks are on, as a library may bring them.
  bool isRecording() const { return Opts.Enable != Options::Switch::Off; }
  bool isEnabled() const { return Enabled; }

  const Options &options() const { return Opts; }
  MappingModel &model() { return Model; }
  data::DataChecker &data() { return Data; }
  races::RaceChecker &races() { return Races; }
  FaultCollector &faults() { return Faults; }

  // Devices and images.

  /// The program holds the file \p Bytes, and may later load it.
  void noticeImage(llvm::StringRef Bytes);
  void attach(Device &D);
  llvm::Error detach(Device &D);
  llvm::Expected<const Image *> loadImage(Device &D, llvm::StringRef Bytes,
                                          Image::FindGlobalFn FindGlobal,
                                          HeapSizes Heap);

  // Memory.

  /// The allocation that holds \p Address is the user's, as \p Describe tells.
  void claim(uint64_t Address, llvm::function_ref<void(Allocation &)> Describe);
  /// Returns false if \p Bytes is not memory of ours.
  bool setPoison(Range Bytes, bool Poison);

  // Checks on the host. Each reports what is bad, and returns false for it.

  bool checkTransfer(Device &D, const TransferEnd &From, const TransferEnd &To,
                     const Operation &Current);
  bool checkTargetFree(Device &D, uint64_t Address, const Operation &Current);
  bool checkHostFree(uint64_t Address);

  // Kernels.

  /// Unless the header's Id is 0, the caller must end the launch.
  /// If \p I has no checks, the plan holds nothing else.
  llvm::Expected<LaunchPlan>
  beginLaunch(Device &D, const Image &I, LaunchRequest Request,
              llvm::function_ref<data::Directive()> Launcher,
              races::TaskId Task);
  void endLaunch(Device &D, uint32_t Id);

  /// Gives a program that had a report its exit status.
  void atExit();

private:
  explicit Sanitizer(const Options &Opts);

  void enable();
  void noteCopy(Device &D, uint64_t From, Range To, bool SharesHostMemory);
  void warnOfUncheckedHostMemory(const Image &I);

  const Options Opts;
  std::atomic<bool> Enabled = false;
  KernelFilter Kernels{Opts.Kernels};
  MappingModel Model;
  Poisoner Poison{Model};
  data::DataChecker Data{Opts, Model};
  FaultCollector Faults{Opts, Model};
  LaunchPlanner Planner{Model, Faults};
  races::RaceChecker Races{Model, Faults};
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_PLUGIN_SANITIZER_H
