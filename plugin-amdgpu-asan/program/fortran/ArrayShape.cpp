//===- ArrayShape.cpp - A Fortran array's bounds --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ArrayShape.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace omptarget_asan;
using fortran::ArrayShape;

std::optional<ArrayShape> ArrayShape::get(ArrayRef<Dimension> Dimensions) {
  int64_t Least = 1;
  for (const Dimension &Each : Dimensions) {
    if (Each.Stride < Least)
      return std::nullopt;
    Least = Each.Stride;
  }
  ArrayShape Shape;
  append_range(Shape.Dimensions, Dimensions);
  return Dimensions.empty() ? std::nullopt : std::optional(Shape);
}

std::optional<ArrayShape> ArrayShape::get(const abi::Descriptor &D) {
  if (D.Version != abi::Descriptor::FlangVersion ||
      D.Rank > abi::Descriptor::MaxRank)
    return std::nullopt;
  return get(ArrayRef(D.begin(), D.end()));
}

std::optional<int64_t> ArrayShape::lastOffset() const {
  if (Dimensions.back().Extent == abi::Descriptor::UnknownExtent)
    return std::nullopt;
  int64_t Offset = 0;
  for (const Dimension &Each : Dimensions)
    Offset += (Each.Extent - 1) * Each.Stride;
  return Offset;
}

void ArrayShape::complete(uint64_t Size) {
  if (!lastOffset())
    Dimensions.back().Extent = Size / Dimensions.back().Stride;
}

SmallVector<int64_t, 4> ArrayShape::subscriptsAt(int64_t Offset) const {
  SmallVector<int64_t, 4> Subscripts(Dimensions.size());
  for (auto [Subscript, Each] :
       zip_equal(reverse(Subscripts), reverse(Dimensions))) {
    int64_t Steps = divideFloorSigned(Offset, Each.Stride);
    Subscript = Each.Lower + Steps;
    Offset -= Steps * Each.Stride;
  }
  return Subscripts;
}

static std::string parenthesize(ArrayRef<int64_t> Subscripts) {
  return formatv("({0:$[,]})",
                 make_range(Subscripts.begin(), Subscripts.end()));
}

std::string ArrayShape::element(int64_t Offset) const {
  return parenthesize(subscriptsAt(Offset));
}

std::string ArrayShape::section(int64_t First, int64_t Last) const {
  SmallVector<int64_t, 4> From = subscriptsAt(First), To = subscriptsAt(Last);
  size_t Varying = Dimensions.size() - 1;
  while (Varying && From[Varying] == To[Varying])
    --Varying;
  SmallVector<std::string, 4> Parts;
  for (auto [Index, Each] : enumerate(Dimensions)) {
    if (Index < Varying)
      Parts.push_back(
          formatv("{0}:{1}", Each.Lower, Each.Lower + Each.Extent - 1));
    else if (Index == Varying)
      Parts.push_back(formatv("{0}:{1}", From[Index], To[Index]));
    else
      Parts.push_back(itostr(From[Index]));
  }
  return "(" + join(Parts, ",") + ")";
}

std::string ArrayShape::elementInColumnOf(int64_t From, int64_t Offset) const {
  const Dimension &Column = Dimensions.front();
  int64_t Steps = (Offset - From) / Column.Stride;
  if (Dimensions.size() == 1 || std::abs(Steps) >= Column.Extent)
    return "";
  SmallVector<int64_t, 4> Subscripts = subscriptsAt(From);
  Subscripts.front() += Steps;
  return Subscripts == subscriptsAt(Offset) ? "" : parenthesize(Subscripts);
}
