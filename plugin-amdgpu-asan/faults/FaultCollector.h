//===- FaultCollector.h - Turns faults into reports -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_FAULTS_FAULTCOLLECTOR_H
#define OMPTARGET_ASAN_FAULTS_FAULTCOLLECTOR_H

#include "Mutex.h"
#include "Watchdog.h"
#include "faults/Backlog.h"
#include "faults/LaunchLog.h"
#include "mapping/MappingModel.h"
#include "queue/FaultQueue.h"
#include "report/ProgramState.h"
#include "report/Reporter.h"
#include "report/RuntimeFailures.h"
#include "report/Symbolizer.h"
#include <list>

namespace omptarget_asan {

/// A directive or an OpenMP routine, in the middle of its work.
struct Operation {
  /// Called only for a report, since it takes time to capture a stack.
  std::function<Event()> Where;
  /// The item of a clause that it is working on, if any.
  llvm::StringRef Item;
  bool AllowUnknown = false;
};

/// Reads the devices' queues, and makes every report under its one lock, so
/// that reports never mix. Its holder never waits for a kernel: a record in the
/// ring is enough for a report, and Device::tryRead only adds to it.
class FaultCollector {
public:
  FaultCollector(const Options &Opts, MappingModel &Model);

  void attach(Device &D);
  /// Reports what is left of \p D. If \p FindsLeaks, that includes its memory.
  void detach(Device &D, bool FindsLeaks);
  /// \p I must last until \p D is detached.
  void addImage(Device &D, const Image &I);
  /// Reads \p Queue from now on, also while kernels run.
  void watch(Device &D, std::unique_ptr<FaultQueue> Queue);

  /// A family of checks, which adds the cause to the reports of its own faults.
  using Family =
      std::function<void(Report &, const abi::Record &, const TargetRegion *,
                         const ProgramState &)>;
  void addFamily(Family F);

  bool hasSuppressions() const { return HasSuppressions; }
  /// The suppressed sites of \p D whose next fault may yet be another bug.
  std::vector<uint32_t> takeSitesToRearm(Device &D);

  /// Returns the launch's Id, which is never 0.
  uint32_t beginLaunch(Device &D, TargetRegion Region, bool IsChecked);
  void endLaunch(Device &D, uint32_t Id);

  /// Reports what kernels have found, as some have just ended.
  void collect();
  /// The same, from the handler of a trap or a memory fault.
  void collectUrgently();

  /// Looks at the model, which is locked, for a bug of the host's.
  using HostCheck =
      llvm::function_ref<std::optional<Report>(const ProgramState &Known)>;
  /// Reports what \p Check finds as the doing of \p Current, and then returns
  /// false. \p D is null if the report knows its device.
  bool check(const Device *D, const Operation &Current, HostCheck Check);

  /// Reports what \p Diagnose makes of the model, which is locked.
  void report(llvm::function_ref<Report(const ProgramState &Known)> Diagnose);

  /// libomptarget is about to abort. Reports \p Failure, unless that is
  /// explained already, and ends a program that had a report.
  void fail(const RuntimeFailure &Failure, const Operation &Current,
            bool IsExplained);

  void warnOnce(llvm::StringRef Message);
  /// Prints \p Message if the verbosity is at least 1.
  void inform(llvm::StringRef Message);
  /// For print_stats: the bytes that the data checks have gone through.
  void noteComparisons(uint64_t OnHost, uint64_t FromDevices);
  /// Gives a program that had a report its exit status.
  void atExit();

  // A signal handler may call these two.

  /// Waits until what kernels have found so far is reported.
  void awaitReports() UNCHECKED_LOCKING;
  /// Then ends a program that had a report.
  void beforeImmediateExit() UNCHECKED_LOCKING;

  /// Holds this lock and the model's across fork(), so that the child gets them
  /// free.
  void beforeFork() UNCHECKED_LOCKING;
  void afterFork(bool IsChild) UNCHECKED_LOCKING;

private:
  /// A site of the device, whose count goes on rising after its report.
  struct Tally {
    uint32_t Index;
    uint64_t Reported;
    Reporter::Site *Site;
  };

  struct DeviceState {
    explicit DeviceState(Device &D) : D(D) {}

    Device &D;
    /// Null until a kernel has run with its checks on.
    std::unique_ptr<FaultQueue> Queue;
    LaunchLog Launches;
    std::vector<const Image *> Images;
    std::vector<Tally> Tallies;
    std::vector<uint32_t> SitesToRearm;
    /// Whether a kernel has sent a record that a trap may follow.
    bool ExpectsTrap = false;
  };

  enum class Urgency { Normal, Dying };

  DeviceState &stateOf(const Device &D) REQUIRES(M);
  MappingModel::Access lockModel(Urgency Haste);
  ProgramState programState(const MappingModel::State &Known,
                            Urgency Haste = Urgency::Normal) REQUIRES(M);
  void reportOnHost(Report R, const Operation &Current) REQUIRES(M);
  void reportLeaks(Device &D) REQUIRES(M);
  void settleCounts(DeviceState &State) REQUIRES(M);
  void reportOnDevice(DeviceState &State, const abi::Record &Fault,
                      Urgency Haste) REQUIRES(M);
  void poll();
  void drain(FaultQueue::Clock::duration Patience, Urgency Haste) REQUIRES(M);

  MappingModel &Model;
  const bool HasSuppressions;
  Backlog Unreported;
  Mutex M;
  Symbolizer Symbols GUARDED_BY(M);
  Reporter Reports GUARDED_BY(M);
  Statistics Stats GUARDED_BY(M);
  std::vector<Family> Families GUARDED_BY(M);
  std::list<DeviceState> Devices GUARDED_BY(M);
  std::unique_ptr<Watchdog> Poller GUARDED_BY(M);
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_FAULTS_FAULTCOLLECTOR_H
