//===- DataSeams.cpp - What the data checks are told ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Construct.h"
#include "PluginDevice.h"
#include "PluginManager.h"
#include "Sanitizer.h"
#include "Seams.h"
#include "data/Diagnosis.h"
#include "data/UncheckedCode.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace abi::host_data;

static data::DataChecker &checker() { return Sanitizer::get().data(); }

data::Directive omptarget_asan::currentDirective() {
  const Construct *Current = Construct::current();
  return {Current ? Current->Item : MapItem(), currentEvent()};
}

bool seam::followsData(DeviceTy &Device) {
  return checkedDevice(Device) && checker().isEnabled();
}

int seam::drain(DeviceTy &Device, AsyncInfoTy &Stream) {
  if (!static_cast<__tgt_async_info *>(Stream)->Queue)
    return OFFLOAD_SUCCESS;
  int Result = Device.synchronize(Stream);
  kernelsMayHaveEnded();
  return Result;
}

int seam::copyAndFollow(DeviceTy &Device, Direction Way, void *From, void *To,
                        int64_t Size, AsyncInfoTy &Stream,
                        DeviceTy *Destination) {
  // What was copied is looked at, so the copy cannot be left for later.
  if (drain(Device, Stream) != OFFLOAD_SUCCESS)
    return OFFLOAD_FAIL;
  // A firstprivate variable has just been allocated for this copy.
  if (const Construct *Current = Construct::current();
      Way == ToDevice && Current &&
      Current->Item.Clause.has(MapClause::Private))
    checker().allocated(*checkedDevice(Device), rangeOf(To, Size),
                        /*IsFilled=*/true);
  auto Copy = [&] {
    GenericPluginTy &Plugin = *Device.RTL;
    int32_t Id = Device.RTLDeviceID;
    int Result = Way == ToDevice ? Plugin.data_submit(Id, To, From, Size)
                 : Way == FromDevice
                     ? Plugin.data_retrieve(Id, To, From, Size)
                     : Plugin.data_exchange(Id, From, Destination->RTLDeviceID,
                                            To, Size);
    return Result == OFFLOAD_SUCCESS;
  };
  return checker().copy({addressOf(From), Way != ToDevice},
                        {addressOf(To), Way != FromDevice}, Size,
                        currentDirective, Copy)
             ? OFFLOAD_SUCCESS
             : OFFLOAD_FAIL;
}

static void report(const std::optional<data::BadRead> &Read, uint64_t Caller) {
  if (!Read)
    return;
  // The stack begins in checked code, at the load that the report names.
  Event Here = Event::capture();
  SmallVector<void *> Stack;
  for (uint64_t Frame : Here.returnAddresses())
    if (Frame == Caller || !Stack.empty())
      Stack.push_back(abi::objectAt<void>(Frame));
  if (Read->Why->Load && !Stack.empty())
    Stack[0] = abi::objectAt<void>(Read->Why->Load.returnAddresses()[0]);
  if (!Stack.empty())
    Here = Event::fromStack(Stack, Here.thread());
  Sanitizer::get().faults().check(nullptr, {[&] { return Here; }, "", false},
                                  [&](const ProgramState &Known) {
                                    return diagnoseHostRead(*Read, Known);
                                  });
}

void seam::copyingOnHost(void *To, const void *From, uint64_t Size) {
  if (checker().isEnabled())
    report(checker().copyOnHost(rangeOf(To, Size), addressOf(From), 0, 0), 0);
}

namespace {
/// The program may look at errno after the access that a hook comes before.
struct KeepErrno {
  ~KeepErrno() { errno = Saved; }
  int Saved = errno;
};
} // namespace

/// An address in the function whose call of unchecked code is under way, or 0.
static thread_local uint64_t WaitingCaller;

[[gnu::always_inline]] static inline uint64_t caller() {
  return addressOf(__builtin_return_address(0));
}

// Checked host code calls these; see HostData.h.
extern "C" {

void __omptarget_asan_host_attach(WatchTable *Table) {
  checker().enable();
  if (!checker().isEnabled())
    return;
  data::observeFrees([](Range Block) { checker().forget(Block); });
  *Table = checker().attachHost();
}

uint64_t __omptarget_asan_host_read(void *Pointer, uint64_t Size,
                                    uint32_t Flags) {
  KeepErrno Kept;
  data::DataChecker::HostRead Read =
      checker().read(rangeOf(Pointer, Size), Flags, caller());
  report(Read.Bug, caller());
  return Read.Uninitialized;
}

void __omptarget_asan_host_write(void *Pointer, uint64_t Size, uint32_t Flags,
                                 uint64_t Uninitialized, void *From) {
  KeepErrno Kept;
  checker().write(rangeOf(Pointer, Size), Flags, Uninitialized, addressOf(From),
                  caller());
}

void __omptarget_asan_host_copy(void *To, void *From, uint64_t Size,
                                uint32_t Flags) {
  KeepErrno Kept;
  report(
      checker().copyOnHost(rangeOf(To, Size), addressOf(From), Flags, caller()),
      caller());
}

void __omptarget_asan_host_use(void *Pointer, uint64_t Size) {
  KeepErrno Kept;
  report(checker().use(rangeOf(Pointer, Size), caller()), caller());
}

void __omptarget_asan_host_forget(void *Pointer, uint64_t Size) {
  checker().forget(rangeOf(Pointer, Size));
}

void __omptarget_asan_host_expose(void *Pointer, uint64_t Size,
                                  uint32_t Flags) {
  KeepErrno Kept;
  checker().expose(addressOf(Pointer), Size, Flags & MayBeKept);
  if (Flags & TellsReturn)
    WaitingCaller = caller();
}

void __omptarget_asan_host_array(const abi::Descriptor *Array,
                                 abi::ArrayUse Use) {
  KeepErrno Kept;
  uint64_t Caller = caller();
  Array->forEachRun([&](uint64_t Address, uint64_t Size) {
    if (Use == abi::ArrayUse::Write)
      return checker().expose(Address, Size, /*MayBeKept=*/false);
    uint32_t Flags = Use == abi::ArrayUse::Compute ? uint32_t(WillBeUsed) : 0;
    report(checker().read({Address, Address + Size}, Flags, Caller).Bug,
           Caller);
  });
}

void __omptarget_asan_host_return() { WaitingCaller = 0; }

void __omptarget_asan_host_enter(void *ReturnAddress) {
  if (data::isUncheckedCaller(addressOf(ReturnAddress), WaitingCaller))
    checker().enteredFromUncheckedCode();
}

} // extern "C"
