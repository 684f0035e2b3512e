//===- SharedVirtualMemory.cpp - Registered and managed pages -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SharedVirtualMemory.h"
#include "hsa.h"
#include "hsa_ext_amd.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace omptarget_asan;

static constexpr int64_t PageSize = 4096;

namespace {
/// Values of hsa_amd_svm_attribute_t.
enum Attribute : uint64_t {
  Accessible = 0x200,
  AccessibleInPlace = 0x201,
  NoAccess = 0x202,
  AccessQuery = 0x203,
};
} // namespace

/// One page at a time, since the answer for a range ignores the pages that were
/// never registered.
static uint64_t accessTo(uint64_t Agent, uint64_t Page) {
  uint64_t Query[] = {AccessQuery, Agent};
  hsa_status_t Status = hsa_amd_svm_attributes_get(
      reinterpret_cast<void *>(Page), PageSize, Query, 1);
  return Status == HSA_STATUS_SUCCESS ? Query[0] : NoAccess;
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
