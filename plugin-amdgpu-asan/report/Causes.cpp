//===- Causes.cpp - Causes that need few facts ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Causes.h"
#include "report/Explanation.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace omptarget_asan;

static std::string addressOf(const Explanation &Out) {
  return hex(Out.report().What.bytes().Begin);
}

void cause::LimitExceeded::explain(Explanation &Out) const {
  switch (Which) {
  case DynamicLDS:
    return Out.setHint("its size is the larger of the ompx_dyn_cgroup_mem "
                       "clause and LIBOMPTARGET_SHARED_MEMORY_SIZE.");
  case Heap:
    return Out.setHint("the device heap is full. LIBOMPTARGET_HEAP_SIZE sets "
                       "its size in bytes.");
  case Stack:
    return Out.setHint("the thread's stack is full. LIBOMPTARGET_STACK_SIZE "
                       "sets its size in bytes.");
  }
}

void cause::Trap::explain(Explanation &Out) const {
  switch (Reason) {
  case abi::TrapCause::Builtin:
    return Out.note("the kernel ran into __builtin_trap, or a trap that the "
                    "compiler put there");
  case abi::TrapCause::Abort:
    return Out.note("the kernel called abort");
  case abi::TrapCause::Unreachable:
    Out.note("the kernel reached code that the compiler took for unreachable");
    return Out.setHint("look for __builtin_unreachable, or for a C++ function "
                       "that ends without returning its value.");
  case abi::TrapCause::PureVirtualCall:
    Out.note("the kernel called a pure virtual function");
    return Out.setHint("an object has the functions of its base class while "
                       "that is being constructed or destroyed.");
  case abi::TrapCause::Runtime:
    return Out.note("the OpenMP device runtime gave up, as it does on what it "
                    "does not support, such as omp_set_lock");
  }
}

void cause::UnusedHeap::explain(Explanation &Out) const {
  Out.note(addressOf(Out) + " is in an unused part of the device heap");
}

void cause::NotAFunction::explain(Explanation &Out) const {
  Out.note(addressOf(Out) + (Out.report().Kind == BugKind::NullDereference
                                 ? " is a null pointer, or an offset from one"
                                 : " is not the address of a device function"));
  if (IsHostAddress)
    Out.setHint("it is a host address. Take the function's address on the "
                "device, or declare the function with 'declare target "
                "indirect'.");
}

void cause::NotAllocated::explain(Explanation &Out) const {
  Out.note(addressOf(Out) + " did not come from " + Allocator);
}

void cause::AllocatedOnOtherDevice::explain(Explanation &Out) const {
  Out.setHint(formatv("it was allocated on device {0}.", Owner));
}

void cause::FreedByHost::explain(Explanation &Out) const {
  Out.setHint(Out.report().Object->Kind == MemoryObject::Explicit
                  ? "this is not the host's heap; free it through OpenMP, as "
                    "with omp_target_free."
                  : "this is a device address, which the host cannot free.");
}

void cause::WrongSide::explain(Explanation &Out) const {
  StringRef Verdict = " is not an address that the device was given";
  if (IsOtherSides)
    Verdict = Out.report().What.CopyEnd == Access::DeviceSide
                  ? " is a host address, but is given as the device's"
                  : " is a device address, but is given as the host's";
  Out.note(addressOf(Out) + Verdict);
}

void cause::HostPoison::explain(Explanation &Out) const {
  Out.note(hex(Address) + " is the first byte that the host may not use");
}

void cause::PartlyMapped::explain(Explanation &Out) const {
  std::string Remedy;
  if (!Part.empty() && !Whole.empty())
    Remedy = formatv(" Copy only '{0}', or map '{1}' in the first place.", Part,
                     Whole);
  Out.setHint(
      "the item is only partly mapped, so libomptarget copies none of it." +
      Remedy);
}

void cause::NeverReleased::explain(Explanation &Out) const {
  Out.note("the " + nounFor(Object) +
           (Object.Kind == MemoryObject::Explicit ? " was never freed"
                                                  : " was never unmapped"));
}
