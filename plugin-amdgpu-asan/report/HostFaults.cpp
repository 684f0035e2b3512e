//===- HostFaults.cpp - Bugs that the host itself can see -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HostFaults.h"
#include "memory/Allocator.h"
#include "report/HostMemory.h"
#include "report/Narrator.h"
#include "report/StrayPointers.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace omptarget_asan;
using Purpose = Allocation::Purpose;

static Report transferReport(BugKind Kind, const TransferEnd &End) {
  Report R;
  R.Kind = Kind;
  R.Action = formatv("{0} of size {1} at {2} on the {3}",
                     End.IsWrite ? "WRITE" : "READ", End.Size, hex(End.Address),
                     End.IsOnDevice ? "device" : "host");
  return R;
}

static Range bytesOf(const TransferEnd &End) {
  return {End.Address, SaturatingAdd(End.Address, End.Size)};
}

static std::optional<Report> judgeHostEnd(const TransferEnd &End,
                                          const Evidence &Known) {
  std::optional<uint64_t> Bad = findHostPoison(bytesOf(End));
  if (!Bad)
    return std::nullopt;
  // The object in which the copy begins is the one that was meant.
  std::optional<HostObject> Object = findHostObject(End.Address);
  BugKind Kind = BugKind::TransferOverflow;
  if (Object && Object->Freed)
    Kind = BugKind::HeapUseAfterFree;
  else if (Object && Object->Addresses.contains(End.Address, End.Size))
    Kind = Object->Kind == "stack" ? BugKind::StackUseAfterScope
                                   : BugKind::UseAfterPoison;
  Report R = transferReport(Kind, End);
  if (Object)
    Narrator(R, Known.Symbols).describe(bytesOf(End), *Object);
  else
    R.note(hex(*Bad) + " is the first byte that the host may not use");
  return R;
}

std::optional<Report> omptarget_asan::judgeTransfer(const TransferEnd &End,
                                                    bool AllowUnknown,
                                                    const Evidence &Known) {
  if (isNearNull(End.Address))
    return transferReport(BugKind::NullDereference, End);

  const Allocation *A = Known.Map.find(End.Address);
  if (!End.IsOnDevice && (!A || A->Use == Purpose::Foreign))
    return judgeHostEnd(End, Known);
  if (!A)
    A = Known.Memory.findReleased(End.Address);
  if (!A) {
    if (AllowUnknown)
      return std::nullopt;
    Report R = transferReport(BugKind::UnmappedAccess, End);
    R.note(hex(End.Address) +
           (isHostReadable(End.Address)
                ? " is a host address, but is given as the device's"
                : " is not an address that the device was given"));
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
    R.note(hex(End.Address) +
           " is a device address, but is given as the host's");
  Narrator(R, Known.Symbols).describe(bytesOf(End), *A);
  return R;
}

Report omptarget_asan::describeOversizedItem(Range Bytes, uint64_t Anchor,
                                             bool IsWrite,
                                             const Evidence &Known) {
  Report R = transferReport(BugKind::TransferOverflow,
                            {Bytes.Begin, Bytes.size(), IsWrite, true});
  if (const Allocation *A = Known.Map.find(Anchor))
    Narrator(R, Known.Symbols).describe(Bytes, *A);
  R.Hint = "the item is only partly mapped, so libomptarget copies none of it.";
  return R;
}

static Report freeReport(BugKind Kind, uint64_t Address, const Allocation *A,
                         const Evidence &Known) {
  Report R;
  R.Kind = Kind;
  R.Action = "FREE of " + hex(Address);
  Narrator Tell(R, Known.Symbols);
  if (A)
    Tell.describe({Address, Address}, *A);
  else if (std::optional<HostObject> Object = findHostObject(Address))
    Tell.describe({Address, Address}, *Object);
  else
    R.note(hex(Address) + " did not come from omp_target_alloc");
  return R;
}

std::optional<Report> omptarget_asan::judgeTargetFree(uint64_t Address,
                                                      const Device &D,
                                                      const Evidence &Known) {
  const Allocation *A = Known.Map.find(Address);
  if (!A)
    A = Known.Memory.findReleased(Address);
  if (!A || A->Use != Purpose::Explicit || A->Object.Begin != Address)
    return freeReport(BugKind::BadFree, Address, A, Known);
  if (A->IsFreed)
    return freeReport(BugKind::DoubleFree, Address, A, Known);
  if (A->Kind != MemoryKind::Device || A->Owner == &D)
    return std::nullopt;
  Report R = freeReport(BugKind::BadFree, Address, A, Known);
  R.Hint = formatv("it was allocated on device {0}.", A->Owner->number());
  return R;
}

std::optional<Report> omptarget_asan::judgeLeftover(const Allocation &A) {
  if (A.IsFreed ||
      !is_contained(
          {Purpose::Mapping, Purpose::LinkedGlobal, Purpose::Explicit}, A.Use))
    return std::nullopt;
  Report R;
  R.Kind = BugKind::DeviceLeak;
  R.Action =
      formatv("LEAK of size {0} at {1}", A.Object.size(), hex(A.Object.Begin));
  bool IsMapped = A.Use != Purpose::Explicit;
  R.Variable = IsMapped ? A.Name : "";
  R.note("the " + Narrator::nounFor(A) +
         (IsMapped ? " was never unmapped" : " was never freed"));
  return R;
}

std::optional<Report> omptarget_asan::judgeHostFree(uint64_t Address,
                                                    const Evidence &Known) {
  const Allocation *A = Known.Map.find(Address);
  if (!A || A->Use == Purpose::Foreign)
    return std::nullopt;
  Report R = freeReport(BugKind::BadFree, Address, A, Known);
  R.Device = A->Owner->number();
  R.Hint = A->Use == Purpose::Explicit
               ? "this is not the host's heap; free it through OpenMP, as with "
                 "omp_target_free."
               : "this is a device address, which the host cannot free.";
  return R;
}
