//===- ArgumentSegmentTest.cpp - The blocks of a launch -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launch/ArgumentSegment.h"
#include "gtest/gtest.h"

using namespace llvm;

namespace omptarget_asan {

static abi::Extensions write(std::vector<char> &Segment,
                             const LaunchPlan &Plan) {
  std::vector<uint64_t> Values(Plan.Arguments.size());
  Segment.assign(roomForPlan(Values.size()), '?');
  writePlan(Segment.data(), Image(), "kernel", Values, Plan);
  abi::Extensions Directory;
  std::memcpy(&Directory, &Segment[abi::Extensions::Offset], sizeof(Directory));
  return Directory;
}

TEST(ArgumentSegment, BlocksFollowTheBoundsAndEachOther) {
  for (uint64_t NumArguments : {0, 1, 7, 300}) {
    LaunchPlan Plan;
    Plan.Arguments.resize(NumArguments);
    std::vector<char> Segment;
    EXPECT_EQ(count(write(Segment, Plan).Blocks, 0U),
              abi::Extensions::MaxFamilies);

    Plan.extend(abi::Family::Data, 'h');
    for (uint64_t I = 0; I < NumArguments; ++I)
      Plan.extend(abi::Family::Data, std::array<uint64_t, 8>{I});
    Plan.Blocks.back().assign(3, 'x');
    abi::Extensions Directory = write(Segment, Plan);

    uint64_t End = abi::FieldTable::offsetOfBounds(NumArguments,
                                                   abi::FieldTable::MaxFields);
    for (auto [Offset, Block] : zip_equal(Directory.Blocks, Plan.Blocks)) {
      ASSERT_EQ(Offset == 0, Block.empty());
      if (Block.empty())
        continue;
      EXPECT_GE(Offset, End);
      EXPECT_EQ(Offset % abi::Extensions::Alignment, 0U);
      End = Offset + Block.size();
      ASSERT_LE(End, Segment.size());
      EXPECT_TRUE(std::equal(Block.begin(), Block.end(), &Segment[Offset]));
    }
  }
}

} // namespace omptarget_asan
