//===- DeviceFaults.cpp - From a kernel's record to a report --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DeviceFaults.h"
#include "memory/Allocator.h"
#include "program/Image.h"
#include "report/HostMemory.h"
#include "report/Narrator.h"
#include "report/StrayPointers.h"
#include "report/Symbolizer.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace omptarget_asan;
using abi::Fault;
using Purpose = Allocation::Purpose;

namespace {

class Diagnosis {
public:
  Diagnosis(const abi::Record &Record, Device &D, const TargetRegion *Region,
            const Evidence &Known);

  Report run();

private:
  void explainAllocation(const Allocation *A);
  void explainUnknown();
  void explainVariable();
  void explainHeap();
  void explainBadFree();
  std::optional<VariableInfo> variable() const;
  const Allocation *findNearbyAllocation() const;
  bool usesFreedChunk() const {
    return F.Kind == Fault::HeapUseAfterFree && F.Object.contains(F.Address);
  }

  const abi::Finding &F;
  Range Bytes;
  Device &D;
  const TargetRegion *Region;
  const Evidence &Known;
  Report R;
  Narrator Tell;
};

} // namespace

static std::string actionOf(const abi::Finding &F) {
  switch (F.Kind) {
  case Fault::DoubleFree:
  case Fault::BadFree:
    return "FREE of " + hex(F.Address);
  case Fault::OutOfMemory:
    return formatv("ALLOCATION of size {0}", F.Size);
  case Fault::StackOverflow:
    return "CALL with the stack pointer at " + hex(F.Address);
  default:
    if (F.Access.type() == abi::AccessInfo::Call)
      return "CALL to " + hex(F.Address);
    return formatv("{0} of size {1} at {2}",
                   F.Access.type() == abi::AccessInfo::Write ? "WRITE" : "READ",
                   F.Size, hex(F.Address));
  }
}

Diagnosis::Diagnosis(const abi::Record &Record, Device &D,
                     const TargetRegion *Region, const Evidence &Known)
    : F(Record.What), Bytes{F.Address, F.Address + F.Size}, D(D),
      Region(Region), Known(Known), Tell(R, Known.Symbols) {
  R.Device = D.number();
  R.Action = actionOf(F);
  R.Actor = formatv(
      "team {0} thread {1}", Record.Team,
      Region && Record.Thread == Region->MainThread ? 0 : Record.Thread);
  R.Stack = Known.Symbols.deviceStack(Record.Frames, Region);
}

static BugKind overflowOf(Purpose Use) {
  switch (Use) {
  case Purpose::Global:
  case Purpose::LinkedGlobal:
  case Purpose::ImageData:
  case Purpose::ImageCode:
    return BugKind::GlobalBufferOverflow;
  case Purpose::Firstprivate:
    return BugKind::StackBufferOverflow;
  default:
    return BugKind::HeapBufferOverflow;
  }
}

void Diagnosis::explainAllocation(const Allocation *A) {
  // The device's word stands, since the memory may have been freed since.
  bool WasFreed =
      F.Kind == Fault::UseAfterFree || (F.Kind == Fault::Unknown && A->IsFreed);
  if (WasFreed)
    R.Kind = BugKind::HeapUseAfterFree;
  else if (F.Kind == Fault::Poisoned)
    R.Kind = BugKind::UseAfterPoison;
  else
    R.Kind = overflowOf(A ? A->Use : Purpose::Runtime);

  if (!A) {
    Tell.describe(Bytes, F.Object, "region, which has since been released");
    return;
  }
  Tell.describe(Bytes, *A);
  if (R.Kind == BugKind::HeapBufferOverflow)
    Tell.hintAtElement(Bytes, F.Access.elementSize(), *A);
}

/// The buffer that an access to unused device addresses has most likely left:
/// the nearest of the kernel's own, if it is not too far.
const Allocation *Diagnosis::findNearbyAllocation() const {
  SmallVector<uint64_t> Candidates;
  if (Region)
    for (const KernelArgument &Argument : Region->Arguments)
      Candidates.push_back(Argument.Anchor ? Argument.Anchor : Argument.Value);
  Range Gap = Known.Map.gapAround(F.Address);
  SmallVector<uint64_t> Neighbours = {Gap.Begin - 1, Gap.End};

  for (ArrayRef<uint64_t> Addresses :
       {ArrayRef(Candidates), ArrayRef(Neighbours)}) {
    const Allocation *Nearest = nullptr;
    uint64_t Least = UINT64_MAX;
    for (uint64_t Address : Addresses) {
      const Allocation *A = Known.Map.find(Address);
      if (!A || A->IsFreed || !A->hasExactBounds() ||
          A->Use == Purpose::Runtime)
        continue;
      uint64_t Distance = A->Object.distanceTo(F.Address, F.Size);
      if (Distance < Least &&
          Distance <= std::max<uint64_t>(8 * A->Object.size(), 1 << 20)) {
        Nearest = A;
        Least = Distance;
      }
    }
    if (Nearest)
      return Nearest;
  }
  return nullptr;
}

void Diagnosis::explainUnknown() {
  bool IsCall = F.Access.type() == abi::AccessInfo::Call;
  const KernelArgument *Source = nullptr;
  if (uint32_t Index = F.Access.argument();
      Region && Index && Index <= Region->Arguments.size())
    Source = &Region->Arguments[Index - 1];

  bool IsHostMemory = isHostReadable(F.Address);
  bool IsForeign = Known.CanReadDevices && D.findReachableMemory(F.Address);
  if (!IsCall && !IsHostMemory && !isNearNull(F.Address) &&
      !(Source && Source->Kind == KernelArgument::Unmapped)) {
    const Allocation *A = Known.Memory.findReleased(F.Address);
    if (!A && !IsForeign)
      A = findNearbyAllocation();
    if (A)
      return explainAllocation(A);
  }

  bool IsNull = isNearNull(F.Address) || (Source && !Source->Value);
  R.Kind = IsNull ? BugKind::NullDereference : BugKind::UnmappedAccess;
  if (IsCall && !IsNull) {
    R.note(hex(F.Address) + " is not the address of a device function");
    if (IsHostMemory)
      R.Hint = "it is a host address. Take the function's address on the "
               "device, or declare the "
               "function with 'declare target indirect'.";
    return;
  }
  if (IsNull)
    R.note(hex(F.Address) + " is a null pointer, or an offset from one");
  else
    R.note(hex(F.Address) +
           (IsHostMemory
                ? " is a host address, which the device was never given"
                : " is not an address that the device was given"));
  if (!IsCall)
    traceStrayPointer(R, F.Address, Source, Region, Known);
  if (std::optional<HostObject> Object = findHostObject(F.Address))
    Tell.describe(Bytes, *Object);
  if (IsForeign)
    R.Hint = "this memory was not allocated through OpenMP. If another library "
             "owns it, announce it "
             "with ompx_asan_register_memory, or set "
             "LIBOMPTARGET_ASAN=allow_unmapped=1.";
}

std::optional<VariableInfo> Diagnosis::variable() const {
  uint64_t Address = F.Variable ? F.Variable : F.Origin;
  const Image *I = Known.Symbols.imageAt(Address);
  return I ? I->variableAt(Address) : std::nullopt;
}

void Diagnosis::explainVariable() {
  VariableInfo Variable =
      variable().value_or(VariableInfo{abi::Storage::Stack, "", {}});
  if (usesFreedChunk())
    R.Kind = BugKind::StackUseAfterScope;
  else if (Variable.Kind == abi::Storage::Global)
    R.Kind = BugKind::GlobalBufferOverflow;
  else if (Variable.Kind == abi::Storage::Shared)
    R.Kind = BugKind::SharedBufferOverflow;
  else
    R.Kind = BugKind::StackBufferOverflow;
  Tell.describe(Bytes, F.Object, Variable);
}

void Diagnosis::explainHeap() {
  if (!F.Origin) {
    R.note(hex(F.Address) + " is in an unused part of the device heap");
    return;
  }
  Tell.describe(Bytes, F.Object, "region from the device's malloc");
  if (F.FreedAt)
    R.note("freed on the device here:",
           Known.Symbols.deviceStack(F.FreedAt, nullptr));
  R.note("allocated on the device here:",
         Known.Symbols.deviceStack(F.Origin, nullptr));
}

void Diagnosis::explainBadFree() {
  const Allocation *A = Known.Map.find(F.Address);
  if (std::optional<VariableInfo> Variable = variable())
    Tell.describe(Bytes, F.Object, *Variable);
  else if (F.Origin)
    explainHeap();
  else if (A)
    Tell.describe(Bytes, *A);
  else
    R.note(hex(F.Address) + " did not come from the device's malloc");
}

Report Diagnosis::run() {
  switch (F.Kind) {
  case Fault::Unknown:
    explainUnknown();
    break;
  case Fault::Overflow:
  case Fault::UseAfterFree:
  case Fault::Poisoned: {
    const Allocation *A = Known.Map.find(F.Object.Begin);
    if (!A)
      A = Known.Memory.findReleased(F.Object.Begin);
    explainAllocation(A && A->Object.Begin == F.Object.Begin ? A : nullptr);
    break;
  }
  case Fault::VariableOverflow:
    explainVariable();
    break;
  case Fault::DynamicLDSOverflow:
    R.Kind = BugKind::SharedBufferOverflow;
    Tell.describe(Bytes, F.Object, "dynamic team-shared memory");
    R.Hint = "its size is the larger of the ompx_dyn_cgroup_mem clause and "
             "LIBOMPTARGET_SHARED_MEMORY_SIZE.";
    break;
  case Fault::HeapOverflow:
  case Fault::HeapUseAfterFree:
    R.Kind = usesFreedChunk() ? BugKind::HeapUseAfterFree
                              : BugKind::HeapBufferOverflow;
    if (variable())
      explainVariable();
    else
      explainHeap();
    break;
  case Fault::DoubleFree:
  case Fault::BadFree:
    R.Kind =
        F.Kind == Fault::DoubleFree ? BugKind::DoubleFree : BugKind::BadFree;
    explainBadFree();
    break;
  case Fault::OutOfMemory:
    R.Kind = BugKind::OutOfMemory;
    R.Hint = "the device heap is full. LIBOMPTARGET_HEAP_SIZE sets its size in "
             "bytes.";
    break;
  case Fault::StackOverflow:
    R.Kind = BugKind::StackOverflow;
    R.Hint = "the thread's stack is full. LIBOMPTARGET_STACK_SIZE sets its "
             "size in bytes.";
    break;
  }
  return std::move(R);
}

Report omptarget_asan::diagnose(const abi::Record &Fault, Device &D,
                                const TargetRegion *Region,
                                const Evidence &Known) {
  return Diagnosis(Fault, D, Region, Known).run();
}
