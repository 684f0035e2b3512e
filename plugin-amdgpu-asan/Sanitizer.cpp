//===- Sanitizer.cpp - The sanitizer's host side --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Sanitizer.h"
#include "launch/ArgumentBounds.h"
#include "memory/ImageMemory.h"
#include "memory/Poisoning.h"
#include "report/DeviceFaults.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace std::chrono_literals;

static constexpr auto PollInterval = 20ms;
/// How long a running kernel may take to find a more telling access at a site.
static constexpr auto PatienceWithKernels = 1s;

Sanitizer::Sanitizer(const Options &Opts)
    : Opts(Opts), Memory(Map), Adopted(Map, Memory), Copied(Map),
      Symbols(Opts.Symbolize), Reports(this->Opts) {
  Lock Guard(M);
  if (Opts.Enable == Options::Switch::On)
    enable();
}

Sanitizer &Sanitizer::get() {
  static Sanitizer *Instance = [] {
    Expected<Options> Parsed = Options::parse(std::getenv("LIBOMPTARGET_ASAN"));
    if (!Parsed)
      Reporter::fail(createStringError("LIBOMPTARGET_ASAN: " +
                                       toString(Parsed.takeError())));
    return new Sanitizer(*Parsed);
  }();
  return *Instance;
}

void Sanitizer::enable() {
  if (isRecording() && !Enabled.exchange(true))
    Memory.enable(Opts.Redzone, uint64_t(Opts.QuarantineSizeMB) << 20);
}

void Sanitizer::noticeImage(StringRef Bytes) {
  if (Enabled || !Image::hasChecks(Bytes))
    return;
  Lock Guard(M);
  enable();
}

CheckedDevice &Sanitizer::stateOf(Device &D) {
  return **find_if(Devices,
                   [&](const auto &State) { return &State->device() == &D; });
}

void Sanitizer::attach(Device &D) {
  Lock Guard(M);
  Devices.push_back(std::make_unique<CheckedDevice>(D));
}

Error Sanitizer::detach(Device &D) {
  // Destroyed after the lock is released, since it may be waiting for it.
  std::unique_ptr<Watchdog> LastPoller;
  Lock Guard(M);
  drain(0s, /*CanReadDevices=*/true);
  settleCounts(stateOf(D));
  if (Enabled && Opts.DetectLeaks)
    reportLeaks(D);
  for (const Image &I : stateOf(D).images())
    Symbols.forgetImage(I);
  // Its shadow and queue are not freed: exit() may have left kernels running.
  erase_if(Devices, [&](const auto &State) { return &State->device() == &D; });
  if (Devices.empty())
    LastPoller = std::move(Poller);
  return Memory.detach(D);
}

void Sanitizer::reportLeaks(Device &D) {
  for (const Allocation &A : Map.all()) {
    if (std::optional<Report> R =
            A.Owner == &D ? diagnoseLeftover(A) : std::nullopt) {
      R->Device = D.number();
      report(std::move(*R), {[&] { return A.Created; }, "", false});
    }
  }
}

Error Sanitizer::allowPoisonEverywhere() {
  DevicesPoison = true;
  for (Allocation &A : Map.all())
    if (Error E = makePoisonable(Map, A))
      return E;
  return Error::success();
}

Expected<const Image *> Sanitizer::loadImage(Device &D, StringRef Bytes,
                                             Image::FindGlobalFn FindGlobal,
                                             uint64_t HeapSize) {
  Expected<std::unique_ptr<Image>> Loaded = Image::create(Bytes, FindGlobal);
  if (!Loaded)
    return Loaded.takeError();
  const Image &I = **Loaded;

  Lock Guard(M);
  CheckedDevice &State = stateOf(D);
  State.addImage(std::move(*Loaded));
  Symbols.addImage(I);
  if (I.isChecked())
    enable();
  Reports.log(1, formatv("amdgpu device {0} loads {1}, {2} checks", D.number(),
                         I.file().getFileName(),
                         I.isChecked() ? "with" : "without"));
  if (Error E = addImageMemory(Map, D, I))
    return E;
  if (I.uses(abi::ImageInfo::UsesHeap))
    if (Error E = State.createHeap(I, HeapSize, Map))
      return E;
  if (Enabled && (DevicesPoison || I.uses(abi::ImageInfo::UsesPoison)))
    if (Error E = allowPoisonEverywhere())
      return E;
  return &I;
}

Expected<uint64_t> Sanitizer::allocate(Device &D, uint64_t Size,
                                       MemoryKind Kind, uint64_t HostAddress) {
  Lock Guard(M);
  Locked.publish(Map);
  Expected<Allocation &> A = Memory.allocate(D, Size, Kind, HostAddress);
  if (!A)
    return A.takeError();
  Lowest = std::min(Lowest.load(), A->Block.Begin);
  Highest = std::max(Highest.load(), A->Block.End);
  return A->Object.Begin;
}

Expected<bool> Sanitizer::free(uint64_t Address) {
  Lock Guard(M);
  Allocation *A = Map.find(Address);
  if (!A || A->IsFreed || !A->isFromAllocator())
    return false;
  Copied.forget(A->Block);
  if (Error E = Memory.free(*A))
    return E;
  return true;
}

void Sanitizer::annotate(uint64_t Address,
                         function_ref<void(Allocation &)> Edit) {
  Lock Guard(M);
  Allocation *A = Map.find(Address);
  if (!A || A->IsFreed || !A->isFromAllocator())
    return;
  Map.edit(*A, Edit);
  if (DevicesPoison)
    if (Error E = makePoisonable(Map, *A))
      Reporter::fail(std::move(E));
}

void Sanitizer::addForeign(Range R) {
  Lock Guard(M);
  Map.addForeign(R);
}

bool Sanitizer::removeForeign(uint64_t Begin) {
  Lock Guard(M);
  return Map.removeForeign(Begin);
}

void Sanitizer::adoptForeign(Device &D, uint64_t Address) {
  Lock Guard(M);
  Locked.publish(Map);
  Adopted.adopt(D, Address);
}

bool Sanitizer::setPoison(Range Bytes, bool Poison) {
  Lock Guard(M);
  Allocation *A = Map.find(Bytes.Begin);
  if (!A || !A->hasExactBounds())
    return false;
  if (Error E = omptarget_asan::setPoison(Map, *A, Bytes, Poison))
    Reporter::fail(std::move(E));
  return true;
}

void Sanitizer::report(Report R, const Operation &Current) {
  Event Where = Current.Where();
  R.Who = HostThread{Where.thread(), Current.Item};
  if (!Current.Item.empty())
    R.Variable = Current.Item;
  R.Stack = Symbols.hostStack(Where);
  Reports.report(R);
}

bool Sanitizer::checkTransfer(Device &D, const TransferEnd &From,
                              const TransferEnd &To, const Operation &Current) {
  Lock Guard(M);
  Locked.publish(Map);
  for (const TransferEnd *End : {&From, &To}) {
    if (End->IsOnDevice)
      Adopted.adopt(D, End->Address);
    if (std::optional<Report> R = diagnoseTransfer(
            *End, Current.AllowUnknown || Opts.AllowUnmapped, programState())) {
      R->Device = D.number();
      report(std::move(*R), Current);
      return false;
    }
  }
  if (To.IsOnDevice && From.IsOnDevice)
    Copied.forget({To.Address, To.Address + To.Size});
  else if (To.IsOnDevice)
    Copied.noteCopy(From.Address, {To.Address, To.Address + To.Size});
  return true;
}

void Sanitizer::reportOversizedItem(Device &D, Range Bytes, uint64_t Anchor,
                                    bool IsWrite, const Operation &Current) {
  Lock Guard(M);
  Report R = diagnoseOversizedItem(Bytes, Anchor, IsWrite, programState());
  R.Device = D.number();
  report(std::move(R), Current);
}

bool Sanitizer::checkTargetFree(Device &D, uint64_t Address,
                                const Operation &Current) {
  Lock Guard(M);
  Locked.publish(Map);
  std::optional<Report> R = diagnoseTargetFree(Address, D, programState());
  if (!R)
    return true;
  R->Device = D.number();
  report(std::move(*R), Current);
  return false;
}

bool Sanitizer::checkHostFree(uint64_t Address) {
  if (Address < Lowest || Address >= Highest)
    return true;
  Lock Guard(M);
  std::optional<Report> R = diagnoseHostFree(Address, programState());
  if (!R)
    return true;
  report(std::move(*R), {[] { return Event::capture(); }, "", false});
  return false;
}

Expected<LaunchPlan> Sanitizer::planLaunch(Device &D, const Image &I,
                                           LaunchRequest Request) {
  Lock Guard(M);
  CheckedDevice &State = stateOf(D);
  Expected<LaunchPlan> Plan = State.plan(I, Request);
  if (!Plan || !Enabled)
    return Plan;

  ++Stats.CheckedLaunches;
  Reports.log(2, formatv("amdgpu device {0} launches {1}", D.number(),
                         Request.Region.KernelName));
  Request.AllowUnknown |= Opts.AllowUnmapped;
  Locked.publish(Map);
  for (const KernelArgument &Argument : Request.Region.Arguments)
    if (Argument.Kind != KernelArgument::Mapped)
      Adopted.adopt(D, Argument.Value);
  for (auto [Info, Argument] : zip(Plan->Arguments, Request.Region.Arguments))
    Info = boundsOf(Argument, Map, Request.AllowUnknown);
  Plan->Fields = Copied.guessBounds(I.fieldsOf(Request.Region.KernelName),
                                    Request.Region.Arguments);

  BitVector Changes = Map.shadow().takeChanges();
  for (const std::unique_ptr<CheckedDevice> &Each : Devices)
    Each->shadow().invalidate(Changes);
  if (Error E = State.enableChecks(*Plan, I, Request, Map.shadow()))
    return E;

  if (!Poller)
    Poller = std::make_unique<Watchdog>(PollInterval, [this] {
      Lock Guard(M);
      drain(PatienceWithKernels, /*CanReadDevices=*/true);
    });
  return Plan;
}

void Sanitizer::noteUncheckedLaunch() {
  if (!Enabled)
    return;
  Lock Guard(M);
  ++Stats.UncheckedLaunches;
  Reports.warnOnce(
      "a kernel runs from an image that has no checks, so its accesses are not "
      "checked; compile and link it with -fsanitize=address");
}

void Sanitizer::settleCounts(CheckedDevice &State) {
  FaultQueue *Queue = State.queue();
  if (!Queue)
    return;
  erase_if(Tallies, [&](const Tally &T) {
    if (T.Where == &State.device())
      T.Site->Count +=
          std::max(Queue->countFaults(T.Index), T.Reported) - T.Reported;
    return T.Where == &State.device();
  });
  Reports.lost(Queue->takeNumLost(), State.device().number());
}

void Sanitizer::drain(FaultQueue::Clock::duration Patience, bool CanReadDevices,
                      Producers Kernels) {
  for (const std::unique_ptr<CheckedDevice> &State : Devices) {
    FaultQueue *Queue = State->queue();
    if (!Queue)
      continue;
    std::vector<abi::Record> Faults = Queue->take(Patience, Kernels);
    for (const abi::Record &Fault : Faults) {
      Report R =
          diagnose(Fault, State->device(), State->findRegion(Fault.Launch),
                   programState(CanReadDevices));
      if (CanReadDevices)
        R.Count = Queue->countFaults(Fault.Site);
      Tallies.push_back(
          {&State->device(), Fault.Site, R.Count, &Reports.report(R)});
    }
    if (!Faults.empty() && CanReadDevices)
      Reports.lost(Queue->takeNumLost(), State->device().number());
  }
}

void Sanitizer::drainQueues(Producers Kernels) {
  Lock Guard(M);
  drain(0s, /*CanReadDevices=*/true, Kernels);
}

void Sanitizer::drainQueuesAndDie() {
  Lock Guard(M, 2s);
  drain(0s, /*CanReadDevices=*/false);
}

void Sanitizer::warnOnce(StringRef Message) {
  Lock Guard(M);
  Reports.warnOnce(Message);
}

void Sanitizer::atExit() {
  Lock Guard(M, 2s);
  drain(0s, /*CanReadDevices=*/false);
  const Allocator::Usage &Peak = Memory.peakBytes();
  Stats.PeakProgramBytes = Peak.Objects;
  Stats.PeakRedzoneBytes = Peak.Redzones;
  Stats.PeakQuarantineBytes = Peak.Quarantine;
  Stats.ShadowBytes = Map.shadow().bytes().size();
  Reports.atExit(Stats);
}
