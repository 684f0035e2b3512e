//===- FailureSeams.cpp - Fatal errors ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Construct.h"
#include "PluginDevice.h"
#include "Sanitizer.h"
#include "Seams.h"
#include "hsa.h"
#include "hsa_ext_amd.h"
#include "print/Console.h"
#include <cstdarg>

using namespace llvm;
using namespace omptarget_asan;

/// What this thread's fatal error, if it has one, will be about.
static thread_local RuntimeFailure::Type FailureKind = RuntimeFailure::OnHost;
static thread_local int FailingDevice;
static thread_local std::optional<uint64_t> FaultAddress;

void seam::usesDevice(int Number) { FailingDevice = Number; }

static void noteDeath(uint64_t Agent, RuntimeFailure::Type Kind) {
  FailureKind = Kind;
  FailingDevice = PluginDevice::numberOf(Agent);
  // What the kernel has printed and found comes before HSA's message.
  Console::get().flushUrgently();
  Sanitizer::get().faults().collectUrgently();
}

void seam::queueHasFailed(uint64_t Agent, int Status) {
  constexpr int Exception = 0x1016; // HSA_STATUS_ERROR_EXCEPTION
  noteDeath(Agent, Status == Exception ? RuntimeFailure::Trap
                                       : RuntimeFailure::OnDevice);
}

void seam::memoryHasFaulted(uint64_t Agent, uint64_t Address,
                            uint32_t Reasons) {
  // The others are the hardware's own faults, or have no address.
  constexpr uint32_t BadAccess =
      HSA_AMD_MEMORY_FAULT_PAGE_NOT_PRESENT | HSA_AMD_MEMORY_FAULT_READ_ONLY |
      HSA_AMD_MEMORY_FAULT_NX | HSA_AMD_MEMORY_FAULT_HOST_ONLY;
  if (!(Reasons & ~BadAccess))
    FaultAddress = Address;
  noteDeath(Agent, FaultAddress ? RuntimeFailure::MemoryFault
                                : RuntimeFailure::OnDevice);
}

/// Whether the user has been told the cause of this thread's fatal error.
static bool isExplained() {
  if (FailureKind != RuntimeFailure::OnHost)
    return FailureKind == RuntimeFailure::Trap &&
           Console::get().hasSeenAssertion();
  const Construct *Current = Construct::current();
  return (Current && Current->HasRefusedItem) || !PluginDevice::hasAny();
}

void seam::fatalError(const char *Format, ...) {
  char Message[1024];
  va_list Arguments;
  va_start(Arguments, Format);
  std::vsnprintf(Message, sizeof(Message), Format, Arguments);
  va_end(Arguments);
  std::fputs(Message, stderr);
  if (isEnabled())
    Sanitizer::get().faults().fail(
        {FailureKind, FailingDevice, FaultAddress, Message},
        {currentEvent, "", false}, isExplained());
}
