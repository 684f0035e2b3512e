//===- RuntimeFailures.cpp - When libomptarget gives up -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "RuntimeFailures.h"
#include "mapping/MappingTable.h"
#include "memory/Allocator.h"
#include "report/Explanation.h"
#include "report/HostMemory.h"
#include "report/Objects.h"
#include "report/Symbolizer.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace omptarget_asan;

namespace {

struct Unforeseen {
  RuntimeFailure Failure;
  /// A frame for each region that was running.
  StackTrace Running;
  /// Their arguments that may lead to the faulting address.
  SmallVector<StringRef> Unmapped;
  HostAccess Host = HostAccess::Refused;

  void explain(Explanation &Out) const {
    Out.note(StringRef(Failure.Message).trim());
    if (Failure.Kind == RuntimeFailure::OnHost)
      return;
    Out.describeObject();
    if (Running.empty())
      return Out.note("no target region was running on this device, so the "
                      "kernel is probably another library's");
    if (Running.size() == 1)
      Out.note("frame #0 is the only target region that was running");
    else
      Out.note("these target regions were running, and the GPU does not tell "
               "in which it happened:",
               Running);
    for (StringRef Name : Unmapped)
      Out.note("it may come from '" + Name +
               "', which had no device copy when its region began");
    if (Failure.Address && Host == HostAccess::Allowed)
      Out.setHint("the host has no memory there that allows this access. Host "
                  "ASan has not poisoned the address, so no check could refuse "
                  "it, and its line is unknown.");
    else if (Failure.Kind != RuntimeFailure::OnDevice)
      Out.setHint(
          "no check saw this, so its line is unknown. Code has no checks if it "
          "was built without -fsanitize=address, opts out of them, or is left "
          "out by the option 'kernels'.");
  }
};

struct DeviceIsFull {
  uint64_t MappedBytes = 0;
  size_t NumMappings = 0;

  void explain(Explanation &Out) const {
    Out.note(
        formatv("the device has no room for it; all devices hold {0} bytes "
                "in {1} other mappings",
                MappedBytes, NumMappings));
    Out.setHint("check the length of the section, or unmap what is no longer "
                "needed.");
  }
};

} // namespace

static StackFrame frameOf(const TargetRegion &Region) {
  StackFrame Frame;
  Frame.Function = functionNameOf(Region.KernelName, Region.Directive.File);
  Frame.File = Region.Directive.File;
  Frame.Line = Region.Directive.Line;
  Frame.Column = Region.Directive.Column;
  Frame.Module = Region.KernelName;
  return Frame;
}

/// Whether \p Argument is a host pointer into the object at \p Address, which
/// may be only that of a page.
static bool mayLeadTo(const KernelArgument &Argument, uint64_t Address) {
  constexpr uint64_t PageSize = 4096;
  if (Argument.Kind != KernelArgument::Unmapped || Argument.Name.empty())
    return false;
  std::optional<HostObject> Object = findHostObject(Argument.Value);
  uint64_t End = Object ? Object->Addresses.End : Argument.Value + 1;
  return alignDown(Argument.Value, PageSize) <= Address &&
         Address < alignTo(End, PageSize);
}

static void diagnoseMemoryFault(Report &R, uint64_t Address,
                                const ProgramState &State) {
  R.What = {Access::Unknown, Address};
  R.Kind =
      isNearNull(Address) ? BugKind::NullDereference : BugKind::UnmappedAccess;
  if (const Allocation *A = State.Memory.findReleased(Address)) {
    R.Kind = BugKind::HeapUseAfterFree;
    R.setObject(describe(*A, State));
  }
}

Report
omptarget_asan::diagnoseRuntimeFailure(const RuntimeFailure &Failure,
                                       ArrayRef<const TargetRegion *> Running,
                                       const ProgramState &State) {
  Report R;
  R.Kind = BugKind::OffloadError;
  R.Device = Failure.Device;
  R.What.Kind = Access::Failure;
  R.Who = UnknownThread();
  if (Failure.Kind == RuntimeFailure::Trap) {
    R.Kind = BugKind::Trap;
    R.What.Kind = Access::Trap;
  } else if (Failure.Address) {
    diagnoseMemoryFault(R, *Failure.Address, State);
  }

  Unforeseen Why = {Failure, {}, {}};
  SmallDenseSet<StringRef> Kernels;
  for (const TargetRegion *Region : Running) {
    if (!Kernels.insert(Region->KernelName).second)
      continue;
    Why.Running.push_back(frameOf(*Region));
    Why.Host = Region->Host;
    for (const KernelArgument &Argument : Region->Arguments)
      if (Failure.Address && Why.Host != HostAccess::Allowed &&
          mayLeadTo(Argument, *Failure.Address))
        Why.Unmapped.push_back(Argument.Name);
  }
  if (Why.Running.size() == 1)
    R.Stack = Why.Running;
  R.Why = std::move(Why);
  return R;
}

Report omptarget_asan::diagnoseFailedMapping(uint64_t Size,
                                             const ProgramState &State) {
  Report R;
  R.Kind = BugKind::OutOfMemory;
  R.What = {Access::Map, std::nullopt, Size};
  DeviceIsFull Why;
  for (const Mapping &M : State.Mappings.all()) {
    Why.MappedBytes += M.Host.size();
    ++Why.NumMappings;
  }
  R.Why = Why;
  return R;
}
