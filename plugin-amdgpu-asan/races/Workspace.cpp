//===- Workspace.cpp - Device memory for the race checks ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Workspace.h"
#include "omptarget-asan/RaceHistory.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::races;

Error Workspace::release(Range &Part) {
  uint64_t Address = std::exchange(Part, {}).Begin;
  return Address ? D.release(Address, MemoryKind::Device) : Error::success();
}

Error Workspace::release() {
  return joinErrors(release(Cells), release(Tables));
}

Expected<bool> Workspace::grow(Range &Part, uint64_t Size) {
  if (Size <= Part.size())
    return true;
  if (Error E = release(Part))
    return E;
  uint64_t Address =
      expectedToOptional(D.allocate(Size, MemoryKind::Device)).value_or(0);
  if (Address)
    Part = {Address, Address + Size};
  return Address != 0;
}

Expected<bool> Workspace::prepare(uint64_t CellBytes, uint64_t TableBytes) {
  if (CellBytes > Cells.size() || Stamp == abi::races::cell::MaxStamp)
    Stamp = Cleared = 0;
  for (auto [Part, Size] :
       {std::pair(&Cells, CellBytes), std::pair(&Tables, TableBytes)})
    if (Expected<bool> HasRoom = grow(*Part, Size); !HasRoom || !*HasRoom)
      return HasRoom;

  ++Stamp;
  if (CellBytes > Cleared)
    if (Error E = D.clear({Cells.Begin + std::exchange(Cleared, CellBytes),
                           Cells.Begin + CellBytes}))
      return E;
  if (Error E = D.clear({Tables.Begin, Tables.Begin + TableBytes}))
    return E;
  return true;
}
