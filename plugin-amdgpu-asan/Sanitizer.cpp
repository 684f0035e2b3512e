//===- Sanitizer.cpp - The sanitizer's host side --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Sanitizer.h"
#include "ProcessHooks.h"
#include "data/Diagnosis.h"
#include "races/Diagnosis.h"
#include "report/HostMemory.h"

using namespace llvm;
using namespace omptarget_asan;

Sanitizer::Sanitizer(const Options &Opts) : Opts(Opts) {
  hookProcess(Faults);
  Faults.addFamily([this](Report &R, const abi::Record &Fault,
                          const TargetRegion *, const ProgramState &Known) {
    data::addCause(R, Fault.What, Data, Known);
  });
  Faults.addFamily(races::addCause);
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
  MappingModel::Access Known = Model.lock();
  if (!isRecording() || Enabled.exchange(true))
    return;
  hookHostSanitizer();
  Known->Memory.enable(Opts.Redzone, uint64_t(Opts.QuarantineSizeMB) << 20);
}

void Sanitizer::noticeImage(StringRef Bytes) {
  if (!Enabled && Image::hasChecks(Bytes))
    enable();
  if (Image::hasDataChecks(Bytes))
    Data.enable();
}

void Sanitizer::attach(Device &D) {
  Faults.attach(D);
  Planner.attach(D);
}

Error Sanitizer::detach(Device &D) {
  Faults.detach(D, Enabled && Opts.DetectLeaks);
  Planner.detach(D);
  Data.detach(D);
  // LeakSanitizer would take these bounds for pointers.
  Model.lock()->Host.forget(abi::AllMemory);
  return joinErrors(Races.releaseShadow(D).takeError(), Model.detach(D));
}

Expected<const Image *> Sanitizer::loadImage(Device &D, StringRef Bytes,
                                             Image::FindGlobalFn FindGlobal,
                                             HeapSizes Heap) {
  Expected<std::unique_ptr<Image>> Loaded = Image::create(Bytes, FindGlobal);
  if (!Loaded)
    return Loaded.takeError();
  const Image &I = **Loaded;
  if (I.isChecked())
    enable();
  Faults.addImage(D, I);
  Data.addImage(I);
  if (Error E = Planner.addImage(D, std::move(*Loaded), Heap))
    return E;
  if (Enabled &&
      (Poison.doKernelsPoison() || I.uses(abi::ImageInfo::UsesPoison)))
    if (Error E = Poison.letKernelsPoison())
      return E;
  return &I;
}

void Sanitizer::claim(uint64_t Address,
                      function_ref<void(Allocation &)> Describe) {
  std::optional<Allocation> Claimed;
  Model.annotate(Address, [&](Allocation &A) {
    Describe(A);
    if (Data.isEnabled() && A.Kind == MemoryKind::Device)
      Claimed = A;
  });
  // Other memory is copied to before it is claimed, and has told them itself.
  if (Claimed && Claimed->Use == Allocation::Purpose::Explicit)
    Data.allocated(*Claimed->Owner, Claimed->Object, /*IsFilled=*/false);
  if (Error E = Poison.prepare(Address))
    Reporter::fail(std::move(E));
}

bool Sanitizer::setPoison(Range Bytes, bool IsPoisoned) {
  Expected<bool> IsOurs = Poison.set(Bytes, IsPoisoned);
  if (!IsOurs)
    Reporter::fail(IsOurs.takeError());
  if (!*IsOurs && IsPoisoned)
    Model.lock()->Host.forget(Bytes);
  return *IsOurs;
}

bool Sanitizer::checkTransfer(Device &D, const TransferEnd &From,
                              const TransferEnd &To, const Operation &Current) {
  bool AllowUnknown = Current.AllowUnknown || Opts.AllowUnmapped;
  for (const TransferEnd *End : {&From, &To}) {
    if (End->IsOnDevice)
      Model.lock()->Adopted.adopt(D, End->Address);
    if (!Faults.check(&D, Current, [&](const ProgramState &Known) {
          return diagnoseTransfer(*End, AllowUnknown, Known);
        }))
      return false;
  }
  Range Written = {To.Address, To.Address + To.Size};
  if (To.IsOnDevice && From.IsOnDevice)
    Model.lock()->Copied.forget(Written);
  else if (To.IsOnDevice)
    noteCopy(D, From.Address, Written, Current.AllowUnknown);
  return true;
}

void Sanitizer::noteCopy(Device &D, uint64_t From, Range To,
                         bool SharesHostMemory) {
  MappingModel::Access Known = Model.lock();
  Known->Copied.noteCopy(From, To, [&](uint64_t Pointer) {
    if (!SharesHostMemory || !unified::mayBePointer(Pointer))
      return false;
    if (D.xnack() == Xnack::On)
      return true;
    // Without XNACK, kernels reach only what some library has given the GPU.
    Known->Adopted.adopt(D, Pointer);
    return Known->Map.find(Pointer) != nullptr;
  });
}

bool Sanitizer::checkTargetFree(Device &D, uint64_t Address,
                                const Operation &Current) {
  return Faults.check(&D, Current, [&](const ProgramState &Known) {
    return diagnoseTargetFree(Address, D, Known);
  });
}

bool Sanitizer::checkHostFree(uint64_t Address) {
  // This spares most calls of free() the locks.
  if (!Model.mayHaveAllocated(Address))
    return true;
  return Faults.check(nullptr, {[] { return Event::capture(); }, "", false},
                      [&](const ProgramState &Known) {
                        return diagnoseHostFree(Address, Known);
                      });
}

void Sanitizer::warnOfUncheckedHostMemory(const Image &I) {
  if (!findHostShadow())
    Faults.warnOnce(
        "kernels' accesses to the host's heap, stack and globals are not "
        "checked, because the host's code has no AddressSanitizer; build it "
        "with -fsanitize=address too");
  else if (!I.uses(abi::ImageInfo::ReadsHostShadow))
    Faults.warnOnce(
        "some of the kernels' accesses to the host's memory are not checked, "
        "because an earlier release linked them; link the program again");
}

Expected<LaunchPlan>
Sanitizer::beginLaunch(Device &D, const Image &I, LaunchRequest Request,
                       function_ref<data::Directive()> Launcher,
                       races::TaskId Task) {
  LaunchPlan Plan;
  bool IsChecked = Enabled && I.isChecked() && Kernels.accepts(Request.Region);
  HostAccess &Host = Request.Region.Host;
  if (Opts.AllowUnmapped && D.xnack() == Xnack::On)
    Host = HostAccess::Allowed;
  Request.AllowUnknown = Opts.AllowUnmapped || Host == HostAccess::Allowed;
  if (IsChecked && Host == HostAccess::Allowed)
    warnOfUncheckedHostMemory(I);
  if (I.isChecked()) {
    if (Error E = Planner.plan(D, I, Request, IsChecked).moveInto(Plan))
      return E;
  } else if (Enabled) {
    Faults.warnOnce(
        "a kernel runs from an image that has no checks, so its accesses are "
        "not checked; compile and link it with -fsanitize=address");
  }
  if (!Enabled) {
    races::turnChecksOff(I, Request.Region, Plan);
    return Plan;
  }

  // A kernel without arguments runs constructors, before anything is mapped.
  bool Followed = Data.isEnabled() && !Request.Region.Arguments.empty();
  Plan.Header.Id = Faults.beginLaunch(D, Request.Region, IsChecked);
  if (Followed && !Data.checksHost())
    Faults.warnOnce("the host's reads of stale and uninitialized data are not "
                    "checked, because its code has no AddressSanitizer");
  if (Followed)
    Data.beginLaunch(D, I, Request.Region, Launcher(), IsChecked, Plan);
  if (!IsChecked || !Opts.DetectRaces)
    races::turnChecksOff(I, Request.Region, Plan);
  else if (Error E = Races.beginLaunch(
               D, I, Request, [&] { return Launcher().Item; }, Task, Plan))
    return E;
  return Plan;
}

void Sanitizer::endLaunch(Device &D, uint32_t Id) {
  Data.endLaunch(D, Id);
  Faults.endLaunch(D, Id);
  Races.endLaunch(D, Id);
}

void Sanitizer::atExit() {
  if (Kernels.hasRefusedAll())
    Faults.warnOnce(("no target region was checked, because kernels=" +
                     Opts.Kernels->text() +
                     " matches the function or the file of none that ran")
                        .str());
  data::DataChecker::Work Done = Data.work();
  Faults.noteComparisons(Done.HostBytesCompared, Done.DeviceBytesRead);
  Faults.atExit();
}
