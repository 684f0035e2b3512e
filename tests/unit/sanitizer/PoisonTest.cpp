//===- PoisonTest.cpp - Poison, to the byte -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "omptarget-asan/Poison.h"
#include "FakeDevice.h"
#include "mapping/Poisoner.h"
#include "llvm/ADT/Sequence.h"
#include "gtest/gtest.h"
#include <random>

using namespace llvm;

namespace omptarget_asan {

// What a pool allocator does: slots begin on granules and end anywhere.
TEST(Poison, AgreesWithModel) {
  constexpr uint64_t SlotSize = 40, NumSlots = 6;
  FakeDevice D;
  MappingModel Model;
  Poisoner Host(Model);
  uint64_t Start =
      cantFail(Model.allocate(D, SlotSize * NumSlots, MemoryKind::Device, 0));
  Model.annotate(Start,
                 [](Allocation &A) { A.Use = Allocation::Purpose::Explicit; });
  const Allocation &Pool = *Model.lock()->Map.find(Start);
  ASSERT_TRUE(cantFail(Host.set(Pool.Object, true)));
  abi::PoisonMap Poison(Model.lock()->Map.shadow().lookup(Start)->Poison,
                        Pool.Object);

  std::mt19937 Random(5);
  uint64_t Used[NumSlots] = {};
  for (int Step = 0; Step < 500; ++Step) {
    uint64_t Slot = Random() % NumSlots,
             Begin = Pool.Object.Begin + Slot * SlotSize;
    uint64_t Size = Used[Slot] ? Used[Slot] : 1 + Random() % SlotSize;
    cantFail(Host.set({Begin, Begin + Size}, Used[Slot]));
    Used[Slot] = Size - Used[Slot];
    for (uint64_t Offset = 0; Offset < Pool.Object.size(); ++Offset) {
      uint64_t Address = Pool.Object.Begin + Offset;
      ASSERT_EQ(Poison.isPoisoned(Address, 1),
                Offset % SlotSize >= Used[Offset / SlotSize]);
    }
    for (int Trial = 0; Trial < 20; ++Trial) {
      uint64_t First = Random() % Pool.Object.size();
      uint64_t End = std::min(First + 1 + Random() % 24, Pool.Object.size());
      ASSERT_EQ(Poison.isPoisoned(Pool.Object.Begin + First, End - First),
                any_of(seq(First, End), [&](uint64_t Offset) {
                  return Offset % SlotSize >= Used[Offset / SlotSize];
                }));
    }
  }
}

} // namespace omptarget_asan
