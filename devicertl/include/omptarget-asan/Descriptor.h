//===- Descriptor.h - Flang's array descriptor ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_DEVICERTL_INCLUDE_OMPTARGET_ASAN_DESCRIPTOR_H
#define OMPTARGET_ASAN_DEVICERTL_INCLUDE_OMPTARGET_ASAN_DESCRIPTOR_H

#include <stdint.h>

namespace omptarget_asan::abi {

/// How Flang passes and keeps allocatables, pointers and assumed-shape arrays:
/// its CFI_cdesc_t, which Rank Dimensions follow.
struct Descriptor {
  static constexpr int32_t FlangVersion = 20240719;
  static constexpr unsigned MaxRank = 15;

  struct Dimension {
    int64_t Lower;
    /// UnknownExtent for the last one of an assumed-size array.
    int64_t Extent;
    /// In bytes.
    int64_t Stride;
  };
  static constexpr int64_t UnknownExtent = -1;

  uint64_t Data;
  uint64_t ElementSize;
  int32_t Version;
  uint8_t Rank;
  uint8_t Type;
  uint8_t Attribute;
  uint8_t Extra;

  const Dimension *begin() const {
    return reinterpret_cast<const Dimension *>(this + 1);
  }
  const Dimension *end() const { return begin() + Rank; }

  /// Calls Visit(Address, Size) for each run of adjacent elements, in their
  /// order. An array that is not allocated has none.
  template <typename VisitT> void forEachRun(VisitT Visit) const {
    int64_t Size = ElementSize, NumRuns = Data && Version == FlangVersion;
    const Dimension *Outer = begin();
    for (; Outer != end() && Outer->Stride == Size; ++Outer)
      Size *= Outer->Extent;
    for (const Dimension *Each = Outer; Each != end(); ++Each)
      NumRuns *= Each->Extent;
    for (int64_t Run = 0; Size > 0 && Run < NumRuns; ++Run) {
      uint64_t Address = Data;
      int64_t Rest = Run;
      for (const Dimension *Each = Outer; Each != end(); ++Each) {
        Address += Rest % Each->Extent * Each->Stride;
        Rest /= Each->Extent;
      }
      Visit(Address, Size);
    }
  }
};
static_assert(sizeof(Descriptor) == 24 && sizeof(Descriptor::Dimension) == 24);

/// Object files of checked Fortran hold calls of these, so they may not change.
namespace fortran_hook {
/// void (ptr Item, ptr Descriptor): the bounds of an array that the next
/// directive maps without a descriptor. Item is its text for libomptarget.
constexpr char DescribeArray[] = "__omptarget_asan_describe_array";
/// void (ptr Descriptor, u32 ArrayUse): Flang's runtime is about to use it.
constexpr char UseArray[] = "__omptarget_asan_host_array";
/// The same on the device.
constexpr char CheckArray[] = "_FortranACheckArray";
} // namespace fortran_hook

enum class ArrayUse : uint32_t { Write, Copy, Compute };

} // namespace omptarget_asan::abi

#endif // OMPTARGET_ASAN_DEVICERTL_INCLUDE_OMPTARGET_ASAN_DESCRIPTOR_H
