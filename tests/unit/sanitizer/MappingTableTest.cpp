//===- MappingTableTest.cpp - The model of mappings -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "mapping/MappingTable.h"
#include "FakeDevice.h"
#include "gtest/gtest.h"
#include <numeric>
#include <random>
#include <set>

using namespace llvm;

namespace omptarget_asan {

static Mapping mappingOf(Device &D, Range Host, uint64_t OnDevice) {
  Mapping M;
  M.Owner = &D;
  M.Host = Host;
  M.OnDevice = {OnDevice, OnDevice + Host.size()};
  return M;
}

TEST(MappingTable, AgreesWithByteModel) {
  constexpr uint64_t NumBytes = 64;
  std::mt19937 Random(3);
  FakeDevice Devices[2];
  MappingTable Table;
  // For each device and host byte, the device address of its copy, or 0.
  uint64_t Live[2][NumBytes] = {}, Removed[2][NumBytes] = {};
  for (uint64_t Step = 1; Step < MappingTable::RemovedToRemember; ++Step) {
    unsigned Which = Random() % 2;
    Device &D = Devices[Which];
    uint64_t Begin = Random() % NumBytes;
    Range Host = {Begin, std::min(Begin + 1 + Random() % 12, NumBytes)};

    std::set<uint64_t> Expected[2];
    for (unsigned Each : {0, 1})
      for (uint64_t Byte = Host.Begin; Byte < Host.End; ++Byte)
        if (Live[Each][Byte])
          Expected[Each].insert(Live[Each][Byte] / NumBytes);
    ASSERT_EQ(Table.overlapping(Host, &D).size(), Expected[Which].size());
    ASSERT_EQ(Table.overlapping(Host).size(),
              Expected[0].size() + Expected[1].size());

    if (Mapping *M = Table.findByHost(D, Begin)) {
      for (uint64_t Byte = M->Host.Begin; Byte < M->Host.End; ++Byte)
        Removed[Which][Byte] = std::exchange(Live[Which][Byte], 0);
      Table.remove(*M);
    } else if (Expected[Which].empty()) {
      Table.insert(mappingOf(D, Host, Step * NumBytes));
      std::iota(Live[Which] + Host.Begin, Live[Which] + Host.End,
                Step * NumBytes);
    }

    for (uint64_t Byte = 0; Byte < NumBytes; ++Byte) {
      const Mapping *M = Table.findByHost(D, Byte);
      ASSERT_EQ(M ? M->deviceAddressOf(Byte) : 0, Live[Which][Byte]);
      ASSERT_EQ(Table.findByDevice(Live[Which][Byte]), M);
      const Mapping *Old = Table.findRemovedByHost(Byte, &D);
      ASSERT_EQ(Old ? Old->deviceAddressOf(Byte) : 0, Removed[Which][Byte]);
      ASSERT_EQ(Table.findRemovedByDevice(Removed[Which][Byte]), Old);
      ASSERT_EQ(Table.findByDevice(Removed[Which][Byte]), nullptr);
    }
  }
}

TEST(MappingTable, ForgetsOldMappingsAndDetachedDevices) {
  FakeDevice D, Other;
  MappingTable Table;
  for (uint64_t I = 0; I <= MappingTable::RemovedToRemember; ++I)
    Table.remove(Table.insert(mappingOf(D, {I, I + 1}, 1 << 20)));
  EXPECT_EQ(Table.findRemovedByHost(0), nullptr);
  EXPECT_NE(Table.findRemovedByHost(1), nullptr);

  Table.insert(mappingOf(D, {8, 16}, 1 << 20));
  const Mapping &Kept = Table.insert(mappingOf(Other, {8, 16}, 2 << 20));
  Table.forget(D);
  EXPECT_EQ(Table.findRemovedByHost(8), nullptr);
  ASSERT_EQ(Table.all().size(), 1U);
  EXPECT_EQ(Table.overlapping({0, 32}).front(), &Kept);
}

TEST(MappingTable, KeepsOneBufferThatIsAssociatedTwice) {
  FakeDevice D;
  MappingTable Table;
  Mapping &First = Table.insert(mappingOf(D, {0, 8}, 4096));
  Mapping &Second = Table.insert(mappingOf(D, {8, 16}, 4096));
  Table.remove(Second);
  EXPECT_EQ(Table.findByDevice(4100), &First);
}

TEST(Mapping, ALoopDoesNotPushOtherSkippedCopiesOut) {
  Mapping M;
  auto Skip = [&](unsigned Line, uint64_t RefCount) {
    MapItem Item;
    Item.Directive = {"a.c", Line, 1};
    M.noteSkippedCopy({Item, CopyDirection::FromDevice, {0, 8}, RefCount});
  };
  Skip(1, 2);
  for (uint64_t Turn = 1; Turn <= 100; ++Turn)
    Skip(2, Turn);
  ASSERT_EQ(M.SkippedCopies.size(), 2U);
  EXPECT_EQ(M.SkippedCopies.back().RefCount, 100U);

  for (unsigned Line = 3; Line <= 100; ++Line)
    Skip(Line, 2);
  ASSERT_EQ(M.SkippedCopies.size(), Mapping::MaxSkippedCopies);
  EXPECT_EQ(M.SkippedCopies.back().Item.Directive.Line, 100U);
}

} // namespace omptarget_asan
