//===- HostFaults.cpp - Bugs that the host itself can see -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HostFaults.h"
#include "mapping/MappingTable.h"
#include "memory/Allocator.h"
#include "report/Causes.h"
#include "report/HostMemory.h"
#include "report/Naming.h"
#include "report/Objects.h"
#include "report/Overflows.h"

using namespace llvm;
using namespace omptarget_asan;
using Purpose = Allocation::Purpose;

static Report transferReport(BugKind Kind, const TransferEnd &End) {
  Report R;
  R.Kind = Kind;
  R.What = {End.IsWrite ? Access::Write : Access::Read, End.Address, End.Size,
            End.IsOnDevice ? Access::DeviceSide : Access::HostSide};
  return R;
}

static Range bytesOf(const TransferEnd &End) {
  return {End.Address, SaturatingAdd(End.Address, End.Size)};
}

static std::optional<Report> diagnoseHostEnd(const TransferEnd &End,
                                             const ProgramState &State) {
  std::optional<uint64_t> Bad = findHostPoison(bytesOf(End));
  if (!Bad)
    return std::nullopt;
  // The object in which the copy begins is the one that was meant.
  std::optional<HostObject> Object = findHostObject(End.Address);
  BugKind Kind = BugKind::TransferOverflow;
  if (Object && Object->Freed)
    Kind = BugKind::HeapUseAfterFree;
  else if (Object && Object->Addresses.contains(End.Address, End.Size))
    Kind = Object->Kind == MemoryObject::HostStack ? BugKind::StackUseAfterScope
                                                   : BugKind::UseAfterPoison;
  Report R = transferReport(Kind, End);
  if (Object)
    R.setObject(describe(*Object, State.Symbols));
  else
    R.Why = cause::HostPoison{*Bad};
  if (Object && Kind == BugKind::TransferOverflow)
    for (const Mapping *M : State.Mappings.overlapping(bytesOf(End)))
      if (M->Host.Begin == End.Address && M->Host.size() == End.Size)
        R.Why = findOverlongSectionCause(*M, Object->Addresses, State);
  return R;
}

std::optional<Report>
omptarget_asan::diagnoseTransfer(const TransferEnd &End, bool AllowUnknown,
                                 const ProgramState &State) {
  if (isNearNull(End.Address))
    return transferReport(BugKind::NullDereference, End);

  const Allocation *A = State.Map.find(End.Address);
  if (!End.IsOnDevice && (!A || A->Use == Purpose::Foreign))
    return diagnoseHostEnd(End, State);
  if (!A)
    A = State.Memory.findReleased(End.Address);
  if (!A) {
    if (AllowUnknown)
      return diagnoseHostEnd(End, State);
    Report R = transferReport(BugKind::UnmappedAccess, End);
    R.Why = cause::WrongSide{classifyHostAddress(End.Address) ==
                             HostAddressKind::Private};
    return R;
  }

  BugKind Kind;
  if (A->IsFreed)
    Kind = BugKind::HeapUseAfterFree;
  else if (!End.IsOnDevice && A->Kind == MemoryKind::Device)
    Kind = BugKind::UnmappedAccess;
  else if (A->hasExactBounds() && !A->Object.contains(End.Address, End.Size))
    Kind = BugKind::TransferOverflow;
  else
    return std::nullopt;
  Report R = transferReport(Kind, End);
  if (Kind == BugKind::UnmappedAccess)
    R.Why = cause::WrongSide{true};
  R.setObject(describe(*A, State));
  return R;
}

Report omptarget_asan::diagnoseOversizedItem(Range Bytes, uint64_t Anchor,
                                             bool IsWrite,
                                             const ProgramState &State) {
  Report R = transferReport(BugKind::TransferOverflow,
                            {Bytes.Begin, Bytes.size(), IsWrite, true});
  cause::PartlyMapped Why;
  if (const Allocation *A = State.Map.find(Anchor)) {
    R.setObject(describe(*A, State));
    Range Whole = hullOf(Bytes, A->Object);
    if (std::optional<TypedObject> Object = typeOf(*A, State);
        Object && Object->mayHold(Whole))
      Why = {Object->itemAt({std::max(Bytes.Begin, A->Object.Begin),
                             std::min(Bytes.End, A->Object.End)}),
             Object->itemAt(Whole)};
  }
  R.Why = std::move(Why);
  return R;
}

static Report freeReport(BugKind Kind, uint64_t Address, const Allocation *A,
                         const ProgramState &State) {
  Report R;
  R.Kind = Kind;
  R.What = {Access::Free, Address};
  if (A)
    R.setObject(describe(*A, State));
  else if (std::optional<HostObject> Object = findHostObject(Address))
    R.setObject(describe(*Object, State.Symbols));
  else
    R.Why = cause::NotAllocated{"omp_target_alloc"};
  return R;
}

std::optional<Report>
omptarget_asan::diagnoseTargetFree(uint64_t Address, const Device &D,
                                   const ProgramState &State) {
  const Allocation *A = State.Map.find(Address);
  if (!A)
    A = State.Memory.findReleased(Address);
  if (!A || A->Use != Purpose::Explicit || A->Object.Begin != Address)
    return freeReport(BugKind::BadFree, Address, A, State);
  if (A->IsFreed)
    return freeReport(BugKind::DoubleFree, Address, A, State);
  if (A->Kind != MemoryKind::Device || A->Owner == &D)
    return std::nullopt;
  Report R = freeReport(BugKind::BadFree, Address, A, State);
  R.Why = cause::AllocatedOnOtherDevice{A->Owner->number()};
  return R;
}

std::optional<Report> omptarget_asan::diagnoseLeftover(const Allocation &A) {
  if (A.IsFreed ||
      !is_contained(
          {Purpose::Mapping, Purpose::LinkedGlobal, Purpose::Explicit}, A.Use))
    return std::nullopt;
  Report R;
  R.Kind = BugKind::DeviceLeak;
  R.What = {Access::Leak, A.Object.Begin, A.Object.size()};
  R.Variable = A.Use == Purpose::Explicit ? "" : A.Name;
  R.Why = cause::NeverReleased{{A.Use == Purpose::Explicit
                                    ? MemoryObject::Explicit
                                    : MemoryObject::DeviceCopy,
                                A.Object, A.Name}};
  return R;
}

std::optional<Report>
omptarget_asan::diagnoseHostFree(uint64_t Address, const ProgramState &State) {
  const Allocation *A = State.Map.find(Address);
  if (!A || A->Use == Purpose::Foreign)
    return std::nullopt;
  Report R = freeReport(BugKind::BadFree, Address, A, State);
  R.Device = A->Owner->number();
  R.Why = cause::FreedByHost{};
  return R;
}
