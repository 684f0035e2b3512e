//===- Field.h - Pointers that a kernel finds in a struct -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A pointer in a mapped struct or a variable is mostly the one that the host
// copied there. So a launch passes bounds for it, which the kernel starts with.
// They are safe for any pointer, so a wrong guess costs only time. The launch
// passes the guess too, since the pointer's windows are good for no other.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_ABI_FIELD_H
#define OMPTARGET_ASAN_ABI_FIELD_H

#include "omptarget-asan/Launch.h"
#include "omptarget-asan/Window.h"

namespace omptarget_asan::abi {

struct Field {
  static constexpr uint32_t InVariable = UINT32_MAX;

  /// What points to the struct: the kernel's arguments count from 0, and the
  /// earlier fields of the table follow them. Or InVariable.
  uint32_t Source;
  int32_t Offset;
  /// The bounds end this much early, at the last safe start of an access.
  uint32_t Bias;
  /// Whether the kernel may store a pointer here, which the host will not know.
  uint32_t IsWritten;
};
static_assert(sizeof(Field) == 16);

/// Passed where the host has no guess, and never without a shadow: the kernel
/// then tries a hint. It is empty, but no hook returns it.
constexpr Range UnknownField = {UINT64_MAX - 1, UINT64_MAX - 1};

/// A kernel that has fields has one, named as the kernel with this suffix. The
/// fields follow, and then a symbol's name and a zero byte for each that is
/// InVariable. A launch passes a Range for each field.
struct FieldTable {
  static constexpr char Suffix[] = ".asan.fields";
  static constexpr uint32_t MaxFields = 64;

  /// Where those lie among the implicit arguments.
  static constexpr uint64_t offsetOfBounds(uint64_t NumArguments,
                                           uint64_t Number = 0) {
    return ArgumentInfo::endOffset(NumArguments) + WindowTable::MaxBytes +
           Number * sizeof(Range);
  }

  /// The same for the pointer that the host takes a field to hold, or 0.
  static constexpr uint64_t offsetOfGuess(uint64_t NumArguments,
                                          uint64_t Number = 0) {
    return offsetOfBounds(NumArguments, MaxFields) + Number * sizeof(uint64_t);
  }

  uint32_t NumFields;
};

} // namespace omptarget_asan::abi

#endif // OMPTARGET_ASAN_ABI_FIELD_H
