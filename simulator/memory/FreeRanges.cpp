//===- FreeRanges.cpp - Best-fit allocation of addresses ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "memory/FreeRanges.h"

namespace amdgpusim {

void FreeRanges::insert(uint64_t Address, uint64_t Size) {
  SizeAt.emplace(Address, Size);
  BySize.emplace(Size, Address);
}

bool FreeRanges::removeWhole(uint64_t Address, uint64_t Size) {
  return BySize.erase({Size, Address}) && SizeAt.erase(Address);
}

void FreeRanges::add(uint64_t Address, uint64_t Size) {
  if (auto Next = SizeAt.find(Address + Size); Next != SizeAt.end()) {
    Size += Next->second;
    removeWhole(Next->first, Next->second);
  }
  if (auto Next = SizeAt.lower_bound(Address); Next != SizeAt.begin()) {
    auto [PreviousAddress, PreviousSize] = *std::prev(Next);
    if (PreviousAddress + PreviousSize == Address) {
      removeWhole(PreviousAddress, PreviousSize);
      Address = PreviousAddress;
      Size += PreviousSize;
    }
  }
  insert(Address, Size);
}

std::optional<uint64_t> FreeRanges::take(uint64_t Size, End From) {
  auto Best = BySize.lower_bound({Size, 0});
  if (Best == BySize.end())
    return std::nullopt;
  auto [Available, Address] = *Best;
  removeWhole(Address, Available);
  uint64_t Rest = Available - Size;
  if (Rest)
    insert(From == End::Low ? Address + Size : Address, Rest);
  return From == End::Low ? Address : Address + Rest;
}

} // namespace amdgpusim
