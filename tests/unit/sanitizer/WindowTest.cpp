//===- WindowTest.cpp - Windows against the addresses they stand for ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launch/Windows.h"
#include "gtest/gtest.h"
#include <random>

using namespace llvm;

namespace omptarget_asan {

/// The test that a kernel makes.
static bool admits(abi::Window<uint64_t> W, abi::IndexType Type,
                   int64_t Index) {
  if (Type == abi::IndexType::Int64)
    return Index - W.First < W.Count;
  return uint32_t(Index - W.First) < uint32_t(W.Count);
}

TEST(Window, AdmitsExactlyTheSafeIndices) {
  std::mt19937_64 Random(3);
  auto Within = [&](int64_t Limit) {
    return int64_t(Random() % (2 * Limit + 1)) - Limit;
  };
  unsigned NumAdmitted = 0, NumRefused = 0;
  for (int Trial = 0; Trial < 3000; ++Trial) {
    Image::Window W = {abi::IndexType(Random() % 3), {}, Random() % 2 == 0};
    SmallVector<BoundedPointer> Pointers;
    // Sections that begin at about this index, so that their pointers lie far
    // outside them, and even below zero.
    int64_t Centre = Within(int64_t(1) << Random() % 31);
    for (uint32_t Argument = 0, Count = 1 + Random() % 3; Argument < Count;
         ++Argument) {
      uint64_t Begin = 0x10000 + Random() % 4096;
      auto Stride = uint32_t(Random() % 25);
      auto Offset = int32_t(Within(16));
      Pointers.push_back({Begin + 64 - Centre * Stride + Within(96),
                          {Begin, Begin + Random() % 600}});
      W.Terms.push_back(
          {Argument, Stride, Offset, Offset + int32_t(1 + Random() % 16)});
    }

    abi::Window<uint64_t> Solved = solveWindow(W, Pointers);
    for (int64_t Index = Centre - 200; Index < Centre + 700; ++Index) {
      if (W.Type == abi::IndexType::UInt32 && Index < 0)
        continue;
      bool IsSafe = all_of(W.Terms, [&](const abi::WindowTerm &T) {
        auto [Pointer, Safe] = Pointers[T.Argument];
        uint64_t Offset = Index * T.Stride + T.Begin, Size = T.End - T.Begin;
        return Safe.contains(Pointer + Offset, Size) &&
               (!W.IsNarrow || !T.Stride ||
                Range{0, abi::NarrowReach}.contains(Offset, Size));
      });
      ASSERT_EQ(admits(Solved, W.Type, Index), IsSafe) << Trial << ' ' << Index;
      ++(IsSafe ? NumAdmitted : NumRefused);
    }
  }
  EXPECT_GT(NumAdmitted, 10000U);
  EXPECT_GT(NumRefused, 10000U);
}

TEST(Window, DoesNotWrapAroundItsType) {
  constexpr uint64_t Middle = uint64_t(1) << 40;
  auto Admits = [&](abi::IndexType Type, Range Safe, int64_t Index) {
    return admits(solveWindow({Type, {{0, 8, 0, 8}}}, {{Middle, Safe}}), Type,
                  Index);
  };
  const Range Above = {Middle, 2 * Middle}, Below = {4096, Middle + 8};
  EXPECT_TRUE(Admits(abi::IndexType::Int32, Above, INT32_MAX - 1));
  EXPECT_FALSE(Admits(abi::IndexType::Int32, Above, INT32_MIN));
  EXPECT_TRUE(Admits(abi::IndexType::Int32, Below, INT32_MIN));
  EXPECT_FALSE(Admits(abi::IndexType::Int32, Below, INT32_MAX));
  EXPECT_TRUE(Admits(abi::IndexType::UInt32, Below, 0));
  EXPECT_FALSE(Admits(abi::IndexType::UInt32, Below, UINT32_MAX));
  EXPECT_TRUE(Admits(abi::IndexType::Int64, Above, Middle / 8 - 1));
  EXPECT_FALSE(Admits(abi::IndexType::Int64, Above, Middle / 8));
  EXPECT_FALSE(Admits(abi::IndexType::Int64, Above, int64_t(1) << 61));
}

TEST(Window, IsNarrowOnlyWhereAnOffsetReaches) {
  constexpr uint64_t Middle = uint64_t(1) << 40;
  Image::Window W = {abi::IndexType::Int64, {{0, 8, -8, 16}}, true};
  abi::Window<uint64_t> Solved = solveWindow(W, {{Middle, abi::AllMemory}});
  EXPECT_EQ(Solved.First, 1U);
  EXPECT_EQ(Solved.First + Solved.Count, abi::NarrowReach / 8 - 1);
}

TEST(Window, IsEmptyWithoutSafeBounds) {
  for (uint32_t Stride : {0, 1, 8}) {
    Image::Window W = {abi::IndexType::Int64, {{0, Stride, 0, 1}}};
    for (uint64_t Value : {uint64_t(0), abi::NoMemory.Begin})
      EXPECT_EQ(solveWindow(W, {{Value, abi::NoMemory}}).Count, 0U);
    EXPECT_EQ(solveWindow(W, {}).Count, 0U);
  }
}

TEST(Extent, CountsFromThePointer) {
  const Range Safe = {0x1000, 0x1100};
  EXPECT_EQ(abi::Extent::of(0x1010, Safe).Bytes, 0xf0U);
  EXPECT_EQ(abi::Extent::of(0xff0, Safe).Bytes, 0U);
  EXPECT_EQ(abi::Extent::of(0x1000, abi::AllMemory).Bytes, abi::Extent::Max);
}

} // namespace omptarget_asan
