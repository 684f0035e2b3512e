//===- AdoptedMemory.cpp - Other libraries' device memory -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "AdoptedMemory.h"

using namespace llvm;
using namespace omptarget_asan;

void AdoptedMemory::adopt(Device &D, uint64_t Address) {
  // Most values that are not pointers end here.
  if (Address >> abi::shadow::AddressBits || Address >> 32 == 0)
    return;
  // Its library may since have freed it, so adopted memory is asked for anew.
  auto Old = find_if(Ranges, [&](Range R) { return R.contains(Address); });
  if (Old == Ranges.end() && Map.find(Address))
    return;
  std::optional<Range> New = D.findReachableMemory(Address);
  if (Old != Ranges.end()) {
    if (New && New->Begin == Old->Begin && New->End == Old->End &&
        Map.find(Address))
      return;
    Map.removeForeign(Old->Begin);
    Ranges.erase(Old);
  }
  if (New && !Map.find(Address)) {
    Map.addAdopted(*New);
    Ranges.push_back(*New);
  }
}
