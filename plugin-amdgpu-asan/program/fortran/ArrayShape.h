//===- ArrayShape.h - A Fortran array's bounds ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PROGRAM_FORTRAN_ARRAYSHAPE_H
#define OMPTARGET_ASAN_PROGRAM_FORTRAN_ARRAYSHAPE_H

#include "omptarget-asan/Descriptor.h"
#include "llvm/ADT/SmallVector.h"
#include <optional>
#include <string>

namespace omptarget_asan::fortran {

/// Offsets count bytes from the first element, and may lie outside the array.
class ArrayShape {
public:
  using Dimension = abi::Descriptor::Dimension;

  /// None unless later elements have higher addresses.
  static std::optional<ArrayShape> get(llvm::ArrayRef<Dimension> Dimensions);
  /// None if \p D is no descriptor of Flang's, or describes no array.
  static std::optional<ArrayShape> get(const abi::Descriptor &D);

  /// The offset of the last element. None for an assumed size.
  std::optional<int64_t> lastOffset() const;
  /// Gives an assumed-size array the extent that fills \p Size bytes.
  void complete(uint64_t Size);

  /// Such as "(3,2)".
  std::string element(int64_t Offset) const;
  /// The least contiguous section with both elements, such as "(0:9,2:3)".
  std::string section(int64_t First, int64_t Last) const;
  /// The element at \p Offset as it is reached from the one at \p From when the
  /// first subscript alone leaves its bounds. Empty if it is too far for that.
  std::string elementInColumnOf(int64_t From, int64_t Offset) const;

private:
  llvm::SmallVector<int64_t, 4> subscriptsAt(int64_t Offset) const;

  llvm::SmallVector<Dimension, 2> Dimensions;
};

} // namespace omptarget_asan::fortran

#endif // OMPTARGET_ASAN_PROGRAM_FORTRAN_ARRAYSHAPE_H
