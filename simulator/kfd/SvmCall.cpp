//===- SvmCall.cpp - The call for shared virtual memory -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "kfd/SvmCall.h"

using namespace llvm;

namespace amdgpusim::kfd {

using Attribute = kfd_ioctl_svm_attribute;

static DeviceSet deviceSetOf(const Attribute &A, const Topology &Nodes) {
  std::optional<unsigned> Device = Nodes.deviceOf(A.value);
  return Device ? DeviceSet(1) << *Device : 0;
}

static bool isValid(const Attribute &A, const Topology &Nodes) {
  if (A.type >= KFD_IOCTL_SVM_ATTR_ACCESS &&
      A.type <= KFD_IOCTL_SVM_ATTR_NO_ACCESS)
    return deviceSetOf(A, Nodes);
  return A.type <= KFD_IOCTL_SVM_ATTR_GRANULARITY;
}

static void set(const Attribute &A, SvmAccess &Pages, const Topology &Nodes) {
  switch (A.type) {
  case KFD_IOCTL_SVM_ATTR_PREFERRED_LOC:
    Pages.PreferredLocation = A.value;
    return;
  case KFD_IOCTL_SVM_ATTR_PREFETCH_LOC:
    Pages.PrefetchLocation = A.value;
    return;
  case KFD_IOCTL_SVM_ATTR_SET_FLAGS:
    Pages.SetFlags |= A.value;
    Pages.ClearFlags &= ~A.value;
    return;
  case KFD_IOCTL_SVM_ATTR_CLR_FLAGS:
    Pages.SetFlags &= ~A.value;
    Pages.ClearFlags |= A.value;
    return;
  case KFD_IOCTL_SVM_ATTR_GRANULARITY:
    Pages.Granularity = std::min(A.value, 63U);
    return;
  default:
    const DeviceSet Device = deviceSetOf(A, Nodes);
    Pages.Migrating &= ~Device;
    Pages.InPlace &= ~Device;
    if (A.type == KFD_IOCTL_SVM_ATTR_ACCESS)
      Pages.Migrating |= Device;
    if (A.type == KFD_IOCTL_SVM_ATTR_ACCESS_IN_PLACE)
      Pages.InPlace |= Device;
  }
}

static void get(Attribute &A, const SvmAccess &Pages, const Topology &Nodes) {
  switch (A.type) {
  case KFD_IOCTL_SVM_ATTR_PREFERRED_LOC:
    A.value = Pages.PreferredLocation;
    return;
  case KFD_IOCTL_SVM_ATTR_PREFETCH_LOC:
    A.value = Pages.PrefetchLocation;
    return;
  case KFD_IOCTL_SVM_ATTR_SET_FLAGS:
    A.value = Pages.SetFlags;
    return;
  case KFD_IOCTL_SVM_ATTR_CLR_FLAGS:
    A.value = Pages.ClearFlags;
    return;
  case KFD_IOCTL_SVM_ATTR_GRANULARITY:
    A.value = Pages.Granularity;
    return;
  default:
    const DeviceSet Device = deviceSetOf(A, Nodes);
    if (Pages.Migrating & Device)
      A.type = KFD_IOCTL_SVM_ATTR_ACCESS;
    else if (Pages.InPlace & Device)
      A.type = KFD_IOCTL_SVM_ATTR_ACCESS_IN_PLACE;
    else
      A.type = KFD_IOCTL_SVM_ATTR_NO_ACCESS;
  }
}

Status callSvm(kfd_ioctl_svm_args &Call, Buffers &Memory,
               const Topology &Nodes) {
  const uint64_t Begin = Call.start_addr, End = Begin + Call.size;
  MutableArrayRef<Attribute> List(Call.attrs, Call.nattr);
  if (!Begin || End <= Begin || (Begin | End) % PageSize ||
      Call.op > KFD_IOCTL_SVM_OP_GET_ATTR ||
      !all_of(List, [&](const Attribute &A) { return isValid(A, Nodes); }))
    return EINVAL;
  if (!isMappedOnHost(Begin, Call.size))
    return EFAULT;
  if (Memory.overlaps(Begin, End))
    return EADDRINUSE;

  Memory.Svm.forgetUnmapped();
  if (Call.op == KFD_IOCTL_SVM_OP_SET_ATTR) {
    Memory.Svm.update(Begin, End, [&](SvmAccess &Pages) {
      for (const Attribute &A : List)
        set(A, Pages, Nodes);
    });
    return 0;
  }
  const SvmAccess Common = Memory.Svm.query(Begin, End);
  for (Attribute &A : List)
    get(A, Common, Nodes);
  return 0;
}

} // namespace amdgpusim::kfd
