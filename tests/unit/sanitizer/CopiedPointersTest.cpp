//===- CopiedPointersTest.cpp - Guesses at the fields of a struct ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "mapping/CopiedPointers.h"
#include "FakeDevice.h"
#include "memory/Allocator.h"
#include "gtest/gtest.h"

using namespace llvm;

namespace omptarget_asan {

namespace {
struct CopiedPointersTest : testing::Test {
  void SetUp() override {
    Memory.enable(/*MinRedzone=*/256, /*QuarantineSize=*/1 << 20);
    Struct = allocate().Object.Begin;
  }

  Allocation &allocate() {
    return cantFail(Memory.allocate(D, 4096, MemoryKind::Device));
  }

  void copy(uint64_t To, ArrayRef<uint64_t> Words) {
    Copied.noteCopy(reinterpret_cast<uint64_t>(Words.data()),
                    {To, To + Words.size() * sizeof(uint64_t)});
  }

  /// Where the bounds of the last of \p Fields begin.
  uint64_t guess(ArrayRef<abi::Field> Fields) {
    KernelArgument Argument;
    Argument.Value = Struct;
    SmallVector<KernelField> InStruct;
    for (const abi::Field &F : Fields)
      InStruct.push_back({F, F.Source == abi::Field::InVariable ? Struct : 0});
    return Copied.guessBounds(InStruct, Argument).back().Safe.Begin;
  }

  uint64_t guessAt(int32_t Offset) { return guess({{0, Offset, 0, false}}); }

  FakeDevice D;
  AllocationMap Map;
  Allocator Memory{Map};
  CopiedPointers Copied{Map};
  uint64_t Struct = 0;
};
} // namespace

TEST_F(CopiedPointersTest, FollowsTheLatestCopy) {
  uint64_t First = allocate().Object.Begin, Second = allocate().Object.Begin;
  copy(Struct, {7, First, Second + 100});
  EXPECT_EQ(guessAt(0), abi::UnknownField.Begin);
  EXPECT_EQ(guessAt(8), First);
  EXPECT_EQ(guessAt(16), Second);

  copy(Struct + 8, Second);
  EXPECT_EQ(guessAt(8), Second);
  copy(Struct, std::vector<uint64_t>(512, First));
  EXPECT_EQ(guessAt(8), First);
  copy(Struct, std::vector<uint64_t>(4096, First));
  EXPECT_EQ(guessAt(8), abi::UnknownField.Begin);
}

TEST_F(CopiedPointersTest, FindsFieldsOfVariables) {
  uint64_t Array = allocate().Object.Begin;
  copy(Struct + 8, Array);
  EXPECT_EQ(guess({{abi::Field::InVariable, 8, 0, false}}), Array);
}

TEST_F(CopiedPointersTest, FollowsFieldsOfFields) {
  uint64_t Inner = allocate().Object.Begin, Data = allocate().Object.Begin;
  copy(Struct, Inner);
  copy(Inner + 24, Data);
  EXPECT_EQ(guess({{0, 0, 0, false}, {1, 24, 0, false}}), Data);
  EXPECT_EQ(guess({{0, 0, 0, false}, {2, 24, 0, false}}),
            abi::UnknownField.Begin);
}

TEST_F(CopiedPointersTest, FindsTheSectionOfABase) {
  uint64_t Neighbour = allocate().Object.Begin;
  Allocation &Section = allocate();
  Map.edit(Section, [&](Allocation &A) {
    A.SectionOffset = int64_t(A.Object.Begin - Neighbour);
  });
  copy(Struct, Neighbour);
  EXPECT_EQ(guessAt(0), Section.Object.Begin);
  cantFail(Memory.free(Section));
  EXPECT_EQ(guessAt(0), abi::NoMemory.Begin);
}

TEST_F(CopiedPointersTest, OffersNothingThatNeedsAsking) {
  Allocation &Freed = allocate(), &Poisoned = allocate();
  copy(Struct, {Freed.Object.Begin, Poisoned.Object.Begin});
  cantFail(Memory.free(Freed));
  Map.edit(Poisoned, [&](Allocation &A) { A.Poison = Struct; });
  EXPECT_EQ(guessAt(0), abi::NoMemory.Begin);
  EXPECT_EQ(guessAt(8), abi::NoMemory.Begin);
}

TEST_F(CopiedPointersTest, ForgetsWhatAKernelWrites) {
  uint64_t Data = allocate().Object.Begin;
  copy(Struct, Data);
  EXPECT_EQ(guess({{0, 0, 0, true}}), Data);
  EXPECT_EQ(guessAt(0), abi::UnknownField.Begin);
}

} // namespace omptarget_asan
