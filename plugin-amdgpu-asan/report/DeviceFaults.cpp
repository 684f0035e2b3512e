//===- DeviceFaults.cpp - From a kernel's record to a report --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DeviceFaults.h"
#include "memory/Allocator.h"
#include "program/Image.h"
#include "report/Causes.h"
#include "report/HostMemory.h"
#include "report/Naming.h"
#include "report/Objects.h"
#include "report/Overflows.h"
#include "report/Symbolizer.h"
#include "report/pointers/PointerOrigin.h"
#include "unified/Diagnosis.h"
#include "unified/XnackAdvice.h"

using namespace llvm;
using namespace omptarget_asan;
using abi::Fault;
using Purpose = Allocation::Purpose;

namespace {

class Diagnosis {
public:
  Diagnosis(const abi::Record &Record, Device &D, const TargetRegion *Region,
            const ProgramState &State);

  Report run();

private:
  void diagnoseAllocation(const Allocation *A);
  void diagnoseUnknown();
  bool diagnoseOnHost();
  void diagnoseVariable();
  void diagnoseHeap();
  void findObject();
  uint64_t recordOfVariable() const {
    return F.Variable ? F.Variable : F.Origin;
  }
  std::optional<VariableInfo> variable() const;
  const KernelArgument *tracedArgument() const;
  const Allocation *findNearbyAllocation() const;
  bool usesFreedChunk() const {
    return F.Kind == Fault::HeapUseAfterFree && F.Object.contains(F.Address);
  }

  const abi::Finding &F;
  Device &D;
  const TargetRegion *Region;
  const ProgramState &State;
  Report R;
};

} // namespace

static Access accessOf(const abi::Finding &F) {
  switch (F.Kind) {
  case Fault::DoubleFree:
  case Fault::BadFree:
    return {Access::Free, F.Address};
  case Fault::OutOfMemory:
    return {Access::Allocation, std::nullopt, F.Size};
  case Fault::StackOverflow:
    return {Access::StackGrowth, F.Address};
  case Fault::Trap:
    return {Access::Trap};
  default:
    if (F.Access.type() == abi::AccessInfo::Call)
      return {Access::Call, F.Address};
    return {F.Access.type() == abi::AccessInfo::Write ? Access::Write
                                                      : Access::Read,
            F.Address, F.Size};
  }
}

Diagnosis::Diagnosis(const abi::Record &Record, Device &D,
                     const TargetRegion *Region, const ProgramState &State)
    : F(Record.What), D(D), Region(Region), State(State) {
  R.Device = D.number();
  R.What = accessOf(F);
  R.Who = DeviceThread{
      Record.Team,
      Region && Record.Thread == Region->MainThread ? 0 : Record.Thread};
  R.Stack = State.Symbols.deviceStack(Record.Frames, Region);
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

void Diagnosis::diagnoseAllocation(const Allocation *A) {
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
    R.setObject({MemoryObject::Forgotten, F.Object});
    return;
  }
  R.setObject(describe(*A, State));
  if (!WasFreed && F.Kind != Fault::Poisoned)
    R.Why = findOverflowCause(R, *A, State);
}

/// The buffer that an access to unused device addresses has most likely left:
/// the nearest of the kernel's own, if it is not too far.
const Allocation *Diagnosis::findNearbyAllocation() const {
  SmallVector<uint64_t> Candidates;
  if (Region)
    for (const KernelArgument &Argument : Region->Arguments)
      Candidates.push_back(Argument.Anchor ? Argument.Anchor : Argument.Value);
  Range Gap = State.Map.gapAround(F.Address);
  SmallVector<uint64_t> Neighbours = {Gap.Begin - 1, Gap.End};

  for (ArrayRef<uint64_t> Addresses :
       {ArrayRef(Candidates), ArrayRef(Neighbours)}) {
    const Allocation *Nearest = nullptr;
    uint64_t Least = UINT64_MAX;
    for (uint64_t Address : Addresses) {
      const Allocation *A = State.Map.find(Address);
      if (!A || A->IsFreed || !A->isOneObject() || A->Use == Purpose::Runtime)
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

const KernelArgument *Diagnosis::tracedArgument() const {
  uint32_t Index = F.Access.argument();
  return Region && Index && Index <= Region->Arguments.size()
             ? &Region->Arguments[Index - 1]
             : nullptr;
}

bool Diagnosis::diagnoseOnHost() {
  return Region && Region->Host == HostAccess::Allowed &&
         unified::diagnoseHostAccess(R, F, D, tracedArgument(), *Region, State);
}

void Diagnosis::diagnoseUnknown() {
  bool IsCall = F.Access.type() == abi::AccessInfo::Call;
  const KernelArgument *Source = tracedArgument();

  bool IsHostMemory =
      classifyHostAddress(F.Address) == HostAddressKind::Private;
  bool IsForeign = State.CanReadDevices && D.findReachableMemory(F.Address);
  if (!IsCall && !IsHostMemory && !IsForeign && !isNearNull(F.Address) &&
      !(Source && Source->Kind == KernelArgument::Unmapped)) {
    const Allocation *A = State.Memory.findReleased(F.Address);
    if (!A)
      A = findNearbyAllocation();
    if (A)
      return diagnoseAllocation(A);
  }

  bool IsNull = isNearNull(F.Address) || (Source && !Source->Value);
  R.Kind = IsNull ? BugKind::NullDereference : BugKind::UnmappedAccess;
  if (IsCall) {
    R.Why = cause::NotAFunction{IsHostMemory};
    return;
  }
  findPointerOrigin(R, D, Source, Region, IsForeign, State);
  if (Region && IsHostMemory && !IsForeign)
    unified::addXnackAdvice(R, Region->Host, D.xnack());
}

std::optional<VariableInfo> Diagnosis::variable() const {
  const Image *I = State.Symbols.imageAt(recordOfVariable());
  return I ? I->variableAt(recordOfVariable()) : std::nullopt;
}

void Diagnosis::diagnoseVariable() {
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
  R.setObject(describe(Variable, F.Object));
  if (const Image *I = State.Symbols.imageAt(recordOfVariable());
      I && !usesFreedChunk())
    if (std::optional<TypedObject> Object =
            typeOf(Variable, F.Object, *I, State, R.Stack))
      R.Why = findOverflowCause(R, *Object, F.Object);
}

void Diagnosis::diagnoseHeap() {
  if (!F.Origin) {
    R.Why = cause::UnusedHeap{};
    return;
  }
  auto CallAt = [&](uint64_t PC) {
    return PastEvent{{}, std::nullopt, State.Symbols.deviceStack(PC, nullptr)};
  };
  R.setObject({MemoryObject::DeviceMalloc, F.Object});
  R.Object->Created = CallAt(F.Origin);
  if (F.FreedAt && F.Kind != Fault::DataRace)
    R.Object->Released = CallAt(F.FreedAt);
}

/// For an address that is in bounds.
void Diagnosis::findObject() {
  if (std::optional<VariableInfo> Variable = variable())
    R.setObject(describe(*Variable, F.Object));
  else if (F.Origin)
    diagnoseHeap();
  else if (const Allocation *A = State.Map.find(F.Address))
    R.setObject(describe(*A, State));
}

Report Diagnosis::run() {
  switch (F.Kind) {
  case Fault::UninitializedRead:
  case Fault::StaleRead:
  case Fault::DataRace:
    R.Kind = F.Kind == Fault::DataRace    ? BugKind::DataRace
             : F.Kind == Fault::StaleRead ? BugKind::StaleRead
                                          : BugKind::UninitializedRead;
    findObject();
    if (!R.Object && F.Object.size() && F.Object.End != abi::AllMemory.End)
      R.setObject({MemoryObject::DynamicLDS, F.Object});
    break;
  case Fault::Unknown:
    diagnoseUnknown();
    break;
  case Fault::HostPoison:
    if (!diagnoseOnHost())
      diagnoseUnknown();
    break;
  case Fault::Overflow:
  case Fault::UseAfterFree:
  case Fault::Poisoned: {
    // The bounds of another library's allocation may take in the one before it.
    if (const Allocation *Last = State.Map.find(F.Object.End - 1);
        Last && Last->IsAdopted && F.Kind == Fault::Overflow) {
      diagnoseAllocation(Last);
      break;
    }
    const Allocation *A = State.Map.find(F.Object.Begin);
    if (!A)
      A = State.Memory.findReleased(F.Object.Begin);
    if (A && A->Object.Begin == F.Object.Begin)
      diagnoseAllocation(A);
    else if (F.Kind == Fault::Overflow && !F.Object.End)
      diagnoseUnknown();
    else if (F.Kind != Fault::Overflow || !diagnoseOnHost())
      diagnoseAllocation(nullptr);
    break;
  }
  case Fault::VariableOverflow:
    diagnoseVariable();
    break;
  case Fault::DynamicLDSOverflow:
    R.Kind = BugKind::SharedBufferOverflow;
    R.setObject({MemoryObject::DynamicLDS, F.Object});
    R.Why = cause::LimitExceeded{cause::LimitExceeded::DynamicLDS};
    break;
  case Fault::HeapOverflow:
  case Fault::HeapUseAfterFree:
    R.Kind = usesFreedChunk() ? BugKind::HeapUseAfterFree
                              : BugKind::HeapBufferOverflow;
    if (variable())
      diagnoseVariable();
    else
      diagnoseHeap();
    break;
  case Fault::DoubleFree:
  case Fault::BadFree:
    R.Kind =
        F.Kind == Fault::DoubleFree ? BugKind::DoubleFree : BugKind::BadFree;
    findObject();
    if (!R.Object)
      R.Why = cause::NotAllocated{"the device's malloc"};
    break;
  case Fault::OutOfMemory:
    R.Kind = BugKind::OutOfMemory;
    R.Why = cause::LimitExceeded{cause::LimitExceeded::Heap};
    break;
  case Fault::StackOverflow:
    R.Kind = BugKind::StackOverflow;
    R.Why = cause::LimitExceeded{cause::LimitExceeded::Stack};
    break;
  case Fault::Trap:
    R.Kind = BugKind::Trap;
    R.Why = cause::Trap{abi::TrapCause(F.Address)};
    break;
  }
  return std::move(R);
}

Report omptarget_asan::diagnose(const abi::Record &Fault, Device &D,
                                const TargetRegion *Region,
                                const ProgramState &State) {
  return Diagnosis(Fault, D, Region, State).run();
}
