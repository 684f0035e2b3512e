//===- MemorySeams.cpp - Copies, and what the user allocates --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Construct.h"
#include "PluginDevice.h"
#include "PluginManager.h"
#include "RaceSeams.h"
#include "Sanitizer.h"
#include "Seams.h"

using namespace llvm;
using namespace omptarget_asan;

void seam::allocatedByUser(void *Pointer, const char *Routine) {
  Event Where = currentEvent();
  Sanitizer::get().claim(addressOf(Pointer), [&](Allocation &A) {
    A.Use = Allocation::Purpose::Explicit;
    A.Name = Routine;
    A.Created = Where;
  });
}

bool seam::mayFree(DeviceTy &Device, void *Pointer) {
  omptarget_asan::Device *D = checkedDevice(Device);
  if (!D)
    return true;
  if (!Sanitizer::get().checkTargetFree(*D, addressOf(Pointer),
                                        currentOperation()))
    return false;
  races::noteRelease(*D, addressOf(Pointer));
  Event Where = currentEvent();
  Sanitizer::get().model().annotate(addressOf(Pointer),
                                    [&](Allocation &A) { A.Released = Where; });
  return true;
}

bool seam::mayFreeOnHost(void *Pointer) {
  return !isEnabled() || Sanitizer::get().checkHostFree(addressOf(Pointer));
}

bool seam::mayCopy(DeviceTy &Device, Direction Way, const void *From, void *To,
                   int64_t Size) {
  // The item has no device copy, and its directive is about to fail.
  if (const Construct *C = Construct::current(); C && C->HasRefusedItem)
    return false;
  omptarget_asan::Device *D = checkedDevice(Device);
  if (!D || !Size)
    return true;
  TransferEnd Source = {addressOf(From), uint64_t(Size), false,
                        Way != Direction::ToDevice};
  TransferEnd Target = {addressOf(To), uint64_t(Size), true,
                        Way != Direction::FromDevice};
  if (!Sanitizer::get().checkTransfer(*D, Source, Target, currentOperation()))
    return false;
  races::noteCopy(*D, Source.Address, Source.IsOnDevice, Target.Address,
                  Target.IsOnDevice, Size);
  return true;
}
