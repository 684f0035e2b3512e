//===- SharedVirtualMemory.cpp - Registered and managed pages -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SharedVirtualMemory.h"
#include "ExclusiveAccess.h"
#include "PluginDevice.h"
#include "Sanitizer.h"
#include "hsa.h"
#include "hsa_ext_amd.h"
#include "llvm/ADT/AddressRanges.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace omptarget_asan;

static constexpr int64_t PageSize = 4096;
static constexpr uint64_t CoarseGrained = 1;

namespace {
/// Values of hsa_amd_svm_attribute_t.
enum Attribute : uint64_t {
  GlobalFlag = 0,
  Accessible = 0x200,
  AccessibleInPlace = 0x201,
  NoAccess = 0x202,
  AccessQuery = 0x203,
};
} // namespace

/// libomptarget locks the host's pages for each large copy. Where ROCr does
/// that through shared virtual memory, unlocking leaves them in a GPU's reach.
/// That is an accident, and must not excuse a missing map clause. These are the
/// pages that nobody else had given to a GPU when they were last locked. They
/// were left coarse-grained, which a later hipHostRegister undoes.
static Accessor<AddressRanges> pagesOnceLocked() {
  static auto *Pages = new ProtectedObj<AddressRanges>;
  return Pages->getExclusiveAccessor();
}

/// The answer for a range ignores the pages that were never registered.
static uint64_t accessTo(uint64_t Agent, AddressRange Pages) {
  auto *Begin = reinterpret_cast<void *>(Pages.start());
  uint64_t Access[] = {AccessQuery, Agent};
  if (hsa_amd_svm_attributes_get(Begin, Pages.size(), Access, 1) !=
      HSA_STATUS_SUCCESS)
    return NoAccess;
  if (Access[0] != AccessibleInPlace ||
      none_of(*pagesOnceLocked(),
              [&](AddressRange Known) { return Known.intersects(Pages); }))
    return Access[0];
  uint64_t Grain[] = {GlobalFlag, 0};
  hsa_amd_svm_attributes_get(Begin, Pages.size(), Grain, 1);
  return Grain[1] == CoarseGrained ? NoAccess : AccessibleInPlace;
}

static uint64_t accessTo(uint64_t Agent, uint64_t Page) {
  return accessTo(Agent,
                  AddressRange(Page, SaturatingAdd<uint64_t>(Page, PageSize)));
}

/// Returns false if the program has given them to a GPU.
static bool noteLock(AddressRange Pages) {
  bool IsGiven = any_of(PluginDevice::agents(), [&](uint64_t Agent) {
    return accessTo(Agent, Pages) != NoAccess;
  });
  auto Known = pagesOnceLocked();
  if (!IsGiven) {
    Known->insert(Pages);
    return true;
  }
  AddressRanges Rest;
  for (AddressRange Other : *Known)
    if (!Other.intersects(Pages))
      Rest.insert(Other);
  *Known = std::move(Rest);
  return false;
}

// The linker sends libomptarget's calls here.
extern "C" decltype(hsa_amd_memory_lock) __real_hsa_amd_memory_lock;
extern "C" hsa_status_t __wrap_hsa_amd_memory_lock(void *Pointer, size_t Size,
                                                   hsa_agent_t *Agents,
                                                   int NumAgents, void **Out) {
  auto Address = reinterpret_cast<uint64_t>(Pointer);
  AddressRange Pages(alignDown(Address, PageSize),
                     alignTo(Address + Size, PageSize));
  bool IsOurs = Sanitizer::get().isEnabled() && noteLock(Pages);
  hsa_status_t Status =
      __real_hsa_amd_memory_lock(Pointer, Size, Agents, NumAgents, Out);
  // HSA promises this of a lock, but ROCr 6.3 makes the pages fine-grained.
  uint64_t Grain[] = {GlobalFlag, CoarseGrained};
  if (IsOurs && Status == HSA_STATUS_SUCCESS && *Out == Pointer)
    hsa_amd_svm_attributes_set(Pointer, Size, Grain, 1);
  return Status;
}

/// The last page from \p Page on, in steps of \p Step, that has the same
/// \p Access. The search takes logarithmic time, and so may step over a hole.
static uint64_t lastPageLike(uint64_t Agent, uint64_t Page, uint64_t Access,
                             int64_t Step) {
  int64_t Stride = Step;
  for (; accessTo(Agent, Page + Stride) == Access; Stride *= 2)
    Page += Stride;
  while (Stride != Step) {
    Stride /= 2;
    if (accessTo(Agent, Page + Stride) == Access)
      Page += Stride;
  }
  return Page;
}

std::optional<abi::Range>
omptarget_asan::findSharedVirtualMemory(uint64_t Agent, uint64_t Address) {
  uint64_t Page = alignDown(Address, PageSize);
  uint64_t Access = accessTo(Agent, Page);
  if (Access != Accessible && Access != AccessibleInPlace)
    return std::nullopt;
  // With XNACK every page is accessible, even one of our constants.
  if (Access == accessTo(Agent, alignDown(reinterpret_cast<uint64_t>(&PageSize),
                                          PageSize)))
    return std::nullopt;
  return abi::Range{lastPageLike(Agent, Page, Access, -PageSize),
                    lastPageLike(Agent, Page, Access, PageSize) + PageSize};
}
