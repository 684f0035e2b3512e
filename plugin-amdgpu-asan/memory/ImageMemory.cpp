//===- ImageMemory.cpp - The memory of a loaded image ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ImageMemory.h"
#include "program/Image.h"

using namespace llvm;
using namespace omptarget_asan;
using Purpose = Allocation::Purpose;

void omptarget_asan::addImageMemory(AllocationMap &Map, Device &D,
                                    const Image &I,
                                    ArrayRef<abi::ImageInfo::Global> Globals) {
  auto Add = [&](Purpose Use, Range Block, Range Object) -> Allocation & {
    Allocation A;
    A.Block = Block;
    A.Object = Object;
    A.Use = Use;
    A.Owner = &D;
    return Map.insert(A);
  };

  for (const Image::Segment &Segment : I.segments()) {
    uint64_t Next = Segment.Addresses.Begin;
    auto AddUpTo = [&](uint64_t End) {
      if (Next < End)
        Add(Segment.IsCode ? Purpose::ImageCode : Purpose::ImageData,
            {Next, End}, {Next, End});
    };
    for (const abi::ImageInfo::Global &Global : Globals) {
      if (!Segment.Addresses.contains(Global.Address))
        continue;
      Range Object = {Global.Address, Global.Address + Global.Size};
      AddUpTo(Object.Begin - Global.Redzone);
      Allocation &A = Add(
          Purpose::Global,
          {Object.Begin - Global.Redzone, Object.End + Global.Redzone}, Object);
      if (std::optional<VariableInfo> Variable =
              I.variableAt(Global.Variable)) {
        Map.edit(A, [&](Allocation &Named) {
          Named.Name = Variable->Name;
          Named.Declaration = Variable->Declaration;
        });
      }
      Next = A.Block.End;
    }
    AddUpTo(Segment.Addresses.End);
  }
}
