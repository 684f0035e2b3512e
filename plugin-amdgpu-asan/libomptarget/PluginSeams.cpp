//===- PluginSeams.cpp - Devices, memory and launches ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Construct.h"
#include "HsaSeams.h"
#include "Library.h"
#include "PluginDevice.h"
#include "ProcessHooks.h"
#include "Sanitizer.h"
#include "Seams.h"
#include "TaskTool.h"
#include "launch/ArgumentSegment.h"
#include "print/Console.h"
#include "llvm/BinaryFormat/ELF.h"

using namespace llvm;
using namespace llvm::omp::target;
using namespace llvm::omp::target::plugin;
using namespace omptarget_asan;

extern "C" void __tgt_rtl_init();

static constexpr uint64_t DefaultHeapSize = 512 << 20;

/// A launch adds its Id, with this bit that no address has, to the buffers that
/// its stream frees when it is done. That is how we learn of its end.
static constexpr uint64_t LaunchTag = uint64_t(1) << 63;
/// On all devices.
static std::atomic<uint64_t> LaunchesInFlight;

/// If exit() tore the devices down under a running kernel, its thread would
/// wait forever, and libomp for that thread. One more reference prevents it.
static void outliveRunningKernels() {
  if (LaunchesInFlight)
    __tgt_rtl_init();
}

static void beginLaunch(PluginDevice &D, uint32_t Id,
                        AsyncInfoWrapperTy &Stream) {
  // It runs before libomptarget's own handler, which is older.
  [[maybe_unused]] static int Once = std::atexit(outliveRunningKernels);
  ++LaunchesInFlight;
  ++D.LaunchesInFlight;
  Stream.freeAllocationAfterSynchronization(
      reinterpret_cast<void *>(LaunchTag | Id));
}

static void endLaunch(PluginDevice &D, uint32_t Id) {
  --LaunchesInFlight;
  --D.LaunchesInFlight;
  if (Id)
    Sanitizer::get().endLaunch(D, Id);
}

bool seam::isEnabled() { return Sanitizer::get().isEnabled(); }

void seam::noticeImage(const __tgt_device_image &Image) {
  Sanitizer::get().noticeImage(bytesOf(Image));
  if (isEnabled() &&
      (sharesHostMemory() || Sanitizer::get().options().ZeroCopy))
    unified::watchHostHeap();
}

void seam::attach(GenericDeviceTy &Device, uint64_t Agent) {
  // It allocates behind our back, and replays without us.
  if (isEnabled() && BoolEnvar("LIBOMPTARGET_RECORD", false))
    Reporter::fail(createStringError(
        "LIBOMPTARGET_RECORD cannot be used with the sanitizer"));
  Device.Sanitized = new PluginDevice(Device, Agent);
  Sanitizer::get().attach(*Device.Sanitized);
}

Error seam::detach(GenericDeviceTy &Device) {
  std::unique_ptr<PluginDevice> Ours(Device.Sanitized);
  if (!Ours)
    return Error::success();
  Console::get().detach(*Ours);
  Error E = Sanitizer::get().detach(*Ours);
  Device.Sanitized = nullptr;
  return E;
}

bool seam::mayUnload() { return !isForkedChild(); }

bool seam::loadImage(GenericDeviceTy &Device, plugin::DeviceImageTy &Loaded,
                     StringRef Original) {
  if (!Device.Sanitized)
    return false;
  auto FindGlobal = [&](StringRef Name, uint64_t Size) -> Expected<uint64_t> {
    GlobalTy Global(Name.str(), Size);
    if (Error E = Device.Plugin.getGlobalHandler().getGlobalMetadataFromDevice(
            Device, Loaded, Global))
      return E;
    return addressOf(Global.getPtr());
  };
  // The address tells which of the host's modules the image belongs to.
  StringRef Bytes = Original.starts_with(ELF::ElfMagic)
                        ? Original
                        : Loaded.getMemoryBuffer().getBuffer();
  Expected<const Image *> I = Sanitizer::get().loadImage(
      *Device.Sanitized, Bytes, FindGlobal,
      {UInt64Envar("LIBOMPTARGET_HEAP_SIZE", DefaultHeapSize),
       UInt64Envar("LIBOMPTARGET_HEAP_SIZE", seam::defaultRuntimeHeapSize())});
  // libomptarget would go on, and run the region on the host without checks.
  if (!I)
    Reporter::fail(I.takeError());
  Device.Sanitized->setImage(Loaded.getId(), **I);
  return (*I)->isChecked();
}

bool seam::mayRecycle(uint64_t Size) {
  // To HSA a kept block is live, so a dangling pointer would seem to lead into
  // another library's memory. The program's small objects lie in our slabs.
  return !isEnabled() || Size <= 8192;
}

Expected<void *> GenericDeviceTy::dataAlloc(int64_t Size, void *HostPtr,
                                            TargetAllocTy Kind) {
  if (!Sanitized || Size <= 0 || !Sanitizer::get().isRecording() ||
      seam::tracesAllocations(*this))
    return dataAllocUnchecked(Size, HostPtr, Kind);
  MemoryKind Where = Kind == TARGET_ALLOC_HOST     ? MemoryKind::Pinned
                     : Kind == TARGET_ALLOC_SHARED ? MemoryKind::Shared
                                                   : MemoryKind::Device;
  auto Allocate = [&] {
    return Sanitizer::get().model().allocate(*Sanitized, Size, Where,
                                             addressOf(HostPtr));
  };
  Expected<uint64_t> Address = Allocate();
  // The shadow of the race checks gives way to the program's data.
  if (!Address &&
      expectedToOptional(Sanitizer::get().races().releaseShadow(*Sanitized))
          .value_or(false)) {
    consumeError(Address.takeError());
    Address = Allocate();
  }
  if (!Address)
    return Address.takeError();
  return reinterpret_cast<void *>(*Address);
}

Error GenericDeviceTy::dataDelete(void *TgtPtr, TargetAllocTy Kind) {
  if (Sanitized && addressOf(TgtPtr) & LaunchTag) {
    endLaunch(*Sanitized, uint32_t(addressOf(TgtPtr)));
    return Error::success();
  }
  if (Sanitized) {
    Sanitizer::get().data().freed(addressOf(TgtPtr));
    Expected<bool> WasOurs = Sanitizer::get().model().free(addressOf(TgtPtr));
    if (!WasOurs || *WasOurs)
      return WasOurs.takeError();
  }
  return dataDeleteUnchecked(TgtPtr, Kind);
}

static std::atomic<bool> HasPromisedHostMemory;

void seam::promisedHostMemory() { HasPromisedHostMemory = true; }

bool seam::allowsZeroCopy() {
  if (!isEnabled())
    return true;
  bool Allows = Sanitizer::get().options().ZeroCopy;
  // libomptarget asks again for each library.
  static std::atomic<bool> HasTold;
  if (!HasTold.exchange(true))
    Sanitizer::get().faults().inform(
        Allows ? "automatic zero-copy is on: maps make no device copies, and "
                 "kernels are checked as with unified shared memory"
               : "automatic zero-copy is off, so that maps make device copies "
                 "that can be checked; zero_copy=1 turns it on");
  return Allows;
}

void seam::locked(void *HostPointer, void *DevicePointer, uint64_t Size) {
  Sanitizer::get().model().lockedMemory().lock(
      HostPointer, {addressOf(DevicePointer), addressOf(DevicePointer) + Size});
}

void seam::unlocked(void *HostPointer) {
  Sanitizer::get().model().lockedMemory().unlock(HostPointer);
}

uint64_t seam::argumentSegmentSize(uint64_t StockSize, uint64_t ExplicitSize) {
  uint64_t Count = divideCeil(ExplicitSize, sizeof(uint64_t));
  return std::max(StockSize, Count * sizeof(uint64_t) + roomForPlan(Count));
}

/// A generic-mode kernel gives its last wave to the main thread.
static uint32_t mainThreadOf(const GenericDeviceTy &Device,
                             const seam::Dispatch &D) {
  const KernelEnvironmentTy &Environment =
      const_cast<GenericKernelTy &>(D.Kernel).getKernelEnvironmentForKernel();
  if (Environment.Configuration.ExecMode != omp::OMP_TGT_EXEC_MODE_GENERIC)
    return 0;
  return alignDown(D.NumThreads - 1, Device.getWarpSize());
}

static ArrayRef<uint64_t> valuesOf(const seam::Dispatch &D) {
  return {static_cast<const uint64_t *>(D.Arguments),
          D.ExplicitSize / sizeof(uint64_t)};
}

static TargetRegion regionOf(const GenericDeviceTy &Device,
                             const seam::Dispatch &D) {
  ArrayRef<uint64_t> Values = valuesOf(D);
  TargetRegion Region;
  Region.KernelName = intern(D.Kernel.getName());
  Region.MainThread = mainThreadOf(Device, D);
  Region.Arguments.resize(Values.size());
  bool HasXnack = Device.Sanitized->xnack() == Xnack::On;
  if (sharesHostMemory() || (HasPromisedHostMemory && HasXnack)) {
    Region.Host = HasXnack ? HostAccess::Allowed : HostAccess::LacksXnack;
    Region.Launched = currentEvent();
  }
  // The plugin's own argument comes first. A kernel with none runs
  // constructors.
  if (const Construct *C = Construct::current();
      C && !Values.empty() && C->Arguments.size() <= Values.size()) {
    Region.Directive = C->Item.Directive;
    std::copy_backward(C->Arguments.begin(), C->Arguments.end(),
                       Region.Arguments.end());
  }
  for (auto [Argument, Value] : zip(Region.Arguments, Values))
    Argument.Value = Value;
  return Region;
}

Error seam::prepareDispatch(GenericDeviceTy &Device, const Dispatch &D,
                            AsyncInfoWrapperTy &Stream) {
  // libomptarget leaves no room beyond the frames that the compiler knows of,
  // and those of Flang's runtime alone are larger than its default.
  if (D.FixedStackSize >= D.DynamicStackSize)
    D.DynamicStackSize += D.FixedStackSize;
  const Image *I = Device.Sanitized->findImage(D.Kernel.getImage().getId());
  char *Implicit = static_cast<char *>(D.Arguments) + D.ExplicitSize;
  if (I->prints()) {
    Expected<uint64_t> Printer = Console::get().printerOf(*Device.Sanitized);
    if (!Printer)
      return Printer.takeError();
    std::memcpy(Implicit + abi::Printer::Offset, &*Printer, sizeof(*Printer));
  }

  Expected<LaunchPlan> Plan = Sanitizer::get().beginLaunch(
      *Device.Sanitized, *I,
      {regionOf(Device, D), D.NumTeams, D.LDSSize - D.StaticLDSSize,
       D.FixedStackSize,
       D.UsesDynamicStack ? std::optional(D.DynamicStackSize) : std::nullopt,
       D.UsesDynamicStack ? largestStack(D.Agent, D.NumTeams, D.NumThreads) : 0,
       D.NumThreads},
      currentDirective, races::currentTask());
  if (!Plan)
    return Plan.takeError();
  beginLaunch(*Device.Sanitized, Plan->Header.Id, Stream);
  if (!I->isChecked())
    return Error::success();

  writePlan(Implicit, *I, D.Kernel.getName(), valuesOf(D), *Plan);
  D.DynamicStackSize = Plan->Header.StackSize;
  if (Plan->Header.TeamMemory) {
    D.LDSSize = D.StaticLDSSize;
    Stream.freeAllocationAfterSynchronization(
        reinterpret_cast<void *>(Plan->Header.TeamMemory));
  }
  return Error::success();
}

void seam::kernelsMayHaveEnded() {
  Console::get().flush();
  if (isEnabled())
    Sanitizer::get().faults().collect();
}
