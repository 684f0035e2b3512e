//===- ArgumentSegment.cpp - The bounds that a launch passes --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ArgumentSegment.h"
#include "Windows.h"

using namespace llvm;
using namespace omptarget_asan;

/// Where the bounds of any version end at the latest.
static uint64_t endOfBounds(uint64_t NumArguments) {
  return std::max<uint64_t>(
      abi::FieldTable::offsetOfGuess(NumArguments, abi::FieldTable::MaxFields),
      abi::ArgumentInfo::endOffset(NumArguments) +
          NumArguments * sizeof(abi::Extent));
}

static void writeExtensions(char *Implicit, const LaunchPlan &Plan) {
  abi::Extensions Directory = {};
  Directory.HostShadow = Plan.HostShadow;
  Directory.SiteSalt = Plan.SiteSalt;
  uint64_t End = endOfBounds(Plan.Arguments.size());
  for (auto [Offset, Block] : zip_equal(Directory.Blocks, Plan.Blocks)) {
    if (Block.empty())
      continue;
    Offset = alignTo(End, abi::Extensions::Alignment);
    End = Offset + Block.size();
    assert(End <= roomForPlan(Plan.Arguments.size()) && "block is too large");
    copy(Block, Implicit + Offset);
  }
  std::memcpy(Implicit + abi::Extensions::Offset, &Directory,
              sizeof(Directory));
}

void omptarget_asan::writePlan(char *Implicit, const Image &I, StringRef Kernel,
                               ArrayRef<uint64_t> Values,
                               const LaunchPlan &Plan) {
  std::memcpy(Implicit + abi::Launch::Offset, &Plan.Header,
              sizeof(abi::Launch));
  writeExtensions(Implicit, Plan);
  std::memcpy(Implicit + abi::data::DoubtOffset, &Plan.DataDoubt,
              sizeof(Plan.DataDoubt));

  char *Place = Implicit + abi::ArgumentInfo::Offset;
  auto Write = [&](auto Object) {
    std::memcpy(Place, &Object, sizeof(Object));
    Place += sizeof(Object);
  };
  for_each(Plan.Arguments, Write);
  if (I.version() == abi::Extent::Version)
    for (auto [Value, Info] : zip(Values, Plan.Arguments))
      Write(abi::Extent::of(Value, Info.Safe));
  SmallVector<BoundedPointer, 16> Pointers;
  for (auto [Value, Info] : zip(Values, Plan.Arguments))
    Pointers.push_back({Value, Info.Safe});
  append_range(Pointers, Plan.Fields);
  for (const Image::Window &W : I.windowsOf(Kernel)) {
    abi::Window<uint64_t> Safe = solveWindow(W, Pointers);
    if (W.Type == abi::IndexType::Int64)
      Write(Safe);
    else
      Write(abi::Window<uint32_t>{uint32_t(Safe.First), uint32_t(Safe.Count)});
  }

  Place = Implicit + abi::FieldTable::offsetOfBounds(Values.size());
  for (auto [F, Guess] : zip_equal(I.fieldsOf(Kernel), Plan.Fields))
    Write(Range{Guess.Safe.Begin, Guess.Safe.End - F.Place.Bias});
  Place = Implicit + abi::FieldTable::offsetOfGuess(Values.size());
  for (const BoundedPointer &Guess : Plan.Fields)
    Write(Guess.Value);
}

uint64_t omptarget_asan::roomForPlan(uint64_t NumArguments) {
  return endOfBounds(NumArguments) + abi::Extensions::maxSize(NumArguments);
}
