//===- FaultCollector.cpp - Turns faults into reports ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FaultCollector.h"
#include "FatalSignals.h"
#include "program/Image.h"
#include "report/DeviceFaults.h"
#include "report/HostFaults.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace std::chrono_literals;

static constexpr auto PollInterval = 20ms;
/// How long a running kernel may take to find a nearer access at a site.
static constexpr auto PatienceWithKernels = 1s;
/// How long a dying process waits for a lock.
static constexpr auto PatienceWithLocks = 2s;

FaultCollector::FaultCollector(const Options &Opts, MappingModel &Model)
    : Model(Model), HasSuppressions(!Opts.SuppressionsPath.empty()),
      Symbols(Opts.Symbolize, /*FindsFullPaths=*/HasSuppressions),
      Reports(Opts) {}

FaultCollector::DeviceState &FaultCollector::stateOf(const Device &D) {
  return *find_if(Devices,
                  [&](const DeviceState &State) { return &State.D == &D; });
}

MappingModel::Access FaultCollector::lockModel(Urgency Haste) {
  return Haste == Urgency::Dying ? Model.lock(PatienceWithLocks) : Model.lock();
}

ProgramState FaultCollector::programState(const MappingModel::State &Known,
                                          Urgency Haste) {
  return {Known.Map, Known.Memory, Known.Mappings, Symbols,
          Haste == Urgency::Normal};
}

void FaultCollector::attach(Device &D) {
  Lock Guard(M);
  Devices.emplace_back(D);
}

void FaultCollector::detach(Device &D, bool FindsLeaks) {
  // Destroyed after the lock is released, since it may be waiting for it.
  std::unique_ptr<Watchdog> LastPoller;
  Lock Guard(M);
  drain(0s, Urgency::Normal);
  settleCounts(stateOf(D));
  if (const FaultQueue *Queue = stateOf(D).Queue.get())
    Unreported.forget(Queue->ring());
  if (FindsLeaks)
    reportLeaks(D);
  for (const Image *I : stateOf(D).Images)
    Symbols.forgetImage(*I);
  Devices.remove_if([&](const DeviceState &State) { return &State.D == &D; });
  if (Devices.empty())
    LastPoller = std::move(Poller);
}

void FaultCollector::addImage(Device &D, const Image &I) {
  Lock Guard(M);
  stateOf(D).Images.push_back(&I);
  Symbols.addImage(I);
  Reports.log(1, formatv("amdgpu device {0} loads {1}, {2} checks", D.number(),
                         I.file().getFileName(),
                         I.isChecked() ? "with" : "without"));
}

void FaultCollector::watch(Device &D, std::unique_ptr<FaultQueue> Queue) {
  Lock Guard(M);
  Unreported.watch(Queue->ring());
  stateOf(D).Queue = std::move(Queue);
  if (Poller)
    return;
  Poller = std::make_unique<Watchdog>(PollInterval, [this] { poll(); });
  static FaultCollector *Instance;
  Instance = this;
  catchFatalSignals([] { Instance->awaitReports(); });
}

void FaultCollector::poll() {
  Lock Guard(M);
  // A record may wait only as long as we would hear of the process's end.
  bool CanWait = Unreported.isEmpty() ||
                 (!Unreported.isAwaited() && catchesFatalSignals());
  drain(CanWait ? PatienceWithKernels : 0s, Urgency::Normal);
}

uint32_t FaultCollector::beginLaunch(Device &D, TargetRegion Region,
                                     bool IsChecked) {
  Lock Guard(M);
  ++(IsChecked ? Stats.CheckedLaunches : Stats.UncheckedLaunches);
  Reports.log(2,
              formatv("amdgpu device {0} launches {1}{2}", D.number(),
                      Region.KernelName, IsChecked ? "" : " without checks"));
  return stateOf(D).Launches.begin(std::move(Region));
}

void FaultCollector::endLaunch(Device &D, uint32_t Id) {
  Lock Guard(M);
  stateOf(D).Launches.end(Id);
}

void FaultCollector::reportOnHost(Report R, const Operation &Current) {
  Event Where = Current.Where();
  R.Who = HostThread{Where.thread(), Current.Item};
  if (!Current.Item.empty())
    R.Variable = Current.Item;
  R.Stack = Symbols.hostStack(Where);
  Reports.report(R);
}

bool FaultCollector::check(const Device *D, const Operation &Current,
                           HostCheck Check) {
  Lock Guard(M);
  std::optional<Report> R = Check(programState(*Model.lock()));
  if (!R)
    return true;
  if (D)
    R->Device = D->number();
  reportOnHost(std::move(*R), Current);
  return false;
}

void FaultCollector::report(
    function_ref<Report(const ProgramState &)> Diagnose) {
  Lock Guard(M);
  Report R = Diagnose(programState(*Model.lock()));
  Reports.report(R);
}

void FaultCollector::reportLeaks(Device &D) {
  MappingModel::Access Known = Model.lock();
  for (const Allocation &A : Known->Map.all()) {
    const Mapping *Mapped = Known->Mappings.findByDevice(A.Object.Begin);
    if (A.Owner != &D || (Mapped && Mapped->isLeftByRuntime()))
      continue;
    if (std::optional<Report> R = diagnoseLeftover(A)) {
      R->Device = D.number();
      reportOnHost(std::move(*R), {[&] { return A.Created; }, "", false});
    }
  }
}

void FaultCollector::settleCounts(DeviceState &State) {
  if (!State.Queue)
    return;
  for (const Tally &T : std::exchange(State.Tallies, {}))
    T.Site->Count +=
        std::max(State.Queue->countFaults(T.Index), T.Reported) - T.Reported;
  Reports.lost(State.Queue->takeNumLost(), State.D.number());
}

/// Whether the key of \p Fault's site holds all that suppressions can match.
static bool hasExactKey(const abi::Record &Fault, const Image *I,
                        const TargetRegion *Region) {
  // Only the host finds the kind and the variable of an unknown address, and of
  // one in its own memory.
  return I && I->version() >= abi::Extensions::Version &&
         Fault.What.Kind != abi::Fault::Unknown &&
         !(Region && Region->Host == HostAccess::Allowed);
}

void FaultCollector::reportOnDevice(DeviceState &State,
                                    const abi::Record &Fault, Urgency Haste) {
  State.ExpectsTrap |= Fault.What.Kind == abi::Fault::Trap ||
                       Fault.What.Kind == abi::Fault::StackOverflow;
  Report R;
  {
    MappingModel::Access Locked = lockModel(Haste);
    ProgramState Known = programState(*Locked, Haste);
    const TargetRegion *Region = State.Launches.find(Fault.Launch);
    R = diagnose(Fault, State.D, Region, Known);
    for (const Family &AddCause : Families)
      AddCause(R, Fault, Region, Known);
  }
  if (Haste == Urgency::Normal)
    R.Count = State.Queue->countFaults(Fault.Site);
  if (Reporter::Site *Site = Reports.report(R)) {
    State.Tallies.push_back({Fault.Site, R.Count, Site});
  } else if (Fault.Site != abi::Record::NoSite &&
             !hasExactKey(Fault, Symbols.imageAt(Fault.Frames[0]),
                          State.Launches.find(Fault.Launch))) {
    State.Queue->forget(Fault);
    State.SitesToRearm.push_back(Fault.Site);
  }
}

std::vector<uint32_t> FaultCollector::takeSitesToRearm(Device &D) {
  Lock Guard(M);
  return std::exchange(stateOf(D).SitesToRearm, {});
}

void FaultCollector::drain(FaultQueue::Clock::duration Patience,
                           Urgency Haste) {
  // A handler on this thread would wait for the report that it has interrupted.
  std::optional<DeferredSignals> Deferred;
  auto Hold = [&] {
    if (!Deferred)
      Deferred.emplace();
    Unreported.setHoldsRecords(true);
  };
  if (!Unreported.isEmpty())
    Hold();

  bool HoldsRecords = false;
  for (DeviceState &State : Devices) {
    if (!State.Queue)
      continue;
    std::vector<abi::Record> Faults = State.Queue->take(
        Patience,
        State.Launches.isIdle() ? Producers::AreDone : Producers::MayBeActive);
    HoldsRecords |= State.Queue->holdsRecords();
    if (Faults.empty())
      continue;
    Hold();
    for (const abi::Record &Fault : Faults)
      reportOnDevice(State, Fault, Haste);
    if (Haste == Urgency::Normal)
      Reports.lost(State.Queue->takeNumLost(), State.D.number());
  }
  Unreported.setHoldsRecords(HoldsRecords);
}

void FaultCollector::collect() {
  Lock Guard(M);
  drain(0s, Urgency::Normal);
}

void FaultCollector::collectUrgently() {
  Lock Guard(M, PatienceWithLocks);
  drain(0s, Urgency::Dying);
}

void FaultCollector::fail(const RuntimeFailure &Failure,
                          const Operation &Current, bool IsExplained) {
  Lock Guard(M, PatienceWithLocks);
  drain(0s, Urgency::Dying);
  SmallVector<const TargetRegion *> Running;
  for (const DeviceState &State : Devices) {
    if (State.D.number() != Failure.Device)
      continue;
    Running = State.Launches.inFlight();
    IsExplained |= Failure.Kind == RuntimeFailure::Trap && State.ExpectsTrap;
  }
  if (!IsExplained) {
    Report R = diagnoseRuntimeFailure(
        Failure, Running,
        programState(*lockModel(Urgency::Dying), Urgency::Dying));
    if (Failure.Kind == RuntimeFailure::OnHost)
      reportOnHost(std::move(R), Current);
    else
      Reports.report(R);
  }
  Reports.endIfFailed();
}

void FaultCollector::warnOnce(StringRef Message) {
  Lock Guard(M);
  Reports.warnOnce(Message);
}

void FaultCollector::inform(StringRef Message) {
  Lock Guard(M);
  Reports.log(1, Message);
}

void FaultCollector::addFamily(Family F) {
  Lock Guard(M);
  Families.push_back(std::move(F));
}

void FaultCollector::noteComparisons(uint64_t OnHost, uint64_t FromDevices) {
  Lock Guard(M, PatienceWithLocks);
  Stats.BytesComparedOnHost = OnHost;
  Stats.BytesReadFromDevices = FromDevices;
}

void FaultCollector::atExit() {
  Lock Guard(M, PatienceWithLocks);
  drain(0s, Urgency::Dying);
  {
    MappingModel::Access Known = lockModel(Urgency::Dying);
    const Allocator::Usage &Peak = Known->Memory.peakBytes();
    Stats.PeakProgramBytes = Peak.Objects;
    Stats.PeakRedzoneBytes = Peak.Redzones;
    Stats.PeakQuarantineBytes = Peak.Quarantine;
    Stats.ShadowBytes = Known->Map.shadow().bytes().size();
  }
  Reports.atExit(Stats);
}

void FaultCollector::awaitReports() {
  Unreported.await([this]() UNCHECKED_LOCKING { return Reports.isEnding(); });
}

void FaultCollector::beforeImmediateExit() {
  awaitReports();
  Reports.endIfFailed();
}

void FaultCollector::beforeFork() {
  M.lock();
  Model.beforeFork();
}

void FaultCollector::afterFork(bool IsChild) {
  // A child inherits neither our thread nor the memory that devices share.
  if (IsChild) {
    BuryPointer(std::move(Poller));
    Unreported.abandon();
    for (DeviceState &State : Devices)
      State.Queue.reset();
    Reports.forgetReports();
  }
  Model.afterFork();
  M.unlock();
}
