//===- SvmApi.cpp - HSA calls about shared virtual memory -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Only access is simulated. Hints on placement are accepted and cannot be read
// back.
//
//===----------------------------------------------------------------------===//

#include "hsa/Runtime.h"

using namespace amdgpusim;
using namespace llvm;

/// The whole pages around a range, unless the driver would refuse them.
static std::optional<std::pair<uint64_t, uint64_t>>
pagesAround(const Runtime &Machine, const void *Pointer, size_t Size) {
  auto Address = reinterpret_cast<uint64_t>(Pointer);
  uint64_t Begin = alignDown(Address, PageSize);
  uint64_t End = alignTo(Address + Size, PageSize);
  if (Begin >= End || !Machine.Memory.isOrdinaryMemory(Begin, End - Begin))
    return std::nullopt;
  return std::pair(Begin, End);
}

/// Empty for the CPU.
static DeviceSet deviceSetOf(const Runtime &Machine, hsa_agent_t Agent) {
  std::optional<unsigned> Device = Machine.deviceOf(Agent);
  return Device ? DeviceSet(1) << *Device : 0;
}

hsa_status_t hsa_amd_svm_attributes_set(void *Pointer, size_t Size,
                                        hsa_amd_svm_attribute_pair_t *List,
                                        size_t Count) {
  Runtime *Machine = Runtime::get();
  if (!Machine)
    return HSA_STATUS_ERROR_NOT_INITIALIZED;

  DeviceSet Named = 0;
  SvmAccess Granted;
  for (auto [Attribute, Value] : ArrayRef(List, Count)) {
    if (Attribute <= HSA_AMD_SVM_ATTRIB_READ_MOSTLY &&
        Attribute != HSA_AMD_SVM_ATTRIB_PREFETCH_LOCATION)
      continue;
    if (Attribute < HSA_AMD_SVM_ATTRIB_AGENT_ACCESSIBLE ||
        Attribute > HSA_AMD_SVM_ATTRIB_AGENT_NO_ACCESS)
      return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    if (!Machine->isAgent({Value}))
      return HSA_STATUS_ERROR_INVALID_AGENT;
    DeviceSet Device = deviceSetOf(*Machine, {Value});
    if (Named & Device)
      return HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS;
    Named |= Device;
    if (Attribute == HSA_AMD_SVM_ATTRIB_AGENT_ACCESSIBLE)
      Granted.Migrating |= Device;
    if (Attribute == HSA_AMD_SVM_ATTRIB_AGENT_ACCESSIBLE_IN_PLACE)
      Granted.InPlace |= Device;
  }

  auto Range = pagesAround(*Machine, Pointer, Size);
  if (!Range)
    return HSA_STATUS_ERROR;
  Machine->Memory.svm().update(Range->first, Range->second, [&](SvmAccess &A) {
    A.Migrating = (A.Migrating & ~Named) | Granted.Migrating;
    A.InPlace = (A.InPlace & ~Named) | Granted.InPlace;
  });
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_svm_attributes_get(void *Pointer, size_t Size,
                                        hsa_amd_svm_attribute_pair_t *List,
                                        size_t Count) {
  Runtime *Machine = Runtime::get();
  if (!Machine)
    return HSA_STATUS_ERROR_NOT_INITIALIZED;
  auto Range = pagesAround(*Machine, Pointer, Size);
  if (!Range)
    return HSA_STATUS_ERROR;

  SvmAccess Access = Machine->Memory.svm().query(Range->first, Range->second);
  for (auto &[Attribute, Value] : MutableArrayRef(List, Count)) {
    if (Attribute != HSA_AMD_SVM_ATTRIB_ACCESS_QUERY)
      return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    if (!Machine->isAgent({Value}))
      return HSA_STATUS_ERROR_INVALID_AGENT;
    DeviceSet Device = deviceSetOf(*Machine, {Value});
    if (!Device || (Access.Migrating & Device))
      Attribute = HSA_AMD_SVM_ATTRIB_AGENT_ACCESSIBLE;
    else if (Access.InPlace & Device)
      Attribute = HSA_AMD_SVM_ATTRIB_AGENT_ACCESSIBLE_IN_PLACE;
    else
      Attribute = HSA_AMD_SVM_ATTRIB_AGENT_NO_ACCESS;
  }
  return HSA_STATUS_SUCCESS;
}
