//===- PoisonTest.cpp - Poison, to the byte -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "omptarget-asan/Poison.h"
#include "FakeDevice.h"
#include "memory/Allocator.h"
#include "memory/Poisoning.h"
#include "llvm/ADT/Sequence.h"
#include "gtest/gtest.h"
#include <random>

using namespace llvm;

namespace omptarget_asan {

// What a pool allocator does: slots begin on granules and end anywhere.
TEST(Poison, AgreesWithModel) {
  constexpr uint64_t SlotSize = 40, NumSlots = 6;
  FakeDevice D;
  AllocationMap Map;
  Allocator Memory(Map);
  Allocation &Pool =
      cantFail(Memory.allocate(D, SlotSize * NumSlots, MemoryKind::Device));
  Map.edit(Pool, [](Allocation &A) { A.Use = Allocation::Purpose::Explicit; });
  cantFail(setPoison(Map, Pool, Pool.Object, true));
  abi::PoisonMap Poison(Map.shadow().lookup(Pool.Object.Begin)->Poison,
                        Pool.Object);

  std::mt19937 Random(5);
  uint64_t Used[NumSlots] = {};
  for (int Step = 0; Step < 500; ++Step) {
    uint64_t Slot = Random() % NumSlots,
             Begin = Pool.Object.Begin + Slot * SlotSize;
    uint64_t Size = Used[Slot] ? Used[Slot] : 1 + Random() % SlotSize;
    cantFail(setPoison(Map, Pool, {Begin, Begin + Size}, Used[Slot]));
    Used[Slot] = Size - Used[Slot];
    for (uint64_t Offset = 0; Offset < Pool.Object.size(); ++Offset) {
      uint64_t Address = Pool.Object.Begin + Offset;
      ASSERT_EQ(Poison.isPoisoned({Address, Address + 1}),
                Offset % SlotSize >= Used[Offset / SlotSize]);
    }
    for (int Trial = 0; Trial < 20; ++Trial) {
      uint64_t First = Random() % Pool.Object.size();
      uint64_t End = std::min(First + 1 + Random() % 24, Pool.Object.size());
      ASSERT_EQ(Poison.isPoisoned(
                    {Pool.Object.Begin + First, Pool.Object.Begin + End}),
                any_of(seq(First, End), [&](uint64_t Offset) {
                  return Offset % SlotSize >= Used[Offset / SlotSize];
                }));
    }
  }
}

} // namespace omptarget_asan
